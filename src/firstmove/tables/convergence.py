"""How estimates settle, and how far independent runs stray."""

import math
from fractions import Fraction

import polars as pl

from firstmove.games.outcomes import ALL_OUTCOME_EVENTS
from firstmove.kinds.simulation import Simulation
from firstmove.tables.arms import Run
from firstmove.tables.estimates import as_float
from firstmove.tables.figures import Exact, Share, share_columns


def _truths(run: Run[Simulation]) -> pl.DataFrame:
    return run.table("events").select("event", truth=as_float("exact"))


def event_shares(run: Run[Simulation]) -> dict[str, Share]:
    """The final estimate of each event that could have happened."""
    rows = run.table("events").select("event", "hits", "trials").iter_rows()
    return {event: Share(hits, trials) for event, hits, trials in rows if trials}


def exact_chances(run: Run[Simulation]) -> dict[str, Exact]:
    rows = run.table("events").select("event", "exact").drop_nulls().iter_rows()
    return {event: Exact(Fraction(exact)) for event, exact in rows}


def running(run: Run[Simulation], events: list[str]) -> pl.DataFrame:
    """event, games, share, low, high, and truth: the exact chance, if known."""
    return (
        run.table("convergence")
        .filter(pl.col("event").is_in(events), pl.col("trials") > 0)
        .select("event", "games", **share_columns(pl.col("hits"), pl.col("trials")))
        .join(_truths(run), on="event", maintain_order="left")
    )


def final_estimates(run: Run[Simulation], events: list[str]) -> pl.DataFrame:
    """Each event's last estimate beside its exact chance, as text."""
    shares, chances = event_shares(run), exact_chances(run)
    rows = []
    for event in events:
        share, chance = shares[event], chances.get(event)
        covers = chance and share.interval[0] <= float(chance.value) <= share.interval[1]
        covered = "" if chance is None else "yes" if covers else "no"
        exact = chance.text(places=4) if chance else "open"
        rows.append((event, *share.texts(), exact, covered))
    columns = ["Event", "Estimate", "95% interval", "Exact", "Interval holds it"]
    return pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")


def spread(run: Run[Simulation], events: list[str]) -> pl.DataFrame:
    """Over the replicates of events with an exact chance, for each event and number of games:

    the root-mean-square `error`; what `theory` gives for it; and the `coverage` of the intervals.
    """
    if "replicates" not in run.arm.result.manifest.tables:
        return pl.DataFrame()
    truth, runs = pl.col("truth"), pl.col("replicates")
    return (
        run.table("replicates")
        .filter(pl.col("event").is_in(events))
        .join(_truths(run), on="event", maintain_order="left")
        .filter(truth.is_between(0, 1, closed="none"))
        .with_columns(**share_columns(pl.col("hits"), pl.col("games")))
        .group_by("event", "games", "truth", maintain_order=True)
        .agg(
            runs.sum(),
            error=((runs * (pl.col("share") - truth) ** 2).sum() / runs.sum()).sqrt(),
            coverage=runs.filter(truth.is_between("low", "high")).sum() / runs.sum(),
        )
        .with_columns(theory=(truth * (1 - truth) / pl.col("games")).sqrt())
    )


def spread_sentence(table: pl.DataFrame) -> str:
    """The slope of error against games on log axes, and the coverage, from a `spread` table."""
    logs = table.filter(pl.col("error") > 0).select(
        x=pl.col("games").log() - pl.col("games").log().mean().over("event"),
        y=pl.col("error").log(),
    )
    slope = logs.select((pl.col("x") * pl.col("y")).sum() / (pl.col("x") ** 2).sum()).item()
    rate = f"the error goes as n to the power {slope:.3f} (theory: −0.5), and "
    if math.isnan(slope):  # there is only one size of run
        rate = ""
    return (
        f"Over {table['replicates'][0]:,} independent runs, {rate}the 95% interval holds the "
        f"exact value {table.select(pl.col('coverage').mean()).item():.1%} of the time."
    ).replace("-", "−")


def main_events(run: Run[Simulation]) -> list[str]:
    """The events to show first: the outcomes if there are sides, or else the first few."""
    events = list(event_shares(run))
    return [event for event in events if event in ALL_OUTCOME_EVENTS.values()] or events[:6]


def settling_sentence(run: Run[Simulation], event: str) -> str:
    exact = exact_chances(run).get(event)
    truth = f"The exact chance is {exact}." if exact else "No exact chance is known."
    share = event_shares(run)[event]
    return f"After {run.parameters.games:,} games, “{event}” stands at {share}. {truth}"
