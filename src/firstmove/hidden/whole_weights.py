"""Turning plans into the whole weights of a strategy that can be played, read and checked."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from firstmove.hidden.mixed import MixedStrategy
from firstmove.hidden.sequence_form import SequenceForm, Sequences
from firstmove.jit.compile import Array

WHOLE = 10**12  # the total weight of a situation whose chances are not exact
SLIP = 2.0**-30  # how much the other's mistakes count, beside its strategy
SAFE_TOTAL = 2**53  # up to here a total is exact as a float too


def _chances(sequences: Sequences, plan: Array, least: float) -> Array:
    """Each choice's chance in its situation, once those of `least` or under are dropped."""
    chances = np.ones(sequences.size)
    chances[1:] = np.maximum(plan[1:], 0)
    for cut in (0, least):
        chances[chances <= cut] = 0
        totals = sequences.spread(sequences.totals(chances))
        chances[1:] /= np.where(totals > 0, totals, 1)
    return chances


def rounded(sequences: Sequences, plan: Array, least: float = 0) -> Array:
    """Weights that are as near to a plan as `WHOLE` allows, with no chance of `least` or under."""
    weights: Array = np.rint(_chances(sequences, plan, least) * WHOLE).astype(np.int64)
    return weights


def simple(sequences: Sequences, plan: Array, within: float, most: int) -> Array | None:
    """Weights near a plan that add up to `most` or less in each situation, if there are such."""
    chances = _chances(sequences, plan, within)
    weights = np.zeros(sequences.size, np.int64)
    situations = np.append(0, sequences.spread(np.arange(1, len(sequences.after) + 1)))
    left = np.flatnonzero(chances)
    for total in range(1, most + 1):
        scaled = chances[left] * total
        nearest = np.rint(scaled)
        misses = situations[left[np.abs(scaled - nearest) > within * total]]
        fits = ~np.isin(situations[left], misses)
        weights[left[fits]] = nearest[fits]
        left = left[~fits]
        if not len(left):
            return weights
    return None


def from_fractions(sequences: Sequences, plan: list[Any]) -> Array:
    """The weights, in lowest terms, of a plan in FLINT's fractions."""
    weights = [1]
    for first, stop in pairwise(sequences.starts.tolist()):
        total = sum(plan[first:stop])
        chances = [chance / total if total else chance for chance in plan[first:stop]]
        whole = math.lcm(*(int(chance.denominator) for chance in chances))
        weights += [int((chance * whole).numerator) for chance in chances]
    return np.array(weights, object)


def plans_of(form: SequenceForm, by_seat: list[Array]) -> list[Array]:
    """The plans that both seats' weights give, however large those are."""
    plans = []
    for side, weights in zip(form.sides, by_seat, strict=True):
        totals = np.maximum(side.own.spread(side.own.totals(weights)), 1)
        plans.append(side.own.plan(np.append(1, weights[1:] / totals)))
    return plans


def completed(form: SequenceForm, by_seat: list[Array]) -> MixedStrategy:
    """One strategy from both seats' weights, with good play where a seat's own plan never leads.

    There the seat makes the best reply to the other's strategy, or else to random play. That cannot
    change what the plan is sure of.
    """
    plans = plans_of(form, by_seat)
    is_large = any(
        side.own.totals(weights).max(initial=0) > SAFE_TOTAL
        for side, weights in zip(form.sides, by_seat, strict=True)
    )
    by_choice = np.zeros(form.sequences - 2, object if is_large else np.int64)
    for side, given, other_plan in zip(form.sides, by_seat, reversed(plans), strict=True):
        own, weights = side.own, given.copy()
        is_astray = (own.plan(weights > 0)[own.after] == 0) | (own.totals(weights) == 0)
        _, best = side.best_reply(other_plan + SLIP * side.other.even_plan())
        weights[1:][own.spread(is_astray)] = 0
        weights[best[is_astray]] = 1
        by_choice[own.choices] = weights[1:]
    return MixedStrategy(by_choice)
