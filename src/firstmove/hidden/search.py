"""Tree search from what one seat believes. It is never shown the real position.

It is information-set MCTS (Cowling, Powley and Whitehouse, 2012): each seat's statistics are kept
by its own situation, and each seat plays at random after the first situation that is new to it.
That alone would take the others' past moves to be random, and let them adapt to the searcher's
very hand. So the simulations come in two halves:

1. Rehearsals start at the belief's fork, before anything was hidden, so that the others learn to
   play against every hand.
2. The rest add to those statistics, but start from the histories that fit. Each is weighted by how
   often the rehearsals made its moves.

Moves are picked by UCT, but each gets at least √(its situation's visits / the moves) visits, so
that a few unlucky deals cannot bury a good one.

The move played is the most visited; of those, the best rewarded; of those, the first.
`GraphSearch` is compiled, and `PlainSearch` does the same in Python, draw for draw.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import numpy as np

from firstmove.basics.sources import source_digest
from firstmove.games.base import Rules
from firstmove.games.graph import PositionGraph, positions_in
from firstmove.games.interface import cost, ending, mover, play, random_move
from firstmove.games.outcomes import CHANCE_SEAT, ONGOING, outcome_of
from firstmove.games.own.referee import Status
from firstmove.hidden.beliefs import NO_MOVE, Belief, Beliefs
from firstmove.jit.bits import Bits
from firstmove.jit.compile import Array, as_int, inline, kernel
from firstmove.jit.streams import Draws, Stream, below, scramble, stream_of

MOST_TALLIES = 2**22  # that either half may add. After that, new situations are played at random
TICKETS = 2**31  # among which a history is drawn
LOWEST, HIGHEST = range(2)
NO_TALLY = 0

Aim = Literal["margin", "share", "haste"]  # haste is for one seat, whose endings all score alike


class SearchPlan(NamedTuple):
    """How one player searches in one game."""

    simulations: int
    bonuses: Array  # [visits]: UCT's bonus, to be scaled by the span of the rewards seen
    aim: Aim
    most_plies: int  # of one simulation, after which it is a draw


def rewards_for(scores: Sequence[int], aim: Aim) -> list[int]:
    """What an ending is worth to each seat, in whole numbers. Only their ratios matter."""
    seats = len(scores)
    if seats == 1:
        return list(scores)
    if aim == "margin":  # in proportion to its score less the mean of the others'
        return [seats * score - sum(scores) for score in scores]
    winner = outcome_of(scores)
    if winner == seats:
        return [1] * seats
    return [seats if seat == winner else 0 for seat in range(seats)]


def _rehearsals(plan: SearchPlan, seats: int) -> int:
    """With one seat there is nobody to learn about."""
    return plan.simulations // 2 if seats > 1 else 0


# A situation has a tally, which those of its choices follow. Only it uses `tried`.
_TALLY = np.dtype([("reward", np.int64), ("visits", np.int32), ("tried", np.int32)])
_STEP = np.dtype([(name, np.int32) for name in ("situation", "move", "seat")])


class _Scratch(NamedTuple):
    """What the compiled search knows of the game, and the memory that it works in."""

    views: Array  # [position]: a number for its mover and that seat's view
    rewards: Array  # [ending, seat]
    is_hasty: bool
    most_plies: int
    simulations: int
    rehearsals: int
    bonuses: Array
    # A hash table of situations. A key is a hash of the seat's views and moves since the fork.
    keys: Array
    situations: Array  # [slot]: its tally, or NO_TALLY
    tallies: Array
    room: Array  # the tallies in use, and the most that may be
    seen: Array  # the LOWEST and the HIGHEST reward of this search
    path: Array  # the steps of the present simulation
    position: Array  # where that simulation has got to
    memories: Array  # [seat]: a hash of its views and moves so far
    is_lost: Array  # [seat]: whether it has met a new situation


class _Starts(NamedTuple):
    """Where each of a belief's lines leads."""

    positions: Array
    memories: Array  # [line, seat]
    weights: Array  # as running totals


class GraphSearch:
    """The compiled search, for a game that has a graph."""

    def __init__(self, rules: Rules, graph: PositionGraph, plan: SearchPlan) -> None:
        self._graph = graph
        seats = graph.seats
        situations = min(seats * plan.simulations, MOST_TALLIES)
        slots = 2 ** (2 * situations).bit_length()
        views = rules.kept(f"views-{source_digest(__name__)}", lambda: _views_in(rules, graph))
        rewards = [rewards_for(scores, plan.aim) for scores in graph.scores.tolist()]
        self._workspace = _Scratch(
            views=views["views"],
            rewards=np.array(rewards, np.int64),
            is_hasty=plan.aim == "haste",
            most_plies=plan.most_plies,
            simulations=plan.simulations,
            rehearsals=_rehearsals(plan, seats),
            bonuses=plan.bonuses,
            keys=np.zeros(slots, np.uint64),
            situations=np.zeros(slots, np.int32),
            tallies=np.zeros(1 + min(situations * (1 + graph.moves), 2 * MOST_TALLIES), _TALLY),
            room=np.zeros(2, np.int64),
            seen=np.zeros(2, np.int64),
            path=np.zeros(plan.most_plies, _STEP),
            position=np.zeros_like(graph.start),
            memories=np.zeros(seats, np.uint64),
            is_lost=np.zeros(seats, np.bool_),
        )

    def best_move(self, belief: Belief, seed: int) -> int:
        lines = len(belief.lines)
        memories = np.zeros((lines, self._graph.seats), np.uint64)
        starts = _Starts(np.zeros(lines, np.int64), memories, belief.weights.copy())
        return _search(self._graph, self._workspace, belief.to_fork, belief.lines, starts, seed)


def _views_in(rules: Rules, graph: PositionGraph) -> dict[str, Array]:
    """Numbers the positions so that two are equal just if they show one mover the same view."""
    referee = rules.referee()
    positions = positions_in(graph, referee)
    numbers: dict[tuple[int, Any], int] = {}
    views = np.zeros(len(positions), np.int32)
    for index in np.flatnonzero((graph.outcomes == ONGOING) & (graph.movers != CHANCE_SEAT)):
        seat = int(graph.movers[index])
        view = referee.view(positions[index], seat)
        views[index] = numbers.setdefault((seat, view), len(numbers))
    return {"views": views}


@inline
def _followed_by(key: Bits, number: int) -> Bits:
    """The hash of some views and moves, with one more."""
    return scramble(key + np.uint64(number + 1))


@inline
def _slot_of(work: _Scratch, key: Bits) -> int:
    """The slot that has this key, or the empty one where it belongs."""
    last = len(work.keys) - 1
    slot = as_int(key & np.uint64(last))
    while work.situations[slot] != NO_TALLY and work.keys[slot] != key:
        slot = (slot + 1) & last
    return slot


@inline
def _moves_at(graph: PositionGraph, index: int) -> int:
    return as_int(graph.edges_from[index + 1] - graph.edges_from[index])


@inline
def _add_situation(work: _Scratch, slot: int, key: Bits, moves: int) -> None:
    """Gives a new situation its tallies, if they fit."""
    first = work.room[0]
    if first + 1 + moves <= work.room[1]:
        work.keys[slot] = key
        work.situations[slot] = first
        work.room[0] += 1 + moves
        for index in range(first, work.room[0]):
            tally = work.tallies[index]
            tally["reward"] = tally["visits"] = tally["tried"] = 0


@inline
def _pick(work: _Scratch, situation: int, moves: int, stream: Stream) -> tuple[Stream, int]:
    """Picks an untried move, or a neglected one, or else the one with the highest bound."""
    whole = work.tallies[situation]
    choices = work.tallies[situation + 1 :]
    if whole["tried"] < moves:
        stream, skipped = below(stream, moves - whole["tried"])
        whole["tried"] += 1
        move = 0
        while choices[move]["visits"] or skipped:
            if not choices[move]["visits"]:
                skipped -= 1
            move += 1
        return stream, move
    bonus = max(work.seen[HIGHEST] - work.seen[LOWEST], 1) * work.bonuses[whole["visits"]]
    best, picked = -math.inf, 0
    for move in range(moves):
        visits = as_int(choices[move]["visits"])
        if visits * visits * moves < whole["visits"]:
            return stream, move
        bound = (choices[move]["reward"] + bonus * math.sqrt(visits)) / visits
        if bound > best:
            best, picked = bound, move
    return stream, picked


@inline
def _reward_path(work: _Scratch, steps: int, end: int, length: int) -> None:
    """Counts a simulation's ending, or its length, for each choice that it picked."""
    for index in range(steps):
        step = work.path[index]
        reward = -length if work.is_hasty else work.rewards[end, step["seat"]]
        work.seen[LOWEST] = min(work.seen[LOWEST], reward)
        work.seen[HIGHEST] = max(work.seen[HIGHEST], reward)
        work.tallies[step["situation"]]["visits"] += 1
        choice = work.tallies[step["situation"] + 1 + step["move"]]
        choice["visits"] += 1
        choice["reward"] += reward


@kernel
def _simulate(graph: PositionGraph, work: _Scratch, start: int, stream: Stream) -> Stream:
    """Plays one simulation from a position, at which the seats have `work.memories`."""
    position = work.position
    position[0], position[1] = start, graph.movers[start]
    work.is_lost[:] = False
    steps = length = 0
    for _ in range(work.most_plies):
        seat = mover(position)
        move = NO_MOVE
        if seat != CHANCE_SEAT and not work.is_lost[seat]:
            moves = _moves_at(graph, as_int(position[0]))
            key = _followed_by(work.memories[seat], work.views[position[0]])
            slot = _slot_of(work, key)
            if work.situations[slot] == NO_TALLY:
                work.is_lost[seat] = True
                _add_situation(work, slot, key, moves)
            situation = work.situations[slot]
            if situation != NO_TALLY:
                stream, move = _pick(work, situation, moves, stream)
                step = work.path[steps]
                step["situation"], step["move"], step["seat"] = situation, move, seat
                steps += 1
                work.memories[seat] = _followed_by(key, move)
        if move == NO_MOVE:
            stream, move = random_move(graph, position, stream)
        if work.is_hasty:
            length += cost(graph, position, move)
        if play(graph, position, move) != ONGOING:
            break
    _reward_path(work, steps, ending(graph, position), length)
    return stream


@inline
def _follow_lines(
    graph: PositionGraph, work: _Scratch, fork: int, lines: Array, starts: _Starts
) -> None:
    """Finds where each line leads, and weights it by how often its moves were rehearsed."""
    total = 0.0
    for line in range(len(lines)):
        memories = starts.memories[line]
        weight = starts.weights[line]
        index = fork
        for move in lines[line]:
            if move == NO_MOVE:
                break
            seat = graph.movers[index]
            if seat != CHANCE_SEAT:
                key = _followed_by(memories[seat], work.views[index])
                situation = work.situations[_slot_of(work, key)]
                if situation != NO_TALLY:
                    moves = _moves_at(graph, index)
                    visits = work.tallies[situation + 1 + move]["visits"]
                    weight *= moves * (visits + 1) / (work.tallies[situation]["visits"] + moves)
                memories[seat] = _followed_by(key, move)
            index = as_int(graph.targets[graph.edges_from[index] + move])
        total += weight
        starts.positions[line] = index
        starts.weights[line] = total


@inline
def _draw_line(totals: Array, stream: Stream) -> tuple[Stream, int]:
    """Draws a line by its weight, from the running totals of the weights."""
    stream, ticket = below(stream, TICKETS)
    point = ticket / TICKETS * totals[-1]
    low, high = 0, len(totals) - 1
    while low < high:
        middle = (low + high) // 2
        if point < totals[middle]:
            high = middle
        else:
            low = middle + 1
    return stream, low


@kernel
def _search(
    graph: PositionGraph, work: _Scratch, to_fork: Array, lines: Array, starts: _Starts, seed: int
) -> int:
    """Gives the best move for the seat whose belief has these moves."""
    stream = stream_of(seed, 0)
    fork = as_int(graph.start[0])
    for move in to_fork:
        fork = as_int(graph.targets[graph.edges_from[fork] + move])
    work.situations[:] = NO_TALLY
    work.room[0], work.room[1] = 1, 1 + MOST_TALLIES
    work.seen[LOWEST], work.seen[HIGHEST] = 2**61, -(2**61)
    for _ in range(work.rehearsals):
        work.memories[:] = 0
        stream = _simulate(graph, work, fork, stream)
    work.room[1] = work.room[0] + MOST_TALLIES

    _follow_lines(graph, work, fork, lines, starts)
    for _ in range(work.simulations - work.rehearsals):
        stream, line = _draw_line(starts.weights, stream)
        for seat in range(graph.seats):
            work.memories[seat] = starts.memories[line, seat]
        stream = _simulate(graph, work, starts.positions[line], stream)

    choices = work.tallies[work.path[0]["situation"] + 1 :]  # every simulation's first step
    best = 0
    for move in range(_moves_at(graph, starts.positions[0])):
        choice, leader = choices[move], choices[best]
        if (choice["visits"], choice["reward"]) > (leader["visits"], leader["reward"]):
            best = move
    return best


# The same search, draw for draw, in Python.

_Trail = tuple[Any, ...]  # a seat's number, and then its views and moves since the fork


@dataclass(slots=True)
class _Tallies:
    """One situation's statistics, by move."""

    visits: list[int]
    rewards: list[int]


class PlainSearch:
    """The search for a game that has no graph."""

    def __init__(self, beliefs: Beliefs, plan: SearchPlan) -> None:
        self._referee = beliefs.referee
        self._status = beliefs.status
        self._plan = plan
        self._bonuses = plan.bonuses.tolist()

    def best_move(self, belief: Belief, seed: int) -> int:
        self._draws = Draws(seed, 0)
        self._tallies: dict[_Trail, _Tallies] = {}
        self._lowest, self._highest = math.inf, -math.inf
        self._room = MOST_TALLIES
        rehearsals = _rehearsals(self._plan, self._referee.seats)
        for _ in range(rehearsals):
            self._simulate(belief.fork, self._new_trails())
        self._room = MOST_TALLIES

        lines = zip(belief.lines.tolist(), belief.weights.tolist(), strict=True)
        starts = [self._follow(belief.fork, line, weight) for line, weight in lines]
        totals = list(accumulate(weight for _, _, weight in starts))
        for _ in range(self._plan.simulations - rehearsals):
            point = self._draws.below(TICKETS) / TICKETS * totals[-1]
            position, trails, _ = starts[bisect_right(totals, point, hi=len(totals) - 1)]
            self._simulate(position, list(trails))

        position, trails, _ = starts[0]
        root = self._tallies[*trails[belief.seat], self._referee.view(position, belief.seat)]
        records = list(zip(root.visits, root.rewards, strict=True))
        return records.index(max(records))

    def _new_trails(self) -> list[_Trail]:
        return [(seat,) for seat in range(self._referee.seats)]

    def _follow(self, fork: Any, line: list[int], weight: float) -> tuple[Any, list[_Trail], float]:
        """Gives where a line leads, and its weight by how often its moves were rehearsed."""
        position = fork
        trails = self._new_trails()
        for move in line:
            if move == NO_MOVE:
                break
            status = self._status(position)
            if status.seat != CHANCE_SEAT:
                key = (*trails[status.seat], self._referee.view(position, status.seat))
                if key in self._tallies:
                    visits = self._tallies[key].visits
                    weight *= len(visits) * (visits[move] + 1) / (sum(visits) + len(visits))
                trails[status.seat] = (*key, move)
            position = self._referee.play(position, status.moves[move])
        return position, trails, weight

    def _simulate(self, position: Any, trails: list[_Trail]) -> None:
        referee = self._referee
        status = self._status(position)
        lost = {CHANCE_SEAT}  # those who move at random
        path: list[tuple[_Tallies, int, int]] = []
        length = 0
        for _ in range(self._plan.most_plies):
            seat = status.seat
            move = NO_MOVE
            if seat not in lost:
                key = (*trails[seat], referee.view(position, seat))
                tallies = self._tallies.get(key)
                if not tallies:
                    lost.add(seat)
                    tallies = self._add_situation(key, len(status.moves))
                if tallies:
                    move = self._pick(tallies)
                    path.append((tallies, move, seat))
                    trails[seat] = (*key, move)
            if move == NO_MOVE:
                move = self._at_random(status)
            if self._plan.aim == "haste":
                length += referee.cost(position, status.moves[move]) if referee.has_costs else 1
            position = referee.play(position, status.moves[move])
            status = self._status(position)
            if status.scores is not None:
                break
        rewards = rewards_for(status.scores or [0] * referee.seats, self._plan.aim)
        self._reward_path(path, [-length] if self._plan.aim == "haste" else rewards)

    def _add_situation(self, key: _Trail, moves: int) -> _Tallies | None:
        """Gives a new situation its tallies, if they fit."""
        if 1 + moves <= self._room:
            self._room -= 1 + moves
            self._tallies[key] = _Tallies([0] * moves, [0] * moves)
        return self._tallies.get(key)

    def _at_random(self, status: Status) -> int:
        """Draws a move, just as a graph's `random_move` does."""
        totals = list(accumulate(status.weights)) or range(1, len(status.moves) + 1)
        return bisect_right(totals, self._draws.below(totals[-1]))

    def _pick(self, tallies: _Tallies) -> int:
        """Picks an untried move, or a neglected one, or else the one with the highest bound."""
        if 0 in tallies.visits:
            untried = [move for move, visits in enumerate(tallies.visits) if not visits]
            return untried[self._draws.below(len(untried))]
        total = sum(tallies.visits)
        for move, visits in enumerate(tallies.visits):
            if visits * visits * len(tallies.visits) < total:
                return move
        bonus = max(self._highest - self._lowest, 1) * self._bonuses[total]
        bounds = [
            (reward + bonus * math.sqrt(visits)) / visits
            for reward, visits in zip(tallies.rewards, tallies.visits, strict=True)
        ]
        return bounds.index(max(bounds))

    def _reward_path(self, path: list[tuple[_Tallies, int, int]], rewards: list[int]) -> None:
        for tallies, move, seat in path:
            self._lowest = min(self._lowest, rewards[seat])
            self._highest = max(self._highest, rewards[seat])
            tallies.visits[move] += 1
            tallies.rewards[move] += rewards[seat]
