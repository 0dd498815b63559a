"""Writes a proved win out as a strategy, in the form that `certificates.checker` reads.

Replies outside a win's zone share that win, equal steps are written once, and so is each quiet
position with all its images.
"""

from collections.abc import Callable
from typing import NamedTuple

from firstmove.solvers.checker import Json
from firstmove.solvers.sets.descent import NO_STOP
from firstmove.solvers.sets.frames import LEVELS
from firstmove.solvers.sets.proof_numbers import THREAT_MOVES
from firstmove.solvers.sets.searcher import SetSearch, Spot, members

Guide = Callable[[Spot], int | None]  # a winning move, in a position that is its own least image
SHORTCUT_NODES = 20_000  # to look for a quicker win than the one that is known


class _Branch(NamedTuple):
    replies: int  # 0 for all that no earlier branch lists
    step: int
    symmetry: int


class _Win(NamedTuple):
    branches: tuple[_Branch, ...]
    moves: int
    zone: tuple[int, ...]  # as in `zones`


class StrategyWriter:
    def __init__(self, search: SetSearch, guide: Guide | None = None) -> None:
        """Give a guide if the win was not proved by a full search within a horizon."""
        self.search, self.guide = search, guide
        self._steps: dict[tuple[int, tuple[_Branch, ...]], int] = {}
        self._quiet: dict[Spot, _Win] = {}

    def write(self, spot: Spot, is_attacking: bool, horizon: int) -> tuple[Json, int]:
        """The proof of a win within the horizon, and the moves in its longest line."""
        win = (self._attack if is_attacking else self._defend)(spot, horizon)
        lists = [win.branches, *(branches for _, branches in self._steps)]
        used = sorted({branch.symmetry for branches in lists for branch in branches} - {0})

        def written(branch: _Branch) -> Json:
            after = {"after": [c + 1 for c in members(branch.replies)]} if branch.replies else {}
            turned = {"symmetry": used.index(branch.symmetry)} if branch.symmetry else {}
            return {**after, **turned, "step": branch.step}

        proof = {
            "symmetries": [[cell + 1 for cell in self.search.symmetries[i]] for i in used],
            "opening": list(map(written, win.branches)),
            "steps": [{"play": c + 1, "then": list(map(written, then))} for c, then in self._steps],
        }
        return proof, win.moves

    def _attack(self, spot: Spot, horizon: int) -> _Win:
        if win := self._by_threats(spot, horizon):
            return win
        self.search.doing = f"writing out the strategy, {len(self._steps):,} steps so far;"
        least, symmetry = self.search.least_image(spot)
        win = self._quiet.get(least)
        if win is None or win.moves > horizon:
            win = self._quiet[least] = self._play(least, *self._choose(least, horizon))
        image = self.search.symmetries[symmetry]
        zone = (sum(1 << c for c, to in enumerate(image) if level >> to & 1) for level in win.zone)
        return _Win((win.branches[0]._replace(symmetry=symmetry),), win.moves, tuple(zone))

    def _by_threats(self, spot: Spot, horizon: int) -> _Win | None:
        run = self.search.quickest_threats(spot, min(horizon, THREAT_MOVES))
        return self._play(spot, *run) if run else None

    def _choose(self, least: Spot, horizon: int) -> tuple[int, int]:
        """The moves that a win may take, and its first."""
        if self.guide:
            cell = self.guide(least)
        else:
            for moves in range(3, min(horizon, THREAT_MOVES)):
                if (cell := self.search.winning_move(least, moves, SHORTCUT_NODES)) is not None:
                    return moves, cell
            cell = self.search.winning_move(least, horizon, NO_STOP // 2)
        assert cell is not None, "every position of a proved strategy is won"
        return horizon, cell

    def _play(self, spot: Spot, horizon: int, cell: int) -> _Win:
        rest = _Win((), 0, (0,) * LEVELS)
        if horizon > 1:
            rest = self._defend(spot.after_move(cell), horizon - 1)
        step = self._steps.setdefault((cell, rest.branches), len(self._steps))
        zone = tuple(level | 1 << cell for level in rest.zone)
        return _Win((_Branch(0, step, 0),), rest.moves + 1, zone)

    def _defend(self, spot: Spot, horizon: int) -> _Win:
        threats, zone = self.search.outlook(spot)
        zone = [level | threats for level in zone]
        if threats.bit_count() > 1:
            return _Win((), 1, tuple(zone))
        todo, moves = threats or self.search.empty_cells(spot), 0
        replies: dict[_Branch, int] = {}
        after_a_pass = None if threats else self._by_threats(spot, horizon)
        while todo:
            if after_a_pass:
                win, tried, after_a_pass = after_a_pass, 0, None
            else:
                tried = todo & -todo
                win = self._attack(spot.after_reply(tried.bit_length() - 1), horizon)
            untried = todo & ~tried & ~win.zone[0]
            if not tried | untried:
                continue
            needs = (*win.zone[1:], self.search.cells) if untried and self.search.mode else win.zone
            zone = [level | more for level, more in zip(zone, needs, strict=True)]
            replies[win.branches[0]] = replies.get(win.branches[0], 0) | tried | untried
            todo, moves = todo & ~(tried | untried), max(moves, win.moves)
        # The last takes any other reply too: a position that shares this win may lack some marks.
        *listed, last = sorted(replies, key=lambda branch: replies[branch].bit_count())
        return _Win((*(b._replace(replies=replies[b]) for b in listed), last), moves, tuple(zone))
