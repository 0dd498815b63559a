"""Stand-ins for `dict`, `Counter`, `defaultdict` and their methods."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

from firstmove.translation.library.registry import (
    INSTANCE_TESTS,
    MISSING,
    collected,
    is_lazy,
    is_self_contained,
    method,
    stands_for,
    view,
)
from firstmove.translation.runtime import counters, dicts
from firstmove.translation.runtime.dicts import is_counter, is_default_dict, is_dict
from firstmove.translation.runtime.sorting import sort_list
from firstmove.translation.runtime.values import COUNTER, DEFAULT_DICT
from firstmove.translation.runtime.words import fail

INSTANCE_TESTS.update(dict.fromkeys((dict, Mapping, MutableMapping), is_dict))
INSTANCE_TESTS.update({Counter: is_counter, defaultdict: is_default_dict})


def _set_all(table: Any, source: Any, keywords: dict[str, Any]) -> None:
    if is_lazy(source):
        for key, value in source:
            dicts.set_value(table, key, value)
    elif source is not MISSING:
        dicts.update_with(table, source)
    if keywords:
        dicts.update_with(table, keywords)


def _count_all(counter: Any, source: Any, keywords: dict[str, Any], step: int) -> None:
    if is_lazy(source):
        for key in source:
            counters.count_key(counter, key, step)
    elif source is not MISSING:
        counters.count_all(counter, source, step)
    if keywords:
        counters.count_all(counter, keywords, step)


@stands_for(dict)
def dict_(source: Any = MISSING, /, **keywords: Any) -> Any:
    made = dicts.new_dict()
    _set_all(made, source, keywords)
    return made


@stands_for(dict.fromkeys)
def fromkeys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}  # noqa: C420


@stands_for(Counter)
def counter_(source: Any = MISSING, /, **keywords: Any) -> Any:
    made = dicts.new_of_class(COUNTER)
    _count_all(made, source, keywords, 1)
    return made


@stands_for(defaultdict)
def defaultdict_(factory: Any = None, source: Any = MISSING, /, **keywords: Any) -> Any:
    if factory is None:
        made = dicts.new_of_class(DEFAULT_DICT)
    elif is_self_contained(factory):
        made = dicts.new_default_dict(factory())
    else:
        fail("a defaultdict whose factory reads a variable")
    _set_all(made, source, keywords)
    return made


# Methods of a Counter. They come first, as one of them takes the place of a dict's.


@method("update", of=is_counter)
def add_counts(counter: Any, source: Any = MISSING, /, **keywords: Any) -> None:
    _count_all(counter, source, keywords, 1)


@method("subtract", of=is_counter)
def subtract(counter: Any, source: Any = MISSING, /, **keywords: Any) -> None:
    _count_all(counter, source, keywords, -1)


@method("total", of=is_counter)
def total(counter: Any) -> Any:
    return sum(dicts.values_of(counter))


@method("most_common", of=is_counter)
def most_common(counter: Any, n: Any = None) -> Any:
    ranked = collected(items(counter))
    sort_list(ranked, collected(dicts.values_of(counter)), True)
    return ranked if n is None else ranked[: max(n, 0)]


@method("elements", of=is_counter)
def elements(counter: Any) -> Iterator[Any]:
    for entry in _entries(counter):
        key = dicts.entry_key(counter, entry)
        for _ in range(dicts.entry_value(counter, entry)):
            yield key


# Methods of any dict.


def _entries(table: Any) -> Iterator[int]:
    version = dicts.version_of(table)
    for entry in range(dicts.count_entries(table)):
        if dicts.is_in_use(table, entry):
            yield entry
            if dicts.version_of(table) != version:
                fail("a dict whose keys change during a loop")


@method("keys", of=is_dict)
@view
def keys(table: Any, /) -> Iterator[Any]:
    for entry in _entries(table):
        yield dicts.entry_key(table, entry)


@method("values", of=is_dict)
@view
def values(table: Any, /) -> Iterator[Any]:
    for entry in _entries(table):
        yield dicts.entry_value(table, entry)


@method("items", of=is_dict)
@view
def items(table: Any, /) -> Iterator[Any]:
    for entry in _entries(table):
        yield dicts.entry_key(table, entry), dicts.entry_value(table, entry)


@method("get", of=is_dict)
def get(table: Any, key: Any, default: Any = None, /) -> Any:
    return dicts.value_or(table, key, default)


@method("__getitem__", of=is_dict)
def getitem(table: Any, key: Any, /) -> Any:
    return dicts.value_at(table, key)


@method("__contains__", of=is_dict)
def contains(table: Any, key: Any, /) -> bool:
    return dicts.entry_for(table, key) >= 0


@method("setdefault", of=is_dict)
def setdefault(table: Any, key: Any, default: Any = None, /) -> Any:
    return dicts.set_default(table, key, default)


@method("pop", of=is_dict)
def pop(table: Any, key: Any, default: Any = MISSING, /) -> Any:
    if default is MISSING:
        return dicts.pop_value(table, key)
    return dicts.pop_or(table, key, default)


@method("popitem", of=is_dict)
def popitem(table: Any, /) -> Any:
    key = dicts.last_key(table)
    return key, dicts.pop_value(table, key)


@method("update", of=is_dict)
def update(table: Any, source: Any = MISSING, /, **keywords: Any) -> None:
    _set_all(table, source, keywords)


@method("copy", of=is_dict)
def copy(table: Any, /) -> Any:
    return dicts.copy_of(table)


@method("clear", of=is_dict)
def clear(table: Any, /) -> None:
    dicts.clear_dict(table)
