"""Differences between arms, seats and runs, paired. docs/methods.md has the method."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from firstmove.games.outcomes import ALL_OUTCOME_EVENTS
from firstmove.present.figures import Estimate, Mean, decimals, student
from firstmove.present.means import running_sums
from firstmove.present.tables import Sheet, sheet_of
from firstmove.study.results import Run

EVERY_PAIR = 12  # with more arms, each is set against the first alone
MOST_FIGURES = 40


class Paired(Estimate):
    """A mean difference between games of one number, from its running total at some checkpoints.

    What it gains between two checkpoints is an independent batch. The first thousand are single
    games, and so up to there this is Student's paired interval.
    """

    def __init__(self, games: Any, totals: Any) -> None:
        sizes, sums = np.diff(games, prepend=0), np.diff(totals, prepend=0).astype(float)
        self.games, self.value = int(games[-1]), float(totals[-1] / games[-1])
        spreads = (sums - sizes * self.value) ** 2 / (sizes * (1 - sizes / self.games)).clip(0.5)
        # Where games seldom differ, a single one tells little, so a larger batch counts for more.
        usual, singles = spreads.mean() + 1 / self.games, spreads[sizes == 1]
        excess = max((singles**2).mean() / usual**2, 1 / usual, 3) - 3
        weights = 1 / (2 + excess / sizes)
        freedom = len(sizes) - 1
        if sizes.max() > 1:
            freedom = min(freedom, max(round(2 * weights.sum()), 1))
        # As for any mean: as if one more game were a point away.
        variance = np.average(spreads, weights=weights) + 1 / max(self.games - 1, 1)
        self.variance_of_value = float(variance / self.games)
        reach = student(max(freedom, 1), 1) * self.variance_of_value**0.5
        self.interval = self.value - reach, self.value + reach

    def texts(self) -> tuple[str, str]:
        return decimals(self, "+")


class Difference(NamedTuple):
    figure: str
    this: str
    other: str
    mean: Paired | Mean  # of this less the other
    unpaired: float | None = None  # how far the interval would reach, were the games unrelated


@lru_cache(maxsize=64)
def _curves(run: Run[Any]) -> dict[str, pl.DataFrame]:
    """By figure: games, total and squares. They are its means, and its main events' shares."""
    sums = running_sums(run).cast({"total": pl.Float64, "squares": pl.Float64})
    found = {}
    if len(events := run.optional("events")):
        names = events.filter(trials=run.parameters.games)["event"].to_list()
        names = [it for it in names if it in ALL_OUTCOME_EVENTS.values()] or names
        hits = run.table("convergence").select("event", "games", total="hits", squares="hits")
        found = {name: hits.filter(event=name).drop("event") for name in names[:MOST_FIGURES]}
    parts = sums.partition_by("figure", as_dict=True, include_key=False)
    return found | {str(name): it for (name,), it in parts.items()}


def between(this: Run[Any], other: Run[Any], names: Sequence[str] = ()) -> Iterator[Difference]:
    """In each figure that both have, over the games that both played."""
    ours, theirs = _curves(this), _curves(other)
    for figure in (it for it in ours if it in theirs):
        both = ours[figure].join(theirs[figure], on="games", maintain_order="left")
        paired = Paired(both["games"].to_numpy(), (both["total"] - both["total_right"]).to_numpy())
        games, *sums = both.row(-1)
        apart = Mean(games, *sums[:2]), Mean(games, *sums[2:])
        unpaired = sum((it.interval[1] - it.value) ** 2 for it in apart) ** 0.5
        first, second = names or (this.label, other.label)
        yield Difference(figure, first, second, paired, unpaired)


def titles(found: Sequence[Run[Any]]) -> list[str]:
    """With the version of each whose experiment is there in several."""
    versions = {(run.result.name, run.result.version) for run in found}
    counts = Counter(name for name, _ in versions)
    return [
        it.title + f" (version {it.result.version})" * (counts[it.result.name] > 1) for it in found
    ]


def between_arms(arms: Sequence[Run[Any]]) -> Iterator[Difference]:
    pairs = itertools.combinations(arms, 2)
    for earlier, later in itertools.islice(
        pairs, len(arms) - 1 if len(arms) > EVERY_PAIR else None
    ):
        yield from between(later, earlier)


def between_seats(run: Run[Any]) -> Iterator[Difference]:
    """Their shares of the same games; and in a tournament, two players over pairs of games."""
    where = f" ({run.setting})" if run.setting else ""
    if "games" in run.stored.parameters and len(table := run.optional("outcomes")):
        for own in table.partition_by("player") if "player" in table.columns else [table]:
            wins = own.filter(pl.col("outcome") != "draw")["outcome", "games"].rows()
            level = f", {own['player'][0]}" if "player" in own.columns else ""
            for (seat, won), (later, lost) in itertools.combinations(wins, 2):
                mean = Mean(run.parameters.games, won - lost, won + lost)
                yield Difference(f"Wins{level}{where}", seat, later, mean)
    if len(duels := run.optional("duels")):
        for own in duels.partition_by("player", "opponent"):
            for figure, column in (("Wins", "net_wins"), ("Points", "lead")):
                mean = Mean.of(own[column, "duels"].rows()).scaled(1 / 2)
                yield Difference(f"{figure}{where}", own["player"][0], own["opponent"][0], mean)


def differences_table(found: Iterable[Difference]) -> pl.DataFrame:
    rows = [(*it[:3], it.mean.games, it.mean.value, *it.mean.interval, it.unpaired) for it in found]
    texts = dict.fromkeys(("figure", "this", "other"), pl.String)
    numbers = dict.fromkeys(("difference", "low", "high", "unpaired_reach"), pl.Float64)
    return pl.DataFrame(rows, {**texts, "games": pl.Int64, **numbers}, orient="row")


def differences_sheet(found: Iterable[Difference]) -> Sheet | None:
    rows = (
        {
            "Figure": it.figure,
            "This less that": it.mean,
            "This": it.this,
            "That": it.other,
            "Unpaired, it would be": it.unpaired and f"±{it.unpaired:.2g}",
        }
        for it in found
    )
    return sheet_of(rows)
