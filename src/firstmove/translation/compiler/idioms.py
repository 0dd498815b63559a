"""The usual idioms of bitboards, which can be worked out with no big integers along the way."""

import ast
from collections.abc import Callable
from typing import Any

from firstmove.translation.compiler.frames import Frame, evaluate
from firstmove.translation.compiler.functions import call_function
from firstmove.translation.compiler.operands import Arguments, Constant, Operand
from firstmove.translation.library import bitboards


def as_idiom(node: ast.expr | ast.AugAssign, frame: Frame) -> Operand | None:
    """Write the code for an expression, or for a name's new value, if it is one of the idioms."""
    if frame.is_library:  # where each idiom's stand-in falls back on the idiom itself
        return None

    def by(stand_in: Callable[..., Any], *parts: ast.expr) -> Operand:
        return call_function(frame, stand_in, Arguments([evaluate(each, frame) for each in parts]))

    match node:
        case ast.BinOp(ast.Name() as name, ast.BitAnd(), other) if _reads(other, f"-{name.id}"):
            return by(bitboards.lowest_bit, name)
        case ast.BinOp(ast.Name() as name, ast.BitAnd(), other) | ast.AugAssign(
            ast.Name() as name, ast.BitAnd(), other
        ) if _reads(other, f"{name.id} - 1"):
            return by(bitboards.without_lowest_bit, name)
        case ast.BinOp(ast.BinOp(board, ast.RShift(), place), ast.BitAnd(), one) if _is_one(one):
            return by(bitboards.bit_at, board, place)
        case ast.BinOp(board, ast.BitAnd(), ast.BinOp(one, ast.LShift(), place)) if _is_one(one):
            return by(bitboards.only_bit, board, place)
        case ast.Call(ast.Attribute(ast.Call(ast.Name() as function, [board], []), "count")):
            is_count_of_ones = ast.unparse(node).endswith(".count('1')")
            if is_count_of_ones and not isinstance(board, ast.Starred):
                callee = evaluate(function, frame)
                if isinstance(callee, Constant) and callee.value is bin:
                    return by(bitboards.count_ones, board)
    return None


def _reads(node: ast.expr, text: str) -> bool:
    return ast.unparse(node) == text


def _is_one(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int and node.value == 1
