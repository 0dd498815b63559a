"""Values as text, with `str`, `repr` and formats, and integers from text."""

from firstmove.translation.runtime import numbers
from firstmove.translation.runtime.letters import (
    CASE_BIT,
    DIGIT,
    LETTER,
    LOWER,
    SMALL_A,
    ZERO,
    flipped,
    has_only,
    is_symbol,
    sort_of,
)
from firstmove.translation.runtime.memory import enter_recursion, leave_recursion
from firstmove.translation.runtime.sequences import (
    as_string,
    index_word,
    is_tuple,
    new_list,
)
from firstmove.translation.runtime.strings import (
    BOTH,
    LEFT,
    code_at,
    has_part,
    padded,
    partitioned,
    spelling,
    stripped,
    write,
)
from firstmove.translation.runtime.values import (
    BIG,
    FALSE,
    LIST,
    NONE,
    PLAIN,
    STRING,
    TRUE,
    TUPLE,
    character,
    class_of,
    is_character,
    is_small,
    item,
    kind_of,
    plain,
    put,
    size_of,
    small,
    word_of,
)
from firstmove.translation.runtime.words import Value, apart, fail, inlined, is_below, text

AS_IT_IS, AS_STR, AS_REPR = -1, ord("s"), ord("r")  # conversions, as `ast` numbers them
MOST_DIGITS = 640  # Python may be set to refuse more


@inlined
def _is_plain_string(value: Value) -> bool:
    return is_character(value) or kind_of(value) == STRING


@inlined
def _is_plain_integer(value: Value) -> bool:
    return is_small(value) or kind_of(value) == BIG


@apart
def _digits(number: Value, base: int) -> Value:
    digits = numbers.digits_of(number, base)
    if base == 10 and size_of(spelling(digits)) > MOST_DIGITS:
        fail("a very long number as text")
    return digits


@apart
def str_of(value: Value) -> Value:
    if _is_plain_string(value):
        return value
    if is_small(value) and is_below(word_of(value), 10):
        return character(ZERO + word_of(value))
    if _is_plain_integer(value):
        return _digits(value, 10)
    if value == NONE:
        return text("None")
    if value in (TRUE, FALSE):
        return text("True") if value == TRUE else text("False")
    if (kind_of(value) != TUPLE and kind_of(value) != LIST) or class_of(value) != PLAIN:
        fail("the text of a value that is not an integer, a string, a tuple or a list")
    return _listing(value)


@apart
def repr_of(value: Value) -> Value:
    return _quoted(spelling(value)) if _is_plain_string(value) else str_of(value)


@apart
def _listing(sequence: Value) -> Value:
    enter_recursion()
    characters = new_list(0)
    write(characters, text("(") if is_tuple(sequence) else text("["))
    for index in range(size_of(sequence)):
        if index > 0:
            write(characters, text(", "))
        write(characters, repr_of(item(sequence, index)))
    if is_tuple(sequence) and size_of(sequence) == 1:
        write(characters, text(","))
    write(characters, text(")") if is_tuple(sequence) else text("]"))
    leave_recursion()
    return as_string(characters)


@apart
def _quoted(string: Value) -> Value:
    quote = text("'")
    if has_part(string, quote) and not has_part(string, text('"')):
        quote = text('"')
    characters = new_list(0)
    write(characters, quote)
    for index in range(size_of(string)):
        each = item(string, index)
        if each == quote or each == text("\\"):
            write(characters, text("\\"))
            write(characters, each)
        elif each == text("\n"):
            write(characters, text("\\n"))
        elif is_below(code_at(string, index) - 32, 95) or is_symbol(code_at(string, index)):
            write(characters, each)
        else:
            fail("the `repr` of an unusual character")
    write(characters, quote)
    return as_string(characters)


# Formats.


@apart
def formatted_value(value: Value, conversion: int, spec: Value) -> Value:
    """What `{value!conversion:spec}` gives in an f-string."""
    if conversion == AS_STR:
        value = str_of(value)
    elif conversion == AS_REPR:
        value = repr_of(value)
    elif conversion != AS_IT_IS:
        fail("an unusual conversion in a format")
    spec = spelling(spec)
    if size_of(spec) == 0:
        return str_of(value)
    if value in (TRUE, FALSE):
        value = plain(value)
    if not _is_plain_string(value) and not _is_plain_integer(value):
        fail("a format for what is not an integer or a string")
    return _by_spec(value, spec)


@apart
def _one_of(choices: Value, spec: Value, index: int) -> Value:
    """The character at an index if it is among the choices, and otherwise None."""
    if index < size_of(spec) and has_part(choices, item(spec, index)):
        return item(spec, index)
    return NONE


@apart
def _by_spec(value: Value, spec: Value) -> Value:
    """An integer or a string, by a spec of the form [[filler]alignment][sign][0][width][type]."""
    is_string = _is_plain_string(value)
    filler = item(spec, 0) if _one_of(text("<>^="), spec, 1) != NONE else NONE
    index = 0 if filler == NONE else 1
    alignment = _one_of(text("<>^="), spec, index)
    index += alignment != NONE
    sign = _one_of(text("+- "), spec, index)
    index += sign != NONE
    if filler == NONE and _one_of(text("0"), spec, index) != NONE:
        filler = text("0")
        if alignment == NONE and not is_string:
            alignment = text("=")
    width = 0
    while _one_of(text("0123456789"), spec, index) != NONE and width < 1_000_000:
        width = 10 * width + code_at(spec, index) - ZERO
        index += 1
    letter = _one_of(text("s") if is_string else text("bodxX"), spec, index)
    index += letter != NONE
    if index < size_of(spec) or (is_string and (sign != NONE or alignment == text("="))):
        fail("an unusual format")

    if alignment == NONE:
        alignment = text("<") if is_string else text(">")
    if not is_string:
        value = _signed_digits(value, sign, letter)
    return _aligned(spelling(value), width, text(" ") if filler == NONE else filler, alignment)


@apart
def _signed_digits(number: Value, sign: Value, letter: Value) -> Value:
    base = 10
    if letter == text("b"):
        base = 2
    elif letter == text("o"):
        base = 8
    elif letter == text("x") or letter == text("X"):
        base = 16
    digits = _digits(number, base)
    if letter == text("X"):
        digits = flipped(digits, LOWER)
    if sign == NONE or sign == text("-") or item(spelling(digits), 0) == text("-"):
        return digits
    return padded(digits, size_of(spelling(digits)) + 1, sign, 1)


@apart
def _aligned(string: Value, width: int, filler: Value, alignment: Value) -> Value:
    spare = width - size_of(string)
    if alignment == text("<"):
        return padded(string, width, filler, 0)
    if alignment == text("^"):
        return padded(string, width, filler, spare >> 1)
    result = padded(string, width, filler, spare)
    if alignment == text("=") and spare > 0 and has_part(text("+- "), item(string, 0)):
        put(result, spare, filler)
        put(result, 0, item(string, 0))
    return result


@apart
def _argument(arguments: Value, index: int) -> Value:
    if not is_below(index, size_of(arguments)):
        fail("a format with too few arguments")
    return item(arguments, index)


@apart
def with_braces_filled(template: Value, arguments: Value) -> Value:
    """As `str.format`, for fields that are all empty or all numbered, each with any spec."""
    characters = new_list(0)
    unnumbered = 0
    numbered = 0
    parts = partitioned(template, text("{"), LEFT)
    while item(parts, 1) == text("{") and not has_part(item(parts, 0), text("}")):
        write(characters, item(parts, 0))
        parts = partitioned(item(parts, 2), text("}"), LEFT)
        if item(parts, 1) != text("}") or has_part(item(parts, 0), text("{")):
            fail("an unusual format")
        field = partitioned(item(parts, 0), text(":"), LEFT)
        if has_only(item(field, 0), DIGIT):
            index = index_word(integer_from(item(field, 0), 10))
            numbered += 1
        else:
            index = unnumbered if size_of(spelling(item(field, 0))) == 0 else -1
            unnumbered += 1
        write(characters, formatted_value(_argument(arguments, index), AS_IT_IS, item(field, 2)))
        parts = partitioned(item(parts, 2), text("{"), LEFT)
    if has_part(item(parts, 0), text("}")) or (numbered and unnumbered):
        fail("an unusual format")
    write(characters, item(parts, 0))
    return as_string(characters)


@apart
def with_percents_filled(template: Value, arguments: Value) -> Value:
    """As `template % arguments`, for %s, %r, %d and %%."""
    template = spelling(template)
    characters = new_list(0)
    used = 0
    index = 0
    while index < size_of(template):
        piece = item(template, index)
        if piece == text("%"):
            index += 1
            letter = _one_of(text("%srd"), template, index)
            if letter != text("%"):
                value = _argument(arguments, used) if is_tuple(arguments) else arguments
                piece = _by_letter(value, letter)
                used += 1
        write(characters, piece)
        index += 1
    if used != (size_of(arguments) if is_tuple(arguments) else 1):
        fail("a format with the wrong number of arguments")
    return as_string(characters)


@apart
def _by_letter(value: Value, letter: Value) -> Value:
    if letter == text("s"):
        return str_of(value)
    if letter == text("r"):
        return repr_of(value)
    if letter != text("d") or not _is_plain_integer(plain(value)):
        fail("an unusual format")
    return str_of(plain(value))


# Reading.


@inlined
def _worth(code: int, base: int) -> int:
    """What a digit is worth."""
    worth = base
    if sort_of(code) == DIGIT:
        worth = code - ZERO
    elif sort_of(code) & LETTER:
        worth = (code | CASE_BIT) - SMALL_A + 10
    if worth >= base:
        fail("a string that is not plainly an integer")
    return worth


@apart
def integer_from(string: Value, base: int) -> Value:
    """As `int(string, base)`, without underscores or a prefix such as 0x."""
    if base < 2 or base > 36:
        fail("an unusual base")
    if is_character(string):
        return small(_worth(string >> 3, base))
    string = spelling(stripped(string, text(" \t\n\r"), BOTH))
    sign = _one_of(text("+-"), string, 0)
    start = 0 if sign == NONE else 1
    if start == size_of(string) or size_of(string) > MOST_DIGITS:
        fail("a string that is not plainly an integer")
    number = small(0)
    for index in range(start, size_of(string)):
        worth = _worth(code_at(string, index), base)
        if is_small(number) and word_of(number) < 1 << 56:
            number = small(word_of(number) * base + worth)
        else:
            number = numbers.add(numbers.multiply(number, small(base)), small(worth))
    return numbers.negate(number) if sign == text("-") else number
