"""Stand-ins for `str` and its methods, and for the built-ins that make or read text."""

from typing import Any

from firstmove.translation.library.registry import (
    INSTANCE_TESTS,
    collected,
    is_lazy,
    method,
    stands_for,
)
from firstmove.translation.runtime import formatting, letters, strings
from firstmove.translation.runtime.formatting import AS_IT_IS
from firstmove.translation.runtime.letters import BLANK, DIGIT, LETTER, LOWER, UPPER
from firstmove.translation.runtime.sequences import is_string
from firstmove.translation.runtime.strings import BOTH, LEFT, RIGHT
from firstmove.translation.runtime.words import Function, fail

INSTANCE_TESTS[str] = is_string


def _of_str(function: Function) -> Function:
    """Register the method that has this function's name, which is also called as `str.upper`."""
    stands_for(getattr(str, function.__name__))(function)
    return method(function.__name__, of=is_string)(function)


@stands_for(str)
def _str(value: Any = "", /) -> Any:
    return formatting.str_of(value)


@stands_for(repr)
def _repr(value: Any, /) -> Any:
    return formatting.repr_of(value)


@stands_for(ord)
def _ord(string: Any, /) -> Any:
    return strings.code_of(string)


@stands_for(chr)
def _chr(code: Any, /) -> Any:
    return strings.character_for(code)


@stands_for(format)
def _format(value: Any, spec: Any = "", /) -> Any:
    return formatting.formatted_value(value, AS_IT_IS, spec)


def formatted(value: Any, conversion: Any, spec: Any) -> Any:
    """One field of an f-string, with its conversion as `ast` numbers it."""
    if conversion == AS_IT_IS and not spec:
        return formatting.str_of(value)
    return formatting.formatted_value(value, conversion, spec or "")


def integer_from(string: Any, base: Any) -> Any:
    return formatting.integer_from(string, base)


@stands_for(str.format)
@method("format", of=is_string)
def _format_method(template: Any, /, *arguments: Any) -> Any:
    return formatting.with_braces_filled(template, arguments)


@stands_for(str.maketrans)
def _maketrans(old: Any, new: Any, unwanted: Any = "", /) -> Any:
    if not (is_string(old) and is_string(new) and is_string(unwanted)) or len(old) != len(new):
        fail("`maketrans` without two strings of one length")
    table: dict[int, int | None] = {}
    for place in range(len(old)):
        table[ord(old[place])] = ord(new[place])
    for character in unwanted:
        table[ord(character)] = None
    return table


@_of_str
def count(string: Any, part: Any, start: Any = None, stop: Any = None, /) -> Any:
    return strings.count_parts(string, part, start, stop)


@_of_str
def find(string: Any, part: Any, start: Any = None, stop: Any = None, /) -> Any:
    return strings.find_first(string, part, start, stop)


@_of_str
def rfind(string: Any, part: Any, start: Any = None, stop: Any = None, /) -> Any:
    return strings.find_last(string, part, start, stop)


@_of_str
def index(string: Any, part: Any, start: Any = None, stop: Any = None, /) -> Any:
    return strings.found(strings.find_first(string, part, start, stop))


@_of_str
def rindex(string: Any, part: Any, start: Any = None, stop: Any = None, /) -> Any:
    return strings.found(strings.find_last(string, part, start, stop))


@_of_str
def startswith(string: Any, part: Any, start: Any = None, stop: Any = None, /) -> Any:
    return strings.has_at_end(string, part, start, stop, LEFT)


@_of_str
def endswith(string: Any, part: Any, start: Any = None, stop: Any = None, /) -> Any:
    return strings.has_at_end(string, part, start, stop, RIGHT)


@_of_str
def removeprefix(string: Any, part: Any, /) -> Any:
    return strings.without_end(string, part, LEFT)


@_of_str
def removesuffix(string: Any, part: Any, /) -> Any:
    return strings.without_end(string, part, RIGHT)


@_of_str
def strip(string: Any, unwanted: Any = None, /) -> Any:
    return strings.stripped(string, unwanted, BOTH)


@_of_str
def lstrip(string: Any, unwanted: Any = None, /) -> Any:
    return strings.stripped(string, unwanted, LEFT)


@_of_str
def rstrip(string: Any, unwanted: Any = None, /) -> Any:
    return strings.stripped(string, unwanted, RIGHT)


@_of_str
def partition(string: Any, separator: Any, /) -> Any:
    return strings.partitioned(string, separator, LEFT)


@_of_str
def rpartition(string: Any, separator: Any, /) -> Any:
    return strings.partitioned(string, separator, RIGHT)


@_of_str
def split(string: Any, /, sep: Any = None, maxsplit: Any = -1) -> Any:
    return strings.split_at(string, sep, maxsplit)


@_of_str
def splitlines(string: Any, /, keepends: Any = False) -> Any:
    return strings.lines_of(string, keepends)


@_of_str
def join(string: Any, parts: Any, /) -> Any:
    return strings.joined_by(string, collected(parts) if is_lazy(parts) else parts)


@_of_str
def replace(string: Any, old: Any, new: Any, most: Any = -1, /) -> Any:
    return strings.replaced(string, old, new, most)


@_of_str
def translate(string: Any, table: Any, /) -> Any:
    return strings.mapped_by(string, table)


@_of_str
def ljust(string: Any, width: Any, filler: Any = " ", /) -> Any:
    return strings.justified(string, width, filler, LEFT)


@_of_str
def rjust(string: Any, width: Any, filler: Any = " ", /) -> Any:
    return strings.justified(string, width, filler, RIGHT)


@_of_str
def center(string: Any, width: Any, filler: Any = " ", /) -> Any:
    return strings.justified(string, width, filler, BOTH)


@_of_str
def zfill(string: Any, width: Any, /) -> Any:
    return strings.zero_filled(string, width)


@_of_str
def upper(string: Any, /) -> Any:
    return letters.flipped(string, LOWER)


@_of_str
def lower(string: Any, /) -> Any:
    return letters.flipped(string, UPPER)


@_of_str
def swapcase(string: Any, /) -> Any:
    return letters.flipped(string, LETTER)


@_of_str
def isupper(string: Any, /) -> Any:
    return letters.has_case(string, UPPER)


@_of_str
def islower(string: Any, /) -> Any:
    return letters.has_case(string, LOWER)


@_of_str
def isalpha(string: Any, /) -> Any:
    return letters.has_only(string, LETTER)


@_of_str
def isalnum(string: Any, /) -> Any:
    return letters.has_only(string, LETTER | DIGIT)


@_of_str
def isspace(string: Any, /) -> Any:
    return letters.has_only(string, BLANK)


@_of_str
def isdigit(string: Any, /) -> Any:
    return letters.has_only(string, DIGIT)


@_of_str
def isdecimal(string: Any, /) -> Any:
    return letters.has_only(string, DIGIT)


@_of_str
def isnumeric(string: Any, /) -> Any:
    return letters.has_only(string, DIGIT)
