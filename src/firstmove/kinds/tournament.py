"""Every player against every other and itself, in both seats, on the same random streams.

In a game of one seat, each plays the same games alone.
"""

import itertools
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Self

import polars as pl
from pydantic import Field, model_validator

from firstmove.basics.fields import BadKeyError, Whole
from firstmove.estimates.histograms import COST, PLIES, SCORE, figure_name
from firstmove.jit.compile import Array
from firstmove.kinds import solitaire
from firstmove.kinds.contest import first_games
from firstmove.kinds.game_contest import GameContest
from firstmove.kinds.games import ENGINE
from firstmove.kinds.hidden_play import SOLVED_PLAY
from firstmove.kinds.limits import CUT, LIMITS
from firstmove.kinds.round_robin import MAX_PLAYERS, RoundRobin
from firstmove.kinds.running import sums_of
from firstmove.players.base import Entry
from firstmove.players.contest import Games
from firstmove.study.experiment import Shard, Table, Tables, frame, stack


class Tournament(GameContest, RoundRobin):
    kind: ClassVar[str] = "tournament"
    tables: ClassVar[dict[str, Table]] = {
        **RoundRobin.tables,
        "margins": RoundRobin.tables["margins"]._replace(is_optional=True),
        "duels": RoundRobin.tables["duels"]._replace(is_optional=True),
        **solitaire.solitaire_tables("player"),
        "lengths": Table(
            "With one seat: games by the plies played.", "estimated", ("player",), is_optional=True
        ),
        "gaps": Table(
            "With one seat: games of one number, by the player's figure less the other's.",
            "estimated",
            is_optional=True,
        ),
        "engine": ENGINE,
        "limits": LIMITS,
        "solved_play": SOLVED_PLAY,
        "cut": CUT,
    }
    counts: ClassVar[dict[str, tuple[str, ...]]] = {
        **RoundRobin.counts,
        **dict.fromkeys(["scores", "lengths", "costs", "gaps"], ("games",)),
    }

    players: tuple[Entry, ...] = Field(
        min_length=2, max_length=MAX_PLAYERS, description="A list of two or more."
    )
    sample: Whole = Field(3, ge=0, le=1_000, description="The first games to keep, by pairing.")

    @model_validator(mode="after")
    def _all_can_play(self) -> Self:
        if self.game.seats > 2:
            raise BadKeyError("game", f"{self.game} has {self.game.seats} seats. Try a match.")
        self.check_line_up()
        return self

    @property
    def _contests(self) -> int:
        return len(self.players if self.is_solitaire else self.meetings())

    def games_in_all(self) -> int | None:
        return None if self.precision else self.games * self._contests

    def games_in_ten_seconds(self) -> int:
        in_time = super().games_in_ten_seconds() // self._contests
        return min(in_time, self.games_that_fit_in_memory())

    def shards(self) -> list[Shard]:
        return [*super().shards(), Shard("exact")] if self.is_solitaire else super().shards()

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        if shard.part != "exact":
            return super().run(shard, inputs)
        exact = solitaire.ExactPlay(self.game, self.random_plies)
        each = [_labelled(exact.tables(player), str(player)) for player in self.line_up]
        return stack(each) | exact.limits()

    def play(self, numbers: range, inputs: Mapping[str, Path]) -> Tables:
        if not self.is_solitaire:
            return super().play(numbers, inputs)
        contest_for = self.seating(inputs)
        parts = []
        figures = {}
        for place, name in enumerate(map(str, self.line_up)):
            contest = contest_for(place)
            games = contest.play(numbers)
            figures[name] = _figures_of(games)
            named = {figure_name(figure, name): values for figure, values in figures[name].items()}
            parts += [
                _labelled(solitaire.SolitaireCounts.of(games).tables(), name),
                {"records": first_games(contest, games, self.sample, player=name)},
                sums_of(named, numbers),
                self.effort(contest),
            ]
        return stack(parts) | {"gaps": _gaps(figures)}

    def finish(self, tables: Tables) -> Tables:
        if not self.is_solitaire:
            return super().finish(tables)
        return tables | {
            "scores": solitaire.scores_beside_exact(tables, "player"),
            "records": tables["records"].sort("player", "game"),
        }


def _labelled(tables: Tables, player: str) -> Tables:
    """Puts a player's name before each row of its tables."""
    label = pl.lit(player).alias("player")
    return {
        name: table.with_columns(label).select("player", *table.columns)
        for name, table in tables.items()
    }


def _figures_of(games: Games) -> dict[str, Array]:
    """Gives each figure of some games of a solitaire, by row."""
    figures = {SCORE: games.scores[:, 0], PLIES: games.plies}
    return figures if games.costs is None else figures | {COST: games.costs}


def _gaps(figures: Mapping[str, Mapping[str, Array]]) -> pl.DataFrame:
    """Counts games by the gap between each two players, from every figure of each player."""
    rows = []
    for player, other in itertools.combinations(figures, 2):
        for figure, values in figures[player].items():
            gaps = Counter((values - figures[other][figure]).tolist())
            rows += [(figure, player, other, gap, games) for gap, games in gaps.items()]
    return frame(rows, figure=str, player=str, other=str, gap=int, games=int)
