"""Magic Square: players write the numbers 1 to 9, and whoever brings a line to 15 wins."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from firstmove.basics.fields import AnyCase, BadKeyError
from firstmove.games import grid
from firstmove.games.base import EMPTY
from firstmove.games.isomorphism import Structure, automorphisms
from firstmove.games.pictures import CANNOT_ARISE, DrawnRules

if TYPE_CHECKING:
    from firstmove.games.interface import Engine

BOARD = (3, 3)


class MagicSquare(DrawnRules):
    """The move 5@1 writes a 5 in square 1."""

    variant: ClassVar[str] = "magic-square"
    presets: ClassVar[dict[str, dict[str, Any]]] = {variant: {}}
    marks_show_seats: ClassVar[bool] = False

    numbers: Annotated[Literal["shared", "odd-even"], AnyCase] = Field(
        "shared", description="With odd-even, Graham's form, first has the odd numbers."
    )
    lines: Annotated[Literal["full", "any"], AnyCase] = Field(
        "full", description="Whether a line needs all three numbers, or two can make 15."
    )

    @property
    def allowed_marks(self) -> str:
        return "123456789"

    def check(self) -> None:
        super().check()
        numbers = [int(mark) for mark in self.first_marks() if mark != EMPTY]
        lead = sum(1 if number % 2 else -1 for number in numbers)
        if self.numbers == "odd-even" and lead != self.first_mover:
            key = "start" if self.start else "to_move"
            raise BadKeyError(key, "odd and even numbers must take turns, with odd first.")

    def check_position(self, marks: list[str]) -> None:
        if twice := next((mark for mark in self.allowed_marks if marks.count(mark) > 1), None):
            raise BadKeyError("start", f"{CANNOT_ARISE}: {twice} is there twice. Remove one.")
        complete = {}
        for line in grid.lines(BOARD, 3):
            numbers = [int(marks[cell]) for cell in line if marks[cell] != EMPTY]
            if sum(numbers) == 15 and (len(numbers) == 3 or self.lines == "any"):
                complete[line] = f"{numbers} make 15 on"
        self.check_none_complete(complete)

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
        start = [0 if mark == EMPTY else int(mark) for mark in self.first_marks()], self.first_mover
        return build(
            *start, grid.lines(BOARD, 3), symmetries, odd_even=odd_even, full_lines=full_lines
        )
