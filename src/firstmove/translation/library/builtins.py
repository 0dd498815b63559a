"""The built-ins that go through iterables.

Each `yield` copies the body of the loop that takes its values, so a generator here has one on each
path that can be left once its arguments are known.
"""

from collections.abc import Iterator
from typing import Any

from firstmove.translation.library.registry import (
    MISSING,
    collected,
    is_generator,
    is_lazy,
    is_spelt_out,
    stands_for,
)
from firstmove.translation.runtime.iterators import elements, for_looping, iterator_over, next_of
from firstmove.translation.runtime.lists import tuple_from
from firstmove.translation.runtime.sequences import as_tuple, index_word
from firstmove.translation.runtime.sorting import sort_list
from firstmove.translation.runtime.stepping import (
    backward_source,
    first_number,
    next_row,
    number_after,
    step_back,
    step_through,
)
from firstmove.translation.runtime.values import MOST_ITEMS, size_of
from firstmove.translation.runtime.words import fail


@stands_for(list)
def list_of(iterable: Any = (), /) -> list[Any]:
    return collected(iterable)


@stands_for(tuple)
def tuple_of(iterable: Any = (), /) -> Any:
    if is_lazy(iterable):
        return as_tuple(collected(iterable))
    return tuple_from(elements(iterable))


@stands_for(any)
def any_of(iterable: Any, /) -> bool:
    for each in iterable:  # noqa: SIM110
        if each:
            return True
    return False


@stands_for(all)
def all_of(iterable: Any, /) -> bool:
    for each in iterable:  # noqa: SIM110
        if not each:
            return False
    return True


# Order.


@stands_for(min)
def least(*arguments: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(*arguments, key=key, default=default, is_greatest=False)


@stands_for(max)
def greatest(*arguments: Any, key: Any = None, default: Any = MISSING) -> Any:
    return _extreme(*arguments, key=key, default=default, is_greatest=True)


def _extreme(*arguments: Any, key: Any, default: Any, is_greatest: bool) -> Any:
    if is_spelt_out(arguments) and len(arguments) == 1:
        return _first_best(arguments[0], key, default, is_greatest)
    if default is not MISSING and len(arguments) != 1:
        fail("`min` or `max` with a default and several values")
    if not is_spelt_out(arguments):
        choices = arguments[0] if len(arguments) == 1 else arguments
        return _first_best(choices, key, default, is_greatest)
    if len(arguments) == 2 and key is None:
        first, second = arguments
        return second if _beats(second, first, is_greatest) else first
    return _first_best(arguments, key, default, is_greatest)


def _beats(challenger: Any, holder: Any, is_greatest: bool) -> Any:
    return challenger > holder if is_greatest else challenger < holder


def _first_best(choices: Any, key: Any, default: Any, is_greatest: bool) -> Any:
    best = default
    best_score = MISSING
    for choice in choices:
        score = choice if key is None else key(choice)
        if best_score is MISSING or _beats(score, best_score, is_greatest):
            best = choice
            best_score = score
    if best is MISSING:
        raise ValueError("`min` or `max` of nothing")
    return best


@stands_for(sorted)
def in_order(iterable: Any, /, *, key: Any = None, reverse: Any = False) -> list[Any]:
    items = collected(iterable)
    sort_by(items, key, reverse)
    return items


def sort_by(items: list[Any], key: Any, reverse: Any) -> None:
    """Sort a list that the key cannot reach."""
    keys = None if key is None else [key(each) for each in items]
    sort_list(items, keys, index_word(reverse) != 0)


@stands_for(reversed)
def backwards(sequence: Any, /) -> Iterator[Any]:
    source = backward_source(sequence)
    return _backwards_from(source, size_of(source) - 1)


def _backwards_from(source: Any, last: int) -> Iterator[Any]:
    for index in range(last, -2 - MOST_ITEMS, -1):
        each = step_back(source, index, MISSING)
        if each is MISSING:
            return
        yield each


# Going through in step.


@stands_for(enumerate)
def numbered(iterable: Any, start: Any = 0) -> Iterator[Any]:
    number = first_number(start)
    for each in iterable:
        yield number, each
        number = number_after(number)


@stands_for(zip)
def zipped(*iterables: Any, strict: Any = False) -> Iterator[Any]:
    if not (is_spelt_out(iterables) and len(iterables) == 2):
        return _rows(*iterables, strict=strict)
    first, second = iterables
    if is_lazy(second) and not is_generator(first):
        return _pairs_led_by_second(first, second, strict)
    return _pairs_led_by_first(first, second, strict)


def _pairs_led_by_first(first: Any, second: Any, strict: Any) -> Iterator[Any]:
    source = for_looping(second)
    index = 0
    for left in first:
        right = step_through(source, index, MISSING)
        if right is MISSING:
            _check_lengths(strict)
            return
        index = number_after(index)
        yield left, right
    if strict and step_through(source, index, MISSING) is not MISSING:
        _check_lengths(strict)


def _pairs_led_by_second(first: Any, second: Any, strict: Any) -> Iterator[Any]:
    """The second may be endless. As in Python, each of the first is taken before its partner."""
    source = for_looping(first)
    index = 0
    left = step_through(source, index, MISSING)
    if left is MISSING and not strict:
        return
    for right in second:
        if left is MISSING:
            _check_lengths(strict)
        yield left, right
        index = number_after(index)
        left = step_through(source, index, MISSING)
        if left is MISSING and not strict:
            return
    if left is not MISSING:
        _check_lengths(strict)


def _check_lengths(strict: Any) -> None:
    if strict:
        fail("a strict `zip` of different lengths")


def _rows(*iterables: Any, strict: Any) -> Iterator[Any]:
    sources = [for_looping(iterable) for iterable in iterables]
    index = 0
    while True:
        row = next_row(sources, index, strict)
        if row is None:
            return
        index = number_after(index)
        yield row


@stands_for(map)
def mapped(function: Any, /, *iterables: Any) -> Iterator[Any]:
    if is_spelt_out(iterables) and len(iterables) == 1:
        for each in iterables[0]:
            yield function(each)
    elif is_spelt_out(iterables) and len(iterables) == 2:
        for left, right in zipped(*iterables):
            yield function(left, right)
    else:
        if len(iterables) == 0:
            fail("`map` with nothing to go through")
        for row in zipped(*iterables):
            yield function(*row)


@stands_for(filter)
def filtered(function: Any, iterable: Any, /) -> Iterator[Any]:
    for each in iterable:
        if each if function is None else function(each):
            yield each


@stands_for(iter)
def iterator(iterable: Any, /) -> Any:
    return iterator_over(iterable)


@stands_for(next)
def following(source: Any, default: Any = MISSING, /) -> Any:
    if is_generator(source):
        for each in source:
            return each
        found = default
    else:
        found = next_of(source, default)
    if found is MISSING:
        raise StopIteration("`next` of an iterator that is used up")
    return found
