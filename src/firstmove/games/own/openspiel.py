"""OpenSpiel's games, behind the five methods."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from firstmove.basics.errors import suggest
from firstmove.basics.fields import BadKeyError
from firstmove.games.own.game import CHANCE, Game


@dataclass(frozen=True, slots=True)
class State:
    """OpenSpiel has no key for a position, so two that look and offer the same are taken as one."""

    text: str
    seat: int
    actions: tuple[int, ...] = field(repr=False)
    state: Any = field(compare=False, repr=False)


def _wrapped(state: Any) -> State:
    return State(str(state), int(state.current_player()), tuple(state.legal_actions()), state)


@contextmanager
def _quietly() -> Iterator[None]:
    """Its C++ prints an error before raising it."""
    kept = os.dup(2)
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


class OpenSpielGame(Game):
    def __init__(self, name: str) -> None:
        try:
            import pyspiel
        except ImportError as error:
            message = "this needs OpenSpiel. Install it with: pip install 'firstmove[openspiel]'."
            raise BadKeyError("openspiel", message) from error
        if (short := name.partition("(")[0]) not in (known := pyspiel.registered_names()):
            raise BadKeyError("openspiel", f"there is no game '{short}'. {suggest(short, known)}")
        try:
            with _quietly():
                self._game = pyspiel.load_game(name)
        except (pyspiel.SpielError, ValueError, IndexError) as error:
            raise BadKeyError("openspiel", " ".join(str(error).split())[:300]) from error
        sort, sorts = self._game.get_type(), pyspiel.GameType
        for fault, is_so in {
            "is not for two": self._game.num_players() != 2,
            "has simultaneous moves": sort.dynamics != sorts.Dynamics.SEQUENTIAL,
            "has hidden information": sort.information != sorts.Information.PERFECT_INFORMATION,
            "keeps its chances to itself": sort.chance_mode == sorts.ChanceMode.SAMPLED_STOCHASTIC,
        }.items():
            if is_so:
                needed = "A game must be for two players, taking turns, with nothing hidden."
                raise BadKeyError("openspiel", f"{short} {fault}. {needed}")
        self.__doc__ = f"OpenSpiel's {sort.long_name}."

    def start(self) -> State:
        return _wrapped(self._game.new_initial_state())

    def turn(self, position: State) -> int:
        return CHANCE if position.state.is_chance_node() else position.seat

    def moves(self, position: State) -> Any:
        if position.state.is_chance_node():
            return {action: chance for action, chance in position.state.chance_outcomes() if chance}
        return list(position.actions)

    def play(self, position: State, move: int) -> State:
        return _wrapped(position.state.child(move))

    def scores(self, position: State) -> Sequence[int] | None:
        """Its returns if they are points, and otherwise one for a win."""
        if not position.state.is_terminal():
            return None
        first, second = position.state.returns()
        if self._game.max_utility() > 1 and first % 1 == second % 1 == 0:
            return int(first), int(second)
        return first > second, second > first

    def show(self, position: State) -> str:
        return position.text

    def move_name(self, position: State, move: int) -> str:
        return str(position.state.action_to_string(position.seat, move))
