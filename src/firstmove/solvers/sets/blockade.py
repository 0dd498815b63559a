"""Writes out that a side can't force a win, as a defence that the checker's `Blockade` reads.

Positions that differ only by symmetry, or by marks that no longer matter, share a step.
"""

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from firstmove.games.bitboards import masks
from firstmove.solvers.checker import Gaps, Json, company_of, is_outweighed
from firstmove.solvers.sets.searcher import SetSearch, Spot, members

Branch = list[int]  # any step, and any symmetry


class TooLongError(Exception):
    pass


class _Position(NamedTuple):
    spot: Spot
    mine: list[int]  # the sets that the attacker could still make
    theirs: list[int]  # and the defender, if it races

    def after_move(self, cell: int) -> "_Position":
        theirs = [it for it in self.theirs if not it >> cell & 1]
        return _Position(self.spot.after_move(cell), self.mine, theirs)

    def after_reply(self, cell: int) -> "_Position":
        mine = [it for it in self.mine if not it >> cell & 1]
        return _Position(self.spot.after_reply(cell), mine, self.theirs)

    @property
    def gaps(self) -> Gaps:
        return frozenset(it & ~self.spot.mine for it in self.mine)

    @property
    def their_gaps(self) -> Gaps:
        return frozenset(it & ~self.spot.theirs for it in self.theirs)


def _last_cell(gaps: Gaps) -> int | None:
    return min((gap.bit_length() - 1 for gap in gaps if gap.bit_count() == 1), default=None)


class BlockadeWriter:
    def __init__(self, search: SetSearch, most_branches: int) -> None:
        self.search, self._branches_left = search, most_branches
        self._sets = masks(search.rules.winning_sets()).tolist()
        self._steps: list[Json] = []
        self._done: dict[tuple[Spot, bool], int | None] = {}
        self._symmetries: dict[int, int] = {}

    def write(self, spot: Spot, is_attacking: bool, *, races: bool) -> Json:
        """For a position that the search has found to be held."""
        position = self._position(spot, races)
        opening = self._attack(position) if is_attacking else self._defend(position)
        assert opening is not None, "the position is held"
        images = ([cell + 1 for cell in self.search.symmetries[it]] for it in self._symmetries)
        return {"symmetries": list(images), "opening": opening, "steps": self._steps}

    def _position(self, spot: Spot, races: bool) -> _Position:
        mine, theirs = ([it for it in self._sets if not it & marks] for marks in spot[::-1])
        return _Position(spot, mine, theirs if races else [])

    def _attack(self, position: _Position) -> Branch | None:
        """None if the attacker wins."""
        if is_outweighed(position.gaps):
            return []
        if position.theirs and self.search.is_held(position.spot, races=False):
            position = position._replace(theirs=[])
        spot, races = position.spot, bool(position.theirs)
        dead = self.search.cells & ~reduce(or_, position.mine + position.theirs)
        least, symmetry = self.search.least_image(Spot(spot.mine | dead, spot.theirs | dead))
        if (least, races) not in self._done:
            image = self.search.symmetries[symmetry]
            turned = Spot(*(sum(1 << image[cell] for cell in members(it)) for it in spot))
            step = self._step(self._position(turned, races) if symmetry else position)
            self._done[least, races] = len(self._steps) if step else None
            self._steps += [step] if step else []
        if (number := self._done[least, races]) is None:
            return None
        turns = [self._symmetries.setdefault(symmetry, len(self._symmetries))] if symmetry else []
        return [number, *turns]

    def _step(self, position: _Position) -> Json | None:
        gaps, races = position.gaps, bool(position.theirs)
        if _last_cell(gaps) is not None:
            return None
        if not races and position.spot.theirs and (mates := self.search.pairing(position.spot)):
            pairs = {1 << cell | 1 << mate for cell, mate in enumerate(mates) if cell < mate}
            used = sorted(pair for pair in pairs if any(gap & pair == pair for gap in gaps))
            return {"pairs": [cell + 1 for pair in used for cell in members(pair)]}
        if not self.search.is_held(position.spot, races=races):
            return None
        self.search.doing = f"writing out the defence, {len(self._steps):,} steps so far;"
        branches = []
        for move in _moves_that_matter(gaps, position.their_gaps):
            if (answer := self._defend(position.after_move(move))) is None:
                raise AssertionError("every move in a held position has an answer")
            branches.append([move + 1, *answer])
        return {"then": branches} | ({"races": True} if races else {})

    def _defend(self, position: _Position) -> Branch | None:
        self._branches_left -= 1
        if self._branches_left < 0:
            raise TooLongError
        if (cell := _last_cell(position.their_gaps)) is not None:
            return [cell + 1]
        for reply in self._replies(position):
            if (branch := self._attack(position.after_reply(reply))) is not None:
                return [reply + 1, *branch]
        return None

    def _replies(self, position: _Position) -> Iterator[int]:
        gaps, weights = position.gaps, Counter[int]()
        if (cell := _last_cell(gaps)) is not None:
            yield cell
            return
        free = list(members(self.search.empty_cells(position.spot)))
        if (cell := self.search.holding_reply(position.spot, races=bool(position.theirs))) in free:
            yield cell
        for gap in gaps:
            weights.update(dict.fromkeys(members(gap), 1 << 64 - gap.bit_count()))
        yield from sorted(free, key=lambda it: -weights[it]) or [0]


def _moves_that_matter(gaps: Gaps, their_gaps: Gaps) -> list[int]:
    """A cell need not be tried if another is in all of its sets. Of equals, the lowest is kept."""
    if (block := _last_cell(their_gaps)) is not None:
        return [block]
    company = company_of(gaps | their_gaps)
    return sorted(
        cell.bit_length() - 1
        for cell, others in company.items()
        if all(1 << it >= cell and company[1 << it] & cell for it in members(others))
    )
