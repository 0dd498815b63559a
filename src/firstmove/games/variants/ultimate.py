"""Ultimate: nine small boards, where the square that you mark sends the other side to a board."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from firstmove.basics.fields import AnyCase
from firstmove.games import grid
from firstmove.games.base import Rules

if TYPE_CHECKING:
    from firstmove.games.interface import Engine

BOARD = (3, 3)


class Ultimate(Rules):
    """The move 5.1 marks square 1 of board 5. Sent to a board with no move, you may pick any."""

    variant: ClassVar[str] = "ultimate"
    presets: ClassVar[dict[str, dict[str, Any]]] = {variant: {}}

    won_boards: Annotated[Literal["close", "playable"], AnyCase] = Field(
        "close", description="Whether a won board takes further marks. Its winner keeps it."
    )
    no_line: Annotated[Literal["draw", "most-boards"], AnyCase] = Field(
        "draw", description="What decides a game in which nobody has three boards in a row."
    )

    @property
    def is_keyed(self) -> bool:
        return False

    def places(self) -> list[grid.Place]:
        """With a gap between the boards."""
        squares = grid.places(BOARD)
        return [
            grid.Place("", 4 * board.row + square.row, 4 * board.column + square.column)
            for board in squares
            for square in squares
        ]

    def cell_names(self) -> list[str]:
        return [f"{board}.{square}" for board in range(1, 10) for square in range(1, 10)]

    def symmetries(self) -> list[grid.Symmetry]:
        return [tuple(9 * a + b for a in turn for b in turn) for turn in grid.symmetries(BOARD)]

    def move_symmetries(self) -> list[grid.Symmetry]:
        played = self.move_numbers()
        return [image for image in self.symmetries() if [image[m] for m in played] == played]

    def compile(self, symmetries: Sequence[grid.Symmetry]) -> "Engine":
        from firstmove.games.engines.ultimate import build

        close, count = self.won_boards == "close", self.no_line == "most-boards"
        return build(grid.lines(BOARD, 3), won_boards_close=close, boards_break_ties=count)
