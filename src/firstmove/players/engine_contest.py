"""Plays a contest on a game's engine."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from firstmove.games.base import Rules
from firstmove.games.interface import (
    Engine,
    begin,
    cost,
    final_scores,
    has_scores,
    mark,
    moves_in,
    play,
    random_move,
    release,
    scores_of,
)
from firstmove.games.outcomes import CHANCE_SEAT, ONGOING
from firstmove.jit.compile import Array, kernel
from firstmove.jit.streams import below, stream_of
from firstmove.players.base import Chooser, Player, Turn
from firstmove.players.blocks import (
    MOST_RECORDED,
    NO_ERRORS,
    Block,
    ErrorRate,
    GameCounts,
    MoveContest,
    empty_block,
    trimmed,
)
from firstmove.players.contest import margins_of
from firstmove.players.random_play import Random, RandomGames
from firstmove.players.turns import new_turn


class EngineContest(MoveContest):
    """Plays a block of games in step on the game's engine, asking each seat about all at once."""

    is_compiled = True
    way = "graph"

    def __init__(
        self, rules: Rules, players: Sequence[Player], seed: int, random_plies: int = 0
    ) -> None:
        super().__init__(rules, players, seed, random_plies)
        self.game = self._engine()
        self.max_plies = self.game.max_plies
        self.openings = moves_in(self.game, self.game.start)
        self._turn = new_turn(self.game)._replace(seed=seed)
        self.rows = min(len(self._turn.rows), max(MOST_RECORDED // self.max_plies, 1))

    def _engine(self) -> Engine:
        return self.rules.engine()

    @cached_property
    def _choosers(self) -> list[Chooser]:
        return [player.chooser(self.rules, self.game) for player in self.players]

    @cached_property
    def _random_games(self) -> RandomGames | None:
        """A quicker way to count the very same games, if every player is random."""
        is_random = all(player == Random() for player in self.players)
        return RandomGames(self.game, self.seed) if is_random and not self.counts_costs else None

    def _block(self, numbers: range) -> Block:
        count = len(numbers)
        seats = len(self.players)
        block = empty_block(self.max_plies, count, seats)
        unfinished = np.arange(count)
        turn = self._turn._replace(rows=unfinished, first=numbers.start)
        _begin(self.game, self.seed, numbers.start, turn)
        for ply in range(self.max_plies):
            unfinished = unfinished[block.outcomes[unfinished] == ONGOING]
            if not len(unfinished):
                break
            movers = turn.positions[unfinished, -1]
            turn = turn._replace(plies_left=self.max_plies - ply, history=block.moves[:ply])
            for seat in (*range(seats), CHANCE_SEAT):
                rows = unfinished[movers == seat]
                if len(rows):
                    self._take_turn(seat, ply, turn._replace(rows=rows), block)
        block.outcomes[block.outcomes == ONGOING] = seats  # endless play is a draw
        block.scores[:] = final_scores(self.game, turn.positions[:count], block.outcomes)
        return block._replace(moves=block.moves[: block.plies.max(initial=1)].copy())

    def _costs(self, moves: Array, plies: Array) -> Array:
        costs = np.zeros(len(plies), np.int64)
        _add_costs(self.game, self.game.start.copy(), np.ascontiguousarray(moves), plies, costs)
        return costs

    def _take_turn(self, seat: int, ply: int, turn: Turn, block: Block) -> None:
        """Makes one seat's move in each of the turn's rows."""
        if seat == CHANCE_SEAT or ply < self.random_plies:
            _move(self.game, turn, NO_ERRORS, block)
        else:
            self._choosers[seat](turn)
            _move(self.game, turn, self._error_rates[seat], block)

    @cached_property
    def _margins_by_ending(self) -> Array:
        return margins_of(scores_of(self.game))

    def tally(self, start: int, stop: int, ahead: int = 0) -> GameCounts:
        if not self._random_games:
            return super().tally(start, stop, ahead)
        tally = self._random_games.tally(start, stop)
        if has_scores(self.game):
            by_ending = self._random_games.endings
        else:
            by_ending = tally.by_opening.sum(axis=0)
        by_margin = Counter[int]()
        by_scores = Counter[tuple[int, ...]]()
        for ending in np.flatnonzero(by_ending):
            if self.counts_scores:
                by_scores[tuple(scores_of(self.game)[ending].tolist())] += int(by_ending[ending])
            by_margin[int(self._margins_by_ending[ending])] += int(by_ending[ending])
        by_length = trimmed(tally.by_length)
        return GameCounts(tally.by_opening, by_length, by_margin, Counter(), by_scores)


@kernel
def _add_costs(game: Engine, position: Array, moves: Array, plies: Array, costs: Array) -> None:
    """Plays each row's moves again, and adds up what they take."""
    marked = mark(game)
    for row in range(len(plies)):
        begin(game, position, row)
        for ply in range(plies[row]):
            costs[row] += cost(game, position, moves[ply, row])
            play(game, position, moves[ply, row])
        release(game, marked)


@kernel
def _begin(game: Engine, seed: int, start: int, turn: Turn) -> None:
    """Sets each row to the starting position, with the stream of its game's number."""
    for row in turn.rows:
        begin(game, turn.positions[row], row)
        turn.streams[row] = stream_of(seed, start + row)


@kernel
def _move(game: Engine, turn: Turn, rate: ErrorRate, block: Block) -> None:
    """Draws one of each row's favourites, or any move if it has none or errs, and plays it."""
    for row in turn.rows:
        position = turn.positions[row]
        stream = turn.streams[row]
        favourites = turn.counts[row]
        if rate.errors:
            stream, roll = below(stream, rate.out_of)
            if roll < rate.errors:
                favourites = 0
        if favourites:
            stream, choice = below(stream, favourites)
            move = turn.favourites[row, choice]
        else:
            stream, move = random_move(game, position, stream)
        block.moves[block.plies[row], row] = move
        block.plies[row] += 1
        block.outcomes[row] = play(game, position, move)
        turn.streams[row] = stream
        turn.counts[row] = 0
