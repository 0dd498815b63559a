"""So many in a row on a board with no edge, each move staying near the marks already made."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from firstmove.basics.fields import AnyCase, BadKeyError, Whole
from firstmove.games import grid
from firstmove.games.base import Rules
from firstmove.games.set_rules import Players

if TYPE_CHECKING:
    from firstmove.games.interface import Engine


class Unbounded(Rules):
    """Cells are numbered as they come within reach, so a move means nothing outside its game."""

    variant: ClassVar[str] = "unbounded"
    presets: ClassVar[dict[str, dict[str, Any]]] = {variant: {}}

    board: Annotated[Literal["unbounded"], AnyCase] = "unbounded"
    in_a_row: Whole = Field(4, ge=1, le=20, description="The cells in a winning line.")
    players: Players = Field(2, description="How many take turns.")
    reach: Whole = Field(1, ge=1, le=3, description="A move is within this many steps of a mark.")
    draw_after: Whole = Field(
        2_000, ge=1, le=10_000, description="In a match, a game is drawn after this many plies."
    )

    @property
    def seats(self) -> int:
        return self.players

    @property
    def is_endless(self) -> bool:
        return True

    @property
    def is_keyed(self) -> bool:
        return False

    def check(self) -> None:
        if self.moves:
            raise BadKeyError("moves", "an unbounded board always starts empty. Remove them.")

    def places(self) -> list[grid.Place]:
        """Only the opening has a place of its own."""
        return [grid.Place("", 0, 0)]

    def description(self) -> str:
        phrases = [
            f"unbounded, {self.in_a_row} in a row",
            self.players > 2 and f"{self.players} players",
            self.reach > 1 and f"reach {self.reach}",
            self.draw_after != Unbounded().draw_after and f"drawn after {self.draw_after:,}",
        ]
        return ", ".join(phrase for phrase in phrases if phrase)

    def compile(self, symmetries: Sequence[grid.Symmetry]) -> "Engine":
        from firstmove.games.engines.unbounded import build

        return build(self.players, self.in_a_row, self.reach, self.draw_after)
