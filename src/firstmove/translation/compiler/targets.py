"""What can stand on the left of an assignment."""

import ast
from functools import partial

from firstmove.translation.compiler.attributes import overloaded
from firstmove.translation.compiler.boxing import apply
from firstmove.translation.compiler.frames import Frame, evaluate
from firstmove.translation.compiler.loops import elements, unpack
from firstmove.translation.compiler.operands import Constant, Operand, Packed, Word, describe
from firstmove.translation.compiler.records import set_field
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.compiler.variables import bind
from firstmove.translation.runtime import lists, operators


def bounds_of(node: ast.Slice, frame: Frame) -> list[Operand]:
    parts = node.lower, node.upper, node.step
    return [evaluate(part, frame) if part else Constant(None) for part in parts]


def assign(target: ast.expr, frame: Frame, operand: Operand, *, is_steady: bool = False) -> None:
    """Assign to a target. `is_steady` is as for `variables.bind`."""
    match target:
        case ast.Name(name):
            variable = frame.scope.find(name)
            assert variable
            bind(frame, variable, operand, is_steady=is_steady)
        case ast.Tuple(parts) | ast.List(parts):
            for part, item in zip(parts, _shared_out(frame, operand, parts), strict=True):
                inner = part.value if isinstance(part, ast.Starred) else part
                assign(inner, frame, item, is_steady=is_steady)
        case ast.Attribute(owner, name):
            set_field(frame, evaluate(owner, frame), name, operand, is_forced=False)
        case ast.Subscript(owner, ast.Slice() as part):
            container = evaluate(owner, frame)
            bounds = bounds_of(part, frame)
            apply(frame, lists.set_slice, container, *bounds, Word(elements(frame, operand)))
        case ast.Subscript(owner, key):
            container = evaluate(owner, frame)
            if isinstance(container, Constant):
                raise DeclinedError(f"a change to {describe(owner)}, which outlives the call")
            operands = [container, evaluate(key, frame), operand]
            overloaded(frame, "__setitem__", operands, partial(apply, frame, operators.set_item))
        case _:
            raise DeclinedError(f"an assignment to {describe(target)}")


def _shared_out(frame: Frame, operand: Operand, parts: list[ast.expr]) -> list[Operand]:
    star = next((index for index, part in enumerate(parts) if isinstance(part, ast.Starred)), None)
    if star is not None and frame.is_library and isinstance(operand, Packed):
        # A stand-in's arguments stay spelt out, since some may be generators.
        items = operand.items
        stop = len(items) - (len(parts) - star - 1)
        if stop >= star:
            return [*items[:star], Packed(items[star:stop]), *items[stop:]]
    return unpack(frame, operand, len(parts), star)
