"""A translated game gives the status that the referee does, or fails where the referee objects."""

import ctypes
import random
from collections import Counter, namedtuple
from dataclasses import dataclass
from enum import Enum, IntEnum
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest

import firstmove
from firstmove import CHANCE
from firstmove.games.outcomes import CHANCE_SEAT, ONGOING, outcome_of
from firstmove.games.own.code import CodeError
from firstmove.games.own.referee import Referee, Status
from firstmove.games.own.translated import asking
from firstmove.games.own.translated.asking import cost_of, evaluation_of, find_status
from firstmove.games.own.translated.memories import memory_for
from firstmove.games.own.translated.questions import answers_of
from firstmove.translation.runtime.memory import FAILED, HEAD
from firstmove.translation.runtime.values import small
from firstmove.translation.runtime.words import entry
from firstmove.translation.translating import translate

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unoptimised")]

Step = namedtuple("Step", "source target")


class Way(Enum):
    UP = 1
    DOWN = 2
    ACROSS = 3


class Seat(IntEnum):
    NORTH = 0
    SOUTH = 1


@dataclass(frozen=True)
class Drop:
    cell: object


@dataclass(frozen=True, order=True)
class Bid:
    amount: int
    suit: str


def drawn_lists(pool, chooser):
    """Short and long lists from a pool, with repeats and without, shuffled and as they come."""
    for size in (1, 2, 3, 7, 60):
        yield chooser.choices(pool, k=size)
        yield chooser.sample(pool, min(size, len(pool)))
    yield pool


def lists_of_moves():
    cells = list(product(range(-1, 3), repeat=2))
    pools = [
        list(range(-5, 300)),
        [0, 1, 2**62, 2**70, -(2**70), 2.5, Fraction(1, 3)],
        cells,
        list(product(cells[:6], cells[5:11])),
        list(product(range(4), (0, 1, 9, 2**16 - 1))),
        [(0, 2**16), (0, 2**16 - 1), (1, 0), (0, 0)],
        [(1, -1), (1, 0), (2**61, 0), (0, 0)],
        [(), (1,), (1, 0), (0, 1, 2), (0, 1, 2, 3, 4), (0, 1, 2, 3, 3)],
        [(1, (2, 3)), ((1, 2), 3), (0, (9, 9)), (1, 2, 3)],
        [Step(*cell) for cell in cells],
        [a + b for a, b in product(("", "a", "~", "\0", "ab-"), ("b", "a1", "", "\0"))],
        [("go", name, number) for name in ("a", "ab", "b") for number in (3, -3)],
        [(None, Way.UP, number) for number in range(70)],
        [(number * 7919 % 1000, number**3) for number in range(80)],
        [-(2**62), 2**62 - 1, 0, 2**47, 2**46],
        ["hit", "stand", "a", "b", "", "ab", "é", "hi"],
        [("place", 10), ("place", 9), ("move", 1, 2), ("pass",), ("p", 1)],
        ["pass", None, *cells, 9, 10],
        [(0, "a"), (1, 2), (0, None), (0, 10), (0, 9)],
        list(Way),
        [Seat.SOUTH, Seat.NORTH, 5, -1],
        [Drop(cell) for cell in (1, 9, 10, (1, 2), "a", Way.UP, 0.5)],
        [Bid(amount, suit) for amount in (9, 10, 1) for suit in ("clubs", "s")],
        [frozenset(cell) for cell in product((1, 9, 10), repeat=2)],
        [(1, frozenset(members)) for members in ((), (2,), (1, 2), (3,), (1, 3), (0, 5))],
    ]
    chooser = random.Random(0)
    return [moves for pool in pools for moves in drawn_lists(pool, chooser)]


WEIGHTS = [
    {2: 4, 1: 6},
    {1: 3},
    {"tails": Fraction(1, 6), "heads": Fraction(1, 4), "edge": 2},
    {1: 1 / 6, 2: 5 / 6},
    {1: 0.1234567, 0: 0.5, 2: True},
    Counter("abracadabra"),
    {1: 2**32 - 2, 2: 1},
]
# Each case is what `scores`, `turn` and `moves` give.
GOOD = [
    *((None, turn, moves) for moves in lists_of_moves() for turn in (0, CHANCE)),
    *((None, turn, weights) for weights in WEIGHTS for turn in (1, CHANCE)),
    *((None, 0, moves) for moves in ({9, 1, 64}, range(5, 0, -2), "cab", "a", (2, 1))),
    (None, 0, [(1, 2), Step(1, 2), (0, 0)]),
    (None, 0, [Drop(True), Drop(2)]),
    (None, 0, [Drop(1), Drop(2)]),
    *((None, turn, [1]) for turn in (True, Seat.SOUTH, 1.0, -1.0, Fraction(0))),
    *((scores, 0, []) for scores in ((1, 0), [0, 1], (3, 3), (-(10**6), 10**6), Step(2, 1))),
    *((scores, 0, []) for scores in ((True, False), (1.0, -0.0), (Fraction(4), Seat.SOUTH))),
]
BAD = [
    *((None, 0, moves) for moves in ([], None, 3, [[1]], [(1, [2])], [(0, 1), (1, {2})])),
    (None, 0, range(30_001)),
    (None, 0, [1, "1"]),
    (None, 0, [7, 7.0]),
    (None, 0, [Drop(7), Drop(7.0)]),
    (None, 0, [Drop([1])]),
    *((None, turn, [1]) for turn in (2, -2, 7, None, "0", 0.5, (0,))),
    *((None, CHANCE, {1: 1, 2: weight}) for weight in (0, -1, "1", None, 0.0, 2**32 - 1, 2**80)),
    *((scores, 0, []) for scores in (1, (1,), (1, 2, 3), (0.5, 0), ("1", "0"), (10**6 + 1, 0))),
    *((scores, 0, []) for scores in ({0, 1}, {0: 1, 1: 0}, False, (), (1e300, 0), (2**64, 0))),
]
CASES = GOOD + BAD
NUMBERS = [0, 3, -2, 2.5, 4.0, -0.0, True, Fraction(1, 3), 10**6, 10**7, -1e9, 2**70, None, (1,)]


class Puppet(firstmove.Game):
    """A position is the index of a case."""

    def start(self):
        return 0

    def scores(self, position):
        return CASES[position][0]

    def turn(self, position):
        return CASES[position][1]

    def moves(self, position):
        return CASES[position][2]

    def play(self, position, move):
        return move if move in (7, Drop(7)) else 0

    def cost(self, position, move):
        return NUMBERS[position]

    def evaluate(self, position):
        return NUMBERS[position]


class Backwards(Puppet):
    def move_name(self, position, move):
        return f" {20 - move}  up" if isinstance(move, int) else "a  pass"

    def scores(self, position):
        return None

    def moves(self, position):
        return [*range(5, 15), "pass", 7]


@entry
def status_at(index: int, status: int) -> int:
    return find_status(small(index), status)


@entry
def cost_at(index: int) -> int:
    return cost_of(small(index), small(0))


@entry
def evaluation_at(index: int) -> int:
    return evaluation_of(small(index))


class Asked:
    """A game's referee, and its translation."""

    def __init__(self, game):
        self.referee = Referee(game)
        self.translation = translate([status_at, cost_at, evaluation_at], answers_of(self.referee))
        self.memory = memory_for(self.translation, self.referee, 2**24)

    def call(self, routine, *words):
        return self.translation.machine_code().call(routine, self.memory, *words)

    def status(self, index):
        words = np.zeros(asking.STATUS_WORDS, np.int64)
        outcome = self.call(status_at, index, words.ctypes.data)
        if outcome == FAILED:
            return self.translation.failure(self.memory)

        def listed(part, count):
            return list((ctypes.c_int64 * count).from_address(int(words[part])))

        if outcome != ONGOING:
            scores = tuple(listed(asking.SCORES, self.referee.seats))
            assert outcome == outcome_of(scores)
            return Status(scores)
        seat, count = words[[asking.SEAT, asking.COUNT]].tolist()
        moves = list(map(self.translation.decode, listed(asking.MOVES, count)))
        even = [1] * count if seat == CHANCE_SEAT else ()
        weights = listed(asking.WEIGHTS, count) if words[asking.WEIGHTS] else even
        return Status(None, seat, moves, weights)


@cache
def puppet():
    return Asked(Puppet())


def test_a_status_is_the_referees():
    asked = puppet()
    for index, case in enumerate(GOOD):
        assert repr(asked.status(index)) == repr(asked.referee.status(index)), case


def test_a_memory_starts_clean_where_the_heap_was_used_before():
    asked = puppet()
    for _ in range(3):  # after the first, the allocator hands out the same place again
        np.full(len(asked.memory), -1)
    memory = memory_for(asked.translation, asked.referee, 2**24)
    assert not memory[HEAD:].any()


def test_what_the_referee_objects_to_fails():
    asked = puppet()
    for index, case in enumerate(BAD, len(GOOD)):
        with pytest.raises(CodeError):
            asked.referee.status(index)
        assert isinstance(asked.status(index), str), case


def or_failure(ask):
    try:
        return ask()
    except CodeError:
        return FAILED


@pytest.mark.parametrize("index", range(len(NUMBERS)))
def test_costs_and_evaluations_are_the_referees(index):
    asked = puppet()
    assert asked.call(cost_at, index) == or_failure(lambda: asked.referee.cost(index, 0))
    bits = asked.call(evaluation_at, index)
    guess = bits if bits == FAILED else np.int64(bits).view(np.float64)
    assert guess == or_failure(lambda: asked.referee.evaluate(index))


def test_moves_that_do_not_sort_go_by_the_games_own_names():
    asked = Asked(Backwards())
    assert asked.status(0) == asked.referee.status(0)
    assert asked.status(0).moves == [10, 9, 8, 7, 6, 5, 14, 13, 12, 11, "pass"]
