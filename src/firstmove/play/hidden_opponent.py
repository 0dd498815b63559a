"""The computer in a game with a `view`. It goes only by what each of its seats knows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from functools import lru_cache
from random import Random

from firstmove.basics.errors import OutOfBudgetError
from firstmove.basics.long_fractions import long_text
from firstmove.findings.verdicts import stored_about
from firstmove.games.base import Rules
from firstmove.games.outcomes import CHANCE_SEAT, FIRST, SEATS
from firstmove.hidden.beliefs import TooMuchHiddenError
from firstmove.hidden.mixed import PlaysFor
from firstmove.hidden.solving import equilibrium_of
from firstmove.hidden.tree import MOST_NODES, OVER, EndlessError, tree_of
from firstmove.known.budget import page_budget
from firstmove.play.computer import favourites_in_python, tree_search
from firstmove.play.position import Position
from firstmove.players.mcts import Mcts
from firstmove.present.figures import Exact, Points
from firstmove.study.results import Result

ALONE = "You play alone, and chance is rolled for you."

Advice = list[Fraction]  # how often the solved strategy makes each move, by the move's number


class HiddenOpponent(ABC):
    """It plays every seat that the person does not take."""

    has_advice = False

    @property
    @abstractmethod
    def description(self) -> str:
        """How well it plays. That must not depend on the deal."""

    @abstractmethod
    def reply(self, position: Position, luck: Random) -> int:
        """Choose a move for the seat whose turn it is."""

    def worth_to(self, seat: int) -> str:
        """Say what the game is worth to the person's seat, if that is known."""
        return ""

    def advice(self, position: Position) -> Advice | None:
        """Give what the solved strategy does in the situation of the seat that is to move."""
        return self.advice_along(position.moves).get(len(position.moves))

    def advice_along(self, moves: Sequence[int]) -> dict[int, Advice]:
        """Give any advice for each seat's turn along a game, by the plies before that turn."""
        return {}


class SolvedOpponent(HiddenOpponent):
    """It follows the solved strategy, which is also its advice."""

    has_advice = True

    def __init__(self, rules: Rules, plays_for: PlaysFor, most_nodes: int) -> None:
        self._plays_for = plays_for
        self._tree = tree_of(rules, most_nodes)
        self._equilibrium = equilibrium_of(rules, plays_for, most_nodes)

    @property
    def description(self) -> str:
        if self._tree.seats == 1:
            return ALONE
        said = (
            f"The computer plays the solved strategy for the {self._plays_for}, and sees only "
            "its own view."
        )
        if self._equilibrium.is_exact:
            return f"{said} The strategy is exact: on average, you cannot beat the game's value."
        gap = _rounded_up(self._equilibrium.high - self._equilibrium.low)
        return (
            f"{said} The strategy is only near the best: on average, you cannot beat the game's "
            f"value by more than {gap}."
        )

    def reply(self, position: Position, luck: Random) -> int:
        situation = self._situations_along(position.moves)[len(position.moves)]
        chances = self._equilibrium.strategy.fractions(self._tree, situation)
        (move,) = luck.choices(position.legal, [float(chance) for chance in chances])
        return move

    def worth_to(self, seat: int) -> str:
        value = self._equilibrium.value
        if seat != FIRST:
            value = -value if self._plays_for == "margin" else 1 - value
        is_a_share = self._plays_for == "share"
        if not self._equilibrium.is_exact:
            figure = f"{float(value):.4f}, to within {_rounded_up(self._equilibrium.within)}"
        else:
            figure = str(Exact(value) if is_a_share else Points(long_text(value)))
        if self._tree.seats == 1:
            return f"Best play averages a score of {figure}."
        return f"With best play, {SEATS[seat]} averages a {self._plays_for} of {figure}."

    def advice_along(self, moves: Sequence[int]) -> dict[int, Advice]:
        return {
            plies: self._equilibrium.strategy.fractions(self._tree, situation)
            for plies, situation in self._situations_along(moves).items()
        }

    def _situations_along(self, moves: Sequence[int]) -> dict[int, int]:
        """Give the mover's situation wherever a seat is to move, by the plies before that."""
        tree = self._tree
        nodes = [0]
        for move in moves:
            nodes.append(int(tree.children_from[nodes[-1]]) + move)
        return {
            plies: int(tree.labels[node])
            for plies, node in enumerate(nodes)
            if tree.movers[node] not in (CHANCE_SEAT, OVER)
        }


def _rounded_up(bound: Fraction) -> str:
    return f"{Context(prec=1, rounding=ROUND_CEILING).divide(*bound.as_integer_ratio()):g}"


class UnsolvedOpponent(HiddenOpponent):
    """It searches from what its seat knows, or else moves at random."""

    def __init__(self, rules: Rules, plays_for: PlaysFor, why_unsolved: str) -> None:
        self._rules = rules
        self._why_unsolved = why_unsolved
        self._search = None if rules.is_solitaire else _search_in(rules, plays_for)

    @property
    def description(self) -> str:
        said = f"This game is not solved here, since {self._why_unsolved}."
        if self._rules.is_solitaire:
            return f"{said} {ALONE}"
        if not self._search:
            return f"{said} It hides too much for mcts, so the computer moves at random."
        return (
            f"{said} The computer is not the perfect player: it is mcts, playing for the "
            f"{self._search.aim} from its own view. Where too much is hidden for that, it moves "
            "at random."
        )

    def reply(self, position: Position, luck: Random) -> int:
        favourites = []
        if self._search:
            with suppress(TooMuchHiddenError):  # to tell of it would hint at the computer's hand
                favourites = favourites_in_python(self._search, position, luck.getrandbits(63))
        return luck.choice(favourites or position.legal)


@lru_cache(maxsize=16)
def _search_in(rules: Rules, plays_for: PlaysFor) -> Mcts | None:
    """Give a search that a person will wait for, or None if the game hides too much for one."""
    search = Mcts(simulations=tree_search(rules).simulations, plays_for=plays_for)
    try:
        search.check_can_play(rules)
        for seat in range(rules.seats):
            search.check_seat(rules, seat)
    except TooMuchHiddenError:
        return None
    return search


def opponent_in(rules: Rules, results: Sequence[Result], plays_for: PlaysFor) -> HiddenOpponent:
    """Give the best opponent that a page can have without a long wait."""
    if rules.seats > 2:
        return UnsolvedOpponent(rules, plays_for, f"it has {rules.seats} seats")
    most_nodes = most_nodes_for(rules, results)
    try:
        return SolvedOpponent(rules, plays_for, most_nodes)
    except EndlessError:
        return UnsolvedOpponent(rules, plays_for, "it can go on for ever")
    except OutOfBudgetError:
        why = f"its tree has over {most_nodes:,} nodes, and no result of kind solve settles it"
        return UnsolvedOpponent(rules, plays_for, why)


def most_nodes_for(rules: Rules, results: Sequence[Result]) -> int:
    """A game that a result has solved may be of any size, since its run left it in the cache."""
    stored = stored_about(rules, results)
    if stored and not stored.value.is_open:
        return max(stored.nodes, MOST_NODES)
    return page_budget(rules).nodes
