"""What an expression gives while it is translated: a word, or something that is known better.

Most of the speed comes from here. A tuple that is unpacked at once is never made, a generator
becomes part of the loop that uses it, and whatever is constant is worked out ahead.
"""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from firstmove.translation.compiler.emitter import Ref, Slot
from firstmove.translation.compiler.source import Definition

if TYPE_CHECKING:
    from firstmove.translation.compiler.frames import Scope


class Operand:
    """The base of them all."""


@dataclass(eq=False)
class Word(Operand):
    """Any value, known only when the code runs."""

    ref: Ref


@dataclass(eq=False)
class Truth(Operand):
    """True or False, as 1 or 0."""

    ref: Ref


@dataclass(eq=False)
class Constant(Operand):
    """A value that is known now: a literal, a parameter of the game, a function, a module."""

    value: Any


@dataclass(eq=False)
class Packed(Operand):
    """A tuple that has not been made."""

    items: list[Operand]


@dataclass(eq=False)
class Keywords(Operand):
    """A function's `**keywords`."""

    items: dict[str, Operand]


@dataclass(eq=False)
class Counting(Operand):
    """A range that has not been made, by its bare words."""

    start: Ref
    stop: Ref
    step: Ref


class Consumer(NamedTuple):
    """What is done with each item of a loop."""

    take: Callable[[Operand], object]  # writes the code for that
    only_keeps: bool = False  # whether it just collects them, and so cannot tell when they are made


@dataclass(eq=False)
class Variable:
    """A local name. Its `state` is a slot that holds UNBOUND, BOUND or READ_EARLY."""

    slot: Slot
    state: Slot
    is_bound_once: bool  # by one place in the code, so that it can stand for a known operand
    may_change: bool
    known: Operand | None = None
    method: str | None = None  # if it holds a value's method, as after `add = moves.append`
    uses_slot: bool = False


@dataclass(eq=False)
class Lazy(Operand):
    """A generator that has not been run."""

    run: Callable[[Consumer], None]  # writes its loop
    reads: list[Operand | Variable]  # all that it can reach
    is_view: bool = False
    binds_outside: bool = False  # whether it has `:=`
    maker: Callable[..., Any] | None = None  # the generator function, if one made it


@dataclass(eq=False)
class Closure(Operand):
    """An inner function or a lambda, with the scope that it was defined in."""

    node: Definition
    scope: "Scope"
    defaults: dict[str, Variable]
    # If it calls itself: the outer slots that it is handed, and its forms that have been written.
    slots: list[Slot] | None = None
    symbols: dict[Any, str] = field(default_factory=dict)
    holder: Variable | None = None  # the variable that is bound to it at each turn of a loop


@dataclass(eq=False)
class Bound(Operand):
    """A function with its first arguments, such as a method with its `self`."""

    function: Operand
    leading: list[Operand]


@dataclass(eq=False)
class MethodOf(Operand):
    """A method of a value whose type is not known."""

    receiver: Operand
    name: str


@dataclass(eq=False)
class Super(Operand):
    """What `super()` gives."""

    owner: type
    receiver: Operand


@dataclass
class Arguments:
    """The arguments of a call."""

    positional: list[Operand]
    keywords: dict[str, Operand] = field(default_factory=dict)
    rest: Word | None = None  # a tuple of more positional ones, whose number is not known
    more_keywords: Word | None = None  # a dict of them, whose names are not known

    def after(self, *leading: Operand) -> "Arguments":
        return Arguments([*leading, *self.positional], self.keywords, self.rest)


def packed(items: list[Operand]) -> Operand:
    """A tuple of operands, which is a constant if they all are."""
    if all(isinstance(each, Constant) for each in items):
        return Constant(tuple(each.value for each in items if isinstance(each, Constant)))
    return Packed(items)


def spelt_out(operand: Operand) -> list[Operand] | None:
    """The items of a tuple whose length is known now."""
    if isinstance(operand, Constant) and isinstance(operand.value, tuple):
        return [Constant(each) for each in operand.value]
    return operand.items if isinstance(operand, Packed) else None


def is_function(operand: Operand) -> bool:
    """Whether it is a function that no word can stand for."""
    return isinstance(operand, Closure | Bound | MethodOf)


def describe(node: ast.AST) -> str:
    """A construct in a few words, for a message."""
    first_line = ast.unparse(node).partition("\n")[0]
    return f"`{first_line if len(first_line) <= 60 else first_line[:57] + '...'}`"
