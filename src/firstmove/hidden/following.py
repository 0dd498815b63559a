"""Plays a mixed strategy: it follows a game along the tree, and draws a move for its situation.

The node is found from all the moves so far, but only its situation is looked at. So a move depends
on nothing that its seat cannot see.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstmove.hidden.mixed import MixedStrategy
from firstmove.hidden.tree import GameTree
from firstmove.jit.compile import Array, as_int, kernel
from firstmove.jit.streams import Draws, below

TICKETS = 2**31  # shared among a situation's moves, so each chance is right to one part in this


class Lottery(NamedTuple):
    """A strategy in whole numbers that a stream can draw from, with the tree that it needs."""

    children_from: Array  # [node]
    labels: Array  # [node]
    choices_from: Array  # [situation]
    tickets: Array  # [choice]: those that it and all earlier choices hold, after a leading 0


class GamesSoFar(NamedTuple):
    """Some games in which a seat is to move, with a row for each."""

    rows: Array
    history: Array  # [ply, row]
    streams: Array


def lottery_of(tree: GameTree, strategy: MixedStrategy) -> Lottery:
    """Gives each choice its part of the tickets. One that is never made gets none."""
    tickets = np.rint(strategy.chances(tree) * TICKETS).astype(np.int64)
    return Lottery(
        tree.children_from, tree.labels, tree.choices_from, np.pad(np.cumsum(tickets), (1, 0))
    )


@kernel
def draw_moves(lottery: Lottery, games: GamesSoFar, moves: Array) -> None:
    """Draws the next move of each game into `moves[row, 0]`."""
    for row in games.rows:
        node = 0
        for ply in range(len(games.history)):
            node = as_int(lottery.children_from[node] + games.history[ply, row])
        first = lottery.choices_from[lottery.labels[node]]
        stop = lottery.choices_from[lottery.labels[node] + 1]
        stream, ticket = below(games.streams[row], lottery.tickets[stop] - lottery.tickets[first])
        move = 0
        while lottery.tickets[first + move + 1] <= lottery.tickets[first] + ticket:
            move += 1
        moves[row, 0] = move
        games.streams[row] = stream


def draw_move(lottery: Lottery, history: Sequence[int], draws: Draws) -> int:
    """Draws the very move that `draw_moves` would, for one game in Python."""
    node = 0
    for move in history:
        node = int(lottery.children_from[node]) + move
    situation = lottery.labels[node]
    first, stop = lottery.choices_from[situation : situation + 2]
    tickets = lottery.tickets[first : stop + 1]
    ticket = tickets[0] + draws.below(int(tickets[-1] - tickets[0]))
    return int(np.searchsorted(tickets, ticket, side="right")) - 1
