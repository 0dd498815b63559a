"""Python's values as constants of the machine code, laid out as runtime/values.py says."""

import dataclasses
import enum
import math
import struct
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from fractions import Fraction
from types import MappingProxyType, UnionType
from typing import Any

from firstmove.translation.compiler.classes import UNSET, Classes, has_own_ways, is_named_tuple
from firstmove.translation.compiler.emitter import Ref, literal
from firstmove.translation.compiler.set_layout import layout_of
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.runtime import dicts, sets, values

MOST_WORDS = 500_000  # of all constants together
TABLE_WORDS = 8  # of a set's or a dict's own object

SEQUENCES: dict[type, tuple[int, int]] = {
    tuple: (values.TUPLE, values.PLAIN),
    list: (values.LIST, values.PLAIN),
    str: (values.STRING, values.PLAIN),
    range: (values.RANGE, values.PLAIN),
    deque: (values.LIST, values.DEQUE),
}
SETS: dict[type, int] = {set: values.SET, frozenset: values.FROZENSET}
DICTS: dict[type, int] = {
    dict: values.PLAIN,
    MappingProxyType: values.PLAIN,
    Counter: values.COUNTER,
    defaultdict: values.DEFAULT_DICT,
}
NUMBERS = (int, float, Fraction)


def is_data(thing: Any) -> bool:
    """Whether translated code can hold a value at no loss. Any other is best kept known."""
    python_class = type(thing)
    if python_class in (*SEQUENCES, *SETS, *DICTS, *NUMBERS, bool, slice) or thing is None:
        return True
    return isinstance(thing, enum.Enum) or _is_record(thing)


def _is_record(thing: Any) -> bool:
    """A game may be a dataclass too, but is then no value."""
    python_class = type(thing)
    if hasattr(python_class, "canonical") and hasattr(python_class, "move_name"):
        return False
    is_value = dataclasses.is_dataclass(python_class) or has_own_ways(python_class)
    return (
        is_value and not issubclass(python_class, Fraction | dict | list | set)
    ) or is_named_tuple(python_class)


def is_frozen(thing: Any) -> bool:
    """Whether a value can never change, so that one copy can serve wherever it is made."""
    if type(thing) in (*NUMBERS, bool, str, range) or thing is None or isinstance(thing, enum.Enum):
        return True
    if isinstance(thing, UnionType):  # such as `int | str`, for `isinstance`
        return True
    if isinstance(thing, tuple | frozenset):
        return all(map(is_frozen, thing))
    options = getattr(type(thing), "__dataclass_params__", None)
    if _is_record(thing) and options and options.frozen and options.eq:
        return all(is_frozen(getattr(thing, each.name)) for each in dataclasses.fields(thing))
    return False


def _header(kind: int, size: int, class_number: int = values.PLAIN) -> Ref:
    return literal(size << 32 | class_number << 16 | kind)


class Constants:
    """The constants of one module."""

    def __init__(self, classes: Classes) -> None:
        self._classes = classes
        self._lines: list[str] = []
        self._words: dict[Any, Ref] = {}  # by the object's id; or for a string, by itself
        self._kept: list[Any] = []  # so that no id is used again
        self._size = 0
        # Sets and dicts are filled on loading, each after those within it: a routine and its words.
        self.to_fill: list[tuple[Callable[..., Any], list[Ref]]] = []

    def word_for(self, thing: Any) -> Ref:
        if type(thing) is int and values.LEAST_SMALL <= thing <= values.MOST_SMALL:
            return literal(thing << 1 | 1)
        if type(thing) is str and len(thing) == 1:
            return literal(ord(thing) << 3 | values.CHARACTER)
        if not is_data(thing) or thing is None or isinstance(thing, bool | enum.Enum):
            return literal(self._classes.word_for(thing))
        key = thing if type(thing) is str else id(thing)
        if key not in self._words:
            symbol = f"@constant{len(self._words)}"
            self._words[key] = f"ptrtoint (ptr {symbol} to i64)"
            self._kept.append(thing)
            self._define(symbol, thing, self._words[key])
        return self._words[key]

    def _define(self, symbol: str, thing: Any, word: Ref) -> None:
        python_class = type(thing)
        if python_class in NUMBERS:
            self._add(symbol, self._number(thing))
        elif python_class in SEQUENCES:
            if len(thing) > MOST_WORDS or getattr(thing, "maxlen", None) is not None:
                raise DeclinedError(f"a constant {python_class.__name__} that is long or bounded")
            self._add_items(symbol, *SEQUENCES[python_class], thing)
        elif python_class in SETS:
            members, layout = layout_of(thing)
            self._add_table(symbol, _header(SETS[python_class], len(thing)))
            self._fill(sets.fill_constant_set, word, members, layout)
        elif python_class in DICTS:
            self._add_table(symbol, _header(values.DICT, len(thing), DICTS[python_class]))
            self._fill(dicts.fill_constant_dict, word, (*thing,), (*thing.values(),))
        else:
            shape = self._classes.layout_of(python_class)
            if getattr(thing, "__dict__", {}).keys() - {*shape.fields, *dir(python_class)}:
                raise DeclinedError(f"a {python_class.__name__} with attributes set from outside")
            fields = (getattr(thing, name, UNSET) for name in shape.fields)
            self._add_items(symbol, shape.kind, shape.number, fields)

    def _number(self, number: Any) -> list[Ref]:
        if isinstance(number, Fraction):
            parts = map(self.word_for, number.as_integer_ratio())
            return [_header(values.FRACTION, 0), *parts]
        if isinstance(number, float):
            if math.isnan(number):
                raise DeclinedError("a float that is not a number")
            return [
                _header(values.FLOAT, 0),
                literal(*struct.unpack("q", struct.pack("d", number))),
            ]
        limbs = max((number if number > 0 else ~number).bit_length() // 64 + 1, 2)
        return [_header(values.BIG, limbs), *(literal(number >> 64 * n) for n in range(limbs))]

    def _add_items(self, symbol: str, kind: int, class_number: int, items: Iterable[Any]) -> None:
        words = list(map(self.word_for, items))
        address = f"ptrtoint (ptr getelementptr (i64, ptr {symbol}, i64 3) to i64)"
        head = [_header(kind, len(words), class_number), address, literal(len(words))]
        self._add(symbol, head + words)

    def _add_table(self, symbol: str, header: Ref) -> None:
        self._add(symbol, [header, *["0"] * (TABLE_WORDS - 1)], "global")

    def _fill(self, routine: Callable[..., Any], target: Ref, *contents: Any) -> None:
        words = [target, *map(self.word_for, contents)]
        self.to_fill.append((routine, words))

    def _add(self, symbol: str, words: list[Ref], sort: str = "constant") -> None:
        self._size += len(words)
        if self._size > MOST_WORDS:
            raise DeclinedError(f"constants of more than {MOST_WORDS:,} items in all")
        listed = ", ".join(f"i64 {word}" for word in words)
        self._lines.append(f"{symbol} = internal {sort} [{len(words)} x i64] [{listed}], align 8")

    def text(self) -> str:
        """All the constants, and the tables of named values and of classes."""
        named = []
        for thing in self._classes.named:
            is_member = isinstance(thing, enum.Enum)
            stands_for = thing.value if is_member else int(thing is True)
            named.append(self.word_for(stands_for) if isinstance(thing, int | str) else "0")
            named.append(self.word_for(thing.name if is_member else ""))
        traits = ["0"] * (values.FIRST_USER_CLASS + len(self._classes.numbers))
        for layout in self._classes.layouts.values():
            traits[layout.number] = literal(layout.traits)
        self._add("@named", named)
        self._add("@classes", traits)
        return "\n".join(self._lines)
