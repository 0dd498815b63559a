"""Every published figure beside ours, with a verdict."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import polars as pl

from firstmove.claims import animals, oski_games, oski_guesses, oski_samples, tic_tac_toe, variants
from firstmove.claims.comparison import (
    CONSISTENT,
    DIFFERS,
    FAMILY_ERROR,
    MATCH,
    NOT_RUN,
    SLIP,
    Comparison,
    compare,
    holm,
)
from firstmove.claims.evidence import Evidence, Figure, NotRunError
from firstmove.claims.published import Claim, claims
from firstmove.store.results import Result
from firstmove.tables.arms import Run
from firstmove.tables.figures import Exact, Proved

_MEASURERS = (tic_tac_toe, variants, animals, oski_samples, oski_games, oski_guesses)
_TEXT_COLUMNS = ("source", "claim", "published", "ours", "verdict", "basis", "note", "result")
_SCHEMA = dict.fromkeys(_TEXT_COLUMNS, pl.String) | {
    "p_value": pl.Float64,
    "p_adjusted": pl.Float64,
}


def ledger(results: Sequence[Result]) -> pl.DataFrame:
    """A row for each claim, whichever results there are."""
    return ledger_with_runs(results)[0]


def ledger_with_runs(results: Sequence[Result]) -> tuple[pl.DataFrame, list[list[Run[Any]]]]:
    """The same, and for each row the runs that it rests on."""
    evidence, measured, behind = Evidence(results), [], []
    for claim in claims():
        measured.append(_measure(claim, evidence))
        behind.append(evidence.used_runs.copy())
    comparisons = [
        compare(claim, ours) if ours else Comparison(NOT_RUN)
        for claim, (ours, _) in zip(claims(), measured, strict=True)
    ]
    adjusted = iter(holm([each.p_value for each in comparisons if each.p_value is not None]))
    rows = [
        _row(claim, ours, used, each, None if each.p_value is None else next(adjusted))
        for claim, (ours, used), each in zip(claims(), measured, comparisons, strict=True)
    ]
    return pl.DataFrame(rows, _SCHEMA, orient="row"), behind


def tally_sentence(table: pl.DataFrame) -> str:
    n = Counter(table["verdict"])
    rest = f" No result bears on the other {n[NOT_RUN]}." if n[NOT_RUN] else ""
    return (
        f"Of {len(table)} published figures, {n[MATCH]} match ours exactly, {n[CONSISTENT]} are "
        f"consistent with ours, {n[DIFFERS]} differ, and {n[SLIP]} are slips in the source.{rest}"
    )


def _measure(claim: Claim, evidence: Evidence) -> tuple[Figure | None, str | None]:
    name, *arguments = claim.ours
    name = name.replace(" ", "_")
    measure: Callable[..., Figure] = next(getattr(m, name) for m in _MEASURERS if hasattr(m, name))
    evidence.used.clear()
    evidence.used_runs.clear()
    try:
        return measure(evidence, *arguments), ", ".join(sorted(set(evidence.used))) or None
    except NotRunError:
        return None, None


def _row(
    claim: Claim,
    ours: Figure | None,
    used: str | None,
    comparison: Comparison,
    adjusted: float | None,
) -> tuple[Any, ...]:
    verdict, note = comparison.verdict, None
    if adjusted is not None:
        verdict = DIFFERS if adjusted < FAMILY_ERROR else CONSISTENT
    if comparison.slip:
        note = f"{comparison.slip}, which {'differs from' if verdict == DIFFERS else 'fits'} ours."
        verdict = SLIP
    elif verdict == DIFFERS and isinstance(ours, Exact):
        note = ours.why or None
    basis = "open" if ours is None else "exact" if isinstance(ours, Exact) else "estimated"
    if isinstance(ours, Proved):
        basis = "proved"
    said = claim.source, claim.claim, claim.published, ours and str(ours)
    return *said, verdict, basis, note, used, comparison.p_value, adjusted
