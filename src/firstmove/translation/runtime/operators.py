"""Python's operators, on values of any type.

Each is copied into its caller with its case for small integers. Everything else is one call away.
"""

from firstmove.translation.runtime import counters, dicts, iterators, lists, numbers, sets, strings
from firstmove.translation.runtime.comparing import equal
from firstmove.translation.runtime.memory import changing
from firstmove.translation.runtime.sequences import (
    append,
    as_string,
    characters_of,
    check_step,
    copy_apart,
    extend,
    index_word,
    is_deque,
    is_list,
    is_string,
    joined,
    list_of_part,
    new_sequence,
    part_of,
    repeated,
    steps_between,
)
from firstmove.translation.runtime.values import (
    BIG,
    DICT,
    FALSE,
    LIST,
    NONE,
    NOTHING,
    RECORD,
    STRING,
    TRUE,
    TUPLE,
    are_small,
    check_is_usual,
    is_object,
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
    Value,
    apart,
    difference_overflows,
    fail,
    inlined,
    is_below,
    is_constant,
    likely,
    product_overflows,
    routine,
    sum_overflows,
    unsigned_quotient,
)


@inlined
def truth(value: Value) -> bool:
    if is_small(value):
        return word_of(value) != 0
    if value in (FALSE, NONE):
        return False
    return value == TRUE or _truth(value)


@routine
def _truth(value: Value) -> bool:
    if is_sequence(value):
        return size_of(value) > 0
    return kind_of(value) == BIG or _others_truth(plain(value))


@apart
def _others_truth(value: Value) -> bool:
    if numbers.is_number(value):
        return not numbers.is_zero(value)
    check_is_usual(value)
    if not is_object(value) or kind_of(value) == RECORD or iterators.is_iterator(value):
        return True
    return length(value) > 0


@inlined
def length(value: Value) -> int:
    return size_of(value) if likely(is_sequence(value)) else _length(value) & 0x7FFFFFFF


@apart
def _length(value: Value) -> int:
    if sets.is_any_set(value) or kind_of(value) == DICT:
        return size_of(value)
    if not (is_string(value) or iterators.is_view(value)):
        fail("a value that has no length")
    return size_of(iterators.elements(value))


# Arithmetic.


@inlined
def add(left: Value, right: Value) -> Value:
    if likely(are_small(left, right) and not sum_overflows(left, right & -2)):
        return left + (right & -2)
    return _add(left, right)


@apart
def _add(left: Value, right: Value) -> Value:
    if numbers.are_quick_floats(left, right):
        return numbers.quick_sum(left, right)
    kind = kind_of(left)
    if kind == kind_of(right) and (kind == TUPLE or (is_list(left) and is_list(right))):
        return joined(kind, left, right)
    if kind == DICT:
        return dicts.combine(dicts.ADD, left, right)
    if is_string(left):
        return as_string(joined(STRING, characters_of(left), characters_of(right)))
    return numbers.add(left, right)


@inlined
def add_in_place(left: Value, right: Value) -> Value:
    if likely(are_small(left, right) and not sum_overflows(left, right & -2)):
        return left + (right & -2)
    return _add_in_place(left, right)


@apart
def _add_in_place(left: Value, right: Value) -> Value:
    if numbers.are_quick_floats(left, right):
        return numbers.quick_sum(left, right)
    if kind_of(left) == DICT:
        return dicts.combine_in_place(dicts.ADD, left, right)
    if kind_of(left) != LIST:
        return _add(left, right)
    more = iterators.elements(right)
    changing(left)
    extend(left, more)
    return left


@inlined
def begin_extending(target: Value) -> None:
    """What comes before `target += generator`."""
    if kind_of(target) != LIST:
        fail("a generator that is added to something other than a list")


@inlined
def extend_by_one(target: Value, value: Value) -> None:
    changing(target)
    append(target, value)


@inlined
def subtract(left: Value, right: Value) -> Value:
    if likely(are_small(left, right) and not difference_overflows(left, right & -2)):
        return left - (right & -2)
    return _subtract(left, right, False)


@inlined
def subtract_in_place(left: Value, right: Value) -> Value:
    if likely(are_small(left, right) and not difference_overflows(left, right & -2)):
        return left - (right & -2)
    return _subtract(left, right, True)


@apart
def _subtract(left: Value, right: Value, is_in_place: bool) -> Value:
    if numbers.are_quick_floats(left, right):
        return numbers.quick_difference(left, right)
    if sets.is_any_set(left):
        return (
            sets.difference_in_place(left, right) if is_in_place else sets.difference(left, right)
        )
    if kind_of(left) != DICT:
        return numbers.subtract(left, right)
    if is_in_place:
        return dicts.combine_in_place(dicts.SUBTRACT, left, right)
    return dicts.combine(dicts.SUBTRACT, left, right)


@inlined
def multiply(left: Value, right: Value) -> Value:
    if likely(are_small(left, right) and not product_overflows(left & -2, word_of(right))):
        return (left & -2) * word_of(right) | 1
    return _multiply(left, right)


@apart
def _multiply(left: Value, right: Value) -> Value:
    if numbers.are_quick_floats(left, right):
        return numbers.quick_product(left, right)
    if is_sequence(right) or is_string(right):
        left, right = right, left
    if is_string(left):
        return as_string(repeated(characters_of(left), index_word(right)))
    if kind_of(left) == TUPLE or is_list(left):
        return repeated(left, index_word(right))
    return numbers.multiply(left, right)


@routine
def multiply_in_place(left: Value, right: Value) -> Value:
    product = multiply(left, right)
    if not is_list(left):
        return product
    changing(left)
    set_size(left, 0)
    extend(left, product)
    return left


@inlined
def divide(left: Value, right: Value) -> Value:
    return numbers.divide(left, right)


@inlined
def _floor_of(dividend: int, divisor: int) -> int:
    """A division that rounds down, by a positive divisor."""
    sign = dividend >> 63
    floor: int = sign ^ unsigned_quotient(sign ^ dividend, divisor)
    return floor


@inlined
def floor_divide(left: Value, right: Value) -> Value:
    if likely(are_small(left, right) and word_of(right) > 0):
        return small(_floor_of(word_of(left), word_of(right)))
    return numbers.floor_divide(left, right)


@inlined
def modulo(left: Value, right: Value) -> Value:
    if likely(are_small(left, right) and word_of(right) > 0):
        dividend, divisor = word_of(left), word_of(right)
        if not is_constant(divisor) and is_below(dividend, 2 * divisor):  # a step round a ring
            return small(dividend - (divisor if dividend >= divisor else 0))
        return small(dividend - divisor * _floor_of(dividend, divisor))
    return numbers.modulo(left, right)


@inlined
def power(left: Value, right: Value) -> Value:
    return numbers.power(left, right)


@inlined
def negate(value: Value) -> Value:
    if likely(is_small(value) and not difference_overflows(2, value)):
        return 2 - value
    return _negate(value)


@apart
def _negate(value: Value) -> Value:
    if dicts.is_counter(value):
        return counters.with_sign(dicts.SUBTRACT, value)
    return numbers.negate(value)


@inlined
def positive(value: Value) -> Value:
    if dicts.is_counter(value):
        return counters.with_sign(dicts.ADD, value)
    if not numbers.is_number(value):
        fail("a plus sign before something that is no number")
    return plain(value)


# Bits, and sets.


@inlined
def invert(value: Value) -> Value:
    return -value if likely(is_small(value)) else numbers.invert(value)


@inlined
def shift_left(left: Value, right: Value) -> Value:
    places = word_of(right)
    if likely(are_small(left, right) and is_below(places, 63)):
        shifted = (left & -2) << places
        if likely(shifted >> places == left & -2):
            return shifted | 1
    return numbers.shift_left(left, right)


@inlined
def shift_right(left: Value, right: Value) -> Value:
    if likely(are_small(left, right) and right > 0):
        return left >> min(word_of(right), 63) | 1
    return numbers.shift_right(left, right)


@inlined
def bit_and(left: Value, right: Value) -> Value:
    return left & right if likely(are_small(left, right)) else _and(left, right, False)


@inlined
def and_in_place(left: Value, right: Value) -> Value:
    return left & right if likely(are_small(left, right)) else _and(left, right, True)


@apart
def _and(left: Value, right: Value, is_in_place: bool) -> Value:
    if sets.is_any_set(left) and is_in_place:
        return sets.intersection_in_place(left, right)
    if sets.is_any_set(left):
        return sets.intersection(left, right)
    if kind_of(left) != DICT:
        return numbers.bit_and(left, right)
    if is_in_place:
        return dicts.combine_in_place(dicts.AND, left, right)
    return dicts.combine(dicts.AND, left, right)


@inlined
def bit_or(left: Value, right: Value) -> Value:
    return left | right if likely(are_small(left, right)) else _or(left, right, False)


@inlined
def or_in_place(left: Value, right: Value) -> Value:
    return left | right if likely(are_small(left, right)) else _or(left, right, True)


@apart
def _or(left: Value, right: Value, is_in_place: bool) -> Value:
    if sets.is_any_set(left):
        return sets.union_in_place(left, right) if is_in_place else sets.union(left, right)
    if kind_of(left) != DICT:
        return numbers.bit_or(left, right)
    if is_in_place:
        return dicts.combine_in_place(dicts.OR, left, right)
    return dicts.combine(dicts.OR, left, right)


@inlined
def bit_xor(left: Value, right: Value) -> Value:
    return (left ^ right) | 1 if likely(are_small(left, right)) else _xor(left, right, False)


@inlined
def xor_in_place(left: Value, right: Value) -> Value:
    return (left ^ right) | 1 if likely(are_small(left, right)) else _xor(left, right, True)


@apart
def _xor(left: Value, right: Value, is_in_place: bool) -> Value:
    if not sets.is_any_set(left):
        return numbers.bit_xor(left, right)
    if is_in_place:
        return sets.symmetric_difference_in_place(left, right)
    return sets.symmetric_difference(left, right)


# Items.


@inlined
def contains(container: Value, value: Value) -> bool:
    if sets.is_any_set(container):
        return sets.has_member(container, value)
    if kind_of(container) in (TUPLE, LIST):
        return lists.holds(container, value)
    return _contains(container, value)


@apart
def _contains(container: Value, value: Value) -> bool:
    if kind_of(container) == DICT:
        return dicts.look_up(container, value) != NOTHING  # type: ignore[no-any-return]
    if is_string(container):
        return strings.has_part(container, value)
    source = iterators.for_looping(container)
    index = 0
    while iterators.has_next(source, index):
        if equal(item(source, index), value):
            return True
        index += 1
    return False


@inlined
def _place_in(sequence: Value, index: int) -> int:
    """An index from the start, where a negative one counts from the end."""
    if not likely(is_below(index, size_of(sequence))):
        index += size_of(sequence)
        if not is_below(index, size_of(sequence)):
            fail("an index out of range")
    return index


@inlined
def item_at(container: Value, key: Value) -> Value:
    if likely(is_small(key) and is_sequence(container)):
        return item(container, _place_in(container, word_of(key)))
    return _item_at(container, key)


@apart
def _item_at(container: Value, key: Value) -> Value:
    if kind_of(container) == DICT:
        return dicts.value_at(container, key)
    sequence = container if is_sequence(container) else characters_of(container)
    return item(sequence, _place_in(sequence, index_word(key)))


@inlined
def set_item(container: Value, key: Value, value: Value) -> None:
    if likely(kind_of(container) == LIST):
        changing(container)
        put(container, _place_in(container, index_word(key)), value)
    elif kind_of(container) == DICT:
        dicts.set_value(container, key, value)
    else:
        fail("an assignment to an item of something that cannot change")


@routine
def delete_item(container: Value, key: Value) -> None:
    if kind_of(container) == DICT:
        dicts.delete_key(container, key)
    else:
        lists.delete_item(container, key)


@routine
def spread_into(target: Value, other: Value) -> None:
    """What `**other` does in a dict's display."""
    if kind_of(other) != DICT:
        fail("** before something that is no dict")
    dicts.update_with(target, other)


@inlined
def _bound(given: Value, default: int, size: int, lowest: int) -> int:
    """One end of a slice, brought within a sequence. `lowest` is -1 if it runs backwards."""
    if given == NONE:
        return default
    index = index_word(given)
    return max(index + size, lowest) if index < 0 else min(index, size + lowest)


@inlined
def slice_of(sequence: Value, start: Value, stop: Value, step: Value) -> Value:
    if step == NONE and likely(kind_of(sequence) == TUPLE or is_list(sequence)):
        size = size_of(sequence)
        first = _bound(start, 0, size, 0)
        count = max(_bound(stop, size, size, 0) - first, 0)
        if kind_of(sequence) == TUPLE:
            return part_of(sequence, first, count)
        return list_of_part(sequence, first, count)
    return _slice_of(sequence, start, stop, step)


@apart
def _slice_of(sequence: Value, start: Value, stop: Value, step: Value) -> Value:
    if not is_sequence(sequence) or is_deque(sequence):
        sequence = characters_of(sequence)
    kind, size = kind_of(sequence), size_of(sequence)
    stride = 1 if step == NONE else index_word(step)
    check_step(stride)
    if stride > 0:
        first, end = _bound(start, 0, size, 0), _bound(stop, size, size, 0)
    else:
        first, end = _bound(start, size - 1, size, -1), _bound(stop, -1, size, -1)
    count = max(end - first, 0) if stride == 1 else steps_between(first, end, stride)
    if stride == 1 and kind != LIST:
        made = part_of(sequence, first, count)
    else:
        made = new_sequence(kind, count)
        if stride == 1:
            copy_apart(items_of(made), items_of(sequence) + 8 * first, count)
        else:
            for index in range(count):
                put(made, index, item(sequence, first + index * stride))
    return as_string(made) if kind == STRING else made
