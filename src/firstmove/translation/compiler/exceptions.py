"""`try` and `raise`. An exception that is caught is a jump to its handler, and any other fails.

So that the handler is within reach, a function that is called within `try` is copied into it.
"""

import ast
from typing import Any

from firstmove.translation.compiler.classes import is_written_by_hand
from firstmove.translation.compiler.frames import Frame, Handler, evaluate, execute, execute_all
from firstmove.translation.compiler.operands import Constant
from firstmove.translation.compiler.source import DeclinedError, names_in


@execute.register
def _try(node: ast.Try, frame: Frame) -> None:
    if node.finalbody:
        raise DeclinedError("`finally`")
    body = frame.body
    after = body.label()
    labels = [body.label() for _ in node.handlers]
    own = list(map(_handler, node.handlers, labels, [frame] * len(labels)))
    outer = frame.handlers
    frame.handlers = (*own, *outer)
    execute_all(node.body, frame)
    frame.handlers = outer
    for handler in own:
        handler.label = None  # a generator that was made within may be run later
    execute_all(node.orelse, frame)
    for clause, label in zip(node.handlers, labels, strict=True):
        body.jump(after)
        body.place(label)
        execute_all(clause.body, frame)
    body.place(after)


def _handler(clause: ast.ExceptHandler, label: str, frame: Frame) -> Handler:
    """No word can hold an exception, so a clause that looks at it is left to Python."""
    wanted = evaluate(clause.type, frame) if clause.type else Constant(BaseException)
    classes: Any = wanted.value if isinstance(wanted, Constant) else None
    if not all(map(_is_an_exception, classes if isinstance(classes, tuple) else [classes])):
        return Handler(BaseException, None)
    is_looked_at = clause.name in names_in(frame.callers[-1]).mentioned
    return Handler(classes, None if is_looked_at else label)


def _is_an_exception(thing: Any) -> bool:
    return isinstance(thing, type) and issubclass(thing, BaseException)


@execute.register
def _raise(node: ast.Raise, frame: Frame) -> None:
    reason = "an exception"
    match node.exc:
        case ast.Call(named, [ast.Constant(text)], []) if frame.is_library:
            reason = str(text)
            arguments: list[ast.expr] = []
        case ast.Call(named, arguments, []):
            pass
        case _:
            named, arguments = node.exc, []  # type: ignore[assignment]
    has_plain_cause = node.cause is None or ast.unparse(node.cause) == "None"
    if named and has_plain_cause and frame.may_catch:
        _jump_to_handler(frame, named, arguments)
    frame.fail(reason)


def _jump_to_handler(frame: Frame, named: ast.expr, arguments: list[ast.expr]) -> None:
    """Write the jump, if one of the handlers that are translated is the first to match."""
    found = evaluate(named, frame)
    raised: Any = found.value if isinstance(found, Constant) else None
    if not _is_an_exception(raised) or is_written_by_hand(raised.__init__):
        return
    label = next((each.label for each in frame.handlers if issubclass(raised, each.classes)), None)
    if label:
        for argument in arguments:
            evaluate(argument, frame)
        frame.body.jump(label)
