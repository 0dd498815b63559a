"""What all games of cells and winning sets share: the goal, the seats and the starting position."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from firstmove.basics.fields import AnyCase, BadKeyError, Whole
from firstmove.games import grid, isomorphism
from firstmove.games.base import EMPTY, MAX_KEYED_CELLS, Goal
from firstmove.games.outcomes import MARKS, SEATS, SECOND, has_won
from firstmove.games.pictures import DrawnRules, holder

if TYPE_CHECKING:
    from firstmove.games.interface import Engine

KEY_BITS_FOR_TURN = 9  # with three seats or more, a key also says who moves and who is out
WORD_CELLS, WORD_SETS = 64, 512  # the most that `solvers.sets` takes
PROVABLE = f"two players, goal: make, and at most {WORD_CELLS} cells and {WORD_SETS} winning sets"

Side = Annotated[Literal["first", "second"], AnyCase]
Players = Annotated[Whole, Field(ge=2, le=len(SEATS))]


class SetRules(DrawnRules):
    """Players take turns to mark cells, until one holds a whole winning set."""

    goal: Goal = Field("make", description="Whether completing a set wins or loses.")
    players: Players = Field(2, description="How many take turns.")
    wants_set: Side | None = Field(
        None, description="This side wins if either completes a set, and the other if neither does."
    )
    second_only_blocks: bool = Field(
        False, description="Second's own sets count for nothing, as in a Maker-Breaker game."
    )

    @abstractmethod
    def winning_sets(self) -> list[grid.Line]: ...

    @abstractmethod
    def outline(self) -> str:
        """The cells and the sets, in a few words."""

    @property
    def seats(self) -> int:
        return self.players

    @property
    def is_keyed(self) -> bool:
        if self.players == 2:
            return self.cells <= MAX_KEYED_CELLS
        return self.cells * self.players + KEY_BITS_FOR_TURN <= 64

    @property
    def is_race(self) -> bool:
        return self._is_for_makers and not self.second_only_blocks

    @property
    def is_provable(self) -> bool:
        fits = self.cells <= WORD_CELLS and len(self.winning_sets()) <= WORD_SETS
        return self._is_for_makers and fits

    @property
    def _is_for_makers(self) -> bool:
        return self.players == 2 and self.goal == "make" and not self.wants_set

    @property
    def starts_empty(self) -> bool:
        return not self.moves and not self.first_mover and self.first_marks() == self.empty_board()

    def turns(self, moves: Sequence[int]) -> list[int]:
        if self.players == 2 or self.goal == "make":
            return super().turns(moves)
        marks, seats, sets = self.first_marks(), [self.first_mover], self.winning_sets()
        for move in moves:
            marks[move] = MARKS[seats[-1]]
            out = {holder(marks, cells) for cells in sets}
            later = ((seats[-1] + step) % self.players for step in range(1, self.players + 1))
            seats.append(next((seat for seat in later if MARKS[seat] not in out), seats[-1]))
        return seats

    def structure(self) -> isomorphism.Structure:
        colours = tuple(map(ord, self.marks_after()))
        return isomorphism.Structure(colours, (tuple(self.winning_sets()),))

    def symmetries(self) -> list[grid.Symmetry]:
        return self.automorphisms()

    def whole_group(self) -> isomorphism.Group:
        return isomorphism.whole_group(self.structure())

    def automorphisms(self) -> list[grid.Symmetry]:
        return isomorphism.automorphisms(self.structure())

    def move_symmetries(self) -> list[grid.Symmetry]:
        return self.automorphisms()

    def compile(self, symmetries: Sequence[grid.Symmetry]) -> "Engine":
        from firstmove.games.set_game import compile_game

        return compile_game(self, symmetries)

    def description(self) -> str:
        phrases = [
            self.outline(),
            self.players > 2 and f"{self.players} players",
            self.wants_set and f"{self.wants_set} wants a set",
            self.second_only_blocks and "second only blocks",
            self.start and f"from {self.start}",
            self.to_move and f"{self.to_move} to move",
        ]
        return ", ".join(phrase for phrase in phrases if phrase)

    @property
    def verb(self) -> str:
        return "avoid " if self.goal == "avoid" else ""

    def check(self) -> None:
        if self.wants_set and (self.players > 2 or self.goal == "avoid"):
            raise BadKeyError("wants_set", "this needs two players, and goal: make. Remove it.")
        if self.second_only_blocks and not self._is_for_makers:
            message = "this needs two players, goal: make and no wants_set. Remove it."
            raise BadKeyError("second_only_blocks", message)
        super().check()

    def when_completed(self, seat: int) -> str:
        if self.wants_set:
            return has_won(SEATS.index(self.wants_set))
        return super().when_completed(seat)

    def when_full(self) -> str:
        return has_won(1 - SEATS.index(self.wants_set)) if self.wants_set else super().when_full()

    def check_position(self, marks: list[str]) -> None:
        out = next(filter(None, (holder(marks, cells) for cells in self.winning_sets())), None)
        if out and self.players > 2 and self.goal == "avoid":
            message = f"{out} is out, so the marks don't show the turns. Give the moves."
            raise BadKeyError("start", message)
        if self.second_only_blocks:
            marks = [EMPTY if mark == MARKS[SECOND] else mark for mark in marks]
        self.check_none_held(marks, self.winning_sets())
