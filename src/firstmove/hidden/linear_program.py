"""The sequence form's linear program, solved in floats by HiGHS.

A seat picks a plan, and a *floor* for each of the other's situations: what the seat is sure of from
there on. Floor 0 is for the whole game, and is made as high as can be. Each of the other's
sequences gives one constraint: the floor of its situation is at most what the sequence pays at
once, plus the floors of the situations that follow it. The duals are the other seat's answer.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from firstmove.hidden.sequence_form import SeatsForm, SequenceForm, Sequences
from firstmove.jit.compile import Array

MOST_SEQUENCES = 100_000  # of both seats
MOST_ENTRIES = 400_000
MOST_WORK = 2 * 10**9  # for one program: its pivots, times its sequences and entries
TINY = 1e-10  # a chance or a slack below this is taken for zero
TOLERANCES = {"primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9}


class Corner(NamedTuple):
    """One seat's answer: a corner of the region that its constraints allow."""

    plan: Array
    floors: Array
    slacks: Array  # [the other's sequence]: by how much its constraint holds


Corners = tuple[Corner, Corner]  # by seat


class Solved(NamedTuple):
    """Both seats' answers, and the pivots that they took."""

    corners: Corners
    pivots: int


class _Program:
    """One seat's constraints. The unknowns are its plan, and then its floors."""

    def __init__(self, side: SeatsForm, most_work: int) -> None:
        self._sequences = side.own.size
        self._floors = len(side.other.after) + 1
        own_flows = _flows(side.own)
        no_floors = sparse.csr_array((own_flows.shape[0], self._floors))
        self._flows = sparse.hstack([own_flows, no_floors], format="csr")
        self._limits = sparse.hstack([-side.sparse_payoffs().T, _flows(side.other).T], format="csr")
        size = side.own.size + side.other.size + len(side.payoffs.entries)
        self._most_pivots = min(most_work // size, 20 * size)

    def maximise(self, aim: Array, barred: Array, tight: Array) -> Any:
        """SciPy's result, with no chance for the barred sequences and no slack in tight rows."""
        from scipy.optimize import linprog  # it is slow to import, and a kept answer needs none

        bounds = np.full((self._sequences + self._floors, 2), [-np.inf, np.inf])
        bounds[: self._sequences, 0] = 0
        bounds[: self._sequences, 1][barred] = 0
        equations = sparse.vstack([self._flows, self._limits[tight]])
        return linprog(
            -aim,
            A_ub=self._limits[~tight],
            b_ub=np.zeros(np.count_nonzero(~tight)),
            A_eq=equations,
            b_eq=np.arange(equations.shape[0]) == 0,
            bounds=bounds,
            method="highs-ds",
            options={"maxiter": self._most_pivots, **TOLERANCES},
        )

    def corner(self, unknowns: Array) -> Corner:
        """The corner that these values of the unknowns make."""
        plan, floors = np.split(unknowns, [self._sequences])
        return Corner(plan, floors, -(self._limits @ unknowns))


def _flows(sequences: Sequences) -> Any:
    """Row 0 picks the empty sequence. Then each situation's sequences, less the one before it."""
    situations = np.arange(1, len(sequences.after) + 1)
    rows = np.concatenate([[0], sequences.spread(situations), situations])
    columns = np.append(np.arange(sequences.size), sequences.after)
    signs = np.append(np.ones(sequences.size), -np.ones(len(situations)))
    return sparse.csr_array((signs, (rows, columns)), (len(situations) + 1, sequences.size))


def solve_program(form: SequenceForm) -> Solved | None:
    """Both seats' answers from one program, or None if it is too large or HiGHS gives up."""
    if form.sequences > MOST_SEQUENCES or form.entries > MOST_ENTRIES:
        return None
    side = form.sides[0]
    program = _Program(side, MOST_WORK)
    aim = np.zeros(side.own.size + len(side.other.after) + 1)
    aim[side.own.size] = 1
    found = program.maximise(aim, np.zeros(side.own.size, bool), np.zeros(side.other.size, bool))
    if not found.success:
        return None
    second = Corner(
        plan=-found.ineqlin.marginals,
        floors=found.eqlin.marginals,
        slacks=found.lower.marginals[: side.own.size],
    )
    return Solved((program.corner(found.x), second), found.nit)


def _sharpest(side: SeatsForm, corner: Corner, others: Corner) -> Corner:
    """Of all the seat's best plans, the one that takes most from random play.

    A best plan need only punish a mistake enough to make it not worth trying, so it may fold the
    best hand. This one does not. The best plans are those that keep to the sequences that are best
    against the other's answer, and leave no slack in the sequences that the other's answer uses.
    """
    gains = side.gains(side.other.even_plan())
    if not gains.any():
        return corner
    program = _Program(side, MOST_WORK // 2)
    aim = np.append(gains / np.abs(gains).max(), np.zeros(len(corner.floors)))
    found = program.maximise(aim, barred=others.slacks > TINY, tight=others.plan > TINY)
    return program.corner(found.x) if found.success else corner


def sharpened(form: SequenceForm, corners: Corners) -> Corners:
    """Each seat's answer, changed for one as safe that takes most from random play."""
    first, second = corners
    return _sharpest(form.sides[0], first, second), _sharpest(form.sides[1], second, first)
