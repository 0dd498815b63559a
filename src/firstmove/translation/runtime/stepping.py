"""Taking items one at a time, for `zip`, `reversed` and `groupby`, which no one loop can feed.

A source is what `iterators.for_looping` gives: a sequence that is read in place, or an iterator.
"""

from firstmove.translation.runtime.comparing import equal
from firstmove.translation.runtime.iterators import (
    OWNER,
    POSITION,
    SOURCE,
    STAMP,
    elements,
    has_next,
    is_iterator,
    is_view,
    iterator_over,
    next_of,
)
from firstmove.translation.runtime.lists import reverse_words
from firstmove.translation.runtime.sequences import (
    append,
    as_tuple,
    copied,
    fill,
    index_word,
    is_deque,
    is_string,
    new_list,
    new_sequence,
)
from firstmove.translation.runtime.values import (
    DICT,
    NONE,
    NOTHING,
    TUPLE,
    is_sequence,
    item,
    items_of,
    kind_of,
    size_of,
    small,
    word_of,
)
from firstmove.translation.runtime.words import (
    Value,
    apart,
    fail,
    inlined,
    is_below,
    likely,
    load,
    routine,
    store,
)

SPOILT = -2  # a stamp that nothing has


@inlined
def first_number(start: Value) -> int:
    """Where a count starts. No loop can go on long enough to take it past the small integers."""
    if index_word(start) > 2**61:
        fail("a count from a huge number")
    return index_word(start)


@inlined
def number_after(number: Value) -> Value:
    """The next in such a count, with no checks."""
    return small(word_of(number) + 1)


@inlined
def step_through(source: Value, index: int, default: Value) -> Value:
    """A source's next item, when `index` of them have been taken."""
    return item(source, index) if has_next(source, index) else default


@routine
def next_row(sources: Value, index: int, is_strict: bool) -> Value:
    """A tuple of each source's next item, or None once any has run out."""
    row = new_sequence(TUPLE, size_of(sources))
    for column in range(size_of(sources)):
        each = step_through(item(sources, column), index, NOTHING)
        if each == NOTHING:
            if is_strict:
                _check_all_ended(sources, index, column)
            return NONE
        fill(row, column, each)
    return row if size_of(sources) > 0 else NONE


@apart
def _check_all_ended(sources: Value, index: int, first_ended: int) -> None:
    for column in range(1, size_of(sources)):
        if first_ended > 0 or has_next(item(sources, column), index):
            fail("a strict `zip` of different lengths")


@routine
def next_padded_row(iterators: Value, padding: Value) -> Value:
    """A tuple of each iterator's next item or else the padding, or None once all have run out."""
    row = new_sequence(TUPLE, size_of(iterators))
    has_any = False
    for column in range(size_of(iterators)):
        each = next_of(item(iterators, column), NOTHING)
        has_any |= each != NOTHING
        fill(row, column, padding if each == NOTHING else each)
    return row if has_any else NONE


@inlined
def backward_source(value: Value) -> Value:
    """What `step_back` reads: a sequence, or an iterator that has been turned round."""
    return value if likely(is_sequence(value) and not is_deque(value)) else _turned_round(value)


@apart
def _turned_round(value: Value) -> Value:
    if not (is_deque(value) or is_string(value) or is_view(value) or kind_of(value) == DICT):
        fail("a value that cannot be reversed")
    items = copied(TUPLE, elements(value))
    reverse_words(items_of(items), size_of(items))
    iterator = iterator_over(value)
    store(iterator, SOURCE, items)
    return iterator


@inlined
def step_back(source: Value, index: int, default: Value) -> Value:
    """A backward source's next item. The index starts just below `size_of(source)`."""
    if likely(is_below(index, size_of(source))):
        return item(source, index)
    return next_of(source, default) if is_iterator(source) else default


@routine
def next_group(keyed: Value) -> Value:
    """From an iterator over keys with their items, a key and an iterator over its run, or None."""
    first = next_of(keyed, NONE)
    if first == NONE:
        return NONE
    pairs = load(keyed, SOURCE)
    key = item(first, 0)
    members = new_list(0)
    append(members, item(first, 1))
    while load(keyed, POSITION) < size_of(pairs):
        if not equal(key, item(item(pairs, load(keyed, POSITION)), 0)):
            break
        append(members, item(next_of(keyed, NONE), 1))
    group = iterator_over(as_tuple(members))
    store(group, STAMP, load(keyed, STAMP))
    found = new_sequence(TUPLE, 2)
    fill(found, 0, key)
    fill(found, 1, group)
    return found


@inlined
def spoil(iterator: Value) -> None:
    """Make any further use of an iterator fail."""
    store(iterator, OWNER, NOTHING)
    store(iterator, STAMP, SPOILT)
