"""Most of `itertools`, and `functools.reduce`. See builtins.py on the cost of each `yield`."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

from firstmove.translation.library.builtins import tuple_of, zipped
from firstmove.translation.library.registry import MISSING, is_spelt_out, stands_for
from firstmove.translation.runtime import choices
from firstmove.translation.runtime.iterators import iterator_over
from firstmove.translation.runtime.sequences import index_word
from firstmove.translation.runtime.stepping import next_group, next_padded_row, spoil
from firstmove.translation.runtime.values import BIG, FLOAT, FRACTION, MOST_SMALL, is_small, kind_of
from firstmove.translation.runtime.words import fail


def _size(count: Any) -> int:
    size = index_word(count)
    if size < 0:
        fail("a negative count")
    return size


# Choices. Pairs are by far the most common, and need no tuple.


@stands_for(itertools.product)
def product(*iterables: Any, repeat: Any = MISSING) -> Iterator[Any]:
    if is_spelt_out(iterables) and len(iterables) == 2 and repeat is MISSING:
        return _all_pairs(tuple_of(iterables[0]), tuple_of(iterables[1]))
    times = 1 if repeat is MISSING else _size(repeat)
    pools = [tuple_of(iterable) for iterable in iterables] if times else []
    return _all_rows(pools * times)


def _all_pairs(lefts: Any, rights: Any) -> Iterator[Any]:
    for left in lefts:
        for right in rights:
            yield left, right


def _all_rows(pools: Any) -> Iterator[Any]:
    places = choices.first_places(len(pools), 0)
    has_more = choices.are_all_stocked(pools)
    while has_more:
        yield choices.one_from_each(pools, places)
        has_more = choices.next_in_product(places, pools)


@stands_for(itertools.permutations)
def permutations(iterable: Any, r: Any = None) -> Iterator[Any]:
    pool = tuple_of(iterable)
    return _orders(pool, len(pool) if r is None else _size(r))


def _orders(pool: Any, size: int) -> Iterator[Any]:
    places = choices.first_places(len(pool), 1)
    has_more = size <= len(pool)
    while has_more:
        yield choices.chosen(pool, places, size)
        has_more = choices.next_permutation(places, size)


@stands_for(itertools.combinations)
def combinations(iterable: Any, r: Any) -> Iterator[Any]:
    return _rising_choices(tuple_of(iterable), _size(r), 1)


@stands_for(itertools.combinations_with_replacement)
def combinations_with_replacement(iterable: Any, r: Any) -> Iterator[Any]:
    return _rising_choices(tuple_of(iterable), _size(r), 0)


def _rising_choices(pool: Any, size: int, gap: int) -> Iterator[Any]:
    """Each way to choose from a pool, where each place is at least `gap` past the last."""
    places = choices.first_places(size, gap)
    has_more = size == 0 or (size - 1) * gap < len(pool)
    while has_more:
        yield choices.chosen(pool, places, size)
        has_more = choices.next_combination(places, len(pool), gap)


# Endless ones.


@stands_for(itertools.count)
def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    if not (_is_plain_number(start) and _is_plain_number(step)):
        fail("a `count` of what is not a plain number")
    number = start
    while True:
        yield number
        number = number + step


def _is_plain_number(value: Any) -> bool:
    return is_small(value) or kind_of(value) in (BIG, FLOAT, FRACTION)


@stands_for(itertools.cycle)
def cycle(iterable: Any, /) -> Iterator[Any]:
    seen = []
    for each in iterable:
        seen.append(each)
        yield each
    while seen:
        yield from seen


@stands_for(itertools.repeat)
def repeat(object: Any, times: Any = MISSING) -> Iterator[Any]:
    left = MOST_SMALL if times is MISSING else index_word(times)
    while left > 0:
        left -= 1
        yield object


# Parts of one iterable.


@stands_for(itertools.islice)
def islice(iterable: Any, first: Any, last: Any = MISSING, step: Any = None, /) -> Iterator[Any]:
    start = None if last is MISSING else first
    stop = first if last is MISSING else last
    wanted = 0 if start is None else _size(start)
    end = MOST_SMALL if stop is None else _size(stop)
    stride = 1 if step is None else _size(step)
    if stride == 0:
        fail("a slice with a step of zero")
    taken = max(wanted, end)  # Python uses up this many, whatever it gives
    if taken == 0:
        return
    for index, each in enumerate(iterable):
        if index == wanted and index < end:
            wanted += stride
            yield each
        if index + 1 == taken:
            return


@stands_for(itertools.takewhile)
def takewhile(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    for each in iterable:
        if not predicate(each):
            return
        yield each


@stands_for(itertools.dropwhile)
def dropwhile(predicate: Any, iterable: Any, /) -> Iterator[Any]:
    has_started = False
    for each in iterable:
        if has_started or not predicate(each):
            has_started = True
            yield each


@stands_for(itertools.filterfalse)
def filterfalse(function: Any, iterable: Any, /) -> Iterator[Any]:
    for each in iterable:
        if not (each if function is None else function(each)):
            yield each


@stands_for(itertools.compress)
def compress(data: Any, selectors: Any) -> Iterator[Any]:
    for each, is_selected in zipped(data, selectors):
        if is_selected:
            yield each


@stands_for(itertools.pairwise)
def pairwise(iterable: Any, /) -> Iterator[Any]:
    previous = MISSING
    for each in iterable:
        if previous is not MISSING:
            yield previous, each
        previous = each


@stands_for(itertools.groupby)
def groupby(iterable: Any, key: Any = None) -> Iterator[Any]:
    """All the keys are worked out first, which fails if Python might have found others."""
    keyed = iterator_over((each if key is None else key(each), each) for each in iterable)
    while True:
        found = next_group(keyed)
        if found is None:
            return
        yield found
        spoil(found[1])


# Several iterables as one.


@stands_for(itertools.chain)
def chain(*iterables: Any) -> Iterator[Any]:
    for iterable in iterables:
        yield from iterable


@stands_for(itertools.chain.from_iterable)
def chain_from_iterable(iterables: Any, /) -> Iterator[Any]:
    for iterable in iterables:
        yield from iterable


@stands_for(itertools.zip_longest)
def zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    iterators = [iterator_over(iterable) for iterable in iterables]
    while True:
        row = next_padded_row(iterators, fillvalue)
        if row is None:
            return
        yield row


# Functions of the items.


@stands_for(itertools.starmap)
def starmap(function: Any, iterable: Any, /) -> Iterator[Any]:
    for arguments in iterable:
        yield function(*arguments)


@stands_for(itertools.accumulate)
def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = MISSING
    if initial is not None:
        total = initial
        yield total
    for each in iterable:
        if total is MISSING:
            total = each
        elif func is None:
            total = total + each
        else:
            total = func(total, each)
        yield total


@stands_for(functools.reduce)
def reduce(function: Any, iterable: Any, initial: Any = MISSING, /) -> Any:
    total = initial
    for each in iterable:
        total = each if total is MISSING else function(total, each)
    if total is MISSING:
        fail("`reduce` of nothing")
    return total
