"""Operators between sets and the keys of dicts. Here a dict stands for its keys."""

from firstmove.translation.runtime import dicts, iterators, operators, sets
from firstmove.translation.runtime.values import SET, item, size_of
from firstmove.translation.runtime.words import Value, fail, inlined, routine


@inlined
def checked_set(operand: Value) -> Value:
    if not sets.is_any_set(operand):
        fail("an operator between a dict's keys and what is not a set")
    return operand


@inlined
def _as_iterable(operand: Value) -> Value:
    """CPython takes keys one by one on the right of an operator, and not as it takes a dict."""
    return dicts.keys_of(operand) if dicts.is_dict(operand) else operand


@routine
def union(left: Value, right: Value) -> Value:
    made = sets.set_of(SET, left)
    sets.update_from(made, _as_iterable(right))
    return made


@routine
def difference(left: Value, right: Value) -> Value:
    made = sets.set_of(SET, left)
    sets.remove_all(made, _as_iterable(right))
    return made


@routine
def symmetric_difference(left: Value, right: Value) -> Value:
    made = sets.set_of(SET, left)
    sets.toggle_all(made, _as_iterable(right))
    return made


@routine
def intersection(left: Value, right: Value) -> Value:
    if not dicts.is_dict(left) or (dicts.is_dict(right) and size_of(right) > size_of(left)):
        left, right = right, left
    if sets.is_set(right) and size_of(left) <= size_of(right):
        return sets.shared_with(right, dicts.keys_of(left))
    made = sets.new_set()
    candidates = iterators.elements(right)
    for index in range(size_of(candidates)):
        if operators.contains(left, item(candidates, index)):
            sets.add_member(made, item(candidates, index))
    return made
