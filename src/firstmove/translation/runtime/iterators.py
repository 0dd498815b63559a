"""Going through values. A sequence is read in place, and anything else through an iterator.

An iterator holds a sequence of all that it will give, and a stamp by which it can tell that Python
would have given something else: the version of its set or dict, or the changes so far if it is a
generator that was run early.
"""

from firstmove.translation.runtime import dicts, sets
from firstmove.translation.runtime.memory import allocate, descending, is_new, take_step
from firstmove.translation.runtime.sequences import (
    characters_of,
    is_deque,
    is_string,
    new_sequence,
)
from firstmove.translation.runtime.values import (
    BY_IDENTITY,
    CACHED,
    DICT,
    FROZENSET,
    HASHABLE,
    ITERATOR,
    LIST,
    NOTHING,
    PLAIN,
    RECORD,
    SET,
    TUPLE,
    VIEW,
    WATCHED,
    class_of,
    header,
    is_object,
    is_plain_sequence,
    is_sequence,
    item,
    items_of,
    kind_of,
    size_of,
    traits_of,
)
from firstmove.translation.runtime.words import (
    Value,
    apart,
    copy_words,
    fail,
    inlined,
    is_below,
    likely,
    load,
    routine,
    state,
    store,
)

# An iterator's words, after its header and the address of its items.
SOURCE, POSITION, OWNER, STAMP, TAKER = range(2, 7)
WORDS = 7
UNCHANGING = -1  # in place of a stamp


@inlined
def is_iterator(value: Value) -> bool:
    return kind_of(value) == ITERATOR and class_of(value) == PLAIN


@inlined
def is_view(value: Value) -> bool:
    """Whether it is such as `dict.items()` gives: an iterator that each loop gets a copy of."""
    return kind_of(value) == ITERATOR and class_of(value) == VIEW


@routine
def _new_iterator(source: Value, owner: Value, stamp: int, class_number: int) -> Value:
    made = allocate(WORDS)
    store(made, 0, header(ITERATOR, 0, class_number))
    store(made, SOURCE, source)
    store(made, POSITION, 0)
    store(made, OWNER, owner)
    store(made, STAMP, stamp)
    store(made, TAKER, 0)
    return made


@inlined
def _stamp_of(owner: Value) -> int:
    if owner == NOTHING:
        changes: int = state.changes
        return changes
    return sets.version_of(owner) if kind_of(owner) == SET else dicts.version_of(owner)


@inlined
def _source_of(iterator: Value) -> Value:
    stamp = load(iterator, STAMP)
    if stamp != UNCHANGING and stamp != _stamp_of(load(iterator, OWNER)):
        fail("a change to something that a loop or a stored generator goes through")
    return load(iterator, SOURCE)


@inlined
def _claim(iterator: Value) -> None:
    """A generator that is run early may use up an older iterator, but then nothing else may."""
    taker = load(iterator, TAKER)
    is_of_this_call = is_below(iterator - state.call_floor, state.end - state.call_floor)
    if not is_of_this_call or (taker and taker != state.floor):
        fail("an iterator that a stored generator shares")
    if not is_new(iterator):
        store(iterator, TAKER, state.floor)


@apart
def iterator_over(value: Value) -> Value:
    """What `iter` gives."""
    kind = kind_of(value)
    if is_view(value):
        return _new_iterator(load(value, SOURCE), NOTHING, load(value, STAMP), PLAIN)
    if kind == ITERATOR:
        return value
    source = elements(value)
    if is_deque(value) and is_new(value):  # it has no version, but any change to it is noted
        store(value, 0, load(value, 0) | WATCHED)
        return _new_iterator(source, NOTHING, state.changes, PLAIN)
    if kind in (SET, DICT) and is_new(value):
        return _new_iterator(source, value, _stamp_of(value), PLAIN)
    return _new_iterator(source, NOTHING, UNCHANGING, PLAIN)


@routine
def next_of(iterator: Value, default: Value) -> Value:
    """What `next` gives."""
    if not is_iterator(iterator):
        fail("something else where it needed an iterator")
    _claim(iterator)
    source, position = _source_of(iterator), load(iterator, POSITION)
    if position >= size_of(source):
        _use_up(iterator)
        return default
    store(iterator, POSITION, position + 1)
    return item(source, position)


@inlined
def _use_up(iterator: Value) -> None:
    store(iterator, POSITION, 2**40)  # even if its list grows
    store(iterator, STAMP, UNCHANGING)


@inlined
def elements(value: Value) -> Value:
    """A sequence of all that a value gives now. An iterator is used up."""
    return value if likely(is_sequence(value)) else _elements(value)


@apart
def _elements(value: Value) -> Value:
    kind = kind_of(value)
    if kind in (SET, FROZENSET):
        return sets.members_of(value)
    if kind == DICT:
        return dicts.keys_of(value)
    if is_string(value):
        return characters_of(value)
    if kind != ITERATOR:
        fail("a value that cannot be gone through")
    source = _source_of(value)
    if is_view(value):
        return source
    _claim(value)
    position = min(load(value, POSITION), size_of(source))
    rest = new_sequence(TUPLE, size_of(source) - position)
    copy_words(items_of(rest), items_of(source) + 8 * position, size_of(rest))
    _use_up(value)
    return rest


@inlined
def check_iterable(value: Value) -> None:
    if not likely(is_sequence(value)):
        _check_iterable(value)


@apart
def _check_iterable(value: Value) -> None:
    if kind_of(value) not in (SET, FROZENSET, DICT, ITERATOR) and not is_string(value):
        fail("a value that cannot be gone through")


@inlined
def for_looping(value: Value) -> Value:
    """What a loop asks `has_next` of."""
    return value if likely(is_plain_sequence(value)) else _for_looping(value)


@apart
def _for_looping(value: Value) -> Value:
    may_change = kind_of(value) not in (TUPLE, FROZENSET) and is_object(value) and is_new(value)
    return iterator_over(value) if may_change or kind_of(value) == ITERATOR else elements(value)


@inlined
def has_next(source: Value, index: int) -> bool:
    """Whether a loop goes on. If so, `item(source, index)` is its next value."""
    if likely(index < size_of(source)):
        return True
    return load(source, 0) & 255 == ITERATOR and _advance(source, index)


@apart
def _advance(iterator: Value, index: int) -> bool:
    """An iterator's size is 0, and it points its items so that the next one is at the index."""
    if next_of(iterator, NOTHING) == NOTHING:
        return False
    store(
        iterator, 1, items_of(load(iterator, SOURCE)) + 8 * (load(iterator, POSITION) - 1 - index)
    )
    return True


# Generators that are run early. See `run_early` in compiler/boxing.py.


@inlined
def watch(value: Value) -> bool:
    """Mark all that can change within a value, and say whether there is any."""
    return _mark(value, WATCHED)


@inlined
def mark_as_cached(value: Value) -> None:
    """A cached function is run afresh each time, so its result must never change."""
    _mark(value, CACHED)


@inlined
def _mark(value: Value, mark: int) -> bool:
    return is_object(value) and is_new(value) and _mark_within(value, mark)


@apart
def _mark_within(value: Value, mark: int) -> bool:
    descending()
    take_step()
    kind = kind_of(value)
    if kind == ITERATOR:
        if mark == CACHED:
            fail("a cached generator, which Python would use up")
        owner = load(value, OWNER)
        is_owned = owner != NOTHING and _mark(owner, mark)
        return _mark(load(value, SOURCE), mark) or is_owned or load(value, STAMP) != UNCHANGING
    may_change = kind in (LIST, SET, DICT)
    if kind == RECORD:
        may_change = traits_of(value) & (HASHABLE | BY_IDENTITY) != HASHABLE
    if may_change:
        store(value, 0, load(value, 0) | mark)
    if kind in (TUPLE, LIST, RECORD, DICT):
        within = dicts.values_of(value) if kind == DICT else value
        for index in range(size_of(within)):
            may_change |= _mark(item(within, index), mark)
    return may_change


@inlined
def begin_early() -> int:
    """From here, only what is made afterwards can be changed. Gives what `end_early` needs."""
    floor: int = state.floor
    state.floor = state.top
    return floor


@inlined
def end_early(floor: int, items: Value, may_change: bool, is_a_view: bool) -> Value:
    state.floor = floor
    stamp = state.changes if may_change else UNCHANGING
    return _new_iterator(items, NOTHING, stamp, VIEW if is_a_view else PLAIN)
