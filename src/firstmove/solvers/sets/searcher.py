"""Questions about one game, which share a table and can outlive their process.

Every answer goes into a journal, which is saved now and then with the search's arrays. A new
process asks the same questions in the same order, is answered from the journal until that runs
out, and then goes on from the arrays. So it finds just what an unbroken run would have found.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from firstmove.basics.checkpoints import watcher
from firstmove.basics.files import digest
from firstmove.basics.text import counted
from firstmove.games.base import HOLE
from firstmove.games.bitboards import masks
from firstmove.games.grid import Symmetry
from firstmove.games.outcomes import FIRST, SECOND
from firstmove.games.sets import WORD_CELLS, SetRules
from firstmove.jit.compile import Array
from firstmove.solvers.sets import frames
from firstmove.solvers.sets.descent import (
    NO_STOP,
    SAME_QUESTION,
    decide,
    lasting_replies,
    least_image,
    outlook,
    pair_off,
    quickest_threats,
    rank_moves,
)
from firstmove.solvers.sets.frames import (
    DEFENDING,
    ENTRY,
    LEVELS,
    NO,
    RACE,
    THREATS_ONLY,
    WIDTH,
    YES,
    Work,
    move_entries,
    new_work,
)
from firstmove.solvers.values import NEVER, UNKNOWN, Question

FIRST_ROWS = 1 << 12
GROWTH = 4
NODES_PER_ROW = 4
SLICE = 2_000_000  # nodes between chances to report and to save
ENDLESS = WORD_CELLS // 2  # a horizon that no game reaches
# How hard to look for pairings. With a near horizon they are rarer, and save less.
PATIENCE, RACE_PATIENCE, ENDLESS_PATIENCE = 16, 100, 400


class Spot(NamedTuple):
    """A position, as bits: the attacker's marks, and the defender's."""

    mine: int
    theirs: int

    def after_move(self, cell: int) -> "Spot":
        return Spot(self.mine | 1 << cell, self.theirs)

    def after_reply(self, cell: int) -> "Spot":
        return Spot(self.mine, self.theirs | 1 << cell)


def members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def spot_of(position: Array, attacker: int) -> tuple[Spot, bool]:
    """From an engine's position; and whether the defender is to move."""
    spot = Spot(int(position[1 + attacker]), int(position[2 - attacker]))
    return spot, int(position[-1]) != attacker


class SetSearch:
    """It answers what `solvers.search.Search` does, within a table of at most `memory` bytes."""

    def __init__(self, rules: SetRules, memory: int) -> None:
        self.rules, self.nodes, self.doing = rules, 0, ""
        self.mode = RACE if rules.is_race else 0
        self.symmetries = rules.move_symmetries()
        self.cells = sum(1 << c for c, mark in enumerate(rules.empty_board()) if mark != HOLE)
        # While it grows, the table before is held too.
        self._most_rows = max(memory * GROWTH // (GROWTH + 1) // ENTRY.itemsize, 2)
        sets = masks(rules.winning_sets())
        self._work = new_work(self.cells, sets, self.symmetries, min(FIRST_ROWS, self._most_rows))
        self._marks, self._moves = np.zeros(2, np.uint64), np.zeros(WORD_CELLS, np.int64)
        self._pairs = self._work.state.copy()  # apart, since the journal does not cover it
        self._pairs["patience"] = ENDLESS_PATIENCE
        self._found = np.zeros(1 + LEVELS, np.uint64)
        self._watcher, self._name = watcher(), digest(rules.model_dump(mode="json"))
        self._journal, self._read = array("q"), 0
        if saved := self._watcher.load(self._name):
            self._journal.frombytes(saved.pop("journal").tobytes())
            self._work = Work(**saved)

    def ask(
        self, position: Array, question: Question, nodes: int, symmetries: Sequence[Symmetry] = ()
    ) -> int:
        """In plies. It finds each position's symmetries for itself."""
        if question.attacker == SECOND and self.rules.second_only_blocks:
            return NEVER
        spot, waits = spot_of(position, question.attacker)
        most = (self.empty_cells(spot).bit_count() + 1 - waits) // 2
        moves = min((question.limit + 1 - waits) // 2, most)
        side = "first" if question.attacker == FIRST else "second"
        self.doing = f"can {side} win{f' in {moves} moves' if moves < most else ''}?"
        mode = DEFENDING * waits + THREATS_ONLY * question.threats_only
        answer, _ = self._decide(spot, moves if moves < most else ENDLESS, mode, nodes)
        if answer == NO:
            return 2 * moves + 1 + waits if moves < most else NEVER
        return 2 * moves - 1 + waits if answer == YES else UNKNOWN

    def winning_move(self, spot: Spot, horizon: int, nodes: int) -> int | None:
        """None if there is none, or if these nodes find none."""
        answer, move = self._decide(spot, horizon, 0, nodes)
        return move if answer == YES else None

    def ask_narrowly(self, spot: Spot, width: int, mode: int, nodes: int) -> tuple[int, int]:
        """The answer and its move, if the attacker tries few moves. A no proves nothing."""
        return self._decide(spot, ENDLESS, mode + width * WIDTH, nodes)

    def holding_reply(self, spot: Spot, *, races: bool) -> int:
        """In a position that the defender holds: a likely move, or -1 if none was needed."""
        return self._decide(spot, ENDLESS, DEFENDING, NO_STOP // 2, races=races)[1]

    def is_held(self, spot: Spot, *, races: bool) -> bool:
        """With the attacker to move. Unless it `races`, the defender only blocks."""
        return self._decide(spot, ENDLESS, 0, NO_STOP // 2, races=races)[0] == NO

    def pairing(self, spot: Spot) -> list[int] | None:
        """Each cell's mate, if a pairing is found. The defender must have a mark."""
        found = pair_off(self._work.frames, self._pairs, self._hold(spot))
        return self._pairs[0]["mates"].tolist() if found else None

    def quickest_threats(self, spot: Spot, horizon: int) -> tuple[int, int] | None:
        """The moves in the shortest winning run of threats, and its first."""
        moves, first = self._call(quickest_threats, self._hold(spot), horizon, self.mode)
        return (moves, first) if moves else None

    def loses_to_threats(self, spot: Spot, horizon: int) -> bool:
        """Whether the defender, to move, wins a race by a run of threats."""
        swapped = Spot(spot.theirs, spot.mine)
        return bool(self.mode) and self._decide(swapped, horizon, THREATS_ONLY, SLICE)[0] == YES

    def lasting_replies(self, spot: Spot, horizon: int) -> list[int]:
        """The defender's moves that no run of so many threats beats."""
        word, _ = self._call(lasting_replies, self._hold(spot), horizon, self.mode)
        return list(members(word % 2**64))

    def ranked_moves(self, spot: Spot) -> list[int]:
        """The attacker's, best first. It must have no move that wins at once."""
        count = rank_moves(self._work, self._hold(spot), ENDLESS, self.mode, self._moves)
        moves: list[int] = self._moves[:count].tolist()
        return moves

    def outlook(self, spot: Spot) -> tuple[int, list[int]]:
        """With the defender to move: the attacker's threats, and the zone of the defender's."""
        outlook(self._work.frames, self._hold(spot), self.mode, self._found)
        threats, *zone = self._found.tolist()
        return threats, zone

    def least_image(self, spot: Spot) -> tuple[Spot, int]:
        """The one that stands for all of a position's images, and the symmetry that gives it."""
        index = least_image(self._work.images, self._hold(spot))
        return Spot(*self._marks.tolist()), index

    def empty_cells(self, spot: Spot) -> int:
        return self.cells & ~(spot.mine | spot.theirs)

    def _hold(self, spot: Spot) -> Array:
        self._marks[0], self._marks[1] = spot
        return self._marks

    def _decide(
        self, spot: Spot, horizon: int, mode: int, nodes: int, *, races: bool = True
    ) -> tuple[int, int]:
        stop, answer, move = self.nodes + nodes, frames.UNKNOWN, 0
        mode |= self.mode * races
        patience = RACE_PATIENCE if mode & RACE else ENDLESS_PATIENCE
        self._work.state["patience"] = patience if horizon == ENDLESS else PATIENCE
        while answer == frames.UNKNOWN and self.nodes < stop:
            step = min(SLICE, max(self.nodes, FIRST_ROWS))  # short at first, as the table is small
            question = self._hold(spot), horizon, mode
            answer, move = self._call(decide, *question, min(stop, self.nodes + step))
            horizon = SAME_QUESTION
        return answer, move

    def _call(self, query: Callable[..., tuple[int, int]], *arguments: Any) -> tuple[int, int]:
        if self._read < len(self._journal):
            first, second, self.nodes = self._journal[self._read : self._read + 3]
            self._read += 3
            return first, second
        self._grow()
        first, second = query(self._work, *arguments)
        self.nodes = self._work.state["nodes"].item()
        self._watcher.report(lambda: f"{self.rules}: {self.doing} {counted(self.nodes, 'nodes')}")
        if self._watcher.folder:
            self._journal.extend((first, second, self.nodes))
            self._read += 3
            if self._watcher.wants_a_save:
                self._watcher.save(self._name, {"journal": self._journal, **self._work._asdict()})
        return first, second

    def _grow(self) -> None:
        rows = len(self._work.table)
        if rows < self._most_rows and rows * NODES_PER_ROW <= self.nodes:
            table = np.zeros(min(rows * GROWTH, self._most_rows), ENTRY)
            move_entries(self._work.table, table)
            self._work = self._work._replace(table=table)
