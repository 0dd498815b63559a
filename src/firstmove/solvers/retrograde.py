"""The value of every position, worked back from the ends of the game. Positions may repeat."""

from fractions import Fraction
from pathlib import Path
from typing import Any, Self

import numpy as np

from firstmove.basics.files import read_arrays, write_arrays
from firstmove.games.interface import Engine, after, moves_in
from firstmove.games.outcomes import FIRST, ONGOING, SECOND
from firstmove.jit.bits import Bits
from firstmove.jit.compile import Array, kernel
from firstmove.solvers.census import random_chances, whole_numbers
from firstmove.solvers.graph import NO_LIMIT, Graph, explore, index_of, key_of, memory_for, unroll
from firstmove.solvers.values import WIN_SCORE, Value


class ValueTable:
    """A game for two, solved whole."""

    def __init__(self, game: Engine, budget: int, memory: int = NO_LIMIT) -> None:
        self.game, self.memory = game, memory
        self.graph = explore(game, budget, by_symmetry=True, memory=memory)
        self.scores = np.zeros(len(self.graph.keys), np.int16)
        self.scores[self.graph.outcomes == FIRST] = WIN_SCORE
        self.scores[self.graph.outcomes == SECOND] = -WIN_SCORE
        settle(self.graph, self.scores)

    @classmethod
    def kept_in(cls, file: Path, game: Engine, budget: int) -> Self:
        """Solved once, and then read from a file. That holds no moves: it serves for values."""
        table = cls.__new__(cls)
        if not (arrays := read_arrays(file)):
            whole = cls(game, budget, memory_for(budget))
            needed = ("keys", "slots", "images")
            arrays = {k: v if k in needed else v[:1] for k, v in whole.graph._asdict().items()}
            write_arrays(file, arrays := arrays | {"scores": whole.scores})
        table.game, table.scores = game, arrays.pop("scores")
        table.graph = Graph(**arrays)
        return table

    def value(self, position: Array) -> Value:
        index = _look_up(self.graph, np.uint64(key_of(self.game, position)))
        return Value.of_score(int(self.scores[index]))

    def move_values(self, position: Array) -> dict[int, Value]:
        """Each move's value, with the plies counted from before it."""
        return {
            move: self.value(after(self.game, position, move)[0]).earlier()
            for move in moves_in(self.game, position)
        }

    def best_line(self) -> list[int]:
        """The first of the best moves at each ply, until the game ends or a position recurs."""
        position, outcome, line, seen = self.game.start, ONGOING, [], set()
        while outcome == ONGOING and position.tobytes() not in seen:
            seen.add(position.tobytes())
            values, seat = self.move_values(position), int(position[-1])
            line.append(max(values, key=lambda move: values[move].worth_to(seat)))
            position, outcome = after(self.game, position, line[-1])
        return line

    def chances_against_random(self) -> dict[int, Fraction]:
        """After each opening: its maker's best chance to win, if the other side is random."""
        room = self.memory - sum(array.nbytes for array in self.graph)
        steps, seat = list(unroll(self.game, self.graph, NO_LIMIT, room)), int(self.game.start[-1])
        wins, denominator = (steps[-1].layer.outcomes == seat).astype(np.int64), 1
        for ply in range(len(steps) - 1, 0, -1):
            layer = steps[ply].layer
            moving = layer.branching > 0
            firsts = (np.cumsum(layer.branching) - layer.branching)[moving]
            if ply % 2:
                chances = random_chances(layer)
                denominator *= chances.denominator
                reached = wins.astype(whole_numbers(denominator))[layer.targets]
                best = np.add.reduceat(reached, firsts) * chances.weights[moving]
            else:
                best = np.maximum.reduceat(wins[layer.targets], firsts)
            wins = (steps[ply - 1].layer.outcomes == seat).astype(np.int64)
            wins = wins.astype(whole_numbers(denominator)) * denominator
            wins[moving] = best
        openings = zip(steps[0].layer.moves.tolist(), steps[0].layer.targets, strict=True)
        return {move: Fraction(int(wins[target]), denominator) for move, target in openings}


def settle(graph: Any, scores: Array) -> None:
    """From the ends' scores, with one nearer 0 for each ply before them.

    When a sweep changes nothing, whatever is not won can be held for ever: a draw.
    """
    while _sweep(graph, scores):
        pass


@kernel
def _look_up(graph: Graph, key: Bits) -> int:
    return index_of(graph, key)


@kernel
def _sweep(graph: Graph, scores: Array) -> bool:
    """Give each position its best move's score, the latest found first. True if any changed."""
    changed = False
    for index in range(len(scores) - 1, -1, -1):
        if graph.outcomes[index] == ONGOING:
            sign, best = 1 - 2 * graph.movers[index], -NO_LIMIT
            for edge in range(graph.edges_from[index], graph.edges_from[index + 1]):
                best = max(best, sign * scores[graph.targets[edge]])
            score = sign * (best - np.sign(best))
            changed |= score != scores[index]
            scores[index] = score
    return changed
