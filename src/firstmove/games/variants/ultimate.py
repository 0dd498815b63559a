"""Ultimate: nine small boards, where the square that you mark sends the other side to a board."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from firstmove.basics.fields import AnyCase, BadKeyError, Whole
from firstmove.games import grid
from firstmove.games.base import EMPTY
from firstmove.games.outcomes import has_won
from firstmove.games.pictures import CANNOT_ARISE, DrawnRules, holder

if TYPE_CHECKING:
    from firstmove.games.interface import Engine

BOARD = (3, 3)
LINES = grid.lines(BOARD, 3)


class Ultimate(DrawnRules):
    """The move 5.1 marks square 1 of board 5. Sent to a board with no move, you may pick any."""

    variant: ClassVar[str] = "ultimate"
    presets: ClassVar[dict[str, dict[str, Any]]] = {variant: {}}

    won_boards: Annotated[Literal["close", "playable"], AnyCase] = Field(
        "close", description="Whether a won board takes further marks. Its winner keeps it."
    )
    no_line: Annotated[Literal["draw", "most-boards"], AnyCase] = Field(
        "draw", description="What decides a game in which nobody has three boards in a row."
    )
    sent_to: Whole | None = Field(
        None, ge=1, le=9, description="The board that the first move must be in. By default, any."
    )

    @property
    def row_length(self) -> int:
        return 9

    def first_marks(self) -> list[str]:
        """A picture goes along the rows of the large board, and our cells board by board."""
        drawn, places = super().first_marks(), self.places()
        in_rows = dict(zip(sorted(places), drawn, strict=True))
        return [in_rows[place] for place in places]

    def _winners(self, marks: list[str]) -> list[str]:
        """For each board, the marks that hold a line there."""
        boards = (marks[9 * board : 9 * board + 9] for board in range(9))
        held = ({holder(board, line) or "" for line in LINES} for board in boards)
        return ["".join(sorted(each)) or EMPTY for each in held]

    def check_position(self, marks: list[str]) -> None:
        winners = self._winners(marks)
        if "OX" in winners:
            both = f"both sides have a line on board {winners.index('OX') + 1}."
            is_closed = self.won_boards == "close"
            message = f"{CANNOT_ARISE}: {both}" if is_closed else f"{both} Give the moves."
            raise BadKeyError("start", message)
        self.check_none_held(winners, LINES, [f"board {number}" for number in range(1, 10)])
        free = (winners[cell // 9] for cell, mark in enumerate(marks) if mark == EMPTY)
        if self.won_boards == "close" and EMPTY not in free:
            raise BadKeyError(
                "start", f"the game is over: every board is won or full, and {self.when_full()}."
            )

    def when_full(self) -> str:
        won = [self._winners(self.first_marks()).count(mark) for mark in "XO"]
        if self.no_line == "draw" or won[0] == won[1]:
            return super().when_full()
        return has_won(won[1] > won[0])

    def check_can_arise(self) -> None:
        """While no board is closed, each mark but the first is where the one before sent it."""
        marks = self.first_marks()
        boards = [marks[9 * board : 9 * board + 9] for board in range(9)]
        for number, board in enumerate(boards if self.won_boards == "close" else (), 1):
            if (held := [set(it) for it in LINES if holder(board, it)]) and not set.intersection(
                *held
            ):
                raise BadKeyError("start", f"{CANNOT_ARISE}: board {number} is won twice.")
        is_won = self.won_boards == "close" and set(self._winners(marks)) != {EMPTY}
        if self.to_move or is_won or set(marks) == {EMPTY} or not all(EMPTY in it for it in boards):
            return
        sends = Counter(
            (at % 9, "XO"[mark == "X"]) for at, mark in enumerate(marks) if mark != EMPTY
        )
        made = Counter((at // 9, mark) for at, mark in enumerate(marks) if mark != EMPTY)
        mover = "XO"[self.first_mover]
        for first, last in itertools.product(
            range(9), [self.sent_to - 1] if self.sent_to else range(9)
        ):
            if sends + Counter([(first, "X")]) == made + Counter([(last, mover)]):
                return
        raise BadKeyError(
            "start",
            f"{CANNOT_ARISE}: the squares marked do not send play to the boards marked"
            f"{f', and then to {self.sent_to}' * bool(self.sent_to)}. Mend it, or set to_move.",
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
        marks = self.first_marks()
        fixed = [*self.move_numbers(), *([9 * self.sent_to - 5] if self.sent_to else [])]
        return [
            image
            for image in self.symmetries()
            if [image[cell] for cell in fixed] == fixed and [marks[cell] for cell in image] == marks
        ]

    def compile(self, symmetries: Sequence[grid.Symmetry]) -> "Engine":
        from firstmove.games.engines.ultimate import Start, build

        close, count = self.won_boards == "close", self.no_line == "most-boards"
        marks = self.first_marks()
        start = Start(marks, self._winners(marks), self.sent_to, self.first_mover)
        return build(start, LINES, won_boards_close=close, boards_break_ties=count)
