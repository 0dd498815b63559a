"""The perfect player, which plays what `known` finds to be best."""

from functools import partial
from typing import ClassVar

from firstmove.games.base import MAX_KEYED_CELLS, Rules
from firstmove.games.interface import Engine
from firstmove.games.sets import PROVABLE
from firstmove.hidden.following import GamesSoFar, Lottery, draw_move, draw_moves, lottery_of
from firstmove.hidden.mixed import MixedStrategy
from firstmove.hidden.solving import equilibrium_of
from firstmove.hidden.tree import MOST_NODES, PLAINLY_OVER, tree_of, tree_size
from firstmove.known.solver import PositionsToPlay, too_large_to_play
from firstmove.known.source import perfect_player, why_unsolvable
from firstmove.players.base import Chooser, Player, PlaysForField, Turn
from firstmove.players.one_score import has_one_score
from firstmove.players.turns import Playthrough, PythonChooser

# What a move costs, in random moves.
LOOK_UP_COST = 30
STRATEGY_COST = 1_000
SEARCH_COST = 50_000


class Perfect(Player):
    """A best move: it wins as soon as it can, and loses as late.

    Alone, it plays for the score and then to finish soon, and among three or more for its share.
    In a game for two that is too large for that, it follows a proved strategy: a sure win, if not
    the quickest. In a game with a view, it draws each move from the solved mixed strategy.
    """

    name: ClassVar[str] = "perfect"
    is_symmetric: ClassVar[bool] = True
    sees_everything: ClassVar[bool] = False

    plays_for: PlaysForField = None

    def mixed_strategy(self, rules: Rules) -> MixedStrategy:
        return equilibrium_of(rules, self.aim).strategy

    def _lottery(self, rules: Rules) -> Lottery:
        return lottery_of(tree_of(rules), self.mixed_strategy(rules))

    def chooser(self, rules: Rules, game: Engine) -> Chooser:
        if rules.has_views:
            return partial(draw_for_each_row, self._lottery(rules))
        player = perfect_player(rules)

        def choose(turn: Turn) -> None:
            player.choose_for(
                PositionsToPlay(turn.rows, turn.positions, turn.favourites, turn.counts)
            )

        return choose

    def python_chooser(self, rules: Rules) -> PythonChooser:
        if rules.has_views:
            lottery = self._lottery(rules)
            return lambda game: [draw_move(lottery, game.moves, game.draws)]
        player = perfect_player(rules)

        def choose(game: Playthrough) -> list[int]:
            return player.choose_in_python(game.position, game.status.moves)

        return choose

    def _check_suits_hidden(self, rules: Rules) -> None:
        if rules.is_solitaire and self.aim == "share":
            raise ValueError(f"{rules} has one seat, which plays for its score. Remove plays_for.")
        obstacle = _why_it_has_no_strategy(rules)
        if obstacle:
            raise ValueError(f"perfect can't play {rules}: {obstacle}")

    def check_suits(self, rules: Rules) -> None:
        if rules.has_views:
            self._check_suits_hidden(rules)
            return
        if rules.seats > 2:
            obstacle = why_unsolvable(rules)
            if obstacle:
                raise ValueError(f"perfect can't play {rules}: {obstacle} Try mcts.")
            if not rules.is_in_python and rules.is_too_large:
                raise ValueError(str(too_large_to_play(rules)))
        if rules.is_at_hand and rules.is_too_large_to_solve:
            raise ValueError(str(too_large_to_play(rules)))
        if not rules.is_keyed and not rules.is_provable:
            raise ValueError(
                f"perfect needs up to {MAX_KEYED_CELLS} cells, or else {PROVABLE}; "
                f"not {rules}. Try mcts."
            )

    def check_seat(self, rules: Rules, seat: int) -> None:
        if not rules.is_keyed and (self.error_rate or seat != rules.seat_to_move):
            raise ValueError(
                f"past {MAX_KEYED_CELLS} cells, perfect follows a proved win for the side that "
                f"moves first, so it can't {'make errors' if self.error_rate else 'move second'}. "
                "Try mcts there."
            )

    def cost(self, rules: Rules) -> int:
        if not rules.is_keyed:
            return STRATEGY_COST
        return SEARCH_COST if not rules.is_in_python and rules.is_too_large else LOOK_UP_COST


def draw_for_each_row(lottery: Lottery, turn: Turn) -> None:
    """Draws each row's move from a mixed strategy, and makes it the one favourite."""
    draw_moves(lottery, GamesSoFar(turn.rows, turn.history, turn.streams), turn.favourites)
    turn.counts[turn.rows] = 1


def _why_it_has_no_strategy(rules: Rules) -> str | None:
    """Says why a game with a view can't be solved, if that can be told in a moment."""
    if rules.seats > 2:
        return "a game with a view is solved only for one or two seats."
    if not rules.is_at_hand:
        return None
    size = tree_size(rules)
    if size.is_endless:
        return "it has a view and can go on for ever. To be solved, it needs a limit on its rounds."
    if size.nodes > PLAINLY_OVER * MOST_NODES:
        return f"its tree has more than {MOST_NODES:,} nodes, too many to solve."
    if rules.is_solitaire and has_one_score(rules):
        return (
            "with a view it plays for the score alone, and every ending scores the same. "
            "To have it hurry, take the moves made off the score."
        )
    return None
