"""Finds again what a tree leaves out: each situation's view, and the names of its moves."""

from typing import Any, NamedTuple

import numpy as np

from firstmove.games.own.referee import Referee
from firstmove.games.own.walk import no_collecting
from firstmove.hidden.tree import NO_CHOICE, GameTree, parents_in
from firstmove.jit.compile import Array


class Sight(NamedTuple):
    """What a seat has before it in one situation."""

    view: Any
    moves: list[str]


def situations_before(tree: GameTree) -> Array:
    """For each situation, the one in which its seat last moved, or -1 at the seat's first turn."""
    before = np.searchsorted(tree.choices_from, tree.situation_after, side="right") - 1
    return np.where(tree.situation_after == NO_CHOICE, -1, before)


def sights_of(referee: Referee, tree: GameTree, situations: Array) -> dict[int, Sight]:
    """The sights of these situations and of all that lead to them. No move is played twice."""
    wanted = np.flatnonzero(_with_ancestors(situations, situations_before(tree)))
    nodes = tree.situation_nodes[wanted]
    situation_at = dict(zip(nodes.tolist(), wanted.tolist(), strict=True))
    is_on_the_way = _with_ancestors(nodes, parents_in(tree)).tobytes()
    children_from = tree.children_from.data  # quicker to index than the array
    sights = {}
    waiting = [(0, referee.start)] if situation_at else []
    with no_collecting():
        while waiting:
            node, position = waiting.pop()
            status = referee.status(position)
            if node in situation_at:
                view = referee.view(position, status.seat)
                sights[situation_at[node]] = Sight(view, referee.names(position, status.moves))
            for child, move in enumerate(status.moves, children_from[node]):
                if is_on_the_way[child]:
                    waiting.append((child, referee.play(position, move)))
    return sights


def _with_ancestors(members: Array, parents: Array) -> Array:
    """Marks these members of a forest, and all above them. A root's parent is itself, or -1."""
    is_marked = np.zeros(len(parents), bool)
    while len(members):
        is_marked[members] = True
        above = parents[members]
        members = np.unique(above[(above >= 0) & ~is_marked[above]])
    return is_marked
