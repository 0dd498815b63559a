"""Attributes and methods. Where a value's class is not known, each that it could be is tried."""

import inspect
from collections.abc import Callable, Iterator
from functools import cached_property
from types import FunctionType
from typing import Any

from firstmove.translation.compiler.boxing import Join, folded, word
from firstmove.translation.compiler.classes import UNSET, is_written_by_hand
from firstmove.translation.compiler.emitter import Ref
from firstmove.translation.compiler.frames import Frame, call
from firstmove.translation.compiler.functions import call_function
from firstmove.translation.compiler.operands import (
    Arguments,
    Bound,
    Constant,
    Method,
    Operand,
    Super,
    Word,
)
from firstmove.translation.compiler.records import is_made_by, replaced
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.library.registry import ATTRIBUTES, METHODS
from firstmove.translation.runtime import values

# For one class that has an attribute: what writes the test for it, and what reads the attribute.
Case = tuple[Callable[[], Ref], Callable[[], Operand]]


def attribute(frame: Frame, owner: Operand, name: str) -> Operand:
    """Read an attribute, which may be a method that is not called yet."""
    if isinstance(owner, Constant):
        return _of_constant(frame, owner, name)
    if isinstance(owner, Super):
        return _of_super(frame, owner, name)
    value = Word(word(frame, owner))
    cases = list(_cases(frame, value, name, methods=False))
    for member in ATTRIBUTES.get(name, ()):
        cases.append(
            (
                lambda member=member: frame.run(member.applies, value.ref),  # type: ignore[misc]
                lambda member=member: call_function(frame, member.function, Arguments([value])),
            )
        )
    if not cases:
        if name not in METHODS and not list(_cases(frame, value, name, methods=True)):
            raise DeclinedError(f"the attribute {name}")
        return Method(value, name)
    join = Join(frame)
    for test, read in cases:
        with join.case(test()) as give:
            give(read())
    frame.fail(f"a value that has no attribute {name}")
    return join.result()


def _of_constant(frame: Frame, owner: Constant, name: str) -> Operand:
    member = inspect.getattr_static(type(owner.value), name, None)
    if isinstance(member, property) and is_written_by_hand(member.fget):
        known = folded(getattr, owner, Constant(name))
        return known or call(Constant(member.fget), frame, Arguments([owner]))
    try:
        return Constant(getattr(owner.value, name))
    except Exception:  # a cached property may raise anything
        return frame.fail(f"a value that has no attribute {name}")


def _of_super(frame: Frame, owner: Super, name: str) -> Operand:
    receiver = owner.receiver
    classes = [type(receiver.value)] if isinstance(receiver, Constant) else [owner.owner]
    if not isinstance(receiver, Constant):
        classes += [each for each in frame.program.classes.numbers if issubclass(each, owner.owner)]
    members = set()
    for python_class in classes:
        order = python_class.__mro__
        later = order[order.index(owner.owner) + 1 :] if owner.owner in order else ()
        members.add(next((vars(each)[name] for each in later if name in vars(each)), None))
    member = members.pop()
    if members or not isinstance(member, FunctionType | property):
        raise DeclinedError(f"super().{name}")
    return _of_class(frame, receiver, owner.owner, member)


def _of_class(frame: Frame, receiver: Operand, python_class: type, member: Any) -> Operand:
    """What a member of a class gives when it is read from an instance."""
    if isinstance(member, FunctionType) or hasattr(member, "cache_info"):
        return Bound(Constant(member), [receiver])
    if isinstance(member, property | cached_property):
        function = member.fget if isinstance(member, property) else member.func
        return call(Constant(function), frame, Arguments([receiver]))
    if isinstance(member, staticmethod | classmethod):
        return Constant(member.__get__(None, python_class))
    return Constant(member)


def _is_method(member: Any) -> bool:
    return isinstance(member, staticmethod | classmethod | FunctionType) or hasattr(
        member, "cache_info"
    )


def _cases(frame: Frame, value: Word, name: str, *, methods: bool) -> Iterator[Case]:
    """The user's classes and named values that have this method, or else this other attribute."""
    classes = frame.program.classes
    for layout in list(classes.layouts.values()):
        member = inspect.getattr_static(layout.python_class, name, UNSET)

        def test(layout: Any = layout) -> Ref:
            return is_made_by(frame, value.ref, layout)

        if name in layout.fields and not isinstance(member, property):
            if not methods:
                index = str(layout.fields.index(name))
                yield test, lambda index=index: Word(frame.run(values.field, value.ref, index))  # type: ignore[misc]
        elif _is_the_users(member, name) and _is_method(member) == methods:
            yield (
                test,
                lambda layout=layout, member=member: _of_class(
                    frame, value, layout.python_class, member
                ),
            )  # type: ignore[misc]
    done: set[type] = set()
    for thing in list(classes.named):
        python_class = type(thing)
        if callable(thing) or python_class not in classes.numbers or python_class in done:
            continue
        member = inspect.getattr_static(thing, name, UNSET)
        is_enums_own = name in ("name", "value") and member is not UNSET
        if not (_is_the_users(member, name) or is_enums_own) or _is_method(member) != methods:
            continue
        if methods:
            done.add(python_class)
            number = str(classes.numbers[python_class])
            yield (
                lambda number=number: frame.run(values.is_of_class, value.ref, number),  # type: ignore[misc]
                lambda thing=thing, member=member: _of_class(frame, value, type(thing), member),
            )
        else:
            yield (
                lambda thing=thing: frame.body.compare(
                    "eq", value.ref, word(frame, Constant(thing))
                ),  # type: ignore[misc]
                lambda thing=thing: _of_constant(frame, Constant(thing), name),
            )


def _is_the_users(member: Any, name: str) -> bool:
    """Whether a member is there, and is not one that every tuple, integer or string has."""
    if member is UNSET or (inspect.ismethoddescriptor(member) and hasattr(member, "__objclass__")):
        return False
    return not isinstance(member, FunctionType) or is_written_by_hand(member)


@call.register
def _call_method(function: Method, frame: Frame, arguments: Arguments) -> Operand:
    name = function.name
    if isinstance(function.receiver, Super):
        return call(_of_super(frame, function.receiver, name), frame, arguments)
    if name == "_replace" and not arguments.positional:
        return replaced(frame, function.receiver, arguments.keywords, values.TUPLE)
    value = Word(word(frame, function.receiver))
    # A constant receiver lets the stand-in work things out ahead.
    receiver = function.receiver if isinstance(function.receiver, Constant) else value
    cases = list(_cases(frame, value, name, methods=True))
    if name not in METHODS and not cases:
        cases = list(_cases(frame, value, name, methods=False))  # a field that holds a function
        if not cases:
            raise DeclinedError(f"the method {name}")
    paths: list[tuple[Callable[[], Ref], Callable[[], Operand]]] = [
        (test, lambda read=read: call(read(), frame, arguments))  # type: ignore[misc]
        for test, read in cases
    ]
    for member in METHODS.get(name, ()):
        paths.append(
            (
                lambda member=member: frame.run(member.applies, value.ref),  # type: ignore[misc]
                lambda member=member: _call_stand_in(
                    frame, member.function, arguments.after(receiver)
                ),
            )
        )
    join = Join(frame)
    for test, write in paths:
        with join.case(test()) as give:
            give(write())
    frame.fail(f"a value that has no method {name}")
    return join.result()


def _call_stand_in(frame: Frame, function: Any, arguments: Arguments) -> Operand:
    return call_function(frame, function, arguments)


def overloaded(
    frame: Frame, name: str, operands: list[Operand], usual: Callable[..., Operand]
) -> Operand:
    """An operator: by a method such as `__add__` if the first operand has one, or else as usual."""
    classes = frame.program.classes
    own = [each for each in classes.numbers if is_written_by_hand(getattr(each, name, None))]
    if not own:
        return usual(*operands)
    words = [Word(word(frame, operand)) for operand in operands]
    join = Join(frame)
    for python_class in own:
        number = str(classes.numbers[python_class])
        with join.case(frame.run(values.is_of_class, words[0].ref, number)) as give:
            give(call(Constant(getattr(python_class, name)), frame, Arguments([*words])))
    join.add(usual(*words))
    return join.result()
