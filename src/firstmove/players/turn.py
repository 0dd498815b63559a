"""What a player is asked: to choose in many positions at once, which spreads Python's overhead."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from firstmove.games.interface import Engine
from firstmove.jit.compile import Array

MOST_ROWS = 4096
MOST_WORDS = 2**21  # in a block's positions and moves together


class Turn(NamedTuple):
    """A player lists its favourite moves for each of `rows`, and one is then drawn at random."""

    rows: Array
    positions: Array
    streams: Array  # for a player that draws numbers of its own
    favourites: Array  # [row]: the moves, in rising order
    counts: Array  # [row]: how many. Left at 0, any legal move will do
    plies_left: int


Chooser = Callable[[Turn], None]


def new_turn(game: Engine) -> Turn:
    """A block of rows, all to choose in."""
    rows = min(max(MOST_WORDS // (len(game.start) + game.moves), 1), MOST_ROWS)
    return Turn(
        rows=np.arange(rows),
        positions=np.zeros((rows, len(game.start)), np.uint64),
        streams=np.zeros(rows, np.uint64),
        favourites=np.zeros((rows, game.moves), np.int64),
        counts=np.zeros(rows, np.int64),
        plies_left=game.max_plies,
    )
