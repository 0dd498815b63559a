"""A game as a user would write it, and what walking its graph costs."""

import subprocess
import sys
import time
from pathlib import Path

import firstmove
from benchmarks.scale import GAUGE

Columns = tuple[tuple[int, ...], ...]
Position = tuple[Columns, int, bool]  # then the seat, and whether the last move won


class ConnectFour(firstmove.Game):
    width: int = 4
    height: int = 4

    def start(self) -> Position:
        return ((),) * self.width, 0, False

    def turn(self, position: Position) -> int:
        return position[1]

    def moves(self, position: Position) -> list[int]:
        return [n for n, column in enumerate(position[0]) if len(column) < self.height]

    def play(self, position: Position, move: int) -> Position:
        columns, seat, _ = position
        columns = (*columns[:move], (*columns[move], seat), *columns[move + 1 :])

        def run(across: int, up: int) -> int:
            length, x, y = 0, move + across, len(columns[move]) - 1 + up
            while 0 <= x < self.width and 0 <= y < len(columns[x]) and columns[x][y] == seat:
                length, x, y = length + 1, x + across, y + up
            return length

        steps = (1, 0), (0, 1), (1, 1), (1, -1)
        return columns, 1 - seat, any(run(x, y) + run(-x, -y) >= 3 for x, y in steps)

    def scores(self, position: Position) -> tuple[int, int] | None:
        columns, seat, is_won = position
        if is_won:
            return seat, 1 - seat
        return (0, 0) if sum(map(len, columns)) == self.width * self.height else None


def walking() -> str:
    """In a process of its own, with no graph kept from before."""
    script = (
        "import firstmove; from benchmarks.own import ConnectFour;"
        "print(firstmove.solve(ConnectFour(width=5))['nodes'])"
    )
    command, began = (
        [sys.executable, "-P", str(GAUGE), sys.executable, "-c", script],
        time.monotonic(),
    )
    done = subprocess.run(
        command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=True
    )
    positions, megabytes = int(done.stderr), int(done.stdout)
    scaled = megabytes * 5_000_000 // positions
    return (
        f"Walking and solving {positions:,} positions took "
        f"{time.monotonic() - began:.0f} s "
        f"and {megabytes:,} MB, or {scaled:,} MB for 5 million."
    )
