"""Tells from random games that a game is far too large for a graph, and how heavy it is."""

import dataclasses
from collections import Counter
from collections.abc import Collection, Sequence
from enum import Enum
from typing import Any

STAGES = 4  # of a game, each with an equal share of the positions that were met
LEAST_GAMES = 50  # fewer may all miss each other by luck
UNSEEN_MEETINGS = 6  # in each stage, lest too few make the estimate wild
PLAINLY_MANY = 10_000_000
DEEPEST_PART = 8


def plainly_many_positions(games: Sequence[Sequence[Any]]) -> int:
    """Gives about the fewest positions that there can be, if that is plainly many; or else 0.

    Each game lists the positions that it met, once each. If n visits fall on m positions, they
    make at least n²/m pairs that meet. Taken over a stage of the game, where a trial takes it ply
    by ply, this can tell of many positions even from a few long games.
    """
    if len(games) < LEAST_GAMES:
        return 0
    visits = Counter(position for game in games for position in game)
    visits_in_a_stage = visits.total() / STAGES
    last_ply = max(map(len, games)) - 1
    total = visited = meetings = 0
    for ply in range(last_ply + 1):
        met = [game[ply] for game in games if ply < len(game)]
        visited += len(met)
        meetings += sum(visits[position] - 1 for position in met)
        if visited >= visits_in_a_stage or ply == last_ply:
            total += visited**2 // (meetings + UNSEEN_MEETINGS)
            visited = meetings = 0
    return total if total > PLAINLY_MANY else 0


def parts_of(position: Any, depth: int = 0) -> int:
    """Counts the cells, counters and the like in a position. A bitboard has one for each 4 bits."""
    if isinstance(position, Enum) or depth == DEEPEST_PART:
        return 1
    if isinstance(position, int):
        return max(1, position.bit_length() // 4)
    if isinstance(position, str | bytes):
        return len(position)
    if dataclasses.is_dataclass(position):
        position = [getattr(position, field.name) for field in dataclasses.fields(position)]
    if isinstance(position, Collection):
        return sum(parts_of(part, depth + 1) for part in position)
    return 1
