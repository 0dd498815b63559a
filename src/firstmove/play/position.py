"""A game as far as a person has played it. One class serves every game and every opponent."""

import random
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from firstmove.basics.errors import UserError
from firstmove.games.base import Rules
from firstmove.games.outcomes import CHANCE_SEAT, outcome_of, outcomes
from firstmove.games.own.referee import Referee, Status

TRIED_PLIES = 2_000  # in which a game of chance alone shows no choice


class Ply(NamedTuple):
    """One move that was made, by a side or by chance."""

    seat: int  # CHANCE_SEAT for a roll or a deal
    move: int  # as the engine numbers it
    name: str
    cost: int = 0  # in a game that says what its moves take


@dataclass(frozen=True)
class Position:
    """The plies made since a game's start, and the state that they have led to.

    A position never changes: `after` gives the next one. Moves are the engine's numbers.
    """

    rules: Rules
    plies: tuple[Ply, ...]
    state: Any = field(compare=False, repr=False)  # what the game's five methods are given
    referee: Referee = field(compare=False, repr=False)

    @classmethod
    def start(cls, rules: Rules) -> Self:
        """Give the position before any move, other than those that the rules begin with."""
        referee = rules.referee()
        return cls(rules, (), referee.start, referee)

    def after(self, *moves: int) -> Self:
        """Give the position that these moves lead to. An illegal one is a `UserError`."""
        position = self
        for move in moves:
            position = position._after_one(move)
        return position

    def _after_one(self, move: int) -> Self:
        if move not in self._legal_moves:
            raise UserError(self._why_not(move))
        own_move = self._legal_moves[move]
        cost = self.referee.cost(self.state, own_move) if self.referee.has_costs else 0
        ply = Ply(self.seat, move, self.name_of(move), cost)
        state = self.referee.play(self.state, own_move)
        return replace(self, plies=(*self.plies, ply), state=state)

    def _why_not(self, move: int) -> str:
        which = f"move {len(self.plies) + 1}"
        if self.rules.has_board:  # elsewhere only a legal move has a name
            which += f", '{self.rules.names_of([move])[0]}',"
        fault = "is after the end" if self.is_over else "is not legal at that point"
        return f"Moves: {which} {fault}."

    def before_turn_of(self, seat: int | None) -> Self | None:
        """Give the position before a side's latest move, or None if it has made none.

        A `seat` of None stands for any side. A move of chance is nobody's to take back.
        """
        for index in reversed(range(len(self.plies))):
            mover = self.plies[index].seat
            if mover != CHANCE_SEAT and seat in (None, mover):
                return self.start(self.rules).after(*self.moves[:index])
        return None

    def a_ply_ago(self) -> Self | None:
        """Give the position before the latest move, though it was chance's, or None if none."""
        return self.start(self.rules).after(*self.moves[:-1]) if self.plies else None

    @property
    def moves(self) -> tuple[int, ...]:
        """The moves made so far, by every side and by chance."""
        return tuple(ply.move for ply in self.plies)

    @cached_property
    def _status(self) -> Status:
        return self.referee.status(self.state)

    @property
    def scores(self) -> tuple[int, ...] | None:
        """Each seat's score, once the rules have ended the game."""
        return self._status.scores

    @property
    def is_out_of_time(self) -> bool:
        """Whether the game has been called a draw because it reached its `draw_after`."""
        return self.scores is None and len(self.plies) == self.rules.ply_cap

    @property
    def is_over(self) -> bool:
        return self.scores is not None or self.is_out_of_time

    @property
    def outcome(self) -> str | None:
        """The side that has won, or "draw"; or None while the game goes on."""
        if self.scores is not None:
            return outcomes(self.rules.seats)[outcome_of(self.scores)]
        return "draw" if self.is_out_of_time else None

    @property
    def seat(self) -> int:
        """The seat to move, which may be CHANCE_SEAT. It means nothing once the game is over."""
        return self._status.seat

    @cached_property
    def _legal_moves(self) -> dict[int, Any]:
        """Each legal move as the game's five methods know it, by its number."""
        if self.is_over:
            return {}
        numbers = self.referee.numbers(self.state, self._status)
        return dict(zip(numbers, self._status.moves, strict=True))

    @property
    def legal(self) -> list[int]:
        """The moves that can be made now."""
        return list(self._legal_moves)

    @property
    def weights(self) -> list[int]:
        """When chance is to move, how likely each of the `legal` moves is beside the others."""
        return list(self._status.weights)

    def roll(self, luck: random.Random | None = None) -> int:
        """When chance is to move, give one of its outcomes, each as often as it should come."""
        (move,) = (luck or random).choices(self.legal, self.weights)
        return move

    def name_of(self, move: int) -> str:
        """Give a legal move's name, as a person reads it."""
        return self.referee.name(self.state, self._legal_moves[move])

    @property
    def picture(self) -> str:
        """The position in text, as the game's `show` draws it."""
        return self.referee.show(self.state)


def seems_chance_alone(rules: Rules) -> bool:
    """Say whether a game for one offers no choice in some trial games, which are always the same.

    That proves nothing, so it serves only to choose how a page first offers the game.
    """
    if not rules.is_solitaire:
        return False
    referee = rules.referee()
    dice = random.Random(0)
    state = referee.start
    for _ in range(TRIED_PLIES):
        status = referee.status(state)
        if status.scores is not None:
            state = referee.start
        elif status.seat != CHANCE_SEAT:
            return False
        else:
            (move,) = dice.choices(status.moves, status.weights)
            state = referee.play(state, move)
    return True
