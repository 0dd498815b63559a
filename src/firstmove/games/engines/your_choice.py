"""A position is: the Xs and then the Os, as one word with a bit for each move; the seat to move."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstmove.games import interface
from firstmove.games.bitboards import cells_with, holds_any, key_images, masks
from firstmove.games.grid import Line, Symmetry
from firstmove.games.interface import implements, mover
from firstmove.games.outcomes import DRAW, ONGOING
from firstmove.jit.bits import ONE, Bits, bit, has, size
from firstmove.jit.compile import Array


class YourChoiceGame(NamedTuple):
    start: Array
    moves: int
    max_plies: int
    key_symmetries: Array
    cells: int
    lines: Array  # of Xs, then of Os
    avoid: int
    phase: int  # the seat to move, less the number of marks


def build(
    marks: Sequence[str],
    seat: int,
    lines: Sequence[Line],
    symmetries: Sequence[Symmetry],
    *,
    avoid: bool,
) -> YourChoiceGame:
    cells = len(marks)
    marked = cells_with(marks, "X") | cells_with(marks, "O") << cells
    return YourChoiceGame(
        start=np.array([marked, seat], np.uint64),
        moves=2 * cells,
        max_plies=cells,
        key_symmetries=key_images(symmetries, [(0, 1), (1, 0)]),  # X and O can swap too
        cells=cells,
        lines=np.append(masks(lines), masks(lines) << np.uint64(cells)),
        avoid=int(avoid),
        phase=seat - marked.bit_count(),
    )


@implements(interface.is_legal, YourChoiceGame)
def _is_legal(game: YourChoiceGame, position: Array, move: int) -> bool:
    other_mark = move + game.cells if move < game.cells else move - game.cells
    return not (has(position[0], move) | has(position[0], other_mark))


@implements(interface.play, YourChoiceGame)
def _play(game: YourChoiceGame, position: Array, move: int) -> int:
    seat = mover(position)
    position[0] |= bit(move)
    position[1] ^= ONE
    if holds_any(game.lines, position[0]):
        return seat ^ game.avoid
    return DRAW if size(position[0]) == game.cells else ONGOING


@implements(interface.pack, YourChoiceGame)
def _pack(game: YourChoiceGame, position: Array) -> Bits:
    return position[0]


@implements(interface.unpack, YourChoiceGame)
def _unpack(game: YourChoiceGame, key: Bits, position: Array) -> None:
    position[0], position[1] = key, (game.phase + size(key)) & 1
