import firstmove


class Nim(firstmove.Game):
    """Take any number from one heap. Whoever takes the last wins."""

    heaps: tuple[int, ...] = (3, 4, 5)  # annotated fields are parameters

    def start(self):
        return self.heaps, 0  # a position is any hashable value

    def turn(self, position):
        return position[1]

    def moves(self, position):
        return [(i, n) for i, heap in enumerate(position[0]) for n in range(1, heap + 1)]

    def play(self, position, move):
        (heaps, seat), (i, n) = position, move
        return (*heaps[:i], heaps[i] - n, *heaps[i + 1 :]), 1 - seat

    def scores(self, position):
        heaps, seat = position
        return None if any(heaps) else (seat, 1 - seat)  # None until the game is over
