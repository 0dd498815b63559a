from typing import NamedTuple

import firstmove

DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


class State(NamedTuple):
    grid: tuple  # rows, from the top; a cell is None, 0 or 1
    player: int
    winner: int | None = None


class ConnectFour(firstmove.Game):
    """Drop a disc into a column. Four in a row wins."""

    rows: int = 6
    columns: int = 7

    def start(self):
        return State(grid=tuple((None,) * self.columns for _ in range(self.rows)), player=0)

    def turn(self, state):
        return state.player

    def moves(self, state):
        return [column for column, cell in enumerate(state.grid[0]) if cell is None]

    def play(self, state, column):
        row = self.rows - 1
        while state.grid[row][column] is not None:
            row -= 1
        cells = list(state.grid[row])
        cells[column] = state.player
        grid = (*state.grid[:row], tuple(cells), *state.grid[row + 1 :])
        winner = state.player if self.connects(grid, row, column) else None
        return State(grid, 1 - state.player, winner)

    def connects(self, grid, row, column):
        for dr, dc in DIRECTIONS:
            count = 1
            for sign in (1, -1):
                r, c = row + sign * dr, column + sign * dc
                while 0 <= r < self.rows and 0 <= c < self.columns:
                    if grid[r][c] != grid[row][column]:
                        break
                    count += 1
                    r += sign * dr
                    c += sign * dc
            if count >= 4:
                return True
        return False

    def scores(self, state):
        if state.winner is not None:
            return (1, 0) if state.winner == 0 else (0, 1)
        if None not in state.grid[0]:
            return (0, 0)
        return None

    def show(self, state):
        symbols = {None: ".", 0: "x", 1: "o"}
        return "\n".join("".join(symbols[cell] for cell in row) for row in state.grid)
