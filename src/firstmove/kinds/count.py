"""Exact counts of a game's positions and games, and its odds and lengths under random play."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from pydantic import Field, ValidationInfo, field_validator, model_validator

from firstmove.basics.checkpoints import watcher
from firstmove.basics.errors import OutOfBudgetError, UserError
from firstmove.basics.fields import BadKeyError, Whole
from firstmove.games.base import HOLE, Rules
from firstmove.games.grid import Symmetry
from firstmove.games.interface import Engine, is_endless
from firstmove.games.isomorphism import Group
from firstmove.kinds.games import ENGINE, GameExperiment, one_for_each_seat
from firstmove.kinds.odds import MAX_POSITIONS, countable_sets, odds_tables
from firstmove.kinds.prospects import PROSPECT_TABLES
from firstmove.kinds.repeating import (
    players_tables,
    prospects_between,
    random_play_tables,
    repeating_tables,
)
from firstmove.players.base import ROSTER, Entry, Player
from firstmove.players.habits import habits_of
from firstmove.players.random_play import Random
from firstmove.players.roster import Roster
from firstmove.solvers.census import Census, Habits, PlyCensus, take_census
from firstmove.solvers.line_free import QUICK_TERMS, census_by_lines, unfinished_by_ply
from firstmove.study.experiment import JOB_SECONDS, Demand, Shard, Table, Tables, frame


class Count(GameExperiment):
    kind: ClassVar[str] = "count"
    tables: ClassVar[dict[str, Table]] = {
        "outcomes": Table(
            "Games, and the chance under random play, by outcome. If positions repeat, games are "
            "not counted and endless play is a draw. A decimal is right to its last place but one.",
            "exact",
        ),
        "lengths": Table("The same, by the plies played.", "exact"),
        "openings": Table("The same, given the opening move.", "exact"),
        "totals": Table("Positions, games, winning sets and symmetries.", "exact"),
        "plies": Table(
            "After each ply: positions, those up to symmetry and those unfinished; and the games "
            "that end there.",
            "exact",
            is_optional=True,
        ),
        "drawn_boards": Table("Every drawn board, by symmetry class.", "exact"),
        "margins": Table(
            "In a user's game: games and chances by first's lead.", "exact", is_optional=True
        ),
        "players": Table(
            "The chance of each outcome between the players.", "exact", is_optional=True
        ),
        "players_figures": Table(
            "Between the players, if there is one seat or positions repeat: the mean score, plies "
            "and cost, and the chance of endless play. An empty mean is infinite, and a decimal "
            "is right to its last place but one.",
            "proved",
            is_optional=True,
        ),
        **PROSPECT_TABLES,
        "engine": ENGINE,
    }
    roster: ClassVar[Roster[Player]] = ROSTER

    max_positions: Whole = Field(
        MAX_POSITIONS,
        ge=1,
        le=200_000_000,
        description=(
            "Give up past this many positions, up to symmetry, or terms. Each takes 0.1 to 1 kB."
        ),
    )

    players: tuple[Entry, ...] = Field(
        (), description="For their odds too: one for each seat, or one for all."
    )

    @field_validator("players", mode="wrap")
    @classmethod
    def _can_be_foreseen(cls, typed: Any, read: Any, info: ValidationInfo) -> Any:
        players = one_for_each_seat(typed, read, info) if typed else ()
        game = info.data.get("game")
        for player in map(ROSTER.read, players):
            if game and game.has_views and not isinstance(player, Random):
                raise ValueError(
                    f"{game} has a view, so only its odds under random play can be counted. "
                    f"A match estimates those with {player}."
                )
            if not player.is_predictable:
                raise ValueError(
                    f"the odds with {player} can't be counted. A match estimates them."
                )
        return players

    @model_validator(mode="after")
    def _positions_can_be_listed(self) -> Self:
        if self.game.is_endless and not self.game.is_keyed:
            raise BadKeyError(
                "game",
                f"{self.game} can go on for ever, through too many positions to list. "
                "A match estimates the odds.",
            )
        if not self.game.is_keyed and (self.players or not countable_sets(self.game)):
            raise BadKeyError(
                "game",
                f"the counts for {self.game} are open: its {self.game.cells} cells give far too "
                "many positions. A match can estimate the odds, and move_counts or --plies can "
                "count its first moves.",
            )
        return self

    def check_ahead(self) -> None:
        super().check_ahead()
        # Only its graph can tell whether a game in Python is too large.
        if self.game.is_in_python and self.game.is_quickly_known:
            try:
                self.game.uncut_engine()
            except UserError as error:
                raise BadKeyError("game", str(error)) from error

    def seconds_for(self, shard: Shard) -> float:
        return 0.2 if self.game.is_tiny else JOB_SECONDS

    def demand(self, shard: Shard) -> Demand:
        return Demand(self.max_positions / 1e5, self.max_positions // 2_000)

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        with self._open_past_the_budget():
            census = self._by_lines()
        if census:
            return self._tables(census) | {"drawn_boards": _boards_table([])}
        return self._by_positions()

    @contextmanager
    def _open_past_the_budget(self) -> Iterator[None]:
        """Adds to an `OutOfBudgetError` what is open, and what the user can do about it."""
        try:
            yield
        except OutOfBudgetError as error:
            raise OutOfBudgetError(
                f"The counts for {self.game} are open. {error} "
                "Try a smaller board, a larger max_positions, or a match to estimate the odds."
            ) from error

    def _by_lines(self) -> Census | None:
        """Counts from the winning sets alone, if the positions are plainly too many to list.

        Listing them tells more, but reaches less far.
        """
        sets = None if self.players else countable_sets(self.game)
        if not sets or sets.is_tiny:
            return None
        budget = self.max_positions
        if not sets.is_keyed:
            return census_by_lines(sets, budget)
        with suppress(OutOfBudgetError):
            fewest_positions = sum(unfinished_by_ply(sets, min(budget, 5 * QUICK_TERMS)))
            if fewest_positions > budget * len(self._symmetries().listed):
                return census_by_lines(sets, budget)
        return None

    def _symmetries(self) -> Group:
        try:
            return self.game.whole_group()
        except OutOfBudgetError as error:
            raise OutOfBudgetError(
                f"The counts for {self.game} are open: its symmetries could not all be found."
            ) from error

    def _by_positions(self) -> Tables:
        """Gives every table, from a list of all the positions."""
        rules = self.game
        group = self._symmetries()
        wider = [rules.engine(step) for step in group.steps]
        game = rules.uncut_engine(group.listed)  # every game is played out, whatever `draw_after`
        watcher().announce("Counting the games.")
        if is_endless(game):
            return self._by_the_whole_graph(game)
        graph = rules.graph()
        with self._open_past_the_budget():
            habits = habits_of([Random()] * rules.seats, rules, game)
            census = take_census(game, self.max_positions, habits, wider)
            more = self._between_players(game)
            if graph:  # a built-in game's lengths all follow from the table `lengths`
                more |= random_play_tables(graph, census)
        smallest = rules.smallest_graph()
        if smallest:  # the game says which positions are alike, and not by what symmetries
            census.positions_up_to_symmetry = len(smallest.graph.movers)
            census.plies = [ply._replace(up_to_symmetry=None) for ply in census.plies]
        symmetries = None if smallest else census.symmetries * group.unlisted
        drawn = _drawn_boards(rules, group.listed, census.drawn_keys)
        return self._tables(census, symmetries) | {"drawn_boards": drawn} | more

    def _by_the_whole_graph(self, game: Engine) -> Tables:
        """Gives every table of a game whose positions repeat."""
        with self._open_past_the_budget():
            return {
                **self.engine_table(is_compiled=True),
                **repeating_tables(self.game, game, self.max_positions),
                **self._between_players(game),
                "drawn_boards": _boards_table([]),
            }

    def _between_players(self, game: Engine) -> Tables:
        """Gives the tables about the players, if any were named."""
        if not self.players:
            return {}
        habits = habits_of(list(map(ROSTER.read, self.players)), self.game, game)
        if is_endless(game) or self.game.seats == 1:
            habits = habits or _at_random(self.game.seats)
            prospects = prospects_between(self.game, game, habits, self.max_positions)
            return players_tables(prospects, self.game.seats)
        odds = odds_tables(take_census(game, self.max_positions, habits), self.game.seats)
        return {"players": odds["outcomes"].drop("games")}

    def _tables(self, census: Census, symmetries: int | None = None) -> Tables:
        games_by_plies = Counter[int]()
        for ending in census.endings:
            games_by_plies[ending.plies] += ending.games
        sets = self.game.as_sets()
        totals = {
            "positions": census.positions,
            "positions up to symmetry": census.positions_up_to_symmetry,
            "final positions": census.final_positions,
            "games": games_by_plies.total(),
            "winning sets": len(sets.winning_sets()) if sets else None,
            "symmetries": symmetries,
        }
        known_totals = ((figure, count) for figure, count in totals.items() if count is not None)
        plies = ((ply, *counts, games_by_plies[ply]) for ply, counts in enumerate(census.plies))
        odds = odds_tables(census, self.game.seats)
        if self.game.seats == 1:  # nobody wins a game for one, and `margins` has its scores
            odds |= {name: odds[name].clear() for name in ("outcomes", "openings")}
        return {
            **self.engine_table(is_compiled=True),
            **odds,
            "totals": frame(known_totals, figure=str, count=int),
            "plies": frame(plies, ply=int, **dict.fromkeys(PlyCensus._fields, int), games=int),
        }


def _at_random(seats: int) -> Habits:
    """Gives the habits of players who like every move alike."""
    return Habits(lambda graph: np.ones(len(graph.moves), bool), [Fraction()] * seats, True)


def _drawn_boards(rules: Rules, symmetries: list[Symmetry], drawn: list[list[int]]) -> pl.DataFrame:
    """Lists the drawn boards of a game of winning sets for two sides, from each class's keys."""
    sets = rules.as_sets()
    if not sets or sets.seats > 2 or sets.marks == "shared":
        return _boards_table([])
    empty_board = sets.empty_board()

    def mark(key: int, cell: int) -> str:
        """Reads a cell of a drawn board. It is full, and its key's low bits are X's marks."""
        if empty_board[cell] == HOLE:
            return HOLE
        return "X" if key >> cell & 1 else "O"

    def boards_of(keys: list[int]) -> set[str]:
        return {"".join(mark(key, cell) for cell in image) for key in keys for image in symmetries}

    return _boards_table(sorted(sorted(boards_of(keys)) for keys in drawn))


def _boards_table(classes: list[list[str]]) -> pl.DataFrame:
    rows = ((number, board) for number, boards in enumerate(classes, 1) for board in boards)
    return frame(rows, symmetry_class=int, board=str)
