"""Stand-ins for the types of number, their methods, and the built-ins that take numbers."""

from fractions import Fraction
from typing import Any

from firstmove.translation.library.registry import (
    INSTANCE_TESTS,
    MISSING,
    attribute,
    method,
    stands_for,
)
from firstmove.translation.library.strings import integer_from
from firstmove.translation.runtime import division, fractions, maths, numbers, numerals
from firstmove.translation.runtime.fractions import is_fraction
from firstmove.translation.runtime.numbers import as_integer, as_number, is_float, is_integer
from firstmove.translation.runtime.words import Value, inlined

INSTANCE_TESTS.update(
    {int: is_integer, bool: numbers.is_bool, float: is_float, Fraction: is_fraction}
)


@inlined
def is_rational(value: Value) -> bool:
    return is_integer(value) or is_fraction(value)


@stands_for(int)
def _int(value: Any = 0, /, base: Any = MISSING) -> Any:
    if base is not MISSING:
        return integer_from(value, base)
    if isinstance(value, str):
        return integer_from(value, 10)
    return maths.truncated(value)


@stands_for(bool)
def _bool(value: Any = False, /) -> bool:
    return not not value  # noqa: SIM208, since this is `bool`


@stands_for(float)
def _float(value: Any = 0, /) -> Any:
    return maths.as_float(value)


@stands_for(Fraction)
def _fraction(numerator: Any = 0, denominator: Any = None) -> Any:
    if denominator is None:
        return maths.as_fraction(numerator)
    return maths.ratio(numerator, denominator)


@stands_for(abs)
def _abs(value: Any, /) -> Any:
    return maths.absolute(value)


@stands_for(divmod)
def _divmod(number: Any, divisor: Any, /) -> Any:
    return number // divisor, number % divisor


@stands_for(round)
def _round(number: Any, ndigits: Any = None) -> Any:
    if ndigits is None:
        return maths.nearest(number)
    return maths.rounded(number, ndigits)


@stands_for(pow)
def _pow(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return base**exp
    return division.modular_power(as_integer(base), as_integer(exp), as_integer(mod))


@stands_for(bin)
def _bin(number: Any, /) -> Any:
    return numerals.with_prefix(as_integer(number), 2, "b")


@stands_for(oct)
def _oct(number: Any, /) -> Any:
    return numerals.with_prefix(as_integer(number), 8, "o")


@stands_for(hex)
def _hex(number: Any, /) -> Any:
    return numerals.with_prefix(as_integer(number), 16, "x")


@stands_for(int.bit_length)
@method("bit_length", of=is_integer)
def _bit_length(number: Any, /) -> Any:
    return maths.bit_length(number)


@stands_for(int.bit_count)
@method("bit_count", of=is_integer)
def _bit_count(number: Any, /) -> Any:
    return maths.bit_count(number)


@attribute("numerator", of=is_rational)
def _numerator(number: Any) -> Any:
    return fractions.numerator_of(as_number(number))


@attribute("denominator", of=is_rational)
def _denominator(number: Any) -> Any:
    return fractions.denominator_of(number)


@method("as_integer_ratio", of=numbers.is_number)
def _as_integer_ratio(number: Any, /) -> Any:
    exact = numbers.as_rational(number)
    return fractions.numerator_of(exact), fractions.denominator_of(exact)


@method("is_integer", of=is_float)
def _is_whole(number: Any, /) -> Any:
    return number == maths.floor(number)
