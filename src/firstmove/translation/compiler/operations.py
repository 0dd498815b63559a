"""Operators, comparisons and subscripts."""

import ast
import enum
import operator
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from firstmove.translation.compiler.attributes import overloaded
from firstmove.translation.compiler.boxing import Join, apply, folded, truth, word
from firstmove.translation.compiler.constants import is_data
from firstmove.translation.compiler.frames import Frame
from firstmove.translation.compiler.key_views import as_set, operate_on_keys, table_behind
from firstmove.translation.compiler.loops import as_iterable, for_each
from firstmove.translation.compiler.operands import (
    Constant,
    Consumer,
    Counting,
    Lazy,
    Operand,
    Packed,
    Truth,
    Word,
    spelt_out,
)
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.runtime import comparing, formatting, operators, sequences, values

MOST_COMPARED = 6  # items of a tuple, which `in` tests one by one


class Operation(NamedTuple):
    """An operator of two operands."""

    in_python: Callable[..., Any]
    routine: Callable[..., Any]
    in_place: Callable[..., Any] | None = None  # if that differs


BINARY = {
    ast.Add: Operation(operator.add, operators.add, operators.add_in_place),
    ast.Sub: Operation(operator.sub, operators.subtract, operators.subtract_in_place),
    ast.Mult: Operation(operator.mul, operators.multiply, operators.multiply_in_place),
    ast.Div: Operation(operator.truediv, operators.divide),
    ast.FloorDiv: Operation(operator.floordiv, operators.floor_divide),
    ast.Mod: Operation(operator.mod, operators.modulo),
    ast.Pow: Operation(operator.pow, operators.power),
    ast.LShift: Operation(operator.lshift, operators.shift_left),
    ast.RShift: Operation(operator.rshift, operators.shift_right),
    ast.BitAnd: Operation(operator.and_, operators.bit_and, operators.and_in_place),
    ast.BitOr: Operation(operator.or_, operators.bit_or, operators.or_in_place),
    ast.BitXor: Operation(operator.xor, operators.bit_xor, operators.xor_in_place),
}
UNARY = {
    ast.USub: Operation(operator.neg, operators.negate),
    ast.UAdd: Operation(operator.pos, operators.positive),
    ast.Invert: Operation(operator.invert, operators.invert),
}
ORDERS = {
    ast.Lt: Operation(operator.lt, comparing.less),
    ast.LtE: Operation(operator.le, comparing.at_most),
    ast.Gt: Operation(operator.gt, comparing.greater),
    ast.GtE: Operation(operator.ge, comparing.at_least),
}


def operate(frame: Frame, node: ast.AST, *operands: Operand, is_in_place: bool = False) -> Operand:
    """Apply an arithmetic operator."""
    operation = BINARY.get(type(node)) or UNARY.get(type(node))  # type: ignore[arg-type]
    if not operation:
        raise DeclinedError("the operator @")
    known = folded(operation.in_python, *operands) or operate_on_keys(frame, node, *operands)
    if known:
        return known
    if isinstance(node, ast.Add) and any(isinstance(each, Packed) for each in operands):
        left, right = map(spelt_out, operands)
        if left is not None and right is not None and frame.is_library:
            return Packed(left + right)
    if isinstance(node, ast.Mod) and isinstance(getattr(operands[0], "value", None), str):
        return apply(frame, formatting.with_percents_filled, *operands)
    routine = operation.in_place if is_in_place and operation.in_place else operation.routine
    name = f"__{operation.in_python.__name__.rstrip('_')}__"
    return overloaded(frame, name, list(operands), partial(apply, frame, routine))


def negated(frame: Frame, operand: Operand) -> Operand:
    ref = truth(frame, operand)
    return Constant(ref == "0") if ref in ("0", "1") else Truth(frame.body.compare("eq", ref, "0"))


def compare(frame: Frame, node: ast.cmpop, left: Operand, right: Operand) -> Operand:
    """Make one comparison."""
    if isinstance(node, ast.In | ast.NotIn):
        right = table_behind(right) or right
    elif not isinstance(node, ast.Is | ast.IsNot):
        left, right = as_set(frame, left), as_set(frame, right)
    match node:
        case ast.Eq():
            return _equal(frame, left, right)
        case ast.Is():
            return _same(frame, left, right)
        case ast.In():
            return _contains(frame, right, left)
        case ast.NotEq():
            return negated(frame, _equal(frame, left, right))
        case ast.IsNot():
            return negated(frame, _same(frame, left, right))
        case ast.NotIn():
            return negated(frame, _contains(frame, right, left))
    in_python, routine, _ = ORDERS[type(node)]
    return folded(in_python, left, right) or apply(frame, routine, left, right)


def _equal(frame: Frame, left: Operand, right: Operand) -> Operand:
    known = folded(operator.eq, left, right)
    if known:
        return known
    lefts, rights = spelt_out(left), spelt_out(right)
    if lefts is None or rights is None or len(lefts) != len(rights):
        return apply(frame, comparing.equal, left, right)
    join = Join(frame)
    for pair in zip(lefts, rights, strict=True):
        with join.case(truth(frame, negated(frame, _equal(frame, *pair)))) as give:
            give(Constant(False))
    join.add(Constant(True))
    return join.result()


def _same(frame: Frame, left: Operand, right: Operand) -> Operand:
    if not _is_named(left) and not _is_named(right):
        return apply(frame, comparing.is_same, left, right)
    if isinstance(left, Constant) and isinstance(right, Constant):
        return Constant(left.value is right.value)
    if not all(isinstance(each, Word | Truth | Constant) for each in (left, right)):
        return Constant(False)
    return Truth(frame.body.compare("eq", word(frame, left), word(frame, right)))


def _is_named(operand: Operand) -> bool:
    if not isinstance(operand, Constant):
        return False
    value = operand.value
    return value is None or isinstance(value, bool | enum.Enum) or not is_data(value)


def _contains(frame: Frame, container: Operand, item: Operand) -> Operand:
    known = folded(operator.contains, container, item) if _is_data(container) else None
    if known:
        return known
    container = as_iterable(container)
    item = Word(word(frame, item))
    if isinstance(container, Counting):
        limits = container.start, container.stop, container.step
        return Truth(frame.run(sequences.is_in_range, item.ref, *limits))
    options = spelt_out(container)
    if not isinstance(container, Lazy) and (options is None or len(options) > MOST_COMPARED):
        usual = partial(apply, frame, operators.contains)
        return Truth(truth(frame, overloaded(frame, "__contains__", [container, item], usual)))
    join = Join(frame)

    def try_one(option: Operand) -> None:
        with join.case(truth(frame, _equal(frame, option, item))) as give:
            give(Constant(True))

    if options is None:
        for_each(frame, container, Consumer(try_one))
    for option in options or ():
        try_one(option)
    join.add(Constant(False))
    return join.result()


def _is_data(operand: Operand) -> bool:
    return isinstance(operand, Constant) and is_data(operand.value)


def subscript(frame: Frame, container: Operand, key: Operand) -> Operand:
    """Read `container[key]`."""
    if isinstance(key, Constant):
        try:
            if isinstance(container, Packed) and type(key.value) is int:
                return container.items[key.value]
            if isinstance(container, Constant) and not isinstance(container.value, defaultdict):
                return Constant(container.value[key.value])
        except Exception:  # as Python would raise it
            return frame.fail("an index or a key that is not there")
    if isinstance(container, Constant) and isinstance(container.value, enum.EnumType):
        container = Constant(dict(container.value.__members__))
    if isinstance(key, Constant) and isinstance(key.value, slice):
        bounds = key.value.start, key.value.stop, key.value.step
        return sliced(frame, container, [Constant(each) for each in bounds])
    return overloaded(frame, "__getitem__", [container, key], partial(_item_or_part, frame))


def _item_or_part(frame: Frame, container: Operand, key: Operand) -> Operand:
    """A key may be a `slice`, if the program has any."""
    layout = frame.program.classes.layouts.get(slice)
    if not layout or not isinstance(key, Word):
        return apply(frame, operators.item_at, container, key)
    container = Word(word(frame, container))
    join = Join(frame)
    with join.case(frame.run(values.is_made_by, key.ref, str(layout.number))) as give:
        bounds = [Word(frame.run(values.item, key.ref, index)) for index in "012"]
        give(apply(frame, operators.slice_of, container, *bounds))
    join.add(apply(frame, operators.item_at, container, key))
    return join.result()


def sliced(frame: Frame, container: Operand, bounds: list[Operand]) -> Operand:
    """Read `container[start:stop:step]`."""
    known = folded(lambda whole, *each: whole[slice(*each)], container, *bounds)
    if known:
        return known
    limits = [each.value for each in bounds if isinstance(each, Constant)]
    if isinstance(container, Packed) and len(limits) == 3 and frame.is_library:
        return Packed(container.items[slice(*limits)])
    return apply(frame, operators.slice_of, container, *bounds)
