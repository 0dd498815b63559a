"""YAML as plain data with line numbers.

Every scalar stays text, for the models to read: so `1e6` can be a number, and `OFF` a word.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn

import yaml
from yaml import Node, ScalarNode

from firstmove.basics.errors import UserError
from firstmove.basics.fields import TypedList, key_name
from firstmove.basics.text import CONTROL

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
            read.groups = groups(items)
            return read
        self._check_printable(node, location)
        self.characters += len(node.value)
        if self.characters > MAX_CHARACTERS:
            message = f"its aliases expand to over {MAX_CHARACTERS:,} characters."
            self.document.fail(location[:2], message)
        return None if node.tag == _STANDARD_TAG + "null" else node.value.strip()

    def _items(self, node: yaml.SequenceNode, location: Location) -> list[yaml.Node]:
        try:
            return rejoin_items(node.value)
        except ValueError as error:
            self.document.fail(location, str(error))

    def _mapping(self, node: yaml.MappingNode, location: Location, depth: int) -> dict[str, Any]:
        inherited: dict[str, Any] = {}
        own: dict[str, Any] = {}
        first_lines: dict[str, int] = {}
        for key, value in rejoin_values(node.value):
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


_FIRST_GROUP = re.compile(r"[1-9]\d{0,2}(,\d{3})*")
_ROUND = re.compile(r"[1-9]\d{0,2}(,\d{3})?(,000)+")


def _is_tight(left: Node, right: Node) -> bool:
    return left.end_mark.index + 1 == right.start_mark.index


def _goes_on(left: Node, right: Node) -> bool:
    """Whether three digits follow a number's comma, with no space."""
    if not all(isinstance(node, ScalarNode) and not node.style for node in (left, right)):
        return False
    are_groups = re.fullmatch(r"\d{3}", right.value) and _FIRST_GROUP.fullmatch(left.value[:30])
    return bool(are_groups) and _is_tight(left, right)


def _is_digits_after(left: Node, right: Node) -> bool:
    are_plain = all(isinstance(node, ScalarNode) and not node.style for node in (left, right))
    return are_plain and _is_tight(left, right) and bool(re.fullmatch(r"\d+%?", right.value))


def groups(items: Sequence[Node]) -> list[str]:
    """The items, with numbers left together where no space follows their comma."""
    found: list[str] = []
    for before, item in zip([None, *items], items, strict=False):
        if before and _is_digits_after(before, item):
            found[-1] += f",{item.value}"
        else:
            found.append(item.value if isinstance(item, ScalarNode) else "")
    return found


def check_no_decimal_commas(values: object, besides: str = "") -> None:
    """For a list of numbers that may have fractions."""
    parts = getattr(values, "groups", ())
    pairs = [part for part in parts if re.fullmatch(r"[-+]?\d+,\d+%?", part)]
    pairs = [pair for pair in pairs if not re.fullmatch(besides, pair)]
    if pairs and len(parts) > 1:
        raise ValueError(
            f"{pairs[0]} can be read in two ways. Write {pairs[0].replace(',', '.')} for one "
            "number, or put a space after each comma."
        )


def _joined(left: Node, right: Node) -> Node:
    return ScalarNode(left.tag, f"{left.value},{right.value}", left.start_mark, right.end_mark)


def rejoin_values(pairs: Sequence[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
    """In a mapping there is no doubt, since the groups would be keys with no values."""
    found: list[tuple[Node, Node]] = []
    for key, value in pairs:
        if found and value.value == "" and _is_digits_after(found[-1][1], key):
            found[-1] = found[-1][0], _joined(found[-1][1], key)
        else:
            found.append((key, value))
    return found


def rejoin_items(items: Sequence[Node]) -> list[Node]:
    """[1,000, 20,000] is two numbers, and [100,200,300] three. [1,500, 2,500] is refused."""
    runs: list[list[Node]] = []
    wholes: list[Node] = []
    for item in items:
        if wholes and _goes_on(wholes[-1], item):
            wholes[-1] = _joined(wholes[-1], item)
            runs[-1].append(item)
        else:
            wholes.append(item)
            runs.append([item])
    cut = [(whole.value, run) for whole, run in zip(wholes, runs, strict=True) if len(run) > 1]
    has_spaces = not all(map(_is_tight, wholes, wholes[1:]))
    has_zeros = any(node.value.startswith("0") for _, run in cut for node in run)
    if not (has_spaces or has_zeros):
        return list(items)
    for text, _ in cut:
        if not (_ROUND.fullmatch(text) or (has_spaces and has_zeros)):
            raise ValueError(two_readings(text))
    return wholes


def two_readings(text: str) -> str:
    return (
        f"{text} can be read in two ways. Write {text.replace(',', '_')} for one number, "
        "or put a space after each comma."
    )
