"""Holding a translated function against Python."""

import copy
import dataclasses
from collections import deque

from firstmove.translation.runtime.memory import FAILED, TOP
from firstmove.translation.runtime.values import small
from firstmove.translation.runtime.words import Value, entry, supplied
from firstmove.translation.translating import new_memory, translate


@supplied
def case(number: Value) -> Value: ...


@entry
def run_case(number: int) -> Value:
    return case(small(number))


@dataclasses.dataclass
class Failure:
    reason: str


def translated(function, cases, **options):
    """The function, as one of the number of a case."""
    return translate([run_case], {case: lambda number: function(*cases[number])}, **options)


def results(function, cases, **options):
    """What the translation gives for each case: a value, or a `Failure`."""
    translation = translated(function, tuple(cases), **options)
    code, memory = translation.machine_code(), new_memory(256 << 20)
    empty = memory[TOP]
    for number in range(len(cases)):
        memory[TOP] = empty
        word = code.call(run_case, memory, number)
        yield Failure(translation.failure(memory)) if word == FAILED else translation.decode(word)


def with_types(value):
    """A form of a value in which 1 differs from True, and a dict's order counts."""
    if isinstance(value, tuple | list | deque):
        return type(value), [with_types(item) for item in value]
    if isinstance(value, dict):
        return type(value), with_types(list(value.items()))
    if isinstance(value, set | frozenset):
        return type(value), sorted(repr(with_types(member)) for member in value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = dataclasses.fields(value)
        return type(value), with_types([getattr(value, field.name) for field in fields])
    return type(value), repr(value) if isinstance(value, float) else value


def check(function, *cases, may_fail=False):
    """Assert that each case gives what Python gives, or fails where Python raises."""
    for arguments, found in zip(cases, results(function, cases, traced=True), strict=True):
        try:
            expected = function(*copy.deepcopy(arguments))
        except Exception as error:
            assert isinstance(found, Failure), f"{arguments}: gave {found!r}, for {error!r}"
            continue
        if not (may_fail and isinstance(found, Failure)):
            assert with_types(found) == with_types(expected), (
                f"{arguments}: {found!r}, {expected!r}"
            )
