"""Rules that run away by mistake make the translation fail, and never crash or hang it."""

from itertools import count, cycle, permutations, product

import pytest

from tests.translation.trying import Failure, results

pytestmark = pytest.mark.slow


def reasons(function, *cases):
    found = list(results(function, cases))
    assert all(isinstance(each, Failure) for each in found), found
    return [each.reason for each in found]


def test_huge_values():
    def grow(way, size):
        if way == 0:
            return [0] * size
        if way == 1:
            return size * (1, 2, 3, 4)
        if way == 2:
            return "ab" * size
        if way == 3:
            return "a".center(size)
        if way == 4:
            return list(range(-size, size))
        if way == 5:
            return 1 << size * 64
        if way == 6:
            return 3 ** (size * 64)
        if way == 7:
            return ("a" * min(size, 2**20)).replace("a", "b" * min(size, 2**20))
        return list(product((0, 1), repeat=size))

    assert len(reasons(grow, *product(range(9), [2**32, 2**61, 2**62 - 1, 2**64]))) == 36


def test_values_that_keep_growing():
    def grow(value):
        while True:
            value += value

    assert len(reasons(grow, ("ab",), ((1,),), (1,))) == 3


def test_a_list_that_grows_as_it_is_gone_through():
    def grow(number):
        numbers = [number]
        for each in numbers:
            numbers.append(each)

    assert reasons(grow, (1,)) == ["the end of its memory"]


def test_endless_loops():
    def spin(way):
        total = 0
        while way == 0:
            pass
        for number in range(10**18 * (way == 1)):
            total ^= number
        if way == 2:
            return any(number < 0 for number in count())
        if way == 3:
            return all(cycle([1, way]))
        return sum(1 for _ in range(10**6) for _ in range(10**6) for _ in range(10**6))

    assert set(reasons(spin, *product(range(5)))) == {"a very long loop"}


def test_too_many_choices():
    assert reasons(lambda size: all(permutations(range(size))), (30,))


def deeper(depth):
    return deeper(depth + 1) + 1


def ping(depth):
    yield from pong(depth + 1)


def pong(depth):
    yield from ping(depth + 1)


def branching(depth):
    return depth and branching(depth - 1) + branching(depth - 1)


def test_endless_recursion():
    def recur(way):
        def inner(depth):
            return [inner(depth + way)]

        if way == 0:
            return deeper(0)
        if way == 1:
            return list(ping(0))
        return inner(0) if way == 2 else branching(100)

    assert reasons(recur, *product(range(4))) == [*["deep recursion"] * 3, "a very long loop"]


def test_deep_nests():
    def use(way, depth):
        left = right = ()
        for _ in range(depth):
            left, right = (left,), (right,)
        if way == 0:
            return left == right
        if way == 1:
            return left < right
        if way == 2:
            return len({left})
        if way == 3:
            return sorted([left, right])
        return str(left)

    assert len(reasons(use, *product(range(5), [500_000]))) == 5


def test_lists_that_hold_themselves():
    def use(way):
        left, right = [], []
        left.append(left)
        right.append(right)
        if way == 0:
            return left == right
        return repr(left) if way == 1 else left < right

    assert len(reasons(use, *product(range(3)))) == 3


def test_a_stored_generator_beside_a_nest_that_shares_its_parts():
    def use(depth):
        nest = []
        for _ in range(depth):
            nest = [nest, nest]
        sizes = (len(part) for part in nest)
        return next(sizes)

    assert next(results(use, [(100,)])) in (2, Failure("a very long loop"))


def test_a_search_that_would_take_hours():
    assert reasons(lambda size: "." * size + "X" in "." * 2 * size, (2**22,))
