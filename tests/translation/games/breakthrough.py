import firstmove


class Breakthrough(firstmove.Game):
    """Pawns step straight or diagonally ahead, and capture diagonally. Reach the far row to win."""

    size: int = 8

    def start(self):
        n = self.size
        return "b" * (2 * n) + "." * (n * (n - 4)) + "w" * (2 * n), "b"

    def turn(self, position):
        return "bw".index(position[1])

    def moves(self, position):
        board, colour = position
        n = self.size
        forward = n if colour == "b" else -n
        result = []
        for square, piece in enumerate(board):
            if piece != colour:
                continue
            ahead = square + forward
            if board[ahead] == ".":
                result.append((square, ahead))
            if square % n > 0 and board[ahead - 1] != colour:
                result.append((square, ahead - 1))
            if square % n < n - 1 and board[ahead + 1] != colour:
                result.append((square, ahead + 1))
        return result

    def play(self, position, move):
        board, colour = position
        source, target = move
        board = board[:source] + "." + board[source + 1 :]
        board = board[:target] + colour + board[target + 1 :]
        return board, "w" if colour == "b" else "b"

    def scores(self, position):
        board = position[0]
        if "b" in board[-self.size :] or "w" not in board:
            return [1, 0]
        if "w" in board[: self.size] or "b" not in board:
            return [0, 1]
        return None

    def evaluate(self, position):
        return (position[0].count("b") - position[0].count("w")) / (2 * self.size)

    def move_name(self, position, move):
        return "".join(f"{chr(97 + s % self.size)}{self.size - s // self.size}" for s in move)
