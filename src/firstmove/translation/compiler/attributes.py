"""Attributes and methods. Where a value's class is not known, each that it could be is tried."""

import inspect
from collections.abc import Callable
from functools import cached_property
from types import FunctionType
from typing import Any, NamedTuple

from firstmove.translation.compiler.boxing import Join, folded, word
from firstmove.translation.compiler.classes import UNSET, is_written_by_hand
from firstmove.translation.compiler.emitter import Ref
from firstmove.translation.compiler.frames import Frame, call
from firstmove.translation.compiler.functions import call_cached, call_function
from firstmove.translation.compiler.operands import (
    Arguments,
    Bound,
    Constant,
    MethodOf,
    Operand,
    Super,
    Word,
)
from firstmove.translation.compiler.records import replaced
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.library.raising import BEFORE_METHODS
from firstmove.translation.library.registry import ATTRIBUTES, METHODS
from firstmove.translation.runtime import values


class Holder(NamedTuple):
    """One of the user's classes that has an attribute, or one named value that has it."""

    python_class: type
    member: Any  # as the class has it
    field: int | None = None  # its index, if each object has its own
    named: Any = UNSET  # if this is about one value alone

    @property
    def is_method(self) -> bool:
        return self.field is None and _is_method(self.member)

    def test(self, frame: Frame, value: Word) -> Ref:
        """Write the test of whether a value is one of these."""
        if self.named is not UNSET:
            return frame.body.compare("eq", value.ref, word(frame, Constant(self.named)))
        number = str(frame.program.classes.numbers[self.python_class])
        return frame.run(
            values.is_of_class if self.is_method else values.is_made_by, value.ref, number
        )

    def read(self, frame: Frame, value: Word, name: str) -> Operand:
        if self.named is not UNSET:
            return _of_constant(frame, Constant(self.named), name)
        if self.field is not None:
            return Word(frame.run(values.field, value.ref, str(self.field)))
        return _of_class(frame, value, self.python_class, self.member)


def _holders(frame: Frame, name: str) -> list[Holder]:
    classes = frame.program.classes
    holders = []
    for python_class in classes.numbers:
        layout = classes.layouts.get(python_class)
        member = inspect.getattr_static(python_class, name, UNSET)
        if layout and name in layout.fields and not isinstance(member, property):
            holders.append(Holder(python_class, member, field=layout.fields.index(name)))
        elif _is_the_users(member) and (layout or _is_method(member)):
            holders.append(Holder(python_class, member))
    for thing in classes.named:
        if type(thing) in classes.numbers and not callable(thing):
            member = inspect.getattr_static(thing, name, UNSET)
            if _is_the_users(member) and not _is_method(member):
                holders.append(Holder(type(thing), member, named=thing))
    return holders


def _is_method(member: Any) -> bool:
    is_cached = hasattr(member, "cache_info")
    return is_cached or isinstance(member, staticmethod | classmethod | FunctionType)


def _is_the_users(member: Any) -> bool:
    """Whether a member is there, and is not one that every tuple, integer or string has."""
    if member is UNSET or (inspect.ismethoddescriptor(member) and hasattr(member, "__objclass__")):
        return False
    return not isinstance(member, FunctionType) or is_written_by_hand(member)


def attribute(frame: Frame, owner: Operand, name: str) -> Operand:
    """Read an attribute, which may be a method that is not called yet."""
    if isinstance(owner, Constant):
        return _of_constant(frame, owner, name)
    if isinstance(owner, Super):
        return _of_super(frame, owner, name)
    value = Word(word(frame, owner))
    holders = _holders(frame, name)
    if name not in ATTRIBUTES and all(holder.is_method for holder in holders):
        if not holders and name not in METHODS:
            raise DeclinedError(f"the attribute {name}")
        return MethodOf(value, name)
    join = Join(frame)
    for holder in holders:
        if not holder.is_method:
            with join.case(holder.test(frame, value)) as give:
                give(holder.read(frame, value, name))
    for member in ATTRIBUTES.get(name, ()):
        with join.case(frame.run(member.applies, value.ref)) as give:
            give(call_function(frame, member.function, Arguments([value])))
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
    """It is taken only if it is the same for every class that the receiver may have."""
    receiver = owner.receiver
    if isinstance(receiver, Constant):
        classes = [type(receiver.value)]
    else:
        known = frame.program.classes.numbers
        classes = [owner.owner, *(each for each in known if issubclass(each, owner.owner))]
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
    if isinstance(member, staticmethod | classmethod):
        return Constant(member.__get__(None, python_class))
    if _is_method(member):
        return Bound(Constant(member), [receiver])
    if isinstance(member, property):
        return call(Constant(member.fget), frame, Arguments([receiver]))
    if isinstance(member, cached_property):
        layout = frame.program.classes.layouts.get(python_class)
        if layout and not layout.is_frozen:
            raise DeclinedError(f"a cached property of {python_class.__name__}, which can change")
        return call_cached(frame, member.func, Arguments([receiver]))
    if hasattr(member, "__get__"):
        raise DeclinedError(f"a descriptor of the class {python_class.__name__}")
    return Constant(member)


def is_only_a_field(frame: Frame, name: str) -> bool:
    """Whether a name is no class's method, so that a call must read it before its arguments."""
    holders = _holders(frame, name)
    return bool(holders) and name not in METHODS and not any(each.is_method for each in holders)


@call.register
def _call_method(function: MethodOf, frame: Frame, arguments: Arguments) -> Operand:
    name = function.name
    if isinstance(function.receiver, Super):
        return call(_of_super(frame, function.receiver, name), frame, arguments)
    if name == "_replace" and not arguments.positional:
        return replaced(frame, function.receiver, arguments, values.TUPLE)
    holders = _holders(frame, name)
    if not holders and name not in METHODS:
        raise DeclinedError(f"the method {name}")
    value = Word(word(frame, function.receiver))
    join = Join(frame)
    for holder in holders:
        with join.case(holder.test(frame, value)) as give:
            if holder.is_method or name not in METHODS:
                give(call(holder.read(frame, value, name), frame, arguments))
            else:
                frame.fail(f"a call of the field {name}")
    # A receiver that is a constant lets a stand-in work things out ahead.
    receiver = function.receiver if isinstance(function.receiver, Constant) else value
    before = BEFORE_METHODS.get((name, len(arguments.positional)))
    is_caught = frame.may_catch and not frame.is_library
    if before and is_caught and not (arguments.rest or arguments.keywords):
        arguments = Arguments([Word(word(frame, each)) for each in arguments.positional])
        call_function(frame, before, arguments.after(value))
    for member in METHODS.get(name, ()):
        with join.case(frame.run(member.applies, value.ref)) as give:
            give(call_function(frame, member.function, arguments.after(receiver)))
    frame.fail(f"a value that has no method {name}")
    return join.result()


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
