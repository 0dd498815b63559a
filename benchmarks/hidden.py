"""Times to solve games with hidden cards or sealed moves, from their rules in Python.

`python -m benchmarks.hidden NUMBER` solves one of the cases, and prints its row.
"""

import itertools
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from runpy import run_path
from typing import Any

import firstmove
from benchmarks.scale import GAUGE
from firstmove.games.base import Rules
from firstmove.games.own.code import allowing, given
from firstmove.games.rules import read_game
from firstmove.hidden.mixed import Equilibrium
from firstmove.hidden.solving import equilibrium_of
from firstmove.hidden.tree import tree_of

ROOT = Path(__file__).parents[1]
RACE_HEADINGS = ["work", "ours, s", "ours within", "CFR+, s", "its rounds", "its within", "ratio"]
HEADINGS = ["game", "nodes", "margin", "share", "walk, s", "in all, s", "MB"]
NUMBERS = ["nodes", "walk, s", "in all, s", "MB"]
CLOSE_ENOUGH = 0.001  # of a chip: half the gap between the two best responses
CHECK_EVERY = 10  # of the peer's rounds

LEDUC = "tests/hidden/games/leduc.py"
LIARS_DICE = "tests/hidden/games/liars_dice.py"
GOOFSPIEL = "examples/goofspiel.py"

Armies = tuple[tuple[int, ...], ...]


class Blotto(firstmove.Game):
    """Each splits an army in secret among fields worth 1 to 4. First has one soldier more."""

    soldiers: int = 14

    def start(self) -> Armies:
        return ()

    def turn(self, position: Armies) -> int:
        return len(position)

    def moves(self, position: Armies) -> list[tuple[int, ...]]:
        army = self.soldiers - len(position)
        splits = itertools.product(range(army + 1), repeat=3)
        return [(*split, army - sum(split)) for split in splits if sum(split) <= army]

    def play(self, position: Armies, move: tuple[int, ...]) -> Armies:
        return (*position, move)

    def scores(self, position: Armies) -> tuple[int, int] | None:
        if len(position) < 2:
            return None
        fields = list(zip(itertools.count(1), *position))
        return (
            sum(worth for worth, first, second in fields if first > second),
            sum(worth for worth, first, second in fields if first < second),
        )

    def view(self, position: Armies, seat: int) -> str:
        return "nothing"


def _read(file: str, name: str, **parameters: int) -> Any:
    return run_path(str(ROOT / file))[name](**parameters)


CASES: list[tuple[str, Callable[[], Any]]] = [
    ("Goofspiel, 4 cards", lambda: _read(GOOFSPIEL, "Goofspiel", cards=4)),
    ("Liar's dice, 6 faces", lambda: _read(LIARS_DICE, "LiarsDice", faces=6)),
    ("Blotto, 14 against 13", Blotto),
    ("Leduc, 7 ranks, 3 raises", lambda: _read(LEDUC, "Leduc", ranks=7, raises=3)),
    ("Leduc, 21 ranks, 3 raises", lambda: _read(LEDUC, "Leduc", ranks=21, raises=3)),
]


def _afresh(game: Any) -> Rules:
    """The rules of a game that is handed over as an object, for which no cache has an answer."""
    with allowing(ROOT):
        return read_game(given(game))


def _open_spiel_cfr() -> tuple[float, int, float]:
    """The seconds and rounds that OpenSpiel's CFR+ needs, and its gap. Its checks are not timed."""
    import pyspiel

    game = pyspiel.load_game("leduc_poker")
    solver = pyspiel.CFRPlusSolver(game)
    seconds, rounds, within = 0.0, 0, 1.0
    while within > CLOSE_ENOUGH:
        began = time.process_time()
        for _ in range(CHECK_EVERY):
            solver.evaluate_and_update_policy()
        seconds += time.process_time() - began
        rounds += CHECK_EVERY
        within = pyspiel.nash_conv(game, solver.average_policy()) / 2
    return seconds, rounds, within


def race(tries: int) -> tuple[object, ...]:
    """Leduc poker against OpenSpiel. Our time has the walk of the rules and both checks."""
    times = []
    for _ in range(1 + tries):  # the first also loads the kernels
        game = _read(LEDUC, "Leduc")
        began = time.process_time()
        found = equilibrium_of(_afresh(game), "margin")
        times.append(time.process_time() - began)
    ours = min(times)
    in_chips = float(found.within / 2)  # the scores are (x, -x)
    theirs, rounds, within = _open_spiel_cfr()
    ratio = f"{theirs / ours:.1f}×" if in_chips <= CLOSE_ENOUGH else "ours fell short"
    work = f"Leduc poker to {CLOSE_ENOUGH} of a chip"
    return work, f"{ours:.2f}", f"{in_chips:g}", f"{theirs:.2f}", rounds, f"{within:.5f}", ratio


def _how_close(found: Equilibrium) -> str:
    closeness = "exact" if found.is_exact else f"within {float(found.within):.1g}"
    return f"{closeness} ({found.method})"


def _solved(number: int) -> tuple[object, ...]:
    """Walk one case, and solve and check it for both aims."""
    name, make = CASES[number]
    began = time.process_time()
    rules = _afresh(make())
    nodes = tree_of(rules).nodes
    walk = time.process_time() - began
    margin, share = equilibrium_of(rules, "margin"), equilibrium_of(rules, "share")
    in_all = time.process_time() - began
    return name, nodes, _how_close(margin), _how_close(share), f"{walk:.1f}", f"{in_all:.1f}"


def row(number: int) -> tuple[object, ...]:
    """One case in a process of its own, with the most memory that it held."""
    command = [sys.executable, "-P", str(GAUGE), sys.executable, "-m", __name__, str(number)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    return *json.loads(done.stderr.splitlines()[-1]), int(done.stdout)


def rows() -> Iterator[tuple[object, ...]]:
    return map(row, range(len(CASES)))


if __name__ == "__main__":
    print(json.dumps(_solved(int(sys.argv[1]))))
