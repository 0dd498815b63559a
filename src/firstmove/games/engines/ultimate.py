"""Move 9b + s marks square s of board b.

A set of cells takes two words: boards 0 to 6, then 7 and 8. A position is: the legal moves (2),
the cells that can still be marked (2), the mover's marks (2), the other side's (2), each seat's
boards (1 each), and the seat to move.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstmove.games import interface
from firstmove.games.base import EMPTY
from firstmove.games.bitboards import NO_KEYS, append_members, cells_with, masks
from firstmove.games.grid import Line
from firstmove.games.interface import implements, mover
from firstmove.games.outcomes import DRAW, FIRST, ONGOING, SECOND
from firstmove.jit.bits import bit, has, select, size
from firstmove.jit.compile import Array, inline
from firstmove.jit.streams import Stream, below

LEGAL, FREE, OWN, OTHER, BOARDS, SEAT = 0, 2, 4, 6, 8, 10
LOW_CELLS = 63
SMALL_BOARD = np.uint64(0b111_111_111)


def _words(cells: int) -> tuple[int, int]:
    return cells % 2**LOW_CELLS, cells >> LOW_CELLS


_BOARD_CELLS = np.array([_words(511 << 9 * board) for board in range(9)], np.uint64)
# For each cell: its board, and where that begins in its word; the cell, as a set; and the cells of
# the board that it sends the other side to.
_CELLS = np.array(
    [
        (board, 9 * (board % 7), *_words(1 << 9 * board + square), *_BOARD_CELLS[square])
        for board in range(9)
        for square in range(9)
    ],
    [(field, np.uint64) for field in ("board", "shift", "low", "high", "next_low", "next_high")],
)


class UltimateGame(NamedTuple):
    start: Array
    moves: int
    max_plies: int
    key_symmetries: Array
    has_line: Array  # for each set of a board's squares
    won_boards_close: int
    boards_break_ties: int


class Start(NamedTuple):
    marks: Sequence[str]
    winners: Sequence[str]  # a mark for each board
    sent_to: int | None  # from 1
    seat: int


def _position(start: Start, won_boards_close: bool) -> Array:
    free = cells_with(start.marks, EMPTY)
    for board, winner in enumerate(start.winners):
        if won_boards_close and winner != EMPTY:
            free &= ~(511 << 9 * board)
    legal = start.sent_to and free & 511 << 9 * (start.sent_to - 1)
    own, other = (cells_with(start.marks, "XO"[seat]) for seat in (start.seat, 1 - start.seat))
    words = [word for cells in (legal or free, free, own, other) for word in _words(cells)]
    boards = [cells_with(start.winners, mark) for mark in "XO"]
    return np.array([*words, *boards, start.seat], np.uint64)


def build(
    start: Start, lines: Sequence[Line], *, won_boards_close: bool, boards_break_ties: bool
) -> UltimateGame:
    squares = np.arange(512, dtype=np.uint64)
    return UltimateGame(
        start=_position(start, won_boards_close),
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
    is_high = index >= low  # as a number: a branch on it would be mispredicted too often
    legal = position[LEGAL + 1] if is_high else position[LEGAL]
    return stream, LOW_CELLS * is_high + select(legal, index - low * is_high)


@implements(interface.play, UltimateGame)
def _play(game: UltimateGame, position: Array, move: int) -> int:
    """Each word has a fixed place, so that the next move needn't wait to learn where to look."""
    seat, cell = mover(position), _CELLS[np.uint64(move)]
    own_low, own_high = position[OWN] | cell["low"], position[OWN + 1] | cell["high"]
    free_low, free_high = position[FREE] ^ cell["low"], position[FREE + 1] ^ cell["high"]
    position[OWN], position[OWN + 1] = position[OTHER], position[OTHER + 1]
    position[OTHER], position[OTHER + 1] = own_low, own_high
    position[SEAT] = 1 - seat
    won = game.has_line[(own_high if cell["high"] else own_low) >> cell["shift"] & SMALL_BOARD]
    if won and not has(position[BOARDS + 1 - seat], cell["board"]):
        position[BOARDS + seat] |= bit(cell["board"])
        if game.has_line[position[BOARDS + seat]]:
            return seat
        if game.won_boards_close:
            free_low &= ~_BOARD_CELLS[cell["board"], 0]
            free_high &= ~_BOARD_CELLS[cell["board"], 1]
    low, high = free_low & cell["next_low"], free_high & cell["next_high"]
    if not low | high:
        low, high = free_low, free_high
    position[FREE], position[FREE + 1] = free_low, free_high
    position[LEGAL], position[LEGAL + 1] = low, high
    return ONGOING if low | high else _without_a_line(game, position)


@inline
def _without_a_line(game: UltimateGame, position: Array) -> int:
    lead = (size(position[BOARDS]) - size(position[BOARDS + 1])) * game.boards_break_ties
    return FIRST if lead > 0 else SECOND if lead < 0 else DRAW
