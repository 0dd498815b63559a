"""Harary's game: make a copy of one polyomino, lying any way."""

from typing import Any, ClassVar

from pydantic import Field

from firstmove.basics.fields import BadKeyError
from firstmove.games import grid
from firstmove.games.polyominoes import Polyomino, extent, name_of, orientations
from firstmove.games.set_rules import SetRules


class AnimalRules(SetRules):
    """The winning sets are the places where a shape can lie."""

    presets: ClassVar[dict[str, dict[str, Any]]] = {}

    shape: Polyomino = Field(description="A name such as skinny, or a drawing such as '###/#..'.")
    board: grid.Shape = Field((7, 7), description="Rows, then columns.")

    def places(self) -> list[grid.Place]:
        return grid.places(self.board)

    def winning_sets(self) -> list[grid.Line]:
        rows, columns = self.board
        return sorted(
            tuple((top + row) * columns + left + column for row, column in turn)
            for turn in orientations(self.shape)
            for top in range(rows - extent(turn)[0] + 1)
            for left in range(columns - extent(turn)[1] + 1)
        )

    def automorphisms(self) -> list[grid.Symmetry]:
        """With a single cell, the first move wins, and no symmetry saves anything."""
        return [tuple(range(self.cells))] if self.shape == "#" else super().automorphisms()

    def outline(self) -> str:
        return f"{self.verb}{name_of(self.shape)} on {grid.shape_name(self.board)}"

    def check(self) -> None:
        if len(self.board) != 2:
            raise BadKeyError("board", "an animal needs rows and columns, as in [7, 7].")
        if not self.winning_sets():
            name, board = name_of(self.shape), grid.shape_name(self.board)
            raise BadKeyError("board", f"{name} does not fit on {board}. Give a larger board.")
        super().check()
