"""Regret minimising on the sequence form, for games that are too large for the linear program.

The seats take turns. Each plays a choice in proportion to its *regret*: how much better it would
have done than the seat's play so far. The mean of their plans tends to an equilibrium.

Two ways of doing so are raced, since each is far the quicker on some games: discounted CFR (Brown
and Sandholm, 2019) on poker, and predictive CFR+ (Farina, Kroer and Sandholm, 2021) on most else.
"""

import math
from typing import NamedTuple

import numpy as np

from firstmove.basics.checkpoints import watcher
from firstmove.hidden.sequence_form import SeatsForm, SequenceForm, follow, multiply
from firstmove.jit.compile import Array, as_index, kernel

CLOSE_ENOUGH = 1e-8  # a gap, as a part of the form's scale
MOST_WORK = 4 * 10**9  # rounds, times the work of each
SEQUENCE_WORK = 6  # an entry of the matrix costs 1
FEWEST_ROUNDS = 1_000  # however large the game
MOST_ROUNDS = 200_000  # however small
CHECKS = 100  # of the gap, in the whole of the work
RACING_CHECKS = 8  # for each of the two ways, before the slower is dropped


class Learner(NamedTuple):
    """What one seat has learnt so far, by sequence."""

    regrets: Array
    weights: Array  # of its latest strategy
    plan: Array  # that those weights give
    plans: Array  # the sum of its plans, with the later ones counted more
    gains: Array  # room for working


class SelfPlay(NamedTuple):
    """Both seats' mean plans, with their gap and the rounds that were run."""

    plans: list[Array]
    gap: float
    rounds: int


@kernel
def _learn(side: SeatsForm, learner: Learner, other_plan: Array, done: int, predicts: bool) -> None:
    """One seat's turn: add its regrets against the other's latest plan, and make its next."""
    after, starts, _ = side.own
    regrets, weights, plan, plans, gains = learner
    time = float(done + 1)
    age = time * math.sqrt(time)  # unlike a power, a root is the same on every machine
    kept_if_good = 1.0 if predicts else age / (age + 1)
    kept_if_bad = 0.0 if predicts else 0.5
    foresight = 1.0 if predicts else 0.0

    multiply(side.payoffs, other_plan, gains)
    for situation in range(len(after) - 1, -1, -1):
        first, stop = as_index(starts[situation]), as_index(starts[situation + 1])
        total = earned = 0.0
        for sequence in range(first, stop):
            total += weights[sequence]
            earned += weights[sequence] * gains[sequence]
        mean = earned / total
        gains[as_index(after[situation])] += mean
        total = 0.0
        for sequence in range(first, stop):
            latest = gains[sequence] - mean
            regret = regrets[sequence] + latest
            regret *= kept_if_good if regret > 0 else kept_if_bad
            regrets[sequence] = regret if abs(regret) > 1e-100 else 0.0  # denormals are slow
            weights[sequence] = max(regrets[sequence] + foresight * latest, 0.0)
            total += weights[sequence]
        if total == 0:
            for sequence in range(first, stop):
                weights[sequence] = 1.0
    follow(side.own, weights, plan)
    for sequence in range(len(plan)):
        plans[sequence] += time * time * time * plan[sequence]


class _Run:
    """Both seats, learning in one of the two ways."""

    def __init__(self, form: SequenceForm, *, predicts: bool) -> None:
        self._form = form
        self._predicts = predicts
        self._learners = [self._beginner(side) for side in form.sides]
        self.rounds = 0
        self.gap = math.inf  # the least so far
        self.plans: list[Array] = []  # that had it

    @staticmethod
    def _beginner(side: SeatsForm) -> Learner:
        size = side.own.size
        return Learner(
            regrets=np.zeros(size),
            weights=np.ones(size),
            plan=side.own.even_plan(),
            plans=np.zeros(size),
            gains=np.zeros(size),
        )

    def advance(self, rounds: int) -> None:
        """Run some more rounds, and then check the gap."""
        first_side, second_side = self._form.sides
        first, second = self._learners
        for done in range(self.rounds, self.rounds + rounds):
            _learn(first_side, first, second.plan, done, self._predicts)
            _learn(second_side, second, first.plan, done, self._predicts)
        self.rounds += rounds
        plans = [learner.plans / learner.plans[0] for learner in self._learners]
        gap = self._form.gap(plans)
        if gap < self.gap:
            self.gap = gap
            self.plans = plans
        watcher().report(lambda: f"Solving the game: {self.rounds:,} rounds of self-play so far.")


def minimise_regret(form: SequenceForm, most_work: int = MOST_WORK) -> SelfPlay:
    """Learn until the gap is small enough, or the work runs out."""
    work = 2 * form.entries + SEQUENCE_WORK * form.sequences
    rounds = min(max(most_work // work, FEWEST_ROUNDS), MOST_ROUNDS) // CHECKS
    runs = [_Run(form, predicts=True), _Run(form, predicts=False)]
    for check in range(CHECKS):
        if check == 2 * RACING_CHECKS:
            runs = [min(runs, key=lambda run: run.gap)]
        run = runs[check % len(runs)]
        run.advance(rounds)
        if run.gap <= CLOSE_ENOUGH:
            break
    return SelfPlay(run.plans, run.gap, run.rounds)
