"""Games between any players. A block of games advances in step, a ply at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstmove.games.base import Rules
from firstmove.games.interface import Engine, copy, play, random_move
from firstmove.games.outcomes import ONGOING
from firstmove.jit.compile import Array, kernel
from firstmove.jit.streams import below, stream_of
from firstmove.players.base import Player
from firstmove.players.turn import Turn, new_turn
from firstmove.simulators.random_games import Tally, empty_tally


class Games(NamedTuple):
    """A block of finished games, by row."""

    moves: Array  # [ply, row]
    plies: Array
    outcomes: Array


class Matches:
    """Plays any range of a seed's games. Between random players, they are `RandomGames`' own."""

    def __init__(self, rules: Rules, game: Engine, players: Sequence[Player], seed: int) -> None:
        self.game, self.seed, self.turn = game, seed, new_turn(game)
        self.seats = [(player.chooser(rules, game), player.slips) for player in players]
        self._ready, self._games = range(0), self.play(0, 0)

    def play(self, start: int, stop: int) -> Games:
        """At most one block's worth."""
        game, count = self.game, stop - start
        games = Games(
            np.zeros((game.max_plies, count), np.int32),
            np.zeros(count, np.int64),
            np.full(count, ONGOING),
        )
        live = np.arange(count)
        _begin(game, self.seed, start, self.turn._replace(rows=live))
        for ply in range(game.max_plies):
            if not len(live := live[games.outcomes[live] == ONGOING]):
                break
            movers = self.turn.positions[live, -1]
            for seat, (choose, slips) in enumerate(self.seats):
                if len(rows := live[movers == seat]):
                    turn = self.turn._replace(rows=rows, plies_left=game.max_plies - ply)
                    choose(turn)
                    _move(game, turn, slips.numerator, slips.denominator, games)
        games.outcomes[games.outcomes == ONGOING] = len(self.seats)  # endless play is a draw
        return games

    def tally(self, start: int, stop: int, ahead: int = 0) -> Tally:
        """Games up to `ahead` may be played too, and kept for the next call."""
        tally = empty_tally(self.game)
        while start < stop:
            if start not in self._ready:
                self._ready = range(start, min(start + len(self.turn.rows), max(stop, ahead)))
                self._games = self.play(start, self._ready.stop)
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
def _move(game: Engine, turn: Turn, slips: int, out_of: int, games: Games) -> None:
    for row in turn.rows:
        position, stream, count = turn.positions[row], turn.streams[row], turn.counts[row]
        if slips:
            stream, roll = below(stream, out_of)
            count *= roll >= slips
        if count:
            stream, choice = below(stream, count)
            move = turn.favourites[row, choice]
        else:
            stream, move = random_move(game, position, stream)
        games.moves[games.plies[row], row] = move
        games.plies[row] += 1
        games.outcomes[row] = play(game, position, move)
        turn.streams[row], turn.counts[row] = stream, 0
