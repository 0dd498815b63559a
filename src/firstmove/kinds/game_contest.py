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
from firstmove.games.own.rules import MAX_POSITIONS
from firstmove.kinds.contest import MOST_KEPT_PLIES, Contested
from firstmove.kinds.games import GameExperiment
from firstmove.kinds.hidden_play import solved_play_table
from firstmove.kinds.limits import limits_table
from firstmove.kinds.pace import game_seconds, is_translated_for, translated_ply_cost
from firstmove.kinds.precision import Seen
from firstmove.kinds.solitaire import seen_in
from firstmove.players.base import PYTHON_COST, ROSTER, Player, seated
from firstmove.players.contest import Games
from firstmove.players.move_contests import (
    MoveContest,
    contest_of,
    wants_a_translation,
    wants_an_engine,
)
from firstmove.players.roster import Roster
from firstmove.study.experiment import INCIDENTS, JOB_SECONDS, Table, Tables, frame

BRIEF_SECONDS = 20  # of play in Python. A walk that fails takes a minute or more
FAIR_GRAPH = 1_000_000  # positions, which a translation walks in some seconds
PLIES_FOR_A_POSITION = 10  # that a translation could play, in the time that it takes to list one
MOST_MOVES = 10**7  # of one contest, to hold in memory at once
UNTRANSLATED = "was not translated"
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
        rules = self.played_game

        def contest(*places: int) -> MoveContest:
            by_seat = [players[place] for place in places]
            return contest_of(rules, by_seat, self.seed, self.random_plies, prefers_graph=True)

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
        """Gives the games that it plays, if that is known ahead."""
        return None

    @property
    def needs_the_walk(self) -> bool:
        """Whether it wants the game's graph for more than speed, however long the walk takes."""
        # A solitaire's players are set beside best play.
        return self.is_solitaire or any(player.needs_a_graph for player in self.line_up)

    @property
    def wants_exact_odds(self) -> bool:
        """Whether a graph would give exact odds to set beside its games."""
        return False

    @property
    def walk_limit(self) -> int | None:
        """The most positions that it is worth listing for these games. None is the game's own.

        A walk may find that the game is too large after all, so it should not cost much more than
        playing without one.
        """
        game = self.game
        if not game.is_in_python or self.needs_the_walk or not game.is_slow_to_walk:
            return None
        games = self.games_in_all()
        if games and games * game_seconds(game, self.line_up, PYTHON_COST) <= BRIEF_SECONDS:
            return 0
        if not is_translated_for(game, self.line_up):
            return None
        if not games:
            return FAIR_GRAPH
        mean_cost = sum(player.cost(game) for player in self.line_up) / len(self.line_up)
        positions = games * game.typical_plies * mean_cost / PLIES_FOR_A_POSITION
        if positions >= MAX_POSITIONS:
            return None
        return FAIR_GRAPH if positions >= FAIR_GRAPH or self.wants_exact_odds else 0

    @property
    def played_game(self) -> Rules:
        """Its game, with no more of a graph than is worth walking."""
        limit = self.walk_limit
        return self.game if limit is None else self.game.model_copy(update={"max_positions": limit})

    def unused_by(self, part: str) -> set[str]:
        unused = super().unused_by(part)
        # A longer run would walk further, and its shards would have other tables about that.
        return unused if self.walk_limit is None else unused - {"games"}

    def effort(self, contest: MoveContest) -> Tables:
        """Gives `engine`, any incidents and `solved_play`, and `limits` if a graph is at hand."""
        tables = self._engine_table_of(contest) | incidents_of(contest)
        tables |= solved_play_table(self.game, contest.players)
        has_graph = contest.is_compiled or self.game.is_quickly_known
        graph = contest.rules.graph() if has_graph else None
        return tables | limits_table(graph) if graph else tables

    def _engine_table_of(self, contest: MoveContest) -> Tables:
        """Says which way was chosen for a contest, and why. That follows from the definition."""
        game, players = self.game, contest.players
        way = type(contest).way  # a shard that finds a difference tells of it as an incident
        if not game.is_in_python or way == "graph":
            return self.engine_table(is_compiled=True)
        if way == "translated":
            note = f"{game} ran translated, as machine code."
        elif wants_a_translation(game, players):
            with_evaluate = any(player.uses_evaluate for player in players)
            why = contest.rules.why_untranslated(with_evaluate=with_evaluate)
            note = f"{game} {UNTRANSLATED}: {why}. So it went on in Python, interpreted."
        elif self.walk_limit is not None and wants_an_engine(players):
            note = (
                f"{game} ran interpreted: for so few games, that is quicker than listing its "
                "positions. For exact odds, count it."
            )
        else:
            return self.engine_table(is_compiled=False, is_wanted=wants_an_engine(players))
        return {"engine": frame([(way, note)], way=str, note=str)}

    def side_notes(self, tables: Tables) -> list[str]:
        """Says whether the rules can be translated, if the games did not need that."""
        game = self.game
        rows = tables["engine"]["way", "note"].rows() if "engine" in tables else []
        if not rows or any(way == "translated" or UNTRANSLATED in note for way, note in rows):
            return []
        if game.can_be_translated:
            return [f"{game} can be translated into machine code, but these games did not use it."]
        return [f"{game} {UNTRANSLATED}: {game.why_untranslated()}. So Python ran its rules."]

    def games_in_ten_seconds(self) -> int:
        return int(JOB_SECONDS / game_seconds(self.game, self.line_up, self._ply_cost()))

    def _ply_cost(self) -> float:
        """Gives the cost of a ply in the way that it will be played, as far as that is known."""
        game = self.game
        if not game.is_in_python or (game.is_quickly_known and not game.is_too_large):
            return 1
        if is_translated_for(game, self.line_up):  # a large graph, if it has one, is not so unlike
            return translated_ply_cost(game)
        return PYTHON_COST if game.is_too_large else 1

    def games_that_fit_in_memory(self) -> int:
        """Gives the most games to play at once, where every move of them is kept."""
        return MOST_MOVES // (self.game.ply_limit or self.game.cells + self.game.typical_plies)


def incidents_of(*contests: MoveContest) -> Tables:
    """Tells of any games that a translation has handed to Python, and of any difference found."""
    notes = [(note,) for contest in contests for note in contest.notes]
    return {INCIDENTS: frame(notes, note=str)} if notes else {}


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
