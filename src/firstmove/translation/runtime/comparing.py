"""Equality, order and identity."""

from firstmove.translation.runtime import big, counters, dicts, iterators, numbers, sets
from firstmove.translation.runtime.memory import descending
from firstmove.translation.runtime.sequences import characters_of, is_string
from firstmove.translation.runtime.values import (
    BIG,
    BY_IDENTITY,
    COMPARED_SHIFT,
    DICT,
    FROZENSET,
    ITERATOR,
    LIST,
    ORDERED,
    RANGE,
    RECORD,
    SET,
    STRING,
    TUPLE,
    are_small,
    check_is_usual,
    class_of,
    is_character,
    is_object,
    is_small,
    item,
    kind_of,
    plain,
    size_of,
    traits_of,
    word_of,
)
from firstmove.translation.runtime.words import Value, apart, fail, inlined, likely, routine

NO, YES, UNORDERED = range(3)  # whether one value comes before another


@inlined
def equal(left: Value, right: Value) -> bool:
    if left == right:
        return True
    if likely(left & 3 != 0 and right & 3 != 0):  # neither is an object, nor stands for another
        return False
    return _equal(left, right)


@inlined
def _is_a_set(kind: int) -> bool:
    return kind in (SET, FROZENSET)


@apart
def _equal(left: Value, right: Value) -> bool:
    kind = kind_of(left)
    if kind == kind_of(right) and kind in (TUPLE, STRING, RANGE):
        return size_of(left) == size_of(right) and _items_equal(left, right, size_of(left))
    if kind == BIG and big.is_plain_integer(right):
        return big.equal(left, right)
    return _others_equal(plain(left), plain(right))


@inlined
def _items_equal(left: Value, right: Value, count: int) -> bool:
    descending()
    return _first_difference(left, right, count) == count


@inlined
def _first_difference(left: Value, right: Value, count: int) -> int:
    index = 0
    while index < count and equal(item(left, index), item(right, index)):
        index += 1
    return index


@routine
def _others_equal(left: Value, right: Value) -> bool:
    if left == right or not (is_object(left) or is_object(right)):
        return left == right  # type: ignore[no-any-return]
    check_is_usual(left)
    check_is_usual(right)
    if numbers.is_number(left) and numbers.is_number(right):
        return numbers.order_of(left, right) == 0
    if iterators.is_view(left) or iterators.is_view(right):
        fail("a comparison of a dict's keys, values or items")
    kind = kind_of(left)
    if _is_a_set(kind) and _is_a_set(kind_of(right)):
        return sets.sets_equal(left, right)
    if kind != kind_of(right):
        return False
    if kind == DICT:
        return dicts.dicts_equal(left, right)
    if class_of(left) != class_of(right):
        return False
    if kind == RECORD:
        compared = traits_of(left) >> COMPARED_SHIFT
        return not traits_of(left) & BY_IDENTITY and _items_equal(left, right, compared)
    if kind not in (LIST, STRING) or size_of(left) != size_of(right):
        return False
    return _items_equal(left, right, size_of(left))


@apart
def _comes_before(left: Value, right: Value, or_equal: bool) -> int:
    """YES or NO, or UNORDERED where Python would raise an error."""
    kind = kind_of(left)
    if kind == TUPLE and kind_of(right) == TUPLE:
        return _items_come_before(left, right, size_of(left), size_of(right), or_equal)
    left, right = plain(left), plain(right)
    if are_small(left, right) or (is_character(left) and is_character(right)):
        return int_of(left < right or (or_equal and left == right))
    if numbers.is_number(left) and numbers.is_number(right):
        return int_of(numbers.order_of(left, right) < int_of(or_equal))
    if is_string(left) and is_string(right):
        left, right = characters_of(left), characters_of(right)
        return _items_come_before(left, right, size_of(left), size_of(right), or_equal)
    if _is_a_set(kind) and _is_a_set(kind_of(right)):
        return int_of((or_equal or size_of(left) < size_of(right)) and sets.is_subset(left, right))
    if dicts.is_counter(left) and dicts.is_counter(right):
        is_within = counters.is_at_most(left, right)
        return int_of(is_within and (or_equal or not counters.are_equal(left, right)))
    check_is_usual(left)
    check_is_usual(right)
    if kind in (DICT, ITERATOR):
        fail("a comparison of dicts or their keys by order")
    if kind != kind_of(right) or class_of(left) != class_of(right):
        return UNORDERED
    if kind == LIST:
        return _items_come_before(left, right, size_of(left), size_of(right), or_equal)
    if kind == RECORD and traits_of(left) & ORDERED:
        compared = traits_of(left) >> COMPARED_SHIFT
        return _items_come_before(left, right, compared, compared, or_equal)
    return UNORDERED


@inlined
def int_of(is_so: bool) -> int:
    return YES if is_so else NO


@routine
def _items_come_before(
    left: Value, right: Value, size: int, other_size: int, or_equal: bool
) -> int:
    descending()
    shorter = min(size, other_size)
    index = _first_difference(left, right, shorter)
    if index == shorter:
        return int_of(size < other_size or (or_equal and size == other_size))
    left, right = item(left, index), item(right, index)
    return int_of(left < right) if are_small(left, right) else _comes_before(left, right, or_equal)


@inlined
def _checked(answer: int) -> bool:
    if answer == UNORDERED:
        fail("two values that have no order")
    return answer == YES


@inlined
def less(left: Value, right: Value) -> bool:
    if likely(are_small(left, right)):
        return word_of(left) < word_of(right)
    return _checked(_comes_before(left, right, False))


@inlined
def at_most(left: Value, right: Value) -> bool:
    if likely(are_small(left, right)):
        return word_of(left) <= word_of(right)
    return _checked(_comes_before(left, right, True))


@inlined
def greater(left: Value, right: Value) -> bool:
    return less(right, left)


@inlined
def at_least(left: Value, right: Value) -> bool:
    return at_most(right, left)


@inlined
def are_ordered(left: Value, right: Value) -> bool:
    """Whether `<` can be asked of two values."""
    return are_small(left, right) or _comes_before(left, right, False) != UNORDERED


@routine
def is_same(left: Value, right: Value) -> bool:
    """What `is` gives. Only Python knows if equal numbers, strings or tuples are one object."""
    if left & 5 == 4 or right & 5 == 4:  # a named value
        return left == right  # type: ignore[no-any-return]
    kind = kind_of(left)
    if kind in (LIST, SET, DICT, ITERATOR) or (kind == RECORD and left == right):
        return left == right  # type: ignore[no-any-return]
    if not equal(left, right):
        return False
    is_shared = is_character(left) and left >> 3 < 256
    if left != right or not (is_shared or (is_small(left) and -5 <= word_of(left) <= 256)):
        fail("`is`, between values that are equal")
    return True
