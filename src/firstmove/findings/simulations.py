"""How a simulation settles, and how many games it needs."""

from collections.abc import Sequence

import polars as pl

from firstmove.charts.convergence import coverage_chart, error_chart, running_chart
from firstmove.findings.base import Finding, deep_notes, sheet
from firstmove.kinds.simulation import Simulation
from firstmove.tables import convergence
from firstmove.tables.arms import Run

SETTLING = "How fast does a simulation settle?"
PRECISION = "How many games does a precision need?"


def settling(
    found: Sequence[Run[Simulation]],
    events: list[str],
    zoom: tuple[int, int] | None = None,
    *,
    log: bool = True,
    band: bool = True,
    exact: bool = True,
) -> Finding:
    """The first run, with any others laid over it."""
    curves = convergence.overlaid(found, events)
    curves = curves.filter(pl.col("games").is_between(*zoom)) if zoom else curves
    curves = convergence.thinned(curves, log=log)
    tables = [
        convergence.final_estimates(run, own).select(pl.lit(run.title).alias("Run"), pl.all())
        for run in found
        for own in [[event for event in events if event in convergence.event_shares(run)]]
        if own
    ]
    notes = [
        "The intervals are Wilson's. By design, one in twenty misses the exact value, which is "
        "a level dotted line where it is known."
    ]
    if curves.is_empty():
        notes.insert(0, "These events had no chance to happen in that range of games.")
    return Finding(
        SETTLING,
        [convergence.settling_sentence(found[0], events[0])],
        [running_chart(curves, events, log=log, band=band, exact=exact)] if len(curves) else [],
        sheet(pl.concat(tables) if found[1:] else tables[0].drop("Run")),
        [*notes, *deep_notes(found)],
    )


def errors(run: Run[Simulation], events: list[str]) -> Finding | None:
    """From independent runs if there are any, and else along this one."""
    question = "How fast does the error fall?"
    if not (spread := convergence.spread(run, events)).is_empty():
        return Finding(
            question,
            [convergence.spread_sentence(spread)],
            [error_chart(spread, events), coverage_chart(spread, events)],
            notes=["The errors' dots are measured, and their lines are √(p(1 − p)/n)."],
        )
    own = convergence.own_errors(run, events).with_columns(run=pl.lit(run.title))
    own = convergence.thinned(own, log=True)
    if not (own["error"] > 0).any():
        return None
    within = (own["error"] <= 2 * own["theory"]).sum()
    answer = (
        "In theory, a hundred times the games gives a tenth of the error. In this run, "
        f"{within:,} of the {len(own):,} errors shown are within twice the theoretical size."
    )
    note = (
        "Dots are this one run's, so neighbours stray together. Lines are √(p(1 − p)/n). With no "
        "exact chance, an error is the distance from the last estimate, and so its line bends "
        "down at the end."
    )
    return Finding(question, [answer], [error_chart(own, events, "Error")], notes=[note])


def precision(run: Run[Simulation], events: list[str], reach: float) -> Finding:
    return Finding(
        PRECISION,
        [convergence.precision_sentence(run, events[0], reach)],
        sheet=sheet(convergence.precision_table(run, events)),
        notes=["With no exact chance, these allow for any chance in the estimate's interval."],
    )
