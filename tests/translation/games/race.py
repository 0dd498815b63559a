import enum
from typing import NamedTuple

from firstmove import CHANCE, Game

JUMPS = {3: 11, 6: 17, 9: 18, 14: 4, 19: 8, 22: 20, 24: 16, 27: 35, 33: 21, 38: 29}


class Phase(enum.Enum):
    ROLL = enum.auto()
    MOVE = enum.auto()


class Race(NamedTuple):
    tokens: tuple[tuple[int, ...], ...]
    seat: int = 0
    phase: Phase = Phase.ROLL
    die: int | None = None


class SnakesAndLadders(Game):
    """Three race two tokens each, over snakes and ladders. Land on a rival to swap places."""

    seats = 3
    goal: int = 40
    tokens: int = 2

    def start(self):
        return Race(((0,) * self.tokens,) * self.seats)

    def turn(self, position):
        return CHANCE if position.phase == Phase.ROLL else position.seat

    def moves(self, position):
        if position.phase == Phase.ROLL:
            return range(1, 7)
        return (i for i, at in enumerate(position.tokens[position.seat]) if at < self.goal)

    def play(self, position, move):
        if position.phase == Phase.ROLL:
            return position._replace(phase=Phase.MOVE, die=move)

        tokens = [list(own) for own in position.tokens]
        origin = tokens[position.seat][move]
        target = min(origin + position.die, self.goal)
        target = JUMPS.get(target, target)
        bumped = 0

        def bump(own):
            nonlocal bumped
            for i in range(len(own)):
                if own[i] == target != self.goal:
                    own[i] = origin
                    bumped += 1

        for seat, own in enumerate(tokens):
            if seat != position.seat:
                bump(own)
        tokens[position.seat][move] = target

        again = position.die == 6 and not bumped
        following = position.seat if again else (position.seat + 1) % self.seats
        return Race(tuple(map(tuple, tokens)), following)

    def scores(self, position):
        home = [all(at == self.goal for at in own) for own in position.tokens]
        return [1 if done else 0 for done in home] if any(home) else None
