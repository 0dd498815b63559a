"""A contest: a game, a player for each seat, and a seed. Here too is that of any engine."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from firstmove.games.base import Rules
from firstmove.games.interface import Engine, copy, play, random_move, unpack
from firstmove.games.outcomes import ONGOING
from firstmove.jit.compile import Array, kernel
from firstmove.jit.streams import below, stream_of
from firstmove.players.base import Chooser, Player, Turn, new_turn
from firstmove.players.random_play import Random, RandomGames, Tally, empty_tally
from firstmove.solvers.census import Habits
from firstmove.solvers.graph import Graph


class Block(NamedTuple):
    """A block of finished games, by row."""

    moves: Array  # [ply, row]
    plies: Array
    outcomes: Array


class Games(NamedTuple):
    """Finished games, a row for each."""

    numbers: range
    outcomes: Array  # the winner's seat, or the number of seats for a draw
    scores: Array  # [row, seat], before any komi
    plies: Array
    record: Any  # what their contest needs to write them out

    @property
    def margins(self) -> Array:
        """First's score less second's."""
        lead: Array = self.scores[:, 0] - self.scores[:, 1]
        return lead


class Contest(ABC):
    """Each game depends on the seed and its number alone, however the games are split up."""

    notation: ClassVar[str] = "moves"  # the column of `written`, in stored tables

    @abstractmethod
    def play(self, numbers: range) -> Games:
        """The games with these consecutive numbers."""

    @abstractmethod
    def written(self, games: Games, row: int) -> str:
        """One of them, as a person would type it."""


class EngineContest(Contest):
    """A win scores a point. Between random players, the games are `RandomGames`' own."""

    def __init__(self, rules: Rules, players: Sequence[Player], seed: int) -> None:
        self.rules, self.players, self.seed = rules, players, seed
        self.game = rules.engine()
        self._turn, self._ready = new_turn(self.game), range(0)
        self._errors = [player.error_fraction.as_integer_ratio() for player in players]

    @cached_property
    def _choosers(self) -> list[Chooser]:
        return [player.chooser(self.rules, self.game) for player in self.players]

    @cached_property
    def _quick(self) -> RandomGames | None:
        is_random = all(player == Random() for player in self.players)
        return RandomGames(self.game, self.seed) if is_random else None

    def play(self, numbers: range) -> Games:
        """The record holds each game's moves, by [ply, row]."""
        size = len(self._turn.rows)
        blocks = [self._block(numbers[n : n + size]) for n in range(0, len(numbers) or 1, size)]
        moves, plies, outcomes = (np.concatenate(it, axis=-1) for it in zip(*blocks, strict=True))
        scores = outcomes[:, None] == np.arange(len(self.players))
        return Games(numbers, outcomes, scores.astype(np.int64), plies, moves)

    def written(self, games: Games, row: int) -> str:
        return " ".join(self.move_names(games, row))

    def move_names(self, games: Games, row: int) -> list[str]:
        names = dict(enumerate(self.rules.move_names()))
        moves = games.record[: games.plies[row], row].tolist()
        return [names.get(move, str(move + 1)) for move in moves]

    def _block(self, numbers: range) -> Block:
        game, live = self.game, np.arange(len(numbers))
        games = Block(
            np.zeros((game.max_plies, len(live)), np.int32),
            np.zeros(len(live), np.int64),
            np.full(len(live), ONGOING),
        )
        _begin(game, self.seed, numbers.start, self._turn._replace(rows=live))
        for ply in range(game.max_plies):
            if not len(live := live[games.outcomes[live] == ONGOING]):
                break
            movers = self._turn.positions[live, -1]
            for seat, choose in enumerate(self._choosers):
                if len(rows := live[movers == seat]):
                    turn = self._turn._replace(rows=rows, plies_left=game.max_plies - ply)
                    choose(turn)
                    _move(game, turn, *self._errors[seat], games)
        games.outcomes[games.outcomes == ONGOING] = len(self.players)  # endless play is a draw
        return games

    def tally(self, start: int, stop: int, ahead: int = 0) -> Tally:
        """Counts alone. Games up to `ahead` may be played too, and kept for the next call."""
        if self._quick:
            return self._quick.tally(start, stop)
        tally = empty_tally(self.game)
        while start < stop:
            if start not in self._ready:
                self._ready = range(start, min(start + len(self._turn.rows), max(stop, ahead)))
                self._games = self._block(self._ready)
            rows = slice(start - self._ready.start, stop - self._ready.start)
            outcomes = self._games.outcomes[rows]
            np.add.at(tally.by_opening, (self._games.moves[0, rows], outcomes), 1)
            np.add.at(tally.by_length, (self._games.plies[rows], outcomes), 1)
            start += len(outcomes)
        return tally


@kernel
def _begin(game: Engine, seed: int, start: int, turn: Turn) -> None:
    for row in turn.rows:
        copy(game, game.start, turn.positions[row])
        turn.streams[row] = stream_of(seed, start + row)


@kernel
def _move(game: Engine, turn: Turn, errors: int, out_of: int, games: Block) -> None:
    for row in turn.rows:
        position, stream, count = turn.positions[row], turn.streams[row], turn.counts[row]
        if errors:
            stream, roll = below(stream, out_of)
            count *= roll >= errors
        if count:
            stream, choice = below(stream, count)
            move = turn.favourites[row, choice]
        else:
            stream, move = random_move(game, position, stream)
        games.moves[games.plies[row], row] = move
        games.plies[row] += 1
        games.outcomes[row] = play(game, position, move)
        turn.streams[row], turn.counts[row] = stream, 0


def habits_of(players: Sequence[Player], rules: Rules, game: Engine) -> Habits:
    def favourites(graph: Graph) -> Array:
        marked, block = np.zeros(len(graph.moves), bool), new_turn(game)
        for seat, player in enumerate(players):
            choose = player.chooser(rules, game)
            theirs = np.flatnonzero((graph.movers == seat) & (graph.outcomes == ONGOING))
            for first in range(0, len(theirs), len(block.rows)):
                indexes = theirs[first : first + len(block.rows)]
                turn = block._replace(rows=block.rows[: len(indexes)])
                _set_up(game, graph.keys[indexes], turn)
                choose(turn)
                _mark(graph, indexes, turn, marked)
        return marked

    rates = [player.error_fraction for player in players]
    return Habits(favourites, rates, all(player.is_symmetric for player in players))


@kernel
def _set_up(game: Engine, keys: Array, turn: Turn) -> None:
    for row in turn.rows:
        unpack(game, keys[row], turn.positions[row])
        turn.counts[row] = 0


@kernel
def _mark(graph: Graph, indexes: Array, turn: Turn, marked: Array) -> None:
    for row in turn.rows:
        for edge in range(graph.edges_from[indexes[row]], graph.edges_from[indexes[row] + 1]):
            marked[edge] = not turn.counts[row]
            for choice in range(turn.counts[row]):
                marked[edge] |= turn.favourites[row, choice] == graph.moves[edge]
