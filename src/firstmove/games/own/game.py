"""The class that a user's game derives from. docs/own-games.md teaches it."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, ClassVar, get_origin, get_type_hints

from firstmove.games.own.settings import NEEDED, Setting, read_settings

CHANCE = -1
# What people call the second argument of `view`.
WORDS_FOR_A_SEAT = ("seat", "player", "side", "who", "viewer", "observer", "me", "p", "s")


class Game:
    """Rules, as five methods. Annotated fields are its parameters; its docstring is shown.

    A game may also have `cost(self, position, move)`: what a move takes, as a whole number. And it
    may have `view(self, position, seat)`: what a seat can see, as any hashable value.
    """

    seats: ClassVar[int] = 2

    def __init__(self, **parameters: Any) -> None:
        vars(self).update(read_settings(parameters_of(type(self)), parameters, type(self).__name__))

    def start(self) -> Any:
        """The first position: any hashable value."""
        raise NotImplementedError

    def turn(self, position: Any) -> int:
        """The seat to move, from 0; or CHANCE."""
        raise NotImplementedError

    def moves(self, position: Any) -> Iterable[Any] | Mapping[Any, int | Fraction]:
        """The legal moves. For chance: equally likely outcomes, or each outcome's weight."""
        raise NotImplementedError

    def play(self, position: Any, move: Any) -> Any:
        """The next position, leaving this one as it is."""
        raise NotImplementedError

    def scores(self, position: Any) -> Sequence[int] | int | None:
        """A whole number for each seat, or None until the game is over. It is asked first."""
        raise NotImplementedError

    def show(self, position: Any) -> str:
        """A drawing, in text."""
        return str(position)

    def canonical(self, position: Any) -> Any:
        """A hashable value that is the same for symmetric positions."""
        return position

    def evaluate(self, position: Any) -> float:
        """A guess at first's final score less second's, for a search that stops short."""
        return 0

    def move_name(self, position: Any, move: Any) -> str:
        """How a person sees and types a move."""
        return str(move)


NEEDED_METHODS = ("start", "turn", "moves", "play", "scores")


def parameters_of(game: type[Game]) -> dict[str, Setting]:
    """A game's parameters, by name: its annotated fields, unless private or class variables."""
    hints = get_type_hints(game, include_extras=True)
    return {
        name: Setting(hint, getattr(game, name, NEEDED))
        for name, hint in hints.items()
        if ClassVar not in (hint, get_origin(hint)) and not name.startswith("_")
    }


def defines(game: Game, method: str) -> bool:
    """Whether a game has its own version of an optional method."""
    return getattr(type(game), method) is not getattr(Game, method)


def has_cost_method(game: Game) -> bool:
    """Whether a game says what its moves cost."""
    as_in_play = list(inspect.signature(game.play).parameters)[1:2]
    return _takes_a_position_and(game, "cost", ["move", *as_in_play])


def has_view_method(game: Game) -> bool:
    """Whether a game says what each seat can see."""
    return _takes_a_position_and(game, "view", WORDS_FOR_A_SEAT)


def _takes_a_position_and(game: Game, name: str, second_names: Sequence[str]) -> bool:
    """Whether an optional method is meant for us, since a game may use its name for anything.

    It must have two arguments. The first is called `position`, or what the game's `play` calls it.
    """
    method = getattr(game, name, None)
    if not inspect.ismethod(method):
        return False
    own = [argument.lstrip("_") for argument in inspect.signature(method).parameters]
    first_names = ["position", *list(inspect.signature(game.play).parameters)[:1]]
    return len(own) == 2 and own[0] in (*first_names, "") and own[1] in (*second_names, "")
