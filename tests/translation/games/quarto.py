import operator
from functools import reduce
from itertools import chain

import firstmove

ROWS = [range(i, i + 4) for i in range(0, 16, 4)]
COLUMNS = [range(i, 16, 4) for i in range(4)]
LINES = tuple(map(tuple, chain(ROWS, COLUMNS, [range(0, 16, 5), range(3, 13, 3)])))


def alike(pieces):
    """A piece is four bits: tall, dark, round and hollow."""
    if None in pieces:
        return False
    return reduce(operator.and_, pieces) != 0 or reduce(lambda a, b: a | b, pieces) != 0b1111


class Quarto(firstmove.Game):
    """Place the piece you are given, then give one. Complete a line of four alike to win."""

    def start(self):
        return (None,) * 16, None, 0

    def turn(self, position):
        *_, player = position
        return player

    def moves(self, position):
        board, held, _ = position
        if held is None:
            return [("give", piece) for piece in set(range(16)).difference(board)]
        return [("place", i) for i, piece in enumerate(board) if piece is None]

    def play(self, position, move):
        board, held, player = position
        action, n = move
        if action == "give":
            return board, n, 1 - player
        return tuple(held if i == n else piece for i, piece in enumerate(board)), None, player

    def scores(self, position):
        board, _, player = position
        if any(alike([board[i] for i in line]) for line in LINES):
            return [int(seat == player) for seat in range(2)]
        if all(piece is not None for piece in board):
            return [0, 0]
        return None
