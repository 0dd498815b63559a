"""Ways to rename one game's cells as another's, so that winning sets go to winning sets.

Cells are coloured by how they lie in the sets, until the colours settle. Where cells still look
alike, one is singled out and tried against each of its look-alikes in turn.
"""

import itertools
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from firstmove.games.grid import Line, Symmetry

# Past this many, trying every symmetry on each position costs more than it saves.
MOST_SYMMETRIES = 400
MOST_STEPS = 20_000

Colours = NDArray[np.uint64]


class GaveUpError(Exception):
    """The search ran out of steps, so the question is open."""


class Structure(NamedTuple):
    """Cells, and sets of them. A mapping keeps each cell's colour, and each set's family."""

    colours: tuple[int, ...]
    families: tuple[tuple[Line, ...], ...]

    @classmethod
    def plain(cls, cells: int, *families: Sequence[Line]) -> "Structure":
        return cls((0,) * cells, tuple(map(tuple, families)))


def _mixed(values: Colours) -> Colours:
    values = (values + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ values >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9)
    return values ^ values >> np.uint64(29)


class _Incidence:
    """Which cell lies in which set."""

    def __init__(self, structure: Structure) -> None:
        families = enumerate(structure.families)
        self.sets = {(number, frozenset(cells)) for number, sets in families for cells in sets}
        pairs = [(index, cell) for index, (_, cells) in enumerate(self.sets) for cell in cells]
        self.set_of, self.cell_of = np.array(pairs, np.int64).reshape(-1, 2).T
        self.families = np.array([number for number, _ in self.sets], np.uint64)
        self.colours = np.array(structure.colours, np.uint64)

    def settled(self, colours: Colours) -> Colours:
        classes = 0
        while classes < (classes := len(np.unique(colours))):
            of_sets = self.families.copy()
            np.add.at(of_sets, self.set_of, _mixed(colours)[self.cell_of])
            colours = _mixed(_mixed(colours))
            np.add.at(colours, self.cell_of, _mixed(of_sets)[self.set_of])
        return colours


def _singled_out(colours: Colours, cell: int) -> Colours:
    return np.where(np.arange(len(colours)) == cell, ~colours, colours)


def _look_alike(colours: Colours) -> int | None:
    """The first cell that shares its colour."""
    _, classes, sizes = np.unique(colours, return_inverse=True, return_counts=True)
    return next(map(int, np.flatnonzero(sizes[classes] > 1)), None)


def isomorphisms(source: Structure, target: Structure) -> Iterator[Symmetry]:
    """Each mapping, as the image of every cell. Colours only guide: each is checked in full."""
    one, other = _Incidence(source), _Incidence(target)
    if len(one.sets) != len(other.sets):
        return
    waiting = [iter([(one.colours, other.colours)])]
    for _ in range(MOST_STEPS):
        while (pair := next(waiting[-1], None)) is None:
            waiting.pop()
            if not waiting:
                return
        here, there = one.settled(pair[0]), other.settled(pair[1])
        if not np.array_equal(np.sort(here), np.sort(there)):
            continue
        if (cell := _look_alike(here)) is not None:
            waiting.append(_trials(here, there, cell))
            continue
        image = tuple(np.argsort(there)[np.argsort(np.argsort(here))].tolist())
        mapped = {(family, frozenset(image[c] for c in cells)) for family, cells in one.sets}
        if mapped == other.sets and source.colours == tuple(target.colours[c] for c in image):
            yield image
    raise GaveUpError


def _trials(here: Colours, there: Colours, cell: int) -> Iterator[tuple[Colours, Colours]]:
    for twin in np.flatnonzero(there == here[cell]):
        yield _singled_out(here, cell), _singled_out(there, int(twin))


@lru_cache(maxsize=64)
def automorphisms(structure: Structure) -> list[Symmetry]:
    """A game's symmetries. If they are too many, those that also leave some cells in place."""
    incidence = _Incidence(structure)
    pinned = 1
    while True:
        try:
            found = list(itertools.islice(isomorphisms(structure, structure), MOST_SYMMETRIES + 1))
            if len(found) <= MOST_SYMMETRIES:
                return sorted(found)
        except GaveUpError:
            pass
        colours = np.array(structure.colours, np.uint64)
        for _ in range(pinned // 4 + 1):  # more at a time, so that a vast group takes few rounds
            if (cell := _look_alike(incidence.settled(colours))) is not None:
                colours[cell], pinned = colours.max() + 1, pinned + 1
        structure = structure._replace(colours=tuple(colours.tolist()))
