"""Games in Python, against published figures and against slow, obvious solvers."""

import itertools
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import firstmove
from tests.helpers import ROOT


def test_examples_are_short():
    lengths = [len(file.read_text().splitlines()) for file in (ROOT / "examples").glob("*.py")]
    assert len(lengths) >= 10 and max(lengths) < 40


@pytest.mark.parametrize("heaps", [(3, 4, 5), (1, 2, 3), (2, 2), (4,)])
def test_nim_goes_by_the_exclusive_or(heaps):
    winner = "first" if np.bitwise_xor.reduce(heaps) else "second"
    assert firstmove.solve({"file": "nim.py", "heaps": heaps})["value"] == winner


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "columns", "margin"), [(1, 1, -1), (1, 2, 0), (1, 3, -1), (2, 2, 2)]
)
def test_dots_and_boxes(rows, columns, margin):
    game = {"file": "dots_and_boxes.py", "rows": rows, "columns": columns}
    assert firstmove.solve(game)["margin"] == margin


def test_pig_with_a_coin():
    found = firstmove.solve("{file: pig.py, target: 2, faces: [0, 1]}")
    assert abs(Fraction(found["chances"]["first"]) - Fraction(4, 7)) < found["within"] == 1e-9


@pytest.mark.slow
def test_vanishing_marks():
    found = firstmove.solve("vanishing_marks.py")
    assert [row["move"] for row in found["openings"] if row["value"] == "first"] == list("2468")
    assert firstmove.solve("{file: vanishing_marks.py, lift_first: true}")["value"] == "draw"
    assert firstmove.count("vanishing_marks.py")["games"] == "infinite"


def winning_openings(game):
    return [row["move"] for row in firstmove.solve(game)["openings"] if row["value"] == "first"]


def test_rules_as_data():
    assert firstmove.count("{variant: connect-four, size: 4}")["positions"] == 161_029
    assert (winning_openings("notakto"), firstmove.solve("notakto")["plies"]) == (["5"], 6)
    assert winning_openings("{variant: hex, size: 3}") == list("34567")
    assert firstmove.count("{variant: hex, size: 3}")["random"] == {
        "first": "2/3",
        "second": "1/3",
        "draw": "0",
    }
    assert firstmove.solve("{variant: hex, size: 3, pie: true}")["value"] == "second"
    # The 3×3 torus is the affine plane: it has 12 lines, and no drawn board.
    assert firstmove.count("{wrap: true}")["random"]["draw"] == "0"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("tic_tac_toe", "tic-tac-toe"),
        ("connect_four(rows=3,columns=4,x_in_row=3)", "{gravity: true, board: [3, 4]}"),
        ("hex(board_size=3)", "{variant: hex, size: 3}"),
    ],
)
def test_openspiel_agrees(theirs, ours):
    found = [
        (firstmove.count(game), firstmove.solve(game)) for game in ({"openspiel": theirs}, ours)
    ]
    first, second = ((a["games"], a["random"], b["value"], b["plies"]) for a, b in found)
    assert first == second


@pytest.mark.parametrize(
    "name",
    ["negotiation", "mfg_garnet", "no_such_game", "hex(colour=3)", "hex(num_rows=2,swap=true)"],
)
def test_other_games_of_openspiel_are_refused(name):
    with pytest.raises(firstmove.UserError, match="openspiel"):
        firstmove.solve({"openspiel": name})


class Listed(firstmove.Game):
    """A position is an index into `nodes`, each a seat and its targets; or past them, an ending."""

    nodes: tuple[tuple[int, tuple[int, ...]], ...]

    def start(self):
        return 0

    def turn(self, position):
        return self.nodes[position][0]

    def moves(self, position):
        moves = range(len(self.nodes[position][1]))
        return {n: Fraction(n + 1, 3) for n in moves} if self.turn(position) < 0 else moves

    def play(self, position, move):
        return self.nodes[position][1][move]

    def scores(self, position):
        return ENDINGS[position - len(self.nodes)] if position >= len(self.nodes) else None


ENDINGS = [(3, 1), (0, 1), (2, 2), (1, 0)]


@st.composite
def listed_games(draw, *, repeats, seats=(0, 1, firstmove.CHANCE)):
    size, nodes = draw(st.integers(1, 5)), []
    for index in range(size):
        targets = st.integers(0 if repeats else index + 1, size + len(ENDINGS) - 1)
        # The start can always end the game, as some position must.
        own = draw(st.lists(targets, min_size=1, max_size=3)) + [size + 1] * (index == 0)
        nodes.append((draw(st.sampled_from(seats)), tuple(own)))
    return Listed(nodes=nodes)


def edge_of(found):
    if "chances" in found:
        return Fraction(found["chances"]["first"]) - Fraction(found["chances"]["second"])
    return {"first": 1, "draw": 0, "second": -1}[found["value"]]


@given(listed_games(repeats=False))
def test_with_no_repeats_values_are_exact(game):
    @cache
    def value(position, worth):
        if scores := game.scores(position):
            return worth(scores[0] - scores[1])
        moves = game.moves(position)
        values = [value(game.play(position, move), worth) for move in moves]
        if game.turn(position) == firstmove.CHANCE:
            return sum(moves[n] * value for n, value in enumerate(values)) / sum(moves.values())
        return (max, min)[game.turn(position)](values)

    found = firstmove.solve(game)
    assert edge_of(found) == value(0, lambda lead: (lead > 0) - (lead < 0))
    assert Fraction(found["margin"]) == value(0, int) and "within" not in found


@pytest.mark.slow
@given(listed_games(repeats=True))
def test_with_repeats_values_are_those_of_the_best_fixed_choices(game):
    size = len(game.nodes)

    def edge(choices):
        steps = np.eye(size + len(ENDINGS))
        for index, (_, targets) in enumerate(game.nodes):
            steps[index, index] = 0
            weights = {choices[index]: 1} if index in choices else game.moves(index)
            for move, weight in weights.items():
                steps[index, targets[move]] += weight / sum(weights.values())
        ends = np.linalg.matrix_power(steps, 2**16)[0, size:]
        return ends @ [np.sign(first - second) for first, second in ENDINGS]

    def strategies(seat):
        own = [index for index in range(size) if game.turn(index) == seat]
        return [
            dict(zip(own, picks, strict=True)) for picks in itertools.product(*map(game.moves, own))
        ]

    best = max(min(edge(a | b) for b in strategies(1)) for a in strategies(0))
    assert abs(edge_of(firstmove.solve(game)) - best) < 2e-9


def test_a_game_too_large_to_list_is_searched_or_open():
    large = {"file": "nim.py", "max_positions": 0}
    assert firstmove.solve(large | {"heaps": [1, 2]})["plies"] == 3
    assert firstmove.solve(large, max_nodes=20)["value"] == "open"
    with pytest.raises(firstmove.UserError, match="open"):
        firstmove.count(large)
