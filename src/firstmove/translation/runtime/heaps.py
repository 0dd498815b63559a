"""Heaps, which make the same comparisons as `heapq`, and so leave a list in the same order."""

from firstmove.translation.runtime.comparing import less
from firstmove.translation.runtime.lists import pop_item
from firstmove.translation.runtime.memory import changing
from firstmove.translation.runtime.sequences import append, is_list
from firstmove.translation.runtime.values import item, put, size_of
from firstmove.translation.runtime.words import Value, apart, fail, routine


@routine
def _changing_heap(heap: Value) -> None:
    if not is_list(heap):
        fail("a heap that is not a list")
    changing(heap)


@apart
def _rise(heap: Value, place: int, top: int, value: Value) -> None:
    """Put a value at a vacant place, or as far above it as it belongs, up to `top`."""
    while place > top and less(value, item(heap, (place - 1) >> 1)):
        put(heap, place, item(heap, (place - 1) >> 1))
        place = (place - 1) >> 1
    put(heap, place, value)


@apart
def _sink(heap: Value, top: int, value: Value) -> None:
    """Fill a vacant place from below, down to a leaf, and let a value rise from there."""
    place = top
    while 2 * place + 1 < size_of(heap):
        child = 2 * place + 1
        if child + 1 < size_of(heap) and not less(item(heap, child), item(heap, child + 1)):
            child += 1
        put(heap, place, item(heap, child))
        place = child
    _rise(heap, place, top, value)


@routine
def push(heap: Value, value: Value) -> None:
    _changing_heap(heap)
    append(heap, value)
    _rise(heap, size_of(heap) - 1, 0, value)


@routine
def pop(heap: Value) -> Value:
    _changing_heap(heap)
    last = pop_item(heap, -1)
    return replace_least(heap, last) if size_of(heap) > 0 else last


@routine
def replace_least(heap: Value, value: Value) -> Value:
    _changing_heap(heap)
    if size_of(heap) == 0:
        fail("an index out of range")
    least = item(heap, 0)
    _sink(heap, 0, value)
    return least


@routine
def push_then_pop(heap: Value, value: Value) -> Value:
    _changing_heap(heap)
    if size_of(heap) > 0 and less(item(heap, 0), value):
        return replace_least(heap, value)
    return value


@routine
def make_heap(items: Value) -> None:
    _changing_heap(items)
    for place in range((size_of(items) >> 1) - 1, -1, -1):
        _sink(items, place, item(items, place))
