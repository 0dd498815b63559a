import firstmove


class Domineering(firstmove.Game):
    """First lays dominoes upright, and second lays them flat. Whoever has no room loses."""

    width: int = 8
    height: int = 8

    def start(self):
        free = set()
        for x in range(self.width):
            for y in range(self.height):
                free.add((x, y))
        return (frozenset(free), True)

    def turn(self, position):
        if position[1]:
            return 0
        return 1

    def other_half(self, square, vertical):
        x, y = square
        if vertical:
            return (x, y + 1)
        return (x + 1, y)

    def moves(self, position):
        free, vertical = position
        found = set()
        for square in free:
            if self.other_half(square, vertical) in free:
                found.add(square)
        return found

    def play(self, position, move):
        free, vertical = position
        left = set(free)
        left.remove(move)
        left.remove(self.other_half(move, vertical))
        return (frozenset(left), not vertical)

    def scores(self, position):
        if len(self.moves(position)) > 0:
            return None
        result = [1, 1]
        result[self.turn(position)] = 0
        return result
