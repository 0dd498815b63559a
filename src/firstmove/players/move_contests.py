"""Plays a contest in any game of numbered moves: on its engine, or else in Python, draw for draw.

`contest_of` picks between the two.
"""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, cast

import numpy as np

from firstmove.games.base import Rules, line_text
from firstmove.games.graph import PositionGraph
from firstmove.games.interface import (
    Engine,
    copy,
    final_scores,
    has_scores,
    moves_in,
    play,
    random_move,
    scores_of,
)
from firstmove.games.outcomes import CHANCE_SEAT, ONGOING, outcome_of
from firstmove.games.own.referee import MAX_PLIES
from firstmove.jit.compile import Array, as_int, kernel
from firstmove.jit.streams import below, stream_of
from firstmove.players.base import Chooser, Player, PythonPlayer, Turn, seated
from firstmove.players.bots import in_game
from firstmove.players.contest import Contest, Games, margins_of
from firstmove.players.random_play import Random, RandomGames
from firstmove.players.turns import Playthrough, at_random, new_turn

MOST_RECORDED = 2**26  # moves, in a block of games


class Block(NamedTuple):
    """The games that are played at once, with a row for each."""

    moves: Array  # [ply, row]
    plies: Array
    outcomes: Array
    scores: Array  # [row, seat]


class GameCounts(NamedTuple):
    """Counts of some games."""

    by_opening: Array  # [opening, outcome]
    by_length: Array  # [plies, outcome]
    by_margin: Counter[int]  # with one seat, by its score
    by_cost: Counter[int]  # empty, unless the contest `counts_costs`
    by_scores: Counter[tuple[int, ...]]  # empty, unless it `counts_scores`


class ErrorRate(NamedTuple):
    """How many of a player's moves are made at random instead."""

    errors: int
    out_of: int


NO_ERRORS = ErrorRate(0, 1)


class MoveContest(Contest):
    """A contest whose record holds each game's moves, by [ply, row].

    The players take over after `random_plies`. In a game with no scores, a win is a point.
    With one seat, the outcome is 0 for a game that finished, and 1 for one that was cut short.
    """

    is_compiled: ClassVar[bool]  # whether it runs on `rules.engine()`
    way: ClassVar[str]  # for a user's game: "graph", "translated" or "interpreted"
    max_plies: int  # a game that lasts so long is a draw
    openings: Sequence[int]
    rows: int  # to play at once

    def __init__(
        self, rules: Rules, players: Sequence[Player], seed: int, random_plies: int = 0
    ) -> None:
        if rules.has_views:  # a program may make a contest with no experiment to check it
            for player in players:
                player.check_can_play(rules)
        self.rules = rules
        self.players = seated(players)
        self.seed = seed
        self.random_plies = random_plies
        self.counts_costs = rules.is_solitaire and rules.referee().has_costs
        self.counts_scores = rules.has_views and rules.seats > 2  # where one margin won't do
        self._error_rates = [
            ErrorRate(*player.error_fraction.as_integer_ratio()) for player in players
        ]
        self._kept_numbers = range(0)  # of the block that `tally` played last

    @property
    def notes(self) -> list[str]:
        """Sentences on any games that a translation has handed to Python so far, and why."""
        return []

    @abstractmethod
    def _block(self, numbers: range) -> Block:
        """Plays at most `rows` games."""

    @abstractmethod
    def _costs(self, moves: Array, plies: Array) -> Array:
        """Gives what each of some games cost, from their moves by [ply, row]."""

    def play(self, numbers: range) -> Games:
        starts = range(0, len(numbers) or 1, self.rows)  # with no games, one block gives the shapes
        blocks = [self._block(numbers[start : start + self.rows]) for start in starts]
        longest = max(len(block.moves) for block in blocks)
        moves = [np.pad(block.moves, ((0, longest - len(block.moves)), (0, 0))) for block in blocks]
        games = Games(
            numbers,
            outcomes=np.concatenate([block.outcomes for block in blocks]),
            scores=np.concatenate([block.scores for block in blocks]),
            plies=np.concatenate([block.plies for block in blocks]),
            record=np.hstack(moves),
        )
        if self.counts_costs:
            return games._replace(costs=self._costs(games.record, games.plies))
        return games

    def written(self, games: Games, row: int) -> str:
        return line_text(self.rules.names_of(self.moves(games, row)))

    def moves(self, games: Games, row: int) -> list[int]:
        """Gives one game's moves, as the engine numbers them."""
        return list(games.record[: games.plies[row], row].tolist())

    def tally(self, start: int, stop: int, ahead: int = 0) -> GameCounts:
        """Counts some games. Those up to `ahead` may be played too, and kept for the next call."""
        outcome_count = len(self.players) + 1
        by_opening = np.zeros((max(self.openings) + 1, outcome_count), np.int64)
        by_length = np.zeros((self.max_plies + 1, outcome_count), np.int64)
        by_margin = Counter[int]()
        by_cost = Counter[int]()
        by_scores = Counter[tuple[int, ...]]()
        while start < stop:
            if start not in self._kept_numbers:
                self._kept_numbers = range(start, min(start + self.rows, max(stop, ahead)))
                self._kept = self._block(self._kept_numbers)
            rows = slice(start - self._kept_numbers.start, stop - self._kept_numbers.start)
            outcomes = self._kept.outcomes[rows]
            np.add.at(by_opening, (self._kept.moves[0, rows], outcomes), 1)
            np.add.at(by_length, (self._kept.plies[rows], outcomes), 1)
            by_margin.update(margins_of(self._kept.scores[rows]).tolist())
            if self.counts_costs:
                costs = self._costs(self._kept.moves[:, rows], self._kept.plies[rows])
                by_cost.update(costs.tolist())
            if self.counts_scores:
                by_scores.update(map(tuple, self._kept.scores[rows].tolist()))
            start += len(outcomes)
        return GameCounts(by_opening, _trimmed(by_length), by_margin, by_cost, by_scores)


def _trimmed(by_length: Array) -> Array:
    """Drops the rows past the longest game, which under a high `draw_after` are most of them."""
    if len(by_length) <= MAX_PLIES + 1:
        return by_length
    longest = np.flatnonzero(by_length).max(initial=0) // by_length.shape[1]
    return by_length[: longest + 1]


class EngineContest(MoveContest):
    """Plays a block of games in step on the game's engine, asking each seat about all at once."""

    is_compiled = True
    way = "graph"

    def __init__(
        self, rules: Rules, players: Sequence[Player], seed: int, random_plies: int = 0
    ) -> None:
        super().__init__(rules, players, seed, random_plies)
        self.game = rules.engine()
        self.max_plies = self.game.max_plies
        self.openings = moves_in(self.game, self.game.start)
        self._turn = new_turn(self.game)._replace(seed=seed)
        self.rows = min(len(self._turn.rows), max(MOST_RECORDED // self.max_plies, 1))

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
        block = Block(
            moves=np.zeros((self.max_plies, count), np.int32),
            plies=np.zeros(count, np.int64),
            outcomes=np.full(count, ONGOING),
            scores=np.zeros((count, seats), np.int64),
        )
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
        _add_costs(cast(PositionGraph, self.game), moves, plies, costs)  # only a graph has any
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
        by_length = _trimmed(tally.by_length)
        return GameCounts(tally.by_opening, by_length, by_margin, Counter(), by_scores)


@kernel
def _add_costs(graph: PositionGraph, moves: Array, plies: Array, costs: Array) -> None:
    """Follows each row's moves along the graph, and adds up the costs of their edges."""
    for row in range(len(plies)):
        index = as_int(graph.start[0])
        for ply in range(plies[row]):
            edge = graph.edges_from[index] + moves[ply, row]
            costs[row] += graph.costs[edge]
            index = as_int(graph.targets[edge])


@kernel
def _begin(game: Engine, seed: int, start: int, turn: Turn) -> None:
    """Sets each row to the starting position, with the stream of its game's number."""
    for row in turn.rows:
        copy(game, game.start, turn.positions[row])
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


class PythonContest(MoveContest):
    """Plays a game that has no engine, one game at a time, just as an engine would have."""

    is_compiled = False
    way = "interpreted"
    rows = 256

    def __init__(
        self, rules: Rules, players: Sequence[Player], seed: int, random_plies: int = 0
    ) -> None:
        super().__init__(rules, players, seed, random_plies)
        self.referee = rules.referee()
        self.max_plies = rules.ply_cap or MAX_PLIES
        self.openings = range(len(rules.move_names()))
        self._choosers = [player.python_chooser(rules) for player in self.players]

    def _block(self, numbers: range) -> Block:
        played = [self._game(number) for number in numbers]
        seats = len(self.players)
        plies = np.array([len(game.moves) for game in played], np.int64)
        moves = np.zeros((plies.max(initial=1), len(numbers)), np.int32)
        for row, game in enumerate(played):
            moves[: plies[row], row] = game.moves
        scores = [game.status.scores or (0,) * seats for game in played]  # zeros, if cut short
        outcomes = np.array(list(map(outcome_of, scores)), np.int64)
        outcomes[[not game.status.scores for game in played]] = seats
        return Block(moves, plies, outcomes, np.array(scores, np.int64).reshape(-1, seats))

    def _costs(self, moves: Array, plies: Array) -> Array:
        costs = np.zeros(len(plies), np.int64)
        for row, length in enumerate(plies.tolist()):
            *steps, _last = self.referee.along(moves[:length, row].tolist())
            costs[row] = sum(self.referee.cost(position, move) for position, _, move in steps)
        return costs

    def _game(self, number: int) -> Playthrough:
        with in_game(self.seed, number):
            playthrough = Playthrough(self.referee, self.seed, number, self.max_plies)
            while playthrough.plies_left and not playthrough.status.scores:
                playthrough.make(self._choice(playthrough))
            if not playthrough.status.scores and len(playthrough.moves) >= MAX_PLIES:
                self._check_repeats(playthrough.moves[:MAX_PLIES])
        return playthrough

    def _choice(self, playthrough: Playthrough) -> int:
        """Gives the index of the next move. It draws its numbers in the order that `_move` does."""
        seat = playthrough.status.seat
        draws = playthrough.draws
        if seat != CHANCE_SEAT and len(playthrough.moves) >= self.random_plies:
            favourites = self._choosers[seat](playthrough)
            rate = self._error_rates[seat]
            errs = rate.errors and draws.below(rate.out_of) < rate.errors
            if favourites and not errs:
                return favourites[draws.below(len(favourites))]
        return at_random(playthrough.status, draws)

    def _check_repeats(self, moves: Sequence[int]) -> None:
        """Reports a fault in the rules if so long a game has never repeated a position."""
        positions = {position for position, _, _ in self.referee.along(moves)}
        if len(positions) > len(moves):
            self.referee.never_ends()


def wants_an_engine(players: Sequence[Player]) -> bool:
    """Says whether an engine would help. A player in Python sets the pace, unless one searches."""
    any_in_python = any(isinstance(player, PythonPlayer) for player in players)
    return not any_in_python or any(player.gains_from_engine for player in players)


def contest_of(
    rules: Rules,
    players: Sequence[Player],
    seed: int,
    random_plies: int = 0,
    *,
    prefers_graph: bool = False,
) -> MoveContest:
    """Gives a compiled contest, unless the game's engine is out of reach or not worth making.

    A job that needs a user's game walked anyway says that it `prefers_graph`.
    """
    if rules.is_in_python and not (wants_an_engine(players) and rules.has_engine()):
        return PythonContest(rules, players, seed, random_plies)
    return EngineContest(rules, players, seed, random_plies)
