"""Searching, cutting and building strings."""

from firstmove.translation.runtime.values import (
    STRING,
    is_character,
    item,
    kind_of,
    plain,
    size_of,
)
from firstmove.translation.runtime.words import Value, fail, inlined, routine


@inlined
def _size(string: Value) -> int:
    if is_character(string):
        return 1
    if kind_of(string) != STRING:
        fail("another value where a string belongs")
    return size_of(string)


@inlined
def _at(string: Value, index: int) -> Value:
    return string if is_character(string) else item(string, index)


@routine
def has_part(whole: Value, part: Value) -> bool:
    """Whether `part in whole`."""
    whole = plain(whole)
    part = plain(part)
    size = _size(part)
    for start in range(_size(whole) - size + 1):
        index = 0
        while index < size and _at(whole, start + index) == _at(part, index):
            index += 1
        if index == size:
            return True
    return False
