"""Can one side force a win, and in how many moves? The answer comes with its certificate."""

from contextlib import suppress
from dataclasses import dataclass

from firstmove.games.outcomes import SEATS, SECOND
from firstmove.games.sets import SetRules
from firstmove.solvers.certificates import certificate_text, draw_claim, no_win_claim, win_claim
from firstmove.solvers.checker import Json
from firstmove.solvers.sets import widening
from firstmove.solvers.sets.blockade import BlockadeWriter, TooLongError
from firstmove.solvers.sets.descent import NO_STOP
from firstmove.solvers.sets.frames import DEFENDING
from firstmove.solvers.sets.proof_numbers import ProofGraph
from firstmove.solvers.sets.searcher import ENDLESS, SetSearch, Spot, spot_of
from firstmove.solvers.sets.strategy import Guide, StrategyWriter
from firstmove.solvers.values import NEVER, NO_WIN, OPEN, UNKNOWN, WIN, Question

BRANCH_BYTES = 1_000  # to write a defence, or to check it
FIRST_SLICE = 100_000
# Exhaustive search settles most games within this. From then on, a small board's nodes go mostly
# to that and to widening, and a large one's to the graph.
EXHAUSTIVE_NODES, SMALL_CELLS = 8_000_000, 40


@dataclass
class Proof:
    """Lengths count the side's own moves."""

    verdict: str = OPEN
    at_least: int | None = 1  # by exhaustive search
    at_most: int | None = None  # by the certificate
    certificate: str | None = None
    nodes: int = 0
    is_draw: bool = False  # whether the certificate shows that too


def prove(rules: SetRules, side: int, budget: int, memory: int, *, defend_within: int = 0) -> Proof:
    """Within `budget` nodes and `memory` bytes, though a win, once found, is always written out.

    So is the defence, if it was found within so many nodes and fits the memory. If the other side
    has no win either, the certificate is of a draw.
    """
    attempt = _Attempt(rules, side, budget, memory)
    if (proof := attempt.run()).verdict != NO_WIN or proof.nodes > defend_within:
        return proof
    with suppress(TooLongError):
        defences = {SEATS[side]: attempt.defence()}
        proof.certificate = certificate_text(no_win_claim(rules, side), defences)
        if rules.is_race:
            rival = _Attempt(rules, 1 - side, budget - proof.nodes, memory)
            if rival.is_moot or rival.run().verdict == NO_WIN:
                defences[SEATS[1 - side]] = rival.defence()
                proof.certificate = certificate_text(draw_claim(rules), defences)
                proof.is_draw = True
    return proof


class _Attempt:
    def __init__(self, rules: SetRules, side: int, budget: int, memory: int) -> None:
        self.rules, self.side, self.budget, self._memory = rules, side, budget, memory
        self.search, self.start = SetSearch(rules, memory // 4), rules.engine([]).start
        self.spot, self.waits = spot_of(self.start, side)
        self.graph, self.proof = ProofGraph(self.search, memory - memory // 4), Proof()

    def run(self) -> Proof:
        proof, nodes = self.proof, FIRST_SLICE
        is_small = self.search.empty_cells(self.spot).bit_count() <= SMALL_CELLS
        while proof.verdict == OPEN and self.search.nodes < self.budget:
            least = min(nodes, max(EXHAUSTIVE_NODES, nodes // 16))
            rest = nodes - least
            self._deepen(least)
            if proof.verdict == OPEN:
                self._ask(ENDLESS, least + rest // 2 * is_small)
            if proof.verdict == OPEN and rest:
                self._widen(self._within(rest // (2 if is_small else 16)))
            left = self._within(rest // 16 if is_small else rest) if proof.verdict == OPEN else 0
            if left and self.graph.proves(self.spot, not self.waits, left):
                self._record_win(ENDLESS, self.graph.winning_move)
            nodes *= 4
        self._deepen(self.budget // 10)  # to close the gap between the two lengths
        proof.nodes = self.search.nodes
        return proof

    def _widen(self, nodes: int) -> None:
        search, opening = self.search, self.search.least_image(self.spot)[0]
        search.doing = "trying the best few moves;"
        if self.waits:
            move = widening.winning_move(search, opening, nodes, DEFENDING)
        else:
            move = widening.winning_opening(search, opening, nodes)

        def guide(spot: Spot) -> int | None:
            if spot == opening:
                return move
            found = widening.winning_move(search, spot, NO_STOP // 2)
            return search.winning_move(spot, ENDLESS, NO_STOP // 2) if found is None else found

        if move is not None:
            self._record_win(ENDLESS, guide)

    @property
    def is_moot(self) -> bool:
        """Whether it needs no defence: the side can't score, or its win could be stolen."""
        if self.rules.second_only_blocks:
            return self.side == SECOND
        return self.waits and not any(self.spot)

    def defence(self) -> Json:
        if self.is_moot:
            return {}
        writer = BlockadeWriter(self.search, self._memory // BRANCH_BYTES)
        return writer.write(self.spot, not self.waits, races=self.rules.is_race)

    def _within(self, nodes: int) -> int:
        return max(min(nodes, self.budget - self.search.nodes), 0)

    def _deepen(self, nodes: int) -> None:
        proof, stop = self.proof, self.search.nodes + nodes
        while proof.at_least and proof.at_least != proof.at_most:
            if not self._ask(proof.at_least, stop - self.search.nodes):
                return

    def _ask(self, moves: int, nodes: int) -> bool:
        """Whether these nodes were enough for an answer."""
        limit = 2 * moves - 1 + self.waits
        plies = self.search.ask(self.start, Question(self.side, limit, 0), self._within(nodes))
        if plies == NEVER:
            self.proof.verdict, self.proof.at_least = NO_WIN, None
        elif plies > limit:
            self.proof.at_least = moves + 1
        elif plies != UNKNOWN:
            self._record_win(moves, None)
        return plies != UNKNOWN

    def _record_win(self, horizon: int, guide: Guide | None) -> None:
        strategy, moves = StrategyWriter(self.search, guide).write(
            self.spot, not self.waits, horizon
        )
        self.proof.verdict, self.proof.at_most = WIN, moves
        self.proof.certificate = certificate_text(win_claim(self.rules, self.side, moves), strategy)
