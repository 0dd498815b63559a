import firstmove


def bits(mask):
    while mask:
        low = mask & -mask
        yield low.bit_length() - 1
        mask ^= low


class Gomoku(firstmove.Game):
    """Five or more in a row wins. Each side's stones are one big integer."""

    size: int = 15

    def __init__(self, **parameters):
        super().__init__(**parameters)
        self.stride = self.size + 1  # a spare column stops lines from wrapping round
        row = (1 << self.size) - 1
        self.full = sum(row << (self.stride * y) for y in range(self.size))

    def start(self):
        return 0, 0  # the stones of the side to move, and of the side that has just moved

    def turn(self, position):
        return (position[0] | position[1]).bit_count() & 1

    def moves(self, position):
        return bits(self.full & ~(position[0] | position[1]))

    def play(self, position, move):
        us, them = position
        return them, us | 1 << move

    def has_five(self, b):
        for d in (1, self.stride - 1, self.stride, self.stride + 1):
            m = b & (b >> d)
            m &= m >> 2 * d
            if m & (b >> 4 * d):
                return True
        return False

    def scores(self, position):
        us, them = position
        if self.has_five(them):
            loser = self.turn(position)
            return loser, loser ^ 1
        return (0, 0) if us | them == self.full else None
