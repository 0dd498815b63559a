"""Other ways to do the same work. Each function does `n` games or boards."""

import random
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyspiel

from firstmove import Game
from firstmove.games.rules import TIC_TAC_TOE

Work = Callable[[int], object]


def open_spiel_rollouts(n: int, name: str = "tic_tac_toe") -> None:
    """Plays all the games in one call into C++, since stepping from Python would flatter us."""
    game = pyspiel.load_game(name)
    evaluator = pyspiel.RandomRolloutEvaluator(n, 0)
    # A search of one simulation evaluates just its root, by n rollouts from the empty board.
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 100, False, 0, False)
    root = bot.mcts_search(game.new_initial_state())
    assert root.explore_count == 1 and not root.children


def open_spiel_searches(n: int, name: str, simulations: int) -> int:
    """Plays whole games by OpenSpiel's C++ MCTS, and gives the simulations that it ran.

    Its rewards span 2 where ours span 1, so its exploration of 2 is our default of 1.
    """
    game = pyspiel.load_game(name)
    evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1_000, False, 0, False)
    total = 0
    for _ in range(n):
        state = game.new_initial_state()
        while not state.is_terminal():
            root = bot.mcts_search(state)
            total += root.explore_count
            state.apply_action(root.best_child().action)
    return total


def python_loop(n: int, game: Game) -> None:
    """Plays a user's game at random, with no checks and no records."""
    rng = random.Random(0)
    for _ in range(n):
        position = game.start()
        while game.scores(position) is None:
            moves = game.moves(position)
            if isinstance(moves, dict):
                move = rng.choices(list(moves), list(moves.values()))[0]
            else:
                move = rng.choice(moves if isinstance(moves, list) else list(moves))
            position = game.play(position, move)


def open_spiel_solve(name: str) -> float:
    """Gives the value for first, by running OpenSpiel's C++ MCTS solver until it has a proof."""
    game = pyspiel.load_game(name)
    bot = pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, 10**8, 4_000, True, 0, False
    )
    return float(bot.mcts_search(game.new_initial_state()).outcome[0])


def numpy_fills(n: int) -> None:
    """Counts the six events of the Riddler article's plot, in batches that fit the cache."""
    generator = np.random.default_rng(0)
    lines = np.array(TIC_TAC_TOE.winning_sets())
    pieces = np.tile(np.arange(9) < 5, (20_000, 1))
    hits = np.zeros(6, np.int64)
    for _ in range(n // len(pieces)):
        cells = np.ascontiguousarray(generator.permuted(pieces, axis=1).T)
        a, b, c = (cells[column] for column in lines.T)
        x = (a & b & c).sum(axis=0, dtype=np.int8)  # X's lines on each board
        o = (~(a | b | c)).sum(axis=0, dtype=np.int8)
        events = (x > 0) & (o == 0), x > 0, o == 0, o > 0, x == 2, (x > 0) & (o > 0)
        hits += [np.count_nonzero(event) for event in events]


def outside_oski_rate(program: Path, word_list: Path, n: int) -> float:
    """Runs `PROGRAM WORDS GAMES MAX_LENGTH`, which times itself and prints `games/s RATE`."""
    command = [str(program.absolute()), str(word_list), str(n), "15"]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rate = re.search(r"games/s ([\d.]+)", output)
    if not rate:
        raise SystemExit(f"{program} did not print 'games/s RATE'.")
    return float(rate[1])
