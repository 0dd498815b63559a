from math import comb

import firstmove

ROSETTES, SHARED, HOME = {4, 8, 14}, range(5, 13), 15  # squares along a side's own path, from 0


class Ur(firstmove.Game):
    """Race your pieces home. Land on a rival to send it back, or on a rosette to throw again."""

    pieces: int = 7

    def start(self):
        return (0,) * self.pieces, (0,) * self.pieces, 0, None  # mine, theirs, seat and throw

    def turn(self, position):
        return firstmove.CHANCE if position[3] is None else position[2]

    def moves(self, position):
        mine, theirs, _, throw = position
        if throw is None:
            return {marks: comb(4, marks) for marks in range(5)}  # four two-sided dice
        blocked = (set(mine) - {HOME}) | (set(theirs) & {8})  # the middle rosette is safe
        return {s for s in mine if s + throw not in blocked and s < s + throw <= HOME} or ["pass"]

    def play(self, position, move):
        mine, theirs, seat, throw = position
        if throw is None:
            return mine, theirs, seat, move
        if move == "pass":
            return theirs, mine, 1 - seat, None
        piece, target = mine.index(move), move + throw
        mine = tuple(sorted([*mine[:piece], target, *mine[piece + 1 :]]))
        theirs = tuple(sorted(0 if s == target and s in SHARED else s for s in theirs))
        return (mine, theirs, seat, None) if target in ROSETTES else (theirs, mine, 1 - seat, None)

    def scores(self, position):
        _, theirs, seat, _ = position
        return (seat, 1 - seat) if min(theirs) == HOME else None
