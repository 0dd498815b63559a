"""Translated arithmetic gives exactly what Python gives, on the edges of every form of number."""

import math
import operator
import random
from enum import IntEnum
from fractions import Fraction
from itertools import product

from firstmove.translation.runtime.maths import MOST_SIDE
from firstmove.translation.runtime.numbers import hash_of_number
from tests.translation.trying import check, results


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


def each_of(values):
    return [(value,) for value in values]


def test_integers_of_any_size_combine_and_compare():
    def combine(a, b):
        divided = (divmod(a, b), a / b) if b else None
        compared = (a < b, a <= b, a == b)
        return a + b, a - b, a * b, a & b, a | b, a ^ b, a & ~b, divided, compared, math.gcd(a, b)

    check(combine, *product(INTEGERS, INTEGERS))


def test_integers_shift_by_any_count():
    def shift(number, places):
        return number << places, number >> places

    counts = [-1, 0, 1, 2, 8, 61, 62, 63, 64, 65, 126, 127, 128, 191, 255, 256, True, 1.0]
    check(shift, *product([*INTEGERS, True, Level.LOW, 0.5], counts))


def test_an_integer_has_its_bits_and_digits():
    def describe(n):
        bits = (n.bit_length(), n.bit_count(), int.bit_count(n), bin(n).count("1"), n & -n)
        texts = (bin(n), oct(n), hex(n), int(str(int(n))), int("-" + bin(abs(n))[2:], 2))
        return -n, +n, ~n, abs(n), float(n), math.isqrt(abs(n)), bits, texts

    check(describe, *each_of([*INTEGERS, *Level, 0.5, Fraction(1, 2), *OTHERS]))


def test_the_idioms_of_bitboards():
    def look(board, place):
        rest = board
        rest &= rest - 1
        lowest = (board & -board, board & (board - 1), rest)
        return lowest, board >> place & 1, board & (1 << place), bin(board).count("1")

    places = [-1, 0, 1, 61, 62, 63, 64, 126, 127, 128, 191, 254, 255, 256, 300, 400, True]
    check(look, *product([*INTEGERS, True, Level.HIGH, 1.0, None], places))


def test_a_users_own_bin_is_no_idiom():
    def look(board, bin=lambda _: "111"):
        return bin(board).count("1")

    check(look, (2**70,))


def test_numbers_of_mixed_types_combine():
    def combine(a, b):
        divided = (a / b, a // b, a % b, divmod(a, b)) if b else None
        return a + b, a - b, a * b, divided

    check(combine, *product(NUMBERS, NUMBERS), *product([None], NUMBERS))


def test_numbers_of_mixed_types_compare_exactly():
    def compare(a, b):
        return a < b, a <= b, a == b, a > b, bool(a)

    check(compare, *product(NUMBERS + EXTREMES, repeat=2))


def test_numbers_hash_as_in_python():
    numbers = [*INTEGERS, *NUMBERS, *EXTREMES, 2**61 - 1, 2**61, -(2**61), -1.0]
    hashes = results(lambda number: hash_of_number(number), each_of(numbers))
    assert list(hashes) == [hash(number) for number in numbers]


def _apply(sign, a, b):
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
        result = _apply(*case)
    except (ArithmeticError, TypeError):
        return False
    return isinstance(result, complex) or result != result


def test_zeros_infinities_powers_and_bools():
    floats = [0, 0.0, -0.0, 3, -2.5, *EXTREMES]
    cases = [
        *product(["+", "*", "/", "//", "%"], floats, floats),
        *product(["/", "//", "%"], NUMBERS, [0, False, 0.0, Fraction(0)]),
        *product(["**"], NUMBERS, [0, 1, 2, 5, -1, -2, True, 0.5, -1.5, 3.0]),
        *product("&|^", [True, False, 5, Level.HIGH, 2**64, 1.0, None], [True, False, 6, 2**64]),
    ]
    check(_apply, *[case for case in cases if not _gives_nan_or_complex(case)])


def test_what_is_too_large_or_no_number_is_left_to_python():
    cases = [
        ("+", math.inf, -math.inf),
        ("**", -8.0, 0.5),
        ("**", 3, 10**5),
        ("**", 4, Fraction(1, 2)),
        ("+", 10**400, 1.0),
        ("/", 1, 10**320),
        ("/", 10**400, 3),
    ]
    check(_apply, *cases, may_fail=True)


def test_numbers_round_and_convert():
    def convert(x):
        whole = (int(x), round(x), math.floor(x), math.ceil(x), math.trunc(x))
        places = [round(x, places) for places in (-2, -1, 0, 1, 2, 17)]
        types = [isinstance(x, int), isinstance(x, bool), isinstance(x, (float, Fraction))]
        exact = Fraction(x)
        parts = (exact.numerator, exact.denominator, x.as_integer_ratio())
        return whole, places, types, parts, abs(x), -x, float(x), float(x).is_integer()

    check(convert, *each_of([*NUMBERS, 15, 25, -250, 0.125, -0.004, math.inf, None, (1,)]))


def test_fractions_are_made_in_lowest_terms():
    def make(a, b):
        return Fraction(a, b)

    check(make, *product([*WHOLES, *FRACTIONS, 6, 0.5, "a"], repeat=2))


def test_whole_number_functions():
    def count(n, k):
        ways = (math.comb(n, k), math.perm(n, k), math.factorial(k), math.prod([n, k], start=2))
        return ways, math.lcm(n, k, 6), math.gcd(), pow(n, k), pow(-n, k, 2**70 + 1), pow(n, k, -7)

    check(count, *product([-1, 0, 1, 4, 6, 52, 100, True, 2.0], repeat=2))


def test_functions_of_floats():
    def apply(x):
        size = abs(x) or 1
        logs = (math.log(size), math.log(size, 3), math.log2(size), math.log10(size))
        tests = (math.isinf(x), math.isfinite(x), math.isnan(x))
        signs = (math.copysign(2, x), math.fabs(x))
        curves = (math.tanh(x), math.atan(x), math.exp(-size), math.pow(size, 0.3))
        return logs, tests, signs, curves, math.sqrt(size), min(x, float("inf"))

    check(apply, *each_of([*NUMBERS, 5e-324, *OTHERS]))


def test_functions_of_floats_fail_outside_their_domains():
    def apply(which, x):
        if which == 0:
            return math.sqrt(x)
        return math.log(x) if which == 1 else math.exp(x)

    check(apply, *product(range(3), [-1, -0.0, 0, 1000, -math.inf]))


def test_distances_on_a_grid():
    def measure(x, y):
        return math.hypot(x, y), math.dist((x, 1), [3.5, y])

    check(measure, *product([0, 1, -3, 4, 7.5, 100], repeat=2))
    check(measure, (0.1, 0.7), (1e200, 1e200), may_fail=True)


def test_pythons_hypotenuse_is_the_plain_root_wherever_that_is_used():
    sides = [halves / 2 for halves in range(2 * MOST_SIDE + 1)]
    for x, y in product(sides, sides):
        assert math.hypot(x, y) == math.dist((0, 0), (x, y)) == math.sqrt(x * x + y * y)


def test_the_functions_of_operator():
    def apply(a, b):
        sums = (operator.add(a, b), operator.sub(a, b), operator.mul(a, b), operator.pow(a, b))
        parts = (operator.truediv(a, b), operator.floordiv(a, b), operator.mod(a, b))
        bits = (operator.and_(a, b), operator.or_(a, b), operator.xor(a, b), operator.ior(a, b))
        shifts = (operator.lshift(a, b), operator.rshift(a, b), operator.invert(a))
        orders = (operator.lt(a, b), operator.le(a, b), operator.gt(a, b), operator.ge(a, b))
        tests = (operator.eq(a, b), operator.ne(a, b), operator.not_(a), operator.truth(a))
        items = (operator.contains((1, 2), a), operator.getitem("abcdef", b), operator.neg(a))
        return sums, parts, bits, shifts, orders, tests, items

    check(apply, *product([0, 2, -5, 2**64], [0, 2, 3]))
