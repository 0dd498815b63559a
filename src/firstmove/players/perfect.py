"""The best moves: from a table of the whole game if it fits, and else by searching."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from firstmove.basics.errors import UserError
from firstmove.games.base import Rules
from firstmove.games.interface import Engine, copy, legal_moves, mover, pack, play
from firstmove.jit.compile import Array, kernel
from firstmove.players.turn import Chooser, Turn
from firstmove.solvers.graph import Graph, TooLargeError, index_of, memory_for
from firstmove.solvers.prover import Prover
from firstmove.solvers.retrograde import ValueTable
from firstmove.solvers.solution import solver_engine, suits_a_table
from firstmove.solvers.values import OPEN, WIN

TABLE_POSITIONS = 5_000_000
NODES_PER_POSITION = 50_000_000
SEARCH_MEMORY = 128 << 20
REMEMBERED_POSITIONS = 200_000


@lru_cache(maxsize=1)  # both seats can share one
def chooser(rules: Rules) -> Chooser:
    game = solver_engine(rules)
    if suits_a_table(rules):
        try:
            table = ValueTable(game, TABLE_POSITIONS, memory_for(TABLE_POSITIONS))
        except TooLargeError:
            pass
        else:
            return partial(_choose_by_table, game, table.graph, table.scores, game.start.copy())
    return partial(_choose_by_search, _best_moves_by_search(rules, game))


@kernel
def _choose_by_table(game: Engine, graph: Graph, scores: Array, child: Array, turn: Turn) -> None:
    for row in turn.rows:
        position, moves = turn.positions[row], turn.favourites[row]
        sign, best, kept = 1 - 2 * mover(position), -WIN, 0
        for index in range(legal_moves(game, position, moves)):
            copy(game, position, child)
            play(game, child, moves[index])
            score = sign * scores[index_of(graph, pack(game, child))]
            if score > best:
                best, kept = score, 0
            if score == best:
                moves[kept] = moves[index]
                kept += 1
        turn.counts[row] = kept


def _best_moves_by_search(rules: Rules, game: Engine) -> Callable[[bytes], list[int]]:
    prover = Prover(game, NODES_PER_POSITION, SEARCH_MEMORY, is_race=rules.is_race, rules=rules)

    @lru_cache(maxsize=REMEMBERED_POSITIONS)
    def best_moves(words: bytes) -> list[int]:
        position = np.frombuffer(words, np.uint64).copy()
        prover.budget = prover.search.nodes + NODES_PER_POSITION
        value = prover.value(position)
        is_settled = value.outcome != OPEN and (value.plies or value.outcome == "draw")
        moves = prover.best_moves(position, value, every=True) if is_settled else None
        if moves is None:
            raise UserError(
                f"Perfect play in {rules} is open: a position took over "
                f"{NODES_PER_POSITION:,} nodes. Try mcts, or a smaller board."
            )
        return moves

    return best_moves


def _choose_by_search(best_moves: Callable[[bytes], list[int]], turn: Turn) -> None:
    for row in turn.rows:
        moves = best_moves(turn.positions[row].tobytes())
        turn.favourites[row, : len(moves)], turn.counts[row] = moves, len(moves)
