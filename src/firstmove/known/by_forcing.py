"""Finding out who wins a game in Python that is too large to list, by a search for a forced win."""

from typing import Any, ClassVar

from firstmove.basics.checkpoints import watcher
from firstmove.basics.errors import OutOfBudgetError
from firstmove.games.outcomes import OUTCOMES, SEATS
from firstmove.known.answer import Known, Method
from firstmove.known.budget import PYTHON_NODES
from firstmove.known.solver import Moves, Solver
from firstmove.solvers.forcing import ForcingSearch
from firstmove.solvers.values import OPEN, Value, Worth


class ForcingSolver(Solver):
    """It can prove a win and keep it, but never a draw, a margin or a chance."""

    has_values: ClassVar[bool] = False

    def suits(self) -> bool:
        return self.rules.is_in_python

    def answer(self) -> Known:
        if self.budget.is_for_a_page:  # any search in Python would keep it waiting
            return Known(self.rules, Worth(Value(OPEN)), Method.SEARCH)
        referee = self.rules.referee()
        watcher().announce("Too many positions to list. Searching for a forced win.")
        search = ForcingSearch(referee, self.budget.nodes)
        try:
            win = search.quickest_win(referee.start)
        except OutOfBudgetError:
            value = Value(OPEN)
        else:
            value = Value(OUTCOMES[win.seat], None if search.has_met_chance else win.plies)
        safe_plies = search.safe_plies if value.is_open else None
        return Known(self.rules, Worth(value), Method.SEARCH, search.nodes, safe_plies=safe_plies)

    def _uncut_move_worths(self, moves: Moves, nodes: int) -> dict[int, Worth]:
        return {}

    def best_moves(self, moves: Moves) -> list[int]:
        """The winner's move, if a search has proved its win before and now finds one again."""
        start = self.start
        seat = self.seat_after(moves)
        if not start or start.method is not Method.SEARCH or start.value.outcome != SEATS[seat]:
            return []
        *_, (position, _, _) = self.rules.referee().along(moves)
        try:
            return self._one_winning_move(position, seat)
        except OutOfBudgetError:
            return []

    def _one_winning_move(self, position: Any, seat: int) -> list[int]:
        referee = self.rules.referee()
        search = ForcingSearch(referee, PYTHON_NODES)
        win = search.quickest_win(position)
        if win.seat == seat:
            for number, move in enumerate(referee.status(position).moves):
                if search.can_force(referee.play(position, move), seat, win.plies - 1):
                    return [number]
        return []
