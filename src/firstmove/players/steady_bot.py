"""A steady bot's move depends on the position alone, so it can be written down for a whole graph.

This asks a bot for those moves, and checks that it is steady.
"""

import random
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np

from firstmove.basics.checkpoints import watcher
from firstmove.games.base import Rules
from firstmove.games.graph import Listing
from firstmove.games.own.code import Code, CodeError
from firstmove.games.own.referee import Referee, brief
from firstmove.jit.compile import Array
from firstmove.players.bots import BotCode
from firstmove.solvers.subgraph import edges_of, edges_reached

BUILT_IN_POSITIONS = 1_000_000  # the most to list, since each is kept in Python for the bot
UNASKED = -1
# A bot is asked again in every position, but this many times at the least and at the most.
LEAST_REPEATS = 200
MOST_REPEATS = 50_000


def listing_for_bots(rules: Rules, most: int | None = None) -> Listing:
    """Lists a game's positions. The latest list is kept, for the next bot of a sweep."""
    coded = rules.as_code()
    most = most or rules.position_limit or BUILT_IN_POSITIONS
    return _listing(rules, coded.code if coded else None, most)


@lru_cache(maxsize=1)
def _listing(rules: Rules, code: Code | None, most: int) -> Listing:
    """`code` is in the cache's key, since the same rules may be read again after an edit."""
    return rules.listing(most)


class _WatchedRandom(random.Random):
    """A generator that notes whether it was drawn from. All its methods go through these two."""

    was_used = False

    def random(self) -> float:
        self.was_used = True
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self.was_used = True
        return super().getrandbits(k)


def global_generators() -> tuple[Any, ...]:
    """Gives the states of the generators that Python and NumPy share among all their callers."""
    _name, words, *rest = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), *rest


class SteadyBot:
    """A bot in one game. It is asked only where a move is needed, and its answers are kept."""

    def __init__(self, bot: BotCode, referee: Referee, listing: Listing, advice: str) -> None:
        """`advice` ends the message for a bot that turns out not to be steady."""
        self._bot = bot
        self._referee = referee
        self._listing = listing
        self._advice = advice
        self._ask = bot.asker()
        self._rng = _WatchedRandom(0)
        self._moves = np.full(len(listing.positions), UNASKED, np.int32)  # by position
        self._unchecked: list[int] = []  # the positions that it was asked about only once

    def edges_at(self, positions: Array) -> Array:
        """Gives the edge that it takes from each of these positions."""
        new = positions[self._moves[positions] == UNASKED].tolist()
        self._moves[new] = [self._move_at(index) for index in new]
        self._unchecked += new
        watcher().report(lambda: f"Asking the bot: {len(self._unchecked):,} positions so far.")
        edges: Array = self._listing.graph.edges_from[positions] + self._moves[positions]
        return edges

    def _move_at(self, index: int) -> int:
        position = self._listing.positions[index]
        moves = self._referee.status(position).moves
        move = self._ask(self._referee.for_bots, position, moves, self._rng)
        if self._rng.was_used:
            self._refuse(f"choose draws from its rng in the position {brief(position)}.")
        return move

    def check_is_steady(self) -> None:
        """Asks it again, in another order, which shows up most bots that keep a state."""
        asked, self._unchecked = self._unchecked, []
        if not asked:
            return
        again = asked * (1 + (LEAST_REPEATS - 1) // len(asked))
        before = global_generators()
        for index in random.Random(0).sample(again, min(len(again), MOST_REPEATS)):
            move = self._move_at(index)
            if move != self._moves[index]:
                position = self._listing.positions[index]
                moves = self._referee.status(position).moves
                self._refuse(
                    f"choose gave {brief(moves[self._moves[index]])} in the position "
                    f"{brief(position)}, and {brief(moves[move])} when asked again. It keeps a "
                    "state between calls, or draws random numbers of its own."
                )
        if global_generators() != before:
            self._refuse("choose draws from the global random generator.")

    def _refuse(self, fault: str) -> NoReturn:
        raise CodeError(f"{self._bot.place}: {fault} {self._advice}")


def allowed_edges(listing: Listing, bots: dict[int, SteadyBot], start: int = 0) -> Array:
    """Marks the moves that can be made from `start`, with these bots in these seats.

    Any other seat may make any move. A bot is asked about no position that is out of reach.
    """
    graph = listing.graph

    def taken(positions: Array) -> Array:
        movers = graph.movers[positions]
        chosen = [bot.edges_at(positions[movers == seat]) for seat, bot in bots.items()]
        return np.concatenate([edges_of(graph, positions[~np.isin(movers, list(bots))]), *chosen])

    is_allowed = edges_reached(graph, start, taken)
    for bot in bots.values():
        bot.check_is_steady()
    return is_allowed
