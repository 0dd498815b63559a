"""The headline of each question that some results answer."""

from collections.abc import Sequence
from functools import lru_cache

from firstmove.charts.outcomes import outcome_bars
from firstmove.findings import claims
from firstmove.findings.base import Finding, deep_notes, sheet, text_table
from firstmove.games.outcomes import ALL_OUTCOME_EVENTS
from firstmove.store.results import Result
from firstmove.tables.headlines import Headline, headlines

QUESTION = "Who has the edge, and by how much?"
KEY = "A fraction is exact. An estimate has its 95% interval after it, in brackets."


def _finding(headline: Headline) -> Finding:
    question, answers, outcomes, sources = headline
    if outcomes.is_empty():
        return Finding(question, answers, notes=deep_notes(sources))
    wide = outcomes.pivot("outcome", index="setting", values="figure")
    table = text_table(
        wide.rows(), "Setting", *map(ALL_OUTCOME_EVENTS.__getitem__, wide.columns[1:])
    )
    return Finding(question, answers, [outcome_bars(outcomes)], sheet(table), deep_notes(sources))


@lru_cache(maxsize=2)
def _overview(results: tuple[Result, ...]) -> list[Finding]:
    return [*map(_finding, headlines(results)), Finding(claims.QUESTION, [claims.tally(results)])]


def overview(results: Sequence[Result]) -> list[Finding]:
    return _overview(tuple(results))
