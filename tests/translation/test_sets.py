"""Translated sets against CPython's, order included."""

import enum
import random
from collections import Counter, namedtuple
from dataclasses import dataclass, field
from fractions import Fraction

import pytest

from firstmove.basics.hash_seed import call_with_it
from firstmove.translation.compiler.set_layout import layout_of
from tests.translation.trying import Failure, check, results

pytestmark = pytest.mark.usefixtures("unoptimised")

Square = namedtuple("Square", "row column")


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Rank(enum.IntEnum):
    LOW = 1
    HIGH = 70


class Suit(enum.StrEnum):
    CLUBS = "clubs"
    HEARTS = "h"


@dataclass(frozen=True)
class Piece:
    kind: object
    note: list = field(default_factory=list, compare=False)


NUMBERS = [0, 1, -1, -2, True, False, 1.0, -1.0, 0.5, Fraction(1, 2), Rank.LOW, Rank.HIGH]
NUMBERS += [sign * 2**bits + less for sign in (1, -1) for bits in (60, 61, 64) for less in (0, -1)]
POOLS = [
    list(range(12)),
    list(range(-5, 300)),
    list(range(0, 4096, 64)),
    [128 * turn + slot for turn in range(12) for slot in range(58, 66)],  # across a bitmap's words
    [(row, column) for row in range(-1, 8) for column in range(-1, 8)],
    [*NUMBERS, (), (1, 2), (True, 2.0), Square(1, 2), Piece(1), frozenset({1, 9}), ((1,), 2, 3)],
]
TEXTS = ["", "a", "é", "♞", "🂡", "a♞", "a🂡b", "♞♞♞♞", "clubs", *("x" * size for size in range(18))]
NAMED = [*TEXTS, *Colour, *Suit, Piece(Colour.RED), ("a", Colour.BLUE), frozenset("abc")]


def hashes(things):
    return [hash(thing) for thing in things]


def test_hashes_are_cpythons():
    check(hashes, *([pool] for pool in POOLS), [[[]]], [[{1}]], [[(1, {})]], [[Piece([])]])


def make(form, things):
    """Each form of operand takes another path in CPython."""
    if form == 0:
        return set(things)
    if form == 1:
        return frozenset(thing for thing in things)
    if form == 2:
        return dict.fromkeys(things)
    return Counter(things) if form == 3 else iter(things)


def change(step, members, other, things):
    if step == 0:
        members.update(other)
    elif step == 1:
        members.difference_update(other)
    elif step == 2:
        members.symmetric_difference_update(other)
    elif step == 3:
        members.intersection_update(other)
    elif step == 4:
        for thing in things:
            members.add(thing)
    elif step == 5:
        for thing in things:
            members.discard(thing)
    elif step == 6:
        return [members.pop() for _ in things[: len(members)]]
    else:
        members.clear()
    return None


def derive(step, members, other, things):
    if step == 8:
        return members.union(other, things[:2])
    if step == 9:
        return members.difference(other, things[:1])
    if step == 10:
        return members.symmetric_difference(other)
    if step == 11:
        return members.intersection(other)
    if step == 12:
        return members.copy()
    return set(frozenset(members)) if step == 13 else {*other, *members}


def operate(step, members, other):
    if step == 15:
        members |= other
    elif step == 16:
        members -= other
    elif step == 17:
        members ^= other
    elif step == 18:
        members &= other
    else:
        return (members | other, members - other, members ^ other, members & other)[step - 19]
    return members


def history(steps):
    """All that can be seen of three sets while things are done to them."""
    held = [set(), set(), set()]
    seen = []
    for step, target, form, things in steps:
        members = held[target]
        other = held[form - 5] if form >= 5 else make(form, things)
        if step < 8:
            seen.append(change(step, members, other, things))
        elif step < 15:
            held[target] = derive(step, members, other, things)
        elif step < 23:
            other = other if isinstance(other, set | frozenset) else set(other)
            held[target] = operate(step, members, other)
            seen.append((members <= other, members > other, members == other))
        else:
            asked = members.isdisjoint(other), members.issuperset(other), members.issubset(other)
            seen.append((asked, [thing in members for thing in things]))
        seen.append((list(held[target]), hash(frozenset(held[target]))))
    return seen


def random_steps(seed, pool):
    draw = random.Random(seed)
    kinds = [*range(24), 0, 0, 4, 4, 4, 5, 6, 8, 15]
    steps = []
    for _ in range(40):
        things = draw.choices(pool, k=draw.choice([0, 1, 1, 2, 3, 5, 10, 30, 90]))
        steps.append((draw.choice(kinds), draw.randrange(3), draw.randrange(8), things))
    return steps


@pytest.mark.slow
def test_order_is_cpythons_after_any_operations():
    check(history, *([random_steps(seed, POOLS[seed % len(POOLS)])] for seed in range(40)))


def hashes_and_orders(things, constant):
    return hashes(things), list(set(things)), list(constant), list(constant - {"a"})


def check_texts():
    constant = frozenset(NAMED)
    (found,) = results(hashes_and_orders, [(NAMED, constant)])
    assert found == hashes_and_orders(NAMED, constant)


@pytest.mark.slow
def test_texts_and_enums_are_hashed_as_with_the_seed():
    call_with_it(check_texts)


def orders_from(constant):
    wider = constant | {1000}
    return list(constant), list(wider), list(set(constant)), 64 in constant, list({64, 0, 8, 16})


def test_a_constant_keeps_its_table_and_its_dummies():
    thinned = set(range(0, 640, 32))
    for member in range(0, 500, 96):
        thinned.remove(member)
    cases = [(thinned,), (frozenset(),), (frozenset(POOLS[3]) - {(0, 0)},), ({8, 0},)]
    assert list(results(orders_from, cases)) == [orders_from(*case) for case in cases]


def test_a_constant_whose_order_differs_between_processes_is_sorted():
    members, layout = layout_of({(2, print), (1, print), (3, print)})
    assert ([number for number, _ in members], layout) == ([1, 2, 3], ())


def with_keys(first, second, members):
    left, right, frozen = dict.fromkeys(first), Counter(second), frozenset(members)
    made = [left.keys() - right.keys(), right.keys() | left.keys(), left.keys() & right.keys()]
    for other in set(members), frozen:
        made += [left.keys() - other, other - left.keys(), left.keys() ^ other]
        made += [left.keys() & other, other & right.keys(), other | left.keys()]
    asked = frozen <= left.keys(), left.keys() == right.keys(), 3 in left.keys()  # noqa: SIM118
    return [(isinstance(each, set), list(each)) for each in made], asked


@pytest.mark.slow
def test_keys_act_as_a_set():
    draw = random.Random(0)

    def some(pool):
        return draw.choices(pool, k=draw.choice([0, 2, 6, 25, 60]))

    check(with_keys, *([some(pool), some(pool), some(pool)] for pool in POOLS * 6))


def mistake(number, things):
    members = set(things)
    if number == 0:
        members.remove(5)
    elif number == 1:
        members.pop()
    elif number == 2:
        members.add({1})
    elif number == 3:
        members |= [1]
    elif number == 4:
        frozenset(members).add(1)
    elif number == 5:
        for member in members:
            members.add(member + 1)
    elif number == 6:
        members.discard({1, 2})
    elif number == 7:
        members.update(3)
    return members, {1, 2} in members


def test_what_raises_in_python_fails():
    samples = [], [5, 1], [frozenset({1, 2})], [[]]
    check(mistake, *((number, things) for number in range(9) for things in samples))


def test_a_constant_is_never_changed():
    constant = {1}
    (found,) = results(lambda: constant.add(2), [()])
    assert isinstance(found, Failure)
