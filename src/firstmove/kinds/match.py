"""Players meet in many games of the tic-tac-toe family."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import polars as pl
from pydantic import Field, ValidationInfo, field_validator, model_validator

from firstmove.basics.fields import BadKeyError
from firstmove.games.outcomes import ALL_OUTCOME_EVENTS, SEATS, outcome_events, outcomes
from firstmove.games.set_rules import SetRules
from firstmove.kinds import convergence
from firstmove.kinds.base import JOB_SECONDS, Shard, Table, Tables, frame
from firstmove.kinds.count import MAX_POSITIONS, odds_tables
from firstmove.kinds.game_experiment import GameExperiment
from firstmove.kinds.simulation import CheckedSimulation
from firstmove.players import registry
from firstmove.players.base import Player as Strategy

if TYPE_CHECKING:
    from firstmove.games.interface import Engine
    from firstmove.simulators.random_games import Tally

Player = registry.Entry
BOTH_RANDOM = ("random", "random")
MOST_TRACKED_PLIES = 300  # of an endless game: each length has a curve for each outcome

# Each breakdown's column, and how its events are named.
BREAKDOWNS = {"lengths": ("plies", "{} at ply {}"), "openings": ("opening", "{} after opening {}")}


def _event(breakdown: str, number: int, outcome: str) -> str:
    return BREAKDOWNS[breakdown][1].format(ALL_OUTCOME_EVENTS[outcome], number)


class Match(GameExperiment, CheckedSimulation):
    kind: ClassVar[str] = "match"
    tables: ClassVar[dict[str, Table]] = {
        "outcomes": Table("Games by outcome, and its exact chance if known.", "estimated", ()),
        "lengths": Table("The same, by the plies played.", "estimated", ()),
        "openings": Table("The same, given the opening move.", "estimated", ("opening",)),
        **convergence.TABLES,
        "replicates": convergence.REPLICATES,
    }
    counts: ClassVar[dict[str, tuple[str, ...]]] = {
        **CheckedSimulation.counts,
        **dict.fromkeys(BREAKDOWNS, ("games",)),
    }

    players: tuple[Player, ...] = Field(
        BOTH_RANDOM, validate_default=True, description="One for each seat, or one for them all."
    )
    track_breakdowns: bool = Field(
        False, description="Keep convergence by length and by opening, as well as by outcome."
    )

    @field_validator("players", mode="wrap")
    @classmethod
    def _one_for_each_seat(cls, typed: Any, read: Any, info: ValidationInfo) -> Any:
        if (game := info.data.get("game")) is None:  # its own fault is the one to report
            return BOTH_RANDOM
        if isinstance(typed, str | dict | Strategy):
            typed = [registry.read_player(typed)] * game.seats
        players = read(typed)
        if players == BOTH_RANDOM:
            return ("random",) * game.seats
        if len(players) != game.seats:
            raise ValueError(
                f"{game} has {game.seats} seats, not {len(players)}. "
                "Give one entry for each side, or one player without square brackets."
            )
        for seat, player in enumerate(map(registry.read_player, players)):
            player.check_suits(game)
            player.check_seat(game, seat)
        return players

    @model_validator(mode="after")
    def _not_too_much_to_track(self) -> Self:
        plies = self.game.ply_limit or 0
        if self.track_breakdowns and plies > MOST_TRACKED_PLIES:
            raise BadKeyError(
                "track_breakdowns",
                f"{plies:,} lengths are too many to track. "
                f"Set the game's draw_after to {MOST_TRACKED_PLIES} or less.",
            )
        return self

    @property
    def line_up(self) -> list[Strategy]:
        return list(map(registry.read_player, self.players))

    @property
    def is_random(self) -> bool:
        return set(self.players) == {"random"}

    def games_in_ten_seconds(self) -> int:
        plies = self.game.typical_plies
        if not self.is_random:
            cost = sum(player.cost(self.game) for player in self.line_up) / self.game.seats
            return int(5e8 / plies / cost)
        if isinstance(self.game, SetRules) and self.game.cells <= 9:
            return 2 * 10**9
        return (5 if self.game.seats == 2 else 2) * 10**8 // plies

    def shards(self) -> list[Shard]:
        is_in_reach = not self.game.is_vast and all(p.is_predictable for p in self.line_up)
        return [shard for shard in super().shards() if shard.part != "exact" or is_in_reach]

    def seconds_for(self, shard: Shard) -> float:
        if shard.part == "exact" and not self.shard_size:
            return 0.1 if self.game.cells <= 12 else JOB_SECONDS / 3
        return super().seconds_for(shard)

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        from firstmove.games.stepping import moves_in
        from firstmove.simulators.matches import Matches
        from firstmove.simulators.random_games import RandomGames

        engine = self.game.engine()
        if shard.part == "exact":
            return self._exact_odds(engine)
        tally: Callable[[int, int], Tally]
        if self.is_random:
            tally = RandomGames(engine, self.seed).tally
        else:
            matches = Matches(self.game, engine, self.line_up, self.seed)
            tally = partial(matches.tally, ahead=shard.stop if shard.part == "games" else 0)
        if shard.part == "games":
            return self._play(tally, shard, moves_in(engine, engine.start))
        events = list(outcome_events(self.game.seats).values())
        table = convergence.replicate(
            events, lambda a, b: tally(a, b).by_length.sum(axis=0), shard, self.replicate_games
        )
        return {"replicates": table}

    def _play(self, tally: Callable[[int, int], "Tally"], shard: Shard, legal: list[int]) -> Tables:
        """One pass over the games gives both the running counts and the breakdowns."""
        names, events = outcomes(self.game.seats), list(outcome_events(self.game.seats).values())
        by_opening, by_length = tally(0, 0)  # zeros, of the right shapes
        by_opening = by_opening[legal]
        keys = {
            "lengths": [(plies, name) for plies in range(len(by_length)) for name in names],
            "openings": [(move + 1, name) for move in legal for name in names],
        }
        if self.track_breakdowns:
            events += [_event(name, *key) for name in BREAKDOWNS for key in keys[name]]

        def count_events(start: int, stop: int) -> tuple[Any, Any]:
            all_openings, lengths = tally(start, stop)
            openings = all_openings[legal]
            by_opening[:] += openings
            by_length[:] += lengths
            if not self.track_breakdowns:
                return openings.sum(axis=0), stop - start
            hits = np.concatenate([openings.sum(axis=0), lengths.ravel(), openings.ravel()])
            trials = np.full(len(hits), stop - start)
            trials[-openings.size :] = np.repeat(openings.sum(axis=1), len(names))
            return hits, trials

        tables = {"convergence": convergence.increments(events, count_events, shard)}
        for name, counts in (("lengths", by_length), ("openings", by_opening)):
            rows = ((*key, n) for key, n in zip(keys[name], counts.ravel().tolist(), strict=True))
            columns: dict[str, Any] = {BREAKDOWNS[name][0]: int, "outcome": str, "games": int}
            tables[name] = frame(rows, **columns)
        return tables

    def finish(self, tables: Tables) -> Tables:
        totals = tables["lengths"].group_by("outcome").agg(pl.col("games").sum())
        published = {
            name: _beside_exact(table, tables.get(f"exact_{name}"))
            for name, table in {"outcomes": totals, **{n: tables[n] for n in BREAKDOWNS}}.items()
        }
        possible = (pl.col("games") > 0) | (pl.col("exact").fill_null("0") != "0")
        published["lengths"] = published["lengths"].filter(possible)
        events = outcome_events(self.game.seats)
        exact = {events[name]: chance for name, _, chance in published["outcomes"].rows()}
        for name in BREAKDOWNS if self.track_breakdowns else ():
            exact |= {_event(name, *row[:2]): row[-1] for row in published[name].rows()}
        return {
            **published,
            **convergence.running_tables(tables["convergence"], list(exact), self.games, exact),
            "replicates": convergence.replicates_table(tables, list(exact)),
        }

    def _exact_odds(self, engine: "Engine") -> Tables:
        from firstmove.players.habits import habits_of
        from firstmove.solvers.census import take_census
        from firstmove.solvers.graph import TooLargeError

        habits = None if self.is_random else habits_of(self.line_up, self.game, engine)
        with suppress(TooLargeError):
            tables = odds_tables(take_census(engine, MAX_POSITIONS, habits), self.game.seats)
            return {f"exact_{name}": table.drop("games") for name, table in tables.items()}
        return {}


def _beside_exact(sample: pl.DataFrame, exact: pl.DataFrame | None) -> pl.DataFrame:
    keys = sample.columns[:-1]
    if exact is None:
        joined = sample.with_columns(exact=pl.lit(None, pl.String))
    else:
        joined = sample.join(exact.rename({"chance": "exact"}), on=keys, how="left")
    return joined.sort(*keys[:-1], pl.col("outcome").cast(pl.Enum(outcomes(len(SEATS)))))
