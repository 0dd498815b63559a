from collections import namedtuple

from morris_board import ADJACENT, POINTS, in_mill, removable

import firstmove

Side = namedtuple("Side", "men in_hand")
Position = namedtuple("Position", "mover waiter seat must_remove plies")


class Morris(firstmove.Game):
    """Place nine men, then slide them; three may fly. A mill removes a man, and two men lose."""

    men: int = 9
    max_plies: int = 200

    def start(self):
        side = Side(frozenset(), self.men)
        return Position(side, side, seat=0, must_remove=False, plies=0)

    def turn(self, position):
        return position.seat

    def moves(self, position):
        mover, waiter = position.mover, position.waiter
        if position.must_remove:
            return ["x" + point for point in removable(waiter.men)]
        empty = POINTS - mover.men - waiter.men
        if mover.in_hand:
            return sorted(empty)
        flying = len(mover.men) == 3
        return [f"{a}-{b}" for a in mover.men for b in (empty if flying else ADJACENT[a] & empty)]

    def play(self, position, move):
        mover, waiter, seat, _, plies = position
        if move.startswith("x"):
            waiter = waiter._replace(men=waiter.men - {move[1:]})
            return Position(waiter, mover, 1 - seat, False, plies + 1)
        if "-" in move:
            source, target = move.split("-")
            mover = mover._replace(men=mover.men - {source} | {target})
        else:
            target = move
            mover = Side(mover.men | {target}, mover.in_hand - 1)
        if in_mill(target, mover.men) and waiter.men:
            return position._replace(mover=mover, must_remove=True, plies=plies + 1)
        return Position(waiter, mover, 1 - seat, False, plies + 1)

    def scores(self, position):
        if len(position.mover.men) + position.mover.in_hand < 3 or not self.moves(position):
            return (position.seat, 1 - position.seat)
        return (0, 0) if position.plies >= self.max_plies else None
