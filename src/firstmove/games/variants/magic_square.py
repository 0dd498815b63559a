"""Magic Square: players write the numbers 1 to 9, and whoever brings a line to 15 wins."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from firstmove.basics.fields import AnyCase
from firstmove.games import grid
from firstmove.games.base import Rules
from firstmove.games.isomorphism import Structure, automorphisms

if TYPE_CHECKING:
    from firstmove.games.interface import Engine

BOARD = (3, 3)


class MagicSquare(Rules):
    """The move 5@1 writes a 5 in square 1."""

    variant: ClassVar[str] = "magic-square"
    presets: ClassVar[dict[str, dict[str, Any]]] = {variant: {}}

    numbers: Annotated[Literal["shared", "odd-even"], AnyCase] = Field(
        "shared", description="With odd-even, Graham's form, first has the odd numbers."
    )
    lines: Annotated[Literal["full", "any"], AnyCase] = Field(
        "full", description="Whether a line needs all three numbers, or two can make 15."
    )

    def places(self) -> list[grid.Place]:
        return grid.places(BOARD)

    def move_names(self) -> list[str]:
        return [f"{number}@{cell}" for number in range(1, 10) for cell in self.cell_names()]

    def move_places(self) -> dict[int, grid.Place]:
        places = (at._replace(panel=f"Write {n}") for n in range(1, 10) for at in self.places())
        return dict(enumerate(places))

    def mark(self, marks: list[str], move: int, seat: int) -> None:
        marks[move % 9] = str(move // 9 + 1)

    def symmetries(self) -> list[grid.Symmetry]:
        return automorphisms(Structure.plain(9, grid.lines(BOARD, 3)))

    def compile(self, symmetries: Sequence[grid.Symmetry]) -> "Engine":
        from firstmove.games.engines.magic_square import build

        odd_even, full_lines = self.numbers == "odd-even", self.lines == "full"
        return build(grid.lines(BOARD, 3), symmetries, odd_even=odd_even, full_lines=full_lines)
