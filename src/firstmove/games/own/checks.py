"""Holding what we keep of a user's rules against the rules themselves."""

import random
from typing import Any

from firstmove.basics.files import digest
from firstmove.games.graph import PositionGraph
from firstmove.games.outcomes import CHANCE_SEAT, ONGOING
from firstmove.games.own.referee import Referee, Status, brief

SAMPLE_GAMES, SAMPLE_PLIES = 20, 1_000
CHECKED_PLIES = 50
COMPARED_MOVES = 10_000  # a graph with no more is compared whole
NEW_GAME_EVERY = 40  # positions, on average
COMPARED_TWINS = 5_000


def sample_games(referee: Referee) -> str:
    """A digest of how some seeded random games go."""
    chooser = random.Random(0)
    seen: list[tuple[Any, ...]] = []
    views: dict[Any, int] = {}  # numbered as they are met, since some print differently each time
    for _ in range(SAMPLE_GAMES):
        position = referee.start
        while len(seen) < SAMPLE_PLIES:
            status = referee.status(position)
            seen.append((*_outline(status), *referee.costs(position, status)))
            if status.scores is not None:
                break
            if referee.has_views and status.seat != CHANCE_SEAT:
                seen[-1] += (views.setdefault(referee.view(position, status.seat), len(views)),)
            (move,) = chooser.choices(status.moves, status.weights or None)
            if len(seen) <= CHECKED_PLIES:  # or a mistake could pass for another, later on
                position = referee.check_step(position, status, move)
            else:
                position = referee.play(position, move)
    return digest(seen)


def _outline(status: Status) -> tuple[Any, ...]:
    """All that a graph keeps of a position: its scores, mover, number of moves and weights."""
    return status.scores, status.seat, len(status.moves), list(status.weights)


def graph_agrees(graph: PositionGraph, referee: Referee) -> bool:
    """Whether a graph says what the rules say, along random games from the positions reached."""
    chooser = random.Random(1)
    positions = {0: referee.start}  # by their indexes in the graph
    waiting = [0]
    moves = 0
    while waiting and moves < COMPARED_MOVES:
        is_new_game = not chooser.randrange(NEW_GAME_EVERY)
        index = waiting.pop(chooser.randrange(len(waiting)) if is_new_game else -1)
        position = positions[index]
        status = referee.status(position)
        if _outline(status) != _outline_in(graph, index, has_weights=bool(status.weights)):
            return False
        edges = slice(graph.edges_from[index], graph.edges_from[index + 1])
        if referee.costs(position, status) != graph.costs[edges].tolist():
            return False
        targets = graph.targets[edges].tolist()
        steps = list(zip(status.moves, targets, strict=True))
        chooser.shuffle(steps)
        for move, target in steps:
            following = referee.play(position, move)
            if target not in positions:
                positions[target] = following
                waiting.append(target)
            elif positions[target] != following:
                return False
        moves += len(steps)
    return True


def _outline_in(graph: PositionGraph, index: int, *, has_weights: bool) -> tuple[Any, ...]:
    """The `_outline` of a position, as a graph has it."""
    first, stop = graph.edges_from[index : index + 2].tolist()
    is_over = graph.outcomes[index] != ONGOING
    scores = tuple(graph.scores[graph.endings[index]].tolist()) if is_over else None
    weights = graph.weights[first:stop].tolist() if has_weights else []
    return scores, int(graph.movers[index]), stop - first, weights


class Twins:
    """Finds positions that Python calls equal, and that play differently.

    Named tuples of different classes can be equal, as can 1 and True, or objects whose `__eq__`
    leaves something out. Those that print differently are played on side by side.
    """

    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._compared: set[tuple[str, str]] = set()

    def check(self, one: Any, other: Any) -> None:
        """Check two equal positions, which are about to be taken for one."""
        waiting = [(one, other)]
        while waiting and len(self._compared) < COMPARED_TWINS:
            pair = waiting.pop()
            texts = repr(pair[0]), repr(pair[1])
            if texts[0] == texts[1] or texts in self._compared:
                continue
            self._compared.add(texts)
            (outline, ours), (other_outline, theirs) = map(self._future, pair)
            if outline != other_outline or ours.keys() != theirs.keys():
                self._referee.fault(
                    "play",
                    f"the positions {brief(one)} and {brief(other)} are equal in Python, yet they "
                    "play differently. Put what tells them apart into the position, such as a "
                    "word, or use frozen dataclasses.",
                )
            waiting += [(ours[key], theirs[key]) for key in ours]

    def _future(self, position: Any) -> tuple[Any, dict[Any, Any]]:
        """A position's outline, and the positions that follow it, each under itself as a key."""
        status = self._referee.status(position)
        following = [self._referee.play(position, move) for move in status.moves]
        outline = status.scores, status.seat, len(status.moves), sorted(status.weights)
        return outline, dict(zip(following, following, strict=True))
