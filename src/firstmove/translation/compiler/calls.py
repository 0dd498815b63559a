"""Calling a constant, which may be anything from the user's own method to `len`."""

import dataclasses
import enum
import functools
import inspect
import math
import operator
from collections.abc import Callable
from types import (
    BuiltinMethodType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    UnionType,
)
from typing import Any, cast, get_args

from firstmove.translation.compiler.attributes import attribute
from firstmove.translation.compiler.boxing import Join, apply, bare, filled, folded, word
from firstmove.translation.compiler.classes import is_named_tuple
from firstmove.translation.compiler.constants import is_data, is_frozen
from firstmove.translation.compiler.emitter import literal
from firstmove.translation.compiler.frames import Frame, call
from firstmove.translation.compiler.functions import WRONG_ARGUMENTS, call_cached, call_function
from firstmove.translation.compiler.loops import collect, unpack
from firstmove.translation.compiler.operands import (
    Arguments,
    Bound,
    Closure,
    Constant,
    Counting,
    Keywords,
    Lazy,
    MethodOf,
    Operand,
    Packed,
    Truth,
    Word,
    packed,
)
from firstmove.translation.compiler.records import construct, replaced, set_field
from firstmove.translation.compiler.source import DeclinedError, names_in
from firstmove.translation.library import registry
from firstmove.translation.runtime import comparing, operators, sequences, values, words

# Functions that are answered while translating. Each takes the frame, and then its operands.
OWN: dict[Any, Callable[..., Operand]] = {}


def _answers(*functions: Any) -> Callable[[words.Function], words.Function]:
    def register(answer: words.Function) -> words.Function:
        OWN.update(dict.fromkeys(functions, answer))
        return answer

    return register


def _look_up(table: dict[Any, Any], function: Any) -> Any:
    try:
        return table.get(function)
    except TypeError:  # it is not hashable
        return None


@call.register
def _call_constant(function: Constant, frame: Frame, arguments: Arguments) -> Operand:
    callee = function.value
    known = _worked_out(callee, arguments)
    if known:
        return known
    if callee is dataclasses.replace and len(arguments.positional) == 1:
        return replaced(frame, arguments.positional[0], arguments, values.RECORD)
    if _look_up(OWN, callee):
        return _answer(frame, OWN[callee], arguments)
    if _look_up(registry.STAND_INS, callee):
        return call_function(frame, registry.STAND_INS[callee], arguments)
    if _look_up(words.ROUTINES, callee) or _look_up(words.INSTRUCTIONS, callee):
        return apply(frame, callee, *arguments.positional)
    if isinstance(callee, MethodType) and is_named_tuple(type(callee.__self__)):
        return call(MethodOf(Constant(callee.__self__), callee.__name__), frame, arguments)
    match callee:
        case MethodType(__name__="_make", __self__=type() as owner) if is_named_tuple(owner):
            count = len(cast(Any, owner)._fields)
            return construct(frame, owner, Arguments(unpack(frame, arguments.positional[0], count)))
        case MethodType(__func__=inner, __self__=receiver):
            return call(Constant(inner), frame, arguments.after(Constant(receiver)))
        case FunctionType() if _may_be_read(callee):
            return call_function(frame, callee, arguments)
        case functools._lru_cache_wrapper():
            return call_cached(frame, callee.__wrapped__, arguments)
        case functools.partial(func=inner, args=leading, keywords=keywords):
            keywords = {name: Constant(each) for name, each in keywords.items()}
            given = dataclasses.replace(arguments, keywords=keywords | arguments.keywords)
            return call(Constant(inner), frame, given.after(*map(Constant, leading)))
        case operator.itemgetter() | operator.attrgetter():
            return _get(frame, callee, *arguments.positional)
        case BuiltinMethodType(__self__=receiver) | MethodWrapperType(__self__=receiver) if (
            receiver is not None and is_data(receiver)
        ):
            return call(MethodOf(Constant(receiver), callee.__name__), frame, arguments)
        case MethodDescriptorType() if arguments.positional:
            first, *others = arguments.positional
            rest = dataclasses.replace(arguments, positional=others)
            return call(MethodOf(first, callee.__name__), frame, rest)
        case type() if _may_be_read(callee) or is_named_tuple(callee):
            return construct(frame, callee, arguments)
    name = getattr(callee, "__qualname__", type(callee).__name__)
    raise DeclinedError(f"a call of {name}")


def _may_be_read(thing: Any) -> bool:
    """Whether a function or a class is worth reading. Python's own library is not: it has state."""
    module = str(getattr(thing, "__module__", ""))
    if isinstance(thing, FunctionType):
        module = str(thing.__globals__.get("__name__"))
    return module.partition(".")[0] not in PYTHONS_OWN


PYTHONS_OWN = {
    *("builtins", "collections", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions"),
    *("functools", "itertools", "json", "logging", "numpy", "os", "pathlib", "random", "re"),
    *("statistics", "string", "time", "typing"),
}


def _worked_out(callee: Any, arguments: Arguments) -> Constant | None:
    """What a call gives, if its arguments are constants and it can safely be made now."""
    operands = [*arguments.positional, *arguments.keywords.values()]
    operands = [packed(each.items) if isinstance(each, Packed) else each for each in operands]
    known = [each.value for each in operands if isinstance(each, Constant)]
    if arguments.rest or len(known) < len(operands):
        return None
    count = len(arguments.positional)
    keywords = dict(zip(arguments.keywords, known[count:], strict=True))
    now = functools.partial(callee, *known[:count], **keywords) if callable(callee) else None
    if now is None:
        return None
    gives_one_copy = hasattr(callee, "cache_info")  # as it would in Python
    if gives_one_copy or callee in (operator.itemgetter, operator.attrgetter):
        try:
            return Constant(now())
        except Exception:
            return None
    if isinstance(callee, BuiltinMethodType) and not isinstance(callee.__self__, ModuleType | type):
        has_no_effects = is_frozen(callee.__self__)
    else:
        has_no_effects = (
            callee in (len, range, float, isinstance)
            or getattr(callee, "__self__", None) is math
            or bool(_look_up(registry.STAND_INS, callee))
            or (
                isinstance(callee, type)
                and (is_named_tuple(callee) or dataclasses.is_dataclass(callee))
            )
        )
    reads_only = callee in (len, isinstance, tuple, frozenset) and all(map(_is_readable, known))
    return folded(now) if has_no_effects and (reads_only or all(map(is_frozen, known))) else None


def _is_readable(thing: Any) -> bool:
    return is_data(thing) or isinstance(thing, type)


@call.register
def _call_word(function: Word, frame: Frame, arguments: Arguments) -> Operand:
    """A function that is known only when the code runs is one of those that have been stored."""
    join = Join(frame)
    for thing in list(filter(callable, frame.program.classes.named)):
        if not _could_take(thing, arguments):
            continue
        is_it = frame.body.compare("eq", function.ref, word(frame, Constant(thing)))
        with join.case(is_it) as give:
            give(call(Constant(thing), frame, arguments))
    frame.fail("a call of something that is no function")
    return join.result()


def _could_take(thing: Any, arguments: Arguments) -> bool:
    """`type(self)(x=1)` might be a call of any class. One that cannot be meant declines nothing."""
    if isinstance(thing, enum.EnumType):
        return len(arguments.positional) == 1 and not (arguments.keywords or arguments.rest)
    if _look_up(registry.STAND_INS, thing):
        return not arguments.keywords
    return not isinstance(thing, type) or _may_be_read(thing)


def _answer(frame: Frame, answer: Callable[..., Operand], arguments: Arguments) -> Operand:
    positional = arguments.positional
    try:
        if arguments.rest:
            raise DeclinedError("a built-in that is called with starred arguments")
        inspect.signature(answer).bind(frame, *positional, **arguments.keywords)
    except TypeError:
        return frame.fail(WRONG_ARGUMENTS)
    return answer(frame, *positional, **arguments.keywords)


def _get(frame: Frame, getter: Any, owner: Operand) -> Operand:
    """Call an `itemgetter` or an `attrgetter`."""
    keys = getter.__reduce__()[1]
    owner = Word(word(frame, owner))
    found = []
    for key in keys:
        if isinstance(getter, operator.itemgetter):
            found.append(apply(frame, operators.item_at, owner, Constant(key)))
        else:
            found.append(owner)
            for name in key.split("."):
                found[-1] = attribute(frame, found[-1], name)
    return found[0] if len(found) == 1 else Packed(found)


def _known(operand: Operand, what: str) -> Any:
    operand = packed(operand.items) if isinstance(operand, Packed) else operand
    if not isinstance(operand, Constant):
        raise DeclinedError(f"{what} that is not a constant")
    return operand.value


@_answers(range)
def _range(frame: Frame, first: Operand, stop: Any = None, step: Any = None, /) -> Operand:
    limits = [bare(frame, each) for each in (first, stop, step) if each]
    if step:
        frame.run(sequences.check_step, limits[2])
    return Counting(*("0", limits[0], "1") if not stop else (*limits, "1")[:3])


@_answers(slice)
def _slice(frame: Frame, first: Operand, stop: Any = None, step: Any = None, /) -> Operand:
    bounds = (first, stop, step) if stop else (None, first, None)
    layout = frame.program.classes.layout_of(slice)
    fields = [each or Constant(None) for each in bounds]
    return Word(filled(frame, layout.kind, layout.number, fields))


@_answers(len)
def _len(frame: Frame, operand: Operand, /) -> Operand:
    if isinstance(operand, Packed | Keywords):
        return Constant(len(operand.items))
    return apply(frame, operators.length, operand)


@_answers(isinstance)
def _isinstance(frame: Frame, operand: Operand, classes: Operand, /) -> Operand:
    wanted = _known(classes, "a class")
    if isinstance(operand, Constant):
        return Constant(isinstance(operand.value, wanted))
    value = word(frame, operand)
    waiting, found = [wanted], []
    while waiting:
        each = waiting.pop()
        if isinstance(each, tuple | UnionType):
            waiting += get_args(each) or each  # type: ignore[arg-type]
        elif each in registry.INSTANCE_TESTS:
            found.append(frame.run(registry.INSTANCE_TESTS[each], value))
        elif each is type(None):
            found.append(frame.body.compare("eq", value, literal(values.NONE)))
        elif each is enum.Enum or (isinstance(each, type) and _may_be_read(each)):
            numbers = frame.program.classes.numbers
            own = [str(number) for known, number in numbers.items() if issubclass(known, each)]
            found += [frame.run(values.is_of_class, value, number) for number in own]
        else:
            raise DeclinedError(f"isinstance, with {each}")
    result = "0"
    for each in found:
        result = frame.body.value(f"or i64 {result}, {each}")
    return Truth(result)


@_answers(type)
def type_of(frame: Frame, operand: Operand, /) -> Operand:
    if isinstance(operand, Constant):
        return Constant(type(operand.value))
    value = word(frame, operand)
    join = Join(frame)
    for python_class, number in list(frame.program.classes.numbers.items()):
        if _may_be_read(python_class):
            with join.case(frame.run(values.is_of_class, value, str(number))) as give:
                give(Constant(python_class))
    with join.case(frame.run(values.is_of_class, value, str(values.PLAIN))):
        for python_class in bool, int, str, tuple, list, float, frozenset, set, dict, type(None):
            test = _isinstance(frame, Word(value), Constant(python_class))
            with join.case(cast(Truth, test).ref) as give:
                give(Constant(python_class))
    frame.fail("a value whose type is not known")
    return join.result()


@_answers(getattr)
def _getattr(frame: Frame, owner: Operand, name: Operand, default: Any = None, /) -> Operand:
    if default and not isinstance(owner, Constant):
        raise DeclinedError("getattr with a default")
    if isinstance(name, Constant):
        is_missing = default and not hasattr(cast(Constant, owner).value, name.value)
        return default if is_missing else attribute(frame, owner, name.value)
    owner = Word(word(frame, owner))
    wanted = word(frame, name)
    layouts = frame.program.classes.layouts.values()
    join = Join(frame)
    for field in dict.fromkeys(field for layout in layouts for field in layout.fields):
        is_it = apply(frame, comparing.equal, Word(wanted), Constant(field))
        with join.case(cast(Truth, is_it).ref) as give:
            give(attribute(frame, owner, field))
    frame.fail("getattr, for something that is not a field")
    return join.result()


@_answers(object.__setattr__)
def _setattr(frame: Frame, owner: Operand, name: Operand, value: Operand, /) -> Operand:
    set_field(frame, owner, _known(name, "an attribute's name"), value, is_forced=True)
    return Constant(None)


@_answers(hasattr)
def _hasattr(frame: Frame, owner: Operand, name: Operand, /) -> Operand:
    return Constant(hasattr(_known(owner, "hasattr, of a value"), _known(name, "a name")))


@_answers(functools.partial)
def _partial(frame: Frame, function: Operand, /, *leading: Operand) -> Operand:
    return Bound(
        function,
        [each if not isinstance(each, Lazy) else Word(word(frame, each)) for each in leading],
    )


@_answers(cast)
def _cast(frame: Frame, _type: Operand, value: Operand, /) -> Operand:
    return value


@_answers(words.fail)
def _fail(frame: Frame, reason: Operand, /) -> Operand:
    return frame.fail(_known(reason, "a reason"))


@_answers(registry.is_lazy)
def _is_lazy(frame: Frame, operand: Operand, /) -> Operand:
    is_range = isinstance(operand, Constant) and isinstance(operand.value, range | enum.EnumType)
    return Constant(is_range or isinstance(operand, Lazy | Counting))


@_answers(registry.is_generator)
def _is_generator(frame: Frame, operand: Operand, /) -> Operand:
    return Constant(isinstance(operand, Lazy) and not operand.is_view)


@_answers(registry.is_spelt_out)
def _is_spelt_out(frame: Frame, operand: Operand, /) -> Operand:
    return Constant(isinstance(operand, Packed))


@_answers(registry.is_self_contained)
def _is_self_contained(frame: Frame, operand: Operand, /) -> Operand:
    if not isinstance(operand, Closure):
        return Constant(isinstance(operand, Constant))
    outer = filter(None, map(operand.scope.find, names_in(operand.node).mentioned))
    read = [*outer, *operand.defaults.values()]
    return Constant(all(isinstance(variable.known, Constant) for variable in read))


@_answers(registry.collected)
def _collected(frame: Frame, operand: Operand, /) -> Operand:
    return Word(collect(frame, operand))
