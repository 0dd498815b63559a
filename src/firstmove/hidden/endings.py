"""The exact chance of each way that a hidden game can end, when every seat's mix is known."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from firstmove.basics.errors import OutOfBudgetError
from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.hidden.mixed import MixedStrategy
from firstmove.hidden.tree import OVER, GameTree
from firstmove.solvers.census import MOST_BITS


class SeatMix(NamedTuple):
    """How one seat plays: by its part of a strategy, or by its error rate, at random."""

    strategy: MixedStrategy
    error_rate: Fraction = Fraction()


class GameEnd(NamedTuple):
    """What is kept of how a game went."""

    opening: int
    plies: int
    scores: tuple[int, ...] | None  # None if it was cut short


class EndChances(NamedTuple):
    """For each end that can come up: the games that lead to it, and their chance."""

    games: Counter[GameEnd]
    chances: dict[GameEnd, Fraction]


def end_chances(
    tree: GameTree, mixes: Sequence[SeatMix], random_plies: int = 0, cap: int | None = None
) -> EndChances:
    """Follows every game that can happen. The seats take over after `random_plies`."""
    movers, labels = tree.movers.tolist(), tree.labels.tolist()
    children_from, child_counts = tree.children_from.tolist(), tree.child_counts.tolist()
    chance_weights = tree.weights.tolist()
    scores = list(map(tuple, tree.scores.tolist()))

    @cache
    def weights_in(seat: int, situation: int) -> list[int]:
        strategy, error_rate = mixes[seat]
        first, stop = tree.choices_from[situation : situation + 2]
        own = strategy.weights[first:stop].tolist()
        errors, out_of = error_rate.as_integer_ratio()
        if not errors:
            return list(own)
        at_random = errors * sum(own)
        return [(out_of - errors) * len(own) * weight + at_random for weight in own]

    games = Counter[GameEnd]()
    numerators = Counter[tuple[GameEnd, int]]()  # by denominator, since fractions are slow to add
    waiting = [(0, 0, 0, 1, 1)]  # a node, its opening and plies, and its chance's two parts
    while waiting:
        node, opening, plies, numerator, denominator = waiting.pop()
        mover, first_child = movers[node], children_from[node]
        if mover == OVER or plies == cap:
            end = GameEnd(opening, plies, scores[labels[node]] if mover == OVER else None)
            games[end] += 1
            numerators[end, denominator] += numerator
            continue
        if mover == CHANCE_SEAT or plies < random_plies:
            weights = chance_weights[first_child : first_child + child_counts[node]]
        else:
            weights = weights_in(mover, labels[node])
        denominator *= sum(weights)
        _check_size(denominator)
        waiting += [
            (
                first_child + move,
                opening if plies else move,
                plies + 1,
                numerator * part,
                denominator,
            )
            for move, part in enumerate(weights)
            if part
        ]
    return EndChances(games, _added_up(numerators))


def _added_up(numerators: Counter[tuple[GameEnd, int]]) -> dict[GameEnd, Fraction]:
    chances: dict[GameEnd, Fraction] = defaultdict(Fraction)
    for (end, denominator), numerator in numerators.items():
        chances[end] += Fraction(numerator, denominator)
        _check_size(chances[end].denominator)
    shared = 1  # any sum of the chances can be written over this
    for chance in chances.values():
        shared = math.lcm(shared, chance.denominator)
        _check_size(shared)
    return dict(chances)


def _check_size(denominator: int) -> None:
    if denominator.bit_length() > MOST_BITS:
        raise OutOfBudgetError("Its exact chances run to thousands of digits.")
