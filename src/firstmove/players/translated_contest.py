"""Plays a contest on a user's rules as machine code, with Python to stand behind it.

A game that the machine code gives up on is played in Python under its number, so it is the same
game. And the first few games are checked: if Python differs, it plays the whole contest.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from firstmove.games.base import Rules
from firstmove.games.interface import begin, ending, mark, play, random_move, release
from firstmove.games.outcomes import ONGOING, outcome_of
from firstmove.games.own.code import CodeError
from firstmove.games.own.referee import MAX_PLIES
from firstmove.games.own.translated.engine import ROWS, TranslatedGame
from firstmove.jit.compile import Array, kernel
from firstmove.jit.streams import stream_of
from firstmove.players.base import Player
from firstmove.players.blocks import MOST_RECORDED, Block, empty_block
from firstmove.players.bots import in_game
from firstmove.players.engine_contest import EngineContest
from firstmove.players.python_contest import PythonContest
from firstmove.players.random_play import Random, RandomGames, SeededGames

BLOCK_BYTES = 2**24  # of the engine's memory, for the games that are played in step
STEP_COST = 10**6  # of one move in each of those, as `Player.cost` counts. It is under a second
RANDOM_ROWS = ROWS - 16  # with a power of two, a game's moves would all share a place in the cache
CHECKED_GAMES = 3
CHECKED_PLIES = 100  # past so many, no further game is checked


class TranslatedContest(EngineContest):
    """A contest on `rules.translated()`."""

    is_compiled = False
    way = "translated"
    game: TranslatedGame

    def __init__(
        self, rules: Rules, players: Sequence[Player], seed: int, random_plies: int = 0
    ) -> None:
        super().__init__(rules, players, seed, random_plies)
        self._is_random = all(player == Random() for player in players)
        self._is_checked = False
        self._difference: str | None = None
        self._reasons: set[str] = set()  # for handing games to Python
        if self._is_random:
            self.rows = max(min(RANDOM_ROWS, MOST_RECORDED // self.max_plies), 1)
        else:
            costs = [player.cost(rules) for player in players if player.gains_from_translation]
            by_time = STEP_COST // max(costs, default=1)
            self.rows = max(min(self.rows, BLOCK_BYTES // self.game.game_bytes, by_time), 1)

    def _engine(self) -> TranslatedGame:
        game = self.rules.translated()
        if game is None:
            raise ValueError(f"{self.rules} has no translation: {self.rules.why_untranslated()}")
        return game

    @property
    def notes(self) -> list[str]:
        if self._difference:
            return [
                f"{self.rules} was played in Python, as its translation differed in "
                f"{self._difference}. Unless its rules depend on more than the position, that is "
                "a fault in firstmove."
            ]
        return [
            f"Some games of {self.rules} were played in Python, as the translation met {reason}."
            for reason in sorted(self._reasons)
        ]

    @cached_property
    def _python(self) -> PythonContest:
        return PythonContest(self.rules, self.players, self.seed, self.random_plies)

    @cached_property
    def _random_games(self) -> RandomGames | None:
        return None  # it keeps no record, and so could not put Python's games in their places

    def _block(self, numbers: range) -> Block:
        if self._difference:
            return self._python._block(numbers)
        self.game.clear()
        block = self._random_block(numbers) if self._is_random else super()._block(numbers)
        failed = np.flatnonzero(self.game.failures).tolist()
        reasons = list(map(self.game.why_failed, failed))
        if numbers and not self._is_checked:
            self._difference = self._find_difference(numbers, block, failed)
            self._is_checked = True
            if self._difference:
                return self._python._block(numbers)
        self._reasons.update(reasons)
        for row in sorted({*failed, *self._unending_rows(block)}):
            if row in failed:
                block = _with_game(block, row, self._python._block(numbers[row : row + 1]))
            else:
                self._check_comes_round(block.moves[:, row].tolist(), numbers[row])
        return block

    @cached_property
    def _room_for_moves(self) -> Array:
        """Zeros, by [ply, row]. They are kept, since so many are slow to make for each block."""
        return np.zeros((self.max_plies, max(self.rows, CHECKED_GAMES)), np.int32)

    def _random_block(self, numbers: range) -> Block:
        """Plays the games that random players would, one after another."""
        room = self._room_for_moves
        assert len(numbers) <= room.shape[1]
        block = empty_block(0, len(numbers), len(self.players))._replace(moves=room)
        games = SeededGames(self.seed, numbers.start, numbers.stop)
        _play_at_random(self.game, games, self.game.start.copy(), block)
        used = room[: block.plies.max(initial=1), : len(numbers)]
        block = block._replace(moves=used.copy())
        used[:] = 0
        return block

    def _unending_rows(self, block: Block) -> list[int]:
        """Gives the games that are so long that the rules may lack an ending."""
        were_cut = (block.plies == self.max_plies) & (block.outcomes == len(self.players))
        return list(np.flatnonzero(were_cut & (block.plies >= MAX_PLIES)).tolist())

    def _check_comes_round(self, moves: list[int], number: int) -> None:
        """Reports a fault in the rules if such a game never repeats a position, as Python would."""
        with in_game(self.seed, number):
            if not self._python.repeats(moves[:MAX_PLIES]):
                *_, (_, status, _) = self._python.referee.along(moves)
                if not status.scores:  # or else it was drawn by its very last move
                    self._python.referee.never_ends()

    def _costs(self, moves: Array, plies: Array) -> Array:
        if self._difference:
            return self._python._costs(moves, plies)
        costs = np.zeros(len(plies), np.int64)
        for first in range(0, len(plies), ROWS):
            rows = slice(first, first + ROWS)
            self.game.clear()
            costs[rows] = super()._costs(moves[:, rows], plies[rows])
            failed = first + np.flatnonzero(self.game.failures)
            costs[failed] = self._python._costs(moves[:, failed], plies[failed])
        return costs

    # Checking it against Python.

    def _find_difference(self, numbers: range, block: Block, failed: list[int]) -> str | None:
        """Says in which game Python differs, if it does in any of a few.

        A search is too slow to repeat in Python. So Python plays a few random games whole, and of
        other players' games it follows the moves, to see that they end in the same way.
        """
        if not self._is_random:
            for row in _rows_to_check(block, failed):
                if not self._is_followed_alike(block, row):
                    return f"game number {numbers[row]}, with seed {self.seed}"
            numbers = range(numbers.start, numbers.start + CHECKED_GAMES)
            self.game.clear()
            block = self._random_block(numbers)
            failed = np.flatnonzero(self.game.failures).tolist()
        for row in _rows_to_check(block, failed):
            if not self._is_played_alike(block, row, numbers[row]):
                return f"random game number {numbers[row]}, with seed {self.seed}"
        return None

    def _is_followed_alike(self, block: Block, row: int) -> bool:
        """Says whether a game's moves are legal in Python, and lead to the same end."""
        moves = block.moves[: block.plies[row], row].tolist()
        try:
            *_, (_, status, _) = self._python.referee.along(moves)
        except (CodeError, ValueError):  # the second is for a move that Python does not have
            return False
        return self._ends_with(status.scores, block, row)

    def _is_played_alike(self, block: Block, row: int, number: int) -> bool:
        """Says whether Python plays the same random game, move for move."""
        python = PythonContest(self.rules, [Random()] * len(self.players), self.seed)
        try:
            played = python.playthrough(number)
        except CodeError:
            return False
        moves = block.moves[: block.plies[row], row].tolist()
        return played.moves == moves and self._ends_with(played.status.scores, block, row)

    def _ends_with(self, scores: tuple[int, ...] | None, block: Block, row: int) -> bool:
        """Says whether a game has Python's scores, which are None if it goes on, and its cost."""
        seats = len(self.players)
        if scores is None and block.plies[row] < self.max_plies:
            return False
        if block.outcomes[row] != (outcome_of(scores) if scores else seats):
            return False
        if block.scores[row].tolist() != list(scores or (0,) * seats):
            return False
        if not self.counts_costs:
            return True
        game = block.moves[:, row : row + 1], block.plies[row : row + 1]
        return bool(self._costs(*game) == self._python._costs(*game))


def _rows_to_check(block: Block, failed: list[int]) -> list[int]:
    """Gives the first few games that the machine code has played to the end."""
    rows: list[int] = []
    for row in range(len(block.plies)):
        if len(rows) == CHECKED_GAMES or block.plies[rows].sum() > CHECKED_PLIES:
            break
        if row not in failed:
            rows.append(row)
    return rows


def _with_game(block: Block, row: int, game: Block) -> Block:
    """Gives a block with one of its games replaced by the only game of another block."""
    plies = game.plies[0]
    if plies > len(block.moves):
        block = block._replace(moves=np.pad(block.moves, ((0, plies - len(block.moves)), (0, 0))))
    block.moves[:, row] = 0
    block.moves[:plies, row] = game.moves[:plies, 0]
    block.plies[row] = plies
    block.outcomes[row] = game.outcomes[0]
    block.scores[row] = game.scores[0]
    return block


@kernel
def _play_at_random(
    game: TranslatedGame, games: SeededGames, position: Array, block: Block
) -> None:
    marked = mark(game)
    for row in range(games.stop - games.start):
        begin(game, position, row)
        stream = stream_of(games.seed, games.start + row)
        outcome = ONGOING
        plies = 0
        while outcome == ONGOING and plies < game.max_plies:
            stream, move = random_move(game, position, stream)
            block.moves[plies, row] = move
            outcome = play(game, position, move)
            plies += 1
        block.plies[row] = plies
        block.outcomes[row] = game.seats if outcome == ONGOING else outcome
        scores = game.scores[ending(game, position)]
        for seat in range(game.seats):
            block.scores[row, seat] = scores[seat]
        release(game, marked)
