"""Iterators."""

from firstmove.translation.runtime.words import Value, fail, routine


@routine
def elements(value: Value) -> Value:
    fail("what is not translated yet")
