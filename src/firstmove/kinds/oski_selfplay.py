"""Many games of OSKI between two players."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import polars as pl
from pydantic import Field

from firstmove.games.outcomes import OUTCOME_EVENTS, OUTCOMES
from firstmove.kinds import convergence, oski_records
from firstmove.kinds.base import Shard, Table, Tables, add_up, frame, in_order
from firstmove.kinds.oski_contest import SEARCHES, OskiContest, Pair, search_table
from firstmove.kinds.simulation import Simulation
from firstmove.oski.scoring import EVENTS, STAGES, events_of, scores_at

if TYPE_CHECKING:
    from firstmove.oski.selfplay import Games


class OskiSelfplay(OskiContest):
    kind: ClassVar[str] = "oski_selfplay"
    tables: ClassVar[dict[str, Table]] = {
        "outcomes": Table("Games by outcome, komi included.", "estimated", ()),
        "margins": Table("Games by first's lead, before komi.", "estimated", ("stage",)),
        "scores": Table("Games by both scores, before komi.", "estimated", ("stage",)),
        "word_lengths": Table("Games by the length played; 0 is no play.", "estimated", ("ply",)),
        "word_counts": Table("Games by their words of one length.", "estimated", ("length",)),
        "paths": Table("Paths available: their sum, sum of squares and maximum.", "estimated"),
        "vocabulary": Table("The words that can be played, and the openers.", "exact"),
        **oski_records.TABLES,
        **convergence.TABLES,
        "searches": SEARCHES,
    }
    counts: ClassVar[dict[str, tuple[str, ...]]] = {
        **Simulation.counts,
        **OskiContest.counts,
        **dict.fromkeys(("scores", "word_lengths", "word_counts"), ("games",)),
    }

    players: Pair = Field(("greedy", "greedy"), description="First, then second.")
    count_paths: bool = Field(False, description="Count the paths available at each ply.")

    def play(self, numbers: range, inputs: Mapping[str, Path]) -> Tables:
        from firstmove.oski.selfplay import play_seated

        lexicon, seats = self.seats(inputs)
        games, searches = play_seated(
            lexicon, self.rules, seats, self.seed, numbers, count_paths=self.count_paths
        )
        hits, trials = events_of(games.lengths, self.rules.komi, self.rules.plies)

        def count_events(start: int, stop: int) -> tuple[Any, Any]:
            rows = slice(start - numbers.start, stop - numbers.start)
            return hits[rows].sum(axis=0), trials[rows].sum(axis=0)

        is_known = seats[0].known | seats[1].known
        playable = int((lexicon.word_lengths[is_known] >= self.rules.min_word_length).sum())
        vocabulary = {"words": playable, "openers": len(lexicon.trie.openers)}
        longest = min(self.max_word_length or self.rules.cells, self.rules.cells)
        shard = Shard("games", numbers.start, numbers.stop)
        return {
            **_tallies(games, range(self.rules.min_word_length, longest + 1), self.rules.plies),
            **oski_records.pick(games, numbers, lexicon, self.rules, self.sample),
            **search_table(self.line_up, searches),
            "vocabulary": frame(vocabulary.items(), figure=str, count=int),
            "convergence": convergence.increments(EVENTS, count_events, shard),
        }

    def sample_of(self, records: pl.DataFrame) -> pl.DataFrame:
        return records.filter(reason=oski_records.SAMPLE).drop("merit", strict=False)

    def combine(self, tables: Tables) -> Tables:
        sums = pl.col("games", "total", "squares").sum()
        return {
            **super().combine(tables),
            **oski_records.keep_best(tables),
            "paths": tables["paths"].group_by("ply").agg(sums, pl.col("most").max()).sort("ply"),
            "vocabulary": tables["vocabulary"].unique(maintain_order=True),
        }

    def finish(self, tables: Tables) -> Tables:
        running = convergence.running_tables(tables["convergence"], EVENTS, self.games, {})
        hits = dict(running["events"].select("event", "hits").iter_rows())
        outcomes = ((name, hits[OUTCOME_EVENTS[name]]) for name in OUTCOMES)
        scores = in_order(tables["scores"], "stage", STAGES, "first", "second")
        margins = scores.select(
            "stage", (pl.col("first") - pl.col("second")).alias("margin"), "games"
        )
        return {
            **tables,
            **running,
            **oski_records.finish(tables),
            "outcomes": frame(outcomes, outcome=str, games=int),
            "margins": in_order(add_up(margins, "games"), "stage", STAGES, "margin"),
            "scores": scores,
        }


def _tallies(games: "Games", possible_lengths: range, plays: int) -> Tables:
    scores, lengths, counts, paths = [], [], [], []
    for stage in STAGES:
        pairs = Counter(zip(*scores_at(stage, games.lengths, plays).T.tolist(), strict=True))
        scores += [(stage, *pair, n) for pair, n in pairs.items()]
    for ply, (played, available) in enumerate(zip(games.lengths.T, games.paths.T, strict=True), 1):
        lengths += [(ply, *row) for row in _histogram(played)]
        if len(seen := available[available >= 0]):
            paths.append((ply, len(seen), int(seen.sum()), int(seen @ seen), int(seen.max())))
    for length in possible_lengths:
        counts += [(length, *row) for row in _histogram((games.lengths == length).sum(axis=1))]
    return {
        "scores": frame(scores, stage=str, first=int, second=int, games=int),
        "word_lengths": frame(lengths, ply=int, length=int, games=int),
        "word_counts": frame(counts, length=int, words=int, games=int),
        "paths": frame(paths, ply=int, games=int, total=int, squares=int, most=int),
    }


def _histogram(values: Any) -> list[tuple[int, int]]:
    return [(value, n) for value, n in enumerate(np.bincount(values).tolist()) if n]
