"""Dicts, with Counter and defaultdict."""

from firstmove.translation.runtime.words import Value, fail, routine

ADD, SUBTRACT, OR, AND = range(4)


@routine
def new_dict() -> Value:
    fail("dicts that are not translated")


@routine
def look_up(table: Value, key: Value) -> Value:
    fail("dicts that are not translated")


@routine
def value_at(table: Value, key: Value) -> Value:
    fail("dicts that are not translated")


@routine
def set_value(table: Value, key: Value, value: Value) -> None:
    fail("dicts that are not translated")


@routine
def delete_key(table: Value, key: Value) -> None:
    fail("dicts that are not translated")


@routine
def update_with(table: Value, other: Value) -> None:
    fail("dicts that are not translated")


@routine
def keys_of(table: Value) -> Value:
    fail("dicts that are not translated")


@routine
def values_of(table: Value) -> Value:
    fail("dicts that are not translated")


@routine
def dicts_equal(left: Value, right: Value) -> bool:
    fail("dicts that are not translated")


@routine
def version_of(table: Value) -> int:
    fail("dicts that are not translated")


@routine
def combine(operation: int, left: Value, right: Value) -> Value:
    fail("dicts that are not translated")


@routine
def combine_in_place(operation: int, left: Value, right: Value) -> Value:
    fail("dicts that are not translated")


@routine
def fill_constant_dict(target: Value, keys: Value, values: Value, default: Value) -> None:
    fail("dicts that are not translated")
