"""Othello on a flat board of 64 squares."""

import firstmove

EMPTY, BLACK, WHITE = 0, 1, -1
PASS = 64
CORNERS = (0, 7, 56, 63)


def ray(square, dx, dy):
    y, x = divmod(square, 8)
    while 0 <= x + dx < 8 and 0 <= y + dy < 8:
        x, y = x + dx, y + dy
        yield 8 * y + x


RAYS = [
    [list(ray(square, dx, dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
    for square in range(64)
]


def flips(board, square, colour):
    """The discs that a move on this square would turn over."""
    for line in RAYS[square]:
        for distance, other in enumerate(line):
            if board[other] != -colour:
                if board[other] == colour:
                    yield from line[:distance]
                break


def placements(board, colour):
    for square in range(64):
        if board[square] == EMPTY and next(flips(board, square, colour), None) is not None:
            yield square


def can_move(board, colour):
    return any(True for _ in placements(board, colour))


class Othello(firstmove.Game):
    """Outflank a line of discs to turn it over. Pass if you cannot. The most discs win."""

    def start(self):
        board = [EMPTY] * 64
        board[27] = board[36] = WHITE
        board[28] = board[35] = BLACK
        return tuple(board), BLACK

    def turn(self, position):
        return 0 if position[1] == BLACK else 1

    def moves(self, position):
        return list(placements(*position)) or [PASS]

    def play(self, position, move):
        board, colour = position
        if move == PASS:
            return board, -colour
        after = list(board)
        after[move] = colour
        for square in flips(board, move, colour):
            after[square] = colour
        return tuple(after), -colour

    def scores(self, position):
        board, colour = position
        if can_move(board, colour) or can_move(board, -colour):
            return None
        return board.count(BLACK), board.count(WHITE)

    def evaluate(self, position):
        board, _ = position
        return 0.25 * sum(board) + 8 * sum(board[corner] for corner in CORNERS)
