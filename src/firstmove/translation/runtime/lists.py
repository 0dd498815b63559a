"""What changes a list or a deque, and what searches any sequence."""

from firstmove.translation.runtime.comparing import equal
from firstmove.translation.runtime.memory import changing
from firstmove.translation.runtime.sequences import (
    CAPACITY,
    append,
    copied,
    extend,
    index_word,
    is_list,
    is_string,
    new_list,
    reserve,
    steps_between,
)
from firstmove.translation.runtime.values import (
    DEQUE,
    LIST,
    NONE,
    PLAIN,
    RANGE,
    STRING,
    TUPLE,
    class_of,
    header,
    is_sequence,
    item,
    items_of,
    kind_of,
    put,
    set_size,
    size_of,
    tag_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    copy_words,
    fail,
    inlined,
    is_below,
    load,
    remainder,
    routine,
    store,
)

ITEMS = 1  # the word that holds their address
MOST_COUNTED = 8  # items, by `in`


@inlined
def is_list_or_deque(value: Value) -> bool:
    return kind_of(value) == LIST


@inlined
def is_range(value: Value) -> bool:
    return kind_of(value) == RANGE


@inlined
def is_searchable(value: Value) -> bool:
    """Whether it is a tuple, a list, a deque or a range, all of which have `count` and `index`."""
    return is_sequence(value) and kind_of(value) != STRING


@inlined
def is_indexed(value: Value) -> bool:
    return is_sequence(value) or is_string(value)


@inlined
def tuple_from(sequence: Value) -> Value:
    """A plain tuple of a sequence's items."""
    if kind_of(sequence) == TUPLE and class_of(sequence) == PLAIN:
        return sequence
    return copied(TUPLE, sequence)


# Searching.


@inlined
def _may_equal_another(value: Value) -> bool:
    """Whether it is an object, or stands for another value. Two others are equal only if same."""
    return tag_of(value) & 3 == 0


@routine
def count_of(sequence: Value, wanted: Value) -> int:
    """How many items equal a value."""
    count = 0
    is_doubtful = _may_equal_another(wanted)
    for index in range(size_of(sequence)):  # with no branch, as the cells of a board are random
        count += item(sequence, index) == wanted
        is_doubtful |= _may_equal_another(item(sequence, index))
    return _count_slowly(sequence, wanted) if is_doubtful else count


@apart
def _count_slowly(sequence: Value, wanted: Value) -> int:
    count = 0
    for index in range(size_of(sequence)):
        count += equal(item(sequence, index), wanted)
    return count


@apart
def holds(sequence: Value, wanted: Value) -> bool:
    """What `in` gives. In a short sequence, it is quicker to count than to stop at the first."""
    if size_of(sequence) <= MOST_COUNTED and not _may_equal_another(wanted):
        return count_of(sequence, wanted) > 0
    index = 0
    while index < size_of(sequence) and not equal(item(sequence, index), wanted):
        index += 1
    return index < size_of(sequence)


@routine
def index_of(sequence: Value, wanted: Value, start: int, stop: int) -> int:
    """Where a value first comes, between the bounds of a slice."""
    size = size_of(sequence)
    index = _within(start, size, 0)
    stop = _within(stop, size, 0)
    while index < stop and not equal(item(sequence, index), wanted):
        index += 1
    if index >= stop:
        fail("a search for an item that is not there")
    return index


# Slices.


@inlined
def _within(bound: int, size: int, lowest: int) -> int:
    """A slice's bound, counted from the front. `lowest` is 0, or -1 for a slice that runs back."""
    return max(bound + size, lowest) if bound < 0 else min(bound, size + lowest)


@routine
def _step_of(target: Value, step: Value) -> int:
    """The step of a slice that is about to be changed."""
    if not is_list(target):
        fail("a change to a slice of what is not a list")
    changing(target)
    stride = 1 if step == NONE else index_word(step)
    if stride == 0:
        fail("a slice with a step of zero")
    return stride


@routine
def _first_of(target: Value, start: Value, stride: int) -> int:
    if start == NONE:
        return 0 if stride > 0 else size_of(target) - 1
    return _within(index_word(start), size_of(target), 0 if stride > 0 else -1)


@routine
def _length_of(target: Value, first: int, stop: Value, stride: int) -> int:
    last = size_of(target) if stride > 0 else -1
    if stop != NONE:
        last = _within(index_word(stop), size_of(target), 0 if stride > 0 else -1)
    return steps_between(first, last, stride)


@routine
def _resize_stretch(target: Value, first: int, length: int, new_length: int) -> None:
    """Move the items after a stretch of a list, so that the stretch has a new length."""
    size = size_of(target)
    if new_length == length:
        return
    if new_length > length:
        reserve(target, size + new_length - length)
    stretch = items_of(target) + 8 * first
    copy_words(stretch + 8 * new_length, stretch + 8 * length, size - first - length)
    set_size(target, size + new_length - length)


@apart
def set_slice(target: Value, start: Value, stop: Value, step: Value, sequence: Value) -> None:
    """Do `target[start:stop:step] = sequence`."""
    stride = _step_of(target, step)
    first = _first_of(target, start, stride)
    length = _length_of(target, first, stop, stride)
    if sequence == target:
        sequence = copied(TUPLE, sequence)
    if stride == 1:
        _resize_stretch(target, first, length, size_of(sequence))
    elif length != size_of(sequence):
        fail("a slice with a step that is given the wrong number of items")
    for index in range(size_of(sequence)):
        put(target, first + index * stride, item(sequence, index))


@apart
def delete_slice(target: Value, start: Value, stop: Value, step: Value) -> None:
    """Do `del target[start:stop:step]`."""
    stride = _step_of(target, step)
    first = _first_of(target, start, stride)
    left = _length_of(target, first, stop, stride)
    if stride < 0:
        first += (left - 1) * stride
        stride = -stride
    kept = 0
    for index in range(size_of(target)):
        if left > 0 and index == first:
            first += stride
            left -= 1
        else:
            put(target, kept, item(target, index))
            kept += 1
    set_size(target, kept)


# Single items.


@inlined
def append_item(target: Value, value: Value) -> None:
    changing(target)
    append(target, value)


@routine
def pop_item(target: Value, index: int) -> Value:
    """Take an item out of a list or a deque, and give it."""
    changing(target)
    size = size_of(target)
    if index < 0:
        index += size
    if not is_below(index, size):
        fail("an index out of range")
    taken = item(target, index)
    if index == size - 1:
        set_size(target, index)
    elif index == 0:  # the list gives up its first word, so that a queue is quick
        store(target, ITEMS, items_of(target) + 8)
        store(target, CAPACITY, load(target, CAPACITY) - 1)
        set_size(target, size - 1)
    else:
        _resize_stretch(target, index, 1, 0)
    return taken


@routine
def delete_item(target: Value, index: Value) -> None:
    """Do `del target[index]`."""
    if not is_list_or_deque(target):
        fail("a deletion from what is not a list or a dict")
    pop_item(target, index_word(index))


@routine
def insert_item(target: Value, index: int, value: Value) -> None:
    changing(target)
    place = _within(index, size_of(target), 0)
    _resize_stretch(target, place, 0, 1)
    put(target, place, value)


# Whole lists.


@routine
def extend_list(target: Value, sequence: Value) -> None:
    """Add a sequence's items to the end of a list, which may be that very sequence."""
    changing(target)
    extend(target, sequence)


@routine
def clear_list(target: Value) -> None:
    changing(target)
    set_size(target, 0)


@routine
def reverse_words(words: Address, count: int) -> None:
    for low in range(count >> 1):
        high = count - 1 - low
        word = load(words, low)
        store(words, low, load(words, high))
        store(words, high, word)


@routine
def reverse_list(target: Value) -> None:
    changing(target)
    reverse_words(items_of(target), size_of(target))


@apart
def rotate_deque(target: Value, places: int) -> None:
    """Move every item some places to the right, and round the end."""
    changing(target)
    size = size_of(target)
    if size > 1:
        moved = remainder(remainder(places, size) + size, size)
        reverse_words(items_of(target), size)
        reverse_words(items_of(target), moved)
        reverse_words(items_of(target) + 8 * moved, size - moved)


@inlined
def as_deque(fresh: Value) -> Value:
    """Make a deque of a list that nobody else holds."""
    store(fresh, 0, header(LIST, size_of(fresh), DEQUE))
    return fresh


@routine
def take_items(target: Value) -> Value:
    """Move a list's items to a new list, and leave it empty, as Python does while it sorts."""
    changing(target)
    taken = new_list(0)
    _move_items(target, taken)
    set_size(target, 0)
    store(target, CAPACITY, 0)
    return taken


@routine
def give_items_back(target: Value, taken: Value) -> None:
    """Undo `take_items`."""
    if load(target, CAPACITY) != 0:
        fail("a list that is changed while it is sorted")
    changing(target)
    _move_items(taken, target)


@inlined
def _move_items(source: Value, target: Value) -> None:
    store(target, ITEMS, items_of(source))
    store(target, CAPACITY, load(source, CAPACITY))
    set_size(target, size_of(source))
