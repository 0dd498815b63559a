"""Shapes and pairings, laid out as blocks on a grid."""

import itertools
from typing import NamedTuple

from firstmove.certificates.checker import Json
from firstmove.games.polyominoes import Square, copy_inside, extent, squares_of

SHOWN_SIDE = 8


class Block(NamedTuple):
    style: str
    row: int
    column: int
    rows: int = 1
    columns: int = 1


class Picture(NamedTuple):
    rows: int
    columns: int
    blocks: list[Block]


def shape_picture(shape: str, style: str, inside: str | None = None) -> Picture:
    """With a shape `inside`, the cells outside one copy of it are faint."""
    squares = squares_of(shape)
    strong = (inside and copy_inside(shape, inside)) or squares
    blocks = [Block(style if square in strong else "faint", *square) for square in squares]
    return Picture(*extent(squares), blocks)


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


def tiling_picture(pairing: Json, side: int = SHOWN_SIDE) -> Picture:
    """Dominoes that cross the edge are cut there."""
    blocks = set()
    for cell, mate in mates(pairing, side).items():
        shown = [
            square for square in sorted((cell, mate)) if 0 <= min(square) <= max(square) < side
        ]
        (top, left), (bottom, right) = shown[0], shown[-1]
        style = "across" if cell[0] == mate[0] else "down"
        blocks.add(Block(style, top, left, bottom - top + 1, right - left + 1))
    return Picture(side, side, sorted(blocks))


def tiling_text(pairing: Json, side: int = SHOWN_SIDE) -> str:
    halves = {(0, 1): " ╺━", (0, -1): "━╸ ", (1, 0): " ╻ ", (-1, 0): " ╹ "}
    texts = {(r, c): halves[y - r, x - c] for (r, c), (y, x) in mates(pairing, side).items()}
    lines = ("".join(texts.get((r, c), " · ") for c in range(side)) for r in range(side))
    return "\n".join(f" {line}".rstrip() for line in lines)
