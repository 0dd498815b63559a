"""Boards filled with pieces: events on them, a seeded sample of them, and a count of them all."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import BeforeValidator, Field

from firstmove.basics.fields import AnyCase, Model
from firstmove.games import grid
from firstmove.jit.bits import NONE, bit
from firstmove.jit.compile import Array, inline, kernel
from firstmove.jit.streams import Stream, below, stream_of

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


EMPTY, X, O = range(3)  # noqa: E741


COIN = -1


class Fill(NamedTuple):
    cells: int
    xs: int  # this and the next are COIN if a coin is tossed for each cell
    os: int
    lines: Array  # a row of cells for each line, family by family
    lines_from: Array  # where each family's lines begin
    events: Array  # a row for each: its family, then the fewest and most lines of X and of O


def compile_fill(
    shape: grid.Point,
    length: int,
    pieces: tuple[int, int],
    families: Sequence[str],
    events: Sequence[Event] = (),
) -> Fill:
    lines = [family_lines(shape, length, family) for family in families]
    return fill_of(math.prod(shape), pieces, dict(zip(families, lines, strict=True)), events)


def fill_of(
    cells: int,
    pieces: tuple[int, int],
    by_family: Mapping[str, Sequence[grid.Line]],
    events: Sequence[Event],
) -> Fill:
    """A short set repeats a cell, so that all are of one length."""
    families, lines = list(by_family), list(itertools.chain(*by_family.values()))
    length = max(map(len, lines), default=1)
    rows = [(families.index(event.lines), *bounds(event.x), *bounds(event.o)) for event in events]
    return Fill(
        cells,
        *pieces,
        lines=np.array([(it * length)[:length] for it in lines], np.int64).reshape(-1, length),
        lines_from=np.cumsum([0, *map(len, by_family.values())], dtype=np.int64),
        events=np.array(rows, np.int16).reshape(-1, 5),
    )


@inline
def count_lines(fill: Fill, marks: Array, family: int) -> tuple[int, int]:
    """How many of a family's lines X holds, and O."""
    x_lines = o_lines = 0
    for line in range(fill.lines_from[family], fill.lines_from[family + 1]):
        common = X | O
        for index in range(fill.lines.shape[1]):
            common &= marks[fill.lines[line, index]]
        x_lines += common == X
        o_lines += common == O
    return x_lines, o_lines


# Boards filled at random. Two kernels fill the very same boards.
#
# Both choose O's cells, then X's among the rest, by Floyd's sampling: for each `last` of the final
# k indexes, draw one up to `last`, and take `last` instead if the draw is already taken.


BLOCK = 512


class RandomFills:
    """Fills any range of a seed's boards."""

    def __init__(self, fill: Fill, seed: int) -> None:
        self.fill, self.seed = fill, seed
        self.line_bits: Array | None = None
        if fill.xs + fill.os == fill.cells <= 64:
            self.line_bits = np.bitwise_or.reduce(np.uint64(1) << fill.lines.astype(np.uint64), 1)

    def tally(self, start: int, stop: int) -> Array:
        """On how many of these boards each event holds."""
        fill, hits = self.fill, np.zeros(len(self.fill.events), np.int64)
        if self.line_bits is None:
            marks, free = np.empty(fill.cells, np.int64), np.empty(fill.cells, np.int64)
            _fill_cells(fill, self.seed, start, stop, marks, free, hits)
        else:
            lanes, held = np.empty((2, BLOCK), np.uint64), np.empty((2, BLOCK), np.int16)
            _fill_bitboards(fill, self.line_bits, self.seed, start, stop, lanes, held, hits)
        return hits


@inline
def _meets(events: Array, event: int, x_lines: int, o_lines: int) -> bool:
    x_fits: bool = (events[event, 1] <= x_lines) & (x_lines <= events[event, 2])
    o_fits: bool = (events[event, 3] <= o_lines) & (o_lines <= events[event, 4])
    return x_fits & o_fits


@inline
def _scatter(marks: Array, free: Array, mark: int, pieces: int, stream: Stream) -> Stream:
    """Put pieces on random empty cells."""
    empty = 0
    for cell in range(len(marks)):
        free[empty] = cell
        empty += marks[cell] == EMPTY
    for last in range(empty - pieces, empty):
        stream, draw = below(stream, last + 1)
        marks[free[draw if marks[free[draw]] == EMPTY else last]] = mark
    return stream


@kernel
def _fill_cells(
    fill: Fill, seed: int, start: int, stop: int, marks: Array, free: Array, hits: Array
) -> None:
    for number in range(start, stop):
        stream = stream_of(seed, number)
        if fill.xs == COIN:
            for cell in range(fill.cells):
                stream, toss = below(stream, 2)
                marks[cell] = X + toss
        else:
            for cell in range(fill.cells):
                marks[cell] = EMPTY
            _scatter(marks, free, X, fill.xs, _scatter(marks, free, O, fill.os, stream))
        for family in range(len(fill.lines_from) - 1):
            x_lines, o_lines = count_lines(fill, marks, family)
            for event in range(len(hits)):
                if fill.events[event, 0] == family:
                    hits[event] += _meets(fill.events, event, x_lines, o_lines)


@kernel
def _fill_bitboards(
    fill: Fill,
    line_bits: Array,
    seed: int,
    start: int,
    stop: int,
    lanes: Array,
    held: Array,
    hits: Array,
) -> None:
    """Full boards, where X has what O has not. Each inner loop is over boards, and vectorises."""
    streams, os, x_lines, o_lines = lanes[0], lanes[1], held[0], held[1]
    for first in range(start, stop, BLOCK):
        boards = min(BLOCK, stop - first)
        for lane in range(boards):
            streams[lane], os[lane] = stream_of(seed, first + lane), NONE
        for last in range(fill.cells - fill.os, fill.cells):
            for lane in range(boards):
                streams[lane], draw = below(streams[lane], last + 1)
                os[lane] |= bit(last) if os[lane] & bit(draw) else bit(draw)
        for family in range(len(fill.lines_from) - 1):
            for lane in range(boards):
                x_lines[lane] = o_lines[lane] = 0
            for index in range(fill.lines_from[family], fill.lines_from[family + 1]):
                line = line_bits[index]
                for lane in range(boards):
                    x_lines[lane] += os[lane] & line == NONE
                    o_lines[lane] += os[lane] & line == line
            for event in range(len(hits)):
                if fill.events[event, 0] == family:
                    met = 0
                    for lane in range(boards):
                        met += _meets(fill.events, event, x_lines[lane], o_lines[lane])
                    hits[event] += met


def count_fills(fill: Fill) -> list[Array]:
    """For each family of lines, the number of boards by [X's lines, O's lines]."""
    if fill.xs == COIN:
        splits = (fill._replace(xs=xs, os=fill.cells - xs) for xs in range(fill.cells + 1))
        return [np.sum(boards, axis=0) for boards in zip(*map(count_fills, splits), strict=True)]
    sides = np.diff(fill.lines_from) + 1
    counts = [np.zeros((side, side), np.int64) for side in sides]
    for family, boards in enumerate(counts):
        marks = np.repeat([EMPTY, X, O], [fill.cells - fill.xs - fill.os, fill.xs, fill.os])
        _count_family(fill, family, marks, boards)
    return counts


@kernel
def _count_family(fill: Fill, family: int, marks: Array, boards: Array) -> None:
    while True:
        boards[count_lines(fill, marks, family)] += 1
        if not _advance(marks):
            return


@inline
def _advance(marks: Array) -> bool:
    """Step to the next arrangement in dictionary order, if there is one."""
    pivot = len(marks) - 2
    while pivot >= 0 and marks[pivot] >= marks[pivot + 1]:
        pivot -= 1
    if pivot < 0:
        return False
    swap = len(marks) - 1
    while marks[swap] <= marks[pivot]:
        swap -= 1
    marks[pivot], marks[swap] = marks[swap], marks[pivot]
    left, right = pivot + 1, len(marks) - 1
    while left < right:
        marks[left], marks[right] = marks[right], marks[left]
        left, right = left + 1, right - 1
    return True
