from collections import deque
from functools import cached_property
from itertools import product

import firstmove


class Hex(firstmove.Game):
    """Take turns to claim a cell. First joins top to bottom, and second joins left to right."""

    size: int = 7

    @cached_property
    def cells(self):
        return frozenset(product(range(self.size), repeat=2))

    @cached_property
    def neighbours(self):
        steps = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]
        return {
            (r, c): [(r + dr, c + dc) for dr, dc in steps if (r + dr, c + dc) in self.cells]
            for r, c in self.cells
        }

    def start(self):
        return frozenset(), frozenset()

    def turn(self, position):
        red, blue = position
        return len(red) - len(blue)

    def moves(self, position):
        red, blue = position
        return self.cells - red - blue

    def play(self, position, move):
        red, blue = position
        if self.turn(position) == 0:
            return red | {move}, blue
        return red, blue | {move}

    def spans(self, stones, axis):
        queue = deque(cell for cell in stones if cell[axis] == 0)
        seen = set(queue)
        while queue:
            cell = queue.popleft()
            if cell[axis] == self.size - 1:
                return True
            for other in self.neighbours[cell]:
                if other in stones and other not in seen:
                    seen.add(other)
                    queue.append(other)
        return False

    def scores(self, position):
        for seat, stones in enumerate(position):
            if self.spans(stones, axis=seat):
                return 1 - seat, seat
        return None
