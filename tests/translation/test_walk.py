"""A walk in machine code lists the graph that Python does, and finds the same mistakes."""

from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest

import firstmove
from firstmove.games.own.code import CodeError
from firstmove.games.own.referee import Referee
from firstmove.games.own.translated.walk import TranslatedWalk
from firstmove.games.own.walk import walk
from tests.translation.dozen import rules_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unoptimised")]
BUDGET = 10**6


def early_short_cut(referee, merges=False):
    short_cut = TranslatedWalk(referee, is_large=True, merges=merges)
    short_cut.after = 1
    return short_cut


def assert_same(ours, theirs):
    assert ours.keys() == theirs.keys()
    for name, values in theirs.items():
        assert ours[name].dtype == values.dtype and np.array_equal(ours[name], values), name


class Colour(Enum):
    RED = 1
    BLUE = 2


class Spot(NamedTuple):
    row: int
    column: int


@dataclass(frozen=True)
class Bag:
    tokens: frozenset
    colour: Colour
    trinkets: tuple
    is_rolling: bool
    first_met_by: int = field(compare=False)


class Trinkets(firstmove.Game):
    """Its positions hold every sort of value, and its play follows the order of a set."""

    def start(self):
        return Bag(frozenset(), Colour.RED, (), False, 0)

    def turn(self, bag):
        return firstmove.CHANCE if bag.is_rolling else bag.colour.value - 1

    def moves(self, bag):
        free = [token for token in range(0, 88, 8) if token not in bag.tokens]
        return {token: 2**24 + token for token in free} if bag.is_rolling else free

    def play(self, bag, move):
        tokens = bag.tokens | {move, 3}
        tokens -= {3}
        lead = next(iter(tokens))
        one = [1, True, 1.0][(move + bag.first_met_by // 8) % 3]
        trinkets = (
            -(2**70) * lead,
            Fraction(lead, 7),
            lead / 16,
            "é" * (lead // 8),
            Spot(-lead, one),
        )
        colour = Colour.BLUE if bag.colour is Colour.RED else Colour.RED
        return Bag(tokens, colour, (*trinkets, None, 2**62 - 1), len(tokens) % 3 == 1, move)

    def cost(self, bag, move):
        return move + len(bag.trinkets)

    def scores(self, bag):
        if len(bag.tokens) < 6:
            return None
        big, fraction, sixteenths, word, spot, nothing, most = bag.trinkets
        first = big // 2**70 + int(fraction * 14) + int(sixteenths * 16) + most % 1_009
        return first, word.count("é") + spot.row + (nothing is None) + isinstance(spot.column, bool)


def test_every_sort_of_value_is_kept_as_it_was(monkeypatch):
    # Equal sets in another order play differently here, which both these checks would refuse.
    monkeypatch.setattr("firstmove.games.own.checks.COMPARED_TWINS", 0)
    monkeypatch.setattr("firstmove.games.own.translated.walk.CHECK_EVERY", BUDGET)
    referee = Referee(Trinkets())
    short_cut = early_short_cut(referee)
    ours = walk(referee, BUDGET, {}, short_cut=short_cut)
    assert short_cut.refusal is None
    assert_same(ours, walk(referee, BUDGET, {}))


def test_a_graph_of_many_batches_is_the_same_up_to_its_budget():
    referee = rules_of("kalah", pits=3, seeds=3).referee()
    theirs = walk(referee, BUDGET, {})
    size = len(theirs["movers"])
    assert len(theirs["targets"]) > 2**14
    short_cut = early_short_cut(referee)
    assert_same(walk(referee, size, {}, short_cut=short_cut), theirs)
    assert walk(referee, size - 1, {}, short_cut=short_cut) is None
    assert short_cut.refusal is None


class Heaps(firstmove.Game):
    """Take one or two from a heap. The order of the heaps makes no difference."""

    def start(self):
        return (9, 9, 8, 7), 0

    def turn(self, position):
        return position[1]

    def moves(self, position):
        return [(n, taken) for n, heap in enumerate(position[0]) for taken in (1, 2)[:heap]]

    def play(self, position, move):
        heaps = list(position[0])
        heaps[move[0]] -= move[1]
        return tuple(heaps), 1 - position[1]

    def scores(self, position):
        return None if any(position[0]) else (position[1], 1 - position[1])

    def canonical(self, position):
        return tuple(sorted(position[0])), position[1]


def test_symmetric_positions_are_merged_and_found_by_their_keys():
    referee = Referee(Heaps())
    by_key = {}
    theirs = walk(referee, BUDGET, by_key, referee.key)
    short_cut = early_short_cut(referee, merges=True)
    assert_same(walk(referee, BUDGET, {}, referee.key, short_cut), theirs)
    for key in list(by_key)[:20] + list(by_key)[::-7]:
        assert short_cut.by_key[key] == by_key[key]
    assert dict(short_cut.by_key) == by_key and "no key" not in short_cut.by_key


class Count(firstmove.Game):
    """Count up, with one mistake that comes after the walk's first checks have stopped."""

    mistake: str = ""

    def start(self):
        return 0, 1

    def turn(self, position):
        return 0

    def moves(self, position):
        return [1, 2, 3] if position[1] is True else [1, 2]

    def play(self, position, move):
        count = position[0] + move
        if self.mistake == "raises" and count == 31_234:
            return count // 0
        return count, True if self.mistake == "twins" and move == 1 and count > 30_000 else 1

    def scores(self, position):
        return (1, 0) if position[0] >= 32_000 else None

    def move_name(self, position, move):
        return "up" if self.mistake == "names" and position[0] > 30_000 else str(move)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ("raises", "ZeroDivisionError"),
        ("twins", "play differently"),
        ("names", "a name of its own"),
        ("", "10,000 plies"),
    ],
)
def test_a_late_mistake_is_reported_as_python_does(mistake, words):
    referee = Referee(Count(mistake=mistake))
    with pytest.raises(CodeError, match=words) as theirs:
        walk(referee, BUDGET, {})
    short_cut = early_short_cut(referee)
    with pytest.raises(CodeError) as ours:
        walk(referee, BUDGET, {}, short_cut=short_cut)
    assert str(ours.value) == str(theirs.value)
    assert bool(short_cut.refusal) == bool(mistake)


class Remembering(Heaps):
    """It keeps something in itself, which no translation may."""

    def turn(self, position):
        self.last = position
        return position[1]


class Other(Heaps):
    def scores(self, position):
        return None if sum(position[0]) > 30 else (0, 0)


def test_python_goes_on_if_the_rules_are_declined_or_the_walks_differ():
    for walked, translated, words in (
        (Remembering(), Remembering(), "test_walk.py, line"),
        (Heaps(), Other(), "different answers"),
    ):
        referee = Referee(walked)
        short_cut = early_short_cut(Referee(translated))
        assert_same(walk(referee, BUDGET, {}, short_cut=short_cut), walk(referee, BUDGET, {}))
        assert words in short_cut.refusal


def test_a_long_walk_is_translated_for_the_solver_too(monkeypatch):
    taken, take = [], TranslatedWalk.take
    monkeypatch.setattr("firstmove.games.own.translated.walk.PATIENT_EDGES", 1)
    monkeypatch.setattr(
        TranslatedWalk, "take", lambda *given: taken.append(given[0]) or take(*given)
    )
    answer = firstmove.solve(Heaps())
    assert answer["value"] == "first"  # the heaps leave 0, 0, 2 and 1 over threes
    assert [short_cut.refusal for short_cut in taken] == [None, None]
    assert answer["nodes"] == len(taken[-1].by_key)
