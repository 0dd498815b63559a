"""The `match` statement in translated code, against CPython."""

import enum
from collections import deque
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import pytest

from firstmove.translation.compiler.source import DeclinedError
from tests.translation.trying import check

pytestmark = pytest.mark.usefixtures("unoptimised")


class Suit(enum.Enum):
    HEARTS = 1
    SPADES = 2


class Step(NamedTuple):
    start: int
    end: int


@dataclass(frozen=True)
class Drop:
    column: int
    suit: Suit = Suit.HEARTS


SUBJECTS = [
    *(0, 1, 1.0, True, False, None, -2, 2**70, "", "a", "ab", "pass", *Suit),
    *((), (1,), (1, 2), (2, 2), [1, 2, 3], ("move", (0, 1), 5), range(2), deque([4, 5])),
    *(Step(0, 3), Step(3, 3), Drop(1), Drop(2, Suit.SPADES), {1, 2}, {1: 2}),
]


def test_values_and_singletons():
    def kind(subject):
        match subject:
            case True:
                return "true"
            case None | False:
                return "nothing"
            case 0 | 1 | -2 as number:
                return number
            case "pass" | Suit.SPADES:
                return "named"
        return "other"

    check(kind, *product(SUBJECTS))


def test_sequences():
    def parts(subject):
        match subject:
            case []:
                return "empty"
            case (first, second) if first == second:
                return "pair", first
            case ["move", (row, column), *rest]:
                return row, column, rest
            case [1, *middle, last] | [last, *middle]:
                return middle, last
            case other:
                return [other]

    check(parts, *product(SUBJECTS))


def test_classes():
    def fields(subject):
        match subject:
            case Step(0, end):
                return end
            case Step(start=start) | Drop(start, suit=Suit.SPADES):
                return -start
            case Drop():
                return "drop"
            case bool(truth):
                return not truth
            case int(number) | float(number):
                return number + 1
            case str() | tuple([_]) | Suit():
                return "plain"

    check(fields, *product(SUBJECTS))


def test_names_are_bound_only_when_the_whole_pattern_fits():
    def bound(left, right):
        first = second = "unbound"
        match left, right:
            case first, 0:
                pass
            case second, _ if right == 1:
                pass
        return first, second

    check(bound, *product(range(3), range(3)))


def test_iterators_and_views_are_not_sequences():
    def fitting(numbers):
        found = []
        for subject in iter(numbers), dict.fromkeys(numbers).keys(), numbers:
            match subject:
                case [*_]:
                    found.append(True)
                case _:
                    found.append(False)
        return found

    check(fitting, ((1, 2),))


def test_a_mapping_pattern_is_declined():
    def value(subject):
        match subject:
            case {1: found}:
                return found

    with pytest.raises(DeclinedError, match=r"line \d+: the pattern `{1: found}`"):
        check(value, ({1: 2},))
