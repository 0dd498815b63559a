"""What a seat knows, in a game with a `view`.

A seat's situation is its view now, with its view and its move at each of its earlier turns. A
choice is one move in one situation, so a situation is named by a view and the choice before it.
"""

import random
from array import array
from collections.abc import Sequence
from typing import Any, NoReturn

from firstmove.games.outcomes import CHANCE_SEAT, SEATS
from firstmove.games.own.referee import Referee, Status, brief

NO_CHOICE = -1  # before a seat's first turn
CHECKED_PLIES = 10_000
PLIES_EACH = 500  # of one game, so that a long one does not use them all


class Situations:
    """Numbers all seats' situations and choices as they are met, and checks their moves."""

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self.seats = array("b")  # [situation]
        self.after = array("i")  # [situation]: the seat's choice before it
        self.choices_from = array("i", [0])  # [situation]: its first choice
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._moves: list[Sequence[Any]] = []  # [situation]
        # Many situations have the same view or the same moves, so each is held once.
        self._view_numbers: dict[Any, int] = {}
        self._move_lists: dict[tuple[Any, ...], Sequence[Any]] = {}

    def number(self, position: Any, status: Status, after: int) -> int:
        """The situation of the seat to move, whose latest choice was `after`."""
        view = self._referee.view(position, status.seat)
        view_number = self._view_numbers.setdefault(view, len(self._view_numbers))
        new_number = len(self._moves)
        number = self._numbers.setdefault((status.seat, after, view_number), new_number)
        if number == new_number:
            self._moves.append(self._move_lists.setdefault(tuple(status.moves), status.moves))
            self.seats.append(status.seat)
            self.after.append(after)
            self.choices_from.append(self.choices_from[-1] + len(status.moves))
        elif status.moves != self._moves[number]:
            self._moves_differ(position, status, self._moves[number])
        return number

    def _moves_differ(self, position: Any, status: Status, others: Sequence[Any]) -> NoReturn:
        view = self._referee.view(position, status.seat)
        self._referee.fault(
            "view",
            f"{SEATS[status.seat]} has the view {brief(view)} in two positions with different "
            f"moves: {brief(others)} in one, and {brief(status.moves)} in the other. A seat sees "
            "its own moves, so put what decides them into its view.",
            position,
        )


def check_views(referee: Referee) -> None:
    """Play some seeded random games, and raise a `CodeError` if a situation's moves differ."""
    situations = Situations(referee)
    chooser = random.Random(0)
    names: dict[int, list[str]] = {}  # of each situation's moves
    plies = 0
    while plies < CHECKED_PLIES:
        position = referee.start
        latest = [NO_CHOICE] * referee.seats
        for _ in range(PLIES_EACH):
            plies += 1
            status = referee.status(position)
            if status.scores is not None:
                break
            index = chooser.randrange(len(status.moves))
            if status.seat != CHANCE_SEAT:
                situation = situations.number(position, status, latest[status.seat])
                latest[status.seat] = situations.choices_from[situation] + index
                named = referee.names(position, status.moves)
                if names.setdefault(situation, named) != named:
                    both = f"{brief(names[situation])} and {brief(named)}"
                    message = f"it gives away what a seat cannot see: the same moves read {both}."
                    referee.fault("move_name", message, position)
            position = referee.play(position, status.moves[index])
