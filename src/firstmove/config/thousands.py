"""Inside brackets, YAML cuts 1,000,000 and 1,5 at their commas. This notices such numbers."""

import re
from collections.abc import Sequence

from yaml import Node, ScalarNode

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
