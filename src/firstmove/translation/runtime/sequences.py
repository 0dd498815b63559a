"""Tuples, lists, strings and ranges. A list has its capacity in its third word."""

from firstmove.translation.runtime.memory import allocate
from firstmove.translation.runtime.values import (
    DEQUE,
    LIST,
    MOST_ITEMS,
    PLAIN,
    RANGE,
    STRING,
    TUPLE,
    class_of,
    header,
    is_character,
    is_sequence,
    is_small,
    item,
    items_of,
    kind_of,
    plain,
    put,
    set_size,
    size_of,
    small,
    word_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    copy_words,
    fail,
    inlined,
    is_below,
    likely,
    load,
    quotient,
    remainder,
    routine,
    state,
    store,
)

CAPACITY = 2  # the word that holds it
LEAST_CAPACITY = 8
FEW_WORDS = 16


@inlined
def is_tuple(value: Value) -> bool:
    return kind_of(value) == TUPLE


@inlined
def is_list(value: Value) -> bool:
    return kind_of(value) == LIST and class_of(value) == PLAIN


@inlined
def is_deque(value: Value) -> bool:
    return kind_of(value) == LIST and class_of(value) == DEQUE


@inlined
def is_string(value: Value) -> bool:
    value = plain(value)
    return is_character(value) or kind_of(value) == STRING


@inlined
def index_word(value: Value) -> int:
    """A small integer, or what stands for one, as a bare word."""
    if not likely(is_small(value)):
        value = plain(value)
        if not is_small(value):
            fail("something else where it needed an integer")
    return word_of(value)


@inlined
def _check_fits(size: int) -> None:
    if is_below(MOST_ITEMS, size):
        fail("a very long sequence")


@inlined
def new_object(kind: int, size: int, class_number: int) -> Value:
    """A sequence or a record whose items follow it, and are not filled yet."""
    _check_fits(size)
    made = allocate(2 + size)
    store(made, 0, header(kind, size, class_number))
    store(made, 1, made + 16)
    return made


@inlined
def fill(made: Value, index: int, value: Value) -> None:
    """Write an item of what `new_object` has just given."""
    store(made, 2 + index, value)


@inlined
def new_sequence(kind: int, size: int) -> Value:
    """A sequence of any kind, whose items are not filled yet."""
    return new_list(size) if kind == LIST else new_object(kind, size, PLAIN)


@inlined
def new_list(size: int) -> Value:
    """A list whose items are not filled yet."""
    _check_fits(size)
    capacity = max(size, LEAST_CAPACITY)
    made = allocate(3 + capacity)
    store(made, 0, header(LIST, size, PLAIN))
    store(made, 1, made + 24)
    store(made, CAPACITY, capacity)
    return made


@inlined
def reserve(target: Value, size: int) -> None:
    """Make room in a list for so many items in all."""
    if not likely(size <= load(target, CAPACITY)):
        _grow(target, size)


@apart
def _grow(target: Value, size: int) -> None:
    _check_fits(size)
    capacity = load(target, CAPACITY)
    larger = max(size, 2 * capacity + 16)
    if items_of(target) + 8 * capacity == state.top:  # nothing lies after it
        allocate(larger - capacity)
    else:
        items = allocate(larger)
        copy_apart(items, items_of(target), size_of(target))
        store(target, 1, items)
    store(target, CAPACITY, larger)


@inlined
def append(target: Value, value: Value) -> None:
    """Add to a list. If translated code may hold it, `changing` must come first."""
    size = size_of(target)
    reserve(target, size + 1)
    store(target, 0, load(target, 0) + (1 << 32))
    put(target, size, value)


@routine
def extend(target: Value, sequence: Value) -> None:
    """As `append`, for all of a sequence's items."""
    size, more = size_of(target), size_of(sequence)
    reserve(target, size + more)
    copy_apart(items_of(target) + 8 * size, items_of(sequence), more)
    set_size(target, size + more)


@inlined
def _copy_items(target: Address, sequence: Value) -> None:
    copy_apart(target, items_of(sequence), size_of(sequence))


@inlined
def copy_apart(target: Address, source: Address, count: int) -> None:
    """Copy some words to a stretch that they do not overlap.

    A few go one by one, since the C library's wide reads stall on words that were just written.
    """
    if count > FEW_WORDS:
        copy_words(target, source, count)
    else:
        for index in range(count):
            store(target, index, load(source, index))


@routine
def copied(kind: int, sequence: Value) -> Value:
    made = new_sequence(kind, size_of(sequence))
    _copy_items(items_of(made), sequence)
    return made


@routine
def joined(kind: int, left: Value, right: Value) -> Value:
    made = new_sequence(kind, size_of(left) + size_of(right))
    _copy_items(items_of(made), left)
    _copy_items(items_of(made) + 8 * size_of(left), right)
    return made


@routine
def repeated(sequence: Value, times: int) -> Value:
    size = size_of(sequence)
    times = max(times, 0) if size else 0
    _check_fits(times)
    made = new_sequence(kind_of(sequence), size * times)
    for turn in range(times):
        _copy_items(items_of(made) + 8 * size * turn, sequence)
    return made


@inlined
def _sharing(kind: int, items: Address, size: int) -> Value:
    made = allocate(2)
    store(made, 0, header(kind, size, PLAIN))
    store(made, 1, items)
    return made


@inlined
def part_of(sequence: Value, start: int, size: int) -> Value:
    """Some of a tuple's, a string's or a range's items, which are not copied."""
    return _sharing(kind_of(sequence), items_of(sequence) + 8 * start, size)


@routine
def list_of_part(sequence: Value, start: int, size: int) -> Value:
    """A new list of some of a sequence's items."""
    made = new_list(size)
    copy_apart(items_of(made), items_of(sequence) + 8 * start, size)
    return made


@inlined
def as_tuple(source: Value) -> Value:
    """A list that nothing else holds, turned into a tuple."""
    store(source, 0, header(TUPLE, size_of(source), PLAIN))
    return source


@inlined
def as_string(characters: Value) -> Value:
    """The string of a sequence's characters, which must not change afterwards."""
    if size_of(characters) == 1:
        return item(characters, 0)
    if kind_of(characters) == STRING:
        return characters
    return _sharing(STRING, items_of(characters), size_of(characters))


@routine
def characters_of(string: Value) -> Value:
    """A string as a sequence, even if it is a lone character. Pass that on only by `as_string`."""
    string = plain(string)
    if is_character(string):
        made = new_object(STRING, 1, PLAIN)
        fill(made, 0, string)
        return made
    if kind_of(string) != STRING:
        fail("something else where it needed a string")
    return string


# Unpacking.


@inlined
def check_size(sequence: Value, size: int) -> None:
    if size_of(sequence) != size:
        fail("the wrong number of values to unpack")


@routine
def middle_of(sequence: Value, before: int, after: int) -> Value:
    """A list of all but so many items at each end, for a starred target."""
    size = size_of(sequence) - before - after
    if size < 0:
        fail("the wrong number of values to unpack")
    made = new_list(size)
    copy_apart(items_of(made), items_of(sequence) + 8 * before, size)
    return made


@routine
def with_defaults(arguments: Value, defaults: Value, size: int) -> Value:
    """Some arguments, and as many of the last defaults as bring them to a size."""
    missing = size - size_of(arguments)
    if missing <= 0 or missing > size_of(defaults):
        return arguments
    return joined(TUPLE, arguments, part_of(defaults, size_of(defaults) - missing, missing))


@inlined
def size_for_pattern(value: Value) -> int:
    """The size of what a pattern such as `[a, b]` can match, or else -1."""
    return size_of(value) if is_sequence(value) and kind_of(value) != STRING else -1


@inlined
def item_from_end(sequence: Value, places: int) -> Value:
    return item(sequence, size_of(sequence) - places)


# Ranges, by their bare start, stop and step.


@inlined
def check_step(step: int) -> None:
    if step == 0:
        fail("a step of zero")


@inlined
def is_short_of(number: int, stop: int, step: int) -> bool:
    return number < stop if step > 0 else number > stop


@inlined
def steps_between(start: int, stop: int, step: int) -> int:
    """The length of a range."""
    if not is_short_of(start, stop, step):
        return 0
    further: int = quotient(stop - start - (1 if step > 0 else -1), step)
    return further + 1


@routine
def new_range(start: int, stop: int, step: int) -> Value:
    made = new_object(RANGE, steps_between(start, stop, step), PLAIN)
    for index in range(size_of(made)):
        fill(made, index, small(start + index * step))
    return made


@inlined
def is_in_range(value: Value, start: int, stop: int, step: int) -> bool:
    number = index_word(value)
    if is_short_of(number, start, step) or not is_short_of(number, stop, step):
        return False
    return not remainder(number - start, step)
