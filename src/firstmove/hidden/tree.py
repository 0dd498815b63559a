"""The tree of a game with a `view`: a node for every sequence of moves, with what its mover knows.

A graph will not do, since two ways to one position can leave a seat knowing different things.
games/own/views.py says what a situation and a choice are.
"""

import random
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from firstmove.basics.checkpoints import watcher
from firstmove.basics.errors import OutOfBudgetError, UserError
from firstmove.basics.sources import source_digest
from firstmove.games.base import Rules
from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.games.own.referee import MAX_PLIES, Referee, Status
from firstmove.games.own.views import NO_CHOICE as NO_CHOICE
from firstmove.games.own.views import Situations
from firstmove.games.own.walk import no_collecting
from firstmove.jit.compile import Array

OVER = -1  # in place of a mover, where the game has ended
MOST_NODES = 20_000_000
SIZING_PLIES = 20_000  # of random games, from which a tree's size is estimated
SIZING_GAMES = 2_000
SIZING_GROUPS = 5
FEW_GAMES = 100  # are enough, if they suggest no more nodes than this
SURELY_SMALL = 100_000
PLAINLY_OVER = 1.25  # times the limit. An estimate above this is not checked by a walk
CHECK_EVERY = 500  # of the nodes that have moves, one gets the slow checks
REMEMBERED = 200_000  # positions, whose moves need not be played again when they recur


class GameTree(NamedTuple):
    """Node 0 is the start. A node's children come after it, side by side, in their moves' order."""

    seats: int
    movers: Array  # [node]: a seat, CHANCE_SEAT, or OVER
    children_from: Array  # [node]
    child_counts: Array  # [node]
    weights: Array  # [node]: under chance, its weight against its siblings; otherwise 1
    labels: Array  # [node]: its situation if a seat moves, or its row of `scores` if it is OVER
    scores: Array  # [ending, seat]
    # All seats' situations share one numbering, in which each comes after those that lead to it.
    situation_seats: Array
    situation_after: Array  # [situation]: the seat's own choice before it, or NO_CHOICE
    situation_nodes: Array  # [situation]: one of its nodes, which may lie at different depths
    choices_from: Array  # [situation]: its first choice. One more entry closes the last one's

    @property
    def nodes(self) -> int:
        return len(self.movers)

    @property
    def situations(self) -> int:
        return len(self.situation_seats)

    @property
    def choices(self) -> int:
        return int(self.choices_from[-1])


class TreeSize(NamedTuple):
    """What some random games suggest of a game's tree."""

    nodes: int  # an estimate, which tends to be low for a lopsided tree
    is_endless: bool  # whether a position came round again, or a game passed the limit on plies


class EndlessError(UserError):
    """Play can go on for ever, so the game has no tree."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(
            f"{rules} has a view, and can go on for ever. It can be played, but to be solved it "
            "must always end: put a limit on its rounds."
        )


def tree_size(rules: Rules) -> TreeSize:
    """Estimate a tree's size in a moment, by Knuth's method (1975)."""
    return _size_of(rules.referee())


@lru_cache(maxsize=64)
def _size_of(referee: Referee) -> TreeSize:
    """Each random game guesses that every node at its depth has as many moves as it met there."""
    chooser = random.Random(0)
    guesses: list[int] = []
    plies = 0
    while len(guesses) < SIZING_GROUPS or (plies < SIZING_PLIES and len(guesses) < SIZING_GAMES):
        position = referee.start
        met = {position}
        width = nodes = 1
        status = referee.status(position)
        while status.scores is None:
            width *= len(status.moves)
            nodes += width
            position = referee.play(position, chooser.choice(status.moves))
            if position in met or len(met) > MAX_PLIES:
                return TreeSize(nodes, is_endless=True)
            met.add(position)
            status = referee.status(position)
        guesses.append(nodes)
        plies += len(met)
        if len(guesses) == FEW_GAMES and sum(guesses) <= FEW_GAMES * SURELY_SMALL:
            break
    # The middle of several means, so that one freak game cannot have a small tree refused.
    groups = [guesses[first::SIZING_GROUPS] for first in range(SIZING_GROUPS)]
    means = sorted(sum(group) // len(group) for group in groups)
    return TreeSize(means[SIZING_GROUPS // 2], is_endless=False)


def tree_of(rules: Rules, most: int = MOST_NODES) -> GameTree:
    """A game's tree. It raises `OutOfBudgetError` past `most` nodes, or `EndlessError`."""
    size = tree_size(rules)
    if size.is_endless:
        raise EndlessError(rules)
    tree = None
    if size.nodes <= PLAINLY_OVER * most:
        tree = _kept_tree(rules, rules.referee(), most)
    if tree is None:
        raise OutOfBudgetError(
            f"{rules} has more than {most:,} nodes in its tree, too many to list."
        )
    return tree


@lru_cache(maxsize=2)
def _kept_tree(rules: Rules, referee: Referee, most: int) -> GameTree | None:
    """The referee is in the cache's key, since the same rules may be read again after an edit."""

    def make() -> dict[str, Array]:
        with no_collecting():
            return _TreeWalk(rules).arrays(most) or {"too_large": np.ones(1)}

    arrays = rules.kept(f"tree-{most}-{source_digest(__name__)}", make)
    return None if "too_large" in arrays else GameTree(referee.seats, **arrays)


class _Brood(NamedTuple):
    """The children of one position, as they go into the tree's arrays."""

    movers: Sequence[int]
    labels: Sequence[int]
    weights: Sequence[int]
    unfinished: list[tuple[int, Any, Status]]  # each one's place among them, position and status


class _TreeWalk:
    """Lists a tree depth first, so that few positions are held at once."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._referee = rules.referee()
        self._situations = Situations(self._referee)
        self._ending_of: dict[tuple[int, ...], int] = {}  # by scores
        self._broods: dict[Any, _Brood] = {}  # by position
        self._held = 0  # the children that those have

    def _brood(self, position: Any, status: Status) -> _Brood:
        brood = self._broods.get(position)
        if brood:
            return brood
        referee, ending_of = self._referee, self._ending_of
        movers, labels, unfinished = [], [], []
        for index, move in enumerate(status.moves):
            child = referee.play(position, move)
            child_status = referee.status(child)
            if child_status.scores is None:
                movers.append(child_status.seat)
                labels.append(0)
                unfinished.append((index, child, child_status))
            else:
                movers.append(OVER)
                labels.append(ending_of.setdefault(child_status.scores, len(ending_of)))
        unfinished.reverse()  # so that the first comes off the stack first
        brood = _Brood(movers, labels, status.weights or [1] * len(movers), unfinished)
        self._held += len(movers)
        if self._held > REMEMBERED:
            self._broods.clear()
            self._held = 0
        self._broods[position] = brood
        return brood

    def arrays(self, most: int) -> dict[str, Array] | None:
        """The arrays of a `GameTree`, or None if it has more than `most` nodes."""
        referee, situations = self._referee, self._situations
        start = referee.status(referee.start)
        movers, labels, weights = array("b", [start.seat]), array("i", [0]), array("I", [1])
        parents, counts, situation_nodes = array("i"), array("i"), array("i")
        report = watcher().report
        # Each entry is a node, its position, status and depth, and each seat's latest choice.
        waiting = [(0, referee.start, start, 0, (NO_CHOICE,) * referee.seats)]
        while waiting:
            node, position, status, depth, latest = waiting.pop()
            if len(parents) % CHECK_EVERY == 0:
                report(lambda: f"Listing the game's tree: {len(movers):,} nodes so far.")
                referee.check_step(position, status, status.moves[-1])
            if depth >= MAX_PLIES:
                raise EndlessError(self._rules)
            try:
                brood = self._brood(position, status)
            except TypeError:
                referee.check_hashable("play", position)  # this says so in the user's terms
                raise
            first_child = len(movers)
            if first_child + len(brood.movers) > most:
                return None
            parents.append(node)
            counts.append(len(brood.movers))
            movers.extend(brood.movers)
            labels.extend(brood.labels)
            weights.extend(brood.weights)
            seat = status.seat
            if seat != CHANCE_SEAT:
                situation = labels[node] = situations.number(position, status, latest[seat])
                if situation == len(situation_nodes):
                    situation_nodes.append(node)
                first_choice = situations.choices_from[situation]
            for index, child, child_status in brood.unfinished:
                if seat != CHANCE_SEAT:
                    latest = (*latest[:seat], first_choice + index, *latest[seat + 1 :])
                waiting.append((first_child + index, child, child_status, depth + 1, latest))
        children_from, child_counts = np.zeros((2, len(movers)), np.int32)
        child_counts[parents] = counts
        children_from[parents] = 1 + np.cumsum(counts) - np.array(counts)
        return {
            "movers": np.array(movers),
            "children_from": children_from,
            "child_counts": child_counts,
            "weights": np.array(weights),
            "labels": np.array(labels),
            "scores": np.array(list(self._ending_of), np.int64),
            "situation_seats": np.array(situations.seats),
            "situation_after": np.array(situations.after),
            "situation_nodes": np.array(situation_nodes),
            "choices_from": np.array(situations.choices_from),
        }


def parents_in(tree: GameTree) -> Array:
    """Each node's parent. The start is its own."""
    with_children = np.flatnonzero(tree.child_counts).astype(np.int32)
    in_order = with_children[np.argsort(tree.children_from[with_children])]
    parents: Array = np.pad(np.repeat(in_order, tree.child_counts[in_order]), (1, 0))
    return parents


def moves_to(tree: GameTree, parents: Array, node: int) -> list[int]:
    """The numbers of the moves that lead from the start to a node."""
    moves = []
    while node:
        parent = int(parents[node])
        moves.append(node - int(tree.children_from[parent]))
        node = parent
    return moves[::-1]
