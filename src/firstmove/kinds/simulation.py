"""What the seeded kinds share."""

from abc import abstractmethod
from typing import ClassVar

from pydantic import Field

from firstmove.basics.fields import BadKeyError, Seed, Whole
from firstmove.kinds.base import JOB_SECONDS, Demand, Experiment, Shard, Tables, add_up
from firstmove.kinds.convergence import MAX_GAMES

MAX_SHARDS = 100_000


def _split(part: str, total: int, size: int) -> list[Shard]:
    return [Shard(part, start, min(start + size, total)) for start in range(0, total, size)]


class Simulation(Experiment):
    # The columns to sum, in each table that shards add to.
    counts: ClassVar[dict[str, tuple[str, ...]]] = {
        "convergence": ("hits", "trials"),
        "replicates": ("replicates",),
    }

    games: Whole = Field(10_000, ge=1, le=MAX_GAMES, description="How many games or boards.")
    seed: Seed = Field(0, description="By default, the seed at the top of the config.")
    shard_size: Whole | None = Field(
        None, ge=1, exclude=True, description="Games to a job. It changes no result."
    )

    @abstractmethod
    def games_in_ten_seconds(self) -> int:
        """Roughly. A shorter job would spend much of its time starting."""

    @property
    def games_per_shard(self) -> int:
        return self.shard_size or max(1, self.games_in_ten_seconds())

    def rehearse(self) -> None:
        # Not a validator, since jobs and stored results don't know the shard size.
        if self.games > MAX_SHARDS * self.games_per_shard:
            raise BadKeyError(
                "games",
                f"{self.games:,} games would take over {MAX_SHARDS:,} jobs. "
                "Lower games, or raise shard_size.",
            )
        super().rehearse()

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
        return {"games"}

    def combine(self, tables: Tables) -> Tables:
        return {
            name: add_up(table, *self.counts[name]) if name in self.counts else table
            for name, table in tables.items()
        }


class CheckedSimulation(Simulation):
    """A simulation with exact answers to hold it against, wherever they can be computed."""

    replicates: Whole = Field(
        0, ge=0, le=MAX_SHARDS, description="Further, independent runs, to show how errors spread."
    )
    replicate_games: Whole = Field(
        10_000, ge=1, le=MAX_GAMES, description="The games in each of those runs."
    )

    def rehearse(self) -> None:
        if self.replicates * self.replicate_games > MAX_GAMES:
            message = f"the replicates have over {MAX_GAMES:,} games in all. Ask for fewer."
            raise BadKeyError("replicate_games", message)
        super().rehearse()

    def shards(self) -> list[Shard]:
        each = min(5_000, max(1, self.games_per_shard // self.replicate_games))
        return [*super().shards(), Shard("exact"), *_split("replicates", self.replicates, each)]

    def demand(self, shard: Shard) -> Demand:
        if shard.part == "exact":
            return Demand(6 * JOB_SECONDS, 2_000)
        each = self.replicate_games if shard.part == "replicates" else 1
        return self._demand_of(each * (shard.stop - shard.start))

    def unused_by(self, part: str) -> set[str]:
        also = {"games": {"replicate_games"}, "exact": {"replicate_games", "seed"}}
        return {"games", "replicates", *also.get(part, ())}
