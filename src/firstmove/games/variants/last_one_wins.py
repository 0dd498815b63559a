"""Last One Wins: mark any empty cells of one row or column; whoever marks the last cell wins."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from firstmove.basics.fields import BadKeyError
from firstmove.games import grid
from firstmove.games.base import EMPTY, Goal
from firstmove.games.isomorphism import Group, Structure, automorphisms, whole_group
from firstmove.games.outcomes import MARKS
from firstmove.games.variants.small_board import SmallBoard

if TYPE_CHECKING:
    from firstmove.games.interface import Engine

MAX_SIDE = 8  # a row of this many has 255 ways to mark it


class LastOneWins(SmallBoard):
    """The move 1+3 marks cells 1 and 3. Single cells come first, then pairs, and so on."""

    variant: ClassVar[str] = "last-one-wins"
    presets: ClassVar[dict[str, dict[str, Any]]] = {variant: {}}
    marks_show_seats: ClassVar[bool] = False

    adjacent: bool = Field(False, description="Whether a move's cells must lie side by side.")
    goal: Goal = Field("make", description="Whether marking the last cell wins or loses.")

    def check(self) -> None:
        super().check()
        if max(self.board) > MAX_SIDE:
            raise BadKeyError("board", f"{self.variant} takes up to {MAX_SIDE} cells to a side.")

    @property
    def first_mover(self) -> int:
        """The marks can't show whose turn it is."""
        return super().first_mover if self.to_move else 0

    def when_full(self) -> str:
        return f"whoever marked the last has {'won' if self.goal == 'make' else 'lost'}"

    def groups(self) -> list[grid.Line]:
        """The cells of each move."""
        found: set[grid.Line] = set()
        for axis, side in enumerate(self.board):
            step = tuple(int(index == axis) for index in range(len(self.board)))
            for size in range(1, side + 1):
                for row in grid.lines(self.board, size if self.adjacent else side, [step]):
                    found.update(itertools.combinations(row, size))
        return sorted(found, key=lambda cells: (len(cells), cells))

    def move_names(self) -> list[str]:
        return ["+".join(str(cell + 1) for cell in cells) for cells in self.groups()]

    def mark(self, marks: list[str], move: int, seat: int) -> None:
        for cell in self.groups()[move]:
            marks[cell] = MARKS[seat]

    def symmetries(self) -> list[grid.Symmetry]:
        return automorphisms(Structure.plain(self.cells, self.groups()))

    def whole_group(self) -> Group:
        marked = tuple(int(mark != EMPTY) for mark in self.marks_after())
        return whole_group(Structure(marked, (tuple(self.groups()),)))

    def compile(self, symmetries: Sequence[grid.Symmetry]) -> "Engine":
        from firstmove.games.engines.last_one_wins import build

        return build(
            self.first_marks(),
            self.first_mover,
            self.groups(),
            symmetries,
            avoid=self.goal == "avoid",
        )
