"""What every compiled game provides, so that each solver and player works on all of them.

A game is a NamedTuple of arrays and numbers, with at least the fields of `Engine`, and `seats` if
there are more than two. A position is an array of uint64. Its last word is the seat to move, and
only the game reads the rest. The operations below work inside kernels, where Numba picks the
game's own version from its class while compiling, at no cost when running.
"""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from firstmove.basics.fields import BadKeyError
from firstmove.games.outcomes import ONGOING, GameOverError, has_won, outcomes
from firstmove.jit.bits import Bits
from firstmove.jit.compile import Array, Function, as_int, dispatched, inline, is_ours, kernel
from firstmove.jit.streams import Stream, below


class Engine(Protocol):
    @property
    def start(self) -> Array:
        """The position before the first move."""

    @property
    def moves(self) -> int:
        """Moves are numbered from 0 up to this."""

    @property
    def max_plies(self) -> int:
        """No game lasts longer. Where play could be endless, a match calls a draw here."""

    @property
    def key_symmetries(self) -> Array:
        """A row for each symmetry: where each bit of a key goes. No columns if keys don't fit."""


def seats_of(game: Engine) -> int:
    return int(getattr(game, "seats", 2))


_versions: dict[Callable[..., Any], dict[type, Callable[..., Any]]] = {}


def operation(default: Function) -> Function:
    """Declare an operation. Its body serves every game that has no version of its own."""
    versions = _versions[default] = {}

    def choose(game: Any, *_others: Any) -> Callable[..., Any]:
        return versions.get(getattr(game, "instance_class", object), default)

    dispatched(default, choose)
    return default


def implements(operation: Callable[..., Any], game_class: type) -> Callable[[Function], Function]:
    """Register a function as one game's version of an operation."""

    def register(function: Function) -> Function:
        if is_ours(game_class) and not is_ours(function):  # it would be cached as our own
            raise TypeError(
                f"{game_class.__name__} is built in. Give your game a class of its own."
            )
        known = {other for versions in _versions.values() for other in versions} - {game_class}
        if any(other.__name__ == game_class.__name__ for other in known):
            # As after an edit in a notebook. Numba tells tuples apart by their names alone.
            game_class.__name__ += str(len(known))
        _versions[operation][game_class] = function
        return function

    return register


@inline
def mover(position: Array) -> int:
    """The seat to move."""
    return as_int(position[-1])


@operation
def play(game: Engine, position: Array, move: int) -> int:
    """Make a move in place. Returns the outcome if it ends the game, and otherwise ONGOING."""
    raise NotImplementedError("every game needs play")


@operation
def is_legal(game: Engine, position: Array, move: int) -> bool:
    """A game needs either this, or its own, quicker `legal_moves` and `random_move`."""
    raise NotImplementedError("this game lists its moves instead")


@operation
def legal_moves(game: Engine, position: Array, moves: Array) -> int:
    """Write an unfinished position's moves into `moves`, in rising order, and count them."""
    count = 0
    for move in range(game.moves):
        if is_legal(game, position, move):
            moves[count] = move
            count += 1
    return count


@operation
def random_move(game: Engine, position: Array, stream: Stream) -> tuple[Stream, int]:
    """The legal move at index `below(stream, number of legal moves)`, without listing them."""
    count = 0
    for move in range(game.moves):
        count += is_legal(game, position, move)
    stream, index = below(stream, count)
    move = -1
    while index >= 0:
        move += 1
        index -= is_legal(game, position, move)
    return stream, move


@operation
def copy(game: Engine, source: Array, target: Array) -> None:
    """Overwrite one position, or an array of zeros, with another."""
    for word in range(len(source)):
        target[word] = source[word]


@operation
def ending(game: Engine, position: Array) -> int:
    """If the game has `scores`: the row of them that a position ends with."""
    return 0


@operation
def pack(game: Engine, position: Array) -> Bits:
    """The position's key: all of it, in 64 bits."""
    raise NotImplementedError("this game has no keys")


@operation
def unpack(game: Engine, key: Bits, position: Array) -> None:
    """Restore a position from its key."""
    raise NotImplementedError("this game has no keys")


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
