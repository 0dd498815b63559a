from pathlib import Path

import numpy as np
import pytest

from firstmove.basics.errors import OutOfBudgetError
from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.hidden.tree import OVER, EndlessError, moves_to, parents_in, tree_of, tree_size
from tests.hidden.reading import game

KUHNS_VIEW = "        return hands[seat], bets  # a seat sees its own card, and the betting"


def kuhn_with(old, new):
    text = Path("kuhn.py").read_text()
    assert old in text
    Path("changed.py").write_text(text.replace(old, new))
    return "changed.py"


@pytest.mark.parametrize(
    ("typed", "nodes", "situations"),
    [("kuhn.py", 55, 12), ("leduc.py", 9_457, 936), ("rock_paper_scissors.py", 13, 2)],
)
def test_trees_have_their_published_sizes(typed, nodes, situations):
    tree = tree_of(game(typed))
    assert (tree.nodes, tree.situations) == (nodes, situations)


@pytest.mark.parametrize(
    "typed", ["{file: goofspiel.py, cards: 3}", "kuhn_for_three.py", "guess_the_card.py"]
)
def test_each_node_is_what_its_moves_lead_to(typed):
    rules = game(typed)
    tree, referee = tree_of(rules), rules.referee()
    parents = parents_in(tree)
    labels = {}
    for node in range(tree.nodes):
        *earlier, (position, status, _) = referee.along(moves_to(tree, parents, node))
        assert tree.child_counts[node] == len(status.moves)
        if status.scores:
            assert tree.movers[node] == OVER
            assert tuple(tree.scores[tree.labels[node]]) == status.scores
        elif status.seat != CHANCE_SEAT:
            seat = status.seat
            memory = [(referee.view(p, seat), move) for p, s, move in earlier if s.seat == seat]
            known = seat, *memory, referee.view(position, seat)
            assert labels.setdefault(known, tree.labels[node]) == tree.labels[node]
    assert sorted(labels.values()) == list(range(tree.situations))
    assert np.array_equal(tree.labels[tree.situation_nodes], range(tree.situations))


def test_a_large_tree_is_refused_without_a_walk():
    rules = game("{file: goofspiel.py, cards: 13}")
    assert tree_size(rules).nodes > 10**29
    with pytest.raises(OutOfBudgetError, match="more than 20,000,000 nodes"):
        tree_of(rules)


def test_the_limit_holds_to_the_node():
    assert tree_of(game("kuhn.py"), 55).nodes == 55
    with pytest.raises(OutOfBudgetError):
        tree_of(game("kuhn.py"), 54)


def test_endless_play_has_no_tree():
    with pytest.raises(EndlessError, match="can go on for ever"):
        tree_of(game("{file: rock_paper_scissors.py, replays_ties: true}"))


@pytest.mark.parametrize(
    ("view", "said"),
    [
        ("[hands[seat], bets]", "not hashable"),
        ("(bet for bet in bets)", "another answer when asked again"),
        ("hands[seat]", r"second has the view '\w+' in two positions with different moves"),
    ],
)
def test_a_mistaken_view_is_reported_with_its_line(view, said):
    with pytest.raises(ValueError, match=rf"changed\.py, line 37: .*{said}"):
        game(kuhn_with(KUHNS_VIEW, f"        return {view}")).check_playable()


def test_a_moves_name_may_not_show_a_hidden_card():
    name = "\n\n    def move_name(self, position, move):\n        return f'{move} {position[0]}'"
    with pytest.raises(ValueError, match=r"changed\.py, line 41: it gives away what a seat"):
        game(kuhn_with(KUHNS_VIEW, KUHNS_VIEW + name)).check_playable()


def test_memory_may_tell_apart_positions_with_one_view():
    text = Path("goofspiel.py").read_text()
    Path("terse.py").write_text(
        text.replace("prize, hand, other_hand, prizes, points\n", "prize\n")
    )
    assert tree_of(game("{file: terse.py, cards: 3}")).situations == 2 * (3 + 6 * 3 + 6 * 6)


@pytest.mark.parametrize(
    ("line", "is_ours"),
    [
        ("def view(self, position, player, seat=0):", False),
        ("def view(self, position, row):", False),
        ("def view(self, position):", False),
        ("view: int = 3\n    def other(self, position, seat):", False),
        ("def view(self, position, player):\n        seat = player", True),
    ],
)
def test_only_a_method_of_a_position_and_a_seat_is_ours(line, is_ours):
    assert game(kuhn_with("def view(self, position, seat):", line)).has_views is is_ours


def test_typed_moves_would_show_the_deal():
    with pytest.raises(ValueError, match="must start from its beginning"):
        game("{file: goofspiel.py, moves: 1 2}")
