"""Starting positions, as people draw them."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field

from firstmove.basics.fields import AnyCase, BadKeyError
from firstmove.games.base import EMPTY, HOLE, Rules
from firstmove.games.grid import Line
from firstmove.games.outcomes import MARKS, SEATS


def _picture(typed: object) -> object:
    """With `/` between its rows."""
    if isinstance(typed, list) and all(isinstance(row, str) for row in typed):
        typed = "/".join(typed)
    if not isinstance(typed, str):
        return typed
    rows = re.split(r"[/\n]", re.sub(r"[-_·]", EMPTY, typed.upper()))
    return "/".join(filter(None, (re.sub(r"[\s|,]", "", row) for row in rows)))


Picture = Annotated[str, BeforeValidator(_picture)]
Seat = Annotated[Literal["first", "second", "third", "fourth", "fifth", "sixth"], AnyCase]


def holder(marks: Sequence[str], cells: Line) -> str | None:
    """The mark that stands on all of these cells."""
    same = len({marks[cell] for cell in cells}) == 1
    return marks[cells[0]] if same and marks[cells[0]] != EMPTY else None


class DrawnRules(Rules):
    """Rules whose starting position can be drawn."""

    marks_show_seats: ClassVar[bool] = True  # X's marks are first's, and so on

    start: Picture | None = Field(None, description="The starting position, as in X.O/.X./...")
    to_move: Seat | None = Field(None, description="By default, whoever's turn the marks show.")

    @property
    def allowed_marks(self) -> str:
        return MARKS[: self.seats]

    @property
    def row_length(self) -> int:
        """What each row of a picture must be a multiple of."""
        return self.columns

    def empty_board(self) -> list[str]:
        return [EMPTY] * self.cells

    def check_position(self, marks: list[str]) -> None:
        """Raise a `BadKeyError` if the game can't go on from a well-formed picture."""

    @property
    def first_mover(self) -> int:
        if self.to_move:
            return SEATS.index(self.to_move)
        return sum(mark in self.allowed_marks for mark in self.start or "") % self.seats

    def first_marks(self) -> list[str]:
        board = self.empty_board()
        drawn = self.start.replace("/", "") if self.start else board
        return [HOLE if cell == HOLE else mark for cell, mark in zip(board, drawn, strict=True)]

    def check(self) -> None:
        if self.first_mover >= self.seats:
            raise BadKeyError("to_move", f"there is no {self.to_move} of {self.seats} players.")
        if self.start is None:
            return
        self._check_picture(self.start)
        marks = self.first_marks()
        counts = [marks.count(mark) for mark in MARKS[: self.seats]]
        in_turn = counts == sorted(counts, reverse=True) and counts[0] - counts[-1] <= 1
        if self.marks_show_seats and not in_turn and not self.to_move:
            tally = " and ".join(f"{n} {mark}" for n, mark in zip(counts, MARKS, strict=False))
            raise BadKeyError(
                "start", f"taking turns from X never gives {tally}. Mend it, or set to_move."
            )
        self.check_position(marks)
        if EMPTY not in marks:
            raise BadKeyError("start", "the game is over: no cell is empty.")

    def _check_picture(self, picture: str) -> None:
        drawn, width = picture.replace("/", ""), self.row_length
        for number, row in enumerate(picture.split("/") if "/" in picture else (), 1):
            if len(row) % width:
                message = f"row {number} has {len(row)} cells, and the board's have {width}."
                raise BadKeyError("start", message)
        if len(drawn) != self.cells:
            message = f"it shows {len(drawn)} cells, and the game has {self.cells}."
            raise BadKeyError("start", message)
        for cell, (mark, there) in enumerate(zip(drawn, self.empty_board(), strict=True), 1):
            if there == HOLE and mark not in (HOLE, EMPTY):
                raise BadKeyError("start", f"cell {cell} is a hole, so it can't hold '{mark}'.")
            if there != HOLE and mark not in self.allowed_marks + EMPTY:
                advice = f"Write {', '.join(self.allowed_marks)}, or . if empty."
                if mark == HOLE and "holes" in type(self).model_fields:
                    advice = "To leave it out of the board, list it in holes."
                raise BadKeyError("start", f"cell {cell} has '{mark}'. {advice}")

    def check_none_held(self, marks: Sequence[str], sets: Iterable[Line]) -> None:
        for cells in sets:
            if mark := holder(marks, cells):
                held = ", ".join(self.cell_names()[cell] for cell in cells)
                raise BadKeyError("start", f"the game is over: {mark} holds {held}.")
