"""Harary's game: make a copy of one polyomino, or animal. Turned round or over, it is the same."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from firstmove.basics.errors import suggest
from firstmove.basics.fields import BadKeyError
from firstmove.games import grid
from firstmove.games.sets import SetRules

MOST_CELLS = 32
STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)

Square = tuple[int, int]  # row, column
Squares = tuple[Square, ...]  # in order, and pushed up to row 0 and column 0

# Harary's names up to four cells and for Snaky, and Golomb's letters for five.
NAMED = {
    "Elam": "#",
    "Domino": "##",
    "Tic": "###",
    "El": "##/#.",
    "Skinny": "####",
    "Elly": "###/#..",
    "Knobby": "###/.#.",
    "Tippy": "##./.##",
    "Fatty": "##/##",
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "###./..##",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "###/#.#",
    "V": "###/#../#..",
    "W": "##./.##/..#",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
    "Snaky": "####./...##",
}


def _tidy(squares: Iterable[Square]) -> Squares:
    rows, columns = zip(*squares, strict=True)
    top, left = min(rows), min(columns)
    return tuple(sorted((r - top, c - left) for r, c in zip(rows, columns, strict=True)))


def squares_of(shape: str) -> Squares:
    rows = enumerate(shape.split("/"))
    return _tidy((r, c) for r, row in rows for c, mark in enumerate(row) if mark == "#")


def extent(squares: Squares) -> tuple[int, int]:
    """Rows and columns."""
    return 1 + max(row for row, _ in squares), 1 + max(column for _, column in squares)


def _drawn(squares: Squares) -> str:
    rows, columns = map(range, extent(squares))
    return "/".join("".join(".#"[(r, c) in squares] for c in columns) for r in rows)


def _turned(squares: Squares) -> list[Squares]:
    found = set()
    for _ in range(4):
        squares = _tidy((column, -row) for row, column in squares)
        found |= {squares, _tidy((column, row) for row, column in squares)}
    return sorted(found)


@cache
def orientations(shape: str) -> list[Squares]:
    return _turned(squares_of(shape))


def _standard(squares: Iterable[Square]) -> str:
    """The one drawing that stands for all its orientations: lying down, heavy at the top left."""
    return _drawn(min(_turned(_tidy(squares)), key=lambda turn: (extent(turn), turn)))


def _neighbours(square: Square) -> Iterator[Square]:
    return ((square[0] + down, square[1] + right) for down, right in STEPS)


def _is_connected(squares: Iterable[Square]) -> bool:
    left = set(squares)
    waiting = [left.pop()]
    while waiting:
        found = left.intersection(_neighbours(waiting.pop()))
        left -= found
        waiting += found
    return not left


@cache
def free_polyominoes(cells: int) -> list[str]:
    """Every shape of so many cells, once."""
    if cells == 1:
        return ["#"]
    found = set()
    for squares in map(squares_of, free_polyominoes(cells - 1)):
        border = {near for square in squares for near in _neighbours(square)} - set(squares)
        found |= {_standard((*squares, square)) for square in border}
    return sorted(found, key=lambda shape: (shape.count("/"), shape))


def has_hole(shape: str) -> bool:
    squares = squares_of(shape)
    rows, columns = (range(-1, length + 1) for length in extent(squares))
    return not _is_connected({(r, c) for r in rows for c in columns} - set(squares))


def copy_inside(shape: str, part: str) -> Squares | None:
    """The squares of `shape` that make one copy of `part`, if it holds one."""
    squares = squares_of(shape)
    for turn in orientations(part):
        for row, column in squares:
            placed = tuple((r + row, c + column - turn[0][1]) for r, c in turn)
            if set(squares).issuperset(placed):
                return placed
    return None


_NAMES = {_standard(squares_of(shape)): name for name, shape in NAMED.items()}
_SHAPES = {name.lower(): shape for shape, name in _NAMES.items()}


def name_of(shape: str) -> str:
    """Most have no name but their drawing."""
    return _NAMES.get(shape, shape)


def looks_like_a_shape(typed: str) -> bool:
    return typed.strip().lower() in _SHAPES or bool(
        re.fullmatch(r"[#xX./\s]*[#xX][#xX./\s]*", typed)
    )


def read_shape(typed: object) -> str:
    """A shape's standard drawing, from its name or from any drawing of it."""
    if isinstance(typed, list) and all(isinstance(row, str) for row in typed):
        typed = "/".join(typed)
    if not isinstance(typed, str) or not typed.strip():
        raise ValueError(
            "give a name or a drawing, as in skinny or '###/#..'. "
            "A drawing needs its quotes, since # starts a comment."
        )
    if known := _SHAPES.get(typed.strip().lower()):
        return known
    drawing = re.sub(r"[-_·]", ".", re.sub(r"[xX*■]", "#", typed.strip()))
    if set(drawing) - set("#./\n\r\t ") or "#" not in drawing:
        raise ValueError(
            f"there is no animal called '{typed}'. {suggest(typed, _SHAPES)} "
            "Or draw one, as in '###/#..'."
        )
    rows = [row for row in re.split(r"\s*/\s*|\s+", drawing) if row]
    if len(squares := squares_of("/".join(rows))) > MOST_CELLS:
        raise ValueError(f"{len(squares):,} cells are too many; the limit is {MOST_CELLS}.")
    if not _is_connected(squares):
        raise ValueError(
            f"'{typed}' is in several pieces. Join its cells edge to edge, and put . for a gap."
        )
    return _standard(squares)


Polyomino = Annotated[str, BeforeValidator(read_shape)]


class AnimalRules(SetRules):
    """The winning sets are the places where a shape can lie."""

    presets: ClassVar[dict[str, dict[str, Any]]] = {}
    telling_keys: ClassVar[tuple[str, ...]] = ("shape",)
    other_names: ClassVar[tuple[str, ...]] = tuple(it.lower() for it in NAMED if len(it) > 1)
    how_to_name: ClassVar[str] = (
        f"Or give an animal: {', '.join(NAMED)}, or a drawing such as '###/#..'."
    )
    see_also: ClassVar[str] = "For other boards, use --board, or `firstmove animal`."

    shape: Polyomino = Field(description="A name such as skinny, or a drawing such as '###/#..'.")
    board: grid.Shape = Field((7, 7), description="Rows, then columns.")

    @classmethod
    def named(cls, typed: str) -> "AnimalRules | None":
        """On the usual board, or a larger one if it needs that."""
        if not looks_like_a_shape(typed):
            return None
        shape = read_shape(typed)
        side = max(*cls.model_fields["board"].default, *extent(squares_of(shape)))
        return cls(shape=shape, board=(side, side))

    @classmethod
    def goal_name(cls, drawing: str) -> str:
        return name_of(drawing)

    def goal_shape(self) -> tuple[str, Squares]:
        return name_of(self.shape), squares_of(self.shape)

    def as_claimed(self) -> dict[str, Any]:
        return {"board": list(self.board), "shape": self.shape}

    def places(self) -> list[grid.Place]:
        return grid.places(self.board)

    def winning_sets(self) -> list[grid.Line]:
        rows, columns = self.board
        return sorted(
            tuple((top + row) * columns + left + column for row, column in turn)
            for turn in orientations(self.shape)
            for top in range(rows - extent(turn)[0] + 1)
            for left in range(columns - extent(turn)[1] + 1)
        )

    def automorphisms(self) -> list[grid.Symmetry]:
        """With a single cell, the first move wins, and no symmetry saves anything."""
        return [tuple(range(self.cells))] if self.shape == "#" else super().automorphisms()

    def outline(self) -> str:
        return f"{self.verb}{name_of(self.shape)} on {grid.shape_name(self.board)}"

    def check(self) -> None:
        if len(self.board) != 2:
            raise BadKeyError("board", "an animal needs rows and columns, as in [7, 7].")
        if not self.winning_sets():
            name, board = name_of(self.shape), grid.shape_name(self.board)
            raise BadKeyError("board", f"{name} does not fit on {board}. Give a larger board.")
        super().check()
