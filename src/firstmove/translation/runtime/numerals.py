"""Integers written out in digits."""

from firstmove.translation.runtime import big, division
from firstmove.translation.runtime.big import ZERO
from firstmove.translation.runtime.memory import allocate
from firstmove.translation.runtime.values import (
    NOTHING,
    STRING,
    character,
    header,
    is_small,
    small,
    word_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    fail,
    inlined,
    load,
    store,
    unsigned_quotient,
)

MOST_BITS = 2000  # Python can be set to refuse to write more digits than these have
MINUS_SIGN, FIRST_DIGIT, FIRST_LETTER = ord("-"), ord("0"), ord("a")


@apart
def with_prefix(number: Value, base: int, letter: Value) -> Value:
    """A plain integer as a string such as "-0b101". If the letter is NOTHING, it has no prefix."""
    bits = big.bit_length(number)
    if bits > MOST_BITS:
        fail("a huge integer")
    words = 2 + bits + 4  # the string's own, and enough for any digits, prefix and sign
    string = allocate(words)
    end = string + 8 * words
    start = _write_digits(end, big.magnitude(number), base, bits)
    if letter != NOTHING:
        start = _write(_write(start, letter), character(FIRST_DIGIT))
    if big.is_negative(number):
        start = _write(start, character(MINUS_SIGN))
    if end - start == 8:
        return load(start, 0)
    store(string, 0, header(STRING, (end - start) >> 3, 0))
    store(string, 1, start)
    return string


@inlined
def _write(start: Address, letter: Value) -> Address:
    """Put a character before those written so far, and give where they now start."""
    store(start, -1, letter)
    return start - 8


@inlined
def _write_digits(start: Address, number: Value, base: int, bits: int) -> Address:
    if number == ZERO:
        return _write(start, character(FIRST_DIGIT))
    if base == 2:  # the usual way to count a bitboard's pieces, so it has a quick path
        for place in range(bits):
            digit = big.limb(number, place >> 6) >> place & 1
            start = _write(start, character(FIRST_DIGIT + digit))
        return start
    while number != ZERO:
        if is_small(number):
            higher = small(unsigned_quotient(word_of(number), base))
        else:
            higher = division.floor_divide(number, small(base))
        digit = big.low_of(number) - big.low_of(higher) * base
        code = FIRST_DIGIT + digit if digit < 10 else FIRST_LETTER + digit - 10
        start = _write(start, character(code))
        number = higher
    return start
