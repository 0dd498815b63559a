"""A folder's current results, read again only when they change."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from firstmove.charts.export import spec_of
from firstmove.findings import by_kind  # noqa: F401 (so that no page waits to import it)
from firstmove.findings.overview import overview
from firstmove.play.warming import warm
from firstmove.store.results import Result, Results


def survey(folder: Path) -> tuple[list[Result], list[str]]:
    """As `Results.survey`. While they last, the results are the same objects, which caches need."""
    return _survey(folder, Results(folder).stamp())


@lru_cache(maxsize=2)
def _survey(folder: Path, _stamp: tuple[object, ...]) -> tuple[list[Result], list[str]]:
    return Results(folder).survey()


def get_ready(folder: Path) -> None:
    """Do before the server starts what the first page would have to."""
    warm()
    with suppress(Exception):  # the page will show the same fault, and the others still work
        for finding in overview(survey(folder)[0]):
            list(map(spec_of, finding.charts))
