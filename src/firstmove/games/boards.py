"""Games of so many in a row on a board."""

import math
from typing import Any, ClassVar

from pydantic import Field

from firstmove.basics.fields import BadKeyError, Positive
from firstmove.games import grid
from firstmove.games.base import EMPTY, HOLE
from firstmove.games.isomorphism import Group
from firstmove.games.sets import SetRules

MOST_LISTED_CELLS = 20  # with more, and three or more in a row, there are billions of positions


class GameRules(SetRules):
    """The winning sets are the straight lines of one length."""

    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "tic-tac-toe": {},
        "misere": {"goal": "avoid"},
        "drawbridge": {"wants_set": "first"},
        "multi-player": {"board": (10, 10), "in_a_row": 4, "players": 3},
        "qubic": {"board": (4, 4, 4), "in_a_row": 4},
    }

    board: grid.Shape = Field((3, 3), description="The length of each side: rows, then columns.")
    in_a_row: Positive = Field(3, description="The cells in a winning line.")
    holes: tuple[Positive, ...] = Field((), description="Cells that are no part of the board.")

    @property
    def cells(self) -> int:
        return math.prod(self.board)

    @property
    def is_too_large(self) -> bool:
        roomy = self.cells > MOST_LISTED_CELLS and self.in_a_row >= 3
        return not self.is_keyed or (roomy and self.starts_empty and not self.holes)

    def places(self) -> list[grid.Place]:
        return grid.places(self.board)

    def empty_board(self) -> list[str]:
        holes = set(self.holes)
        return [HOLE if cell + 1 in holes else EMPTY for cell in range(self.cells)]

    def as_claimed(self) -> dict[str, Any]:
        return {"board": list(self.board), "in_a_row": self.in_a_row}

    def winning_sets(self) -> list[grid.Line]:
        holes = {cell - 1 for cell in self.holes}
        return [line for line in grid.lines(self.board, self.in_a_row) if holes.isdisjoint(line)]

    def symmetries(self) -> list[grid.Symmetry]:
        """Rotations and reflections only, since published counts go by those."""
        marks = self.marks_after()
        return [s for s in grid.symmetries(self.board) if [marks[cell] for cell in s] == marks]

    def whole_group(self) -> Group:
        return Group(self.symmetries())

    def outline(self) -> str:
        holes = f" without {' '.join(map(str, self.holes))}" if self.holes else ""
        return f"{grid.shape_name(self.board)}{holes}, {self.verb}{self.in_a_row} in a row"

    def description(self) -> str:
        if self.model_copy(update={"moves": ()}) == GameRules(wants_set="second"):
            return "drawbridge, second wants a line"
        return super().description()

    def check(self) -> None:
        grid.check_line_fits(self.board, self.in_a_row)
        if max(self.holes, default=0) > self.cells:
            raise BadKeyError("holes", f"the cells run from 1 to {self.cells}.")
        if self.holes and not self.winning_sets():
            raise BadKeyError("holes", f"they leave no {self.in_a_row} in a row. Remove some.")
        super().check()
