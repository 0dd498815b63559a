"""Stand-ins for strings."""

from typing import Any

from firstmove.translation.runtime.words import fail


def integer_from(string: Any, base: Any) -> Any:
    fail("an integer read from a string")
