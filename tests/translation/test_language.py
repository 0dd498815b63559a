"""Python's own constructs, without its library."""

import enum
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import pytest

from firstmove.translation.translating import DeclinedError
from tests.translation.trying import Failure, check, results, translated

pytestmark = pytest.mark.usefixtures("unoptimised")

NUMBERS = [0, 1, -1, 7, -7, True, 2**62 - 1, -(2**62), 2**70]


def test_arithmetic():
    def work(a, b):
        return a + b, a - b, a * b, a // b, a % b, a & b, a | b, a ^ b, -a, ~a, a < b, a == b

    check(work, *((a, b) for a in NUMBERS for b in NUMBERS))
    check(lambda a, b: (a << b, a >> b), *((a, b) for a in NUMBERS for b in (-1, 0, 1, 61, 64)))


def test_slices_and_items():
    bounds = [None, 0, 2, -1, -9, 9]
    cases = [
        (sequence, start, stop, step)
        for sequence in ((1, 2, 3, 4), [1, 2, 3], "abcd", "a", range(4))
        for start in bounds
        for stop in bounds
        for step in (None, -1, 2, 0)
    ]
    check(lambda whole, a, b, c: ([*whole[a:b:c]], whole[a:b] == whole, whole[a or 0]), *cases)


def test_unpacking_and_stars():
    def work(items):
        first, *middle, last = items
        (a, b), c = (last, first), middle
        return (*c, a), [b, *items, *c, 0], items + items, items * 2, last in items

    check(work, ((1, 2, 3),), ([1, 2],), ("abc",), ((1,),), (5,))


def test_loops():
    def work(n):
        found = []
        for i in range(n, -n, -2):
            if i == 3:
                continue
            if i == -3:
                break
            found += [i]
        else:
            found += ["whole"]
        while n > 0:
            n -= 4
        return found, n, i

    check(work, *((n,) for n in range(8)))


def test_closures_and_recursion():
    def work(n):
        calls = 0

        def depth(k, step=1):
            nonlocal calls
            calls += 1
            return 0 if k <= 0 else step + depth(k - step)

        twice = lambda f, x: f(f(x))  # noqa: E731
        return depth(n), twice(lambda x: x * n, 3), calls, fibonacci(n)

    check(work, (0,), (1,), (9,))


@lru_cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def paths(path, length):
    if len(path) == length:
        yield (*path,)
        return
    for step in 0, 1:
        path += [step]
        yield from paths(path, length)
        del path[-1]


def evens(n):
    return (i for i in range(n) if i % 2 == 0)


def test_generators():
    def work(n):
        stored = (i * n for i in evens(n))
        return [*stored], [*stored], [*paths([], n)], [(a, b) for a in evens(n) for b in evens(a)]

    check(work, (0,), (3,), (5,))


def test_a_stored_generator_sees_later_changes_or_fails():
    def changed_list(n):
        items = [1, 2]
        stored = (item + n for item in items)
        items[0] = 9
        return [*stored]

    def changed_name(n):
        stored = (item + n for item in (1, 2))
        n = 9
        return [*stored]

    check(changed_list, (1,), may_fail=True)
    check(changed_name, (1,), may_fail=True)


class Side(enum.Enum):
    WHITE = "w"
    BLACK = "b"

    @property
    def other(self):
        return Side.BLACK if self is Side.WHITE else Side.WHITE

    def times(self, n):
        return self.value * n


class Piece(enum.IntEnum):
    EMPTY = 0
    MAN = 1


class Point(NamedTuple):
    x: int
    y: int = 0

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)


@dataclass(frozen=True, order=True)
class State:
    at: Point
    side: Side = field(default=Side.WHITE, compare=False)
    trail: tuple = field(default_factory=lambda: (1, 2))

    def moved(self, by):
        return replace(self, at=self.at + by, side=self.side.other)


class Tally:
    def __init__(self, start):
        self.total = start

    def add(self, n):
        self.total += n
        return self


def test_records_and_enums():
    def work(n, side):
        state = State(Point(n), side).moved(Point(1, y=2))
        piece = Piece(n)
        return (
            *(state, state.at._replace(y=n), state == State(Point(2, 2)), state < State(Point(2))),
            *(state.side.times(2), side.name, Side("w"), piece + 1, not piece, (5, 6)[piece]),
            *(isinstance(state.at, Point), type(state)(Point(0)), Tally(n).add(2).add(3).total),
        )

    check(work, (0, Side.WHITE), (1, Side.BLACK), (2, Side.WHITE), (1, None))


def test_functions_in_a_table():
    table = (lambda x: x + 1, lambda x: x * 2, fibonacci)
    check(lambda n: table[n](6), (0,), (1,), (2,), (3,))


def test_a_failure_names_its_line():
    def work(n):
        return (1, 2)[n]

    (found,) = results(work, [(2,)], traced=True)
    line = work.__code__.co_firstlineno + 1
    assert found == Failure(f"test_language.py, line {line}: an index out of range")


def test_what_is_declined_names_its_line():
    def work(n):
        with open(n):  # noqa: PTH123
            return n

    line = work.__code__.co_firstlineno + 1
    with pytest.raises(DeclinedError, match=f"line {line}: the statement `with open"):
        translated(work, ())


class Board:
    def __init__(self, cells):
        self.cells = cells

    def __eq__(self, other):
        return self.cells[0] == other.cells[0]

    def __hash__(self):
        return hash(self.cells[0])

    def __getitem__(self, index):
        return self.cells[index]

    def __setitem__(self, index, mark):
        self.cells[index] = mark


def test_a_class_may_have_ways_of_its_own_that_are_never_guessed_at():
    def work(board):
        after = Board([*board.cells])
        after[1] = 5
        return after[0], after.cells

    check(work, (Board([1, 2]),))
    check(lambda board: board == Board([1, 3]), (Board([1, 2]),), may_fail=True)


def test_fields_are_replaced_from_a_dict():
    def work(point, name):
        return point._replace(**{name: 7}), replace(State(point), trail=()).trail

    check(work, (Point(1, 2), "x"), (Point(1, 2), "y"), (Point(1, 2), "z"))


@lru_cache
def cached_list(n):
    return [[n]]


def test_a_change_to_a_cached_result_is_left_to_python():
    def work(n):
        cached_list(n)[0] += [0]
        return len(cached_list(n)[0])

    assert [*results(work, [(1,)])] == [Failure("a change to what a cached function gave")]
    check(lambda n: [*cached_list(n), 2], (5,))
