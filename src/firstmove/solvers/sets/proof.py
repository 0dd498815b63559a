"""Can one side force a win, and in how many moves? A win comes with its certificate."""

from dataclasses import dataclass

from firstmove.games.sets import SetRules
from firstmove.solvers.certificates import certificate_text, win_claim
from firstmove.solvers.sets.proof_numbers import ProofGraph
from firstmove.solvers.sets.searcher import ENDLESS, SetSearch, spot_of
from firstmove.solvers.sets.strategy import StrategyWriter
from firstmove.solvers.values import NEVER, NO_WIN, OPEN, UNKNOWN, WIN, Question

FIRST_SLICE = 100_000
# Exhaustive search settles most games within this. From then on, the graph gets the most.
EXHAUSTIVE_NODES = 8_000_000


@dataclass
class Proof:
    """Lengths count the side's own moves."""

    verdict: str = OPEN
    at_least: int | None = 1  # by exhaustive search
    at_most: int | None = None  # by the certificate
    certificate: str | None = None
    nodes: int = 0


def prove(rules: SetRules, side: int, budget: int, memory: int) -> Proof:
    """Within `budget` nodes and `memory` bytes, though a win, once found, is always written out."""
    return _Attempt(rules, side, budget, memory).run()


class _Attempt:
    def __init__(self, rules: SetRules, side: int, budget: int, memory: int) -> None:
        self.rules, self.side, self.budget = rules, side, budget
        self.search, self.start = SetSearch(rules, memory // 4), rules.engine([]).start
        self.spot, self.waits = spot_of(self.start, side)
        self.graph, self.proof = ProofGraph(self.search, memory - memory // 4), Proof()

    def run(self) -> Proof:
        proof, nodes = self.proof, FIRST_SLICE
        while proof.verdict == OPEN and self.search.nodes < self.budget:
            exhaustive = min(nodes, max(EXHAUSTIVE_NODES, nodes // 16))
            self._deepen(exhaustive)
            if proof.verdict == OPEN:
                self._ask(ENDLESS, exhaustive)
            left = self._within(nodes - exhaustive) if proof.verdict == OPEN else 0
            if left and self.graph.proves(self.spot, not self.waits, left):
                self._record_win(ENDLESS, self.graph)
            nodes *= 4
        self._deepen(self.budget // 10)  # to close the gap between the two lengths
        proof.nodes = self.search.nodes
        return proof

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

    def _record_win(self, horizon: int, graph: ProofGraph | None) -> None:
        strategy, moves = StrategyWriter(self.search, graph).write(
            self.spot, not self.waits, horizon
        )
        self.proof.verdict, self.proof.at_most = WIN, moves
        self.proof.certificate = certificate_text(win_claim(self.rules, self.side, moves), strategy)
