"""Asks predictable players for their favourite moves in every position, to give exact odds."""

from collections.abc import Sequence

import numpy as np

from firstmove.basics.errors import UserError
from firstmove.games.base import Rules
from firstmove.games.interface import Engine, has_chance, unpack, weights_at
from firstmove.games.outcomes import ONGOING
from firstmove.jit.compile import Array, kernel
from firstmove.players.base import Player, Turn, seated
from firstmove.players.random_play import Random
from firstmove.players.turns import new_turn
from firstmove.solvers.census import Habits
from firstmove.solvers.graph import Graph


def habits_of(players: Sequence[Player], rules: Rules, game: Engine) -> Habits | None:
    """Gives how these players and chance move, or None if every move is as likely as the next."""
    if all(player == Random() for player in players) and not has_chance(game):
        return None
    if rules.has_views and not all(isinstance(player, Random) for player in players):
        raise UserError(
            f"{rules} has a view, so a player's move depends on more than the position, and only "
            "random play can be counted. For other players, use match or grade."
        )
    players = seated(players)

    def favourites(graph: Graph) -> Array:
        """Gives a number for each edge: 1 for a player's favourite move, or chance's weight."""
        if has_chance(game):
            keys = np.repeat(graph.keys, np.diff(graph.edges_from))
            marked = weights_at(game, keys, graph.moves)
        else:
            marked = np.zeros(len(graph.moves), bool)
        whole_turn = new_turn(game)
        at_once = len(whole_turn.rows)
        for seat, player in enumerate(players):
            choose = player.chooser(rules, game)
            theirs = np.flatnonzero((graph.movers == seat) & (graph.outcomes == ONGOING))
            for first in range(0, len(theirs), at_once):
                indexes = theirs[first : first + at_once]
                turn = whole_turn._replace(rows=whole_turn.rows[: len(indexes)])
                _set_up(game, graph.keys[indexes], turn)
                choose(turn)
                _mark(graph, indexes, turn, marked)
        return marked

    error_rates = [player.error_fraction for player in players]
    return Habits(favourites, error_rates, all(player.is_symmetric for player in players))


@kernel
def _set_up(game: Engine, keys: Array, turn: Turn) -> None:
    """Fills the turn's rows with the positions that have these keys."""
    for row in turn.rows:
        unpack(game, keys[row], turn.positions[row])
        turn.counts[row] = 0


@kernel
def _mark(graph: Graph, indexes: Array, turn: Turn, marked: Array) -> None:
    """Marks the edges that are each row's favourites, or all of them if it has none."""
    for row in turn.rows:
        for edge in range(graph.edges_from[indexes[row]], graph.edges_from[indexes[row] + 1]):
            marked[edge] = not turn.counts[row]
            for choice in range(turn.counts[row]):
                marked[edge] |= turn.favourites[row, choice] == graph.moves[edge]
