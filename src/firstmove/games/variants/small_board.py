"""What the variants on a board of the user's choosing share."""

import math

from pydantic import Field

from firstmove.basics.fields import BadKeyError
from firstmove.games import grid
from firstmove.games.pictures import DrawnRules

MAX_CELLS = 31  # two bits for each, and one for the turn, make a key


class SmallBoard(DrawnRules):
    board: grid.Shape = Field((3, 3), description="The length of each side: rows, then columns.")

    def places(self) -> list[grid.Place]:
        return grid.places(self.board)

    def check(self) -> None:
        if math.prod(self.board) > MAX_CELLS:
            raise BadKeyError("board", f"{self.variant} takes up to {MAX_CELLS} cells.")
        super().check()
