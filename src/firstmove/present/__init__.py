"""Telling results: typed figures and tables, charts, findings, claims and the report."""

import importlib
from typing import TYPE_CHECKING, Any

__all__ = ["alt"]


class _Altair:
    """Imported at the first chart, since every job imports its kind's module."""

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module("altair"), name)


if TYPE_CHECKING:
    import altair as alt
else:
    alt = _Altair()
