"""A user's moves in one order and under one name, whatever the process's hash seed.

Python iterates and prints a set of texts in another order in each process, and `<` between sets
asks whether one holds the other, so neither `sorted` nor `str` will do alone.
"""

import dataclasses
import io
import operator
import re
import tokenize
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from typing import Any

_PRINTED_SET = "frozenset({"
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def natural_order(moves: list[Any]) -> list[Any] | None:
    """The moves sorted, with a set standing for its sorted members, or None if they can't be."""
    if not isinstance(moves[0], frozenset):
        with suppress(TypeError):
            return _strictly_sorted(moves)
    with suppress(TypeError):
        by_key = {_without_sets(move): move for move in moves}
        if len(by_key) == len(moves):
            return [by_key[key] for key in _strictly_sorted(list(by_key))]
    return None


def _strictly_sorted(values: list[Any]) -> list[Any]:
    """The values sorted, or a `TypeError` if more than one order would do."""
    ordered = sorted(values)
    if not all(map(operator.lt, ordered, ordered[1:])):
        raise TypeError("some of them are neither less nor more than each other")
    return ordered


def _without_sets(value: Any) -> Any:
    """A value with each frozenset in it as a sorted tuple."""
    if isinstance(value, frozenset):
        return tuple(_strictly_sorted(list(map(_without_sets, value))))
    return tuple(map(_without_sets, value)) if isinstance(value, tuple) else value


def order_by_text(moves: list[Any], names: Sequence[str]) -> list[Any]:
    """The moves sorted by their names.

    A name that the user spelt out from a set of texts may differ in another process, so such moves
    are sorted by how they print.
    """
    texts = names
    if any(map(holds_a_set_of_texts, moves)):
        texts = [steady(repr(_fields(move))) for move in moves]
    return [moves[index] for index in sorted(range(len(moves)), key=texts.__getitem__)]


def iterating_in_order(moves: Set[Any], in_order: Callable[[list[Any]], list[Any]]) -> Set[Any]:
    """A set of moves that is gone through in order, yet is still a set for a bot to use as one."""
    if not has_words(repr(moves)):
        return moves
    kind = _OrderedFrozenset if isinstance(moves, frozenset) else _OrderedSet
    ordered = kind(moves)
    ordered.in_order = in_order
    return ordered


class _Ordered:
    """A mixin for a set, which makes it iterate in the order that `in_order` gives."""

    in_order: Callable[[list[Any]], list[Any]]

    def __iter__(self) -> Iterator[Any]:
        members = list(super().__iter__())  # type: ignore[misc]
        return iter(self.in_order(members) if members else members)


class _OrderedSet(_Ordered, set[Any]): ...


class _OrderedFrozenset(_Ordered, frozenset[Any]): ...


def _fields(value: Any) -> Any:
    """A dataclass as a tuple, since its own `repr` may be the user's too."""
    if dataclasses.is_dataclass(value):
        fields = (getattr(value, field.name) for field in dataclasses.fields(value))
        return type(value).__name__, *map(_fields, fields)
    return value


def holds_a_set_of_texts(value: Any) -> bool:
    """Whether a move has a set in it that another process may print in another order."""
    if isinstance(value, frozenset):
        return has_words(repr(tuple(value)))
    parts = _fields(value)
    return isinstance(parts, tuple) and any(map(holds_a_set_of_texts, parts))


def has_words(text: str) -> bool:
    """Whether printed values hold more than numbers. Only numbers hash alike in every process."""
    return bool(re.search(r"['\"<]|None", text))


def steady(text: str) -> str:
    """A text with the members of each printed frozenset in sorted order."""
    before, opening, rest = text.partition(_PRINTED_SET)
    parted = _members(rest) if opening else None
    if not parted:
        return text
    members, after = parted
    if has_words("".join(members)):
        members = sorted(map(steady, members))
    return f"{before}{opening}{', '.join(members)}{steady(after)}"


def _members(text: str) -> tuple[list[str], str] | None:
    """Split the text after a set's opening brace into its members, and all from its closing one."""
    members = []
    depth = start = 0
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO("{" + text).readline):
            depth += _BRACKETS.get(token.string, 0)
            if not depth or (depth == 1 and token.string == ","):
                end = token.start[1] - 1
                members.append(text[start:end].strip())
                start = end + 1
                if not depth:
                    return members, text[end:]
    return None
