"""Where the members of a constant set lie in its table."""

from typing import Any


def layout_of(members: set[Any] | frozenset[Any]) -> tuple[tuple[Any, ...], tuple[int, ...]]:
    raise NotImplementedError
