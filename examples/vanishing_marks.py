import firstmove

LINES = [{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {1, 4, 7}, {2, 5, 8}, {3, 6, 9}, {1, 5, 9}, {3, 5, 7}]


class VanishingMarks(firstmove.Game):
    """Tic-tac-toe with three marks each. When you put down a fourth, your oldest vanishes."""

    lift_first: bool = False  # whether the oldest goes first, so that its square is free again

    def start(self):
        return (), (), 0  # the mover's marks and the other side's, oldest first; and the seat

    def turn(self, position):
        return position[2]

    def moves(self, position):
        mine, theirs, _ = position
        taken = (mine[-2:] if self.lift_first else mine) + theirs
        return [square for square in range(1, 10) if square not in taken]

    def play(self, position, move):
        mine, theirs, seat = position
        return theirs, (*mine[-2:], move), 1 - seat

    def scores(self, position):
        _, theirs, seat = position
        return (seat, 1 - seat) if set(theirs) in LINES else None

    def show(self, position):
        mine, theirs, seat = position
        marks = dict.fromkeys(mine, "XO"[seat]) | dict.fromkeys(theirs, "OX"[seat])
        rows = (range(first, first + 3) for first in (1, 4, 7))
        return "\n".join(" ".join(marks.get(square, ".") for square in row) for row in rows)
