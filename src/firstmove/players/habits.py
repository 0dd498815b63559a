"""Players' favourites in every position of a game, from which exact odds follow."""

from collections.abc import Sequence

import numpy as np

from firstmove.games.base import Rules
from firstmove.games.interface import Engine, unpack
from firstmove.games.outcomes import ONGOING
from firstmove.jit.compile import Array, kernel
from firstmove.players.base import Player
from firstmove.players.turn import Turn, new_turn
from firstmove.solvers.census import Habits
from firstmove.solvers.graph import Graph


def habits_of(players: Sequence[Player], rules: Rules, game: Engine) -> Habits:
    def favourites(graph: Graph) -> Array:
        marked, block = np.zeros(len(graph.moves), bool), new_turn(game)
        for seat, player in enumerate(players):
            choose = player.chooser(rules, game)
            theirs = np.flatnonzero((graph.movers == seat) & (graph.outcomes == ONGOING))
            for first in range(0, len(theirs), len(block.rows)):
                indexes = theirs[first : first + len(block.rows)]
                turn = block._replace(rows=block.rows[: len(indexes)])
                _set_up(game, graph.keys[indexes], turn)
                choose(turn)
                _mark(graph, indexes, turn, marked)
        return marked

    rates = [player.slips for player in players]
    return Habits(favourites, rates, all(player.is_symmetric for player in players))


@kernel
def _set_up(game: Engine, keys: Array, turn: Turn) -> None:
    for row in turn.rows:
        unpack(game, keys[row], turn.positions[row])
        turn.counts[row] = 0


@kernel
def _mark(graph: Graph, indexes: Array, turn: Turn, marked: Array) -> None:
    for row in turn.rows:
        for edge in range(graph.edges_from[indexes[row]], graph.edges_from[indexes[row] + 1]):
            marked[edge] = not turn.counts[row]
            for choice in range(turn.counts[row]):
                marked[edge] |= turn.favourites[row, choice] == graph.moves[edge]
