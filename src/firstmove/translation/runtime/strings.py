"""Searching, cutting and building strings.

A routine here takes any values, and fails on one that is not the string that Python would need.
"""

from firstmove.translation.runtime import dicts, iterators
from firstmove.translation.runtime.sequences import (
    append,
    as_string,
    characters_of,
    index_word,
    is_tuple,
    new_list,
    new_sequence,
    part_of,
)
from firstmove.translation.runtime.values import (
    DICT,
    NONE,
    NOTHING,
    PLAIN,
    STRING,
    TUPLE,
    character,
    class_of,
    is_character,
    is_small,
    item,
    items_of,
    kind_of,
    plain,
    put,
    size_of,
    small,
    word_of,
)
from firstmove.translation.runtime.words import (
    Value,
    apart,
    copy_words,
    fail,
    inlined,
    is_below,
    text,
)

LEFT, RIGHT, BOTH = 1, 2, 3  # ends of a string
CODES = 0x110000  # that Unicode has
MOST_COMPARISONS = 2**30  # in one search, which cannot be interrupted
NEW_LINE, RETURN = map(ord, "\n\r")


@inlined
def spelling(string: Value) -> Value:
    """A sequence of a string's characters."""
    return string if kind_of(string) == STRING else _spelling_of_other(string)


@apart
def _spelling_of_other(string: Value) -> Value:
    return characters_of(string)


@inlined
def code_at(characters: Value, index: int) -> int:
    code: int = item(characters, index) >> 3
    return code


@inlined
def code_of(string: Value) -> int:
    """As `ord`."""
    if not is_character(plain(string)):
        fail("`ord` of what is not one character")
    code: int = plain(string) >> 3
    return code


@inlined
def character_for(code: int) -> Value:
    """As `chr`."""
    if not is_below(code, CODES):
        fail("`chr` of a number out of range")
    return character(code)


@apart
def between(characters: Value, start: int, stop: int) -> Value:
    """The string from one index of a STRING object up to another."""
    if stop - start == 1:
        return item(characters, start)
    return part_of(characters, start, stop - start)


@apart
def write(characters: Value, string: Value) -> None:
    """Add a string to a list of characters."""
    string = spelling(string)
    for index in range(size_of(string)):
        append(characters, item(string, index))


@apart
def is_space(code: int) -> bool:
    if code < 0x85:
        return (code >= 9 and code <= 13) or (code >= 28 and code <= 32)
    if (code >= 0x2000 and code <= 0x200A) or _ends_line(code):
        return True
    return code == 0xA0 or code == 0x1680 or code == 0x202F or code == 0x205F or code == 0x3000


@apart
def _ends_line(code: int) -> bool:
    if code < 0x85:
        return (code >= 10 and code <= 13) or (code >= 28 and code <= 30)
    return code == 0x85 or code == 0x2028 or code == 0x2029


# Searching.


@inlined
def _is_at(whole: Value, part: Value, start: int) -> bool:
    index = 0
    while index < size_of(part) and item(whole, start + index) == item(part, index):
        index += 1
    return index == size_of(part)


@inlined
def _last_start(part: Value, start: int, stop: int) -> int:
    """The last index at which a part has room."""
    last = stop - size_of(part)
    if last > start and (last - start) * size_of(part) > MOST_COMPARISONS:
        fail("a search of a very long string")
    return last


@apart
def _first(whole: Value, part: Value, start: int, stop: int) -> int:
    for index in range(start, _last_start(part, start, stop) + 1):
        if _is_at(whole, part, index):
            return index
    return -1


@apart
def _last(whole: Value, part: Value, start: int, stop: int) -> int:
    for index in range(_last_start(part, start, stop), start - 1, -1):
        if _is_at(whole, part, index):
            return index
    return -1


@inlined
def _start_of(whole: Value, start: Value) -> int:
    """Where a search starts. Unlike a slice, it may start past the end."""
    if start == NONE:
        return 0
    index = index_word(start)
    if index < 0:
        index += size_of(whole)
    return index if index > 0 else 0


@inlined
def _stop_of(whole: Value, stop: Value) -> int:
    if stop == NONE:
        return size_of(whole)
    index = _start_of(whole, stop)
    return index if index < size_of(whole) else size_of(whole)


@apart
def has_part(whole: Value, part: Value) -> bool:
    """Whether `part in whole`."""
    whole = spelling(whole)
    if is_character(part):
        index = 0
        while index < size_of(whole) and item(whole, index) != part:
            index += 1
        return index < size_of(whole)
    return _first(whole, spelling(part), 0, size_of(whole)) >= 0


@apart
def find_first(whole: Value, part: Value, start: Value, stop: Value) -> int:
    whole = spelling(whole)
    return _first(whole, spelling(part), _start_of(whole, start), _stop_of(whole, stop))


@apart
def find_last(whole: Value, part: Value, start: Value, stop: Value) -> int:
    whole = spelling(whole)
    return _last(whole, spelling(part), _start_of(whole, start), _stop_of(whole, stop))


@inlined
def found(index: int) -> int:
    """What `index` makes of the result of `find`."""
    if index < 0:
        fail("a part that is not in its string")
    return index


@apart
def count_parts(whole: Value, part: Value, start: Value, stop: Value) -> int:
    whole = spelling(whole)
    first = _start_of(whole, start)
    end = _stop_of(whole, stop)
    count = 0
    if is_character(part):
        for index in range(first, end):
            count += item(whole, index) == part
        return count
    part = spelling(part)
    stride = size_of(part) if size_of(part) > 0 else 1
    first = _first(whole, part, first, end)
    while first >= 0:
        count += 1
        first = _first(whole, part, first + stride, end)
    return count


@apart
def has_at_end(whole: Value, parts: Value, start: Value, stop: Value, end: int) -> bool:
    """As `startswith` for the LEFT end, and `endswith` for the RIGHT."""
    whole = spelling(whole)
    first = _start_of(whole, start)
    limit = _stop_of(whole, stop)
    for index in range(size_of(parts) if is_tuple(parts) else 1):
        part = spelling(item(parts, index) if is_tuple(parts) else parts)
        last = limit - size_of(part)
        if last >= first and _is_at(whole, part, first if end == LEFT else last):
            return True
    return False


# Cutting.


@apart
def without_end(whole: Value, part: Value, end: int) -> Value:
    """As `removeprefix` for the LEFT end, and `removesuffix` for the RIGHT."""
    whole = spelling(whole)
    part = spelling(part)
    if not has_at_end(whole, part, NONE, NONE, end):
        return as_string(whole)
    if end == LEFT:
        return between(whole, size_of(part), size_of(whole))
    return between(whole, 0, size_of(whole) - size_of(part))


@inlined
def _is_among(code: int, unwanted: Value) -> bool:
    return is_space(code) if unwanted == NONE else has_part(unwanted, character(code))


@apart
def stripped(whole: Value, unwanted: Value, ends: int) -> Value:
    whole = spelling(whole)
    if unwanted != NONE:
        unwanted = spelling(unwanted)
    start = 0
    stop = size_of(whole)
    while ends & LEFT and start < stop and _is_among(code_at(whole, start), unwanted):
        start += 1
    while ends & RIGHT and start < stop and _is_among(code_at(whole, stop - 1), unwanted):
        stop -= 1
    return between(whole, start, stop)


@inlined
def _separator(string: Value) -> Value:
    string = spelling(string)
    if size_of(string) == 0:
        fail("an empty separator")
    return string


@apart
def partitioned(string: Value, separator: Value, end: int) -> Value:
    """As `partition` from the LEFT end, and `rpartition` from the RIGHT."""
    whole = spelling(string)
    part = _separator(separator)
    if end == LEFT:
        index = _first(whole, part, 0, size_of(whole))
    else:
        index = _last(whole, part, 0, size_of(whole))
    parts = new_sequence(TUPLE, 3)
    if index < 0:
        put(parts, 0, string if end == LEFT else text(""))
        put(parts, 1, text(""))
        put(parts, 2, string if end == RIGHT else text(""))
    else:
        put(parts, 0, between(whole, 0, index))
        put(parts, 1, separator)
        put(parts, 2, between(whole, index + size_of(part), size_of(whole)))
    return parts


@apart
def split_at(whole: Value, separator: Value, most: int) -> Value:
    """As `split`. If `most` is negative, there is no limit to the cuts."""
    if plain(whole) != whole:  # Python would sometimes give the member itself, and sometimes not
        fail("`split` of a member of an enum")
    whole = spelling(whole)
    if separator == NONE:
        return _words(whole, most)
    separator = _separator(separator)
    parts = new_list(0)
    start = 0
    while size_of(parts) != most:
        index = _first(whole, separator, start, size_of(whole))
        if index < 0:
            break
        append(parts, between(whole, start, index))
        start = index + size_of(separator)
    append(parts, between(whole, start, size_of(whole)))
    return parts


@apart
def _words(whole: Value, most: int) -> Value:
    words = new_list(0)
    start = 0
    while start < size_of(whole):
        stop = start + 1
        if not is_space(code_at(whole, start)):
            is_last = size_of(words) == most
            while stop < size_of(whole) and (is_last or not is_space(code_at(whole, stop))):
                stop += 1
            append(words, between(whole, start, stop))
        start = stop
    return words


@apart
def lines_of(whole: Value, keeps_ends: int) -> Value:
    whole = spelling(whole)
    lines = new_list(0)
    start = 0
    while start < size_of(whole):
        stop = start
        while stop < size_of(whole) and not _ends_line(code_at(whole, stop)):
            stop += 1
        after = stop + 1 if stop < size_of(whole) else stop
        is_return = after < size_of(whole) and code_at(whole, stop) == RETURN
        if is_return and code_at(whole, after) == NEW_LINE:
            after += 1
        append(lines, between(whole, start, after if keeps_ends else stop))
        start = after
    return lines


# Building.


@inlined
def _copy_in(target: Value, index: int, string: Value) -> int:
    """Copy a string to an index of a new one, and give the index after it."""
    if is_character(string):
        put(target, index, string)
        return index + 1
    string = spelling(string)
    copy_words(items_of(target) + 8 * index, items_of(string), size_of(string))
    return index + size_of(string)


@apart
def joined_by(separator: Value, parts: Value) -> Value:
    separator = spelling(separator)
    parts = iterators.elements(parts)
    size = size_of(separator) * (size_of(parts) - 1) if size_of(parts) > 0 else 0
    for index in range(size_of(parts)):
        part = item(parts, index)
        size += 1 if is_character(part) else size_of(spelling(part))
    whole = new_sequence(STRING, size)
    filled = 0
    for index in range(size_of(parts)):
        if size_of(separator) > 0 and index > 0:
            filled = _copy_in(whole, filled, as_string(separator))
        filled = _copy_in(whole, filled, item(parts, index))
    return as_string(whole)


@apart
def replaced(whole: Value, old: Value, new: Value, most: int) -> Value:
    """As `replace`. If `most` is negative, there is no limit."""
    whole = spelling(whole)
    if is_character(old) and is_character(new):
        return _with_character_replaced(whole, old, new, most)
    old = spelling(old)
    new = spelling(new)
    count = count_parts(whole, old, NONE, NONE)
    if is_below(most, count):
        count = most
    result = new_sequence(STRING, size_of(whole) + count * (size_of(new) - size_of(old)))
    filled = 0
    start = 0
    for done in range(count):
        index = _first(whole, old, start, size_of(whole)) if size_of(old) > 0 else done
        filled = _copy_in(result, filled, between(whole, start, index))
        filled = _copy_in(result, filled, new)
        start = index + size_of(old)
    _copy_in(result, filled, between(whole, start, size_of(whole)))
    return as_string(result)


@apart
def _with_character_replaced(whole: Value, old: Value, new: Value, most: int) -> Value:
    result = new_sequence(STRING, size_of(whole))
    for index in range(size_of(whole)):
        each = item(whole, index)
        if each == old and most != 0:
            each = new
            most -= 1
        put(result, index, each)
    return as_string(result)


@apart
def padded(string: Value, width: int, filler: Value, before: int) -> Value:
    """A string of at least some width, with so many of its fillers in front."""
    string = spelling(string)
    filler = character(code_of(filler))
    if width <= size_of(string):
        return as_string(string)
    result = new_sequence(STRING, width)
    for index in range(width):
        put(result, index, filler)
    _copy_in(result, before, string)
    return as_string(result)


@apart
def justified(string: Value, width: int, filler: Value, end: int) -> Value:
    """As `ljust` for the LEFT end, `rjust` for the RIGHT, and `center` for BOTH."""
    spare = width - size_of(spelling(string))
    if end == BOTH:
        return padded(string, width, filler, (spare >> 1) + (spare & width & 1))
    return padded(string, width, filler, 0 if end == LEFT else spare)


@apart
def zero_filled(string: Value, width: int) -> Value:
    string = spelling(string)
    result = justified(string, width, text("0"), RIGHT)
    if size_of(string) > 0 and width > size_of(string) and has_part(text("+-"), item(string, 0)):
        put(result, width - size_of(string), text("0"))
        put(result, 0, item(string, 0))
    return result


@apart
def mapped_by(string: Value, table: Value) -> Value:
    """As `translate`, with a dict."""
    string = spelling(string)
    if kind_of(table) != DICT or class_of(table) != PLAIN:
        fail("`translate` with a table that is not a plain dict")
    characters = new_list(0)
    for index in range(size_of(string)):
        image = dicts.look_up(table, small(code_at(string, index)))
        if image == NOTHING:
            append(characters, item(string, index))
        elif is_small(image):
            append(characters, character_for(word_of(image)))
        elif image != NONE:
            write(characters, image)
    return as_string(characters)
