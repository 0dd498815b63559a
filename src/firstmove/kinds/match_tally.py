"""Counts a match's games in one pass: by outcome, by length, by opening and by margin."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from firstmove.estimates.histograms import MARGIN, PLIES
from firstmove.estimates.means import power_sum
from firstmove.games.outcomes import ALL_OUTCOME_EVENTS, outcome_events, outcomes
from firstmove.jit.compile import Array
from firstmove.kinds.hidden_play import seat_scores_table
from firstmove.kinds.running import Sums, checkpoint_of, increments, sums_table
from firstmove.players.move_contests import MoveContest
from firstmove.study.experiment import Tables, frame


class Breakdown(NamedTuple):
    """A table of games by outcome and by one more number."""

    table: str
    column: str  # of that number
    wording: str  # of its events

    def event(self, number: int, outcome: str) -> str:
        """Names the event of one row, such as an outcome at some ply."""
        return self.wording.format(ALL_OUTCOME_EVENTS[outcome], number)


BY_LENGTH = Breakdown("lengths", "plies", "{} at ply {}")
BY_OPENING = Breakdown("openings", "opening", "{} after opening {}")
BREAKDOWNS = BY_LENGTH, BY_OPENING


def tally_tables(contest: MoveContest, numbers: range, *, track_breakdowns: bool) -> Tables:
    """Plays the games with these numbers, and gives their running counts and their breakdowns."""
    tally = _Tally(contest, numbers.stop, track_breakdowns)
    convergence = increments(tally.events(), tally.play, numbers)
    return {"convergence": convergence, **tally.totals()}


class _Tally:
    """The totals so far, as games are played from one checkpoint to the next."""

    def __init__(self, contest: MoveContest, last_stop: int, track_breakdowns: bool) -> None:
        self.contest = contest
        self.last_stop = last_stop
        self.track_breakdowns = track_breakdowns
        self.outcomes = outcomes(contest.rules.seats)
        self.openings = list(contest.openings)
        # A game may last millions of plies, so unless lengths are tracked, each is counted only
        # once it occurs. Ply 0 gives the table a row for every outcome.
        lengths = range(contest.max_plies + 1 if track_breakdowns else 1)
        self.length_keys = [(plies, name) for plies in lengths for name in self.outcomes]
        self.opening_keys = [(move + 1, name) for move in self.openings for name in self.outcomes]

        self.by_length = Counter(dict.fromkeys(self.length_keys, 0))
        self.by_opening = np.zeros((len(self.openings), len(self.outcomes)), np.int64)
        self.by_margin = Counter[int]()
        self.by_scores = Counter[tuple[int, ...]]()
        self.sums: list[Sums] = []

    def events(self) -> list[str]:
        """Names the events that `play` counts, in its order."""
        events = list(outcome_events(self.contest.rules.seats).values())
        if self.track_breakdowns:
            events += [BY_LENGTH.event(*key) for key in self.length_keys]
            events += [BY_OPENING.event(*key) for key in self.opening_keys]
        return events

    def play(self, start: int, stop: int) -> tuple[Any, Any]:
        """Adds some games to the totals, and gives the hits and trials of each event in them."""
        counts = self.contest.tally(start, stop, ahead=self.last_stop)
        by_opening = counts.by_opening[self.openings]
        by_length = self._lengths_that_occur(counts.by_length)
        self.by_opening += by_opening
        self.by_length.update(by_length)
        self.by_margin.update(counts.by_margin)
        self.by_scores.update(counts.by_scores)

        lengths = [(plies, games) for (plies, _), games in by_length.items()]
        for figure, histogram in ((PLIES, lengths), (MARGIN, counts.by_margin.items())):
            total, squares = power_sum(histogram, 1), power_sum(histogram, 2)
            self.sums.append(Sums(figure, checkpoint_of(start), total, squares))

        by_outcome = by_opening.sum(axis=0)
        if not self.track_breakdowns:
            return by_outcome, stop - start
        at_each_length = [by_length[key] for key in self.length_keys]
        hits = np.concatenate([by_outcome, at_each_length, by_opening.ravel()])
        trials = np.full(len(hits), stop - start)
        # An outcome after an opening could happen only in the games that had that opening.
        trials[-by_opening.size :] = np.repeat(by_opening.sum(axis=1), len(self.outcomes))
        return hits, trials

    def _lengths_that_occur(self, by_length: Array) -> Counter[tuple[int, str]]:
        """Gives games by plies and outcome, from an array that is mostly zeros."""
        found = Counter[tuple[int, str]]()
        for cell in np.flatnonzero(by_length > 0).tolist():  # far quicker than on the counts
            plies, outcome = divmod(cell, len(self.outcomes))
            found[plies, self.outcomes[outcome]] = int(by_length[plies, outcome])
        return found

    def totals(self) -> Tables:
        """Gives `running_means`, the breakdowns, and `margins` if the game has scores."""
        tables = sums_table(self.sums)
        by_opening = dict(zip(self.opening_keys, self.by_opening.ravel().tolist(), strict=True))
        for breakdown, counts in ((BY_LENGTH, self.by_length), (BY_OPENING, by_opening)):
            rows = ((number, outcome, games) for (number, outcome), games in counts.items())
            tables[breakdown.table] = frame(rows, **{breakdown.column: int}, outcome=str, games=int)
        if self.contest.rules.has_scores:
            tables["margins"] = frame(self.by_margin.items(), margin=int, games=int)
        if self.contest.counts_scores:
            tables["seat_scores"] = seat_scores_table(self.by_scores)
        return tables
