"""A bot is a user's `choose(game, position, rng)`. This loads it, and checks its answers."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import PurePath
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from firstmove.basics.fields import key_name
from firstmove.games.base import Rules
from firstmove.games.own.code import Code, Coded, CodeError, admit, is_code, place_of, raised
from firstmove.games.own.game import Game
from firstmove.games.own.referee import FAULTS, brief
from firstmove.games.own.settings import NEEDED, Setting, in_words, read_settings
from firstmove.players.seat_game import SeatGame

# From a game, a position, its legal moves and a generator: the index of the move chosen.
Asker = Callable[[Game, Any, Sequence[Any], Random], int]
# The same in a game with a view: from the view, the legal moves and a generator.
ViewAsker = Callable[[Any, Sequence[Any], Random], int]


def is_bot(typed: object) -> bool:
    """Says whether a player, as it is typed, names a user's code."""
    if not isinstance(typed, dict):
        return is_code(typed)
    keys = {key_name(key): value for key, value in typed.items()}
    return "file" in keys or is_code(keys.get("name"))


class BotCode(Coded):
    """A bot's file and settings, whatever game it plays."""

    our_keys: ClassVar[tuple[str, ...]]  # ours to read, unless `choose` takes them

    @classmethod
    def read(cls, typed: Any) -> Self:
        """Gives a bot from its file, or from a mapping of `file` and its settings."""
        rest = dict(typed) if isinstance(typed, dict) else {"file": typed}
        if rest.get("name") == "bot" and "source" in rest:  # as it is stored
            del rest["name"]
            return cls.model_validate(rest)
        spellings = {key_name(key): key for key in rest}
        file = rest.pop(spellings.get("file") or spellings["name"])
        code, parameters = admit(file, lambda code: _parameters(_function(code)))
        our_keys = set(cls.our_keys) - set(map(key_name, parameters.named))
        ours = {key: rest.pop(key) for key in list(rest) if key_name(key) in our_keys}
        known = dict.fromkeys(rest if parameters.takes_any else (), Setting()) | parameters.named
        given = read_settings(known, rest, f"{code.name}'s choose")
        settings = {key: known[key].written(key, value) for key, value in given.items()}
        return cls.model_validate(
            {"file": code.name, "source": code.digest, "settings": settings, **ours}
        )

    @property
    def place(self) -> str:
        """The file and the line where its `choose` is defined."""
        return place_of(_function(self.code))

    def asker(self, handed: str = "position") -> Asker:
        """Gives a function that asks the bot for a move, and checks that the move is legal."""
        function = _function(self.code)
        known = dict.fromkeys(self.settings, Setting()) | _parameters(function).named
        with self.code.in_place():
            choose = partial(function, **read_settings(known, self.settings, self.file))

        def ask(game: Game, position: Any, moves: Sequence[Any], rng: Random) -> int:
            try:
                move = choose(game, position, rng)
                if move in moves:
                    return moves.index(move)
                fault = f"choose gave {brief(move)}, which is not among the moves {brief(moves)}."
                raise CodeError(f"{place_of(function)}: {fault}")
            except FAULTS as error:
                said = raised(error, place_of(function))
                raise CodeError(f"{said} The {handed} was {brief(position)}.") from error

        return ask

    def view_asker(self, rules: Rules) -> ViewAsker:
        """Gives a function that asks the bot in a game with a view, and shows it nothing more."""
        ask = self.asker(handed="view")
        seat_game = SeatGame(rules)

        def ask_with_view(view: Any, moves: Sequence[Any], rng: Random) -> int:
            seat_game.begin_turn(view, moves)
            return ask(seat_game.game, view, moves, rng)

        return ask_with_view

    def __str__(self) -> str:
        settings = {key: value for key, value in self.as_typed().items() if key != "file"}
        name = PurePath(self.file).as_posix().removesuffix(".py").strip("<>")
        return f"{name} ({in_words(settings)})" if settings else name


def _function(code: Code) -> Callable[..., Any]:
    """Finds `choose` in a file. Code that was passed from Python may be the function itself."""
    loaded = code.load()
    function: Callable[..., Any] | None = getattr(loaded, "choose", None if code.path else loaded)
    if not callable(function):
        raise CodeError(f"{code.name} is no bot. It needs `def choose(game, position, rng):`.")
    try:
        inspect.signature(function).bind_partial(*range(3))
    except TypeError as error:
        raise CodeError(
            f"{place_of(function)}: choose must take game, position and rng."
        ) from error
    return function


class _Parameters(NamedTuple):
    """What a `choose` takes after the game, the position and the generator."""

    named: dict[str, Setting]
    takes_any: bool  # as with **settings


def _parameters(function: Callable[..., Any]) -> _Parameters:
    try:
        signature = inspect.signature(function, eval_str=True)
    except NameError:  # an annotation names something that is imported for a type checker alone
        signature = inspect.signature(function)
    first_three = signature.bind_partial(*range(3)).arguments
    named = {}
    takes_any = False
    for name, parameter in signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            takes_any = True
        elif name not in first_three and parameter.kind is not parameter.VAR_POSITIONAL:
            annotation = parameter.annotation
            if annotation is NEEDED or isinstance(annotation, str):  # missing, or not resolved
                annotation = str if isinstance(parameter.default, str) else Any
            named[name] = Setting(annotation, parameter.default)
    return _Parameters(named, takes_any)


def bot_rng(seed: int, number: int, seat: int) -> Random:
    """Gives the generator that a bot in this seat has for the game with this number."""
    return Random(f"{seed} {number} {seat}")


@contextmanager
def in_game(seed: int, number: int) -> Iterator[None]:
    """Makes any fault in a user's code say which game to replay."""
    try:
        yield
    except CodeError as error:
        raise CodeError(f"{error} This was game number {number}, with seed {seed}.") from error
