"""The exact plan at a corner that was found in floats, from the equations that hold there.

Nothing here is trusted: a wrong guess at which equations hold only fails the check that follows.
"""

import heapq
from collections import defaultdict
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.hidden.linear_program import TINY, Corner
from firstmove.hidden.mixed import Payoffs
from firstmove.hidden.sequence_form import SeatsForm, SequenceForm, paths_in
from firstmove.hidden.tree import OVER, GameTree
from firstmove.jit.compile import Array

CHEAP_STEP = 400  # products. An unknown that takes more to remove is left for FLINT's matrix
MOST_IN_MATRIX = 250_000  # entries
ONE = -1  # stands for the number 1 among the unknowns

Terms = dict[int, Any]  # a factor for each unknown; as an equation, their sum is zero
ExactPayoffs = dict[tuple[int, int], Any]  # by first's sequence and second's


def exact_payoffs(tree: GameTree, form: SequenceForm, by_ending: Array) -> ExactPayoffs:
    """The matrix in fractions, for these whole payoffs, divided by the form's scale."""
    first = form.sides[0]
    paths = paths_in(tree, (first.own, first.other))
    firsts, seconds = paths.firsts.data, paths.seconds.data  # these are quick to index
    labels, amounts = tree.labels.tolist(), by_ending.tolist()
    children_from, child_counts = tree.children_from.tolist(), tree.child_counts.tolist()
    chances = [fmpq(1, form.scale)] * tree.nodes
    matrix: ExactPayoffs = defaultdict(fmpq)
    for node, mover in enumerate(tree.movers.tolist()):
        if mover == OVER:
            if amounts[labels[node]]:
                matrix[firsts[node], seconds[node]] += chances[node] * amounts[labels[node]]
            continue
        children = slice(children_from[node], children_from[node] + child_counts[node])
        if mover == CHANCE_SEAT:
            weights = tree.weights[children].tolist()
            part = chances[node] / sum(weights)
            by_weight = {weight: part * weight for weight in set(weights)}
            chances[children] = [by_weight[weight] for weight in weights]
        else:
            chances[children] = [chances[node]] * child_counts[node]
    return matrix


def sides_payoffs(tree: GameTree, form: SequenceForm, payoffs: Payoffs) -> list[ExactPayoffs]:
    """Each side's own matrix, in fractions."""
    first = exact_payoffs(tree, form, payoffs.by_ending - form.usual)
    return [first, {(column, row): -entry for (row, column), entry in first.items()}]


def flow_terms(side: SeatsForm) -> list[Terms]:
    """The sums that are zero in a plan: each situation's sequences, less the one before it."""
    starts = side.own.starts.tolist()
    flows = [{0: fmpq(1), ONE: fmpq(-1)}]
    for situation, before in enumerate(side.own.after.tolist()):
        sequences = range(starts[situation], starts[situation + 1])
        flows.append(dict.fromkeys(sequences, fmpq(1)) | {before: fmpq(-1)})
    return flows


def slack_terms(side: SeatsForm, payoffs: ExactPayoffs) -> list[Terms]:
    """The slack of each of the other's sequences. The floors are numbered after the plan."""
    first_floor, other = side.own.size, side.other
    floors = other.spread(np.arange(len(other.after)) + first_floor + 1).tolist()
    slacks = [{floor: fmpq(-1)} for floor in [first_floor, *floors]]
    for floor, before in enumerate(other.after.tolist(), first_floor + 1):
        slacks[before][floor] = fmpq(1)
    for (own_sequence, other_sequence), entry in payoffs.items():
        if entry:
            slacks[other_sequence][own_sequence] = entry
    return slacks


def add_multiple(terms: Terms, factor: Any, others: Terms) -> None:
    """Add a multiple of some terms to others, in place, and drop those that cancel."""
    for unknown, other in others.items():
        total = terms.get(unknown, 0) + factor * other
        if total:
            terms[unknown] = total
        else:
            del terms[unknown]


def _eliminate(equations: dict[int, Terms]) -> list[tuple[int, Terms]]:
    """Take out the unknowns that are cheap to, and give each in terms of later ones."""
    holding = defaultdict(set)  # by unknown: the equations that have it
    for number, terms in equations.items():
        for unknown in terms:
            holding[unknown].add(number)
    shortest = sorted((len(terms), number) for number, terms in equations.items())
    steps = []
    while shortest:
        length, number = heapq.heappop(shortest)
        if number not in equations or length != len(equations[number]):
            continue  # it has changed since
        terms = equations[number]
        unknowns = [unknown for unknown in terms if unknown != ONE]
        if not unknowns:
            del equations[number]
            continue
        pivot = min(unknowns, key=lambda unknown: len(holding[unknown]))
        if length > 2 and (length - 2) * (len(holding[pivot]) - 2) > CHEAP_STEP:
            continue
        del equations[number]
        for unknown in terms:
            holding[unknown].discard(number)
        factor = -terms.pop(pivot)
        worth = {unknown: entry / factor for unknown, entry in terms.items()}
        steps.append((pivot, worth))
        for other in holding.pop(pivot):
            changed = equations[other]
            add_multiple(changed, changed.pop(pivot), worth)
            for unknown in worth:
                if unknown in changed:
                    holding[unknown].add(other)
                else:
                    holding[unknown].discard(other)
            heapq.heappush(shortest, (len(changed), other))
    return steps


def _reduce(equations: list[Terms]) -> list[tuple[int, Terms]] | None:
    """Do the same for the dense equations that are left. Gives None if they are too many."""
    unknowns = [*sorted({unknown for terms in equations for unknown in terms} - {ONE}), ONE]
    if len(equations) * len(unknowns) > MOST_IN_MATRIX:
        return None
    entries = [terms.get(unknown, 0) for terms in equations for unknown in unknowns]
    reduced, rank = fmpq_mat(len(equations), len(unknowns), entries).rref()
    steps = []
    for row in reduced.tolist()[:rank]:
        worth = {unknown: -entry for unknown, entry in zip(unknowns, row, strict=True) if entry}
        pivot = next(iter(worth))
        if pivot == ONE:
            return None  # they contradict each other
        del worth[pivot]
        steps.append((pivot, worth))
    return steps


def exact_plan(side: SeatsForm, payoffs: ExactPayoffs, corner: Corner) -> list[Any] | None:
    """The plan that uses the same sequences as the corner, with no slack where that has none."""
    unused = set(np.flatnonzero(corner.plan <= TINY).tolist())
    slacks = slack_terms(side, payoffs)
    tight = [slacks[sequence] for sequence in np.flatnonzero(corner.slacks <= TINY)]
    equations = {
        number: {unknown: entry for unknown, entry in terms.items() if unknown not in unused}
        for number, terms in enumerate(flow_terms(side) + tight)
    }
    steps = _eliminate(equations)
    last_steps = _reduce(list(equations.values())) if equations else []
    if last_steps is None:
        return None

    guesses = np.append(corner.plan, corner.floors)
    values = dict.fromkeys(unused, fmpq(0)) | {ONE: fmpq(1)}

    def value_of(unknown: int) -> Any:
        if unknown not in values:  # the equations leave it free, so anything near will do
            near = Fraction(guesses[unknown]).limit_denominator(10**9)
            values[unknown] = fmpq(near.numerator, near.denominator)
        return values[unknown]

    for pivot, worth in reversed(steps + last_steps):
        values[pivot] = sum((entry * value_of(later) for later, entry in worth.items()), fmpq(0))
    plan = [value_of(sequence) for sequence in range(side.own.size)]
    return plan if min(plan) >= 0 else None
