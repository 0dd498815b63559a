"""Well-known games, written with no thought for the translator, play as they do in Python."""

import pytest

from firstmove.games.own.code import allowing
from firstmove.games.rules import read_game
from firstmove.players.look_ahead import LookAhead
from firstmove.players.mcts import Mcts
from firstmove.players.move_contests import PythonContest, TranslatedContest
from firstmove.players.random_play import Random
from tests.translation.dozen import FILES, rules_of

pytestmark = pytest.mark.slow

FIRST_PLAYERS = {"random": Random(), "mcts": Mcts(simulations=10), "look-ahead": LookAhead(depth=2)}

# The first three games of seed 7 as commit 5b72c7a played them, by game and first player. Each has
# its plies, the sum of ply × move, and its scores. That commit had no games for one seat.
RELEASED = {
    ("kalah", "random"): [(30, 682, 31, 17), (51, 1883, 22, 26), (37, 682, 27, 21)],
    ("kalah", "mcts"): [(37, 969, 30, 18), (51, 1105, 27, 21), (50, 1469, 17, 31)],
    ("ur", "random"): [(268, 52013, 0, 1), (286, 61956, 1, 0), (378, 101921, 0, 1)],
    ("breakthrough", "random"): [(51, 18404, 1, 0), (45, 15292, 1, 0), (54, 16175, 0, 1)],
    ("breakthrough", "look-ahead"): [(59, 21805, 1, 0), (47, 15939, 1, 0), (19, 3007, 1, 0)],
    ("checkers", "random"): [(44, 2165, 0, 1), (66, 3696, 0, 1), (41, 1061, 1, 0)],
    ("checkers", "look-ahead"): [(47, 3618, 1, 0), (49, 2474, 1, 0), (47, 2671, 1, 0)],
    ("connect_four", "random"): [(28, 1227, 0, 1), (33, 1446, 1, 0), (29, 948, 1, 0)],
    ("connect_four", "mcts"): [(19, 531, 1, 0), (9, 168, 1, 0), (15, 473, 1, 0)],
    ("domineering", "random"): [(27, 3017, 1, 0), (29, 3459, 1, 0), (27, 2362, 1, 0)],
    ("gomoku", "random"): [(97, 372321, 1, 0), (131, 602236, 1, 0), (84, 274359, 0, 1)],
    ("hex", "random"): [(42, 9499, 0, 1), (49, 10949, 1, 0), (41, 7541, 1, 0)],
    ("morris", "random"): [(200, 77261, 0, 0), (200, 248732, 0, 0), (200, 73511, 0, 0)],
    ("othello", "random"): [(61, 4999, 49, 15), (61, 6518, 46, 18), (61, 4677, 30, 34)],
    ("othello", "look-ahead"): [(11, 162, 15, 0), (60, 3424, 48, 16), (61, 3668, 36, 28)],
    ("quarto", "random"): [(26, 1381, 0, 1), (24, 1473, 1, 0), (26, 954, 0, 1)],
    ("quarto", "mcts"): [(14, 431, 0, 1), (24, 964, 1, 0), (22, 651, 0, 1)],
    ("race", "random"): [(176, 23604, 1, 0, 0), (168, 21704, 1, 0, 0), (128, 10140, 1, 0, 0)],
    ("race", "mcts"): [(206, 26320, 0, 0, 1), (70, 2887, 0, 1, 0), (176, 20547, 0, 0, 1)],
}


def line_up(rules, first):
    return [FIRST_PLAYERS[first], *[Random()] * (rules.seats - 1)]


def played(contest, count):
    """Each game's moves, outcome and scores."""
    games = contest.play(range(count))
    return [
        (contest.moves(games, row), games.outcomes[row], games.scores[row].tolist())
        for row in range(count)
    ]


def played_translated(rules, players, seed, count):
    assert rules.why_untranslated(with_evaluate=True) is None
    contest = TranslatedContest(rules, players, seed)
    games = played(contest, count)
    assert (contest.way, contest.notes) == ("translated", [])  # so Python played none of them
    return games


@pytest.mark.parametrize("name", FILES)
def test_random_games_are_those_of_python(name):
    rules = rules_of(name)
    players = line_up(rules, "random")
    translated = played_translated(rules, players, seed=1, count=200)
    assert translated[:8] == played(PythonContest(rules, players, 1), 8)


@pytest.mark.parametrize(("name", "first"), RELEASED)
def test_a_seed_gives_the_games_that_it_gave_in_the_release(name, first):
    rules = rules_of(name)
    summaries = [
        (len(moves), sum(ply * move for ply, move in enumerate(moves, 1)), *scores)
        for moves, _, scores in played_translated(rules, line_up(rules, first), seed=7, count=3)
    ]
    assert summaries == RELEASED[name, first]


def test_looking_ahead_in_a_solitaire_is_as_in_python():
    rules, players = rules_of("yacht"), [LookAhead(depth=1)]
    translated = played_translated(rules, players, seed=1, count=2)
    assert translated == played(PythonContest(rules, players, 1), 2)


def test_a_first_position_that_is_declined_is_blamed_on_start(tmp_path):
    text = FILES["kalah"].read_text().replace("return side, side, 0", "return bytes(side), side, 0")
    (tmp_path / "packed.py").write_text(text)
    with allowing(tmp_path):
        rules = read_game({"file": "packed.py"})
    assert rules.why_untranslated() == "packed.py, line 10: a value of the type bytes"
