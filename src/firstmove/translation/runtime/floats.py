"""Floats, handled as the bits of their IEEE doubles. A FLOAT is a header and those bits.

No FLOAT holds a NaN, since Python tells one NaN from another by its address.
"""

from collections.abc import Callable
from typing import Any

from firstmove.translation.runtime import big, division
from firstmove.translation.runtime.big import ONE, ZERO, is_negative
from firstmove.translation.runtime.memory import allocate
from firstmove.translation.runtime.values import FLOAT, is_small, small, word_of
from firstmove.translation.runtime.words import (
    Function,
    Value,
    apart,
    fail,
    inlined,
    instruction,
    is_below,
    load,
    rare,
    routine,
    store,
)

SIGN = -(2**63)
FRACTION_BITS = 52
BIAS = 1023
INFINITY = 0x7FF << FRACTION_BITS
UNIT = BIAS << FRACTION_BITS  # 1.0
HALF = (BIAS - 1) << FRACTION_BITS
MOST_EXACT = 2**53  # every integer up to this is a float too

_FIRST = "{r}a = bitcast i64 {0} to double"
_SECOND = "{r}b = bitcast i64 {1} to double"
_RESULT = "{r} = bitcast double {r}c to i64"


def _arithmetic(operation: str) -> Callable[[Function], Function]:
    return instruction(_FIRST, _SECOND, f"{{r}}c = {operation} double {{r}}a, {{r}}b", _RESULT)


def _calling(name: str) -> Callable[[Function], Function]:
    """Declare a function of one float. `nobuiltin` leaves it to the C library, as Python does."""
    traits = "" if name.startswith("llvm.") else " nobuiltin"
    call = f"{{r}}c = call double @{name}(double {{r}}a){traits}"
    return instruction(_FIRST, call, _RESULT, needs=f"declare double @{name}(double)")


@_arithmetic("fadd")
def add(left: int, right: int) -> Any:
    """The sum."""


@_arithmetic("fsub")
def subtract(left: int, right: int) -> Any:
    """The difference."""


@_arithmetic("fmul")
def multiply(left: int, right: int) -> Any:
    """The product."""


@_arithmetic("fdiv")
def _quotient(left: int, right: int) -> Any:
    """The quotient, even by zero."""


@_arithmetic("frem")
def _remainder(left: int, right: int) -> Any:
    """C's `fmod`, which has the sign of the first."""


@instruction(
    _FIRST,
    _SECOND,
    "{r}c = call double @pow(double {r}a, double {r}b) nobuiltin",
    _RESULT,
    needs="declare double @pow(double, double)",
)
def power(base: int, exponent: int) -> Any:
    """C's `pow`. Wherever it is finite, so is Python's, and they agree."""


@instruction(_FIRST, _SECOND, "{r}c = fcmp olt double {r}a, {r}b", "{r} = zext i1 {r}c to i64")
def is_less(left: int, right: int) -> Any:
    """Whether the first is less than the second."""


@instruction("{r}c = sitofp i64 {0} to double", _RESULT)
def from_word(word: int) -> Any:
    """The float nearest to a signed word."""


@_calling("llvm.floor.f64")
def floor(bits: int) -> Any:
    """The whole float at or below."""


@_calling("llvm.rint.f64")
def nearest(bits: int) -> Any:
    """The nearest whole float, or the even one of two."""


@_calling("llvm.sqrt.f64")
def sqrt(bits: int) -> Any:
    """The square root."""


@_calling("exp")
def exp(bits: int) -> Any:
    """The power of e."""


@_calling("log")
def log(bits: int) -> Any:
    """The natural logarithm."""


@_calling("log2")
def log2(bits: int) -> Any:
    """The logarithm to the base 2."""


@_calling("log10")
def log10(bits: int) -> Any:
    """The logarithm to the base 10."""


@_calling("tanh")
def tanh(bits: int) -> Any:
    """The hyperbolic tangent."""


@_calling("atan")
def atan(bits: int) -> Any:
    """The inverse tangent."""


@inlined
def bits_of(number: Value) -> int:
    bits: int = load(number, 1)
    return bits


@inlined
def is_zero(bits: int) -> bool:
    return bits & ~SIGN == 0


@inlined
def is_finite(bits: int) -> bool:
    return bits & ~SIGN < INFINITY


@inlined
def with_sign(bits: int, other: int) -> int:
    """One float with the sign of another."""
    return bits & ~SIGN | other & SIGN


@routine
def new_float(bits: int) -> Value:
    if bits & ~SIGN > INFINITY:
        fail("a float that is not a number")
    number = allocate(2)
    store(number, 0, FLOAT)
    store(number, 1, bits)
    return number


@inlined
def finite(bits: int) -> int:
    """The result of a function for which Python would raise an error rather than overflow."""
    if not is_finite(bits):
        fail("a function of floats that has no finite value")
    return bits


@inlined
def order_of(left: int, right: int) -> int:
    order: int = is_less(right, left) - is_less(left, right)
    return order


@inlined
def divide(left: int, right: int) -> int:
    if is_zero(right):
        fail("a division by zero")
    result: int = _quotient(left, right)
    return result


@rare
def modulo(left: int, right: int) -> int:
    """Python's remainder, which has the sign of the divisor."""
    if is_zero(right):
        fail("a division by zero")
    rest: int = _remainder(left, right)
    if is_zero(rest):
        return right & SIGN
    if rest ^ right < 0:
        rest = add(rest, right)
    return rest


@rare
def floor_divide(left: int, right: int) -> int:
    """Python's `//`, which divides out what the remainder leaves, and rounds that to be whole."""
    rest = _remainder(left, right)
    nearly = divide(subtract(left, rest), right)
    if not is_zero(rest) and rest ^ right < 0:
        nearly = subtract(nearly, UNIT)
    if is_zero(nearly):
        return (left ^ right) & SIGN
    whole: int = floor(nearly)
    if is_less(HALF, subtract(nearly, whole)):
        whole = add(whole, UNIT)
    return whole


# A finite float's magnitude is exactly its mantissa, times two to its exponent.


@inlined
def mantissa_of(bits: int) -> int:
    stored = bits & (1 << FRACTION_BITS) - 1
    return stored if bits & INFINITY == 0 else stored | 1 << FRACTION_BITS


@inlined
def exponent_of(bits: int) -> int:
    stored = (bits & INFINITY) >> FRACTION_BITS
    return (1 if stored == 0 else stored) - BIAS - FRACTION_BITS


@rare
def numerator_of(bits: int) -> Value:
    """The top of a ratio that equals a float. It need not be in lowest terms."""
    if not is_finite(bits):
        fail("an infinity where it needs an exact number")
    mantissa = small(-mantissa_of(bits) if bits < 0 else mantissa_of(bits))
    return big.shift_left(mantissa, exponent_of(bits)) if exponent_of(bits) > 0 else mantissa


@rare
def denominator_of(bits: int) -> Value:
    """The bottom of that ratio."""
    return big.shift_left(ONE, -exponent_of(bits)) if exponent_of(bits) < 0 else ONE


@instruction(_FIRST, "{r} = fptosi double {r}a to i64")
def _to_word(bits: int) -> Any:
    """The whole part of a float, which must fit a word."""


@routine
def truncated(bits: int) -> Value:
    """The whole part of a float, as an integer."""
    if exponent_of(bits) <= 0:
        return small(_to_word(bits))
    return numerator_of(bits)


@inlined
def is_exact(number: Value) -> bool:
    """Whether a value is an integer so small that it is surely a float too."""
    return is_small(number) and is_below(word_of(number) + MOST_EXACT, 2 * MOST_EXACT)


@apart
def from_ratio(numerator: Value, denominator: Value) -> int:
    """The float nearest to one integer over another."""
    if is_exact(numerator) and is_exact(denominator):
        return divide(from_word(word_of(numerator)), from_word(word_of(denominator)))
    return _from_long_ratio(numerator, denominator)


@rare
def _from_long_ratio(numerator: Value, denominator: Value) -> int:
    """Find about 60 bits of the quotient, and set the last if any remain: so it is rounded once."""
    sign = SIGN if is_negative(numerator) != is_negative(denominator) else 0
    scale = big.bit_length(numerator) - big.bit_length(denominator) - 60
    if scale < -1000 or scale > 960:
        fail("a number at the limits of floats")
    numerator = big.shift_left(big.magnitude(numerator), -scale if scale < 0 else 0)
    denominator = big.shift_left(big.magnitude(denominator), scale if scale > 0 else 0)
    top = word_of(division.floor_divide(numerator, denominator))
    if division.modulo(numerator, denominator) != ZERO:
        top |= 1
    bits: int = multiply(from_word(top), (scale + BIAS) << FRACTION_BITS)
    return sign | bits
