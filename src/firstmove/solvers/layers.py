"""A game's positions, one ply at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from firstmove.games.interface import Engine, seats_of
from firstmove.games.outcomes import ONGOING
from firstmove.jit.compile import Array
from firstmove.solvers.graph import NO_LIMIT, Graph, TooLargeError, explore

BYTES_PER_EDGE = 32  # to hold a move in a layer, and to work with it


class Layer(NamedTuple):
    """The positions after one more ply, and the moves that lead to them."""

    branching: Array  # for each position of the layer before: its moves; 0 if it is final
    moves: Array  # all of those moves, position by position
    targets: Array  # for each of those moves: an index into the arrays below
    keys: Array
    outcomes: Array


class Step(NamedTuple):
    """A layer, and where it comes from in the graph."""

    layer: Layer
    parents: Array
    edges: Array | slice


def layers(game: Engine, budget: int) -> Iterator[Layer]:
    """The layers from ply 1 on, holding at most `budget` keys in all."""
    graph = explore(game, budget, by_symmetry=False)
    yield from (step.layer for step in unroll(game, graph, budget))


def unroll(game: Engine, graph: Graph, budget: int, memory: int = NO_LIMIT) -> Iterator[Step]:
    """A position is in the layer of each ply that can reach it. Play stops at `max_plies`."""
    parents, outcomes = np.zeros(1, np.int64), graph.outcomes[:1]
    widths, held = np.diff(graph.edges_from).astype(np.int32), 1
    for ply in range(1, game.max_plies + 1):
        if not (outcomes == ONGOING).any():
            return
        if (memory := memory - BYTES_PER_EDGE * int(widths[parents].sum())) < 0:
            raise TooLargeError("Its layers need too much memory.")
        edges = _edges_of(graph, parents, widths[parents])
        children, targets = _distinct(graph.targets[edges])
        if (held := held + len(children)) > budget:
            raise TooLargeError(f"It needs a table of more than {budget:,} positions.")
        outcomes = graph.outcomes[children]
        if ply == game.max_plies:
            outcomes[outcomes == ONGOING] = seats_of(game)
        found = graph.keys[children], outcomes
        yield Step(Layer(widths[parents], graph.moves[edges], targets, *found), parents, edges)
        parents = children


def _edges_of(graph: Graph, parents: Array, widths: Array) -> Array | slice:
    if parents[-1] - parents[0] == len(parents) - 1:
        return slice(graph.edges_from[parents[0]], graph.edges_from[parents[-1] + 1])
    offsets = graph.edges_from[parents] - (np.cumsum(widths) - widths)
    edges: Array = np.repeat(offsets, widths) + np.arange(widths.sum())
    return edges


def _distinct(indexes: Array) -> tuple[Array, Array]:
    """As `np.unique` with its inverse, but without sorting."""
    least = indexes.min()
    present = np.zeros(indexes.max() - least + 1, bool)
    present[indexes - least] = True
    ranks = np.cumsum(present, dtype=np.int32) - np.int32(1)
    return np.flatnonzero(present) + least, ranks[indexes - least]
