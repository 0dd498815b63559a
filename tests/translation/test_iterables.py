"""The built-ins, lists and itertools give what Python gives, or fail where it raises."""

import bisect
import copy
import heapq
import itertools as tools
import operator
import random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from enum import Enum, IntEnum
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

import pytest

from tests.translation.trying import check

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unoptimised")]


class Cell(NamedTuple):
    row: int
    column: int


class Side(IntEnum):
    FIRST = 0
    SECOND = 1


class Colour(Enum):
    RED = "r"
    BLUE = "b"


@dataclass
class Table:
    rows: list
    turn: int


def check_each(functions, cases, **options):
    """Check every function on every case, in one compile. Each may fail apart from the others."""

    def call(index, case):
        return functions[index](*case)

    check(call, *tools.product(range(len(functions)), cases), **options)


def alone(values):
    return [(value,) for value in values]


ITERABLES = [
    *((), (3,), (3, 1, 2, 1), [0, 5, -2], "", "x", "hello", range(2, 9, 3), Cell(4, 0)),
    *(deque([2, 7]), {4: 1, 2: 0}, frozenset({1, 9, 17}), (True, 1, 1.0, Side.SECOND)),
    *((2**70, -1, Fraction(1, 3)), ((2, "b"), (1, "z"), (2, "a")), (None, 1), (None,), 7, None),
]
SHORT = [(), (1,), [1, 0, 2], "ab", range(4), {5: 0, 6: 0}, 3]
BOUNDS = [None, -9, -2, 0, 1, 3, 9]


def test_going_through_one_iterable():
    functions = (
        lambda xs: (list(xs), tuple(xs), tuple(x for x in xs), list(), tuple()),  # noqa: C408
        lambda xs: (any(xs), all(xs), any(not x for x in xs), all(x != 1 for x in xs)),
        lambda xs: (sum(xs), sum(x for x in xs), sum(xs, start=0.5)),
        lambda xs: (sum(xs, ()), sum(([x] for x in xs), [0])),
        lambda xs: sum(xs, ""),
        lambda xs: (list(enumerate(xs)), [i for i, _ in enumerate(xs, start=True)]),
        lambda xs: list(reversed(xs)),
        lambda xs: list(reversed(x for x in xs)),
        lambda xs: (list(filter(None, xs)), list(filter(lambda x: x != 1, xs))),
        lambda xs: list(map(lambda x: (x,), xs)),  # noqa: C417
        lambda xs: (next(iter(xs)), next(x for x in xs)),
        lambda xs: (next(iter(xs), None), next((x for x in xs if x == 1), "none")),
        lambda xs: next(xs),
        lambda xs: next(range(len(xs) + 1)),
        lambda xs: (list(reversed(range(len(xs)))), list(reversed(range(9, len(xs), -2)))),
        lambda xs: [isinstance(xs, tuple), isinstance(xs, list), isinstance(xs, range | deque)],
    )
    check_each(functions, alone(ITERABLES))


def test_least_greatest_and_sorted():
    functions = (
        lambda xs: (min(xs), max(xs), min(x for x in xs)),
        lambda xs: (min(xs, default=None), max(xs, key=lambda x: x == 1, default=0)),
        lambda xs: (min(*xs), max(*xs)),
        lambda xs: max(*xs, default=3),
        lambda xs: (min(xs, 7), max(7.0, xs), max(1, xs, 9), min(xs, 2, key=lambda x: -x)),
        lambda xs: (sorted(xs), sorted(xs, reverse=True)),
        lambda xs: sorted((x for x in xs), key=lambda x: x == 1, reverse=True),
        lambda xs: sorted(xs, key=operator.itemgetter(0)),
        lambda xs: (heapq.nsmallest(2, xs), heapq.nlargest(2, xs)),
    )
    check_each(functions, alone(ITERABLES))


def test_long_sorts_are_stable():
    def sorts(numbers):
        pairs = [(number % 7, index) for index, number in enumerate(numbers)]
        by_first = sorted(pairs, key=lambda pair: pair[0])
        pairs.sort(key=lambda pair: pair[0], reverse=True)
        return sorted(numbers), sorted(numbers, reverse=True), by_first, pairs, sorted(pairs)

    source = random.Random(1)
    check(sorts, *alone(source.choices(range(-50, 50), k=size) for size in (12, 13, 25, 64, 201)))


def test_a_sort_of_sets_is_right_or_gives_up():
    sets = [frozenset(each) for each in ([1, 2], [3], [1], [], [1, 3])]
    check(lambda xs: sorted(xs), *alone(tools.permutations(sets, 4)), may_fail=True)


def shared_iterator(first, second):
    source = iter(first)
    return list(zip(source, second)), list(zip(second, source)), list(source)  # noqa: B905


def test_going_through_two_in_step():
    functions = (
        lambda xs, ys: list(zip(xs, ys, strict=False)),
        lambda xs, ys: list(zip(xs, ys, strict=True)),
        lambda xs, ys: list(zip(list(xs), (y for y in ys), strict=False)),
        lambda xs, ys: list(zip(xs, (y for y in ys), strict=True)),
        lambda xs, ys: list(zip((x for x in xs), (y for y in ys), strict=True)),
        lambda xs, ys: list(zip(xs, ys, xs, strict=True)),
        lambda xs, ys: list(zip(*[xs, ys][: len(xs)], strict=False)),
        lambda xs, ys: list(zip(*[iter(xs)] * len(ys), strict=False)),
        lambda xs, ys: list(zip(range(len(xs)), tools.count(len(ys)), strict=False)),
        lambda xs, ys: list(map(lambda x, y: [y, x], xs, ys)),
        lambda xs, ys: list(map(lambda x, y, z: (z, y, x), xs, ys, xs)),
        lambda xs, ys: (list(tools.zip_longest(xs, ys, fillvalue=0)), list(tools.zip_longest())),
        lambda xs, ys: list(tools.compress(xs, ys)),
        lambda xs, ys: (list(tools.chain(xs, (y for y in ys))), list(tools.chain(*[ys, xs]))),
        lambda xs, ys: list(tools.chain.from_iterable(each for each in (xs, ys))),
        lambda xs, ys: (list(tools.product(xs, ys)), list(tools.product(xs, ys, repeat=2))),
        shared_iterator,
    )
    check_each(functions, list(tools.product(SHORT, repeat=2)))


def test_choices():
    functions = (
        lambda xs, size: list(tools.product(xs, repeat=size)),
        lambda xs, size: list(tools.product(xs, repeat=2)),
        lambda xs, size: (list(tools.permutations(xs, size)), list(tools.permutations(xs))),
        lambda xs, size: list(tools.combinations(xs, size)),
        lambda xs, size: list(tools.combinations_with_replacement(xs, size)),
        lambda xs, size: list(tools.islice(tools.cycle(xs), size)),
        lambda xs, size: (list(tools.repeat(xs, size)), list(tools.product())),
    )
    check_each(functions, list(tools.product(["", "a", (1, 1, 2), range(4)], range(-1, 6))))


def runs(xs):
    return [(key, list(group)) for key, group in tools.groupby(xs)]


def test_itertools_on_one_iterable():
    functions = (
        lambda xs: (list(tools.accumulate(xs)), list(tools.accumulate(xs, max))),
        lambda xs: list(tools.accumulate(xs, lambda a, b: (a, b), initial=0)),
        lambda xs: (reduce(lambda a, b: (a, b), xs), reduce(lambda a, b: b, xs, None)),
        lambda xs: (list(tools.takewhile(bool, xs)), list(tools.dropwhile(lambda x: x != 1, xs))),
        lambda xs: (list(tools.filterfalse(None, xs)), list(tools.pairwise(xs))),
        lambda xs: list(tools.starmap(lambda index, x: (x, index), enumerate(xs))),
        lambda xs: [(key, len(list(group))) for key, group in tools.groupby(xs, lambda x: not x)],
        lambda xs: [key for key, _ in tools.groupby(x for x in xs)],
        lambda xs: list(tools.islice(tools.count(xs, 2), 3)),
        runs,
    )
    check_each(functions, alone(ITERABLES))


def test_a_group_that_is_kept_too_long_is_right_or_gives_up():
    def kept(xs):
        return [(key, list(group)) for key, group in list(tools.groupby(xs))]

    check(kept, ("aab",), ((1,),), may_fail=True)


def test_slices_of_an_iterator_use_up_as_much_as_python():
    def sliced(start, stop, step):
        source = iter(range(6))
        return list(tools.islice(source, start, stop, step)), list(source)

    check(sliced, *tools.product(BOUNDS, BOUNDS, [None, -1, 0, 1, 2]))


def test_searching():
    functions = (
        lambda xs, x: (xs.count(x), x in xs),
        lambda xs, x: xs.index(x),
        lambda xs, x: xs.index(x, 2),
        lambda xs, x: xs.index(x, -4, -1),
        lambda xs, x: (list(filter(xs.__contains__, [x])), list(map(xs.__getitem__, [x]))),
        lambda xs, x: (bisect.bisect(xs, x), bisect.bisect_left(xs, x, 1, key=lambda y: y - 1)),
    )
    mixed = (0, 1, 1.0, True, Side.SECOND, None, "x", "xy", Colour.RED, Cell(1, 2))
    sequences = [(), (0, 1, 1, 2, 1), [None, "x", 1] * 9, mixed, deque([0, 1, 1]), range(5)]
    check_each(functions, list(tools.product(sequences, [*mixed, (1, 2), 9])))


def changed_items(is_deque, index, action):
    items = deque([3, 1, 2, 1]) if is_deque else [3, 1, 2, 1]
    value = "v"
    if action == 0:
        found = items.pop(index)
    elif action == 1:
        found = items.insert(index, value)
    elif action == 2:
        found = items.remove(index)
    elif action == 3:
        found = items.extend(items), items.extend(x for x in range(index)), items.reverse()
    elif action == 4:
        found = items.copy(), items.clear(), items.append(value), items.pop()
    elif action == 5:
        found = [items.popleft() for _ in range(index)], items.appendleft(value)
    elif action == 6:
        found = items.rotate(index), items.extendleft(items), items.extendleft("ab")
    elif action == 7:
        found = items.sort(key=lambda x: (len(items), -x), reverse=index)
    elif action == 8:
        found = items.sort(key=items.append)
    elif action == 9:
        found = bisect.insort(items, index), bisect.insort_left(items, 1.0)
    else:
        del items[index]
        found = None
    items.extend("grows")
    return found, items


def test_changing_lists_and_deques():
    check(changed_items, *tools.product([False, True], range(-5, 6), range(11)))


def test_changing_slices():
    def changed(start, stop, step, new):
        items = [0, 1, 2, 3, 4]
        if new is None:
            del items[start:stop:step]
        else:
            items[start:stop:step] = items if new == "itself" else new
        return items

    steps = [None, -2, -1, 0, 2]
    check(changed, *tools.product(BOUNDS, BOUNDS, steps, [None, (), "a", range(2), "itself"]))


def test_slice_objects():
    sides = [slice(0, 2), slice(None, None, -2), 1]
    functions = (
        lambda xs, seat: xs[sides[seat]],
        lambda xs, seat: (
            xs[slice(seat)],
            xs[slice(seat, -1)],
            slice(1, seat, 2),
            sides[seat].stop,
        ),
    )
    check_each(functions, list(tools.product([(1, 2, 3), [4, 5], "abc", 7], range(3))))


def test_a_deque_may_not_change_while_it_is_gone_through():
    def turned(is_reversed, places):
        queue = deque([1, 2, 3])
        for each in reversed(queue) if is_reversed else queue:
            if places:
                queue.rotate(each)
        return queue

    check(turned, *tools.product([False, True], [0, 1]))


def test_a_list_that_changes_while_it_is_gone_through():
    def seen(way, growth):
        items = [1, 2, 3, 4]
        found = []

        def note(each):
            found.append(each)
            if len(found) < 4:
                items[len(items) + min(growth, 0) :] = [9] * growth

        if way == 0:
            for each in reversed(items):
                note(each)
        elif way == 1:
            for each in enumerate(items):
                note(each)
        else:
            for each in zip("abcdefg", items, strict=False):
                note(each)
        return found

    check(seen, *tools.product(range(3), [-2, -1, 1]))


def test_heaps_are_laid_out_as_pythons():
    def heaped(numbers):
        heap = list(numbers)
        heapq.heapify(heap)
        found = [heap.copy()]
        for number in numbers:
            heapq.heappush(heap, float(number))
            found += [heapq.heappushpop(heap, number), heapq.heapreplace(heap, number + 3)]
            found += [heapq.heappop(heap), heap.copy()]
        return found, heapq.heappop(heap)

    source = random.Random(2)
    check(heaped, *alone(source.choices(range(9), k=size) for size in (0, 1, 2, 7, 20)))


def test_copies():
    def shared_rows(copier):
        row = [0, 1]
        table = Table([row, row, (row, "x")], 0)
        other = copy.deepcopy(table) if copier else copy.copy(table)
        other.rows[0].append(2)
        other.turn = 1
        return table, other

    check(shared_rows, (0,), (1,))
    tables = [{1: [2]}, Counter("aab"), defaultdict(list, {1: [2]}), {9, 1, 17, 40}, Table([], 1)]
    functions = (lambda x: copy.copy(x), lambda x: copy.deepcopy(x))
    check_each(functions, alone([*ITERABLES, *tables, Colour.RED, [Cell([1], 2)]]))
    check(lambda xs: list(copy.deepcopy(frozenset(xs) - {0})), ([0, 8, 16, 40, 1, 9, 33],))


def test_a_copy_that_python_makes_in_its_own_way_gives_up():
    @dataclass
    class Forgetful:
        memory: int

        def __getstate__(self):
            return {"memory": 0}

    marker = object()
    functions = (lambda: copy.copy(Forgetful(1)), lambda: copy.deepcopy([marker])[0] is marker)
    check_each(functions, [()], may_fail=True)
