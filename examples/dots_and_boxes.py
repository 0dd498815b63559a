import firstmove


class DotsAndBoxes(firstmove.Game):
    """Draw a line between two dots. Closing a box scores a point, and you must draw again."""

    rows: int = 2
    columns: int = 2

    def start(self):
        rows = ["+ " * self.columns + "+", "  " * self.columns + " "] * (self.rows + 1)
        return tuple(rows[:-1]), (0, 0), 0  # the drawing, the boxes won, and the seat

    def turn(self, position):
        return position[2]

    def moves(self, position):
        places = ((r, c, mark) for r, row in enumerate(position[0]) for c, mark in enumerate(row))
        return [(r, c) for r, c, mark in places if (r + c) % 2 and mark == " "]

    def play(self, position, move):
        (rows, (first, second), seat), (r, c) = position, move
        rows = (*rows[:r], rows[r][:c] + "-|"[r % 2] + rows[r][c + 1 :], *rows[r + 1 :])
        beside = [(r, c - 1), (r, c + 1)] if r % 2 else [(r - 1, c), (r + 1, c)]
        closed = sum(
            " " not in (rows[y - 1][x], rows[y + 1][x], rows[y][x - 1], rows[y][x + 1])
            for y, x in beside
            if 0 < y < 2 * self.rows and 0 < x < 2 * self.columns
        )
        won = (first, second + closed) if seat else (first + closed, second)
        return rows, won, seat if closed else 1 - seat

    def scores(self, position):
        return position[1] if sum(position[1]) == self.rows * self.columns else None

    def show(self, position):
        return "\n".join(position[0]) + "\n{} to {}".format(*position[1])
