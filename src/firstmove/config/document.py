"""YAML as plain data with line numbers.

Every scalar stays text, for the models to read: so `1e6` can be a number, and `OFF` a word.
"""

import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

import yaml

from firstmove.basics.errors import UserError
from firstmove.basics.fields import TypedList, key_name
from firstmove.basics.text import CONTROL
from firstmove.config import thousands

MAX_DEPTH = 20
MAX_VALUES = 100_000
MAX_CHARACTERS = 1_000_000

Location = tuple[str | int, ...]

_STANDARD_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = {
    _STANDARD_TAG + name
    for name in ("str", "int", "float", "bool", "null", "seq", "map", "timestamp", "value")
}


@dataclass
class Document:
    name: str
    data: Any = None
    lines: dict[tuple[str, ...], int] = field(default_factory=dict)

    def fail(self, location: Location, message: str) -> NoReturn:
        """Report a fault at a key, with its line, or that of the nearest key above it."""
        steps = tuple(map(key_name, location))
        known = (steps[:depth] for depth in range(len(steps), 0, -1))
        line = next((self.lines[key] for key in known if key in self.lines), None)
        where = f"{self.name}, line {line}" if line else self.name
        keys = ".".join(step for step in location if isinstance(step, str))
        raise UserError(f"{where}: {keys}: {message}" if keys else f"{where}: {message}")


def parse(text: str, name: str) -> Document:
    """Read YAML. `name` is what messages call it."""
    document = Document(name)
    if len(text) > MAX_CHARACTERS:
        document.fail((), f"it is over {MAX_CHARACTERS:,} characters long, so not a config.")
    text = text.replace("\u00a0", " ")  # as pasted from a web page
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise UserError(_syntax_message(error, text, name)) from error
    except RecursionError:
        document.fail((), f"it is nested more than {MAX_DEPTH} deep.")
    if root is not None:
        document.data = _Reader(document).read(root, ())
    return document


def _syntax_message(error: yaml.YAMLError, text: str, name: str) -> str:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        return f"{name}: it holds a control character. Save it as plain text."
    mark = error.problem_mark
    if text[mark.index : mark.index + 1] == "\t":
        return f"{name}, line {mark.line + 1}: there is a tab. YAML takes spaces only."
    if text[mark.index : mark.index + 1] == "`":
        return f"{name}, line {mark.line + 1}: there is a backtick. Remove it, or add quotes."
    begun = error.context_mark
    context = f" ({error.context}, from line {begun.line + 1})" if begun and error.context else ""
    advice = "Check the indentation, brackets and quotes."
    if "flow" in context and re.search(r"[\[,:] *#[#./]", text):
        advice = "A drawing needs its quotes, since # starts a comment."
    return (
        f"{name}, line {mark.line + 1}: this is not valid YAML: {error.problem}{context}. {advice}"
    )


@dataclass
class _Reader:
    document: Document
    values: int = 0
    characters: int = 0

    def read(self, node: yaml.Node, location: Location, depth: int = 0) -> Any:
        self.values += 1
        if depth > MAX_DEPTH:
            self.document.fail(location[:2], f"it is nested more than {MAX_DEPTH} deep.")
        if self.values > MAX_VALUES:
            self.document.fail(location[:2], f"its aliases expand to over {MAX_VALUES:,} values.")
        if node.tag not in _PLAIN_TAGS:
            self.document.fail(location, "a config is plain data. Remove the tag that starts '!'.")
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, location, depth + 1)
        if isinstance(node, yaml.SequenceNode):
            items = self._items(node, location)
            for index, item in enumerate(items):
                self._note_line((*location, index), item)
            read = TypedList(self.read(it, (*location, i), depth + 1) for i, it in enumerate(items))
            read.groups = thousands.groups(items)
            return read
        self._check_printable(node, location)
        self.characters += len(node.value)
        if self.characters > MAX_CHARACTERS:
            message = f"its aliases expand to over {MAX_CHARACTERS:,} characters."
            self.document.fail(location[:2], message)
        return None if node.tag == _STANDARD_TAG + "null" else node.value.strip()

    def _items(self, node: yaml.SequenceNode, location: Location) -> list[yaml.Node]:
        try:
            return thousands.rejoin_items(node.value)
        except ValueError as error:
            self.document.fail(location, str(error))

    def _mapping(self, node: yaml.MappingNode, location: Location, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        first_lines: dict[str, int] = {}
        for key, value in thousands.rejoin_values(node.value):
            if not isinstance(key, yaml.ScalarNode):
                self.document.fail(location, "a key must be plain text.")
            if key.tag == _STANDARD_TAG + "merge":
                for source in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(source, yaml.MappingNode):
                        self.document.fail(location, "'<<' must name a mapping.")
                    inherited = self.read(source, location, depth) | inherited
                continue
            self._check_printable(key, location)
            here = (*location, key.value)
            self._note_line(here, key)
            if first := first_lines.get(key.value):
                self.document.fail(here, f"this key is also on line {first}. Remove one.")
            first_lines[key.value] = key.start_mark.line + 1
            own[key.value] = self.read(value, here, depth)
        return inherited | own

    def _check_printable(self, node: yaml.Node, location: Location) -> None:
        if found := CONTROL.search(node.value):
            self._note_line(location, node)
            message = f"{node.value[:60]!r} has the control character {found[0]!r}. Remove it."
            self.document.fail(location, message)

    def _note_line(self, location: Location, node: yaml.Node) -> None:
        self.document.lines[tuple(map(key_name, location))] = node.start_mark.line + 1
