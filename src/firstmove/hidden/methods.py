"""Solving a tree: by the linear program, in fractions if it can be, and otherwise by regret.

The solvers only propose strategies. The bounds come from the best responses to the one that is
kept, which hidden/responses.py works out from the tree alone.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from firstmove.games.own.walk import no_collecting
from firstmove.hidden import whole_weights
from firstmove.hidden.exact_corners import exact_plan, sides_payoffs
from firstmove.hidden.exact_simplex import exact_plans
from firstmove.hidden.linear_program import TINY, Corners, sharpened, solve_program
from firstmove.hidden.mixed import Equilibrium, Method, MixedStrategy, Payoffs, even_strategy
from firstmove.hidden.regret import CLOSE_ENOUGH, MOST_WORK, minimise_regret
from firstmove.hidden.responses import best_response, mean_payoff
from firstmove.hidden.sequence_form import sequence_form
from firstmove.hidden.tree import GameTree
from firstmove.jit.compile import Array

MOST_EXACT_NODES = 1_000_000  # a larger tree is checked in floats
MOST_EXACT_WORDS = 4_000_000  # nodes, times the 64-bit words of the longest weight
NO_GAP = 1e-12  # a strategy with a wider gap in floats is not worth checking in fractions
SIMPLE_TOTAL = 120  # the largest denominator that rounding tries
RARE_CHANCES = (1e-2, 1e-3, 1e-4, 1e-6)  # self-play leaves traces of bad moves, which may go


class _Solver:
    """The ways to solve one game for two. Each gives weights by seat, which are then checked."""

    def __init__(self, tree: GameTree, payoffs: Payoffs) -> None:
        self._tree = tree
        self._payoffs = payoffs
        self._form = sequence_form(tree, payoffs)
        self._may_be_exact = tree.nodes <= MOST_EXACT_NODES

    def _gap(self, weights: list[Array]) -> float:
        return self._form.gap(whole_weights.plans_of(self._form, weights))

    def _can_check_exactly(self, weights: list[Array]) -> bool:
        words = max(int(by_sequence.max()).bit_length() for by_sequence in weights) // 64
        return self._may_be_exact and self._tree.nodes * words <= MOST_EXACT_WORDS

    def _checked(self, weights: list[Array], method: Method, iterations: int) -> Equilibrium:
        tree, payoffs = self._tree, self._payoffs
        strategy = whole_weights.completed(self._form, weights)
        exactly = self._can_check_exactly(weights) and self._gap(weights) <= NO_GAP
        low = best_response(tree, payoffs, strategy, 1, exactly=exactly).low
        high = best_response(tree, payoffs, strategy, 0, exactly=exactly).high
        return Equilibrium(strategy, low, high, method, iterations)

    def _rounded(self, plans: list[Array], least: float = 0) -> list[Array]:
        return [
            whole_weights.rounded(side.own, plan, least)
            for side, plan in zip(self._form.sides, plans, strict=True)
        ]

    def _simple(self, plans: list[Array], within: float) -> Iterator[list[Array]]:
        first, second = (
            whole_weights.simple(side.own, plan, within, SIMPLE_TOTAL)
            for side, plan in zip(self._form.sides, plans, strict=True)
        )
        if first is not None and second is not None:
            yield [first, second]

    def _whole(self, plans: list[Any]) -> Iterator[list[Array]]:
        """The weights of both seats' plans in fractions, if both were found."""
        if None not in plans:
            yield [
                whole_weights.from_fractions(side.own, plan)
                for side, plan in zip(self._form.sides, plans, strict=True)
            ]

    def _exact_guesses(self, answers: list[Corners]) -> Iterator[list[Array]]:
        """Weights that may be exact: the sharpest first, and of those the cheapest to find."""
        tree, form, payoffs = self._tree, self._form, self._payoffs
        for corners in answers[:1]:
            yield from self._simple(_plans_at(corners), within=1e-9)
        if not self._may_be_exact:
            return
        matrices = sides_payoffs(tree, form, payoffs) if answers else []
        for corners in answers[:1]:
            yield from self._whole(list(map(exact_plan, form.sides, matrices, corners)))
        yield from self._whole(exact_plans(tree, form, payoffs))
        for corners in answers[1:]:
            yield from self._whole(list(map(exact_plan, form.sides, matrices, corners)))

    def by_program(self) -> Equilibrium | None:
        """The linear program's answer, exact if it can be. None if it has no close answer."""
        solved = solve_program(self._form)
        answers = [sharpened(self._form, solved.corners), solved.corners] if solved else []
        pivots = solved.pivots if solved else 0
        for weights in self._exact_guesses(answers):
            if self._gap(weights) > NO_GAP:
                continue
            if not self._can_check_exactly(weights):
                if self._may_be_exact:
                    break  # the fractions are too long, and would only slow whoever plays them
                return self._checked(weights, "linear program", pivots)
            found = self._checked(weights, "linear program", pivots)
            if found.is_exact:
                return found
        for corners in answers:
            weights = self._rounded(_plans_at(corners))
            if self._gap(weights) <= CLOSE_ENOUGH:
                return self._checked(weights, "linear program", pivots)
        return None

    def by_regret(self, most_work: int) -> Equilibrium:
        """The answer of self-play, with as many rare moves dropped as costs nothing."""
        learnt = minimise_regret(self._form, most_work)
        if self._may_be_exact:
            for weights in self._simple(learnt.plans, within=1e-4):
                if self._gap(weights) <= NO_GAP:
                    return self._checked(weights, "regret", learnt.rounds)
        for least in (*RARE_CHANCES, 0):
            weights = self._rounded(learnt.plans, least)
            if self._gap(weights) <= 1.05 * learnt.gap:
                break
        return self._checked(weights, "regret", learnt.rounds)


def _plans_at(corners: Corners) -> list[Array]:
    return [np.where(corner.plan > TINY, corner.plan, 0) for corner in corners]


def _solve_for_one(tree: GameTree, payoffs: Payoffs) -> Equilibrium:
    """With no opponent, the best response is the answer, and it needs no mixing."""
    exactly = tree.nodes <= MOST_EXACT_NODES
    best = best_response(tree, payoffs, even_strategy(tree), 0, exactly=exactly)
    strategy = MixedStrategy(np.zeros(tree.choices, np.int64))
    strategy.weights[best.choices] = 1
    low, _ = mean_payoff(tree, payoffs, strategy, exactly=exactly)
    return Equilibrium(strategy, low, best.high, "best response", 0)


def solve_tree(
    tree: GameTree, payoffs: Payoffs, *, by_regret: bool = False, most_work: int = MOST_WORK
) -> Equilibrium:
    """Solve a tree for one seat or two. `by_regret` skips the linear program."""
    if tree.seats == 1:
        return _solve_for_one(tree, payoffs)
    solver = _Solver(tree, payoffs)
    with no_collecting():
        found = None if by_regret else solver.by_program()
    return found or solver.by_regret(most_work)
