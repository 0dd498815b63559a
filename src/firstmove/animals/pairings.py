"""Pairings of the plane that stop a shape, found by a SAT solver.

A pairing here is a repeating pattern of dominoes, such that every copy of the shape holds a whole
one. Second answers each move in the other half of its domino.
"""

import itertools
from typing import NamedTuple

from pysat.solvers import Solver

from firstmove.animals.rules import Square, orientations
from firstmove.solvers.checker import Json

HALF_STEPS = (0, 1), (1, 0)

LONGEST_PERIOD = 8  # of the pairings that are looked for

Domino = tuple[Square, Square]


class Pairing(NamedTuple):
    period: tuple[int, int]  # rows, columns
    pairs: list[Domino]  # those that start in one period

    def as_proof(self) -> Json:
        return {"period": self.period, "pairs": self.pairs}


def find_pairing(shape: str, longest_period: int = LONGEST_PERIOD) -> Pairing | None:
    """One of the smallest period, or None if no period so short has one."""
    periods = itertools.combinations_with_replacement(range(1, longest_period + 1), 2)
    by_size = sorted(periods, key=lambda period: (period[0] * period[1], period[1]))
    return next(filter(None, (_with_period(shape, period) for period in by_size)), None)


def _with_period(shape: str, period: tuple[int, int]) -> Pairing | None:
    def folded(row: int, column: int) -> Square:
        return row % period[0], column % period[1]

    tile = list(itertools.product(*map(range, period)))
    numbers = {key: n for n, key in enumerate(itertools.product(tile, HALF_STEPS), 1)}
    with Solver(name="cadical195") as solver:
        for row, column in tile:
            starting = (numbers[(row, column), step] for step in HALF_STEPS)
            ending = (numbers[folded(row - r, column - c), (r, c)] for r, c in HALF_STEPS)
            for one, other in itertools.combinations([*starting, *ending], 2):
                solver.add_clause([-one, -other])
        for turn, (top, left) in itertools.product(orientations(shape), tile):
            held = [
                numbers[folded(top + row, left + column), (r, c)]
                for (row, column), (r, c) in itertools.product(turn, HALF_STEPS)
                if (row + r, column + c) in turn
            ]
            if not held:
                return None
            solver.add_clause(held)
        if not solver.solve():
            return None
        # The first in reading order, so that the answer is the same whatever the solver's version.
        chosen: list[int] = []
        for number in numbers.values():
            chosen.append(number if solver.solve([*chosen, number]) else -number)
    pairs = (key for key, number in numbers.items() if number in chosen)
    return Pairing(period, [((y, x), (y + r, x + c)) for (y, x), (r, c) in pairs])


def pairing_claim(shape: str) -> Json:
    return {"kind": "pairing", "shape": shape}


def mates(pairing: Json, side: int) -> dict[Square, Square]:
    """For each paired cell of a square of the plane."""
    rows, columns = pairing["period"]
    steps = {}
    for pair in pairing["pairs"]:
        for (row, column), (r, c) in (pair, pair[::-1]):
            steps[row % rows, column % columns] = r - row, c - column
    cells = itertools.product(range(side), repeat=2)
    found = (((r, c), steps.get((r % rows, c % columns))) for r, c in cells)
    return {(r, c): (r + step[0], c + step[1]) for (r, c), step in found if step}
