"""The work behind the built-ins and the functions of `math` that take numbers of any type."""

from firstmove.translation.runtime import big, division, floats, fractions, numbers
from firstmove.translation.runtime.big import ONE
from firstmove.translation.runtime.floats import SIGN, bits_of, finite, new_float
from firstmove.translation.runtime.fractions import denominator_of, new_fraction, numerator_of
from firstmove.translation.runtime.numbers import (
    as_float_bits,
    as_integer,
    as_number,
    as_rational,
    is_float,
)
from firstmove.translation.runtime.values import LEAST_SMALL, is_small, plain, small, word_of
from firstmove.translation.runtime.words import (
    Value,
    apart,
    count_ones,
    fail,
    inlined,
    is_below,
    routine,
)

MOST_PLACES = 100  # to which `round` is asked to go, either side of the point
MOST_SIDE = 128  # of a triangle whose hypotenuse is surely the same as Python's


@inlined
def absolute(value: Value) -> Value:
    if is_small(value) and word_of(value) != LEAST_SMALL:
        return small(-word_of(value)) if value < 0 else value
    return _absolute(value)


@apart
def _absolute(value: Value) -> Value:
    number = as_number(value)
    if is_float(number):
        return new_float(bits_of(number) & ~SIGN)
    return numbers.negate(number) if big.is_negative(numerator_of(number)) else number


@inlined
def bit_length(number: Value) -> Value:
    if big.is_plain_integer(number) and not big.is_negative(number):
        return small(big.natural_length(number))
    return small(big.bit_length(as_integer(number)))


@inlined
def bit_count(number: Value) -> Value:
    if big.is_pair(number) and big.high_of(number) >= 0:
        return small(count_ones(big.low_of(number)) + count_ones(big.high_of(number)))
    return small(big.bit_count(as_integer(number)))


# Rounding.


@inlined
def truncated(value: Value) -> Value:
    """What `int` makes of a number."""
    return plain(value) if is_small(plain(value)) else _truncated(value)


@apart
def _truncated(value: Value) -> Value:
    number = as_number(value)
    if is_float(number):
        return floats.truncated(bits_of(number))
    return ceiling(number) if big.is_negative(numerator_of(number)) else floor(number)


@apart
def floor(value: Value) -> Value:
    number = as_number(value)
    if is_float(number):
        return floats.truncated(floats.floor(bits_of(number)))
    return division.floor_divide(numerator_of(number), denominator_of(number))


@apart
def ceiling(value: Value) -> Value:
    return big.negate(floor(numbers.negate(value)))


@apart
def nearest(value: Value) -> Value:
    """The integer that `round` gives."""
    number = as_number(value)
    if is_float(number):
        return floats.truncated(floats.nearest(bits_of(number)))
    return division.nearest_quotient(numerator_of(number), denominator_of(number))


@apart
def rounded(value: Value, places: int) -> Value:
    """A number rounded exactly to some decimal places, and then put back into its own type."""
    if not is_below(places + MOST_PLACES, 2 * MOST_PLACES):
        fail("a rounding to very many places")
    if numbers.is_infinite(value):
        return value
    scale = fractions.power(small(10), places)
    result = fractions.divide(nearest(fractions.multiply(as_rational(value), scale)), scale)
    if is_float(value):
        return new_float(floats.with_sign(as_float_bits(result), bits_of(value)))
    return result if fractions.is_fraction(value) else numerator_of(result)


# Fractions.


@routine
def as_fraction(value: Value) -> Value:
    return fractions.divide(as_rational(value), ONE)


@routine
def ratio(numerator: Value, denominator: Value) -> Value:
    """What `Fraction` makes of two numbers."""
    if is_small(numerator & denominator):
        return new_fraction(numerator, denominator)
    if is_float(numerator) or is_float(denominator):
        fail("a Fraction of two numbers, one of them a float")
    return fractions.divide(as_number(numerator), as_number(denominator))


# Floats.


@inlined
def as_float(value: Value) -> Value:
    return value if is_float(value) else new_float(as_float_bits(value))


@routine
def copysign(value: Value, sign: Value) -> Value:
    return new_float(floats.with_sign(as_float_bits(value), as_float_bits(sign)))


@routine
def sqrt(value: Value) -> Value:
    return new_float(floats.sqrt(as_float_bits(value)))


@routine
def exp(value: Value) -> Value:
    return new_float(finite(floats.exp(as_float_bits(value))))


@routine
def log(value: Value) -> Value:
    return new_float(finite(floats.log(as_float_bits(value))))


@routine
def log2(value: Value) -> Value:
    return new_float(finite(floats.log2(as_float_bits(value))))


@routine
def log10(value: Value) -> Value:
    return new_float(finite(floats.log10(as_float_bits(value))))


@routine
def tanh(value: Value) -> Value:
    return new_float(floats.tanh(as_float_bits(value)))


@routine
def atan(value: Value) -> Value:
    return new_float(floats.atan(as_float_bits(value)))


@routine
def _squared_side(value: Value) -> int:
    side = as_float_bits(value) & ~SIGN
    doubled = floats.add(side, side)
    if floats.floor(doubled) != doubled or side > floats.from_word(MOST_SIDE):
        fail("a distance between points that are not on a small grid")
    square: int = floats.multiply(side, side)
    return square


@routine
def hypotenuse(first: Value, second: Value) -> Value:
    """Python's last bit can differ from this in general, but not for short sides in halves."""
    return new_float(floats.sqrt(floats.add(_squared_side(first), _squared_side(second))))
