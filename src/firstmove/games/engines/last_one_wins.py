"""A position is: the empty cells; the seat to move."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstmove.games import interface
from firstmove.games.base import EMPTY
from firstmove.games.bitboards import cells_with, key_images, masks
from firstmove.games.grid import Line, Symmetry
from firstmove.games.interface import implements, mover
from firstmove.games.outcomes import ONGOING
from firstmove.jit.bits import ONE, Bits, bit
from firstmove.jit.compile import Array


class LastOneGame(NamedTuple):
    start: Array
    moves: int
    max_plies: int
    key_symmetries: Array
    cells: int
    groups: Array  # the cells of each move
    avoid: int


def build(
    marks: Sequence[str],
    seat: int,
    groups: Sequence[Line],
    symmetries: Sequence[Symmetry],
    *,
    avoid: bool,
) -> LastOneGame:
    return LastOneGame(
        start=np.array([cells_with(marks, EMPTY), seat], np.uint64),
        moves=len(groups),
        max_plies=len(marks),
        key_symmetries=key_images(symmetries, [(0,)], fixed_bits=1),
        cells=len(marks),
        groups=masks(groups),
        avoid=int(avoid),
    )


@implements(interface.is_legal, LastOneGame)
def _is_legal(game: LastOneGame, position: Array, move: int) -> bool:
    return not game.groups[move] & ~position[0]


@implements(interface.play, LastOneGame)
def _play(game: LastOneGame, position: Array, move: int) -> int:
    seat = mover(position)
    position[0] ^= game.groups[move]
    position[1] ^= ONE
    return ONGOING if position[0] else seat ^ game.avoid


@implements(interface.pack, LastOneGame)
def _pack(game: LastOneGame, position: Array) -> Bits:
    return position[0] | position[1] << np.uint64(game.cells)


@implements(interface.unpack, LastOneGame)
def _unpack(game: LastOneGame, key: Bits, position: Array) -> None:
    position[0], position[1] = key & (bit(game.cells) - ONE), key >> np.uint64(game.cells)
