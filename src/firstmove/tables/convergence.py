"""How estimates settle, and how far independent runs stray."""

import math
from collections.abc import Sequence
from fractions import Fraction

import polars as pl

from firstmove.games.outcomes import ALL_OUTCOME_EVENTS
from firstmove.kinds.simulation import CheckedSimulation, Simulation
from firstmove.store.results import Result
from firstmove.tables.arms import Run, runs
from firstmove.tables.estimates import as_float
from firstmove.tables.figures import Exact, Share, percentage, share_columns, trials_for

DRAWN_POINTS = 120  # of one curve; more would be slow to draw, and zooming shows them
PRECISIONS = (0.05, 0.02, 0.01, 0.005, 0.001, 0.0005, 0.0001)


def converging(results: Sequence[Result]) -> list[Run[Simulation]]:
    """The runs that keep running estimates: first those with exact answers, and the deep last."""
    found = [run for run in runs(results, Simulation) if "events" in run.parameters.tables]
    return sorted(found, key=lambda r: (not isinstance(r.parameters, CheckedSimulation), r.is_deep))


def comparable(run: Run[Simulation], found: Sequence[Run[Simulation]]) -> list[Run[Simulation]]:
    """The others that could share an event with it, those of its own experiment first."""

    def has_sides(other: Run[Simulation]) -> bool:
        return "outcomes" in other.parameters.tables

    others = [it for it in found if it.arm is not run.arm and has_sides(it) == has_sides(run)]
    return sorted(others, key=lambda other: other.arm.result is not run.arm.result)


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


def overlaid(found: Sequence[Run[Simulation]], events: list[str]) -> pl.DataFrame:
    """The same for several runs, with a column `run`."""
    return pl.concat(running(run, events).with_columns(run=pl.lit(run.title)) for run in found)


def thinned(curves: pl.DataFrame, *, log: bool) -> pl.DataFrame:
    """From `overlaid`: of each curve, the last point in each small step along the axis."""
    place = pl.col("games").log() if log else pl.col("games")
    step = ((place - place.min()) * DRAWN_POINTS / (place.max() - place.min() + 1e-9)).ceil()
    return curves.filter(pl.struct("run", "event", step.alias("step")).is_last_distinct())


def zoom_stops(games: int) -> list[int]:
    """1, 3, 10, 30 and so on, up to the number of games."""
    stops = (step * 10**power for power in range(len(str(games))) for step in (1, 3))
    return [*(stop for stop in stops if stop < games), games]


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
    truth, times = pl.col("truth"), pl.col("replicates")
    return (
        run.table("replicates")
        .filter(pl.col("event").is_in(events))
        .join(_truths(run), on="event", maintain_order="left")
        .filter(truth.is_between(0, 1, closed="none"))
        .with_columns(**share_columns(pl.col("hits"), pl.col("games")))
        .group_by("event", "games", "truth", maintain_order=True)
        .agg(
            times.sum(),
            error=((times * (pl.col("share") - truth) ** 2).sum() / times.sum()).sqrt(),
            coverage=times.filter(truth.is_between("low", "high")).sum() / times.sum(),
        )
        .with_columns(theory=(truth * (1 - truth) / pl.col("games")).sqrt())
    )


def own_errors(run: Run[Simulation], events: list[str]) -> pl.DataFrame:
    """Along one run: event, games, its `error`, and the size that `theory` gives for that.

    With no exact chance, the error is the distance from the last estimate. The two share their
    early games, so in theory it is √(p(1 − p)(1/n − 1/N)).
    """
    hits, trials, truth = pl.col("hits"), pl.col("trials"), pl.col("truth")
    chance = truth.fill_null((hits / trials).last().over("event"))
    overlap = pl.when(truth.is_null()).then(1 / trials.last().over("event")).otherwise(0)
    return (
        run.table("convergence")
        .filter(pl.col("event").is_in(events), trials > 0)
        .join(_truths(run), on="event", maintain_order="left")
        .select(
            "event",
            "games",
            error=(hits / trials - chance).abs(),
            theory=(chance * (1 - chance) * (1 / trials - overlap)).sqrt(),
        )
        .filter(pl.col("theory") > 0)
    )


def games_needed(run: Run[Simulation], event: str, reach: float) -> int:
    """About how many bring the 95% interval within `reach` of its middle."""
    share, exact = event_shares(run)[event], exact_chances(run).get(event)
    low, high = share.interval
    hardest = min(max(0.5, low), high)  # of the chances that the games allow
    trials = trials_for(float(exact.value) if exact else hardest, reach)
    return math.ceil(trials * run.parameters.games / share.trials)  # not every game is a trial


def precision_name(reach: float) -> str:
    return f"±{100 * reach:g}"


def precision_table(run: Run[Simulation], events: list[str]) -> pl.DataFrame:
    return pl.DataFrame(
        {"Event": event}
        | {f"{precision_name(r)} points": f"{games_needed(run, event, r):,}" for r in PRECISIONS}
        for event in events
    )


def precision_sentence(run: Run[Simulation], event: str, reach: float) -> str:
    needed, played = games_needed(run, event, reach), run.parameters.games
    verdict = "enough" if played >= needed else "too few"
    return (
        f"To know “{event}” to {precision_name(reach)} percentage points, 95 times in 100, takes "
        f"about {needed:,} games. This run's {played:,} are {verdict}."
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
        f"exact value {percentage(table.select(pl.col('coverage').mean()).item(), 1)} of the time."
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
