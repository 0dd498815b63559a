"""A simulation is an experiment that plays many seeded games, in shards that are added up."""

import itertools
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, Self

import polars as pl
from pydantic import Field, model_validator

from firstmove.basics.errors import UserError
from firstmove.basics.fields import BadKeyError, Seed, Whole
from firstmove.basics.text import counted
from firstmove.estimates.shares import SampledShare
from firstmove.kinds.precision import Asked, Precision, Seen, games_for, is_met
from firstmove.study.experiment import (
    JOB_SECONDS,
    MAX_GAMES,
    Demand,
    Experiment,
    Shard,
    Table,
    Tables,
    add_up,
    frame,
    narrowed,
)
from firstmove.study.shards import fold

MAX_SHARDS = 100_000
PRECISION = {
    "precision": Table(
        "If one was asked for: whether it was met, capped or missed.", "record", is_optional=True
    )
}


def _split(part: str, total: int, size: int) -> list[Shard]:
    return [Shard(part, start, min(start + size, total)) for start in range(0, total, size)]


class Simulation(Experiment):
    """A kind whose games each depend on the seed and their number alone."""

    # The columns to sum, in each table that shards add to.
    counts: ClassVar[dict[str, tuple[str, ...]]] = {
        "convergence": ("hits", "trials"),
        "replicates": ("replicates",),
    }
    has_margins: ClassVar[bool] = False

    games: Whole = Field(10_000, ge=1, le=MAX_GAMES, description="How many games or boards.")
    seed: Seed = Field(0, description="By default, the seed at the top of the config.")
    shard_size: Whole | None = Field(
        None, ge=1, exclude=True, description="Games to a job. It changes no result."
    )

    precision: Asked = Field(
        None, description="Play until the 95% intervals are this near: 0.005, or {margin: 0.05}."
    )
    max_games: Whole | None = Field(
        None,
        ge=1,
        le=MAX_GAMES,
        description="With a precision: the most to play. games does as well.",
    )

    @model_validator(mode="before")
    @classmethod
    def _games_are_a_cap(cls, typed: Any) -> Any:
        if isinstance(typed, dict) and typed.get("precision") and "max_games" not in typed:
            return typed | {"max_games": typed.get("games")}
        return typed

    @model_validator(mode="after")
    def _precision_suits(self) -> Self:
        if self.max_games and not self.precision:
            raise BadKeyError("max_games", "this needs a precision. Write games instead.")
        if self.precision and self.precision.for_one_seat and not self.is_solitaire:
            raise BadKeyError(
                "precision", "score and length are for a game of one seat. Give a share, as 0.005."
            )
        if self.precision and self.precision.margin and self.is_solitaire:
            raise BadKeyError(
                "precision", "a game of one seat has no margin. Give a score, as in {score: 0.05}."
            )
        if self.precision and self.precision.margin and not self.has_margins:
            raise BadKeyError(
                "precision", f"{self.kind} has no margin. Give a share, such as 0.005."
            )
        return self

    @property
    def is_solitaire(self) -> bool:
        """Whether it plays a game of one seat, which has a score in place of a winner."""
        return False

    def seen(self, tables: Tables) -> Seen:
        """Gives what its finished tables show of the figures that a precision speaks of."""
        events = tables["events"].filter(trials=self.games)
        return Seen([SampledShare(hits, self.games) for hits in events["hits"]], margins=[])

    def sized(self, play: Callable[[Shard], Tables]) -> Self:
        if not self.precision:
            return self
        size = self.games_per_shard
        played = 0
        tables = Tables()

        def after(games: int) -> Seen:
            """Plays the pilot on to so many games, in pieces that each lie within one shard."""
            nonlocal played, tables
            next_shard = played - played % size + size
            cuts = [played, *range(next_shard, games, size), games]
            pieces = (play(Shard("games", *ends)) for ends in itertools.pairwise(cuts))
            tables = fold(self, itertools.chain([tables], pieces))
            played = games
            pilot = self.model_copy(update={"games": games})
            return pilot.seen(pilot.finish(tables))

        most = min(self.max_games or MAX_GAMES, MAX_SHARDS * size + 1)
        sized = self.model_copy(update={"games": games_for(self.precision, most, after)})
        if sized.games > MAX_SHARDS * size:
            raise UserError(
                f"precision: {self.precision} would take over {MAX_SHARDS:,} jobs. Ask for less, "
                "or cap it with games."
            )
        return sized

    def remarks(self, tables: Tables) -> Tables:
        found = {}
        if "running_means" in tables:
            running = tables["running_means"].with_columns(
                pl.col("games").clip(upper_bound=self.games),
                pl.col("total", "squares").cum_sum().over("figure"),
            )
            found["running_means"] = narrowed(running)
        if self.precision:
            verdict, note = self._verdict_on(self.precision, tables)
            row = self.games, verdict, note
            found["precision"] = frame([row], played=int, verdict=str, note=str)
        return found

    def _verdict_on(self, asked: Precision, tables: Tables) -> tuple[str, str]:
        """Says whether the precision was met, capped or missed, in a word and in a sentence."""
        games = counted(self.games, "games")
        if is_met(asked, self.seen(tables)):
            return "met", f"Reached {asked} in {games}."
        if self.games == self.max_games:
            return "capped", f"It hit its cap, and stopped at {games}, short of {asked}."
        return "missed", f"It was misled by its pilot, and stopped at {games}, short of {asked}."

    @abstractmethod
    def games_in_ten_seconds(self) -> int:
        """Gives a rough count. A shorter job would spend much of its time starting."""

    @property
    def games_per_shard(self) -> int:
        return self.shard_size or max(1, self.games_in_ten_seconds())

    def check_ahead(self) -> None:
        # Not a validator, since jobs and stored results don't know the shard size.
        if self.games > MAX_SHARDS * self.games_per_shard:
            raise BadKeyError(
                "games",
                f"{counted(self.games, 'games')} would take over {MAX_SHARDS:,} jobs. "
                "Lower games, or raise shard_size.",
            )
        super().check_ahead()

    def shards(self) -> list[Shard]:
        return _split("games", self.games, self.games_per_shard)

    def piece_size(self, part: str) -> int | None:
        return max(1, self.games_in_ten_seconds()) if part == "games" else None

    def demand(self, shard: Shard) -> Demand:
        return self._demand_of(shard.stop - shard.start)

    def _demand_of(self, games: int) -> Demand:
        return Demand(JOB_SECONDS * games / max(1, self.games_in_ten_seconds()))

    def seconds_for(self, shard: Shard) -> float:
        if shard.part != "games" or self.shard_size:
            return JOB_SECONDS
        return JOB_SECONDS * (shard.stop - shard.start) / self.games_per_shard

    def unused_by(self, part: str) -> set[str]:
        return {"games", "precision", "max_games"}

    def combine(self, tables: Tables) -> Tables:
        summed = {"running_means": ("total", "squares"), "cut": ("games",), **self.counts}
        combined = {
            name: add_up(table, *summed[name]) if name in summed else table
            for name, table in tables.items()
        }
        repeated = {"engine": "note", "limits": "figure", "solved_play": "plays_for"}  # by shards
        for name, order in repeated.items():
            if name in tables:
                combined[name] = tables[name].unique().sort(order)
        return combined


class CheckedSimulation(Simulation):
    """A simulation with exact answers to hold it against, wherever they can be computed."""

    replicates: Whole = Field(
        0, ge=0, le=MAX_SHARDS, description="Further, independent runs, to show how errors spread."
    )
    replicate_games: Whole = Field(
        10_000, ge=1, le=MAX_GAMES, description="The games in each of those runs."
    )

    def check_ahead(self) -> None:
        if self.replicates * self.replicate_games > MAX_GAMES:
            message = f"the replicates have over {MAX_GAMES:,} games in all. Ask for fewer."
            raise BadKeyError("replicate_games", message)
        super().check_ahead()

    def shards(self) -> list[Shard]:
        runs_per_shard = min(5_000, max(1, self.games_per_shard // self.replicate_games))
        replicates = _split("replicates", self.replicates, runs_per_shard)
        return [*super().shards(), Shard("exact"), *replicates]

    def demand(self, shard: Shard) -> Demand:
        if shard.part == "exact":
            return Demand(6 * JOB_SECONDS, 2_000)
        games_each = self.replicate_games if shard.part == "replicates" else 1
        return self._demand_of(games_each * (shard.stop - shard.start))

    def unused_by(self, part: str) -> set[str]:
        also = {"games": {"replicate_games"}, "exact": {"replicate_games", "seed"}}
        return {*super().unused_by(part), "replicates", *also.get(part, ())}
