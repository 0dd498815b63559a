"""Shallow and deep copies, as the module `copy` makes them."""

from firstmove.translation.runtime import dicts, sets
from firstmove.translation.runtime.lists import as_deque
from firstmove.translation.runtime.memory import descending, take_step
from firstmove.translation.runtime.sequences import append, copied, is_deque, new_list, new_object
from firstmove.translation.runtime.values import (
    COPIES_ITSELF,
    DICT,
    FROZENSET,
    ITERATOR,
    LIST,
    NAMED,
    NONE,
    RECORD,
    SET,
    TUPLE,
    UNSET,
    class_of,
    is_character,
    is_object,
    is_small,
    item,
    items_of,
    kind_of,
    put,
    size_of,
    tag_of,
    traits_of,
)
from firstmove.translation.runtime.words import (
    Value,
    apart,
    copy_words,
    fail,
    load,
    named_table,
    routine,
)


@routine
def copy_of_list(items: Value) -> Value:
    """A copy of a list or a deque."""
    made = copied(LIST, items)
    return as_deque(made) if is_deque(items) else made


@routine
def _copy_of_fields(thing: Value) -> Value:
    """A copy of a tuple or a record, of the same class."""
    made = new_object(kind_of(thing), size_of(thing), class_of(thing))
    copy_words(items_of(made), items_of(thing), size_of(thing))
    return made


@apart
def shallow_copy(value: Value) -> Value:
    _check_is_copied(value)
    kind = kind_of(value)
    if kind == LIST:
        return copy_of_list(value)
    if kind == RECORD:
        return _copy_of_fields(value)
    if kind == SET:
        return sets.copy_of(value)
    if kind == DICT:
        return dicts.copy_of(value)
    return value


@routine
def _empty_like(table: Value) -> Value:
    made = dicts.copy_of(table)
    dicts.clear_dict(made)
    return made


@routine
def _check_is_copied(value: Value) -> None:
    """Fail for what Python would copy in a way of its own."""
    kind = kind_of(value)
    if kind == ITERATOR or (kind in (TUPLE, RECORD) and traits_of(value) & COPIES_ITSELF):
        fail("a copy of an iterator, or of an object with its own way of copying")
    if tag_of(value) == NAMED and value not in (NONE, UNSET):
        name = load(named_table(), 2 * (value >> 32) + 1)
        if is_object(name) and size_of(name) == 0:  # so it is no member of an enum
            fail("a copy of an object that is known only by name")


@routine
def deep_copy(value: Value) -> Value:
    return _deep_copy(value, new_list(0))


@apart
def _deep_copy(value: Value, done: Value) -> Value:
    """`done` lists each object so far and then its copy, so that what is shared stays shared."""
    _check_is_copied(value)
    kind = kind_of(value)
    if kind not in (TUPLE, LIST, RECORD, SET, FROZENSET, DICT):
        return value
    descending()
    if kind == TUPLE:
        return _deep_copy_of_tuple(value, done)
    for index in range(0, size_of(done), 2):
        take_step()
        if item(done, index) == value:
            return item(done, index + 1)
    if kind in (SET, FROZENSET):
        return _deep_copy_of_set(value, done)
    made = _empty_like(value) if kind == DICT else shallow_copy(value)
    append(done, value)
    append(done, made)
    if kind == DICT:
        keys, values = dicts.keys_of(value), dicts.values_of(value)
        for index in range(size_of(value)):
            key = _deep_copy(item(keys, index), done)
            dicts.set_value(made, key, _deep_copy(item(values, index), done))
    else:
        _copy_each_item(made, done)
    return made


@routine
def _copy_each_item(made: Value, done: Value) -> None:
    for index in range(size_of(made)):
        each = item(made, index)
        if not (is_small(each) or is_character(each) or each == NONE):
            put(made, index, _deep_copy(each, done))


@routine
def _deep_copy_of_tuple(value: Value, done: Value) -> Value:
    take_step()
    made = _copy_of_fields(value)
    _copy_each_item(made, done)
    return made


@routine
def _deep_copy_of_set(value: Value, done: Value) -> Value:
    """Python adds the members one by one, so their order may differ from the original's."""
    made = sets.set_of(kind_of(value), _deep_copy_of_tuple(sets.members_of(value), done))
    append(done, value)
    append(done, made)
    return made
