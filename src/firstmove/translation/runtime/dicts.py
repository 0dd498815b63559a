"""Dicts, with defaultdict. What only a Counter does is in counters.py.

A dict has an entry for each key that was ever added, in that order, in three arrays: of keys, of
values and of hashes. A deleted entry keeps its key, and has NOTHING as its value. An index, which
is a hash table with four slots for each entry, holds the entries' numbers plus 1.
"""

from firstmove.translation.runtime import comparing, counters, hashing, iterators, sequences, sets
from firstmove.translation.runtime.memory import allocate, changing, descending, is_new
from firstmove.translation.runtime.values import (
    COUNTER,
    DEFAULT_DICT,
    DICT,
    ITERATOR,
    LIST,
    MOST_ITEMS,
    NOTHING,
    PLAIN,
    TUPLE,
    WATCHED,
    class_of,
    header,
    item,
    kind_of,
    put,
    set_size,
    size_of,
    small,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    clear_words,
    copy_words,
    fail,
    inlined,
    leading_zeros,
    load,
    load_half,
    rare,
    routine,
    shifted_down,
    store,
    store_half,
)

ADD, SUBTRACT, OR, AND = range(4)

# The words of a dict, after its header.
KEYS, VALUES, INDEX = 1, 2, 3  # addresses in one block, which has the hashes after the values
CAPACITY = 4  # in entries. It is a power of two
ENTRY_COUNT = 5  # with those that are deleted
VERSION = 6
DEFAULT = 7  # what a defaultdict's factory gives, or NOTHING
DICT_WORDS = 8

LEAST_CAPACITY = 8
WORDS_FOR_ENTRY = 5  # with its share of the index
NO_KEY = "a key that is not there"


@inlined
def is_dict(value: Value) -> bool:
    return kind_of(value) == DICT


@inlined
def is_plain_dict(value: Value) -> bool:
    return is_dict(value) and class_of(value) == PLAIN


@inlined
def is_counter(value: Value) -> bool:
    return is_dict(value) and class_of(value) == COUNTER


@inlined
def is_default_dict(value: Value) -> bool:
    return is_dict(value) and class_of(value) == DEFAULT_DICT


@inlined
def version_of(table: Value) -> int:
    version: int = load(table, VERSION)
    return version


# Entries.


@inlined
def count_entries(table: Value) -> int:
    count: int = load(table, ENTRY_COUNT)
    return count


@inlined
def entry_key(table: Value, entry: int) -> Value:
    return load(load(table, KEYS), entry)


@inlined
def entry_value(table: Value, entry: int) -> Value:
    return load(load(table, VALUES), entry)


@inlined
def is_in_use(table: Value, entry: int) -> bool:
    is_there: bool = entry_value(table, entry) != NOTHING
    return is_there


@inlined
def _hashes(table: Value) -> Address:
    hashes: Address = load(table, VALUES) + 8 * load(table, CAPACITY)
    return hashes


@inlined
def _note_change(table: Value, more: int) -> None:
    store(table, 0, load(table, 0) + (more << 32))
    store(table, VERSION, load(table, VERSION) + 1)


@inlined
def _give_block(table: Value, capacity: int) -> None:
    """Give a dict new arrays, of which not even the index is cleared."""
    block = allocate(WORDS_FOR_ENTRY * capacity)
    store(table, KEYS, block)
    store(table, VALUES, block + 8 * capacity)
    store(table, INDEX, block + 24 * capacity)
    store(table, CAPACITY, capacity)


@inlined
def _empty_out(table: Value, room: int) -> None:
    """Give a dict room for at least so many entries, and none in use."""
    if room > MOST_ITEMS:
        fail("a very large dict")
    capacity = shifted_down(-1, leading_zeros(max(room, LEAST_CAPACITY) - 1)) + 1
    _give_block(table, capacity)
    clear_words(load(table, INDEX), 2 * capacity)
    store(table, ENTRY_COUNT, 0)
    set_size(table, 0)


@inlined
def _first_slot(table: Value, hashed: int) -> int:
    slot: int = shifted_down(hashed, leading_zeros(load(table, CAPACITY)) - 1)
    return slot


@inlined
def _next_slot(table: Value, slot: int) -> int:
    following: int = slot + 1 & 4 * load(table, CAPACITY) - 1
    return following


@inlined
def _find(table: Value, hashed: int, key: Value) -> int:
    """The number of a key's entry. If it has none, `~slot` for the slot where that would go."""
    slot = _first_slot(table, hashed)
    while True:
        entry: int = load_half(load(table, INDEX), slot) - 1
        if entry < 0:
            return ~slot
        is_likely = load(_hashes(table), entry) == hashed and is_in_use(table, entry)
        if is_likely and hashing.are_same_key(entry_key(table, entry), key):
            return entry
        slot = _next_slot(table, slot)


@inlined
def _append(table: Value, slot: int, hashed: int, key: Value, value: Value) -> None:
    entry = count_entries(table)
    store(load(table, KEYS), entry, key)
    store(load(table, VALUES), entry, value)
    store(_hashes(table), entry, hashed)
    store_half(load(table, INDEX), slot, entry + 1)
    store(table, ENTRY_COUNT, entry + 1)
    _note_change(table, 1)


@apart
def _grow(table: Value) -> None:
    """Move the entries that are in use to arrays with room for more."""
    keys = load(table, KEYS)
    values = load(table, VALUES)
    hashes = _hashes(table)
    count = count_entries(table)
    _empty_out(table, 3 * size_of(table) if count < 128 else 2 * size_of(table))
    for entry in range(count):
        if load(values, entry) != NOTHING:
            slot = _first_slot(table, load(hashes, entry))
            while load_half(load(table, INDEX), slot):
                slot = _next_slot(table, slot)
            _append(table, slot, load(hashes, entry), load(keys, entry), load(values, entry))


@inlined
def _entry_made_for(table: Value, key: Value, value: Value) -> int:
    """The number of a key's entry. If it had none, it now has one with this value."""
    changing(table)
    hashed = hashing.quick_hash(key)
    while True:
        entry = _find(table, hashed, key)
        if entry >= 0:
            return entry
        if count_entries(table) < load(table, CAPACITY):
            _append(table, ~entry, hashed, key, value)
            return count_entries(table) - 1
        _grow(table)


@inlined
def delete_entry(table: Value, entry: int) -> None:
    changing(table)
    store(load(table, VALUES), entry, NOTHING)
    _note_change(table, -1)


# One key.


@routine
def entry_for(table: Value, key: Value) -> int:
    """The number of a key's entry, or a negative number."""
    return _find(table, hashing.quick_hash(key), key)


@inlined
def value_or(table: Value, key: Value, default: Value) -> Value:
    entry = entry_for(table, key)
    return entry_value(table, entry) if entry >= 0 else default


@inlined
def look_up(table: Value, key: Value) -> Value:
    return value_or(table, key, NOTHING)


@routine
def value_at(table: Value, key: Value) -> Value:
    """What `table[key]` gives."""
    entry = entry_for(table, key)
    if entry >= 0:
        return entry_value(table, entry)
    return small(0) if class_of(table) == COUNTER else _made_by_default(table, key)


@apart
def set_value(table: Value, key: Value, value: Value) -> None:
    entry = _entry_made_for(table, key, value)
    store(load(table, VALUES), entry, value)


@apart
def place_for(table: Value, key: Value, default: Value) -> Address:
    """The address of a key's value, which is first set to a default if there is none."""
    entry = _entry_made_for(table, key, default)
    place: Address = load(table, VALUES) + 8 * entry
    return place


@inlined
def set_default(table: Value, key: Value, default: Value) -> Value:
    found = look_up(table, key)
    return found if found else load(place_for(table, key, default), 0)


@routine
def pop_or(table: Value, key: Value, default: Value) -> Value:
    entry = entry_for(table, key)
    if entry < 0:
        return default
    value = entry_value(table, entry)
    delete_entry(table, entry)
    return value


@inlined
def pop_value(table: Value, key: Value) -> Value:
    value = pop_or(table, key, NOTHING)
    if value == NOTHING:
        fail(NO_KEY)
    return value


@routine
def delete_key(table: Value, key: Value) -> None:
    if pop_or(table, key, NOTHING) == NOTHING and class_of(table) != COUNTER:
        fail(NO_KEY)


@routine
def last_key(table: Value) -> Value:
    if size_of(table) == 0:
        fail("a pop from an empty dict")
    entry = count_entries(table) - 1
    while not is_in_use(table, entry):
        entry -= 1
    return entry_key(table, entry)


# Whole dicts.


@inlined
def _without_arrays(class_number: int, default: Value) -> Value:
    made = allocate(DICT_WORDS)
    store(made, 0, header(DICT, 0, class_number))
    store(made, VERSION, 0)
    store(made, DEFAULT, default)
    return made


@routine
def new_of_class(class_number: int) -> Value:
    made = _without_arrays(class_number, NOTHING)
    _empty_out(made, 0)
    return made


@inlined
def new_dict() -> Value:
    return new_of_class(PLAIN)


@routine
def _copy_entries(table: Value, source: Value) -> None:
    capacity = load(source, CAPACITY)
    _give_block(table, capacity)
    copy_words(load(table, KEYS), load(source, KEYS), WORDS_FOR_ENTRY * capacity)
    store(table, ENTRY_COUNT, count_entries(source))
    _note_change(table, size_of(source))


@routine
def copy_of(table: Value) -> Value:
    made = _without_arrays(class_of(table), load(table, DEFAULT))
    _copy_entries(made, table)
    return made


@routine
def clear_dict(table: Value) -> None:
    changing(table)
    _empty_out(table, 0)
    _note_change(table, 0)


@rare
def fill_constant_dict(target: Value, keys: Value, values: Value) -> None:
    """Give a constant its entries. A defaultdict gets no factory, as it cannot change."""
    made = new_dict()
    for index in range(size_of(keys)):
        set_value(made, item(keys, index), item(values, index))
    copy_words(target + 8, made + 8, DICT_WORDS - 1)


@inlined
def set_pair(table: Value, pair: Value) -> None:
    both = pair if kind_of(pair) == TUPLE else iterators.elements(pair)
    if size_of(both) != 2:
        fail("a dict made from what is not a pair")
    set_value(table, item(both, 0), item(both, 1))


@apart
def update_with(table: Value, other: Value) -> None:
    """Set the keys of a dict, or of an iterable of pairs."""
    changing(table)
    if is_dict(other) and size_of(table) == 0 and other != table:
        _copy_entries(table, other)
    elif is_dict(other):
        for entry in range(count_entries(other)):
            if is_in_use(other, entry):
                set_value(table, entry_key(other, entry), entry_value(other, entry))
    else:
        pairs = elements_to_add(table, other)
        if size_of(table) == 0 and size_of(pairs) > load(table, CAPACITY):
            _empty_out(table, size_of(pairs) + 1)
        for index in range(size_of(pairs)):
            set_pair(table, item(pairs, index))


@inlined
def elements_to_add(table: Value, iterable: Value) -> Value:
    """All that an iterable gives, unless that could depend on what is added meanwhile."""
    if kind_of(iterable) == ITERATOR and load(table, 0) & WATCHED:
        fail("a change to something that a stored generator goes through")
    return iterators.elements(iterable)


@routine
def _in_use(table: Value, array: Address) -> Value:
    """A new tuple of what one of a dict's arrays has for the entries that are in use."""
    listed = sequences.new_sequence(TUPLE, size_of(table))
    index = 0
    for entry in range(count_entries(table)):
        if is_in_use(table, entry):
            put(listed, index, load(array, entry))
            index += 1
    return listed


@inlined
def keys_of(table: Value) -> Value:
    return _in_use(table, load(table, KEYS))


@inlined
def values_of(table: Value) -> Value:
    return _in_use(table, load(table, VALUES))


@apart
def dicts_equal(left: Value, right: Value) -> bool:
    descending()
    if is_counter(left) and is_counter(right):
        return counters.are_equal(left, right)
    if size_of(left) != size_of(right):
        return False
    for entry in range(count_entries(left)):
        if is_in_use(left, entry):
            found = look_up(right, entry_key(left, entry))
            if found == NOTHING or not comparing.equal(entry_value(left, entry), found):
                return False
    return True


@apart
def combine(operation: int, left: Value, right: Value) -> Value:
    if is_counter(left) and is_counter(right):
        return counters.combined(operation, left, right)
    is_left_first = is_default_dict(left) or (is_plain_dict(left) and not is_default_dict(right))
    if operation != OR or not is_left_first or not is_dict(right):
        fail("an operator that these dicts do not have")
    made = copy_of(left)
    update_with(made, right)
    return made


@apart
def combine_in_place(operation: int, left: Value, right: Value) -> Value:
    if is_counter(left) and is_dict(right):
        counters.combine_into(operation, left, right)
    elif operation == OR and is_dict(left) and not is_counter(left):
        update_with(left, right)
    else:
        fail("an operator that these dicts do not have")
    return left


# A defaultdict's factory is called once, ahead. Each missing key gets a copy of what it gave.


@routine
def new_default_dict(default: Value) -> Value:
    is_empty_table = (sets.is_set(default) or is_dict(default)) and size_of(default) == 0
    if sequences.is_list(default) and is_new(default):
        for index in range(size_of(default)):
            hashing.hash_of(item(default, index))  # which fails unless copies can share it
    elif not is_empty_table or not is_new(default):
        hashing.hash_of(default)
    made = new_of_class(DEFAULT_DICT)
    store(made, DEFAULT, default)
    return made


@apart
def _made_by_default(table: Value, key: Value) -> Value:
    value = load(table, DEFAULT)
    if value == NOTHING:
        fail(NO_KEY)
    if kind_of(value) == LIST:
        value = sequences.copied(LIST, value)
    elif sets.is_set(value):
        value = sets.new_set()
    elif is_dict(value):
        value = copy_of(value)
    set_value(table, key, value)
    return value
