"""What a contest stores only of a game with a view, in which points matter more than wins."""

from collections import Counter
from collections.abc import Mapping, Sequence

import polars as pl

from firstmove.basics.long_fractions import long_text
from firstmove.games.base import Rules
from firstmove.games.outcomes import SEATS
from firstmove.hidden.solving import equilibrium_of
from firstmove.jit.compile import Array
from firstmove.players.base import Player
from firstmove.players.perfect import Perfect
from firstmove.study.experiment import Table, Tables, frame

SOLVED_PLAY = Table(
    "With a view: the least and the most that first gets against a best response to perfect's "
    "strategy, and by making one. They are equal if that strategy is exact.",
    "proved",
    is_optional=True,
)


def seat_scores(*groups: str) -> Table:
    """Describes the table `seat_scores`. `groups` are columns that part its games."""
    return Table(
        "With a view and three or more seats: games by each seat's score.",
        "estimated",
        (*groups, "seat"),
        is_optional=True,
    )


def solved_play_table(rules: Rules, players: Sequence[Player]) -> Tables:
    """Gives the table `solved_play`, if any of these players follows a solved mixed strategy."""
    aims = {player.aim for player in players if isinstance(player, Perfect)}
    if not rules.has_views or not aims:
        return {}
    rows = []
    for aim in sorted(aims):
        solved = equilibrium_of(rules, aim)
        rows.append((aim, long_text(solved.low), long_text(solved.high)))
    return {"solved_play": frame(rows, plays_for=str, low=str, high=str)}


def seat_scores_table(by_scores: Mapping[tuple[int, ...], int], **labels: str) -> pl.DataFrame:
    """Counts games by each seat's own score, after a column for each label."""
    games = Counter[tuple[str, int]]()
    for scores, count in by_scores.items():
        games.update(dict.fromkeys(zip(SEATS, scores, strict=False), count))
    rows = ((*labels.values(), seat, score, count) for (seat, score), count in games.items())
    return frame(rows, **dict.fromkeys(labels, str), seat=str, score=int, games=int)


def firsts_leads(scores: Array) -> list[int]:
    """Gives first's score less the last seat's, from scores by [row, seat]."""
    return list((scores[:, 0] - scores[:, -1]).tolist())
