"""Stand-ins for the functions of `operator` that spell an operator."""

import operator
from typing import Any

from firstmove.translation.library.registry import stands_for
from firstmove.translation.runtime.numbers import as_integer


@stands_for(operator.add)
def _add(left: Any, right: Any, /) -> Any:
    return left + right


@stands_for(operator.sub)
def _sub(left: Any, right: Any, /) -> Any:
    return left - right


@stands_for(operator.mul)
def _mul(left: Any, right: Any, /) -> Any:
    return left * right


@stands_for(operator.truediv)
def _truediv(left: Any, right: Any, /) -> Any:
    return left / right


@stands_for(operator.floordiv)
def _floordiv(left: Any, right: Any, /) -> Any:
    return left // right


@stands_for(operator.mod)
def _mod(left: Any, right: Any, /) -> Any:
    return left % right


@stands_for(operator.pow)
def _pow(left: Any, right: Any, /) -> Any:
    return left**right


@stands_for(operator.lshift)
def _lshift(left: Any, right: Any, /) -> Any:
    return left << right


@stands_for(operator.rshift)
def _rshift(left: Any, right: Any, /) -> Any:
    return left >> right


@stands_for(operator.and_)
def _and(left: Any, right: Any, /) -> Any:
    return left & right


@stands_for(operator.or_)
def _or(left: Any, right: Any, /) -> Any:
    return left | right


@stands_for(operator.xor)
def _xor(left: Any, right: Any, /) -> Any:
    return left ^ right


@stands_for(operator.eq)
def _eq(left: Any, right: Any, /) -> Any:
    return left == right


@stands_for(operator.ne)
def _ne(left: Any, right: Any, /) -> Any:
    return left != right


@stands_for(operator.lt)
def _lt(left: Any, right: Any, /) -> Any:
    return left < right


@stands_for(operator.le)
def _le(left: Any, right: Any, /) -> Any:
    return left <= right


@stands_for(operator.gt)
def _gt(left: Any, right: Any, /) -> Any:
    return left > right


@stands_for(operator.ge)
def _ge(left: Any, right: Any, /) -> Any:
    return left >= right


@stands_for(operator.is_)
def _is(left: Any, right: Any, /) -> Any:
    return left is right


@stands_for(operator.is_not)
def _is_not(left: Any, right: Any, /) -> Any:
    return left is not right


@stands_for(operator.iadd)
def _iadd(left: Any, right: Any, /) -> Any:
    left += right
    return left


@stands_for(operator.ior)
def _ior(left: Any, right: Any, /) -> Any:
    left |= right
    return left


@stands_for(operator.iand)
def _iand(left: Any, right: Any, /) -> Any:
    left &= right
    return left


@stands_for(operator.ixor)
def _ixor(left: Any, right: Any, /) -> Any:
    left ^= right
    return left


@stands_for(operator.neg)
def _neg(value: Any, /) -> Any:
    return -value


@stands_for(operator.pos)
def _pos(value: Any, /) -> Any:
    return +value


@stands_for(operator.invert, operator.inv)
def _invert(value: Any, /) -> Any:
    return ~value


@stands_for(operator.abs)
def _abs(value: Any, /) -> Any:
    return abs(value)


@stands_for(operator.not_)
def _not(value: Any, /) -> Any:
    return not value


@stands_for(operator.truth)
def _truth(value: Any, /) -> Any:
    return bool(value)


@stands_for(operator.index)
def _index(value: Any, /) -> Any:
    return as_integer(value)


@stands_for(operator.contains)
def _contains(container: Any, value: Any, /) -> Any:
    return value in container


@stands_for(operator.getitem)
def _getitem(container: Any, key: Any, /) -> Any:
    return container[key]
