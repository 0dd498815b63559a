"""Finding a function's syntax tree, and the names that it binds."""

import ast
import linecache
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, TypeAlias

Definition: TypeAlias = ast.FunctionDef | ast.Lambda
Comprehension: TypeAlias = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

OURS = "firstmove.translation."


class DeclinedError(Exception):
    """The code has something that is not translated. The message says what, and where if known."""

    def __init__(self, construct: str, place: str = "") -> None:
        super().__init__(f"{place}: {construct}" if place else construct)
        self.construct = construct
        self.place = place


def is_ours(function: Any) -> bool:
    """Whether a function belongs to the runtime or the library."""
    return str(function.__globals__.get("__name__")).startswith(OURS)


def definition_of(function: Any) -> Definition:
    """The syntax tree of a function, provided that its file still holds what Python runs."""
    return _definition(function.__code__, function.__code__.co_filename, is_ours(function))


@lru_cache(maxsize=4_096)
def _definition(code: CodeType, file: str, is_trusted: bool) -> Definition:
    linecache.checkcache(file)
    text = "".join(linecache.getlines(file))
    if is_trusted and code.co_qualname.isidentifier():  # much quicker, as most of ours are plain
        return _top_functions_in(text)[code.co_name]
    found = _definitions_in(text).get((code.co_firstlineno, code.co_name), [])
    if len(found) > 1:  # lambdas on one line
        found = [node for node in found if _spans(node, code)]
    if not found:
        raise DeclinedError(f"the function {code.co_name}, whose source is not at hand")
    # A notebook's cell has no file, and is compiled in pieces. But it cannot be edited.
    if not is_trusted and Path(file).is_file() and code not in _codes_in(text, file):
        raise DeclinedError(f"the function {code.co_name}, whose file has changed since it was run")
    return found[-1]


@lru_cache(maxsize=128)
def _top_functions_in(text: str) -> dict[str, ast.FunctionDef]:
    return {node.name: node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)}


@lru_cache(maxsize=128)
def _definitions_in(text: str) -> dict[tuple[int, str], list[Definition]]:
    """A file's functions by their first line and name, each before any that it holds."""
    found: dict[tuple[int, str], list[Definition]] = {}
    try:
        tree = ast.parse(text)
    except SyntaxError:
        return found
    _rename_private_attributes(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.Lambda):
            found.setdefault((node.lineno, "<lambda>"), []).append(node)
        elif isinstance(node, ast.FunctionDef):
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            found[first_line, node.name] = [node]
    return found


def _rename_private_attributes(tree: ast.AST) -> None:
    """Within the class Board, `self.__cells` means `self._Board__cells`."""
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    for owner in reversed(classes):  # the innermost first
        for node in ast.walk(owner):
            if isinstance(node, ast.Attribute) and node.attr[:2] == "__" != node.attr[-2:]:
                node.attr = f"_{owner.name.lstrip('_')}{node.attr}"


def _spans(node: Definition, code: CodeType) -> bool:
    """Whether a lambda's body covers all the text that some code was compiled from."""
    assert isinstance(node, ast.Lambda)
    start = node.body.lineno, node.body.col_offset
    end = node.body.end_lineno or 0, node.body.end_col_offset or 0
    return all(
        start <= (line or 0, column or 0) and (last_line or 0, last_column) <= end
        for line, last_line, column, last_column in code.co_positions()
        if last_column
    )


@lru_cache(maxsize=16)
def _codes_in(text: str, file: str) -> set[CodeType]:
    return set(codes_within(compile(text, file, "exec", dont_inherit=True)))


def codes_within(code: CodeType) -> Iterator[CodeType]:
    """Some compiled code, and that of all the functions within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_within(constant)


class Names(NamedTuple):
    """What a function or a comprehension does with names."""

    bindings: Counter[str]  # how many places bind each of its own
    changing: frozenset[str]  # those of them that may be bound more than once in a call
    mentioned: tuple[str, ...]  # every name in it, in order
    is_generator: bool


@lru_cache(maxsize=4_096)
def names_in(node: Definition | Comprehension) -> Names:
    """Work out a scope's names, as Python's compiler does."""
    everything = list(ast.walk(node))
    mentioned = tuple(dict.fromkeys(each.id for each in everything if isinstance(each, ast.Name)))
    if not isinstance(node, Definition):
        targets = (each for loop in node.generators for each in ast.walk(loop.target))
        bindings = Counter(name for each in targets for name in _bound_by(each))
        return Names(bindings, frozenset(bindings), mentioned, is_generator=False)
    bindings = Counter(each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg))
    own = list(_own_parts(node))
    repeated = set()
    for part in own:
        bindings.update(_bound_by(part))
        if isinstance(part, ast.For | ast.While | Comprehension):
            repeated |= {name for each in _own_parts(part) for name in _bound_by(each)}
    for part in everything:
        if isinstance(part, ast.Nonlocal):
            for name in part.names:
                if part in own:
                    del bindings[name]
                elif name in bindings:
                    bindings[name] += 1  # an inner function may bind it too
    changing = frozenset(name for name, count in bindings.items() if count > 1 or name in repeated)
    is_generator = any(isinstance(part, ast.Yield | ast.YieldFrom) for part in own)
    return Names(bindings, changing, mentioned, is_generator)


def is_only_passed_on(name: str, node: Definition) -> bool:
    """Whether a function uses a name only as in `f(**name)`."""
    parts = list(ast.walk(node))
    passed_on = [each.value for each in parts if isinstance(each, ast.keyword) and not each.arg]
    return all(each in passed_on for each in parts if getattr(each, "id", None) == name)


def _own_parts(node: ast.AST) -> Iterator[ast.AST]:
    """All within a node, but the insides of inner functions and the targets of comprehensions."""
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.comprehension) and child is node.target:
            continue
        yield child
        if not isinstance(child, Definition | ast.ClassDef):
            yield from _own_parts(child)


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
            return [name]
        case ast.FunctionDef(name=name) | ast.MatchAs(name=str(name)):
            return [name]
        case ast.MatchStar(name=str(name)) | ast.MatchMapping(rest=str(name)):
            return [name]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
    return []
