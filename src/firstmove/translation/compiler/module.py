"""All that goes into one piece of machine code: its functions, constants and reasons to fail."""

from collections.abc import Callable
from typing import Any

from firstmove.translation.compiler.classes import Classes
from firstmove.translation.compiler.constants import Constants
from firstmove.translation.compiler.emitter import Body, Ref, Slot
from firstmove.translation.runtime import memory, words

# The last lines tell LLVM that no write to an object can change a variable.
_PREAMBLE = """
@escape = internal global [128 x i64] zeroinitializer, align 16
declare i32 @_setjmp(ptr) returns_twice nounwind
declare void @_longjmp(ptr, i32) noreturn nounwind
define internal void @fail(i64 %reason) noreturn noinline cold nounwind {{
  call i64 {note_failure}(i64 %reason)
  call void @_longjmp(ptr @escape, i32 1)
  unreachable
}}
!0 = !{{!"object", !4}}
!1 = !{{!0, !0, i64 0}}
!2 = !{{!"variable", !4}}
!3 = !{{!2, !2, i64 0}}
!4 = !{{!"words"}}
"""

_ENTRY = """
define i64 @{name}({parameters}) nounwind {{
  %jumped = call i32 @_setjmp(ptr @escape)
  %has_failed = icmp ne i32 %jumped, 0
  br i1 %has_failed, label %failed, label %run
run:
  %result = call i64 @{name}.run({parameters})
  ret i64 %result
failed:
  ret i64 {failed}
}}
"""


def name_of(routine: Callable[..., Any]) -> str:
    return f"{routine.__module__.rpartition('.')[2]}.{routine.__name__}"


def symbol_of(routine: Callable[..., Any]) -> str:
    """A routine's name for LLVM, which has its whole module's name so that no two clash."""
    return f"@{routine.__module__.removeprefix('firstmove.')}.{routine.__name__}"


class Module:
    """The parts are collected here, and `text` puts them together."""

    def __init__(self, classes: Classes) -> None:
        self.constants = Constants(classes)
        self.functions: list[str] = []
        self.routines: dict[Callable[..., Any], None] = {memory.note_failure: None}  # all called
        self.reasons: dict[str, int] = {}  # for failing, with their numbers
        self._states: dict[str, None] = {}

    def state(self, name: str) -> Slot:
        """Where one of the words of `state` is kept."""
        self._states[name] = None
        return f"@state.{name}"

    def call(self, body: Body, routine: Callable[..., Any], *arguments: Ref) -> Ref:
        """Write a call of a routine or an instruction."""
        lines = words.INSTRUCTIONS.get(routine)
        if lines is None:
            self.routines[routine] = None
            return body.call(symbol_of(routine), arguments)
        result = body.name()
        for line in lines:
            body.emit(line.format(*arguments, r=result))
        return result if any(line.startswith("{r} =") for line in lines) else "0"

    def fail(self, body: Body, reason: str) -> None:
        number = self.reasons.setdefault(reason, len(self.reasons))
        body.emit(f"call void @fail(i64 {number})")
        body.stop()

    def add_entry(self, name: str, arguments: int, write: Callable[[Body, list[Ref]], Ref]) -> None:
        """Add a function that can be called from outside. `write` gives it its work."""
        body = Body(f"@{name}.run", ["i64"] * (1 + arguments), "noinline")
        self.call(body, memory.begin, body.parameters[0])
        result = write(body, body.parameters[1:])
        self.call(body, memory.finish)
        body.give(result)
        parameters = ", ".join(f"i64 {parameter}" for parameter in body.parameters)
        guard = _ENTRY.format(name=name, parameters=parameters, failed=memory.FAILED)
        self.functions += [body.text(), guard]

    def text(self) -> str:
        preamble = _PREAMBLE.format(note_failure=symbol_of(memory.note_failure))
        states = (f"@state.{name} = internal global i64 0" for name in self._states)
        declarations = sorted(words.DECLARATIONS)
        tables = self.constants.text()
        return "\n".join([preamble, *declarations, *states, tables, *self.functions])
