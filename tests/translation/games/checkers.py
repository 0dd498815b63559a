"""English draughts. A move is the whole path of a piece, so a multiple jump is one move."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum
from itertools import pairwise

import firstmove

Square = tuple[int, int]


class Colour(Enum):
    BLACK = 0
    WHITE = 1

    @property
    def opponent(self) -> Colour:
        return Colour.WHITE if self is Colour.BLACK else Colour.BLACK


@dataclass(frozen=True)
class Piece:
    colour: Colour
    king: bool = False

    def directions(self) -> list[Square]:
        forward = 1 if self.colour is Colour.BLACK else -1
        rows = (forward, -forward) if self.king else (forward,)
        return [(dr, dc) for dr in rows for dc in (-1, 1)]


@dataclass(frozen=True)
class Position:
    pieces: frozenset[tuple[Square, Piece]]
    to_move: Colour = Colour.BLACK
    quiet_plies: int = 0


def on_board(square: Square) -> bool:
    return all(0 <= n < 8 for n in square)


def jumps(board: dict[Square, Piece], piece: Piece, path: tuple[Square, ...]) -> Iterator[tuple]:
    row, col = path[-1]
    extended = False
    for dr, dc in piece.directions():
        over, landing = (row + dr, col + dc), (row + 2 * dr, col + 2 * dc)
        victim = board.get(over)
        if victim and victim.colour != piece.colour and on_board(landing) and landing not in board:
            extended = True
            rest = {square: other for square, other in board.items() if square != over}
            yield from jumps(rest, piece, (*path, landing))
    if not extended and len(path) > 1:
        yield path


class Checkers(firstmove.Game):
    """Men move diagonally forward, and must jump if they can. Whoever cannot move loses."""

    quiet_limit: int = 40  # so many plies without a capture are a draw

    def start(self) -> Position:
        dark = [(r, c) for r in range(8) for c in range(8) if (r + c) % 2 == 1]
        black = {(square, Piece(Colour.BLACK)) for square in dark[:12]}
        white = {(square, Piece(Colour.WHITE)) for square in dark[-12:]}
        return Position(frozenset(black | white))

    def turn(self, position: Position) -> int:
        return position.to_move.value

    def moves(self, position: Position) -> list[tuple[Square, ...]]:
        board = dict(position.pieces)
        captures, steps = [], []
        for square, piece in position.pieces:
            if piece.colour is not position.to_move:
                continue
            del board[square]
            captures.extend(jumps(board, piece, (square,)))
            board[square] = piece
            for dr, dc in piece.directions():
                target = (square[0] + dr, square[1] + dc)
                if on_board(target) and target not in board:
                    steps.append((square, target))
        return captures or steps

    def play(self, position: Position, move: tuple[Square, ...]) -> Position:
        board = dict(position.pieces)
        piece = board.pop(move[0])
        captured = False
        for (r1, c1), (r2, c2) in pairwise(move):
            if abs(r2 - r1) == 2:
                del board[(r1 + r2) // 2, (c1 + c2) // 2]
                captured = True
        if move[-1][0] == (7 if piece.colour is Colour.BLACK else 0):
            piece = replace(piece, king=True)
        board[move[-1]] = piece
        return replace(
            position,
            pieces=frozenset(board.items()),
            to_move=position.to_move.opponent,
            quiet_plies=0 if captured else position.quiet_plies + 1,
        )

    def scores(self, position: Position) -> tuple[int, int] | None:
        if not self.moves(position):
            return (0, 1) if position.to_move is Colour.BLACK else (1, 0)
        if position.quiet_plies >= self.quiet_limit:
            return 0, 0
        return None

    def evaluate(self, position: Position) -> float:
        worth = {Colour.BLACK: 0, Colour.WHITE: 0}
        for _, piece in position.pieces:
            worth[piece.colour] += 3 if piece.king else 2
        return (worth[Colour.BLACK] - worth[Colour.WHITE]) / 36
