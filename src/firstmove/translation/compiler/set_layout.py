"""Where the members of a constant set lie in its table.

A set's order, and that of each set made from it, depends on the size of its table and on its
dummies. Python shows neither, so they are read from the object itself.
"""

import ctypes
import dataclasses
import enum
import numbers
import sys
from collections.abc import Iterator
from typing import Any

from firstmove.basics import hash_seed
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.runtime.set_tables import DUMMY


class SetEntry(ctypes.Structure):
    """A slot of CPython's table, as its header setobject.h declares it."""

    _fields_ = (("key", ctypes.c_void_p), ("hash", ctypes.c_ssize_t))


class SetBody(ctypes.Structure):
    """What follows the head of a set's object."""

    _fields_ = (
        ("fill", ctypes.c_ssize_t),
        ("used", ctypes.c_ssize_t),
        ("mask", ctypes.c_ssize_t),
        ("table", ctypes.POINTER(SetEntry)),
    )


def layout_of(members: set[Any] | frozenset[Any]) -> tuple[tuple[Any, ...], tuple[int, ...]]:
    """A set's members, and a layout: its table's mask, each member's slot, and each dummy's.

    If another process would have them in other slots, they are sorted and the layout is empty.
    """
    parts = [part for member in members for part in _hashed_parts(member)]
    if not all(map(_has_lasting_hash, parts)):
        return tuple(sorted(members, key=_spelling)), ()
    body = SetBody.from_address(id(members) + object.__basicsize__)
    if body.used != len(members):
        raise DeclinedError("a set, which this Python lays out in an unknown way")
    taken = [slot for slot in range(body.mask + 1) if body.table[slot].key]
    dummies_last = sorted(taken, key=lambda slot: body.table[slot].hash == DUMMY)
    return tuple(members), (body.mask, *dummies_last)


def _inner(thing: Any) -> list[Any] | None:
    """The values from whose hashes a value's own is made, if it is made so."""
    if isinstance(thing, tuple | frozenset):
        return list(thing)
    python_class: Any = type(thing)
    if python_class.__hash__ is not object.__hash__ and dataclasses.is_dataclass(python_class):
        return [getattr(thing, field.name) for field in dataclasses.fields(thing) if field.compare]
    return None


def _hashed_parts(thing: Any) -> Iterator[Any]:
    inner = _inner(thing)
    if isinstance(thing, range) or (inner is None and dataclasses.is_dataclass(type(thing))):
        raise DeclinedError(f"a set that holds a {type(thing).__name__}")
    if inner is None:
        yield thing
    for each in inner or ():
        yield from _hashed_parts(each)


def _has_lasting_hash(thing: Any) -> bool:
    if isinstance(thing, numbers.Real):
        return True
    if thing is None:
        return sys.version_info >= (3, 12)
    return isinstance(thing, str | enum.Enum) and hash_seed.is_set()


def _spelling(thing: Any) -> str:
    """A text for sorting by, which has no address in it and no set's order."""
    inner = _inner(thing)
    if inner is not None:
        spellings = list(map(_spelling, inner))
        return f"{type(thing)}{sorted(spellings) if isinstance(thing, frozenset) else spellings}"
    if isinstance(thing, numbers.Real | str | enum.Enum):
        return repr(thing)
    return getattr(thing, "__qualname__", type(thing).__qualname__)
