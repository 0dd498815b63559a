"""Where the translation has got to: which function it is writing, and what its names mean.

The constructs of Python lead to each other in circles, and the files that translate them must not.
So `evaluate`, `execute` and `call` are declared here, and other files register their cases.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import singledispatch
from pathlib import Path
from typing import Any

from firstmove.translation.compiler.classes import Classes
from firstmove.translation.compiler.emitter import Body, Label, Ref
from firstmove.translation.compiler.module import Module
from firstmove.translation.compiler.operands import (
    Arguments,
    Constant,
    Consumer,
    Operand,
    Variable,
    describe,
)
from firstmove.translation.compiler.source import (
    Comprehension,
    DeclinedError,
    Definition,
    is_ours,
    names_in,
)

UNBOUND, BOUND, READ_EARLY = "0", "1", "2"  # the states of a variable


class Pass:
    """One pass over a program."""

    def __init__(self, classes: Classes, *, is_traced: bool) -> None:
        self.classes = classes
        self.module = Module(classes)
        self.is_traced = is_traced  # whether the code keeps track of the line that it is on
        self.places: dict[str, int] = {"": 0}
        self.symbols: dict[Any, str] = {}  # of the user's functions, by what each is made for
        self.unfinished: set[str] = set()  # those that are being written
        self.declined: list[DeclinedError] = []


@dataclass(eq=False)
class Scope:
    """The local names of one function or comprehension."""

    function: Any  # the outermost function around it, which has the globals
    variables: dict[str, Variable]
    parent: "Scope | None" = None

    def find(self, name: str) -> Variable | None:
        if name in self.variables or not self.parent:
            return self.variables.get(name)
        return self.parent.find(name)


@dataclass(eq=False)
class Handler:
    """An `except` clause. If it has no label, what it would catch is left to Python."""

    classes: Any
    label: Label | None


@dataclass
class Frame:
    """One call of a function. Those that are copied into their caller share its `body`."""

    program: Pass
    body: Body
    scope: Scope
    callers: tuple[Definition, ...] = ()  # the functions that this one is copied into, and itself
    place: str = ""  # the user's latest file and line
    loops: list[tuple[Label, Label]] = field(default_factory=list)  # for `continue` and `break`
    give: Callable[[Operand], None] = lambda _: None  # what `return` does
    consumer: Consumer | None = None  # what `yield` does
    handlers: tuple[Handler, ...] = ()  # the innermost first

    @property
    def may_catch(self) -> bool:
        return any(handler.label for handler in self.handlers)

    @property
    def is_library(self) -> bool:
        return is_ours(self.scope.function)

    def run(self, routine: Callable[..., Any], *words: Ref) -> Ref:
        """Write a call of one of the runtime's routines."""
        return self.program.module.call(self.body, routine, *words)

    def fail(self, reason: str) -> Operand:
        """Write a failure, for what would raise an exception. No code after it can run."""
        self.program.module.fail(self.body, reason)
        return Constant(None)

    def within(
        self, node: Definition | Comprehension, function: Any, parent: Scope | None
    ) -> "Frame":
        """A frame for the inside of a function or a comprehension, with new variables."""
        names = names_in(node)
        variables = {
            name: Variable(self.body.slot(), self.body.slot(), count == 1, name in names.changing)
            for name, count in names.bindings.items()
        }
        for variable in variables.values():
            self.body.write(variable.state, UNBOUND)
        handlers = self.handlers
        if names.is_generator or isinstance(node, ast.GeneratorExp):
            handlers = (Handler(StopIteration, None), *handlers)  # it does not pass out of one
        return replace(self, scope=Scope(function, variables, parent), loops=[], handlers=handlers)

    def reach(self, node: ast.stmt | ast.expr | ast.pattern) -> None:
        """Note that the translation has come to a line, if that is one of the user's."""
        if self.is_library:
            return
        file = Path(self.scope.function.__code__.co_filename).name
        self.place = f"{file}, line {node.lineno}"
        if self.program.is_traced:
            number = self.program.places.setdefault(self.place, len(self.program.places))
            self.body.write(self.program.module.state("place"), str(number))


@singledispatch
def evaluate(node: ast.expr, frame: Frame) -> Operand:
    """Write the code for an expression."""
    raise DeclinedError(describe(node))


@singledispatch
def execute(node: ast.stmt, frame: Frame) -> None:
    """Write the code for a statement."""
    raise DeclinedError(f"the statement {describe(node)}")


@singledispatch
def call(function: Operand, frame: Frame, arguments: Arguments) -> Operand:
    """Write a call."""
    return frame.fail("a call of something that is no function")


def execute_all(statements: list[ast.stmt], frame: Frame) -> None:
    """Write some statements. It goes on past one that is declined, to meet every class."""
    for statement in statements:
        if not frame.body.is_live:
            return
        frame.reach(statement)
        try:
            execute(statement, frame)
        except DeclinedError as error:
            if frame.is_library:
                raise
            frame.program.declined.append(
                DeclinedError(error.construct, error.place or frame.place)
            )
            frame.body.is_live = True  # this pass's code will not be used
