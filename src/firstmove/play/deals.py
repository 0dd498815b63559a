"""One deal of a game with a `view`, as a person plays it, and their series of deals.

Both hold secrets, so they stay on the server. Until a deal is over, a page may be made only from
its `turns`, which are all that the person's seat knows.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, NamedTuple, Self

from firstmove.games.base import Rules
from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.play.position import Position

SECRET_BITS = 128

# It gives the move of the seat whose turn it is, and draws any luck from the generator.
Replier = Callable[[Position, Random], int]


class OwnTurn(NamedTuple):
    """What the person saw on one of their turns, and what they did."""

    view: Any
    names: dict[int, str]  # of the legal moves, by number
    move: int | None = None  # None until they have chosen


def new_secret() -> int:
    """Give a seed from the system's own source, which no earlier deal helps to guess."""
    return secrets.randbits(SECRET_BITS)


@dataclass(frozen=True)
class Deal:
    """One game, in which all luck follows from a secret, so that nothing can be rolled again."""

    seat: int  # the person's
    secret: int = field(repr=False)
    position: Position = field(repr=False)
    turns: tuple[OwnTurn, ...] = ()

    @classmethod
    def new(cls, rules: Rules, seat: int) -> Self:
        return cls(seat, new_secret(), Position.start(rules))

    @property
    def is_over(self) -> bool:
        return self.position.is_over

    @property
    def waiting_turn(self) -> OwnTurn | None:
        """The turn on which the person has yet to choose, if there is one."""
        if self.turns and self.turns[-1].move is None:
            return self.turns[-1]
        return None

    def choosing(self, move: int) -> Self:
        """Note the person's move, for `played_on` to make. One that is not on offer is ignored."""
        turn = self.waiting_turn
        if not turn or move not in turn.names:
            return self
        return replace(self, turns=(*self.turns[:-1], turn._replace(move=move)))

    def played_on(self, reply: Replier) -> Self:
        """Make any move that the person has chosen, and play on to their next turn or the end."""
        if self.is_over or self.waiting_turn:
            return self
        position = self.position
        chosen = self.turns[-1].move if self.turns else None
        if chosen is not None:
            position = position.after(chosen)
        while not position.is_over and position.seat != self.seat:
            luck = Random(f"{self.secret} {len(position.plies)}")
            is_chance = position.seat == CHANCE_SEAT
            position = position.after(position.roll(luck) if is_chance else reply(position, luck))
        if position.is_over:
            return replace(self, position=position)
        view = position.referee.view(position.state, self.seat)
        names = {move: position.name_of(move) for move in position.legal}
        return replace(self, position=position, turns=(*self.turns, OwnTurn(view, names)))


@dataclass(frozen=True)
class Series:
    """A person's deals in one seat of one game: the present one, and how the others went."""

    deal: Deal
    earlier_scores: tuple[tuple[int, ...], ...] = ()
    given_up: int = 0  # deals that were left before their end

    @property
    def scores(self) -> tuple[tuple[int, ...], ...]:
        """Each finished deal's scores. In one that `draw_after` cut short, nobody scores."""
        position = self.deal.position
        if not position.is_over:
            return self.earlier_scores
        return (*self.earlier_scores, position.scores or (0,) * position.rules.seats)

    def choosing(self, move: int) -> Self:
        return replace(self, deal=self.deal.choosing(move))

    def played_on(self, reply: Replier) -> Self:
        return replace(self, deal=self.deal.played_on(reply))

    def dealt_again(self) -> "Series":
        """Start the next deal. If the present one is not over, it is given up, and never shown."""
        deal = Deal.new(self.deal.position.rules, self.deal.seat)
        given_up = self.given_up if self.deal.is_over else self.given_up + 1
        return Series(deal, self.scores, given_up)
