"""What a search has learnt about positions, which it may meet again by other moves."""

from typing import NamedTuple

import numpy as np

from firstmove.jit.compile import Array, as_int, inline, kernel
from firstmove.jit.streams import scramble
from firstmove.solvers.questions import NEVER, UNKNOWN

_HALF = np.uint64(32)

# A win takes from `low` to `high` plies. The tag tells questions apart, and is 0 in a free row.
_BOUNDS = np.dtype([("low", "i2"), ("high", "i2"), ("effort", "u2"), ("tag", "u2")])


class Table(NamedTuple):
    """It holds whole positions, not hashes, so no two can be confused. Rows go in pairs."""

    positions: Array
    bounds: Array


def bytes_per_row(position: Array) -> int:
    return position.nbytes + _BOUNDS.itemsize


def new_table(position: Array, rows: int) -> Table:
    rows = max(rows // 2 * 2, 2)
    return Table(np.zeros((rows, len(position)), np.uint64), np.zeros(rows, _BOUNDS))


@inline
def _is_at(table: Table, row: int, position: Array, tag: int) -> bool:
    differs = np.uint64(table.bounds[row]["tag"] ^ tag)
    for word in range(len(position)):
        differs |= table.positions[row, word] ^ position[word]
    return not differs


@kernel
def _row_of(table: Table, position: Array, tag: int) -> tuple[int, bool]:
    """The position's row and True, or the row that it would replace and False."""
    mixed = np.uint64(tag)
    for word in range(len(position)):
        mixed = scramble(mixed ^ position[word])
    row = 2 * as_int((mixed >> _HALF) * np.uint64(len(table.bounds) // 2) >> _HALF)
    for each in range(row, row + 2):
        if table.bounds[each]["tag"] and _is_at(table, each, position, tag):
            return each, True
    return row + (table.bounds[row + 1]["effort"] < table.bounds[row]["effort"]), False


@kernel
def recall(table: Table, position: Array, tag: int, limit: int) -> int:
    row, is_known = _row_of(table, position, tag)
    low: int = table.bounds[row]["low"]
    high: int = table.bounds[row]["high"]
    if is_known and (high <= limit or low > limit):
        return high if high <= limit else low
    return UNKNOWN


@kernel
def remember(table: Table, position: Array, tag: int, limit: int, answer: int, nodes: int) -> None:
    row, is_known = _row_of(table, position, tag)
    bounds = table.bounds[row]
    if not is_known:
        for word in range(len(position)):
            table.positions[row, word] = position[word]
        bounds["low"], bounds["high"], bounds["effort"], bounds["tag"] = 0, NEVER, 0, tag
    bounds["effort"] = min(bounds["effort"] + nodes, 2**16 - 1)
    if answer <= limit:
        bounds["high"] = answer
    else:
        bounds["low"] = answer


@kernel
def move_entries(source: Table, target: Table) -> None:
    for old in range(len(source.bounds)):
        if source.bounds[old]["tag"]:
            new = _row_of(target, source.positions[old], as_int(source.bounds[old]["tag"]))[0]
            target.bounds[new] = source.bounds[old]
            for word in range(source.positions.shape[1]):
                target.positions[new, word] = source.positions[old, word]
