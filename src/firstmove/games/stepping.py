"""Stepping through any game from Python, one move at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from firstmove.basics.fields import BadKeyError
from firstmove.games.base import GameOverError
from firstmove.games.interface import Engine, legal_moves, play, seats_of
from firstmove.games.outcomes import ONGOING, has_won, outcomes
from firstmove.jit.compile import Array, kernel


def moves_in(game: Engine, position: Array) -> list[int]:
    """The legal moves of an unfinished position."""
    moves = np.empty(game.moves, np.int64)
    found: list[int] = moves[: _list_moves(game, position, moves)].tolist()
    return found


def after(game: Engine, position: Array, move: int) -> tuple[Array, int]:
    """The position that a legal move leads to, and its outcome."""
    following = position.copy()
    return following, _play(game, following, move)


def after_moves(game: Any, moves: Sequence[tuple[str, int]]) -> Engine:
    """The game that starts after these moves, each given by its name and its number."""
    position = game.start
    for index, (name, move) in enumerate(moves, 1):
        if move not in moves_in(game, position):
            raise BadKeyError("moves", f"move {index}, '{name}', is not legal at that point.")
        position, outcome = after(game, position, move)
        if outcome != ONGOING:
            ending = "it is a draw" if outcome == seats_of(game) else has_won(outcome)
            said = f"the game is over at move {index}, '{name}': {ending}."
            if index < len(moves):
                raise BadKeyError("moves", f"{said} No move can follow.")
            raise GameOverError(said, outcomes(seats_of(game))[outcome])
    rest: Engine = game._replace(start=position, max_plies=game.max_plies - len(moves))
    return rest


@kernel
def _list_moves(game: Engine, position: Array, moves: Array) -> int:
    return legal_moves(game, position, moves)


@kernel
def _play(game: Engine, position: Array, move: int) -> int:
    return play(game, position, move)
