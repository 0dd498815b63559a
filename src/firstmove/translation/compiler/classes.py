"""The classes and named values that a program meets, each with its number."""

import dataclasses
import dis
import enum
import inspect
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any, NamedTuple

from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.runtime import values

# Special methods that a class may have: those that are translated, and those that play no part.
OPERATORS = ("__add__", "__sub__", "__mul__", "__neg__")
HARMLESS = (
    *("__init__", "__post_init__", "__new__", "__init_subclass__", "__class_getitem__"),
    *("__repr__", "__str__", "__format__", "__getstate__", "__setstate__", "__annotate_func__"),
)
# A record's class may have these too, so long as the rules never call on them.
OWN_WAYS = (
    *("__eq__", "__ne__", "__hash__", "__lt__", "__le__", "__gt__", "__ge__"),
    *("__bool__", "__len__", "__iter__", "__contains__", "__setitem__"),
)
LIBRARIES = ("builtins", "collections", "dataclasses", "enum", "typing", "abc")
MOST_CLASSES = 1_000


class Unset:
    """Stands in a record's field until that is given a value."""


UNSET = Unset()


class ClassLayout(NamedTuple):
    """How the instances of one class are held."""

    python_class: type
    number: int
    kind: int  # TUPLE or RECORD
    fields: tuple[str, ...]  # those that are compared come first
    traits: int = 0
    is_frozen: bool = True


def is_named_tuple(python_class: type) -> bool:
    return issubclass(python_class, tuple) and hasattr(python_class, "_fields")


def is_written_by_hand(function: Any) -> bool:
    """Whether a function is the user's own, and not one that a dataclass or the like has made."""
    if not isinstance(function, FunctionType):
        return False
    function = inspect.unwrap(function)
    is_generated = function.__code__.co_filename == "<string>"
    return not is_generated and function.__globals__.get("__name__") not in LIBRARIES


def has_own_ways(python_class: type) -> bool:
    return any(is_written_by_hand(getattr(python_class, name, None)) for name in OWN_WAYS)


class Classes:
    """What is met in one pass over a program is known from the start of the next."""

    def __init__(self) -> None:
        self.numbers: dict[type, int] = {}
        self.layouts: dict[type, ClassLayout] = {}  # of the classes whose instances are objects
        self.named: list[Any] = [False, True, None, UNSET]
        self._words: dict[Any, int] = {
            id(False): values.FALSE,
            id(True): values.TRUE,
            id(None): values.NONE,
            id(UNSET): values.UNSET,
        }

    def __len__(self) -> int:
        return len(self.layouts) + len(self.named)

    def number_of(self, python_class: type) -> int:
        if len(self.numbers) > MOST_CLASSES:
            raise DeclinedError(f"more than {MOST_CLASSES:,} classes")
        return self.numbers.setdefault(python_class, values.FIRST_USER_CLASS + len(self.numbers))

    def layout_of(self, python_class: type) -> ClassLayout:
        """The layout of a named tuple, a dataclass or a plain class."""
        if python_class not in self.layouts:
            may_have = () if issubclass(python_class, tuple) else OWN_WAYS
            _check_special_methods(python_class, may_have)
            layout = _layout(python_class, self.number_of(python_class))
            if has_own_ways(python_class):
                layout = layout._replace(traits=values.OWN_WAYS)
            hooks = (getattr(python_class, name, None) for name in ("__getstate__", "__setstate__"))
            if any(map(is_written_by_hand, hooks)):
                layout = layout._replace(traits=layout.traits | values.COPIES_ITSELF)
            self.layouts[python_class] = layout
        return self.layouts[python_class]

    def word_for(self, thing: Any) -> int:
        """The word of a named value. All of an enum's members get theirs at once."""
        key = thing if isinstance(thing, MethodType | BuiltinMethodType) else id(thing)
        if key in self._words:
            return self._words[key]
        python_class: Any = type(thing)
        if not callable(thing):
            _check_is_named(thing)
        is_member = isinstance(thing, enum.Enum)
        for each in list(python_class) if is_member else [thing]:
            tag = values.STANDING_FOR if isinstance(each, int | str) else values.NAMED
            word = len(self.named) << 32 | self.number_of(python_class) << 16 | tag
            self._words[id(each) if is_member else key] = word
            self.named.append(each)
        return self._words[key]


def _check_is_named(thing: Any) -> None:
    """Only what is equal to nothing else, is true, and holds no items can be a named value."""
    python_class: Any = type(thing)
    _check_special_methods(python_class)
    if isinstance(thing, enum.Enum):
        mixed_in = getattr(python_class, "_member_type_", object)
        if isinstance(thing, enum.Flag) or mixed_in not in (object, int, str):
            raise DeclinedError(f"{python_class.__name__}, an enum of flags or of another type")
        return
    special = ("__bool__", "__len__", "__iter__", "__getitem__")
    if python_class.__eq__ is not object.__eq__ or any(hasattr(thing, name) for name in special):
        raise DeclinedError(f"a value of the type {python_class.__name__}")


def _check_special_methods(python_class: type, may_have: tuple[str, ...] = ()) -> None:
    allowed: tuple[str, ...] = (*OPERATORS, *HARMLESS, *may_have)
    if not issubclass(python_class, tuple):
        allowed += ("__getitem__",)
    for base in python_class.__mro__:
        for name, member in vars(base).items():
            is_special = name.startswith("__") and name.endswith("__")
            if is_special and name not in allowed and is_written_by_hand(member):
                raise DeclinedError(f"the class {python_class.__name__}, which has its own {name}")


def _layout(python_class: Any, number: int) -> ClassLayout:
    if python_class is slice:
        traits = 3 << values.COMPARED_SHIFT | values.ORDERED
        return ClassLayout(slice, number, values.RECORD, ("start", "stop", "step"), traits)
    if is_written_by_hand(python_class.__new__):
        raise DeclinedError(f"the class {python_class.__name__}, which has its own __new__")
    if is_named_tuple(python_class):
        return ClassLayout(python_class, number, values.TUPLE, python_class._fields)
    if python_class.__new__ is not object.__new__:
        raise DeclinedError(f"a value of the type {python_class.__name__}")
    assigned = _attributes_assigned_in(python_class)
    if not dataclasses.is_dataclass(python_class):
        traits = values.BY_IDENTITY
        return ClassLayout(python_class, number, values.RECORD, assigned, traits, is_frozen=False)
    return _layout_of_dataclass(python_class, number, assigned)


def _layout_of_dataclass(python_class: Any, number: int, assigned: tuple[str, ...]) -> ClassLayout:
    declared = dataclasses.fields(python_class)
    compared = [field.name for field in declared if field.compare]
    if any(field.hash not in (None, field.compare) for field in declared):
        raise DeclinedError(f"the class {python_class.__name__}, which sets a field's hash")
    fields = dict.fromkeys([*compared, *(field.name for field in declared), *assigned])
    options = python_class.__dataclass_params__
    traits = len(compared) << values.COMPARED_SHIFT
    if python_class.__eq__ is object.__eq__:
        traits |= values.BY_IDENTITY
    elif not options.eq and not has_own_ways(python_class):
        raise DeclinedError(f"the class {python_class.__name__}, which inherits its __eq__")
    elif python_class.__hash__:
        traits |= values.HASHABLE
    if options.order:
        traits |= values.ORDERED
    elif python_class.__lt__ is not vars(object)["__lt__"] and not has_own_ways(python_class):
        raise DeclinedError(f"the class {python_class.__name__}, which inherits its order")
    return ClassLayout(python_class, number, values.RECORD, tuple(fields), traits, options.frozen)


def _attributes_assigned_in(python_class: type) -> tuple[str, ...]:
    """The attributes that a class's own methods assign."""
    members = (member for base in python_class.__mro__ for member in vars(base).values())
    steps = (step for each in filter(is_written_by_hand, members) for step in dis.Bytecode(each))
    return tuple(dict.fromkeys(step.argval for step in steps if step.opname == "STORE_ATTR"))
