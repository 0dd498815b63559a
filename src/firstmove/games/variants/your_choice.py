"""Your Choice: either player puts down an X or an O, and whoever completes a line of one wins."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import Field

from firstmove.basics.fields import Positive
from firstmove.games import grid
from firstmove.games.base import Goal
from firstmove.games.isomorphism import Group, Structure, automorphisms, isomorphisms, whole_group
from firstmove.games.variants.small_board import SmallBoard

if TYPE_CHECKING:
    from firstmove.games.interface import Engine


class YourChoice(SmallBoard):
    """The moves are X1, X2, ..., then O1, O2, ..."""

    variant: ClassVar[str] = "your-choice"
    presets: ClassVar[dict[str, dict[str, Any]]] = {variant: {}}
    marks_show_seats: ClassVar[bool] = False

    in_a_row: Positive = Field(3, description="The cells in a winning line.")
    goal: Goal = Field("make", description="Whether completing a line wins or loses.")

    def check(self) -> None:
        super().check()
        grid.check_line_fits(self.board, self.in_a_row)

    def check_position(self, marks: list[str]) -> None:
        self.check_none_held(marks, grid.lines(self.board, self.in_a_row))

    def move_names(self) -> list[str]:
        return [mark + cell for mark in "XO" for cell in self.cell_names()]

    def move_places(self) -> dict[int, grid.Place]:
        both = ((mark, place) for mark in "XO" for place in self.places())
        return dict(enumerate(at._replace(panel=f"{mark} {at.panel}".strip()) for mark, at in both))

    def mark(self, marks: list[str], move: int, seat: int) -> None:
        marks[move % self.cells] = "XO"[move // self.cells]

    def symmetries(self) -> list[grid.Symmetry]:
        return automorphisms(Structure.plain(self.cells, grid.lines(self.board, self.in_a_row)))

    def whole_group(self) -> Group:
        """The engine also swaps X and O, wherever that leaves the start as it is."""
        marks, lines = "".join(self.marks_after()), (tuple(grid.lines(self.board, self.in_a_row)),)
        swapped = marks.translate(str.maketrans("XO", "OX"))
        start, twin = (Structure(tuple(map(ord, it)), lines) for it in (marks, swapped))
        group = whole_group(start)
        if start != twin and (turn := next(isomorphisms(start, twin), None)):
            return group._replace(steps=(*group.steps, [group.listed[0], turn]))
        return group

    def compile(self, symmetries: Sequence[grid.Symmetry]) -> "Engine":
        from firstmove.games.engines.your_choice import build

        lines = grid.lines(self.board, self.in_a_row)
        return build(
            self.first_marks(), self.first_mover, lines, symmetries, avoid=self.goal == "avoid"
        )
