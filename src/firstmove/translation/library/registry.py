"""Which function stands in for each built-in, and for each method of a built-in type.

A stand-in is ordinary Python, and is translated like a user's code, but that:

- It is copied into each place that calls it. So `if key is None` costs nothing where `key` is left
  out, and `for each in arguments` is unrolled if the call spells its arguments out.
- An argument may be a generator that has not been run, or a function. A stand-in may go through
  such an argument only once, and must not put it into a list.
- It may call the runtime's routines, and `fail`. It may raise an exception, with the reason
  for failing if nothing catches it.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from firstmove.translation.runtime.words import Function


class Member(NamedTuple):
    """A method or an attribute of the values for which the routine `applies` is true."""

    applies: Callable[[Any], bool]
    function: Callable[..., Any]


STAND_INS: dict[Any, Callable[..., Any]] = {}
METHODS: dict[str, list[Member]] = {}
ATTRIBUTES: dict[str, list[Member]] = {}
INSTANCE_TESTS: dict[Any, Callable[[Any], bool]] = {}  # for `isinstance`, by type
VIEWS: set[Callable[..., Any]] = set()


def stands_for(*originals: Any) -> Callable[[Function], Function]:
    """Register a stand-in for functions or types, such as `sum`, `list` or `dict.fromkeys`."""

    def register(function: Function) -> Function:
        STAND_INS.update(dict.fromkeys(originals, function))
        return function

    return register


def method(name: str, *, of: Callable[[Any], bool]) -> Callable[[Function], Function]:
    """Register a method. Its first argument is the value, and the first that applies is taken."""
    return _registering(METHODS, name, of)


def attribute(name: str, *, of: Callable[[Any], bool]) -> Callable[[Function], Function]:
    """Register an attribute, such as a fraction's `numerator`, as a function of the value."""
    return _registering(ATTRIBUTES, name, of)


def _registering(
    members: dict[str, list[Member]], name: str, applies: Callable[[Any], bool]
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        members.setdefault(name, []).append(Member(applies, function))
        return function

    return register


def view(generator: Function) -> Function:
    """Mark a generator whose result has a length and can be gone through again, as `dict.items`."""
    VIEWS.add(generator)
    return generator


# What the translator answers itself, for stand-ins.

MISSING: Any = object()  # the default of an argument for which None is a value like any other


def is_lazy(argument: Any) -> bool:
    """Whether an argument is a generator or a range that has not been run. It costs nothing."""
    raise NotImplementedError


def is_generator(argument: Any) -> bool:
    """As `is_lazy`, but not for a range or a view, which can be gone through again."""
    raise NotImplementedError


def is_spelt_out(arguments: Any) -> bool:
    """Whether a tuple's length is known while translating, as with `*arguments` of most calls."""
    raise NotImplementedError


def is_self_contained(function: Any) -> bool:
    """Whether a function reads no variable of another, and so always does the same."""
    raise NotImplementedError


def collected(iterable: Any) -> list[Any]:
    """A new list of all that an iterable gives."""
    raise NotImplementedError
