"""Stand-ins for `set`, `frozenset` and their methods, and for `hash`."""

import collections.abc
from typing import Any

from firstmove.translation.library.registry import (
    INSTANCE_TESTS,
    MISSING,
    is_lazy,
    method,
    stands_for,
)
from firstmove.translation.runtime import hashing, numbers, sets
from firstmove.translation.runtime.sets import is_any_set, is_frozenset, is_set
from firstmove.translation.runtime.values import FROZENSET, SET
from firstmove.translation.runtime.words import Value, fail, routine

INSTANCE_TESTS.update({set: is_set, frozenset: is_frozenset, collections.abc.MutableSet: is_set})


@routine
def _hash_as_integer(value: Value) -> Value:
    return numbers.integer(hashing.hash_of(value))


@stands_for(hash)
def hash_(value: Any, /) -> Any:
    return _hash_as_integer(value)


@stands_for(set)
def set_(iterable: Any = MISSING, /) -> Any:
    if iterable is MISSING:
        return sets.new_set()
    if is_lazy(iterable):
        return {each for each in iterable}  # noqa: C416
    return sets.set_of(SET, iterable)


@stands_for(frozenset)
def frozenset_(iterable: Any = MISSING, /) -> Any:
    if iterable is MISSING or is_lazy(iterable):
        return sets.frozen(set_(iterable))
    return sets.set_of(FROZENSET, iterable)


# Methods of both.


@method("copy", of=is_any_set)
def copy(members: Any, /) -> Any:
    return members if is_frozenset(members) else sets.copy_of(members)


@method("union", of=is_any_set)
def union(members: Any, /, *others: Any) -> Any:
    made = sets.copy_of(members)
    for other in others:
        if is_lazy(other) or not sets.is_itself(members, other):
            update(made, other)
    return made


@method("intersection", of=is_any_set)
def intersection(members: Any, first: Any = MISSING, /, *others: Any) -> Any:
    if first is MISSING:
        return sets.copy_of(members)
    made = sets.shared_with(members, first)
    for other in others:
        made = sets.shared_with(made, other)
    return made


@method("difference", of=is_any_set)
def difference(members: Any, first: Any = MISSING, /, *others: Any) -> Any:
    if first is MISSING:
        return sets.copy_of(members)
    made = sets.without(members, first)
    for other in others:
        sets.remove_all(made, other)
    return made


@method("symmetric_difference", of=is_any_set)
def symmetric_difference(members: Any, other: Any, /) -> Any:
    return sets.toggled_by(members, other)


@method("issubset", of=is_any_set)
def issubset(members: Any, other: Any, /) -> bool:
    return sets.is_within(members, other)


@method("issuperset", of=is_any_set)
def issuperset(members: Any, other: Any, /) -> bool:
    return sets.has_all(members, other)


@method("isdisjoint", of=is_any_set)
def isdisjoint(members: Any, other: Any, /) -> bool:
    return sets.has_none(members, other)


@method("__contains__", of=is_any_set)
def contains(members: Any, member: Any, /) -> bool:
    return sets.has_member(members, member)


# Methods that change a set.


@method("add", of=is_set)
def add(members: Any, member: Any, /) -> None:
    sets.add_member(members, member)


@method("discard", of=is_set)
def discard(members: Any, member: Any, /) -> None:
    sets.discard_member(members, member)


@method("remove", of=is_set)
def remove(members: Any, member: Any, /) -> None:
    if not sets.discard_member(members, member):
        fail("a member that is not in its set")


@method("pop", of=is_set)
def pop(members: Any, /) -> Any:
    return sets.pop_member(members)


@method("clear", of=is_set)
def clear(members: Any, /) -> None:
    sets.clear_set(members)


@method("update", of=is_set)
def update(members: Any, /, *others: Any, **keywords: Any) -> None:
    if keywords:  # the same call may be meant for a dict
        fail("keywords for a set's update")
    for other in others:
        if is_lazy(other):
            for each in other:
                sets.add_member(members, each)
        else:
            sets.update_from(members, other)


@method("intersection_update", of=is_set)
def intersection_update(members: Any, /, *others: Any) -> None:
    sets.become(members, intersection(members, *others))


@method("difference_update", of=is_set)
def difference_update(members: Any, /, *others: Any) -> None:
    for other in others:
        sets.remove_all(members, other)


@method("symmetric_difference_update", of=is_set)
def symmetric_difference_update(members: Any, other: Any, /) -> None:
    sets.toggle_all(members, other)
