"""Tuples, lists and strings."""

from firstmove.translation.runtime.words import Value, fail, routine


@routine
def copied(kind: int, sequence: Value) -> Value:
    fail("what is not translated yet")


@routine
def index_word(value: Value) -> int:
    fail("what is not translated yet")


@routine
def is_list(value: Value) -> bool:
    fail("what is not translated yet")


@routine
def new_list(size: int) -> Value:
    fail("what is not translated yet")


@routine
def reserve(target: Value, size: int) -> None:
    fail("what is not translated yet")


@routine
def append(target: Value, value: Value) -> None:
    fail("what is not translated yet")


@routine
def as_string(characters: Value) -> Value:
    fail("what is not translated yet")


@routine
def characters_of(string: Value) -> Value:
    fail("what is not translated yet")


@routine
def is_tuple(value: Value) -> bool:
    fail("what is not translated yet")


@routine
def new_sequence(kind: int, size: int) -> Value:
    fail("what is not translated yet")


@routine
def part_of(sequence: Value, start: int, size: int) -> Value:
    fail("what is not translated yet")
