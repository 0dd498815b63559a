"""The fields of a user's position or view, under the names that the user has for them."""

import ast
import dataclasses
import inspect
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from firstmove.games.own.game import Game

ASKED_ABOUT_A_POSITION = ("play", "moves", "scores", "turn", "show")
UNNAMED = "state"  # the one field of a position or a view that has no parts
LONGEST_NAME = 30  # of an expression that names a part of a view
REPACKERS = ("tuple", "frozenset", "sorted", "str")  # they leave a value what it was to a reader


def fields_of(game: Game, position: Any) -> dict[str, Any]:
    """A named tuple's or a dataclass's fields, or a tuple's entries. Anything else is one field."""
    if dataclasses.is_dataclass(position):
        shown = (field.name for field in dataclasses.fields(position) if field.repr)
        return {name: getattr(position, name) for name in shown}
    if not isinstance(position, tuple):
        return {UNNAMED: position}
    game_class: type = type(game)
    names = getattr(position, "_fields", None) or _entry_names(game_class, len(position))
    return dict(zip(names, position, strict=True))


@lru_cache(maxsize=256)
def _entry_names(game_class: type, length: int) -> list[str]:
    """Names for a plain tuple's entries, from lines in the rules like `heaps, seat = position`."""
    names: dict[int, str] = {}
    for targets in _unpackings(game_class):
        if len(targets) != length or any(isinstance(target, ast.Starred) for target in targets):
            continue
        for index, target in enumerate(targets):
            is_named = isinstance(target, ast.Name) and not target.id.startswith("_")
            if is_named and ast.unparse(target) not in names.values():
                names.setdefault(index, ast.unparse(target))
    return [names.get(index, f"position[{index}]") for index in range(length)]


def _unpackings(game_class: type[Game]) -> Iterator[list[ast.expr]]:
    """The left side of each assignment in which one of the game's methods unpacks its position."""
    for name in ASKED_ABOUT_A_POSITION:
        method = getattr(game_class, name)
        try:
            tree = ast.parse(textwrap.dedent(inspect.getsource(method)))
            _self, position, *_ = inspect.signature(method).parameters
        except (OSError, TypeError, ValueError, SyntaxError):  # as when typed at Python's prompt
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.Assign) and ast.unparse(node.value) == position:
                yield from (target.elts for target in node.targets if isinstance(target, ast.Tuple))


def view_fields_of(game: Game, view: Any) -> dict[str, Any]:
    """A view's parts: its own fields, or else the expressions that the game's `view` returns."""
    if dataclasses.is_dataclass(view) or hasattr(view, "_fields"):
        return fields_of(game, view)
    game_class: type = type(game)
    if not isinstance(view, tuple):
        return {_whole_view_name(game_class) or UNNAMED: view}
    names = _view_entry_names(game_class, len(view))
    if names is None:
        return {_whole_view_name(game_class) or UNNAMED: view}
    return dict(zip(names, view, strict=True))


class _Returns(NamedTuple):
    """What a game's `view` can return, by its source. Constants are left out."""

    tuples: list[list[str | None]]  # the names of the entries of each tuple that is written out
    others: list[str | None]  # the name of anything else


@lru_cache(maxsize=256)
def _whole_view_name(game_class: type) -> str | None:
    """The name of a view that is returned in one piece, as in `return hands[seat]`."""
    return _agreed(_returns_of_view(game_class).others)


@lru_cache(maxsize=256)
def _view_entry_names(game_class: type, length: int) -> list[str] | None:
    """Names for a plain tuple's entries, or None if the tuple is one thing, such as a hand."""
    returns = _returns_of_view(game_class)
    fitting = [names for names in returns.tuples if len(names) == length]
    if not fitting:
        is_the_position = _whole_view_name(game_class) == "position"
        return _entry_names(game_class, length) if is_the_position else None
    if returns.others:  # any of those could have made this tuple too
        fitting.append([None] * length)
    names = [_agreed(candidates) for candidates in zip(*fitting, strict=True)]
    return [
        name if name and names.count(name) == 1 else f"view[{index}]"
        for index, name in enumerate(names)
    ]


def _agreed(names: Iterable[str | None]) -> str | None:
    """The one name that they all give. An empty name, which a constant has, agrees with any."""
    different = set(names) - {""}
    return different.pop() if len(different) == 1 else None


@lru_cache(maxsize=256)
def _returns_of_view(game_class: type) -> _Returns:
    returns = _Returns([], [])
    method = game_class.view  # type: ignore[attr-defined]
    try:
        function = ast.parse(textwrap.dedent(inspect.getsource(method))).body[0]
        _self, position, *_ = inspect.signature(method).parameters
    except (OSError, TypeError, ValueError, SyntaxError):  # as when typed at Python's prompt
        return returns
    lengths = {len(targets) for targets in _unpackings(game_class)}
    entries = _entry_names(game_class, lengths.pop()) if len(lengths) == 1 else []
    known = {f"{position}[{index}]": name for index, name in enumerate(entries)}
    known[position] = "position"
    for value in _returned(function):
        if not isinstance(value, ast.Tuple):
            returns.others.append(_name_of(value, known))
        elif any(isinstance(entry, ast.Starred) for entry in value.elts):
            returns.others.append(None)
        else:
            returns.tuples.append([_name_of(entry, known) for entry in value.elts])
    return returns._replace(others=[name for name in returns.others if name != ""])


def _returned(node: ast.AST) -> Iterator[ast.expr]:
    """Each expression that a function returns, leaving out any function within it."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Return) and child.value:
            yield from _branches(child.value)
        elif not isinstance(child, ast.FunctionDef):
            yield from _returned(child)


def _branches(value: ast.expr) -> list[ast.expr]:
    """The expressions that a conditional one can come to."""
    if isinstance(value, ast.IfExp):
        return [*_branches(value.body), *_branches(value.orelse)]
    return [value]


def _name_of(value: ast.expr, known: Mapping[str, str]) -> str | None:
    """An expression as a name: empty for a constant, and None if it is too long to read.

    `known` has the names of the position and of its entries, by how the method writes them.
    """
    text = ast.unparse(value)
    if isinstance(value, ast.Constant) or text == "()":
        return ""
    if text in known:
        return known[text]
    if isinstance(value, ast.IfExp):
        return _agreed(_name_of(branch, known) for branch in _branches(value))
    if isinstance(value, ast.Call) and ast.unparse(value.func) in REPACKERS and value.args:
        return _name_of(value.args[0], known)
    if isinstance(value, ast.Attribute) and _name_of(value.value, known) == "position":
        return value.attr
    if isinstance(value, ast.Subscript):
        whole = _name_of(value.value, known)
        if not whole or whole == "position":
            return None
        text = f"{whole}[{ast.unparse(value.slice)}]"
    return text if len(text) <= LONGEST_NAME else None
