"""Movable Markers: each side puts down a few markers, then moves one at each turn."""

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from firstmove.basics.fields import AnyCase, BadKeyError, Positive, Whole
from firstmove.games import grid
from firstmove.games.base import EMPTY
from firstmove.games.isomorphism import Structure, automorphisms
from firstmove.games.outcomes import MARKS, has_won
from firstmove.games.pictures import CANNOT_ARISE
from firstmove.games.variants.small_board import SmallBoard

if TYPE_CHECKING:
    from firstmove.games.interface import Engine


class MovableMarkers(SmallBoard):
    """The move 5 puts a marker on cell 5, and 5-1 takes it from there to cell 1."""

    variant: ClassVar[str] = "movable-markers"
    presets: ClassVar[dict[str, dict[str, Any]]] = {variant: {}}

    in_a_row: Positive = Field(3, description="The cells in a winning line.")
    markers: Positive = Field(3, description="How many each side has.")
    slide: Annotated[Literal["anywhere", "one-step"], AnyCase] = Field(
        "anywhere", description="To any empty cell, or one step along a line."
    )
    draw_after: Whole = Field(
        200, ge=1, le=1_000, description="In a match, a game is drawn after this many plies."
    )

    def check(self) -> None:
        grid.check_line_fits(self.board, self.in_a_row)
        if self.markers < self.in_a_row:
            raise BadKeyError("markers", f"{self.in_a_row} in a row needs at least that many.")
        if 2 * self.markers >= self.cells:
            raise BadKeyError("markers", f"{self.markers} each would leave no cell to move to.")
        super().check()

    def check_position(self, marks: list[str]) -> None:
        if max(map(marks.count, self.allowed_marks)) > self.markers:
            raise BadKeyError(
                "start", f"{CANNOT_ARISE}: each side has only {self.markers} markers."
            )
        self.check_none_held(marks, grid.lines(self.board, self.in_a_row))
        own = MARKS[self.first_mover]
        can_step = any({marks[a], marks[b]} == {own, EMPTY} for a, b in self.steps())
        if marks.count(own) == self.markers and not can_step:
            raise BadKeyError(
                "start", f"the game is over: {own} can't move, so {has_won(1 - self.first_mover)}."
            )

    @property
    def is_endless(self) -> bool:
        return True

    def steps(self) -> list[grid.Line]:
        """The pairs of cells that a marker can move between."""
        if self.slide == "anywhere":
            return list(itertools.combinations(range(self.cells), 2))
        lines = grid.lines(self.board, self.in_a_row)
        return sorted({pair for line in lines for pair in itertools.pairwise(line)})

    def move_names(self) -> list[str]:
        cells = self.cell_names()
        return cells + [f"{source}-{target}" for source in cells for target in cells]

    def mark(self, marks: list[str], move: int, seat: int) -> None:
        source, target = divmod(move, self.cells)
        if source:
            marks[source - 1] = EMPTY
        marks[target] = MARKS[seat]

    def symmetries(self) -> list[grid.Symmetry]:
        lines = grid.lines(self.board, self.in_a_row)
        return automorphisms(Structure.plain(self.cells, lines, self.steps()))

    def compile(self, symmetries: Sequence[grid.Symmetry]) -> "Engine":
        from firstmove.games.engines.movable_markers import build

        lines = grid.lines(self.board, self.in_a_row)
        plies = len(self.moves) + self.draw_after
        start = self.first_marks(), self.first_mover
        return build(*start, lines, self.steps(), self.markers, plies, symmetries)
