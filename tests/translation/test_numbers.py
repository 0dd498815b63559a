"""Translated arithmetic gives exactly what Python gives, on the edges of every form of number."""

import math
import operator
import random
from enum import IntEnum
from fractions import Fraction
from itertools import product

import pytest

from firstmove.translation.runtime.maths import MOST_SIDE
from tests.translation.trying import Failure, check, results

pytestmark = pytest.mark.usefixtures("unoptimised")


class Level(IntEnum):
    LOW = -1
    HIGH = 3


def _integers():
    """Those at each edge of a limb or a form, and some whose limbs are random, full or empty."""
    rng = random.Random(28)
    widths = (31, 53, 62, 63, 64, 126, 127, 128, 191, 255)
    edges = [2**bits + step for bits in widths for step in (-1, 0)]
    mixed = []
    for limbs in (1, 1, 2, 2, 2, 3, 3, 4, 6):
        words = [rng.choice([0, 2**64 - 1, *[rng.getrandbits(64)] * 3]) for _ in range(limbs)]
        mixed.append(sum(word << 64 * place for place, word in enumerate(words)) | 1)
    positive = [1, 2, 7, 10, 3**30, 2**53 + 1, 2**192, 2**256, 3 << 300, *edges, *mixed]
    return [0, *positive, *[-each for each in positive]]


INTEGERS = _integers()
FLOATS = [0.0, -0.0, 0.1, 0.5, -0.5, 1.0, 1.5, 2.5, -2.675, 3.0, -7.25, 2.0**53, 2.0**62, -1e30]
EXTREMES = [5e-324, -1e-300, 1.7e308, math.inf, -math.inf]
FRACTIONS = [
    Fraction(*pair)
    for pair in [(0, 1), (3, 1), (1, 2), (-5, 2), (1, 6), (-1, 1), (2**70 + 1, 3), (-7, 3**50)]
]
WHOLES = [0, 1, -1, 2, -7, 2**53 + 1, 2**62, -(2**64) - 1, 3**90, True, False, *Level]
NUMBERS = WHOLES + FLOATS + FRACTIONS
OTHERS = [None, "a", "12", (1,)]


def check_all(trials):
    """Check several functions, each on its own cases, for the price of one compilation."""
    for function, cases in trials.items():
        assert not all(_raises(function, case) for case in cases), function
    calls = [(function, case) for function, cases in trials.items() for case in cases]
    check(lambda function, case: function(*case), *calls)


def _raises(function, case):
    try:
        function(*case)
    except (ArithmeticError, AttributeError, TypeError, ValueError):
        return True
    return False


def each_of(values):
    return [(value,) for value in values]


def pairs_of(firsts, seconds):
    return list(product(firsts, seconds))


# Integers.


def combine_integers(a, b):
    divided = (divmod(a, b), a / b) if b else None
    compared = (a < b, a <= b, a == b)
    return a + b, a - b, a * b, a & b, a | b, a ^ b, a & ~b, divided, compared, math.gcd(a, b)


def shift(number, places):
    return number << places, number >> places


def describe(n):
    bits = (n.bit_length(), n.bit_count(), int.bit_count(n))
    texts = (bin(n), oct(n), hex(n), int(str(int(n))), int("-" + bin(abs(n))[2:], 2))
    return -n, +n, ~n, abs(n), float(n), hash(n), math.isqrt(abs(n)), bits, texts


def use_idioms(board, place):
    rest = board
    rest &= rest - 1
    lowest = (board & -board, board & (board - 1), rest)
    return lowest, board >> place & 1, board & (1 << place), bin(board).count("1")


def use_own_bin(board):
    def bin(number):
        return "111"

    return bin(board).count("1")


def count_ways(n, k):
    ways = (math.comb(n, k), math.perm(n, k), math.factorial(k), math.prod([n, k], start=2))
    return ways, math.lcm(n, k, 6), math.gcd(), pow(n, k), pow(-n, k, 2**70 + 1), pow(n, k, -7)


@pytest.mark.slow
def test_integers_of_any_size_and_the_idioms_of_bitboards():
    places = [-1, 0, 1, 8, 61, 62, 63, 64, 65, 126, 127, 128, 191, 254, 255, 256, 400, True, 1.0]
    boards = [*INTEGERS, 2**61 - 1, -(2**61), *Level, 0.5, Fraction(1, 2), *OTHERS]
    counts = [-1, 0, 1, 4, 6, 52, 100, True, 2.0]
    check_all(
        {
            combine_integers: pairs_of(INTEGERS, INTEGERS),
            shift: pairs_of([*boards, True], places),
            describe: each_of(boards),
            use_idioms: pairs_of([*boards, True], places),
            use_own_bin: [(2**70,)],
            count_ways: pairs_of(counts, counts),
        }
    )


# Numbers of mixed types.


def combine(a, b):
    divided = (a / b, a // b, a % b, divmod(a, b)) if b else None
    total = a
    total += b
    return a + b, a - b, a * b, total, divided


def compare(a, b):
    return a < b, a <= b, a == b, a > b, hash(a), bool(a)


def apply_sign(sign, a, b):
    if sign == "+":
        return a + b
    if sign == "*":
        return a * b
    if sign == "/":
        return a / b
    if sign == "//":
        return a // b
    if sign == "%":
        return a % b
    if sign == "**":
        return a**b
    if sign == "&":
        return a & b
    return a | b if sign == "|" else a ^ b


def _gives_nan_or_complex(case):
    try:
        result = apply_sign(*case)
    except (ArithmeticError, TypeError):
        return False
    return isinstance(result, complex) or result != result


def convert(x):
    whole = (int(x), round(x), math.floor(x), math.ceil(x), math.trunc(x))
    places = [round(x, places) for places in (-2, -1, 0, 1, 2, 17)]
    types = [isinstance(x, int), isinstance(x, bool), isinstance(x, (float, Fraction))]
    exact = Fraction(x)
    parts = (exact.numerator, exact.denominator, x.as_integer_ratio())
    return whole, places, types, parts, abs(x), -x, float(x), float(x).is_integer()


def make_fraction(a, b):
    return Fraction(a, b)


@pytest.mark.slow
def test_numbers_of_mixed_types():
    floats = [0, 0.0, -0.0, 3, -2.5, *EXTREMES]
    corners = [
        *product(["+", "*", "/", "//", "%"], floats, floats),
        *product(["/", "//", "%"], NUMBERS, [0, False, 0.0, Fraction(0)]),
        *product(["**"], NUMBERS, [0, 1, 2, 5, -1, -2, True, 0.5, -1.5, 3.0]),
        *product("&|^", [True, False, 5, Level.HIGH, 2**64, 1.0, None], [True, False, 6, 2**64]),
    ]
    parts = [*WHOLES, *FRACTIONS, 6, 0.5, "a"]
    check_all(
        {
            combine: pairs_of([*NUMBERS, None], NUMBERS),
            compare: pairs_of(NUMBERS + EXTREMES, NUMBERS + EXTREMES),
            apply_sign: [case for case in corners if not _gives_nan_or_complex(case)],
            convert: each_of([*NUMBERS, 15, 25, -250, 0.125, -0.004, math.inf, None, (1,)]),
            make_fraction: pairs_of(parts, parts),
        }
    )


def test_what_is_too_large_or_no_number_is_left_to_python():
    cases = [
        ("+", math.inf, -math.inf),
        ("**", -8.0, 0.5),
        ("**", 3, 10**5),
        ("**", 4, Fraction(1, 2)),
        ("+", 10**400, 1.0),
        ("/", 1, 10**320),
        ("/", 10**400, 3),
        ("hypot", 0.1, 0.7),
        ("hypot", 1e200, 1e200),
    ]

    def apply(sign, a, b):
        return math.hypot(a, b) if sign == "hypot" else apply_sign(sign, a, b)

    assert all(isinstance(found, Failure) for found in results(apply, cases))


# The functions of `math` and `operator`.


def use_math(x):
    size = abs(x) or 1
    logs = (math.log(size), math.log(size, 3), math.log2(size), math.log10(size))
    tests = (math.isinf(x), math.isfinite(x), math.isnan(x))
    signs = (math.copysign(2, x), math.fabs(x))
    curves = (math.tanh(x), math.atan(x), math.exp(-size), math.pow(size, 0.3))
    return logs, tests, signs, curves, math.sqrt(size), min(x, float("inf"))


def leave_domain(which, x):
    if which == 0:
        return math.sqrt(x)
    return math.log(x) if which == 1 else math.exp(x)


def measure(x, y):
    return math.hypot(x, y), math.dist((x, 1), [3.5, y])


def use_operator(a, b):
    sums = (operator.add(a, b), operator.sub(a, b), operator.mul(a, b), operator.pow(a, b))
    parts = (operator.truediv(a, b), operator.floordiv(a, b), operator.mod(a, b))
    bits = (operator.and_(a, b), operator.or_(a, b), operator.xor(a, b), operator.ior(a, b))
    shifts = (operator.lshift(a, b), operator.rshift(a, b), operator.invert(a))
    orders = (operator.lt(a, b), operator.le(a, b), operator.gt(a, b), operator.ge(a, b))
    tests = (operator.eq(a, b), operator.ne(a, b), operator.not_(a), operator.truth(a))
    items = (operator.contains((1, 2), a), operator.getitem("abcdef", b), operator.neg(a))
    return sums, parts, bits, shifts, orders, tests, items


@pytest.mark.slow
def test_the_functions_of_math_and_operator():
    sides = [0, 1, -3, 4, 7.5, 100]
    check_all(
        {
            use_math: each_of([*NUMBERS, 5e-324, *OTHERS]),
            leave_domain: pairs_of(range(3), [-1, -0.0, 0, 1000, -math.inf]),
            measure: pairs_of(sides, sides),
            use_operator: pairs_of([0, 2, -5, 2**64], [0, 2, 3]),
        }
    )


def test_pythons_hypotenuse_is_the_plain_root_wherever_that_is_used():
    sides = [halves / 2 for halves in range(2 * MOST_SIDE + 1)]
    for x, y in product(sides, sides):
        assert math.hypot(x, y) == math.dist((0, 0), (x, y)) == math.sqrt(x * x + y * y)
