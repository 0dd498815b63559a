"""Mixed strategies on a game's tree, and what they play for."""

from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from firstmove.hidden.tree import GameTree
from firstmove.jit.compile import Array

PlaysFor = Literal["margin", "share"]


class Payoffs(NamedTuple):
    """What first gets at each ending, which second tries to keep low."""

    by_ending: Array  # whole numbers, to be divided by `out_of`
    out_of: int


def payoffs_in(tree: GameTree, plays_for: PlaysFor) -> Payoffs:
    """The payoffs of a game for two. A game for one pays its score, whatever is asked."""
    if tree.seats == 1:
        return Payoffs(tree.scores[:, 0].copy(), 1)
    margins = tree.scores[:, 0] - tree.scores[:, 1]
    return Payoffs(margins, 1) if plays_for == "margin" else Payoffs(np.sign(margins) + 1, 2)


class MixedStrategy(NamedTuple):
    """How often every seat makes each move. A choice's chance is its part of its situation's total.

    The weights are whole numbers, so the strategy that is played is the very one that was checked.
    """

    weights: Array  # [choice]: int64, or Python's own integers where they are large

    def chances(self, tree: GameTree) -> Array:
        """The chance of each choice, as a float."""
        if not tree.situations:
            return np.zeros(0)
        totals = np.add.reduceat(self.weights, tree.choices_from[:-1])
        by_choice = np.repeat(totals, np.diff(tree.choices_from))
        return np.asarray(self.weights / by_choice, np.float64)

    def fractions(self, tree: GameTree, situation: int) -> list[Fraction]:
        """The chance of each of one situation's moves."""
        first, stop = tree.choices_from[situation : situation + 2]
        weights = self.weights[first:stop].tolist()
        total = sum(weights)
        return [Fraction(weight, total) for weight in weights]


def even_strategy(tree: GameTree) -> MixedStrategy:
    """Random play."""
    return MixedStrategy(np.ones(tree.choices, np.int64))


Method = Literal["linear program", "regret", "best response"]


class Equilibrium(NamedTuple):
    """A strategy for each seat. First's is sure of `low` on average, and second's of `high`."""

    strategy: MixedStrategy
    low: Fraction
    high: Fraction
    method: Method
    iterations: int  # pivots of the linear program, or rounds of self-play

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    @property
    def value(self) -> Fraction:
        return (self.low + self.high) / 2

    @property
    def within(self) -> Fraction:
        return (self.high - self.low) / 2
