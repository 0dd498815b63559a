"""Python's operators on numbers of every type: integers, bools, floats and Fractions.

These take any values, and fail on what is no number. Their callers deal with small integers first,
so the quick path here is for bitboards, which are pairs of limbs.
"""

from firstmove.translation.runtime import big, division, floats, fractions, numerals
from firstmove.translation.runtime.big import (
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    HASH_BITS,
    MINUS_ONE,
    ONE,
    ZERO,
    bitwise_on_words,
    from_pair,
    high_of,
    is_pair,
    low_of,
)
from firstmove.translation.runtime.floats import SIGN, bits_of, new_float
from firstmove.translation.runtime.fractions import denominator_of, numerator_of, scaled
from firstmove.translation.runtime.values import (
    BIG,
    FALSE,
    FLOAT,
    FRACTION,
    NOTHING,
    TRUE,
    boolean,
    is_small,
    kind_of,
    plain,
    word_of,
)
from firstmove.translation.runtime.words import (
    Value,
    apart,
    fail,
    inlined,
    rare,
    remainder,
    routine,
)

HASH_OF_INFINITY = 314159


@inlined
def is_bool(value: Value) -> bool:
    is_either: bool = value & ~(TRUE ^ FALSE) == FALSE
    return is_either


@inlined
def is_float(value: Value) -> bool:
    return kind_of(value) == FLOAT


@inlined
def is_integer(value: Value) -> bool:
    """Whether it is an instance of `int`, as a bool or a member of an IntEnum is."""
    return big.is_plain_integer(plain(value))


@inlined
def is_number(value: Value) -> bool:
    return is_small(plain(value)) or kind_of(plain(value)) >= BIG


@inlined
def integer(word: int) -> Value:
    """Any signed word, as an integer."""
    return big.integer(word)


@inlined
def as_integer(value: Value) -> Value:
    """The plain integer that a value is or stands for."""
    return value if big.is_plain_integer(value) else _integer_stood_for(value)


@apart
def _integer_stood_for(value: Value) -> Value:
    if not big.is_plain_integer(plain(value)):
        fail("something else where it needs an integer")
    return plain(value)


@apart
def as_number(value: Value) -> Value:
    """The plain number that a value is or stands for."""
    if not is_number(value):
        fail("something else where it needs a number")
    return plain(value)


@inlined
def _quick_bits(value: Value) -> int:
    """A float or a small integer, as the bits of a float."""
    bits: int = floats.from_word(word_of(value)) if is_small(value) else bits_of(value)
    return bits


@apart
def as_float_bits(value: Value) -> int:
    value = as_number(value)
    if is_small(value) or is_float(value):
        return _quick_bits(value)
    return floats.from_ratio(numerator_of(value), denominator_of(value))


@routine
def digits_of(value: Value, base: int) -> Value:
    """An integer as a string, in a base from 2 to 36. It has a minus sign if it is negative."""
    return numerals.with_prefix(as_integer(value), base, NOTHING)


@inlined
def _common_kind(left: Value, right: Value) -> int:
    """The kind in which two numbers are combined: FLOAT, FRACTION, or else BIG for integers."""
    if big.is_plain_integer(left) and big.is_plain_integer(right):
        return BIG
    return _mixed_kind(left, right)


@apart
def _mixed_kind(left: Value, right: Value) -> int:
    if not (is_number(left) and is_number(right)):
        fail("an operator on values that do not have it")
    if is_float(left) or is_float(right):
        return FLOAT
    if fractions.is_fraction(left) or fractions.is_fraction(right):
        return FRACTION
    return BIG


# Arithmetic. The usual work of an `evaluate` has quick paths, which operators.py tries first.


@inlined
def are_quick_floats(left: Value, right: Value) -> bool:
    """Whether one is a float, and the other is a float or a small integer."""
    if is_small(left):
        return is_float(right)
    return is_float(left) and (is_small(right) or is_float(right))


@inlined
def quick_sum(left: Value, right: Value) -> Value:
    return new_float(floats.add(_quick_bits(left), _quick_bits(right)))


@inlined
def quick_difference(left: Value, right: Value) -> Value:
    return new_float(floats.subtract(_quick_bits(left), _quick_bits(right)))


@inlined
def quick_product(left: Value, right: Value) -> Value:
    return new_float(floats.multiply(_quick_bits(left), _quick_bits(right)))


@apart
def add(left: Value, right: Value) -> Value:
    kind = _common_kind(left, right)
    if kind == FLOAT:
        return new_float(floats.add(as_float_bits(left), as_float_bits(right)))
    left, right = plain(left), plain(right)
    if kind == BIG:
        return big.add(left, right)
    return fractions.over_both(big.add(scaled(left, right), scaled(right, left)), left, right)


@apart
def subtract(left: Value, right: Value) -> Value:
    kind = _common_kind(left, right)
    if kind == FLOAT:
        return new_float(floats.subtract(as_float_bits(left), as_float_bits(right)))
    left, right = plain(left), plain(right)
    if kind == BIG:
        return big.subtract(left, right)
    return fractions.over_both(big.subtract(scaled(left, right), scaled(right, left)), left, right)


@apart
def multiply(left: Value, right: Value) -> Value:
    kind = _common_kind(left, right)
    if kind == FLOAT:
        return new_float(floats.multiply(as_float_bits(left), as_float_bits(right)))
    if kind == BIG:
        return big.multiply(plain(left), plain(right))
    return fractions.multiply(plain(left), plain(right))


@apart
def divide(left: Value, right: Value) -> Value:
    kind = _common_kind(left, right)
    if kind == FLOAT:
        return new_float(floats.divide(as_float_bits(left), as_float_bits(right)))
    if kind == BIG:
        return new_float(floats.from_ratio(plain(left), plain(right)))
    return fractions.divide(plain(left), plain(right))


@apart
def floor_divide(left: Value, right: Value) -> Value:
    if _common_kind(left, right) == FLOAT:
        return new_float(floats.floor_divide(as_float_bits(left), as_float_bits(right)))
    left, right = plain(left), plain(right)
    return division.floor_divide(scaled(left, right), scaled(right, left))


@apart
def modulo(left: Value, right: Value) -> Value:
    kind = _common_kind(left, right)
    if kind == FLOAT:
        return new_float(floats.modulo(as_float_bits(left), as_float_bits(right)))
    left, right = plain(left), plain(right)
    if kind == BIG:
        return division.modulo(left, right)
    rest = division.modulo(scaled(left, right), scaled(right, left))
    return fractions.over_both(rest, left, right)


@apart
def power(left: Value, right: Value) -> Value:
    kind = _common_kind(left, right)
    left, right = plain(left), plain(right)
    if not (is_small(right) or is_float(right)):
        fail("a power that is huge or a Fraction")
    if kind == FRACTION:
        return fractions.power(left, word_of(right))
    if kind == BIG and right > 0:
        return big.power(left, word_of(right))
    return new_float(floats.finite(floats.power(as_float_bits(left), as_float_bits(right))))


@apart
def negate(value: Value) -> Value:
    if big.is_plain_integer(value):
        return big.negate(value)
    return new_float(bits_of(value) ^ SIGN) if is_float(value) else subtract(ZERO, value)


# Bits.


@inlined
def _bitwise(operation: int, left: Value, right: Value) -> Value:
    if big.fits_four(left) and big.fits_four(right):
        return big.bitwise_on_four(operation, left, right)
    return _bitwise_on_others(operation, left, right)


@apart
def _bitwise_on_others(operation: int, left: Value, right: Value) -> Value:
    if is_bool(left) and is_bool(right):
        return boolean(bitwise_on_words(operation, left == TRUE, right == TRUE) != 0)
    return big.bitwise(operation, as_integer(left), as_integer(right))


@apart
def bit_and(left: Value, right: Value) -> Value:
    return _bitwise(BIT_AND, left, right)


@apart
def bit_or(left: Value, right: Value) -> Value:
    return _bitwise(BIT_OR, left, right)


@apart
def bit_xor(left: Value, right: Value) -> Value:
    return _bitwise(BIT_XOR, left, right)


@apart
def invert(value: Value) -> Value:
    if is_pair(value):
        return from_pair(~low_of(value), ~high_of(value))
    return big.subtract(MINUS_ONE, as_integer(value))


@inlined
def _count_of_places(value: Value) -> int:
    value = plain(value)
    if not is_small(value) or value < 0:
        fail("a shift by something other than a count")
    return word_of(value)


@apart
def shift_left(left: Value, right: Value) -> Value:
    places = _count_of_places(right)
    if left == ONE:
        return big.power_of_two(places)
    if is_pair(left) and places < 64:
        low, high = low_of(left), high_of(left)
        shifted = big.high_after_shift(high, low, places)
        if shifted >> places == high:
            return from_pair(low << places, shifted)
    return big.shift_left(as_integer(left), places)


@apart
def shift_right(left: Value, right: Value) -> Value:
    places = _count_of_places(right)
    if not is_pair(left) or places >= 128:
        return big.shift_right(as_integer(left), places)
    high = high_of(left)
    if places < 64:
        return from_pair(big.low_after_shift(high, low_of(left), places), high >> places)
    return from_pair(high >> places - 64, high >> 63)


# Comparing and hashing.


@routine
def is_zero(number: Value) -> bool:
    if is_float(number):
        return floats.is_zero(bits_of(number))
    is_nought: bool = numerator_of(plain(number)) == ZERO
    return is_nought


@apart
def order_of(left: Value, right: Value) -> int:
    """-1, 0 or 1, as one number is exactly less than another, equal to it or greater."""
    kind = _common_kind(left, right)
    left, right = plain(left), plain(right)
    if kind == BIG:
        return big.order_of(left, right)
    if (is_float(left) or floats.is_exact(left)) and (is_float(right) or floats.is_exact(right)):
        return floats.order_of(as_float_bits(left), as_float_bits(right))
    if is_infinite(left):
        return -1 if bits_of(left) < 0 else 1
    if is_infinite(right):
        return 1 if bits_of(right) < 0 else -1
    left, right = as_rational(left), as_rational(right)
    return big.order_of(scaled(left, right), scaled(right, left))


@inlined
def is_infinite(value: Value) -> bool:
    return is_float(value) and not floats.is_finite(bits_of(value))


@apart
def as_rational(value: Value) -> Value:
    """A finite number as an integer or a Fraction that equals it."""
    if not is_float(value):
        return as_number(value)
    bits = bits_of(value)
    return fractions.new_fraction(floats.numerator_of(bits), floats.denominator_of(bits))


@rare
def _residue_of_float(bits: int) -> int:
    if not floats.is_finite(bits):
        return HASH_OF_INFINITY
    places = remainder(floats.exponent_of(bits) + 20 * HASH_BITS, HASH_BITS)  # never negative
    return big.residue_product(floats.mantissa_of(bits), 1 << places)


@apart
def hash_of_number(number: Value) -> int:
    number = plain(number)
    if is_float(number):
        residue = _residue_of_float(bits_of(number))
        is_negative = bits_of(number) < 0
    else:
        is_whole = not fractions.is_fraction(number)
        residue = big.residue_of(number) if is_whole else fractions.residue_of(number)
        is_negative = big.is_negative(numerator_of(number))
    if not is_negative:
        return residue
    return -2 if residue == 1 else -residue
