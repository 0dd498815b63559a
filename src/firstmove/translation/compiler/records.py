"""Making and changing instances of the user's classes: named tuples, dataclasses and plain ones."""

import dataclasses
import enum
import inspect
from typing import Any

from firstmove.translation.compiler.boxing import Join, filled, folded, word
from firstmove.translation.compiler.classes import UNSET, ClassLayout, is_written_by_hand
from firstmove.translation.compiler.emitter import Ref
from firstmove.translation.compiler.frames import Frame, call
from firstmove.translation.compiler.functions import WRONG_ARGUMENTS, match_arguments
from firstmove.translation.compiler.operands import Arguments, Constant, Operand, Word
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.runtime import comparing, dicts, memory, operators, values


def is_made_by(frame: Frame, value: Ref, layout: ClassLayout) -> Ref:
    """Whether a value is an object of just this class."""
    return frame.run(values.is_made_by, value, str(layout.number))


def construct(frame: Frame, python_class: Any, arguments: Arguments) -> Operand:
    """Call a class."""
    if issubclass(python_class, enum.Enum):
        return _member_with_value(frame, python_class, arguments)
    layout = frame.program.classes.layout_of(python_class)
    fields: dict[str, Operand] = dict.fromkeys(layout.fields, Constant(UNSET))
    has_own_init = is_written_by_hand(python_class.__init__)
    if not has_own_init:
        given = match_arguments(frame, inspect.signature(python_class), arguments)
        if given is None:
            return frame.fail(WRONG_ARGUMENTS)
        if given.keys() - fields.keys():
            raise DeclinedError(f"the class {python_class.__name__}, which has an InitVar")
        fields |= given
        if dataclasses.is_dataclass(python_class):
            fields |= _defaults(frame, python_class, given)
    made = Word(filled(frame, layout.kind, layout.number, list(fields.values())))
    if has_own_init:
        call(Constant(python_class.__init__), frame, arguments.after(made))
    elif hasattr(python_class, "__post_init__") and dataclasses.is_dataclass(python_class):
        call(Constant(python_class.__post_init__), frame, Arguments([made]))  # type: ignore[union-attr]
    return made


def _defaults(frame: Frame, python_class: Any, given: dict[str, Operand]) -> dict[str, Operand]:
    """The fields of a dataclass that come from a factory, or that are no arguments."""
    in_signature = inspect.signature(python_class).parameters
    defaults = {}
    for field in dataclasses.fields(python_class):
        operand = given.get(field.name)
        is_left_out = operand is None or (
            isinstance(operand, Constant) and operand.value is in_signature[field.name].default
        )
        if is_left_out and field.default_factory is not dataclasses.MISSING:
            defaults[field.name] = call(Constant(field.default_factory), frame, Arguments([]))
        elif is_left_out and field.default is not dataclasses.MISSING:
            defaults[field.name] = Constant(field.default)
    return defaults


def _member_with_value(frame: Frame, members: Any, arguments: Arguments) -> Operand:
    if len(arguments.positional) != 1 or arguments.keywords or arguments.rest:
        raise DeclinedError(f"a call of the enum {members.__name__} with several arguments")
    known = folded(members, *arguments.positional)
    if known:
        return known
    value = Word(word(frame, arguments.positional[0]))
    join = Join(frame)
    by_value = [(member.value, member) for member in members]
    for given, member in *by_value, *zip(members, members, strict=True):
        with join.case(frame.run(comparing.equal, value.ref, word(frame, Constant(given)))) as give:
            give(Constant(member))
    frame.fail(f"a value that {members.__name__} does not have")
    return join.result()


def replaced(frame: Frame, record: Operand, arguments: Arguments, kind: int) -> Operand:
    """A copy of a named tuple or a dataclass, with some fields changed."""
    value = word(frame, record)
    changes = {name: Word(word(frame, operand)) for name, operand in arguments.keywords.items()}
    join = Join(frame)
    for layout in list(frame.program.classes.layouts.values()):
        names = layout.fields
        if dataclasses.is_dataclass(layout.python_class):
            names = tuple(
                each.name for each in dataclasses.fields(layout.python_class) if each.init
            )
        elif layout.kind != values.TUPLE:
            continue
        if layout.kind == kind and changes.keys() <= set(names):
            with join.case(is_made_by(frame, value, layout)) as give:
                kept = {name: _field(frame, value, layout, name) for name in names}
                if arguments.more_keywords:
                    others = {name: kept[name] for name in names if name not in changes}
                    kept |= _changed_by(frame, others, arguments.more_keywords)
                give(construct(frame, layout.python_class, Arguments([], kept | changes)))
    frame.fail("a field that cannot be replaced")
    return join.result()


def _changed_by(frame: Frame, fields: dict[str, Operand], changes: Word) -> dict[str, Operand]:
    """Some fields, with new values from a dict that must name no others."""
    body = frame.body
    table = frame.run(dicts.new_dict)
    for name, old in fields.items():
        frame.run(dicts.set_value, table, word(frame, Constant(name)), word(frame, old))
    frame.run(operators.spread_into, table, changes.ref)
    with body.when(body.compare("ne", frame.run(values.size_of, table), str(len(fields)))):
        frame.fail("a field that cannot be replaced")
    new = frame.run(dicts.values_of, table)
    return {name: Word(frame.run(values.item, new, str(at))) for at, name in enumerate(fields)}


def _field(frame: Frame, value: Ref, layout: ClassLayout, name: str) -> Operand:
    return Word(frame.run(values.field, value, str(layout.fields.index(name))))


def set_field(frame: Frame, owner: Operand, name: str, new: Operand, *, is_forced: bool) -> None:
    """Assign an attribute. `object.__setattr__` forces that on a frozen dataclass."""
    if isinstance(owner, Constant):
        raise DeclinedError(f"a change to {name}, which outlives the call")
    value, new_value = word(frame, owner), word(frame, new)
    join = Join(frame)
    for layout in list(frame.program.classes.layouts.values()):
        may_change = layout.kind == values.RECORD and (is_forced or not layout.is_frozen)
        is_property = isinstance(getattr(layout.python_class, name, None), property)
        if may_change and name in layout.fields and not is_property:
            with join.case(is_made_by(frame, value, layout)) as give:
                frame.run(memory.changing, value)
                frame.run(values.put, value, str(layout.fields.index(name)), new_value)
                give(Constant(None))
    frame.fail(f"an attribute {name} that cannot be assigned")
    join.result()
