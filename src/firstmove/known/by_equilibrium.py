"""Finding out what a game with a `view` is worth, from an equilibrium on its tree."""

from typing import ClassVar

import numpy as np

from firstmove.basics.checkpoints import watcher
from firstmove.basics.errors import OutOfBudgetError, UserError
from firstmove.games.base import Rules
from firstmove.hidden.mixed import Equilibrium, PlaysFor
from firstmove.hidden.solving import equilibrium_of
from firstmove.hidden.tree import EndlessError, GameTree, tree_of, tree_size
from firstmove.known.answer import Known, hidden_known
from firstmove.known.bounds import HiddenValue, ValueBounds
from firstmove.known.solver import Moves, Solver
from firstmove.solvers.values import Worth


def why_no_equilibrium(rules: Rules) -> str | None:
    """Why a game with a view cannot be solved, as far as a moment's look can tell."""
    if rules.seats > 2:
        return (
            f"{rules} has a view and {rules.seats} seats. With hidden cards, only a game for one "
            "or two has a value. A match, a tournament or balance can play it."
        )
    if rules.is_at_hand and tree_size(rules).is_endless:
        return str(EndlessError(rules))
    return None


class EquilibriumSolver(Solver):
    """Takes every game with a view, so that none reaches a solver that would see all the cards.

    It values no single position or move: what one is worth depends on who knows what.
    """

    has_values: ClassVar[bool] = False

    def suits(self) -> bool:
        return self.rules.has_views

    def answer(self) -> Known:
        obstacle = why_no_equilibrium(self.rules)
        if obstacle:
            raise UserError(obstacle)
        try:
            tree = tree_of(self.rules, self.budget.nodes)
        except OutOfBudgetError:
            return self._left_open()
        except EndlessError:
            if self.budget.is_for_a_page:  # it still has its other findings to show
                return self._left_open()
            raise
        return hidden_known(self.rules, self._value_on(tree), tree.nodes)

    def _left_open(self) -> Known:
        limit = self.budget.nodes
        estimate = tree_size(self.rules).nodes
        value = HiddenValue(
            node_limit=limit, estimated_nodes=estimate if estimate > limit else None
        )
        return hidden_known(self.rules, value, nodes=0)

    def _value_on(self, tree: GameTree) -> HiddenValue:
        for_margin = self._equilibrium(tree, "margin")
        if tree.seats == 1:
            return HiddenValue(_bounds_of(for_margin), situations=tree.situations)
        for_share = self._equilibrium(tree, "share")
        return HiddenValue(
            margin=_bounds_of(for_margin),
            share=_bounds_of(for_share),
            situations=tree.situations,
            sums_to_zero=not tree.scores.sum(axis=1).any(),
            is_one_strategy=np.array_equal(for_margin.strategy.weights, for_share.strategy.weights),
        )

    def _equilibrium(self, tree: GameTree, plays_for: PlaysFor) -> Equilibrium:
        aim = "score" if tree.seats == 1 else plays_for
        watcher().announce(f"Solving for the {aim}, on a tree of {tree.nodes:,} nodes.")
        return equilibrium_of(self.rules, plays_for, self.budget.nodes)

    def _uncut_move_worths(self, moves: Moves, nodes: int) -> dict[int, Worth]:
        return {}


def _bounds_of(found: Equilibrium) -> ValueBounds:
    return ValueBounds.around(found.low, found.high, found.method, found.iterations)
