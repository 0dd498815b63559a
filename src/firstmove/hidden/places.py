"""Finds the user's own position for a situation of the tree, and the turns that led to it."""

from typing import Any, NamedTuple

import numpy as np

from firstmove.games.own.referee import Referee, Status
from firstmove.hidden.tree import NO_CHOICE, GameTree, moves_to, parents_in

MOST_KEPT = 200_000  # positions, so that neighbouring situations need not be played from the start


class SeatsTurn(NamedTuple):
    """One of the positions of a situation, with what its seat sees there."""

    position: Any
    status: Status
    view: Any


class SituationFinder:
    """Plays the moves that lead to a situation."""

    def __init__(self, referee: Referee, tree: GameTree) -> None:
        self._referee = referee
        self._tree = tree
        self._parents = parents_in(tree)
        self._kept: dict[int, tuple[Any, Status]] = {}  # by node

    def moves_to(self, situation: int) -> list[int]:
        return moves_to(self._tree, self._parents, int(self._tree.situation_nodes[situation]))

    def turn_in(self, situation: int) -> SeatsTurn:
        referee, kept = self._referee, self._kept
        if not 0 < len(kept) < MOST_KEPT:
            kept.clear()
            kept[0] = referee.start, referee.status(referee.start)
        node = int(self._tree.situation_nodes[situation])
        unplayed = []
        while node not in kept:
            unplayed.append(node)
            node = int(self._parents[node])
        position, status = kept[node]
        for child in reversed(unplayed):
            move = status.moves[child - int(self._tree.children_from[node])]
            position = referee.play(position, move)
            status = referee.status(position)
            kept[child] = position, status
            node = child
        return SeatsTurn(position, status, referee.view(position, status.seat))

    def earlier_turns(self, situation: int) -> list[tuple[SeatsTurn, int]]:
        """Gives each earlier turn of the same seat, in order, with the index of its move."""
        tree = self._tree
        turns = []
        choice = tree.situation_after[situation]
        while choice != NO_CHOICE:
            situation = int(np.searchsorted(tree.choices_from, choice, side="right")) - 1
            turns.append((self.turn_in(situation), int(choice - tree.choices_from[situation])))
            choice = tree.situation_after[situation]
        return turns[::-1]
