"""Translating a whole program: some entries of the runtime, and the Python functions they call."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from firstmove.translation.compiler import exceptions, patterns, statements  # noqa: F401
from firstmove.translation.compiler.boxing import word
from firstmove.translation.compiler.classes import Classes
from firstmove.translation.compiler.emitter import Body, Ref
from firstmove.translation.compiler.frames import Frame, Pass, Scope, call
from firstmove.translation.compiler.module import Module, name_of, symbol_of
from firstmove.translation.compiler.operands import Arguments, Constant, Word
from firstmove.translation.compiler.routines import RoutineCompiler
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.library import modules  # noqa: F401 (it registers the stand-ins)
from firstmove.translation.runtime import memory
from firstmove.translation.runtime.words import ROUTINES

Routine = Callable[..., Any]

MOST_PASSES = 8
SET_UP = "set_up"  # the entry that fills the constant sets and dicts


def translate_program(
    entries: Sequence[Routine], supplied: Mapping[Routine, Routine], *, is_traced: bool
) -> Pass:
    """Write the whole module, or raise `DeclinedError`.

    An attribute's code depends on all the classes that the program has, and those are found only by
    translating it. So that is done again until no more turn up, which takes two or three passes.
    """
    classes = Classes()
    for _ in range(MOST_PASSES):
        known = len(classes)
        program = Pass(classes, is_traced=is_traced)
        for stub, function in supplied.items():
            _supply(program, stub, function)
        if len(classes) == known:
            break
    else:
        raise DeclinedError("ever more functions or classes")
    if program.declined:
        raise program.declined[0]
    _add_runtime(program.module, entries, supplied)
    return program


def _supply(program: Pass, stub: Routine, function: Routine) -> None:
    """Write a stub's body, as a call of the function that is supplied for it."""
    body = Body(symbol_of(stub), ["i64"] * stub.__code__.co_argcount)
    frame = Frame(program, body, Scope(_supply, {}))
    frame.run(memory.begin_call)
    try:
        result = call(
            Constant(function), frame, Arguments([Word(each) for each in body.parameters])
        )
        body.give(word(frame, result))
    except DeclinedError as error:
        program.declined.append(DeclinedError(error.construct, error.place or _place_of(function)))
    program.module.functions.append(body.text())


def _place_of(function: Any) -> str:
    """Where a function is; or if it only gives a value, the function that that was `made_by`."""
    code = getattr(getattr(function, "made_by", function), "__code__", None)
    return f"{code.co_filename.rpartition('/')[2]}, line {code.co_firstlineno}" if code else ""


def _add_runtime(
    module: Module, entries: Sequence[Routine], supplied: Mapping[Routine, Any]
) -> None:
    """Write the entries, and every routine that they or the translated code can reach."""
    for entry in entries:

        def run(body: Body, arguments: list[Ref], entry: Routine = entry) -> Ref:
            return module.call(body, entry, *arguments)

        module.add_entry(name_of(entry), entry.__code__.co_argcount, run)

    def set_up(body: Body, _: list[Ref]) -> Ref:
        for routine, words in module.constants.to_fill:
            module.call(body, routine, *words)
        return "0"

    module.add_entry(SET_UP, 0, set_up)
    written = set(supplied)
    while module.routines.keys() - written:
        for routine in list(module.routines):
            if routine in written:
                continue
            written.add(routine)
            if ROUTINES[routine] == "supplied":
                body = Body(symbol_of(routine), ["i64"] * routine.__code__.co_argcount)
                module.fail(body, f"a call of {routine.__name__}, which is not there")
                module.functions.append(body.text())
            else:
                module.functions.append(RoutineCompiler(module, routine).text())
