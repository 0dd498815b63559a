"""Events on a filled board: conditions on how many lines each side holds."""

import re
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from firstmove.basics.fields import AnyCase, Model
from firstmove.games import grid

UNBOUNDED = 30_000  # a board with so many lines is refused

Family = Literal["all", "rows", "columns", "diagonals", "main-diagonal", "anti-diagonal"]


def bounds(condition: str) -> tuple[int, int]:
    """The fewest and the most lines that meet a condition such as `2`, `1+`, `1-3` or `<= 2`."""
    text = condition.replace(" ", "").lower()
    if text == "any":
        return 0, UNBOUNDED
    if span := re.fullmatch(r"(\d{1,4})(?:-|\.\.)(\d{1,4})", text):
        return int(span[1]), int(span[2])
    if found := re.fullmatch(r"(\d{1,4})(\+?)", text):
        return int(found[1]), UNBOUNDED if found[2] else int(found[1])
    if found := re.fullmatch(r"(>=|>|<=|<|==?)(\d{1,4})", text):
        n = int(found[2])
        ranges = {">=": (n, UNBOUNDED), ">": (n + 1, UNBOUNDED), "<=": (0, n), "<": (0, n - 1)}
        return ranges.get(found[1], (n, n))
    raise ValueError(f"'{condition}' is not a number of lines. Write 2, 1+, 1-3 or any.")


def _standard_form(typed: object) -> str:
    fewest, most = bounds(str(typed))
    if fewest > most:
        raise ValueError(f"no number of lines is '{typed}'. Write 2, 1+, 1-3 or any.")
    if most == UNBOUNDED:
        return f"{fewest}+" if fewest else "any"
    return str(most) if fewest == most else f"{fewest}-{most}"


Condition = Annotated[str, BeforeValidator(_standard_form)]


class Event(Model):
    x: Condition = Field("any", description="How many lines X holds: 2, 1+, 1-3 or any.")
    o: Condition = Field("any", description="The same for O.")
    lines: Annotated[Family, AnyCase] = Field("all", description="Which lines count.")

    def holds(self, x_lines: int, o_lines: int) -> bool:
        (x_fewest, x_most), (o_fewest, o_most) = bounds(self.x), bounds(self.o)
        return x_fewest <= x_lines <= x_most and o_fewest <= o_lines <= o_most


def family_lines(shape: grid.Point, length: int, family: str) -> list[grid.Line]:
    """The lines of one family. The main diagonal is every line that runs down and to the right."""
    everything = grid.directions(len(shape))
    above = (0,) * (len(shape) - 2)
    steps = {
        "all": everything,
        "rows": [(*above, 0, 1)[-len(shape) :]],
        "columns": [(*above, 1, 0)],
        "diagonals": [step for step in everything if sum(map(abs, step)) > 1],
        "main-diagonal": [(*above, 1, 1)],
        "anti-diagonal": [(*above, 1, -1)],
    }[family]
    return grid.lines(shape, length, [step for step in steps if step in everything])
