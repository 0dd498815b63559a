"""Finding out who wins a game in Python from the graph of its positions."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, cast

from firstmove.basics.checkpoints import watcher
from firstmove.basics.errors import OutOfBudgetError, UserError
from firstmove.games.graph import PositionGraph, SmallestGraph
from firstmove.games.outcomes import ONGOING
from firstmove.games.own.referee import Referee
from firstmove.jit.compile import Array, as_int, kernel
from firstmove.known.answer import Known, Method, Opening
from firstmove.known.budget import PLAYER_POSITIONS, QUICK_NODES
from firstmove.known.solver import Moves, PositionsToPlay, Solver, too_large_to_play
from firstmove.solvers.scored import BestPlay
from firstmove.solvers.values import Value, Worth

MOST_REPLIES = 10_000  # to all the openings together


class NumberedPosition(NamedTuple):
    """A position as the rules give it, and its number in the graph."""

    position: Any
    number: int


class GraphSolver(Solver):
    """Values every position, for any number of seats, and so is the perfect player."""

    def suits(self) -> bool:
        return self.rules.is_in_python

    def prepare(self) -> None:
        if self.budget.is_for_a_page and not self._is_worth_waiting_for():
            raise OutOfBudgetError("Its positions would take too long to list.")
        self._smallest  # noqa: B018

    def _is_worth_waiting_for(self) -> bool:
        """Whether the graph takes only seconds, or a result has shown that it is of fair size."""
        start = self.start
        if start and start.method is Method.COUNT and start.nodes <= PLAYER_POSITIONS:
            return True
        return self.rules.is_quickly_known and not self.rules.is_too_large

    @cached_property
    def _referee(self) -> Referee:
        return self.rules.referee()

    @cached_property
    def _smallest(self) -> SmallestGraph:
        smallest = self.rules.smallest_graph()
        if not smallest:
            raise too_large_to_play(self.rules)
        return smallest

    @cached_property
    def _best(self) -> BestPlay:
        graph = self._smallest.graph
        watcher().announce(f"Finding best play in {len(graph.movers):,} positions.")
        return BestPlay(graph)

    def answer(self) -> Known:
        start = NumberedPosition(self._referee.start, 0)
        try:
            worth = self._best.worth(start.number)
        except OutOfBudgetError as error:  # the bounds of its chances would not meet
            raise OutOfBudgetError(f"{self.rules}: {error}") from error
        except UserError as error:
            raise UserError(f"{self.rules}: {error}") from error
        graph = self._smallest.graph
        children = self._children(start)
        is_a_duel = graph.seats == 2 and not graph.has_chance
        has_replies = is_a_duel and len(children) * graph.moves <= MOST_REPLIES
        worths = self._worths_of_moves(start).items()
        openings = [
            Opening(move, name, move_worth, self._replies(child) if has_replies else {})
            for (move, move_worth), name, child in zip(
                worths, self._names(start), children, strict=True
            )
        ]
        return Known(
            self.rules,
            worth,
            Method.COUNT,
            nodes=len(graph.movers),
            line=[] if graph.has_chance else self._best_line(start),
            openings=openings,
            best_play=self._best,
            ties_matter=self._best.ties_matter,
        )

    def _worths_of_moves(self, node: NumberedPosition) -> dict[int, Worth]:
        """What each move is worth, by its number. Lengths count from before it."""
        status = self._referee.status(node.position)
        costs = self._referee.costs(node.position, status) or [1] * len(status.moves)
        return {
            move: self._best.worth(child.number).earlier(cost=cost)
            for move, child, cost in zip(
                self._numbers(node), self._children(node), costs, strict=True
            )
        }

    def _numbers(self, node: NumberedPosition) -> Sequence[int]:
        """The engine's number for each of a position's moves."""
        return self._referee.numbers(node.position, self._referee.status(node.position))

    def _replies(self, node: NumberedPosition) -> dict[str, Value]:
        """The value after each reply to an opening, in plies from the start."""
        values = (self._best.worth(child.number).value.earlier(2) for child in self._children(node))
        return dict(zip(self._names(node), values, strict=True))

    def _best_line(self, node: NumberedPosition) -> list[str]:
        """The first of the best moves at each ply, until the game ends or a position recurs."""
        line = []
        seen = set()
        outcomes = self._smallest.graph.outcomes
        while outcomes[node.number] == ONGOING and node.number not in seen:
            seen.add(node.number)
            move = self._best_moves_at(node)[0]
            line.append(self._names(node)[move])
            node = self._children(node)[move]
        return line

    def _names(self, node: NumberedPosition) -> list[str]:
        moves = self._referee.status(node.position).moves
        return [self._referee.name(node.position, move) for move in moves]

    def _child(self, node: NumberedPosition, number: int, move: Any) -> NumberedPosition:
        position = self._referee.play(node.position, move)
        return NumberedPosition(
            position, self._smallest.following(self._referee, node.number, number, position)
        )

    def _children(self, node: NumberedPosition) -> list[NumberedPosition]:
        moves = self._referee.status(node.position).moves
        return [self._child(node, number, move) for number, move in enumerate(moves)]

    def _node_after(self, moves: Moves) -> NumberedPosition:
        node = NumberedPosition(self._referee.start, 0)
        for move in moves:
            number = self._numbers(node).index(move)
            node = self._child(node, number, self._referee.status(node.position).moves[number])
        return node

    def _best_moves_at(self, node: NumberedPosition) -> list[int]:
        """The places of the best moves among a position's moves."""
        moves = self._referee.status(node.position).moves
        reached = [child.number for child in self._children(node)]
        return self._best_among(node, moves, reached)

    def _best_among(
        self, node: NumberedPosition, moves: Sequence[Any], reached: Sequence[int]
    ) -> list[int]:
        """The graph may hold only an image of a position, so moves are known by where they lead."""
        targets = self._best.best_targets(node.number)
        best = [place for place, target in enumerate(reached) if target in targets]
        is_hurried = self.rules.seats == 1 and self._referee.has_costs
        if not is_hurried or self._best.worth(node.number).length is None:
            return best
        # Two moves may lead to the same position at different costs.
        costs = {place: self._referee.cost(node.position, moves[place]) for place in best}
        least: dict[int, int] = {}
        for place, cost in costs.items():
            least[reached[place]] = min(cost, least.get(reached[place], cost))
        return [place for place in best if costs[place] == least[reached[place]]]

    @property
    def basis(self) -> str:
        return "exact" if self._best.worth(0).is_exact else "proved"

    @property
    def _last_ply(self) -> int | None:
        cap = self.rules.ply_cap
        return cap if cap is not None and cap < self._smallest.graph.max_plies else None

    def _uncut_move_worths(self, moves: Moves, nodes: int) -> dict[int, Worth]:
        return self._worths_of_moves(self._node_after(moves))

    def worth(self, moves: Moves, nodes: int = QUICK_NODES) -> Worth:
        return self._in_time(self._best.worth(self._node_after(moves).number), moves)

    def best_moves(self, moves: Moves) -> list[int]:
        if self._last_ply is None or self.rules.seats != 2:
            node = self._node_after(moves)
            numbers = self._numbers(node)
            return [numbers[place] for place in self._best_moves_at(node)]
        # The most points might come too late, so it plays for time.
        return super().best_moves(moves) if self.sure_seats(moves) else []

    def sure_seats(self, moves: Moves) -> list[int]:
        """Chances are those of a game that is played out, so not of one that may be cut short."""
        is_cut = self._last_ply is not None and self._smallest.graph.has_chance
        return [] if is_cut else list(range(self.rules.seats))

    def choose_for(self, block: PositionsToPlay) -> None:
        best = self._best_on_the_engine
        _choose(best.graph.edges_from, best.best_edges, block)

    @cached_property
    def _best_on_the_engine(self) -> BestPlay:
        """A match runs on the whole graph, in which no symmetric positions are merged."""
        return BestPlay(cast(PositionGraph, self.rules.engine()))

    def choose_in_python(self, position: Any, legal: Sequence[Any]) -> list[int]:
        """This serves a game that can be listed only up to symmetry."""
        indexes = self._smallest.by_key
        if not indexes:
            raise too_large_to_play(self.rules)
        referee = self._referee
        node = NumberedPosition(position, indexes[referee.key(position)])
        reached = [indexes[referee.key(referee.play(position, move))] for move in legal]
        return self._best_among(node, legal, reached)


@kernel
def _choose(edges_from: Array, is_best: Array, block: PositionsToPlay) -> None:
    """In each row, keep the moves whose edges are best."""
    for row in block.rows:
        index = as_int(block.positions[row, 0])
        kept = 0
        for edge in range(edges_from[index], edges_from[index + 1]):
            if is_best[edge]:
                block.favourites[row, kept] = edge - edges_from[index]
                kept += 1
        block.counts[row] = kept
