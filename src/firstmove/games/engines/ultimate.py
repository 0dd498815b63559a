"""Move 9b + s marks square s of board b.

A set of cells takes two words: boards 0 to 6, then 7 and 8. A position is: the legal moves (2),
the cells that can still be marked (2), each side's marks (2 each), each side's boards (1 each),
and the seat to move.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstmove.games import interface
from firstmove.games.bitboards import NO_KEYS, append_members, masks
from firstmove.games.grid import Line
from firstmove.games.interface import implements, mover
from firstmove.games.outcomes import DRAW, FIRST, ONGOING, SECOND
from firstmove.jit.bits import NONE, ONE, bit, has, select, size
from firstmove.jit.compile import Array, inline
from firstmove.jit.streams import Stream, below

LEGAL, FREE, MARKS, BOARDS = 0, 2, 4, 8
LOW_CELLS = 63
SMALL_BOARD = np.uint64(0b111_111_111)

# For each move: its board, its word, where its board begins there, and the board it sends to.
_MOVES = np.array([(b, b // 7, 9 * (b % 7), s) for b in range(9) for s in range(9)], np.uint8)
_CELLS_OF = np.array(
    [divmod(511 << 9 * board, 2**LOW_CELLS)[::-1] for board in range(9)], np.uint64
)


class UltimateGame(NamedTuple):
    start: Array
    moves: int
    max_plies: int
    key_symmetries: Array
    has_line: Array  # for each set of a board's squares
    won_boards_close: int
    boards_break_ties: int


def build(
    lines: Sequence[Line], *, won_boards_close: bool, boards_break_ties: bool
) -> UltimateGame:
    squares, everywhere = np.arange(512, dtype=np.uint64), _CELLS_OF.sum(axis=0)
    return UltimateGame(
        start=np.concatenate([everywhere, everywhere, np.zeros(7, np.uint64)]),
        moves=81,
        max_plies=81,
        key_symmetries=NO_KEYS,
        has_line=(squares[:, None] & masks(lines) == masks(lines)).any(axis=1),
        won_boards_close=int(won_boards_close),
        boards_break_ties=int(boards_break_ties),
    )


@implements(interface.legal_moves, UltimateGame)
def _legal_moves(game: UltimateGame, position: Array, moves: Array) -> int:
    count = append_members(position[LEGAL], 0, moves, 0)
    return append_members(position[LEGAL + 1], LOW_CELLS, moves, count)


@implements(interface.random_move, UltimateGame)
def _random_move(game: UltimateGame, position: Array, stream: Stream) -> tuple[Stream, int]:
    low = size(position[LEGAL])
    stream, index = below(stream, low + size(position[LEGAL + 1]))
    word = index >= low  # as a number: a branch on it would be mispredicted too often
    return stream, LOW_CELLS * word + select(position[LEGAL + word], index - low * word)


@implements(interface.play, UltimateGame)
def _play(game: UltimateGame, position: Array, move: int) -> int:
    seat = mover(position)
    at = np.uint64(move)
    board, word, shift, square = _MOVES[at, 0], _MOVES[at, 1], _MOVES[at, 2], _MOVES[at, 3]
    marks = position[MARKS + 2 * seat + word] | bit(shift + square)
    position[MARKS + 2 * seat + word] = marks
    position[FREE + word] ^= bit(shift + square)
    position[-1] ^= ONE
    won = game.has_line[marks >> np.uint64(shift) & SMALL_BOARD]
    if won and not has(position[BOARDS + 1 - seat], board):
        position[BOARDS + seat] |= bit(board)
        if game.has_line[position[BOARDS + seat]]:
            return seat
        if game.won_boards_close:
            position[FREE + word] &= ~(SMALL_BOARD << np.uint64(shift))
    low, high = position[FREE] & _CELLS_OF[square, 0], position[FREE + 1] & _CELLS_OF[square, 1]
    anywhere = NONE - np.uint64(not low | high)
    position[LEGAL] = low | position[FREE] & anywhere
    position[LEGAL + 1] = high | position[FREE + 1] & anywhere
    return ONGOING if position[FREE] | position[FREE + 1] else _without_a_line(game, position)


@inline
def _without_a_line(game: UltimateGame, position: Array) -> int:
    lead = (size(position[BOARDS]) - size(position[BOARDS + 1])) * game.boards_break_ties
    return FIRST if lead > 0 else SECOND if lead < 0 else DRAW
