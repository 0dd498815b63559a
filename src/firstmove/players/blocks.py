"""What every contest in a game of numbered moves shares: it plays and counts blocks of games."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from firstmove.games.base import Rules, line_text
from firstmove.games.outcomes import ONGOING
from firstmove.games.own.referee import MAX_PLIES
from firstmove.jit.compile import Array
from firstmove.players.base import Player, seated
from firstmove.players.contest import Contest, Games, margins_of

MOST_RECORDED = 2**26  # moves, in a block of games


class Block(NamedTuple):
    """The games that are played at once, with a row for each."""

    moves: Array  # [ply, row]
    plies: Array
    outcomes: Array
    scores: Array  # [row, seat]


def empty_block(max_plies: int, games: int, seats: int) -> Block:
    """Gives a block of games that have not begun."""
    return Block(
        moves=np.zeros((max_plies, games), np.int32),
        plies=np.zeros(games, np.int64),
        outcomes=np.full(games, ONGOING),
        scores=np.zeros((games, seats), np.int64),
    )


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
        return GameCounts(by_opening, trimmed(by_length), by_margin, by_cost, by_scores)


def trimmed(by_length: Array) -> Array:
    """Drops the rows past the longest game, which under a high `draw_after` are most of them."""
    if len(by_length) <= MAX_PLIES + 1:
        return by_length
    longest = np.flatnonzero(by_length).max(initial=0) // by_length.shape[1]
    return by_length[: longest + 1]
