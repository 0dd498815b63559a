"""The game that a bot is handed where it sees only its view. No real position ever reaches it."""

import copy
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, cast

from firstmove.games.base import Rules
from firstmove.games.own.code import CodeError
from firstmove.games.own.reading import is_library
from firstmove.games.own.referee import Referee
from firstmove.games.own.rules import OwnRules

# The methods that only a whole position can answer. `moves` is the one that a view can.
NEED_A_POSITION = ("turn", "play", "scores", "view", "show", "canonical", "evaluate", "cost")


class SeatGame:
    """Keeps `game`, a copy of a hidden game that knows the present turn's view and moves.

    The copy's methods work as usual on any position that a bot makes up.
    """

    def __init__(self, rules: Rules) -> None:
        own_rules = cast(OwnRules, rules)  # only a user's game has a view
        unplayed = own_rules.load_game()
        if unplayed is rules.referee().game:  # a program's own instance
            unplayed = copy.deepcopy(unplayed)
        with own_rules.code.in_place():
            referee = Referee(unplayed)
        self._plain = referee.for_bots
        self._view: Any = object()
        self._moves: Sequence[Any] = ()
        self._view_is_a_position = False  # as when both are (), and the bot began with `start`

        self.game = copy.copy(self._plain)
        vars(self.game).update(start=self._start, moves=self._moves_of)
        for name in NEED_A_POSITION:
            if name != "cost" or referee.has_costs:
                vars(self.game)[name] = self._guarded(name)

    def begin_turn(self, view: Any, moves: Sequence[Any]) -> None:
        self._view = view
        self._moves = tuple(moves)
        self._view_is_a_position = False

    def _start(self) -> Any:
        return self._made_up(self._plain.start())

    def _made_up(self, position: Any) -> Any:
        if position is self._view or position == self._view:
            self._view_is_a_position = True
        return position

    def _moves_of(self, position: Any) -> Any:
        is_equal = position == self._view and not self._view_is_a_position
        if position is self._view or is_equal:
            return list(self._moves)
        return self._plain.moves(position)

    def _guarded(self, name: str) -> Callable[..., Any]:
        """Gives one of the game's methods, which refuses the view in place of a position."""
        method = getattr(self._plain, name)

        def guarded(*arguments: Any, **named: Any) -> Any:
            position = arguments[0] if arguments else named.get("position", guarded)
            if position is self._view and not self._view_is_a_position:
                raise CodeError(
                    f"{_callers_place()}: game.{name} needs a whole position, so this bot would "
                    "need to see everything. In a game with a view, a bot gets its view instead: "
                    "choose from game.moves(view)."
                )
            answer = method(*arguments, **named)
            return self._made_up(answer) if name == "play" else answer

        return guarded


def _callers_place() -> str:
    """Gives the file and line of the user's code that is running now."""
    stack = traceback.extract_stack()
    caller = next((frame for frame in stack[::-1] if not is_library(frame.filename)), stack[-3])
    return f"{Path(caller.filename).name}, line {caller.lineno}"
