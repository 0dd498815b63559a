"""A folder's current results, read again only when they change."""

import gc
import importlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from firstmove.charts.export import spec_of
from firstmove.findings import games
from firstmove.findings.overview import overview
from firstmove.play.challenges import challenges
from firstmove.play.warming import warm
from firstmove.store.results import Result, Results, remembered
from firstmove.tables import komi

komi_levels = remembered(komi.by_setting)


@lru_cache(maxsize=2)
def survey(folder: Path, _stamp: tuple[object, ...]) -> tuple[list[Result], list[str]]:
    """As `Results.survey`. While the stamp lasts they are the same objects, which caches need."""
    return Results(folder).survey()


def get_ready(folder: Path) -> None:
    """Do before the server starts what the first page would have to."""
    warm()
    with suppress(Exception):  # the page will show the same fault, and the others still work
        results, _ = survey(folder, Results(folder).stamp())
        for finding in overview(results):
            list(map(spec_of, finding.charts))
        games.survey(results)
        for challenge in challenges(results).values():
            challenge.bout([])
    for module in ("pandas", "firstmove.findings.by_kind"):  # Streamlit needs pandas for charts
        importlib.import_module(module)
    gc.freeze()  # all this stays, so the collector need not look through it again
