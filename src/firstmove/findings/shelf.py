"""A folder's current results, read again only when they change."""

from functools import lru_cache
from pathlib import Path

from firstmove.store.results import Result, Results, remembered
from firstmove.tables import komi

komi_levels = remembered(komi.by_setting)


@lru_cache(maxsize=2)
def survey(folder: Path, _stamp: tuple[object, ...]) -> tuple[list[Result], list[str]]:
    """As `Results.survey`. While the stamp lasts they are the same objects, which caches need."""
    return Results(folder).survey()
