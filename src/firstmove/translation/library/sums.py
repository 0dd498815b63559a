"""The built-in `sum`, which from Python 3.12 makes up for the rounding of floats."""

from typing import Any

from firstmove.translation.library.registry import stands_for
from firstmove.translation.runtime.sequences import is_string
from firstmove.translation.runtime.values import FLOAT, is_small, kind_of
from firstmove.translation.runtime.words import fail

# Whether this Python keeps what is lost in adding a float to a float, and an integer to a float.
KEEPS_FLOATS = sum([1e100, 1.0, -1e100]) == 1.0
KEEPS_INTEGERS = sum([1e100, 1, -1e100]) == 1.0


def plain_sum(iterable: Any, /, start: Any = 0) -> Any:
    if is_string(start):
        fail("a `sum` of strings")
    total = start
    for each in iterable:
        total = total + each
    return total


def careful_sum(iterable: Any, /, start: Any = 0) -> Any:
    """Neumaier's sum. Python leaves it for good on meeting any rarer kind of number."""
    if is_string(start):
        fail("a `sum` of strings")
    total = start
    lost: Any = 0
    is_usual = True
    for each in iterable:
        if not (is_small(total) and is_small(each)):
            is_usual = is_usual and _is_usual(total) and (_is_usual(each) or type(each) is bool)
            if kind_of(total) == FLOAT and (KEEPS_INTEGERS or kind_of(each) == FLOAT):
                lost = lost + _lost_in_adding(total, each * 1.0)
        total = total + each
    if kind_of(total) == FLOAT and not is_usual:
        fail("a `sum` of floats and rarer numbers")
    return total + lost if lost else total


def _is_usual(number: Any) -> bool:
    return is_small(number) or kind_of(number) == FLOAT


def _lost_in_adding(left: float, right: float) -> float:
    if abs(left) >= abs(right):
        return left - (left + right) + right
    return right - (left + right) + left


stands_for(sum)(careful_sum if KEEPS_FLOATS else plain_sum)
