"""The methods of lists, tuples, ranges and deques, and the modules that work on lists."""

import bisect
import collections
import copy
import heapq
from typing import Any

from firstmove.translation.library.builtins import in_order, sort_by
from firstmove.translation.library.registry import (
    INSTANCE_TESTS,
    MISSING,
    collected,
    is_lazy,
    method,
    stands_for,
)
from firstmove.translation.runtime import copying, heaps
from firstmove.translation.runtime.iterators import elements
from firstmove.translation.runtime.lists import (
    append_item,
    as_deque,
    clear_list,
    count_of,
    extend_list,
    give_items_back,
    index_of,
    insert_item,
    is_indexed,
    is_list_or_deque,
    is_range,
    is_searchable,
    pop_item,
    reverse_list,
    rotate_deque,
    take_items,
)
from firstmove.translation.runtime.sequences import (
    index_word,
    is_deque,
    is_list,
    is_tuple,
)
from firstmove.translation.runtime.sorting import sort_list
from firstmove.translation.runtime.values import MOST_ITEMS
from firstmove.translation.runtime.words import fail

INSTANCE_TESTS.update({tuple: is_tuple, list: is_list, range: is_range})
INSTANCE_TESTS[collections.deque] = is_deque


# Any sequence.


@method("count", of=is_searchable)
def count(sequence: Any, wanted: Any, /) -> int:
    return count_of(sequence, wanted)


@method("index", of=is_searchable)
def index(sequence: Any, wanted: Any, start: Any = MISSING, stop: Any = MOST_ITEMS, /) -> int:
    if start is MISSING:
        return index_of(sequence, wanted, 0, MOST_ITEMS)
    if is_range(sequence):
        fail("a range's `index` with bounds")
    return index_of(sequence, wanted, index_word(start), index_word(stop))


@method("__getitem__", of=is_indexed)
def get_item(container: Any, key: Any, /) -> Any:
    return container[key]


@method("__contains__", of=is_indexed)
def has_item(container: Any, value: Any, /) -> bool:
    return value in container


# Lists and deques.


@method("append", of=is_list_or_deque)
def append(items: Any, value: Any, /) -> None:
    append_item(items, value)


@method("extend", of=is_list_or_deque)
def extend(items: Any, iterable: Any, /) -> None:
    if is_lazy(iterable):
        for each in iterable:
            append_item(items, each)
    else:
        extend_list(items, elements(iterable))


@method("insert", of=is_list_or_deque)
def insert(items: Any, place: Any, value: Any, /) -> None:
    insert_item(items, index_word(place), value)


@method("pop", of=is_list_or_deque)
def pop(items: Any, place: Any = MISSING, /) -> Any:
    if place is MISSING:
        return pop_item(items, -1)
    if is_deque(items):
        fail("a deque's `pop` with an index")
    return pop_item(items, index_word(place))


@method("remove", of=is_list_or_deque)
def remove(items: Any, value: Any, /) -> None:
    pop_item(items, index_of(items, value, 0, MOST_ITEMS))


@method("clear", of=is_list_or_deque)
def clear(items: Any, /) -> None:
    clear_list(items)


@method("reverse", of=is_list_or_deque)
def reverse(items: Any, /) -> None:
    reverse_list(items)


@method("copy", of=is_list_or_deque)
def copy_items(items: Any, /) -> Any:
    return copying.copy_of_list(items)


@method("sort", of=is_list)
def sort(items: Any, /, *, key: Any = None, reverse: Any = False) -> None:
    if key is None:
        sort_list(items, None, index_word(reverse) != 0)
    else:  # to the key, the list looks empty
        taken = take_items(items)
        sort_by(taken, key, reverse)
        give_items_back(items, taken)


# Deques alone.


@stands_for(collections.deque)
def deque(iterable: Any = (), maxlen: Any = None) -> Any:
    if maxlen is not None:
        fail("a deque with a `maxlen`")
    return as_deque(collected(iterable))


@method("popleft", of=is_deque)
def pop_left(queue: Any, /) -> Any:
    return pop_item(queue, 0)


@method("appendleft", of=is_deque)
def append_left(queue: Any, value: Any, /) -> None:
    insert_item(queue, 0, value)


@method("extendleft", of=is_deque)
def extend_left(queue: Any, iterable: Any, /) -> None:
    for each in iterable if is_lazy(iterable) else collected(iterable):
        insert_item(queue, 0, each)


@method("rotate", of=is_deque)
def rotate(queue: Any, places: Any = 1, /) -> None:
    rotate_deque(queue, index_word(places))


# copy.


@stands_for(copy.copy)
def shallow_copy(x: Any) -> Any:
    return copying.shallow_copy(x)


@stands_for(copy.deepcopy)
def deep_copy(x: Any) -> Any:
    return copying.deep_copy(x)


# heapq.


@stands_for(heapq.heappush)
def heap_push(heap: Any, value: Any, /) -> None:
    heaps.push(heap, value)


@stands_for(heapq.heappop)
def heap_pop(heap: Any, /) -> Any:
    return heaps.pop(heap)


@stands_for(heapq.heapreplace)
def heap_replace(heap: Any, value: Any, /) -> Any:
    return heaps.replace_least(heap, value)


@stands_for(heapq.heappushpop)
def heap_push_pop(heap: Any, value: Any, /) -> Any:
    return heaps.push_then_pop(heap, value)


@stands_for(heapq.heapify)
def heapify(items: Any, /) -> None:
    heaps.make_heap(items)


@stands_for(heapq.nsmallest)
def smallest(n: Any, iterable: Any, key: Any = None) -> Any:
    return _first_in_order(n, iterable, key, False)


@stands_for(heapq.nlargest)
def largest(n: Any, iterable: Any, key: Any = None) -> Any:
    return _first_in_order(n, iterable, key, True)


def _first_in_order(wanted: Any, iterable: Any, key: Any, reverse: bool) -> Any:
    if index_word(wanted) < 1:  # Python would not go through it
        fail("`nsmallest` or `nlargest` of no items")
    return in_order(iterable, key=key, reverse=reverse)[:wanted]


# bisect.


@stands_for(bisect.bisect_left)
def bisect_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _place_for(a, x, _bounds(a, lo, hi), key, is_after=False)


@stands_for(bisect.bisect_right)
def bisect_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> int:
    return _place_for(a, x, _bounds(a, lo, hi), key, is_after=True)


@stands_for(bisect.insort_left)
def insort_left(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


@stands_for(bisect.insort_right)
def insort_right(a: Any, x: Any, lo: Any = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


def _bounds(sequence: Any, low: Any, high: Any) -> tuple[int, int]:
    first = index_word(low)
    last = len(sequence) if high is None else index_word(high)
    if first < 0 or last < 0 or not (is_searchable(sequence) or isinstance(sequence, str)):
        fail("a `bisect` of what is no sequence, or with a negative bound")
    return first, last


def _place_for(sequence: Any, value: Any, bounds: Any, key: Any, *, is_after: bool) -> int:
    """Where a value goes in a sorted sequence: before any that equal it, or after."""
    low: int = bounds[0]
    high = bounds[1]
    while low < high:
        middle = (low + high) >> 1
        other = sequence[middle] if key is None else key(sequence[middle])
        goes_later = not value < other if is_after else other < value
        if goes_later:
            low = middle + 1
        else:
            high = middle
    return low
