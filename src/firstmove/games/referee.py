"""A plain replay of a game, which shares no code with the engines that it checks."""

from collections.abc import Sequence
from typing import NamedTuple

from firstmove.games.boards import GameRules
from firstmove.games.grid import Cell
from firstmove.games.outcomes import DRAW, OUTCOMES


class Ending(NamedTuple):
    outcome: str
    plies: int


def replay(rules: GameRules, moves: Sequence[Cell]) -> Ending | None:
    """How these moves end the game, or None if they don't. Moves past the end are ignored."""
    winning_sets = [set(cells) for cells in rules.winning_sets()]
    free = set(range(rules.cells))
    held: tuple[set[Cell], set[Cell]] = (set(), set())
    for ply, cell in enumerate(moves):
        if cell not in free:
            raise ValueError(f"move {ply + 1} is on cell {cell + 1}, which is not free")
        free.remove(cell)
        seat = ply % 2
        held[seat].add(cell)
        if any(cells <= held[seat] for cells in winning_sets):
            return Ending(OUTCOMES[seat if rules.goal == "make" else 1 - seat], ply + 1)
        if not free:
            return Ending(OUTCOMES[DRAW], ply + 1)
    return None
