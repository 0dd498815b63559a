"""The state of the search, which asks: can the attacker make a set within so many moves?

`mine` is the attacker's marks, `theirs` the defender's, and the horizon the attacker's moves left.
Everything lives in arrays, so the search can stop at any node, be saved, and go on.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from firstmove.games.grid import Symmetry
from firstmove.games.sets import WORD_CELLS, WORD_SETS
from firstmove.jit.bits import NONE, ONE, Bits, bit, has, lowest, size, without_lowest
from firstmove.jit.compile import Array, as_int, inline, kernel
from firstmove.jit.streams import scramble

NO, YES, UNKNOWN, NEW = range(4)

# The bits of a mode. Outside a race, the defender's own sets count for nothing.
RACE, THREATS_ONLY, DEFENDING = 1, 2, 4
# From here up, they hold any width: the attacker tries just so many moves, and a no proves nothing.
WIDTH, WIDEST = 512, 63

# What a child was asked: about a move, or an easier question that may settle its parent's.
MOVE, BY_COUNTER, BY_THREATS, BY_BLOCKING, BY_PAIRING, BY_NARROWER = 0, 1, 2, 4, 8, 16

LEVELS = 3  # of a zone
WHOLE = 1 << 40  # the weight of a set that lacks nothing. Each cell that it lacks halves it
ALL = ~NONE

Frame: TypeAlias = Any

FRAME = np.dtype(
    [
        *((name, np.uint64) for name in ("mine", "theirs", "todo", "covered", "ones", "twos")),
        ("countered", np.uint64),  # the cells of the sets that the defender could still make
        *((name, np.int64) for name in ("horizon", "mode", "answer", "move", "killer", "count")),
        *((name, np.int64) for name in ("probes", "asked", "entered_at", "potential")),
        ("zone", np.uint64, LEVELS),
        ("weights", np.int64, WORD_CELLS),
        ("company", np.uint64, WORD_CELLS),  # the empty cells that are in all of a cell's sets
        ("sets", np.uint64, WORD_SETS),  # the first `count` can still be completed in time
    ]
)
ENTRY = np.dtype(
    [
        ("key", np.uint64, 2),
        ("zone", np.uint64, LEVELS),
        ("cost", np.uint32),
        ("tag", np.int16),
        ("answer", np.int8),
        ("move", np.int8),
    ]
)
STATE = np.dtype(
    [
        ("depth", np.int64),
        ("nodes", np.int64),
        ("patience", np.int64),
        ("mates", np.int64, WORD_CELLS),  # the latest pairing, from which the next one starts
        ("busy_until", np.int64, WORD_CELLS),
        ("losses", np.int64, WORD_CELLS),
        ("through", np.uint64, (WORD_SETS // 64, WORD_CELLS)),  # each cell's sets, as bits
        ("unpaired", np.uint64, WORD_SETS // 64),
        ("paired_once", np.uint64, WORD_SETS // 64),
    ]
)

# Frame 0 holds the game: all its sets, and in `todo` all its cells. The question is in frame 1.
GAME, ROOT = 0, 1
DEEPEST = WORD_CELLS + 24  # a frame for each ply, and some for probes


class Work(NamedTuple):
    images: Array  # the symmetries, as the image of every cell
    frames: Array
    state: Array  # one record
    table: Array


def new_work(cells: int, sets: Array, symmetries: Sequence[Symmetry], rows: int) -> Work:
    frames, state = np.zeros(DEEPEST, FRAME), np.zeros(1, STATE)
    frames[GAME]["todo"], frames[GAME]["count"] = cells, len(sets)
    frames[GAME]["sets"][: len(sets)] = sets
    state["mates"] = np.arange(WORD_CELLS)
    return Work(np.array(symmetries, np.int64), frames, state, np.zeros(rows, ENTRY))


@inline
def pose(frame: Frame, mine: Bits, theirs: Bits, horizon: int, mode: int) -> None:
    frame.mine, frame.theirs, frame.horizon, frame.mode = mine, theirs, horizon, mode
    frame.answer = NEW


@inline
def empty_cells(game: Frame, frame: Frame) -> Bits:
    return game.todo & ~(frame.mine | frame.theirs)


@inline
def sift(frame: Frame, parent: Frame) -> None:
    """Keep the sets that count, and note the cells that complete one or leave it one short."""
    count, wanted = 0, ~frame.mine
    for index in range(parent.count):
        cells = frame.sets[count] = parent.sets[index]
        count += (cells & frame.theirs == NONE) & (size(cells & wanted) <= frame.horizon)
    covered = ones = twos = NONE
    potential = 0
    for index in range(count):
        gaps = frame.sets[index] & wanted
        covered |= frame.sets[index]
        ones |= gaps if size(gaps) == 1 else NONE
        twos |= gaps if size(gaps) == 2 else NONE
        potential += WHOLE >> size(gaps)
    frame.count, frame.covered, frame.potential = count, covered, potential
    frame.ones, frame.twos = ones, twos


@inline
def dangers(game: Frame, frame: Frame) -> Bits:
    """The cells that would win a race for the defender."""
    found, wanted = NONE, ~frame.theirs
    for index in range(game.count if frame.mode & RACE else 0):
        gaps = game.sets[index] & wanted
        found |= gaps if gaps & (gaps - ONE) == NONE else NONE
    return found & ~frame.mine


@inline
def countered(game: Frame, frame: Frame) -> Bits:
    """A run of threats is too short to repay the look."""
    if frame.mode & THREATS_ONLY:
        return ALL if frame.mode & RACE else NONE
    cells = NONE
    for index in range(game.count if frame.mode & RACE else 0):
        cells |= NONE if game.sets[index] & frame.mine else game.sets[index]
    return cells


@inline
def _add_weight(frame: Frame, gaps: Bits, weight: int) -> None:
    rest = gaps
    while rest:
        frame.weights[lowest(rest)] += weight
        frame.company[lowest(rest)] &= gaps
        rest = without_lowest(rest)


@inline
def weigh(game: Frame, frame: Frame) -> None:
    """Each cell's worth to either side. In a race, the defender's sets count half."""
    for cell in range(WORD_CELLS):
        frame.weights[cell], frame.company[cell] = 0, ALL
    for index in range(frame.count):
        gaps = frame.sets[index] & ~frame.mine
        _add_weight(frame, gaps, WHOLE >> size(gaps))
    if frame.mode & RACE and not frame.mode & THREATS_ONLY:
        for index in range(game.count):
            gaps = game.sets[index] & ~frame.theirs
            if not gaps & frame.mine and size(gaps) < frame.horizon:
                _add_weight(frame, gaps, WHOLE >> size(gaps) + 1)


@inline
def heaviest(frame: Frame, cells: Bits) -> int:
    best = lowest(cells)
    while cells:
        best = lowest(cells) if frame.weights[lowest(cells)] > frame.weights[best] else best
        cells = without_lowest(cells)
    return best


@inline
def _keeps(images: Array, index: int, marks: Bits) -> bool:
    rest = marks
    while rest and has(marks, images[index, lowest(rest)]):
        rest = without_lowest(rest)
    return not rest


@inline
def alike(images: Array, frame: Frame, cell: int) -> Bits:
    """A cell, and its images under the position's symmetries. Few threats are worth the look."""
    cells = bit(cell)
    for index in range(0 if frame.mode & THREATS_ONLY else len(images)):
        if _keeps(images, index, frame.mine) and _keeps(images, index, frame.theirs):
            cells |= bit(images[index, cell])
    return cells


MOST_COST = 2**32 - 1


@inline
def _key(frame: Frame) -> tuple[Bits, Bits, int]:
    """A cell in none of the sets that count may as well be the defender's, or in a race, both's."""
    tag = 1 + frame.mode % WIDTH + 8 * frame.horizon
    if frame.mode & RACE:
        dead = ~(frame.covered | frame.countered)
        return frame.mine | dead, frame.theirs | dead, tag
    return frame.mine & frame.covered, ~frame.covered, tag


@inline
def _first_row(table: Array, mine: Bits, theirs: Bits, tag: int) -> int:
    """Of the two that may hold a key. The first keeps the costlier entry, the second the newer."""
    mixed = scramble(mine + scramble(theirs + np.uint64(tag % WIDTH))) >> np.uint64(32)
    return 2 * as_int(mixed * np.uint64(len(table) // 2) >> np.uint64(32))


@inline
def _make_room(table: Array, mine: Bits, theirs: Bits, tag: int, cost: int) -> Any:
    row = _first_row(table, mine, theirs, tag)
    if cost < table[row].cost:
        return row + 1
    table[row + 1] = table[row]
    return row


@inline
def recall(table: Array, frame: Frame) -> bool:
    mine, theirs, tag = _key(frame)
    first = _first_row(table, mine, theirs, tag)
    for row in range(first, first + 2):
        entry = table[row]
        is_same = entry.tag % WIDTH == tag and entry.key[0] == mine and entry.key[1] == theirs
        if is_same and (entry.tag < WIDTH or entry.tag // WIDTH >= frame.mode // WIDTH > 0):
            frame.answer, frame.move = entry.answer, entry.move
            for level in range(LEVELS):
                frame.zone[level] = entry.zone[level]
            return True
    return False


@inline
def remember(table: Array, frame: Frame, nodes: int) -> None:
    mine, theirs, tag = _key(frame)
    cost = min(nodes, MOST_COST)
    entry = table[_make_room(table, mine, theirs, tag, cost)]
    tag += frame.mode // WIDTH * WIDTH if frame.answer == NO else 0  # a win holds at any width
    entry.key[0], entry.key[1], entry.tag, entry.cost = mine, theirs, tag, cost
    entry.answer, entry.move = frame.answer, frame.move
    for level in range(LEVELS):
        entry.zone[level] = frame.zone[level]


@kernel
def move_entries(smaller: Array, table: Array) -> None:
    for row in range(len(smaller)):
        entry = smaller[row]
        if entry.tag:
            table[_make_room(table, entry.key[0], entry.key[1], entry.tag, entry.cost)] = entry
