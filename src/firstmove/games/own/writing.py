"""A user's values in writing, alike in every process."""

import re
from enum import Enum
from typing import Any

from firstmove.games.own.moves import natural_order, steady

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+(?=>)")


def steady_repr(value: Any) -> str:
    """A value's `repr`. An object with none of its own gives its attributes, not its address."""
    text = repr(value)
    if text.endswith(">") and text == object.__repr__(value) and hasattr(value, "__dict__"):
        inside = ", ".join(f"{name}={written(part)}" for name, part in vars(value).items())
        return f"{type(value).__name__}({inside})"
    return steady(_ADDRESS.sub("", text))


def written(value: Any) -> str:
    """A value as Python prints it, but a set as its sorted members, and an enum by its name."""
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, set | frozenset):
        in_order = natural_order(list(value)) if value else []
        members = map(written, in_order) if in_order else sorted(map(written, value))
        return "{" + ", ".join(members) + "}"
    return steady_repr(value)
