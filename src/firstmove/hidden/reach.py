"""How often each situation arises under a strategy, and what it is then worth.

The tree is gone through a level at a time, in arrays of floats or of exact fractions alike.
"""

from typing import NamedTuple

import numpy as np

from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.hidden.mixed import MixedStrategy, Payoffs
from firstmove.hidden.replaying import situations_before
from firstmove.hidden.responses import best_response
from firstmove.hidden.tree import OVER, GameTree
from firstmove.jit.compile import Array

SLIP = 2**-40  # the chance of a move that the strategy never makes, when a seat is taken to slip


class SituationFigures(NamedTuple):
    """Arrays by situation. Exact numbers are FLINT's fractions."""

    arises: Array  # the chance that a game comes to it
    can_arise: Array  # whether that is above 0, however small a float would make it
    # First's mean payoff from there, given that the seat has played its way there. It means
    # nothing unless `has_value`: if the other seat never leads there, its cards cannot be guessed.
    values: Array
    has_value: Array


class _Level(NamedTuple):
    """The nodes of one depth that have moves, and their children."""

    parents: Array
    firsts: Array  # [parent]: where its children begin in `children`
    children: Array
    steps: Array  # [child]: the chance of the move to it


def turns_before(tree: GameTree) -> Array:
    """For each situation, how many turns its seat has had."""
    turns = [0] * tree.situations
    for situation, before in enumerate(situations_before(tree).tolist()):
        if before >= 0:
            turns[situation] = turns[before] + 1
    return np.array(turns, np.int64)


def ruled_out(tree: GameTree, strategy: MixedStrategy) -> Array:
    """For each situation, whether it follows a move that its own seat never makes."""
    before = situations_before(tree)
    has_before = before >= 0
    is_ruled_out: Array = has_before & (strategy.weights[tree.situation_after] == 0)
    while True:
        is_now = is_ruled_out | (has_before & is_ruled_out[before])
        if np.array_equal(is_now, is_ruled_out):
            return is_ruled_out
        is_ruled_out = is_now


def with_sound_asides(tree: GameTree, payoffs: Payoffs, strategy: MixedStrategy) -> MixedStrategy:
    """The same strategy, with a best response wherever a seat's own moves never take it.

    A solver may leave any move there, since none changes a result, and would have a reader fold
    the best hand. The response is to an opponent who very rarely slips, so that it is defined even
    where neither seat would go.
    """
    is_aside = ruled_out(tree, strategy)
    if not is_aside.any():
        return strategy
    slipping = MixedStrategy((strategy.chances(tree) / SLIP).astype(np.int64) + 1)
    weights = strategy.weights.copy()
    weights[np.repeat(is_aside, np.diff(tree.choices_from))] = 0
    for seat in range(tree.seats):
        response = best_response(tree, payoffs, slipping, seat, exactly=False)
        weights[response.choices[is_aside & (tree.situation_seats == seat)]] = 1
    return MixedStrategy(weights)


def reach_under(
    tree: GameTree, payoffs: Payoffs, strategy: MixedStrategy, *, exactly: bool
) -> SituationFigures:
    """Work out every situation's chance and value, when all seats follow a strategy."""
    levels = _levels(tree, strategy, exactly=exactly)
    worths = _node_values(tree, payoffs, levels, exactly=exactly)
    arises, weights, totals = np.zeros((3, tree.situations), worths.dtype)
    can_arise = np.zeros(tree.situations, bool)

    # These are by node of the current level. A seat's row of `by_others` leaves out its own moves.
    by_all = np.ones(1, worths.dtype)
    by_others = np.ones((tree.seats, 1), worths.dtype)
    is_possible = np.ones(1, bool)
    for level in levels:
        movers = tree.movers[level.parents]
        choosing = np.flatnonzero(movers != CHANCE_SEAT)
        nodes = level.parents[choosing]
        situations = tree.labels[nodes]
        led_there = by_others[movers[choosing], choosing]
        np.add.at(arises, situations, by_all[choosing])
        np.add.at(weights, situations, led_there)
        np.add.at(totals, situations, led_there * worths[nodes])
        can_arise[situations[is_possible[choosing]]] = True

        goes_on = tree.movers[level.children] != OVER
        above = np.repeat(np.arange(len(movers)), tree.child_counts[level.parents])[goes_on]
        steps = level.steps[goes_on]
        is_own = movers[above] == np.arange(tree.seats)[:, None]
        by_all = by_all[above] * steps
        by_others = by_others[:, above] * np.where(is_own, 1, steps)
        is_possible = is_possible[above] & (steps != 0)

    has_value = weights != 0
    return SituationFigures(arises, can_arise, totals / np.where(has_value, weights, 1), has_value)


def _levels(tree: GameTree, strategy: MixedStrategy, *, exactly: bool) -> list[_Level]:
    """The tree's levels, from the start down."""
    totals = np.add.reduceat(strategy.weights, tree.choices_from[:-1])
    by_choice = np.repeat(totals, np.diff(tree.choices_from))
    chances = _ratios(strategy.weights, by_choice, exactly=exactly)
    levels = []
    parents = np.flatnonzero(tree.child_counts[:1])
    while len(parents):
        counts = tree.child_counts[parents].astype(np.int64)
        firsts = np.cumsum(counts) - counts
        indexes = np.arange(counts.sum()) - np.repeat(firsts, counts)  # among their siblings
        children = np.repeat(tree.children_from[parents], counts) + indexes
        by_luck = np.repeat(tree.movers[parents] == CHANCE_SEAT, counts)
        weights = tree.weights[children].astype(np.int64)
        together = np.repeat(np.add.reduceat(weights, firsts), counts)
        situations = np.repeat(tree.labels[parents], counts)[~by_luck]
        steps = np.empty(len(children), chances.dtype)
        steps[by_luck] = _ratios(weights[by_luck], together[by_luck], exactly=exactly)
        steps[~by_luck] = chances[tree.choices_from[situations] + indexes[~by_luck]]
        levels.append(_Level(parents, firsts, children.astype(np.int32), steps))
        parents = children[tree.movers[children] != OVER]
    return levels


def _node_values(tree: GameTree, payoffs: Payoffs, levels: list[_Level], *, exactly: bool) -> Array:
    """First's mean payoff from each node."""
    by_ending = _ratios(payoffs.by_ending, np.array([payoffs.out_of]), exactly=exactly)
    worths = np.zeros(tree.nodes, by_ending.dtype)
    is_over = tree.movers == OVER
    worths[is_over] = by_ending[tree.labels[is_over]]
    for level in reversed(levels):
        worths[level.parents] = np.add.reduceat(level.steps * worths[level.children], level.firsts)
    return worths


def _ratios(above: Array, below: Array, *, exactly: bool) -> Array:
    """Whole numbers divided, as fractions or as floats."""
    if not exactly:
        return np.asarray(above / below, np.float64)
    from flint import fmpq  # slow to import

    return np.asarray(np.frompyfunc(fmpq, 2, 1)(above.astype(object), below.astype(object)))
