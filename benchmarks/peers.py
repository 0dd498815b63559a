"""Other ways to do the same work. Each function does `n` games or boards."""

import random
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyspiel

from firstmove.games.rules import TIC_TAC_TOE
from firstmove.oski import hexagon
from firstmove.oski.rules import OskiRules, is_opener

Work = Callable[[int], object]


def open_spiel_rollouts(n: int, name: str = "tic_tac_toe") -> None:
    """One call into C++, which plays all the games; stepping from Python would flatter us."""
    game = pyspiel.load_game(name)
    evaluator = pyspiel.RandomRolloutEvaluator(n, 0)
    # A search of one simulation evaluates just its root, by n rollouts from the empty board.
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 100, False, 0, False)
    root = bot.mcts_search(game.new_initial_state())
    assert root.explore_count == 1 and not root.children


def open_spiel_solve(name: str) -> float:
    """The value for first, by OpenSpiel's C++ MCTS with its solver, run until it has a proof."""
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, 10**8, 4_000, True, 0, False
    )
    return float(bot.mcts_search(game.new_initial_state()).outcome[0])


def numpy_fills(n: int) -> None:
    """The six events of the Riddler article's plot, in batches that fit the cache."""
    generator, lines = np.random.default_rng(0), np.array(TIC_TAC_TOE.winning_sets())
    pieces = np.tile(np.arange(9) < 5, (20_000, 1))
    hits = np.zeros(6, np.int64)
    for _ in range(n // len(pieces)):
        cells = np.ascontiguousarray(generator.permuted(pieces, axis=1).T)
        a, b, c = (cells[column] for column in lines.T)
        x, o = (a & b & c).sum(axis=0, dtype=np.int8), (~(a | b | c)).sum(axis=0, dtype=np.int8)
        events = (x > 0) & (o == 0), x > 0, o == 0, o > 0, x == 2, (x > 0) & (o > 0)
        hits += [np.count_nonzero(event) for event in events]


def python_oski(words: list[str]) -> Work:
    """Greedy self-play in plain Python, walking every path anew at each ply."""
    rules, known = OskiRules(), set(words)
    near, openers = hexagon.neighbours(rules.radius), [word for word in words if is_opener(word)]
    following: dict[str, set[str]] = {}
    for word in words:
        for length, letter in enumerate(word):
            following.setdefault(word[:length], set()).add(letter)

    def plays(board: str) -> set[tuple[int, str, str]]:
        gaps = {c for c in range(rules.cells) if sum(board[n] != "." for n in near[c]) >= 2}
        found = set()

        def walk(text: str, path: tuple[int, ...], gap: tuple[int, str] | None) -> None:
            if gap and text in known and len(text) >= rules.min_word_length:
                found.add((*gap, text))
            letters = following.get(text, ())
            for cell in near[path[-1]] if path else range(rules.cells):
                if board[cell] in letters and cell not in path:
                    walk(text + board[cell], (*path, cell), gap)
                elif board[cell] == "." and not gap and cell in gaps:
                    for letter in letters:
                        walk(text + letter, (*path, cell), (cell, letter))

        walk("", (), None)
        return found

    def play(n: int) -> None:
        chooser = random.Random(0)
        for _ in range(n):
            played = [chooser.choice(openers)]
            board = hexagon.opening_board(played[0], rules.radius)
            while legal := [p for p in plays(board) if not rules.banned_by(p[2], played)]:
                longest = max(len(word) for *_, word in legal)
                cell, letter, word = chooser.choice(
                    sorted(p for p in legal if len(p[2]) == longest)
                )
                board = hexagon.with_letter(board, cell, letter)
                played.append(word)

    return play


def outside_oski_rate(program: Path, word_list: Path, n: int) -> float:
    """Run `PROGRAM WORDS GAMES MAX_LENGTH`, which times itself and prints `games/s RATE`."""
    command = [str(program.absolute()), str(word_list), str(n), "15"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if not (rate := re.search(r"games/s ([\d.]+)", output)):
        raise SystemExit(f"{program} did not print 'games/s RATE'.")
    return float(rate[1])
