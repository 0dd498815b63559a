"""What a match, a tournament and a balance share: a contest in any game but a subject's own."""

import itertools
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field

from firstmove.basics.fields import BadKeyError, Whole
from firstmove.games.base import Rules
from firstmove.games.outcomes import CHANCE_SEAT, side_name
from firstmove.games.own.referee import Referee
from firstmove.kinds.contest import MOST_KEPT_PLIES, Contested
from firstmove.kinds.games import GameExperiment
from firstmove.kinds.hidden_play import solved_play_table
from firstmove.kinds.limits import limits_table
from firstmove.kinds.precision import Seen
from firstmove.kinds.solitaire import seen_in
from firstmove.players.base import PYTHON_COST, ROSTER, Player, PythonPlayer, seated
from firstmove.players.contest import Games
from firstmove.players.move_contests import MoveContest, contest_of, wants_an_engine
from firstmove.players.roster import Roster
from firstmove.study.experiment import Table, Tables, frame

BRIEF_JOBS = 2  # of ten seconds, in Python. A walk that fails takes a minute or more
COST_OF_TEN_SECONDS = 5e8  # in the units of `Player.cost`
MOST_MOVES = 10**7  # of one contest, to hold in memory at once
POSITIONS = Table(
    "In a user's game: each position of those, drawn, and the move made there.",
    "record",
    is_optional=True,
)


class GameContest(GameExperiment, Contested):
    """An experiment that seats players from `ROSTER` at its `game`."""

    roster: ClassVar[Roster[Player]] = ROSTER

    random_plies: Whole = Field(0, ge=0, le=1_000, description="The first plies to play at random.")

    @property
    def game_rules(self) -> Rules:
        return self.game

    @property
    def is_solitaire(self) -> bool:
        return self.game.is_solitaire

    def seen(self, tables: Tables) -> Seen:
        return seen_in(self.game, tables) if self.is_solitaire else super().seen(tables)

    def seating(self, inputs: Mapping[str, Path]) -> Callable[..., MoveContest]:
        players = self.line_up
        rules = self.game.without_graph() if self.spares_the_walk else self.game

        def contest(*places: int) -> MoveContest:
            by_seat = [players[place] for place in places]
            return contest_of(rules, by_seat, self.seed, self.random_plies)

        return contest

    def check_line_up(self) -> None:
        """Checks that each player can take every seat."""
        for player, seat in itertools.product(self.line_up, range(self.game.seats)):
            try:
                player.check_can_play(self.game)
                player.check_seat(self.game, seat)
                seated([player] * self.game.seats)
            except ValueError as error:
                raise BadKeyError("players", str(error)) from error

    def games_in_all(self) -> int | None:
        """Gives the games it plays, if that is known ahead and nothing else needs the graph."""
        return None

    @property
    def spares_the_walk(self) -> bool:
        """Whether its games are so few that playing them in Python beats listing the positions."""
        if self.is_solitaire:  # its players are set beside best play, which needs the graph anyway
            return False
        games = self.games_in_all()
        if not games or any(player.needs_a_graph for player in self.line_up):
            return False
        is_brief = games <= BRIEF_JOBS * self._games_in_ten_seconds(is_interpreted=True)
        return is_brief and self.game.is_slow_to_walk

    def unused_by(self, part: str) -> set[str]:
        unused = super().unused_by(part)
        # A longer run would walk the game, and its shards would have other tables about that.
        return unused - {"games"} if self.spares_the_walk else unused

    def effort(self, contest: MoveContest) -> Tables:
        """Gives `engine`, any `solved_play`, and `limits` if the game's graph is at hand anyway."""
        if self.spares_the_walk:
            note = (
                f"{self.game} ran interpreted: for so few games, that is quicker than listing its "
                "positions. For exact odds, count it."
            )
            tables = {"engine": frame([("interpreted", note)], way=str, note=str)}
        else:
            is_wanted = wants_an_engine(contest.players)
            tables = self.engine_table(is_compiled=contest.is_compiled, is_wanted=is_wanted)
        tables |= solved_play_table(self.game, contest.players)
        graph = self.game.graph() if contest.is_compiled or self.game.is_quickly_known else None
        return tables | limits_table(graph) if graph else tables

    def games_in_ten_seconds(self) -> int:
        is_interpreted = self.game.is_in_python and self.game.is_too_large
        return self._games_in_ten_seconds(is_interpreted=is_interpreted)

    def _games_in_ten_seconds(self, *, is_interpreted: bool) -> int:
        costs = []
        for player in self.line_up:
            is_slowed = is_interpreted and not isinstance(player, PythonPlayer)
            costs.append(player.cost(self.game) * (PYTHON_COST if is_slowed else 1))
        mean_cost = sum(costs) / len(costs)
        return int(COST_OF_TEN_SECONDS / self.game.typical_plies / mean_cost)

    def games_that_fit_in_memory(self) -> int:
        """Gives the most games to play at once, where every move of them is kept."""
        return MOST_MOVES // (self.game.ply_limit or self.game.cells + self.game.typical_plies)


def positions_table(contest: MoveContest, games: Games, sample: int, **labels: str) -> Tables:
    """Gives the table `positions`, so that a user's games can be followed without their file.

    It starts with a column for each label. A very long game is left out.
    """
    if contest.rules.as_code() is None:
        return {}
    referee = contest.rules.referee()
    rows = (
        (*labels.values(), number, *step)
        for row, number in games.numbered_below(sample)
        if games.plies[row] <= MOST_KEPT_PLIES
        for step in _steps(referee, contest.moves(games, row))
    )
    columns: dict[str, Any] = {"game": int, "ply": int, "side": str, "move": str, "picture": str}
    return {"positions": frame(rows, **dict.fromkeys(labels, str), **columns)}


def mover_name(seat: int, seats: int) -> str:
    """Names who makes a move. A lone seat has no second to be first before, so is "player"."""
    return "player" if seats == 1 and seat != CHANCE_SEAT else side_name(seat)


def _steps(referee: Referee, moves: list[int]) -> Iterator[tuple[int, str | None, str | None, str]]:
    """Gives the ply, the side to move, its move and the picture, for each position of a game."""
    for ply, (position, status, move) in enumerate(referee.along(moves)):
        side = None if status.scores else mover_name(status.seat, referee.seats)
        name = referee.name(position, move) if ply < len(moves) else None
        yield ply, side, name, referee.picture(position)
