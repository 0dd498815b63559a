"""Values and best moves from a search, within one budget of nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from firstmove.games.base import Rules
from firstmove.games.grid import Symmetry
from firstmove.games.interface import Engine
from firstmove.games.outcomes import ONGOING, OUTCOMES
from firstmove.games.set_rules import SetRules
from firstmove.games.stepping import after, moves_in
from firstmove.jit.compile import Array
from firstmove.solvers.questions import NEVER, UNKNOWN, Question
from firstmove.solvers.search import Search
from firstmove.solvers.sets.searcher import SetSearch
from firstmove.solvers.values import OPEN, Value

FIRST_SLICE = 2_000


@dataclass
class Bounds:
    """The plies in which one side can force a win."""

    low: int = 1
    high: int = NEVER

    def learn(self, limit: int, answer: int) -> None:
        if answer > limit:
            self.low = max(self.low, answer)
        elif answer != UNKNOWN:
            self.high = min(self.high, answer)


class Prover:
    def __init__(
        self, game: Engine, budget: int, memory: int, *, is_race: bool, rules: Rules | None = None
    ) -> None:
        """In a race to make a set, it also looks for wins by threats alone.

        Given the rules, it takes the search of `solvers.sets` where that is worth compiling.
        """
        self.game, self.budget, self.is_race = game, budget, is_race
        self.search: Search | SetSearch
        if isinstance(rules, SetRules) and rules.is_provable and not (is_race and rules.is_keyed):
            self.search = SetSearch(rules, memory)
        else:
            self.search = Search(game, memory)
        self.safe_plies = 0  # of the latest value: neither side can force a win in so few

    def _slices(self) -> Iterator[int]:
        """Ever larger allowances. The table keeps what a question learnt before it ran out."""
        nodes = FIRST_SLICE
        while self.search.nodes < self.budget:
            yield nodes
            nodes *= 2

    def _ask(
        self, position: Array, question: Question, nodes: int, symmetries: Sequence[Symmetry] = ()
    ) -> int:
        nodes = min(nodes, self.budget - self.search.nodes)
        return self.search.ask(position, question, nodes, symmetries)

    def value(self, position: Array, symmetries: Sequence[Symmetry] = ()) -> Value:
        """Deepening finds short wins and a search to the end proves draws, so they take turns."""
        seat, longest = int(position[-1]), self.game.max_plies
        sides = {seat: Bounds(), 1 - seat: Bounds()}
        for nodes in self._slices():
            for attacker, bounds in sides.items():
                if sides[1 - attacker].high < NEVER:
                    continue
                stop = self.search.nodes + nodes
                while bounds.low < bounds.high and bounds.low <= longest:
                    question = Question(attacker, bounds.low, 0)
                    answer = self._ask(position, question, stop - self.search.nodes, symmetries)
                    bounds.learn(question.limit, answer)
                    if answer == UNKNOWN:
                        break
                if bounds.low < bounds.high == NEVER:
                    self._look_far(position, attacker, bounds, nodes, symmetries)
            if any(b.low >= b.high < NEVER for b in sides.values()):
                break
            if all(bounds.low > longest for bounds in sides.values()):
                break
        self.safe_plies = min(bounds.low for bounds in sides.values()) - 1
        for attacker, bounds in sides.items():
            if bounds.high < NEVER:
                return Value(OUTCOMES[attacker], bounds.high if bounds.low >= bounds.high else None)
        return Value("draw" if all(b.low == NEVER for b in sides.values()) else OPEN)

    def _look_far(
        self,
        position: Array,
        attacker: int,
        bounds: Bounds,
        nodes: int,
        symmetries: Sequence[Symmetry],
    ) -> None:
        longest = self.game.max_plies
        if self.is_race:
            answer = self._ask(position, Question(attacker, longest, 1), nodes // 4, symmetries)
            if answer != UNKNOWN and answer <= longest:
                bounds.learn(longest, answer)
                return
        bounds.learn(
            longest, self._ask(position, Question(attacker, longest, 0), nodes, symmetries)
        )

    def best_moves(self, position: Array, value: Value, *, every: bool) -> list[int] | None:
        """The moves that keep a position's known value, or just one. None if that is open."""
        seat, found = int(position[-1]), []
        children = {
            move: after(self.game, position, move) for move in moves_in(self.game, position)
        }
        for nodes in self._slices():
            for move, (child, outcome) in list(children.items()):
                keeps = self._keeps(value, seat, child, outcome, nodes // FIRST_SLICE * 16)
                if keeps is not None:
                    del children[move]
                if keeps:
                    found.append(move)
                if not children or (found and not every):
                    return sorted(found)
        return None

    def _keeps(
        self, value: Value, seat: int, child: Array, outcome: int, nodes: int
    ) -> bool | None:
        """Whether a move is a best one, or None if these nodes don't tell."""
        if outcome != ONGOING:
            return Value.of_ending(outcome).earlier() == value
        is_winning = value.outcome == OUTCOMES[seat]
        limit = self.game.max_plies
        if value.plies is not None:
            limit = value.plies - (1 if is_winning else 2)
        if limit < 1:
            return not is_winning
        answer = self._ask(child, Question(seat if is_winning else 1 - seat, limit, 0), nodes)
        return None if answer == UNKNOWN else (answer <= limit) == is_winning

    def best_line(self, position: Array, value: Value) -> list[int]:
        """As much of one as the budget allows. A win of unproved length has none."""
        line: list[int] = []
        outcome = ONGOING
        while outcome == ONGOING and (value.plies or value.outcome == "draw"):
            if len(line) == self.game.max_plies:
                break
            if not (moves := self.best_moves(position, value, every=False)):
                break
            position, outcome = after(self.game, position, moves[0])
            line, value = [*line, moves[0]], value.earlier(-1)
        return line
