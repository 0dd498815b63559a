"""Equality and order."""

from firstmove.translation.runtime.words import Value, fail, routine


@routine
def equal(left: Value, right: Value) -> bool:
    fail("what is not translated yet")


@routine
def less(left: Value, right: Value) -> bool:
    fail("what is not translated yet")


@routine
def at_most(left: Value, right: Value) -> bool:
    fail("what is not translated yet")
