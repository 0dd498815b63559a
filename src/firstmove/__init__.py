"""Who has the edge in a small game, by how much, and how sure we are.

`load`, `list_results` and `run` work on a study. `experiment`, `solve`, `count`, `play_game` and
`play_oski` compute on the spot. A mistake raises `UserError`.
"""

import importlib
from typing import TYPE_CHECKING, Any

from firstmove.basics.errors import UserError

if TYPE_CHECKING:
    from firstmove.api.direct import count, experiment, play_game, play_oski, solve
    from firstmove.api.stored import list_results, load, run

__all__ = [
    "UserError",
    "count",
    "experiment",
    "list_results",
    "load",
    "play_game",
    "play_oski",
    "run",
    "solve",
]


def __getattr__(name: str) -> Any:
    """Imported on first use, since every job imports this package."""
    if name not in __all__:
        raise AttributeError(f"module 'firstmove' has no attribute '{name}'")
    module = "stored" if name in ("list_results", "load", "run") else "direct"
    return getattr(importlib.import_module(f"firstmove.api.{module}"), name)


def __dir__() -> list[str]:
    return [*__all__]
