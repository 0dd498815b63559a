"""Arithmetic on numbers that are not both small integers."""

from firstmove.translation.runtime.words import Value, fail, routine


@routine
def add(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def subtract(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def multiply(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def divide(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def floor_divide(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def modulo(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def power(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def shift_left(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def shift_right(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def bit_and(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def bit_or(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def bit_xor(left: Value, right: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def negate(value: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def invert(value: Value) -> Value:
    fail("a number that is not a small integer")


@routine
def is_number(value: Value) -> bool:
    fail("a number that is not a small integer")


@routine
def is_integer(value: Value) -> bool:
    fail("a number that is not a small integer")


@routine
def is_zero(value: Value) -> bool:
    fail("a number that is not a small integer")


@routine
def order_of(left: Value, right: Value) -> int:
    fail("a number that is not a small integer")


@routine
def hash_of_number(value: Value) -> int:
    fail("a number that is not a small integer")


@routine
def as_float_bits(value: Value) -> int:
    fail("a number that is not a small integer")


@routine
def integer(word: int) -> Value:
    fail("a number that is not a small integer")


@routine
def digits_of(value: Value, base: int) -> Value:
    fail("a number that is not a small integer")
