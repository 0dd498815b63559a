"""Scores and results, from word lengths: a row for each game and a column for each ply.

A pass has length 0. If passes make more columns than a full game has plays, give that as `plays`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from firstmove.games.outcomes import OUTCOME_EVENTS

STAGES = ("final", "halftime", "last play")

# The three ways that each stage can go: for first, for second, and level.
STAGE_EVENTS = {
    "final": tuple(OUTCOME_EVENTS.values()),
    "halftime": ("First leads at halftime", "Second leads at halftime", "Level at halftime"),
    "last play": ("First's last word is longer", "Second's last word is longer", "Last words tie"),
}
MARGINS = ("1", "2", "3", "4", "5 or more")
MARGIN_EVENTS = {
    side: tuple(f"{side.title()}'s wins by {margin}" for margin in MARGINS)
    for side in ("first", "second")
}
EVENTS = [event for group in (*STAGE_EVENTS.values(), *MARGIN_EVENTS.values()) for event in group]


def scores_at(stage: str, lengths: NDArray[Any], plays: int | None = None) -> NDArray[Any]:
    """First's and second's points in each game: in all, by halftime, or for their last words."""
    if stage == "halftime":
        lengths = lengths * ((lengths > 0).cumsum(axis=1) <= (plays or lengths.shape[1]) // 4 * 2)
    sides = [lengths[:, seat::2] for seat in (0, 1)]
    if stage == "last play":
        rows = np.arange(len(lengths))
        lasts = [side[rows, -1 - (side[:, ::-1] > 0).argmax(axis=1)] for side in sides]
        return np.stack(lasts, axis=1)
    return np.stack([side.sum(axis=1) for side in sides], axis=1)


def margins_at(stage: str, lengths: NDArray[Any], plays: int | None = None) -> NDArray[Any]:
    """First's lead in each game, before komi."""
    first, second = scores_at(stage, lengths, plays).T
    lead: NDArray[Any] = first - second
    return lead


def events_of(
    lengths: NDArray[Any], komi: float, plays: int | None = None
) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each game and each of EVENTS: whether it happened, and whether it could have.

    A margin is a share of that side's wins. With komi, half a point counts as the next whole one.
    """
    leads = {stage: margins_at(stage, lengths, plays) for stage in STAGES}
    leads["final"] = leads["final"] + komi
    hits = [way for lead in leads.values() for way in (lead > 0, lead < 0, lead == 0)]
    trials = [np.ones(len(lengths), bool)] * len(hits)
    for lead in (leads["final"], -leads["final"]):
        band = np.minimum(np.ceil(lead), len(MARGINS))
        hits += [band == margin for margin in range(1, len(MARGINS) + 1)]
        trials += [lead > 0] * len(MARGINS)
    return np.stack(hits, axis=1), np.stack(trials, axis=1)
