"""The dashboard's start."""

import gc
import importlib
from contextlib import suppress
from pathlib import Path

from firstmove.charts.export import spec_of
from firstmove.findings import games
from firstmove.findings.overview import overview
from firstmove.findings.shelf import survey
from firstmove.play.challenges import challenges
from firstmove.play.warming import warm
from firstmove.store.results import Results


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
