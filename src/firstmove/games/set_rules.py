"""What all games of cells and winning sets share: the goal, the seats and the starting position."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BeforeValidator, Field

from firstmove.basics.fields import AnyCase, BadKeyError, Whole
from firstmove.games import grid, isomorphism
from firstmove.games.base import EMPTY, HOLE, MAX_KEYED_CELLS, Goal, Rules
from firstmove.games.outcomes import MARKS, SEATS

if TYPE_CHECKING:
    from firstmove.games.interface import Engine

KEY_BITS_FOR_TURN = 9  # with three seats or more, a key also says who moves and who is out


def _picture(typed: object) -> object:
    """A drawing of a position, with `/` between its rows."""
    if isinstance(typed, list) and all(isinstance(row, str) for row in typed):
        typed = "/".join(typed)
    if not isinstance(typed, str):
        return typed
    rows = re.split(r"[/\n]", re.sub(r"[-_·]", EMPTY, typed.upper()))
    return "/".join(filter(None, (re.sub(r"[\s|,]", "", row) for row in rows)))


Picture = Annotated[str, BeforeValidator(_picture)]
Side = Annotated[Literal["first", "second"], AnyCase]
Seat = Annotated[Literal["first", "second", "third", "fourth", "fifth", "sixth"], AnyCase]
Players = Annotated[Whole, Field(ge=2, le=len(SEATS))]


class SetRules(Rules):
    """Players take turns to mark cells, until one holds a whole winning set."""

    goal: Goal = Field("make", description="Whether completing a set wins or loses.")
    players: Players = Field(2, description="How many take turns.")
    wants_set: Side | None = Field(
        None, description="This side wins if either completes a set, and the other if neither does."
    )
    start: Picture | None = Field(None, description="The starting position, as in X.O/.X./...")
    to_move: Seat | None = Field(None, description="By default, whoever's turn the marks show.")

    @abstractmethod
    def winning_sets(self) -> list[grid.Line]: ...

    @abstractmethod
    def outline(self) -> str:
        """The cells and the sets, in a few words."""

    def empty_board(self) -> list[str]:
        return [EMPTY] * self.cells

    @property
    def seats(self) -> int:
        return self.players

    @property
    def first_mover(self) -> int:
        if self.to_move:
            return SEATS.index(self.to_move)
        return sum(mark in MARKS for mark in self.start or "") % self.players

    @property
    def is_keyed(self) -> bool:
        if self.players == 2:
            return self.cells <= MAX_KEYED_CELLS
        return self.cells * self.players + KEY_BITS_FOR_TURN <= 64

    @property
    def is_race(self) -> bool:
        return self.players == 2 and self.goal == "make" and not self.wants_set

    @property
    def starts_empty(self) -> bool:
        return not self.moves and not self.first_mover and self.first_marks() == self.empty_board()

    def first_marks(self) -> list[str]:
        board = self.empty_board()
        drawn = self.start.replace("/", "") if self.start else board
        return [HOLE if cell == HOLE else mark for cell, mark in zip(board, drawn, strict=True)]

    def structure(self) -> isomorphism.Structure:
        colours = tuple(map(ord, self.marks_after()))
        return isomorphism.Structure(colours, (tuple(self.winning_sets()),))

    def symmetries(self) -> list[grid.Symmetry]:
        return self.automorphisms()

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
        if self.first_mover >= self.players:
            raise BadKeyError("to_move", f"there is no {self.to_move} of {self.players} players.")
        if self.start is not None:
            self._check_picture(self.start)
            self._check_position()

    def _check_picture(self, picture: str) -> None:
        marks, drawn = MARKS[: self.players], picture.replace("/", "")
        if len(drawn) != self.cells:
            raise BadKeyError(
                "start", f"it shows {len(drawn)} cells, and the game has {self.cells}."
            )
        for cell, (mark, there) in enumerate(zip(drawn, self.empty_board(), strict=True), 1):
            if there == HOLE and mark not in (HOLE, EMPTY):
                raise BadKeyError("start", f"cell {cell} is a hole, so it can't hold '{mark}'.")
            if there != HOLE and mark not in marks + EMPTY:
                raise BadKeyError(
                    "start", f"cell {cell} has '{mark}'. Write {', '.join(marks)}, or . if empty."
                )

    def _check_position(self) -> None:
        marks = self.first_marks()
        counts = [marks.count(mark) for mark in MARKS[: self.players]]
        in_turn = counts == sorted(counts, reverse=True) and counts[0] - counts[-1] <= 1
        if not in_turn and not self.to_move:
            tally = " and ".join(f"{n} {mark}" for n, mark in zip(counts, MARKS, strict=False))
            raise BadKeyError(
                "start", f"taking turns from X never gives {tally}. Mend it, or set to_move."
            )
        for cells in self.winning_sets():
            if marks[cells[0]] != EMPTY and len({marks[cell] for cell in cells}) == 1:
                held = ", ".join(self.cell_names()[cell] for cell in cells)
                raise BadKeyError("start", f"the game is over: {marks[cells[0]]} holds {held}.")
        if EMPTY not in marks:
            raise BadKeyError("start", "the game is over: no cell is empty.")
