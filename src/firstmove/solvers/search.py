"""Can one side force a win within so many plies? A depth-first search, with a table of bounds.

An answer is a number of plies. One within the limit says that the attacker wins in that many or
fewer. One past the limit says that no win is quicker; NEVER, that there is no win at all.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from firstmove.games.grid import Symmetry
from firstmove.games.interface import Engine, copy, mover, play
from firstmove.games.outcomes import ONGOING
from firstmove.jit.bits import NONE, Bits, bit, lowest, without_lowest
from firstmove.jit.compile import Array, as_int, inline, kernel
from firstmove.jit.streams import scramble
from firstmove.solvers.threats import Notes, moves_that_matter, new_notes
from firstmove.solvers.values import NEVER, UNKNOWN, Question

GROWTH = 4
MOST_SYMMETRIES = 63  # those that are still unbroken are the bits of a word

_FRAME = np.dtype([(field, np.int64) for field in ("count", "tried", "best", "entered_at")])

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


class Stack(NamedTuple):
    """By depth."""

    positions: Array
    moves: Array
    frames: Array
    unbroken: Array  # the symmetries that leave every move so far in place


class Search:
    """Questions about one game, which share a table of at most `memory` bytes.

    The table grows with the work done. Once it can't, its cheapest entries give way.
    """

    def __init__(self, game: Engine, memory: int) -> None:
        self.game, self.nodes, depth = game, 0, game.max_plies + 1
        self.stack = Stack(
            np.zeros((depth, len(game.start)), np.uint64),
            np.empty((depth, game.moves), np.int64),
            np.zeros(depth, _FRAME),
            np.zeros(depth, np.uint64),
        )
        self.notes = new_notes(game)
        # While it grows, the table before is held too.
        rows = memory * GROWTH // (GROWTH + 1) // bytes_per_row(game.start)
        self.sizes = [rows // GROWTH**steps for steps in range(8)]
        self.table = new_table(game.start, self.sizes.pop())

    def ask(
        self, position: Array, question: Question, nodes: int, symmetries: Sequence[Symmetry] = ()
    ) -> int:
        """The answer, or UNKNOWN after that many nodes. The symmetries must be the position's."""
        while self.sizes and len(self.table.bounds) < (self.nodes + nodes) // 2:
            smaller, self.table = self.table, new_table(position, self.sizes.pop())
            move_entries(smaller, self.table)
        images = np.array(symmetries[:MOST_SYMMETRIES], np.int64).reshape(-1, self.game.moves)
        self.stack.positions[0], self.stack.unbroken[0] = position, 2 ** len(images) - 1
        answer, used = _search(
            self.game, question, nodes, images, self.stack, self.table, self.notes
        )
        self.nodes += used
        return answer


@inline
def _tag(question: Question) -> Any:
    return 1 + question.attacker + 2 * question.threats_only


@inline
def _still_unbroken(images: Array, unbroken: Bits, move: int) -> Bits:
    kept = NONE
    while unbroken:
        if images[lowest(unbroken), move] == move:
            kept |= bit(lowest(unbroken))
        unbroken = without_lowest(unbroken)
    return kept


@kernel
def _has_earlier_image(images: Array, unbroken: Bits, moves: Array, index: int) -> bool:
    while unbroken:
        for earlier in range(index):
            if images[lowest(unbroken), moves[index]] == moves[earlier]:
                return True
        unbroken = without_lowest(unbroken)
    return False


@kernel
def _search(
    game: Engine,
    root: Question,
    budget: int,
    images: Array,
    stack: Stack,
    table: Table,
    notes: Notes,
) -> tuple[int, int]:
    """The answer, and the nodes used. It doesn't recurse, since passing a game on is slow."""
    depth, nodes, tag, is_entering = 0, 0, _tag(root), True
    answer = UNKNOWN
    while depth >= 0:
        position, moves, frame = stack.positions[depth], stack.moves[depth], stack.frames[depth]
        limit, attacking = root.limit - depth, mover(position) == root.attacker

        if is_entering:
            if nodes == budget:
                return UNKNOWN, nodes
            nodes += 1
            question = Question(root.attacker, limit, root.threats_only)
            count, plies = moves_that_matter(game, position, question, notes, moves)
            answer = plies if not count else UNKNOWN
            if count > 1:
                answer = recall(table, position, tag, limit)
            if answer != UNKNOWN:
                depth, is_entering = depth - 1, False
                continue
            frame["count"], frame["tried"], frame["entered_at"] = count, 0, nodes
            frame["best"] = plies if attacking else 0
        else:
            answer = min(answer + 1, NEVER)  # a move's, and so one ply longer from here
            frame["best"] = min(frame["best"], answer) if attacking else max(frame["best"], answer)
            if (answer <= limit) == attacking:
                frame["tried"] = frame["count"]

        unbroken, index = stack.unbroken[depth], frame["tried"]
        while unbroken and index < frame["count"]:
            if not _has_earlier_image(images, unbroken, moves, index):
                break
            index += 1
        if index == frame["count"]:
            answer = frame["best"]
            if frame["count"] > 1:
                remember(table, position, tag, limit, answer, nodes - frame["entered_at"] + 1)
            depth, is_entering = depth - 1, False
            continue

        frame["tried"] = index + 1
        copy(game, position, stack.positions[depth + 1])
        outcome = play(game, stack.positions[depth + 1], moves[index])
        is_entering = outcome == ONGOING and limit > 1
        if is_entering:
            stack.unbroken[depth + 1] = _still_unbroken(images, unbroken, moves[index])
            depth += 1
        else:
            answer = 1 if outcome == ONGOING else 0 if outcome == root.attacker else NEVER
    return answer, nodes
