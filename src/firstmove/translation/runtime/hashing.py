"""Hashes that equal CPython's."""

from firstmove.translation.runtime.words import Value, fail, routine


@routine
def hash_of(value: Value) -> int:
    fail("hashing that are not translated")
