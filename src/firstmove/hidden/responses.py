"""Best responses on a game's tree. They vouch for the solver, and so share no code with it.

A seat forgets nothing, so each ending lies below one latest choice of that seat. A pass down the
tree credits each ending to that choice, weighted by how likely chance and the others are to lead
there. A pass back through the seat's situations then picks the best choice in each, and credits it
to the choice before. Neither pass minds at what depths a situation's nodes lie.

Every value is first's: first responds by raising it, and any other seat by lowering it.
"""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from firstmove.games.outcomes import CHANCE_SEAT, FIRST
from firstmove.hidden.mixed import MixedStrategy, Payoffs
from firstmove.hidden.tree import NO_CHOICE, OVER, GameTree
from firstmove.jit.compile import Array, kernel

NOBODY = -2  # in place of the seat that responds, when all follow the strategy
ROUNDING = Fraction(1, 2**53)  # the largest relative error of one operation on floats
ROUNDINGS_A_NODE = 8  # more than any ending's term meets. See `rounding_bound`


class ResponseValue(NamedTuple):
    """Bounds on what first gets when one seat responds best. They are equal if it is exact."""

    low: Fraction
    high: Fraction
    choices: Array  # [situation]: the responder's best choice, or NO_CHOICE in another seat's


class ChoiceWorths(NamedTuple):
    """What one seat's choices bring first, in floats, and in the units of the endings' payoffs."""

    total: float  # in the whole game
    # [choice]: the mean payoff after it, times the chance that the others lead to its situation.
    by_choice: Array


def best_response(
    tree: GameTree, payoffs: Payoffs, strategy: MixedStrategy, seat: int, *, exactly: bool
) -> ResponseValue:
    """Gives a seat's best response to the others' part of a strategy. A tie goes to the earlier."""
    strategy = _checked(tree, strategy)
    if exactly:
        value, choices = _exact_response(tree, payoffs, strategy, seat)
        return ResponseValue(value, value, choices)
    worths, choices = responding(tree, payoffs.by_ending, strategy.chances(tree), seat)
    value = Fraction(worths.total) / payoffs.out_of
    bound = rounding_bound(tree, payoffs)
    return ResponseValue(value - bound, value + bound, choices)


def mean_payoff(
    tree: GameTree, payoffs: Payoffs, strategy: MixedStrategy, *, exactly: bool
) -> tuple[Fraction, Fraction]:
    """Gives bounds on first's mean payoff when every seat follows the strategy."""
    low, high, _ = best_response(tree, payoffs, strategy, NOBODY, exactly=exactly)
    return low, high


def choice_values(tree: GameTree, payoffs: Payoffs, strategy: MixedStrategy) -> Array:
    """Gives first's mean payoff after each choice, when all follow the strategy from there on.

    It is nan in a situation to which the other seats never lead.
    """
    chances = _checked(tree, strategy).chances(tree)
    choice_seats = np.repeat(tree.situation_seats, np.diff(tree.choices_from))
    values = np.full(tree.choices, np.nan)
    for seat in range(tree.seats):
        worths = following(tree, payoffs.by_ending, chances, seat).by_choice
        reaches = following(tree, np.ones(len(tree.scores)), chances, seat).by_choice
        is_met = (choice_seats == seat) & (reaches > 0)
        values[is_met] = worths[is_met] / reaches[is_met] / payoffs.out_of
    return values


def rounding_bound(tree: GameTree, payoffs: Payoffs) -> Fraction:
    """Gives the most by which a value that was worked out in floats can be wrong.

    A pure response's value is a sum with one term for each ending. A term is rounded at most four
    times for each node above it (a weight, a total, their quotient and a product), twice for its
    payoff, and once for each ending and each situation that is added in. After k roundings of size
    u it is off by at most ku / (1 - ku) of itself (Higham 2002, lemma 3.1), and the terms' sizes
    add up to no more than the largest payoff. Rounded addition keeps order, so the value found is
    the best of all pure responses' rounded values, and is as near to the best of their true ones.
    The roundings to spare cover underflow many times over.
    """
    largest = max(abs(int(payoffs.by_ending.max())), abs(int(payoffs.by_ending.min())))
    drift = ROUNDINGS_A_NODE * tree.nodes * ROUNDING
    return 2 * drift * largest / payoffs.out_of  # doubling stands for dividing by 1 - ku


def _checked(tree: GameTree, strategy: MixedStrategy) -> MixedStrategy:
    """Makes sure that the weights are a strategy, in a type in which their totals fit."""
    weights = strategy.weights
    if len(weights) != tree.choices or weights.dtype.kind not in "iuO" or (weights < 0).any():
        raise ValueError("A strategy needs a whole number, 0 or more, for each choice.")
    if not tree.situations:
        return strategy
    if int(weights.max()) * int(np.diff(tree.choices_from).max()) >= 2**63:
        weights = weights.astype(object)
    if not np.add.reduceat(weights, tree.choices_from[:-1]).all():
        raise ValueError("A strategy needs some weight in each situation.")
    return MixedStrategy(weights)


def responding(
    tree: GameTree, by_ending: Array, chances: Array, seat: int
) -> tuple[ChoiceWorths, Array]:
    """Gives the worths when a seat makes its best choices, and those choices by situation."""
    worths = _credited(tree, by_ending, chances, seat)
    choices = np.full(tree.situations, NO_CHOICE, np.int64)
    _pick_best(tree, seat, worths, choices)
    return ChoiceWorths(float(worths[NO_CHOICE]), worths[:-1]), choices


def following(tree: GameTree, by_ending: Array, chances: Array, seat: int) -> ChoiceWorths:
    """Gives the worths of a seat's choices when it too keeps to the chances afterwards."""
    worths = _credited(tree, by_ending, chances, seat)
    _take_means(tree, seat, chances, worths)
    return ChoiceWorths(float(worths[NO_CHOICE]), worths[:-1])


class _Descent(NamedTuple):
    """What the pass down the tree fills in."""

    reaches: Array  # [node]: how likely chance and the other seats are to lead there
    latest: Array  # [node]: the seat's latest choice above it
    worths: Array  # [choice], and a last entry for NO_CHOICE


def _credited(tree: GameTree, by_ending: Array, chances: Array, seat: int) -> Array:
    """Gives what each choice brings from the endings that come before the seat's next turn."""
    descent = _Descent(
        np.zeros(tree.nodes), np.empty(tree.nodes, np.int32), np.zeros(tree.choices + 1)
    )
    _descend(tree, np.asarray(by_ending, np.float64), chances, seat, descent)
    return descent.worths


@kernel
def _descend(
    tree: GameTree, by_ending: Array, chances: Array, seat: int, descent: _Descent
) -> None:
    reaches, latest, worths = descent
    reaches[0] = 1.0
    latest[0] = NO_CHOICE
    for node in range(len(tree.movers)):
        reach = reaches[node]
        if reach == 0.0:
            continue
        mover = tree.movers[node]
        if mover == OVER:
            worths[latest[node]] += reach * by_ending[tree.labels[node]]
            continue
        first_child = tree.children_from[node]
        children = range(first_child, first_child + tree.child_counts[node])
        if mover == CHANCE_SEAT:
            total = 0
            for child in children:
                total += tree.weights[child]
            for child in children:
                reaches[child] = reach * (tree.weights[child] / total)
                latest[child] = latest[node]
            continue
        for child in children:
            choice = tree.choices_from[tree.labels[node]] + child - first_child
            reaches[child] = reach if mover == seat else reach * chances[choice]
            latest[child] = choice if mover == seat else latest[node]


@kernel
def _pick_best(tree: GameTree, seat: int, worths: Array, choices: Array) -> None:
    sign = 1.0 if seat == FIRST else -1.0
    for situation in range(len(choices) - 1, -1, -1):
        if tree.situation_seats[situation] != seat:
            continue
        best = tree.choices_from[situation]
        for choice in range(best + 1, tree.choices_from[situation + 1]):
            if sign * worths[choice] > sign * worths[best]:
                best = choice
        choices[situation] = best
        worths[tree.situation_after[situation]] += worths[best]


@kernel
def _take_means(tree: GameTree, seat: int, chances: Array, worths: Array) -> None:
    for situation in range(len(tree.situation_seats) - 1, -1, -1):
        if tree.situation_seats[situation] != seat:
            continue
        for choice in range(tree.choices_from[situation], tree.choices_from[situation + 1]):
            worths[tree.situation_after[situation]] += chances[choice] * worths[choice]


def _exact_response(
    tree: GameTree, payoffs: Payoffs, strategy: MixedStrategy, seat: int
) -> tuple[Fraction, Array]:
    """Makes the same two passes in fractions. It skips what the others never lead to."""
    from flint import fmpq

    movers, labels = tree.movers.tolist(), tree.labels.tolist()
    children_from, child_counts = tree.children_from.tolist(), tree.child_counts.tolist()
    chance_weights, choice_weights = tree.weights.tolist(), strategy.weights.tolist()
    choices_from, by_ending = tree.choices_from.tolist(), payoffs.by_ending.tolist()

    # To reduce a long fraction is slow, so terms are first added up by choice and denominator.
    numerators: dict[tuple[int, int], int] = defaultdict(int)
    waiting = [(0, 1, 1, NO_CHOICE)]  # a node, its reach in two parts, and the seat's latest choice
    while waiting:
        node, ways, out_of, latest = waiting.pop()
        mover = movers[node]
        if mover == OVER:
            numerators[latest, out_of] += ways * by_ending[labels[node]]
            continue
        first_child, count = children_from[node], child_counts[node]
        if mover == CHANCE_SEAT:
            weights = chance_weights[first_child : first_child + count]
        else:
            first_choice = choices_from[labels[node]]
            weights = choice_weights[first_choice : first_choice + count]
        if mover == seat:
            for move in range(count):
                waiting.append((first_child + move, ways, out_of, first_choice + move))
            continue
        out_of *= sum(weights)
        for child, weight in enumerate(weights, first_child):
            if weight:
                waiting.append((child, ways * weight, out_of, latest))

    worths = [fmpq(0)] * (tree.choices + 1)  # the last is for NO_CHOICE
    for (latest, out_of), numerator in numerators.items():
        worths[latest] += fmpq(numerator, out_of)
    pick = max if seat == FIRST else min
    situation_after = tree.situation_after.tolist()
    choices = np.full(tree.situations, NO_CHOICE, np.int64)
    for situation in np.flatnonzero(tree.situation_seats == seat)[::-1].tolist():
        best = pick(range(*choices_from[situation : situation + 2]), key=worths.__getitem__)
        choices[situation] = best
        worths[situation_after[situation]] += worths[best]
    total = worths[NO_CHOICE]
    return Fraction(int(total.p), int(total.q) * payoffs.out_of), choices
