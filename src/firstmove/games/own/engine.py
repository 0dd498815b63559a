"""A game whose positions are all listed, as an engine. A position is its index and its seat.

A move is numbered by its place among its own position's moves.
"""

from typing import NamedTuple

import numpy as np

from firstmove.games import interface
from firstmove.games.interface import implements, mover
from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.jit.bits import Bits
from firstmove.jit.compile import Array, as_index, as_int, kernel
from firstmove.jit.streams import Stream, below

INDEX_KEYS = np.arange(32, dtype=np.int64)[None]


class GraphGame(NamedTuple):
    start: Array
    moves: int
    max_plies: int
    key_symmetries: Array
    seats: int
    is_endless: int
    has_chance: int
    movers: Array  # by position, as are the next three
    outcomes: Array
    endings: Array  # a row of `scores`
    edges_from: Array  # where its moves begin in the next two
    targets: Array
    weights: Array  # only if it has chance
    scores: Array  # [ending, seat]

    @property
    def margins(self) -> Array:
        """By position; 0 where the game goes on."""
        margins: Array = (self.scores[:, 0] - self.scores[:, 1])[self.endings]
        return margins


@implements(interface.legal_moves, GraphGame)
def _legal_moves(game: GraphGame, position: Array, moves: Array) -> int:
    index = as_index(position[0])
    count: int = game.edges_from[index + 1] - game.edges_from[index]
    for move in range(count):
        moves[move] = move
    return count


@implements(interface.random_move, GraphGame)
def _random_move(game: GraphGame, position: Array, stream: Stream) -> tuple[Stream, int]:
    index = as_index(position[0])
    first, stop = game.edges_from[index], game.edges_from[as_index(index + 1)]
    if mover(position) != CHANCE_SEAT:
        return below(stream, stop - first)
    total = move = 0
    for edge in range(first, stop):
        total += game.weights[edge]
    stream, ticket = below(stream, total)
    while ticket >= game.weights[first + move]:
        ticket -= game.weights[first + move]
        move += 1
    return stream, move


@implements(interface.play, GraphGame)
def _play(game: GraphGame, position: Array, move: int) -> int:
    index = as_index(game.targets[as_index(game.edges_from[as_index(position[0])] + move)])
    position[0], position[1] = index, game.movers[index]
    return as_int(game.outcomes[index])


@implements(interface.ending, GraphGame)
def _ending(game: GraphGame, position: Array) -> int:
    return as_int(game.endings[position[0]])


@implements(interface.pack, GraphGame)
def _pack(game: GraphGame, position: Array) -> Bits:
    return position[0]


@implements(interface.unpack, GraphGame)
def _unpack(game: GraphGame, key: Bits, position: Array) -> None:
    position[0], position[1] = key, game.movers[key]


class Order(NamedTuple):
    positions: Array  # each after all that it leads to, but for those that lead back to it
    longest: int | None  # game, in plies; None if a position can recur


def from_the_ends(edges_from: Array, targets: Array) -> Order:
    order, stack, heights = np.zeros((3, len(edges_from) - 1), np.int32)
    heights[:] = _UNSEEN
    repeats = _descend(edges_from, targets, edges_from.copy(), stack, heights, order)
    return Order(order, None if repeats else int(heights[0]))


_UNSEEN, _ENTERED = -2, -1


@kernel
def _descend(
    edges_from: Array, targets: Array, next_edge: Array, stack: Array, heights: Array, order: Array
) -> bool:
    """Depth first, from position 0."""
    depth, done, repeats = 0, 0, False
    heights[0] = _ENTERED
    while depth >= 0:
        index = stack[depth]
        if next_edge[index] < edges_from[index + 1]:
            target = targets[next_edge[index]]
            next_edge[index] += 1
            repeats |= heights[target] == _ENTERED
            if heights[target] == _UNSEEN:
                depth += 1
                stack[depth], heights[target] = target, _ENTERED
        else:
            height = 0
            for edge in range(edges_from[index], edges_from[index + 1]):
                height = max(height, heights[targets[edge]] + 1)
            heights[index], order[done] = height, index
            depth, done = depth - 1, done + 1
    return repeats
