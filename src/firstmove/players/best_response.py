"""The play that does best against the other seats' known habits or bots, worked out exactly."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import ClassVar

import numpy as np
from pydantic import PrivateAttr

from firstmove.basics.errors import OutOfBudgetError
from firstmove.games.base import Rules
from firstmove.games.interface import Engine, copy, is_endless, legal_moves, pack, play
from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.games.own.code import Code
from firstmove.hidden.exploiting import (
    EXACT_NODES,
    SeatValuer,
    measure_of,
    own_payoffs,
    seated_against,
)
from firstmove.hidden.following import Lottery, draw_move, lottery_of
from firstmove.hidden.mixed import MixedStrategy, PlaysFor, even_strategy
from firstmove.hidden.tree import MOST_NODES, PLAINLY_OVER, EndlessError, tree_of, tree_size
from firstmove.jit.compile import Array, kernel
from firstmove.known.budget import PLAYER_POSITIONS
from firstmove.players.base import Bot, Player, PlaysForField
from firstmove.players.habits import habits_of
from firstmove.players.mixes import mix_of
from firstmove.players.perfect import draw_for_each_row
from firstmove.players.random_play import Random
from firstmove.players.steady_bot import SteadyBot, allowed_edges, listing_for_bots
from firstmove.players.turns import Chooser, Playthrough, PythonChooser, Turn, for_an_engine
from firstmove.solvers.expectation import MIXED, MOST, Choices, Values, sources_of
from firstmove.solvers.graph import Graph, explore, index_of, memory_for
from firstmove.solvers.response import Response

NEEDS_A_STEADY_BOT = (
    "best-response needs a bot whose move depends on the position alone. "
    "In a match with this one, seat perfect or mcts."
)


class BestResponse(Player):
    """The move with the best chance to win; and of those, the least chance to lose.

    Against bots it plays for what `perfect` does, so it is the response that `grade` values. In
    a game with a view, it knows how often the others make each move, but sees only its own view.
    """

    name: ClassVar[str] = "best-response"
    is_symmetric: ClassVar[bool] = True  # if the others are
    sees_everything: ClassVar[bool] = False

    plays_for: PlaysForField = None

    _seat: int = PrivateAttr(0)
    _others: list[Player] = PrivateAttr([])  # by seat, with a stand-in at its own

    def facing(self, players: Sequence[Player], seat: int) -> Player:
        own = self.model_copy()
        own._seat = seat
        own._others = [*players[:seat], Random(), *players[seat + 1 :]]
        if own._bots():
            if len(own._bots()) < len(players) - 1 or any(bot.error_rate for _, bot in own._bots()):
                raise ValueError(
                    f"against a bot, {self.name} needs a bot with no error_rate in every other "
                    "seat. Try perfect or mcts."
                )
            return own
        for other in own._others:
            if isinstance(other, BestResponse) or not other.is_predictable:
                raise ValueError(
                    f"{self.name} needs the others' habits, and those of {other} are not known. "
                    "Seat it with random, win-or-block, perfect or a bot that uses no randomness."
                )
        return own

    def _bots(self) -> tuple[tuple[int, Bot], ...]:
        """Gives each bot that it faces, with that bot's seat."""
        return tuple((seat, bot) for seat, bot in enumerate(self._others) if isinstance(bot, Bot))

    def check_suits(self, rules: Rules) -> None:
        if rules.is_at_hand and rules.has_views:
            size = tree_size(rules)
            if size.is_endless:
                raise ValueError(f"{self.name} needs the game's tree. {EndlessError(rules)}")
            if size.nodes > PLAINLY_OVER * MOST_NODES:
                raise ValueError(f"{rules} has too large a tree for {self.name}. Try mcts.")
        elif rules.is_at_hand and rules.is_too_large:
            raise ValueError(f"{rules} has too many positions for {self.name}. Try mcts.")

    def _codes(self, rules: Rules) -> tuple[Code, ...]:
        users_code = [rules.as_code(), *(bot for _, bot in self._bots())]
        return tuple(coded.code for coded in users_code if coded)

    def mixed_strategy(self, rules: Rules) -> MixedStrategy | None:
        if not self._others:  # it has not been seated
            return None
        line_up = tuple(self._others)
        return _hidden_response(rules, line_up, self._seat, self.aim, self._codes(rules))

    def _lottery(self, rules: Rules) -> Lottery:
        strategy = self.mixed_strategy(rules)
        assert strategy
        return lottery_of(tree_of(rules), strategy)

    def python_chooser(self, rules: Rules) -> PythonChooser:
        if not rules.has_views:
            return super().python_chooser(rules)
        lottery = self._lottery(rules)
        return lambda game: [draw_move(lottery, game.moves, game.draws)]

    def chooser(self, rules: Rules, game: Engine) -> Chooser:
        if rules.has_views:
            return partial(draw_for_each_row, self._lottery(rules))
        if self._bots():
            responder = _responder(rules, self._seat, self._bots(), self._codes(rules))
            return for_an_engine(responder.choose, rules.referee())
        graph = self._graph(rules, game)
        roles = np.where(graph.movers == self._seat, MOST, MIXED).astype(np.int8)
        choices = Choices(graph.edges_from, graph.targets, roles, self._weights(rules, game, graph))
        wins = graph.outcomes == self._seat
        is_best = Values(choices, wins.astype(np.int64)).best_edges()
        # Where play can go on for ever, stalling would never lose, and never win either.
        if not rules.is_endless and not is_endless(game):
            losses = ~wins & (graph.outcomes >= 0) & (graph.outcomes < rules.seats)
            fewest_losses = Values(_only(is_best, choices), -losses.astype(np.int64))
            is_best &= fewest_losses.best_edges()
        return partial(_choose, game, graph, is_best, game.start.copy())

    def _graph(self, rules: Rules, game: Engine) -> Graph:
        is_symmetric = all(player.is_symmetric for player in self._others)
        memory = memory_for(PLAYER_POSITIONS)
        try:
            return explore(game, PLAYER_POSITIONS, by_symmetry=is_symmetric, memory=memory)
        except OutOfBudgetError as error:
            raise OutOfBudgetError(f"{self.name} in {rules} is open. {error}") from error

    def _weights(self, rules: Rules, game: Engine, graph: Graph) -> Array:
        """How likely each edge is, as a whole number, against the others from its position."""
        habits = habits_of(self._others, rules, game)
        if not habits:
            return np.ones(len(graph.targets), np.int64)
        liked = habits.favourites(graph).astype(np.int64)
        sources = sources_of(graph.edges_from)
        rates = [rate.as_integer_ratio() for rate in habits.error_rates]
        rates += [(0, 1)] * CHANCE_SEAT  # chance makes no errors
        errors, out_of = np.array(rates)[graph.movers[sources]].T
        legal_counts = np.diff(graph.edges_from)[sources]
        liked_counts = np.bincount(sources, liked, len(graph.keys)).astype(np.int64)[sources]
        # The chance of an edge by choice plus that by error, times both counts and `out_of`.
        weights: Array = liked * (out_of - errors) * legal_counts + errors * liked_counts
        return weights


class _Responder:
    """Plays the best response to some bots.

    After `random_plies`, play may stand where the bots would never have led it. The response is
    then worked out from there.
    """

    def __init__(self, rules: Rules, seat: int, bots: Sequence[tuple[int, Bot]]) -> None:
        self._seat = seat
        self._listing = listing_for_bots(rules)
        self._indexes = {position: index for index, position in enumerate(self._listing.positions)}
        self._bots = {
            bots_seat: SteadyBot(bot, rules.referee(), self._listing, NEEDS_A_STEADY_BOT)
            for bots_seat, bot in bots
        }
        self._is_played = np.zeros(len(self._listing.graph.targets), bool)
        self._respond_from(0)

    def _respond_from(self, index: int) -> None:
        is_allowed = allowed_edges(self._listing, self._bots, index)
        self._is_played |= Response(self._listing.graph, is_allowed, self._seat, index).is_played

    def choose(self, playthrough: Playthrough) -> list[int]:
        index = self._indexes[playthrough.position]
        edges = slice(*self._listing.graph.edges_from[index : index + 2])
        if not self._is_played[edges].any():
            self._respond_from(index)
        return list(np.flatnonzero(self._is_played[edges]).tolist())


@lru_cache(maxsize=2)
def _responder(
    rules: Rules, seat: int, bots: tuple[tuple[int, Bot], ...], codes: tuple[Code, ...]
) -> _Responder:
    """`codes` is in the cache's key, since the same files may be read again after an edit."""
    return _Responder(rules, seat, bots)


@lru_cache(maxsize=2)
def _hidden_response(
    rules: Rules, line_up: tuple[Player, ...], seat: int, aim: PlaysFor, codes: tuple[Code, ...]
) -> MixedStrategy:
    """Gives a seat's best response in a game with a view. `codes` is only for the cache's key."""
    tree = tree_of(rules)
    others = even_strategy(tree)
    for other, player in enumerate(line_up):
        if other != seat:
            mix = mix_of(player, rules, tree, [other], sampling=None)
            others = seated_against(tree, mix.strategy, other, others)
    payoffs = own_payoffs(tree, measure_of(tree.seats, aim), seat)
    return SeatValuer(tree, seat, payoffs, exactly=tree.nodes <= EXACT_NODES).response(others)[1]


def _only(is_kept: Array, choices: Choices) -> Choices:
    """The same choices with only some edges. Each other edge is pointed where a kept one leads."""
    sources = sources_of(choices.edges_from)
    kept_target = np.zeros(len(choices.roles), choices.targets.dtype)
    kept_target[sources[is_kept]] = choices.targets[is_kept]
    return choices._replace(targets=np.where(is_kept, choices.targets, kept_target[sources]))


@kernel
def _choose(game: Engine, graph: Graph, is_best: Array, child: Array, turn: Turn) -> None:
    """The graph may hold only an image of a position, so moves are known by where they lead."""
    for row in turn.rows:
        position = turn.positions[row]
        moves = turn.favourites[row]
        kept = 0
        index = index_of(graph, pack(game, position))
        for choice in range(legal_moves(game, position, moves)):
            copy(game, position, child)
            play(game, child, moves[choice])
            target = index_of(graph, pack(game, child))
            is_good = False
            for edge in range(graph.edges_from[index], graph.edges_from[index + 1]):
                is_good |= is_best[edge] and graph.targets[edge] == target
            moves[kept] = moves[choice]
            kept += is_good
        turn.counts[row] = kept
