"""Strings in translated code, against CPython."""

import enum
import sys
from itertools import product
from typing import NamedTuple

import pytest

from tests.translation.trying import check

pytestmark = pytest.mark.usefixtures("unoptimised")


class Mark(enum.StrEnum):
    X = "X"
    PAIR = "XO"


class Level(int, enum.Enum):
    LOW = 1


class Square(NamedTuple):
    row: int


WHOLES = ["", "X", "XX", "XXX", "XO.XO", ".XOXOX.", "●·○●", Mark.X, Mark.PAIR]
PARTS = ["", "X", "XX", "XO", "XOX", ".", "●", Mark.X, Mark.PAIR]
NOT_STRINGS = [None, 1, True, ("X",), ["X"], Level.LOW]


def test_searches():
    def search(whole, part, start, stop):
        return (
            part in whole,
            whole.count(part, start, stop),
            whole.find(part, start, stop),
            whole.rfind(part, start, stop),
            whole.startswith(part, start, stop),
            whole.endswith(part, start, stop),
            whole.startswith(("O", part)),
            whole.endswith(()),
        )

    bounds = [None, -9, -2, 0, True, 3, 9]
    check(search, *product(WHOLES, PARTS, bounds, bounds))


def test_index_fails_where_the_part_is_missing():
    check(lambda whole, part: (whole.index(part), whole.rindex(part)), *product(WHOLES, PARTS))


def test_cutting_and_replacing():
    def cut(whole, part, most):
        return (
            whole.replace(part, "O", most),
            whole.replace(part, "", most),
            whole.replace(part, "<>", most),
            (whole.strip(part), whole.lstrip(part), whole.rstrip(part)),
            (whole.removeprefix(part), whole.removesuffix(part)),
            part and (whole[:].split(part, most), whole.partition(part), whole.rpartition(part)),
            (part.join(whole), whole.join([part] * most), part.join(each * 2 for each in whole)),
        )

    check(cut, *product(WHOLES, PARTS, [-1, 0, 1, 2, 9]))
    check(lambda whole, part: whole.split(part), *product(Mark, PARTS), may_fail=True)


def test_white_space():
    def cut(string, most):
        return string.split(maxsplit=most), string.strip(), string.splitlines(most > 0)

    odd = [chr(code) for code in (*range(0x100), 0x1680, *range(0x1FFF, 0x2061), 0x3000)]
    strings = ["", " ", "a", " a  bc d ", "a\r\nb\n\nc\r", "\r\r\n", *(f"{c}a{c}b" for c in odd)]
    check(cut, *product(strings, [-1, 0, 1, 2]))


def test_padding():
    def pad(string, width, filler):
        sides = string.ljust(width, filler), string.rjust(width), string.center(width, filler)
        return sides, string.zfill(width)

    strings = ["", "a", "-", "ab", "-12", "+1", Mark.PAIR]
    check(pad, *product(strings, range(-1, 7), ["*", "", "ab", 1]))


def sorts_and_cases(string):
    return (
        (string.upper(), string.lower(), string.swapcase(), string.isupper(), string.islower()),
        (string.isalpha(), string.isalnum(), string.isspace()),
        (string.isdigit(), string.isdecimal(), string.isnumeric()),
    )


def test_sorts_and_cases():
    strings = ["", "Ab", "AB.", "a1", "12", " \t", "x●", Mark.PAIR, *map(chr, range(128))]
    check(sorts_and_cases, *product(strings))


def test_other_characters_are_right_or_left_to_python():
    codes = [*range(128, 0x200), *range(0x2400, 0x2800), *range(0x1F2F0, 0x1F660), sys.maxunicode]
    cases = product(map(chr, codes))
    check(lambda string: (sorts_and_cases(string), repr(string)), *cases, may_fail=True)


def test_codes_and_tables():
    swap = str.maketrans("XO", "OX", ".")

    def recode(string, code):
        table = {ord("X"): code, ord("O"): "<>", ord("."): None}
        made = str.maketrans(string, string[::-1])
        return chr(code), string.translate(table), string.translate(swap), made

    check(recode, *product(WHOLES, [-1, 0, 65, 0x25CF, 0x10FFFF, 0x110000]))
    check(lambda string: ord(string), *product([*WHOLES, *NOT_STRINGS]))


def test_values_as_text():
    def as_text(value):
        return str(value), repr(value), f"{value}|{value!r:>9}", format(value)

    numbers = [0, 7, 10, -1, 2**62, -(10**40), True, False, None]
    strings = ["", "a", "it's", 'a "b"', "'\"", "\\\n", "●"]
    nests = [(), (1,), (1, "a"), [], [[None], ("",)]]
    check(as_text, *product([*numbers, *strings, *nests]))
    others = [0.5, Mark.X, Level.LOW, Square(1), {1}, range(2), "\t", 10**5000]
    check(as_text, *product(others), may_fail=True)


def test_format_specs():
    specs = map("".join, product(["", "<", "^", "*>", "0=", "=", "<<"], ["", "+", " "], ["", "0"]))
    specs = list(map("".join, product(specs, ["", "1", "6"], ["", "d", "b", "X", "s"])))
    check(lambda value, spec: f"{value:{spec}}", *product([0, -26, True, "ab", None], specs))
    others = ["#x", ",", "_b", ".1", ".2f", "c", "5%", "9" * 30, 5]
    check(lambda value, spec: format(value, spec), *product([1234, "ab"], others), may_fail=True)


def test_templates():
    braces = ["", "{}-{}", "{1}{0}{1}", "{:>3}|", "{}{0}", "{2}", "{}{}{}", "{", "}", "{}}", "{a}"]
    check(lambda template: template.format(5, "ab"), *product(braces))
    others = ["{{}}", "{!r}", "{:{}}", "{0.real}", "{1[0]}", "{{", "a}}"]
    check(lambda template: template.format(5, "ab"), *product(others), may_fail=True)

    def by_percents(choice, values):
        if choice == 0:
            return "%s" % values  # noqa: UP031
        if choice == 1:
            return "%d%%" % values  # noqa: UP031
        if choice == 2:
            return "%r-%s" % values  # noqa: UP031
        return "%s%" % values if choice == 3 else "plain" % values  # noqa: F501, F507, UP031

    arguments = [1, "a", True, (), (1,), (1, "a"), ((1, 2),), None]
    check(by_percents, *product(range(5), arguments))


def test_integers_from_text():
    strings = ["", "0", "7", "a", "Z", "-", "-12", " +10\n", "1 2", "--1", "9" * 40, "1" * 70, "@"]
    check(lambda string, base: int(string, base), *product(strings, [1, 2, 10, 16, 36, 37]))
    others = ["1_0", "0x1f", "0b1", "٣", "\x1c1", "1" * 5000]
    check(lambda string, base: int(string, base), *product(others, [0, 2, 10, 16]), may_fail=True)


def test_what_is_no_string_fails():
    def misuse(choice, value):
        if choice == 0:
            return value in "XO"
        if choice == 1:
            return "XO".count(value)
        if choice == 2:
            return "".join(["X", value])
        if choice == 3:
            return "XO".replace("X", value)
        if choice == 4:
            return "XO".strip(value)
        if choice == 5:
            return "XO".startswith(value)
        if choice == 6:
            return "XO".split(value)
        return str.upper(value)

    check(misuse, *product(range(8), NOT_STRINGS))


def test_instances_of_str():
    check(lambda value: isinstance(value, str), *product([*WHOLES, *NOT_STRINGS]))
