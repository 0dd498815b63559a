"""The sorts of character, and their cases: for ASCII, and the symbols that boards are drawn in."""

from firstmove.translation.runtime.sequences import as_string, new_sequence
from firstmove.translation.runtime.strings import code_at, is_space, spelling
from firstmove.translation.runtime.values import STRING, character, is_character, put, size_of
from firstmove.translation.runtime.words import Value, apart, fail, inlined, is_below, rare

# Each sort is a bit, so that several can be asked for at once.
UPPER, LOWER, DIGIT, BLANK, OTHER = 1, 2, 4, 8, 16
LETTER = UPPER | LOWER

CAPITAL_A, SMALL_A, ZERO, MIDDLE_DOT = map(ord, "Aa0·")
CASE_BIT = CAPITAL_A ^ SMALL_A


@apart
def is_symbol(code: int) -> bool:
    """Whether it is among the boxes, discs, chessmen and emoji, which print and have no case."""
    is_shape = code >= 0x2500 and code <= 0x2775
    return code == MIDDLE_DOT or is_shape or (code >= 0x1F300 and code <= 0x1F64F)


@inlined
def sort_of(code: int) -> int:
    if is_below(code - CAPITAL_A, 26):
        return UPPER
    if is_below(code - SMALL_A, 26):
        return LOWER
    if is_below(code - ZERO, 10):
        return DIGIT
    if code > 32 and code < 128:
        return OTHER
    return _sort_of_unusual(code)


@rare
def _sort_of_unusual(code: int) -> int:
    if is_space(code):
        return BLANK
    if code >= 128 and not is_symbol(code):
        fail("the case or the sort of a character outside ASCII")
    return OTHER


@apart
def _sorts_in_many(string: Value) -> int:
    string = spelling(string)
    sorts = 0
    for index in range(size_of(string)):
        sorts |= sort_of(code_at(string, index))
    return sorts


@inlined
def _sorts_in(string: Value) -> int:
    return sort_of(string >> 3) if is_character(string) else _sorts_in_many(string)


@inlined
def has_only(string: Value, sorts: int) -> bool:
    """Whether a string has characters, and all are of these sorts."""
    present = _sorts_in(string)
    return present != 0 and present & ~sorts == 0


@inlined
def has_case(string: Value, case: int) -> bool:
    """Whether a string has letters, and all are in this case."""
    return _sorts_in(string) & LETTER == case


@inlined
def _flipped_code(code: int, cases: int) -> Value:
    return character(code ^ CASE_BIT if sort_of(code) & cases else code)


@apart
def flipped(string: Value, cases: int) -> Value:
    """A string whose letters of these cases have changed to the other."""
    if is_character(string):
        return _flipped_code(string >> 3, cases)
    string = spelling(string)
    result = new_sequence(STRING, size_of(string))
    for index in range(size_of(string)):
        put(result, index, _flipped_code(code_at(string, index), cases))
    return as_string(result)
