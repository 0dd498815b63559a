"""`table.keys()` as an operand, where it acts as a set."""

import ast

from firstmove.translation.compiler.boxing import apply
from firstmove.translation.compiler.frames import Frame
from firstmove.translation.compiler.operands import Constant, Lazy, Operand
from firstmove.translation.library import dicts as stand_ins
from firstmove.translation.runtime import key_sets, sets, values

OPERATORS = {
    ast.Sub: key_sets.difference,
    ast.BitAnd: key_sets.intersection,
    ast.BitOr: key_sets.union,
    ast.BitXor: key_sets.symmetric_difference,
}


def table_behind(operand: Operand) -> Operand | None:
    """The dict whose keys an operand is, if that is known."""
    if isinstance(operand, Lazy) and operand.maker is stand_ins.keys:
        (table,) = operand.reads
        return table if isinstance(table, Operand) else None
    return None


def as_set(frame: Frame, operand: Operand) -> Operand:
    """An operand of a comparison, with a set in place of a dict's keys."""
    table = table_behind(operand)
    return apply(frame, sets.set_of, Constant(values.SET), table) if table else operand


def operate_on_keys(frame: Frame, node: ast.AST, *operands: Operand) -> Operand | None:
    """What an operator of sets gives, if either operand is a dict's keys."""
    if type(node) not in OPERATORS or not any(map(table_behind, operands)):
        return None
    sides = [table_behind(each) or apply(frame, key_sets.checked_set, each) for each in operands]
    return apply(frame, OPERATORS[type(node)], *sides)  # type: ignore[index]
