"""The sequence form of a game for two (von Stengel, 1996), which is no larger than its tree.

A seat's *sequence* is its choices so far, and is named by the last of them. Sequence 0 is the empty
one. A *plan* gives each sequence the chance that the seat makes all its choices, if the others let
it. The mean payoff is then one seat's plan, times a sparse matrix, times the other seat's plan.

Floats are added in a fixed order and never fused, so that every machine gets the same bits.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.hidden.mixed import Payoffs
from firstmove.hidden.tree import NO_CHOICE, OVER, GameTree
from firstmove.jit.compile import Array, as_index, kernel


class Sequences(NamedTuple):
    """One seat's situations and sequences, numbered apart from the other seat's."""

    after: Array  # [situation]: the sequence that leads to it
    starts: Array  # [situation]: its first sequence. One more entry closes the last one's
    choices: Array  # [sequence - 1]: its last choice, as the tree numbers it

    @property
    def size(self) -> int:
        """How many sequences there are, with the empty one."""
        return int(self.starts[-1])

    def totals(self, amounts: Array) -> Array:
        """Add up the amounts of each situation's sequences."""
        if not len(self.after):
            return amounts[:0]
        return np.add.reduceat(amounts, self.starts[:-1])

    def spread(self, by_situation: Array) -> Array:
        """Give each sequence but the empty one the entry of its last situation."""
        return np.repeat(by_situation, np.diff(self.starts))

    def plan(self, weights: Array) -> Array:
        """The plan of a seat that picks each choice in proportion to its weight."""
        plan = np.empty(self.size)
        follow(self, weights.astype(np.float64), plan)
        return plan

    def even_plan(self) -> Array:
        """The plan of random play."""
        return self.plan(np.ones(self.size))


class Matrix(NamedTuple):
    """A sparse matrix, row by row, in a form that a kernel can take."""

    rows_from: Array
    columns: Array
    entries: Array


class SeatsForm(NamedTuple):
    """The game as one seat sees it. The seat wants to make its payoff large."""

    own: Sequences
    other: Sequences
    payoffs: Matrix  # [own sequence, other sequence]

    def gains(self, other_plan: Array) -> Array:
        """What each of the seat's sequences earns from the endings that come right after it."""
        gains = np.empty(self.own.size)
        multiply(self.payoffs, other_plan, gains)
        return gains

    def best_reply(self, other_plan: Array) -> tuple[float, Array]:
        """The most that the seat can get against a plan, and its best sequence by situation."""
        gains = self.gains(other_plan)
        best = np.empty(len(self.own.after), np.int64)
        _pick_best(self.own, gains, best)
        return float(gains[0]), best

    def sparse_payoffs(self) -> Any:
        """The matrix as SciPy holds one."""
        rows_from, columns, entries = self.payoffs
        return sparse.csr_array((entries, columns, rows_from), (self.own.size, self.other.size))


class SequenceForm(NamedTuple):
    """Both sides of a game. An entry is a chance, times (first's payoff - `usual`) / `scale`."""

    sides: tuple[SeatsForm, SeatsForm]
    usual: int  # the commonest payoff. Taking it off leaves the most zeros
    scale: int  # a power of two, which brings every payoff between -1 and 1

    @property
    def sequences(self) -> int:
        """How many sequences the two seats have."""
        return self.sides[0].own.size + self.sides[1].own.size

    @property
    def entries(self) -> int:
        """How many entries of the matrix are not zero."""
        return len(self.sides[0].payoffs.entries)

    def gap(self, plans: list[Array]) -> float:
        """What the two seats could gain by leaving their plans. It guides, and proves nothing."""
        first, second = self.sides
        return first.best_reply(plans[1])[0] + second.best_reply(plans[0])[0]


class Paths(NamedTuple):
    """What happened on the way to each node."""

    chances: Array  # the chance of all its draws
    firsts: Array  # first's sequence
    seconds: Array  # second's sequence


@kernel
def multiply(matrix: Matrix, vector: Array, product: Array) -> None:
    """Fill in the product of a matrix and a vector."""
    rows_from, columns, entries = matrix
    for row in range(len(product)):
        total = 0.0
        for place in range(as_index(rows_from[row]), as_index(rows_from[row + 1])):
            total += entries[place] * vector[as_index(columns[place])]
        product[row] = total


@kernel
def follow(sequences: Sequences, weights: Array, plan: Array) -> None:
    """Fill in the plan that some weights give. A situation with no weight is played evenly."""
    plan[0] = 1.0
    for situation in range(len(sequences.after)):
        first = as_index(sequences.starts[situation])
        stop = as_index(sequences.starts[situation + 1])
        reach = plan[as_index(sequences.after[situation])]
        total = 0.0
        for sequence in range(first, stop):
            total += weights[sequence]
        if total > 0:
            for sequence in range(first, stop):
                plan[sequence] = weights[sequence] / total * reach
        else:
            for sequence in range(first, stop):
                plan[sequence] = reach / (stop - first)


@kernel
def _pick_best(sequences: Sequences, gains: Array, best: Array) -> None:
    """From the last situation back, pick the best sequence and add its gain to the one before."""
    for situation in range(len(best) - 1, -1, -1):
        pick = sequences.starts[situation]
        for sequence in range(pick + 1, sequences.starts[situation + 1]):
            if gains[sequence] > gains[pick]:
                pick = sequence
        best[situation] = pick
        gains[sequences.after[situation]] += gains[pick]


@kernel
def _trace(tree: GameTree, sequence_of: Array, paths: Paths) -> None:
    """Fill in the path of each node from its parent's."""
    paths.chances[0] = 1.0
    for node in range(len(tree.movers)):
        mover = tree.movers[node]
        if mover == OVER:
            continue
        first = tree.children_from[node]
        stop = first + tree.child_counts[node]
        total = 0.0
        for child in range(first, stop):
            total += tree.weights[child]
        for child in range(first, stop):
            paths.chances[child] = paths.chances[node]
            paths.firsts[child] = paths.firsts[node]
            paths.seconds[child] = paths.seconds[node]
            if mover == CHANCE_SEAT:
                paths.chances[child] *= tree.weights[child] / total
            else:
                choice = tree.choices_from[tree.labels[node]] + child - first
                movers_sequences = paths.firsts if mover == 0 else paths.seconds
                movers_sequences[child] = sequence_of[choice]


def _sequences_of(tree: GameTree, seat: int) -> Sequences:
    is_own = tree.situation_seats == seat
    counts = np.diff(tree.choices_from)
    choices = np.flatnonzero(np.repeat(is_own, counts))
    before = tree.situation_after[is_own]
    after = np.where(before == NO_CHOICE, 0, np.searchsorted(choices, before) + 1)
    starts = np.cumsum(np.append(1, counts[is_own]))
    return Sequences(after.astype(np.int32), starts.astype(np.int32), choices.astype(np.int32))


def paths_in(tree: GameTree, seats: tuple[Sequences, Sequences]) -> Paths:
    """The chance of reaching each node, and the two sequences that lead to it."""
    sequence_of = np.zeros(tree.choices, np.int32)
    for sequences in seats:
        sequence_of[sequences.choices] = np.arange(1, sequences.size)
    paths = Paths(
        np.empty(tree.nodes), np.zeros(tree.nodes, np.int32), np.zeros(tree.nodes, np.int32)
    )
    _trace(tree, sequence_of, paths)
    return paths


def _by_rows(matrix: Any) -> Matrix:
    matrix = matrix.tocsr()
    return Matrix(matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32), matrix.data)


def sequence_form(tree: GameTree, payoffs: Payoffs) -> SequenceForm:
    """The sequence form of a tree. In a game for one, second has only the empty sequence."""
    first, second = _sequences_of(tree, 0), _sequences_of(tree, 1)
    is_over = tree.movers == OVER
    endings = tree.labels[is_over]
    amounts, amount_of = np.unique(payoffs.by_ending, return_inverse=True)
    usual = int(amounts[np.bincount(amount_of[endings]).argmax()])
    scale = 2 ** math.frexp(max(int(amounts[-1]) - usual, usual - int(amounts[0])))[1]

    chances, rows, columns = (by_node[is_over] for by_node in paths_in(tree, (first, second)))
    chances *= ((payoffs.by_ending - usual) / scale)[endings]
    cells, cell_of = np.unique(rows.astype(np.int64) * second.size + columns, return_inverse=True)
    entries = np.bincount(cell_of, chances)  # this adds in the tree's order, as SciPy may not
    cells, entries = cells[entries != 0], entries[entries != 0]
    matrix = sparse.coo_array((entries, np.divmod(cells, second.size)), (first.size, second.size))
    sides = (
        SeatsForm(first, second, _by_rows(matrix)),
        SeatsForm(second, first, _by_rows(-matrix.T)),
    )
    return SequenceForm(sides, usual, scale)
