"""Stand-ins for the usual functions of `math`."""

import math
from typing import Any

from firstmove.translation.library.registry import MISSING, stands_for
from firstmove.translation.runtime import division, maths
from firstmove.translation.runtime.numbers import as_integer, is_infinite
from firstmove.translation.runtime.words import fail

# Integers.


@stands_for(math.floor)
def _floor(number: Any, /) -> Any:
    return maths.floor(number)


@stands_for(math.ceil)
def _ceil(number: Any, /) -> Any:
    return maths.ceiling(number)


@stands_for(math.trunc)
def _trunc(number: Any, /) -> Any:
    return maths.truncated(number)


@stands_for(math.isqrt)
def _isqrt(number: Any, /) -> Any:
    return division.whole_root(as_integer(number))


@stands_for(math.gcd)
def _gcd(*integers: Any) -> Any:
    common = 0
    for each in integers:
        common = division.greatest_divisor(as_integer(each), common)
    return common


@stands_for(math.lcm)
def _lcm(*integers: Any) -> Any:
    common = 1
    for each in integers:
        common = division.least_multiple(as_integer(each), common)
    return common


@stands_for(math.comb)
def _comb(total: Any, taken: Any, /) -> Any:
    return division.count_selections(as_integer(total), as_integer(taken), False)


@stands_for(math.perm)
def _perm(total: Any, taken: Any = None, /) -> Any:
    if taken is None:
        taken = total
    return division.count_selections(as_integer(total), as_integer(taken), True)


@stands_for(math.factorial)
def _factorial(number: Any, /) -> Any:
    return math.perm(number)


@stands_for(math.prod)
def _prod(iterable: Any, /, *, start: Any = 1) -> Any:
    product = start
    for each in iterable:
        product = product * each
    return product


# Floats.


@stands_for(math.copysign)
def _copysign(number: Any, sign: Any, /) -> Any:
    return maths.copysign(number, sign)


@stands_for(math.fabs)
def _fabs(number: Any, /) -> Any:
    return maths.copysign(number, 1)


@stands_for(math.isinf)
def _isinf(number: Any, /) -> Any:
    return is_infinite(maths.as_float(number))


@stands_for(math.isfinite)
def _isfinite(number: Any, /) -> Any:
    return not math.isinf(number)


@stands_for(math.isnan)
def _isnan(number: Any, /) -> Any:
    maths.as_float(number)  # which fails on what is no number
    return False


@stands_for(math.pow)
def _pow(base: Any, exponent: Any, /) -> Any:
    return maths.as_float(base) ** maths.as_float(exponent)


@stands_for(math.sqrt)
def _sqrt(number: Any, /) -> Any:
    return maths.sqrt(number)


@stands_for(math.exp)
def _exp(number: Any, /) -> Any:
    return maths.exp(number)


@stands_for(math.log)
def _log(number: Any, base: Any = MISSING, /) -> Any:
    if base is MISSING:
        return maths.log(number)
    return maths.log(number) / maths.log(base)


@stands_for(math.log2)
def _log2(number: Any, /) -> Any:
    return maths.log2(number)


@stands_for(math.log10)
def _log10(number: Any, /) -> Any:
    return maths.log10(number)


@stands_for(math.tanh)
def _tanh(number: Any, /) -> Any:
    return maths.tanh(number)


@stands_for(math.atan)
def _atan(number: Any, /) -> Any:
    return maths.atan(number)


@stands_for(math.hypot)
def _hypot(first: Any, second: Any, /) -> Any:
    return maths.hypotenuse(first, second)


@stands_for(math.dist)
def _dist(start: Any, end: Any, /) -> Any:
    if len(start) != 2 or len(end) != 2:
        fail("a distance that is not in a plane")
    start_x, start_y = start
    end_x, end_y = end
    across = maths.as_float(start_x) - maths.as_float(end_x)
    down = maths.as_float(start_y) - maths.as_float(end_y)
    return maths.hypotenuse(across, down)
