"""A contest gives the same games on a translation, on a graph and in Python."""

import shutil
from pathlib import Path

import numpy as np
import pytest

from firstmove.games.own import graphs
from firstmove.games.own.code import CodeError, allowing
from firstmove.games.own.translated import making
from firstmove.players import mcts
from firstmove.players.base import read_player
from firstmove.players.move_contests import (
    EngineContest,
    PythonContest,
    TranslatedContest,
    contest_of,
)
from firstmove.translation.runtime.memory import TOP
from tests.helpers import ROOT
from tests.hidden.reading import game

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unoptimised")]

SEARCH = {"name": "mcts", "simulations": 12}
RACE = """
import firstmove

SEEN = []
BONUS = [0]

class Race(firstmove.Game):
    seats = {seats}

    def start(self):
        return 0, (0,) * self.seats

    def turn(self, position):
        return firstmove.CHANCE if position[0] % 4 == 3 else position[0] % self.seats

    def moves(self, position):
        return {{3: 1, 1: 2, 2: 4}}

    def play(self, position, move):
        ply, places = position
        seat = ply % self.seats
        {extra}
        return ply + 1, (*places[:seat], places[seat] + move, *places[seat + 1 :])

    def scores(self, position):
        return position[1] if max(position[1]) >= 12 else None
"""
SELDOM = "if ply == 4 and sum(places) == 10: "
GIVES_UP = "SEEN.append(0)"
# Tests share games where they can, since each takes some seconds to compile.
PLAIN = "move += BONUS[0]"


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def race(extra=PLAIN, seats=2, **keys):
    Path("race.py").write_text(RACE.format(extra=extra, seats=seats))
    return game(str({"file": "race.py", **keys}))


def players(rules, *typed):
    with allowing(Path.cwd()):
        return [read_player(typed[seat % len(typed)]) for seat in range(rules.seats)]


def assert_same_games(contest, other, numbers=range(5, 45)):
    ours, theirs = contest.play(numbers), other.play(numbers)
    for name in ("record", "plies", "outcomes", "scores", "costs"):
        assert np.array_equal(getattr(ours, name), getattr(theirs, name)), name


def translated_like_python(rules, *typed, **keys):
    line_up = players(rules, *typed)
    contest = TranslatedContest(rules, line_up, 7, **keys)
    contest.rows = 16
    assert_same_games(contest, PythonContest(rules, line_up, 7, **keys))
    return contest


@pytest.mark.parametrize(
    ("typed", "line_up"),
    [
        ("{file: pig.py, target: 8}", ["random"]),
        ("{file: pig.py, target: 8, draw_after: 5}", [SEARCH | {"error_rate": 0.2}, "random"]),
        ("{file: pig.py, target: 8}", ["bot.py", "win-or-block"]),
        ("{file: kalah.py, pits: 3, seeds: 2, moves: '1'}", ["win-or-block", SEARCH]),
        ("two_heads.py", ["random"]),
        ("two_heads.py", [SEARCH]),
        ("three_rolls.py", [SEARCH]),
        ("kuhn.py", ["random"]),
    ],
    ids=str,
)
def test_the_games_are_the_same_every_way(typed, line_up):
    rules = game(typed)
    contest = translated_like_python(rules, *line_up, random_plies=1)
    on_a_graph = EngineContest(rules, contest.players, 7, random_plies=1)
    assert_same_games(contest, on_a_graph)
    ours, theirs = contest.tally(3, 30), on_a_graph.tally(3, 30)
    assert ours[2:] == theirs[2:]
    assert np.array_equal(ours.by_opening, theirs.by_opening[: len(ours.by_opening)])
    assert contest.play(range(3, 3)).scores.shape == (0, rules.seats)
    assert (contest.way, contest.notes) == ("translated", [])


@pytest.mark.parametrize("player", ["random", "win-or-block", SEARCH], ids=str)
def test_a_game_that_the_translation_gives_up_on_is_played_in_python(player):
    contest = translated_like_python(race(SELDOM + GIVES_UP, seats=3), player)
    (note,) = contest.notes
    assert contest.way == "translated"
    assert note.startswith("Some games of Race were played in Python")
    assert "outlives the call" in note


def test_a_search_that_fills_its_tree_is_left_to_python(monkeypatch):
    monkeypatch.setattr(mcts, "MOST_TRANSLATED_NODES", making.LEAST_MOVES + 9)
    assert "outgrew its room" in translated_like_python(race(), SEARCH).notes[0]


def test_a_game_that_fills_the_memory_is_left_to_python(monkeypatch):
    rules = race()
    assert rules.translated()  # its rehearsal has all the memory that it needs
    monkeypatch.setattr(making, "MEMORY_BYTES", 4_000)
    assert "end of its memory" in translated_like_python(rules, SEARCH).notes[0]


def test_an_exception_is_reported_as_python_reports_it(monkeypatch):
    monkeypatch.setattr("firstmove.games.own.typed_game.sample_games", lambda referee: None)
    rules = race(SELDOM + "move = places[9]")
    messages = []
    for way in (TranslatedContest, PythonContest):
        with pytest.raises(CodeError, match=r"race\.py, line 22.*IndexError.*game number") as error:
            way(rules, players(rules, "random"), 7).play(range(100))
        messages.append(str(error.value))
    assert messages[0] == messages[1]


def test_rules_that_fail_often_are_declined_with_their_line():
    rules = race(GIVES_UP, max_positions=0)
    assert rules.can_be_translated and rules.translated() is None
    assert rules.why_untranslated().startswith("race.py, line 22: a change to a list")
    assert contest_of(rules, players(rules, "random"), 7).way == "interpreted"


def test_rules_that_the_translator_does_not_take_are_declined_with_their_line():
    rules = race("with memoryview(b''): pass", max_positions=0)
    assert not rules.can_be_translated and rules.translated() is None
    assert rules.why_untranslated().startswith("race.py, line 22: ")


@pytest.mark.parametrize("player", ["random", SEARCH], ids=str)
def test_on_a_difference_python_plays_every_game(player):
    rules = race()
    contest = TranslatedContest(rules, players(rules, player), 7)
    bonus = type(rules.referee().game).play.__globals__["BONUS"]
    bonus[0] = 1  # the translation has the old number built in
    try:
        assert_same_games(contest, PythonContest(rules, contest.players, 7))
    finally:
        bonus[0] = 0
    assert "was played in Python, as its translation differed in " in contest.notes[0]


def test_a_game_that_never_ends_or_repeats_is_reported():
    rules = race("move = 0")
    with pytest.raises(CodeError, match=r"never repeat a position.*game number 0"):
        TranslatedContest(rules, players(rules, "random"), 7).play(range(1))


def test_memory_is_flat_in_the_number_of_games_and_of_simulations():
    rules = race()
    tops = []
    for games, simulations in ((16, 1), (160, 200)):
        contest = TranslatedContest(rules, players(rules, SEARCH | {"simulations": simulations}), 7)
        contest.rows = 16
        contest.tally(0, 1)  # the first block is checked, which clears the memory
        contest.tally(1, 1 + games)
        tops.append(contest.game.memory[TOP] - contest.game.first_top)
    assert 0 < tops[1] < 2 * tops[0]


def test_a_large_game_is_translated_and_not_walked(monkeypatch):
    small = game("{file: kalah.py, pits: 2, seeds: 1}")
    assert contest_of(small, players(small, "random"), 7).way == "graph"
    large = game("{file: kalah.py, pits: 4, seeds: 3}")
    monkeypatch.setattr(graphs, "graph_of", lambda *_: pytest.fail("it was walked"))
    ways = [
        contest_of(large, players(large, *typed), 7).way
        for typed in (["random"], [SEARCH, "bot.py"], ["bot.py", "random"])
    ]
    assert ways == ["translated", "translated", "interpreted"]
