"""What a Counter does beyond a dict. A key that it lacks has a count of 0."""

from firstmove.translation.runtime import comparing, dicts, numbers
from firstmove.translation.runtime.values import (
    COUNTER,
    NONE,
    is_small,
    item,
    size_of,
    small,
)
from firstmove.translation.runtime.words import (
    Value,
    apart,
    inlined,
    load,
    routine,
    store,
    sum_overflows,
)

ZERO = 1  # the integer, as a value


@routine
def count_key(counter: Value, key: Value, step: int) -> None:
    place = dicts.place_for(counter, key, ZERO)
    count = load(place, 0)
    is_quick = is_small(count) and not sum_overflows(count, 2 * step)
    store(place, 0, count + 2 * step if is_quick else numbers.add(count, small(step)))


@apart
def count_all(counter: Value, source: Value, step: int) -> None:
    """Add a dict's counts or an iterable's items if the step is 1. If it is -1, subtract them."""
    if source == NONE:
        return
    if not dicts.is_dict(source):
        keys = dicts.elements_to_add(counter, source)
        for index in range(size_of(keys)):
            count_key(counter, item(keys, index), step)
    elif step > 0 and size_of(counter) == 0:
        dicts.update_with(counter, source)
    else:
        _change_counts(dicts.ADD if step > 0 else dicts.SUBTRACT, counter, source)


@inlined
def _count_of(counter: Value, key: Value) -> Value:
    return dicts.value_or(counter, key, ZERO)


@inlined
def _is_positive(count: Value) -> bool:
    return comparing.less(ZERO, count)


@routine
def _change_counts(operation: int, counter: Value, other: Value) -> None:
    for entry in range(dicts.count_entries(other)):
        if dicts.is_in_use(other, entry):
            key = dicts.entry_key(other, entry)
            count = _result(operation, _count_of(counter, key), dicts.entry_value(other, entry))
            if operation != dicts.OR or count != _count_of(counter, key):
                dicts.set_value(counter, key, count)


@apart
def _result(operation: int, count: Value, other: Value) -> Value:
    """Of two equal counts, such as 1 and True, CPython's choice is kept."""
    if operation == dicts.ADD:
        return numbers.add(count, other)
    if operation == dicts.SUBTRACT:
        return numbers.subtract(count, other)
    is_less = comparing.less(count, other)
    return other if is_less == (operation == dicts.OR) else count


@apart
def combined(operation: int, left: Value, right: Value) -> Value:
    made = dicts.new_of_class(COUNTER)
    for entry in range(dicts.count_entries(left)):
        if dicts.is_in_use(left, entry):
            key = dicts.entry_key(left, entry)
            count = _result(operation, dicts.entry_value(left, entry), _count_of(right, key))
            if _is_positive(count):
                dicts.set_value(made, key, count)
    for entry in range(0 if operation == dicts.AND else dicts.count_entries(right)):
        key = dicts.entry_key(right, entry)
        if dicts.is_in_use(right, entry) and dicts.entry_for(left, key) < 0:
            count = dicts.entry_value(right, entry)
            if operation == dicts.SUBTRACT:
                count = numbers.subtract(ZERO, count)
            if _is_positive(count):
                dicts.set_value(made, key, count)
    return made


@apart
def combine_into(operation: int, counter: Value, other: Value) -> None:
    if operation != dicts.AND:
        _change_counts(operation, counter, other)
    for entry in range(dicts.count_entries(counter)):
        if dicts.is_in_use(counter, entry):
            key = dicts.entry_key(counter, entry)
            count = dicts.entry_value(counter, entry)
            if operation == dicts.AND:
                count = _result(operation, dicts.value_at(other, key), count)
                dicts.set_value(counter, key, count)
            if not _is_positive(count):
                dicts.delete_entry(counter, entry)


@routine
def with_sign(operation: int, counter: Value) -> Value:
    """`+counter` or `-counter`, for the operation ADD or SUBTRACT."""
    return combined(operation, dicts.new_of_class(COUNTER), counter)


@apart
def _agree(counter: Value, other: Value, relation: int) -> bool:
    """Whether each count is at most (-1), equal to (0) or at least (1) another's."""
    for entry in range(dicts.count_entries(counter)):
        if dicts.is_in_use(counter, entry):
            own = dicts.entry_value(counter, entry)
            others = _count_of(other, dicts.entry_key(counter, entry))
            if relation == 0:
                holds = comparing.equal(own, others)
            elif relation < 0:
                holds = comparing.at_most(own, others)
            else:
                holds = comparing.at_most(others, own)
            if not holds:
                return False
    return True


@inlined
def are_equal(left: Value, right: Value) -> bool:
    return _agree(left, right, 0) and _agree(right, left, 0)


@inlined
def is_at_most(left: Value, right: Value) -> bool:
    return _agree(left, right, -1) and _agree(right, left, 1)
