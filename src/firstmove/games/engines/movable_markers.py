"""A position is: first's markers; second's; the seat to move.

With C cells, a move below C puts a marker down. Any other is C × (1 + source) + target.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstmove.games import interface
from firstmove.games.bitboards import append_members, cells_with, holds_any, key_images, masks
from firstmove.games.grid import Line, Symmetry
from firstmove.games.interface import implements, mover
from firstmove.games.outcomes import ONGOING
from firstmove.jit.bits import ONE, Bits, bit, lowest, select, size, without_lowest
from firstmove.jit.compile import Array, inline
from firstmove.jit.streams import Stream, below


class MovableGame(NamedTuple):
    start: Array
    moves: int
    max_plies: int
    key_symmetries: Array
    cells: int
    lines: Array
    targets: Array  # where a marker can go: from the hand, from cell 0, from cell 1, ...
    markers: int


def build(
    marks: Sequence[str],
    seat: int,
    lines: Sequence[Line],
    steps: Sequence[Line],
    markers: int,
    max_plies: int,
    symmetries: Sequence[Symmetry],
) -> MovableGame:
    cells = len(marks)
    near = [[sum(step) - cell for step in steps if cell in step] for cell in range(cells)]
    return MovableGame(
        start=np.array([cells_with(marks, "X"), cells_with(marks, "O"), seat], np.uint64),
        moves=cells * (cells + 1),
        max_plies=max_plies,
        key_symmetries=key_images(symmetries, [(0, 1)], fixed_bits=1),
        cells=cells,
        lines=masks(lines),
        targets=masks([range(cells), *near]),
        markers=markers,
    )


@inline
def _sources(game: MovableGame, position: Array) -> Bits:
    """The rows of `targets` that the mover can use."""
    own = position[mover(position)]
    return ONE if size(own) < game.markers else own << ONE


@inline
def _targets(game: MovableGame, position: Array, source: int) -> Bits:
    return game.targets[source] & ~(position[0] | position[1])


@inline
def _count_moves(game: MovableGame, position: Array) -> int:
    sources, count = _sources(game, position), 0
    while sources:
        count += size(_targets(game, position, lowest(sources)))
        sources = without_lowest(sources)
    return count


@implements(interface.legal_moves, MovableGame)
def _legal_moves(game: MovableGame, position: Array, moves: Array) -> int:
    sources, count = _sources(game, position), 0
    while sources:
        source = lowest(sources)
        count = append_members(_targets(game, position, source), game.cells * source, moves, count)
        sources = without_lowest(sources)
    return count


@implements(interface.random_move, MovableGame)
def _random_move(game: MovableGame, position: Array, stream: Stream) -> tuple[Stream, int]:
    stream, index = below(stream, _count_moves(game, position))
    sources = _sources(game, position)
    while index >= size(_targets(game, position, lowest(sources))):
        index -= size(_targets(game, position, lowest(sources)))
        sources = without_lowest(sources)
    source = lowest(sources)
    return stream, game.cells * source + select(_targets(game, position, source), index)


@implements(interface.play, MovableGame)
def _play(game: MovableGame, position: Array, move: int) -> int:
    seat = mover(position)
    position[seat] ^= bit(move // game.cells) >> ONE | bit(move % game.cells)
    position[2] ^= ONE
    # A side that is hemmed in, and so can't move, loses.
    wins = holds_any(game.lines, position[seat]) or not _count_moves(game, position)
    return seat if wins else ONGOING


@implements(interface.pack, MovableGame)
def _pack(game: MovableGame, position: Array) -> Bits:
    shift = np.uint64(game.cells)
    return (position[2] << shift | position[1]) << shift | position[0]


@implements(interface.unpack, MovableGame)
def _unpack(game: MovableGame, key: Bits, position: Array) -> None:
    shift, board = np.uint64(game.cells), game.targets[0]
    position[0], position[1], position[2] = key & board, key >> shift & board, key >> shift >> shift
