"""OSKI, a word game on a hexagon. `plays`, `solve`, `review` and `puzzles` are for players."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from firstmove.oski.tools import plays, puzzles, review, solve

__all__ = ["plays", "puzzles", "review", "solve"]


def __getattr__(name: str) -> Any:
    """Imported on first use, since every job of OSKI imports this package."""
    if name not in __all__:
        raise AttributeError(f"module 'firstmove.oski' has no attribute '{name}'")
    return getattr(importlib.import_module("firstmove.oski.tools"), name)
