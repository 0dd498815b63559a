"""A stable sort, by insertion for a few items and by merging for more.

It need not make the comparisons that Python would. If each key ends up at most the next, then all
of them are in one order, and any stable sort gives the same list. If not, as with sets, it fails.
"""

from firstmove.translation.runtime.comparing import at_most, less
from firstmove.translation.runtime.lists import reverse_words
from firstmove.translation.runtime.memory import allocate, changing
from firstmove.translation.runtime.values import NONE, are_small, items_of, size_of
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    copy_words,
    fail,
    inlined,
    load,
    store,
)

MOST_INSERTED = 12  # items that are sorted without merging


@apart
def sort_list(target: Value, keys: Value, reverse: bool) -> None:
    """Sort a list by a new list of as many keys, or by its own items if `keys` is None."""
    changing(target)
    size = size_of(target)
    values = items_of(target)
    order = values if keys == NONE else items_of(keys)
    if reverse:  # and again afterwards, so that equal items keep their order
        reverse_words(values, size)
        if order != values:
            reverse_words(order, size)
    _sort(order, values, size, allocate(size if size > MOST_INSERTED else 0))
    for index in range(1, size):
        low = load(order, index - 1)
        high = load(order, index)
        if not are_small(low, high) and not at_most(low, high):
            fail("a sort of values that are only partly in order")
    if reverse:
        reverse_words(values, size)


@inlined
def _comes_before(left: Value, right: Value) -> bool:
    is_before: bool = left < right if are_small(left, right) else less(left, right)
    return is_before


@apart
def _sort(keys: Address, values: Address, size: int, spare: Address) -> None:
    """Sort some keys, and move the values with them. The two may be one array."""
    if size <= MOST_INSERTED:
        _insert_each(keys, values, size)
        return
    half = size >> 1
    _sort(keys, values, half, spare)
    _sort(keys + 8 * half, values + 8 * half, size - half, spare)
    _merge_halves(keys, values, size, spare)


@inlined
def _insert_each(keys: Address, values: Address, size: int) -> None:
    for index in range(1, size):
        key = load(keys, index)
        value = load(values, index)
        place = index
        while place > 0 and _comes_before(key, load(keys, place - 1)):
            store(keys, place, load(keys, place - 1))
            store(values, place, load(values, place - 1))
            place -= 1
        store(keys, place, key)
        store(values, place, value)


@inlined
def _merge_halves(keys: Address, values: Address, size: int, spare: Address) -> None:
    """Merge two sorted halves. The keys and the values of the first wait in `spare`."""
    half = size >> 1
    copy_words(spare, keys, half)
    copy_words(spare + 8 * half, values, half)
    left = 0
    right = half
    while left < half:
        place = left + right - half
        if right < size and _comes_before(load(keys, right), load(spare, left)):
            store(keys, place, load(keys, right))
            store(values, place, load(values, right))
            right += 1
        else:
            store(keys, place, load(spare, left))
            store(values, place, load(spare, half + left))
            left += 1
