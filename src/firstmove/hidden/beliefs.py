"""The ways that a game may have gone, as far as one seat can tell.

They are worked out from the rules and the seat's memory alone, one turn at a time: play every
move up to its next turn, and keep what gives the view that it had. That needs no tree, so the
game may be of any size, so long as little of it is hidden at once.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from firstmove.basics.errors import UserError
from firstmove.games.outcomes import CHANCE_SEAT, SEATS
from firstmove.games.own.referee import MAX_PLIES, Referee, Status, brief
from firstmove.jit.compile import Array

MOST_POSITIONS = 100_000  # that may be played through to find what fits at one turn
REMEMBERED = 200_000  # histories, which serve any later game in which a seat knows the same
STATUSES = 2**16  # that are kept, so that the rules need not be asked again
NEARBY = 1_000  # positions, among which a seat's next turn is looked for
TRIAL_GAMES = 5
TRIAL_TURNS = 200  # of each
TRIAL_POSITIONS = 5_000  # once it has tried so many, a trial begins no other game
NO_MOVE = -1

Memory = tuple[tuple[Any, int], ...]  # a seat's view and the index of its move, at each turn


class Knowledge(NamedTuple):
    """All that the seat to move knows."""

    seat: int
    memory: Memory
    view: Any


class Belief(NamedTuple):
    """The histories that fit what a seat knows. Their moves are indexes among the legal moves.

    They all pass through the fork, which is the last point at which nothing was hidden.
    """

    seat: int
    fork: Any  # a position
    to_fork: Array  # the moves from the start
    lines: Array  # [history, ply]: the moves from the fork, filled out with NO_MOVE
    weights: Array  # [history]: how likely it would be if all seats moved at random


class TooMuchHiddenError(UserError):
    """More positions could lie behind a seat's view than can be listed."""

    def __init__(self, referee: Referee, seat: int) -> None:
        super().__init__(
            f"{referee.view_place}: this game hides too much for mcts. To find what fits the view "
            f"of {SEATS[seat]}, it would have to try over {MOST_POSITIONS:,} positions at one "
            "turn, which is the limit. Use a smaller deck, let chance deal each card only when it "
            "is needed, or play with random or a bot."
        )


@dataclass(slots=True, eq=False)
class _History:
    """One way that the game may have gone."""

    parent: "_History | None"
    index: int  # of the move that led here
    depth: int
    position: Any
    status: Status
    memories: tuple[Memory, ...]  # by seat
    weight: float

    def back_to(self, depth: int) -> Iterator["_History"]:
        """This history and its earlier stages, as far back as the one of this depth."""
        stage: _History | None = self
        while stage and stage.depth >= depth:
            yield stage
            stage = stage.parent

    def moves_from(self, depth: int) -> list[int]:
        return [stage.index for stage in self.back_to(depth + 1)][::-1]


class Beliefs:
    """Works out what any seat of one game should believe."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self.status = lru_cache(STATUSES)(referee.status)
        self.tried = 0  # positions, in all
        start = referee.start
        self._start = _History(
            None, NO_MOVE, 0, start, self.status(start), ((),) * referee.seats, 1
        )
        self._fitting: dict[Knowledge, list[_History]] = {}
        self._beliefs: dict[Knowledge, Belief] = {}
        self._held = 0

    def of(self, knowledge: Knowledge) -> Belief:
        """What a seat should believe. Past the limit it raises `TooMuchHiddenError`."""
        if knowledge not in self._beliefs:
            histories = self._histories(knowledge)
            fork = self._fork(histories)
            moves = [history.moves_from(fork.depth) for history in histories]
            lines = np.full((len(moves), max(map(len, moves))), NO_MOVE, np.int32)
            for line, indexes in zip(lines, moves, strict=True):
                line[: len(indexes)] = indexes
            self._beliefs[knowledge] = Belief(
                seat=knowledge.seat,
                fork=fork.position,
                to_fork=np.array(fork.moves_from(0), np.int32),
                lines=lines,
                weights=np.array([history.weight for history in histories], np.float64),
            )
        return self._beliefs[knowledge]

    def _histories(self, knowledge: Knowledge) -> list[_History]:
        """The histories that fit, brought up to date from the last turn at which they are known."""
        seat = knowledge.seat
        unknown = []
        while knowledge not in self._fitting and knowledge.memory:
            unknown.append(knowledge)
            knowledge = Knowledge(seat, knowledge.memory[:-1], knowledge.memory[-1][0])
        histories = self._fitting.get(knowledge) or self._keep_fitting([self._start], knowledge)
        for later in reversed(unknown):
            _, index = later.memory[-1]
            moved = [self._after(history, index, 1) for history in histories]
            histories = self._keep_fitting(moved, later)
        return histories

    def _keep_fitting(self, histories: list[_History], knowledge: Knowledge) -> list[_History]:
        """Plays on to the seat's next turn, and keeps the histories that give its view."""
        referee, seat = self.referee, knowledge.seat
        fitting = [
            history
            for history in self._to_next_turn(histories, seat)
            if referee.view(history.position, seat) == knowledge.view
        ]
        if not fitting:
            referee.fault(
                "view",
                f"no way of playing gives {SEATS[seat]} the view {brief(knowledge.view)} again. "
                "Rules must depend on the position alone: keep nothing in self.",
            )
        heaviest = max(history.weight for history in fitting)
        for history in fitting:
            history.weight /= heaviest  # or a long game's would dwindle to 0
        self._held += len(fitting)
        if self._held > REMEMBERED:
            self._fitting.clear()
            self._beliefs.clear()
            self._held = len(fitting)
        self._fitting[knowledge] = fitting
        return fitting

    def _to_next_turn(self, histories: list[_History], seat: int) -> Iterator[_History]:
        """Every way to go on until the seat is to move, ply by ply.

        Two ways count as one if they reach the same position and leave every seat knowing the
        same, as when a hand is dealt in another order. A way that goes round a loop is left out,
        since a shorter one reaches all that it does.
        """
        limit = self.tried + MOST_POSITIONS
        plies = 0
        while histories:
            plies += 1
            reached: dict[tuple[Any, ...], _History] = {}
            for history in histories:
                status = history.status
                if status.scores is not None:
                    continue
                if status.seat == seat:
                    yield history
                    continue
                self.tried += len(status.moves)
                if self.tried > limit:
                    raise TooMuchHiddenError(self.referee, seat)
                passed = {stage.position for stage in history.back_to(history.depth - plies + 1)}
                weights = status.weights or [1] * len(status.moves)
                total = sum(weights)
                for index, weight in enumerate(weights):
                    child = self._after(history, index, weight / total)
                    if child.position not in passed:
                        twin = reached.setdefault((child.position, child.memories), child)
                        if twin is not child:
                            twin.weight += child.weight
            histories = list(reached.values())

    def _after(self, history: _History, index: int, chance: float) -> _History:
        """The history after one more move, which had this chance."""
        seat = history.status.seat
        memories = history.memories
        if seat != CHANCE_SEAT:
            memory = (*memories[seat], (self.referee.view(history.position, seat), index))
            memories = (*memories[:seat], memory, *memories[seat + 1 :])
        position = self.referee.play(history.position, history.status.moves[index])
        return _History(
            parent=history,
            index=index,
            depth=history.depth + 1,
            position=position,
            status=self.status(position),
            memories=memories,
            weight=history.weight * chance,
        )

    def _fork(self, histories: list[_History]) -> _History:
        """The last stage of these histories that every seat will know the game to have reached.

        A search that began any later would let the others play as if they had seen its hand.
        """
        fork = _last_in_common(histories)
        while fork.depth:
            depth = min(self._surely_reached(fork, seat) for seat in range(self.referee.seats))
            if depth == fork.depth:
                break
            *_, fork = fork.back_to(depth)
        return fork

    def _surely_reached(self, history: _History, seat: int) -> int:
        """How many plies of a history the seat can be sure of, at a turn that comes soon after."""
        waiting = [(history, 0)]  # each with the next move to try
        for _ in range(NEARBY):
            if not waiting:
                break
            later, index = waiting.pop()
            if later.status.scores is None and later.status.seat == seat:
                view = self.referee.view(later.position, seat)
                try:
                    fitting = self._histories(Knowledge(seat, later.memories[seat], view))
                except TooMuchHiddenError:
                    return 0
                return min(_last_in_common(fitting).depth, history.depth)
            if index < len(later.status.moves):
                waiting += [(later, index + 1), (self._after(later, index, 1), 0)]
        return history.depth


def _last_in_common(histories: Sequence[_History]) -> _History:
    """The last stage that some histories share."""
    stages = set(histories)
    while len(stages) > 1:
        deepest = max(stage.depth for stage in stages)
        stages = {(stage.parent or stage) if stage.depth == deepest else stage for stage in stages}
    return stages.pop()


class BeliefSize(NamedTuple):
    """The work that one of a seat's beliefs took on average, in some random games."""

    tried: int  # positions, to find it
    plies: int  # of all its lines together


@lru_cache(maxsize=64)
def belief_size(referee: Referee, seat: int) -> BeliefSize:
    """Follows a seat's beliefs in some random games. It may raise `TooMuchHiddenError`."""
    beliefs = Beliefs(referee)
    chooser = random.Random(0)
    turns = plies = 0
    for _ in range(TRIAL_GAMES):
        if beliefs.tried > TRIAL_POSITIONS:
            break
        position = referee.start
        memory: Memory = ()
        for _ in range(MAX_PLIES):
            status = referee.status(position)
            has_seen_enough = len(memory) == TRIAL_TURNS or beliefs.tried > 2 * MOST_POSITIONS
            if status.scores is not None or has_seen_enough:
                break
            (index,) = chooser.choices(range(len(status.moves)), status.weights or None)
            if status.seat == seat:
                view = referee.view(position, seat)
                if len(status.moves) > 1:
                    plies += beliefs.of(Knowledge(seat, memory, view)).lines.size
                turns += 1
                memory = (*memory, (view, index))
            position = referee.play(position, status.moves[index])
    return BeliefSize(beliefs.tried // max(turns, 1), plies // max(turns, 1))
