"""What a match and a tournament store of a game of one seat: scores, lengths and exact means."""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Self

import polars as pl

from firstmove.basics.errors import OutOfBudgetError
from firstmove.basics.long_fractions import long_text
from firstmove.estimates.histograms import (
    COST,
    CUT_SHORT,
    FINISHED,
    INFINITE,
    PLIES,
    SCORE,
    counts_in,
)
from firstmove.estimates.limits import GameLimits, Limits
from firstmove.estimates.means import SampledMean
from firstmove.estimates.shares import SampledShare
from firstmove.games.base import Rules
from firstmove.games.outcomes import CHANCE_SEAT, ONGOING
from firstmove.hidden.solving import equilibrium_of
from firstmove.hidden.tree import EndlessError, tree_size
from firstmove.kinds.limits import limits_table
from firstmove.kinds.odds import MOST_FOLLOWED_NODES, whole_game_prospects
from firstmove.kinds.precision import Seen, SeenMean
from firstmove.players.base import Player
from firstmove.players.contest import Games
from firstmove.solvers.chains.prospects import Prospects, prospects_of
from firstmove.solvers.scored import BestPlay
from firstmove.study.experiment import Table, Tables, frame

ENDINGS = FINISHED, CUT_SHORT  # in the order of a contest's codes


def solitaire_tables(*groups: str) -> dict[str, Table]:
    """Describes the tables that only a solitaire has. `groups` are columns that part its games."""
    return {
        "scores": Table(
            "With one seat: games by score, and its exact chance if known.",
            "estimated",
            groups,
            is_optional=True,
        ),
        "costs": Table(
            "With one seat and a cost: games by their cost.", "estimated", groups, is_optional=True
        ),
        "exact_means": Table(
            "With one seat: the player's own means if known, and best play's, with no game cut "
            "short. A decimal is right to all but its last place.",
            "exact",
            is_optional=True,
        ),
    }


@dataclass
class SolitaireCounts:
    """Some games of one seat, counted by their score, their length and their cost."""

    by_score: Counter[int] = field(default_factory=Counter)
    by_length: Counter[tuple[int, int]] = field(default_factory=Counter)  # plies and outcome
    by_cost: Counter[int] = field(default_factory=Counter)

    @classmethod
    def of(cls, games: Games) -> Self:
        return cls(
            Counter(games.scores[:, 0].tolist()),
            Counter(zip(games.plies.tolist(), games.outcomes.tolist(), strict=True)),
            Counter([] if games.costs is None else games.costs.tolist()),
        )

    def tables(self) -> Tables:
        """Gives `scores` and `lengths`; and `costs`, if the game has them."""
        lengths = ((plies, ENDINGS[code], games) for (plies, code), games in self.by_length.items())
        tables = {
            "scores": frame(self.by_score.items(), score=int, games=int),
            "lengths": frame(lengths, plies=int, outcome=str, games=int),
        }
        if self.by_cost:
            tables["costs"] = frame(self.by_cost.items(), cost=int, games=int)
        return tables


def scores_beside_exact(tables: Tables, *groups: str) -> pl.DataFrame:
    """Gives `scores` its column `exact`. A possible score gets a row, even if no game had it.

    The chances are those of whole games, so a player has none if any of its games was cut short.
    """
    if "exact_scores" not in tables:
        return tables["scores"].with_columns(exact=pl.lit(None, pl.String))
    keys = [*groups, "score"]
    cut = tables["lengths"].filter(outcome=CUT_SHORT)
    exact = tables["exact_scores"]
    if groups:
        exact = exact.join(cut, on=groups, how="anti")
    elif not cut.is_empty():
        exact = exact.clear()
    both = tables["scores"].join(exact, on=keys, how="full", coalesce=True)
    return both.with_columns(pl.col("games").fill_null(0)).sort(keys)


def _mean_of(figure: str, games: Mapping[int, int], limits: GameLimits) -> SampledMean:
    """Gives the mean of a solitaire's games by one figure, within what its rules allow."""
    if figure.startswith(SCORE):
        return SampledMean.of(games.items(), limits.scores)
    return SampledMean.of_lengths(
        games.items(), Limits(0) if figure.startswith(COST) else limits.plies
    )


def seen_in(rules: Rules, tables: Tables) -> Seen:
    """Gives what a solitaire's tables show of the figures that a precision speaks of."""
    limits = GameLimits(rules, tables)
    by_figure: dict[str, list[SeenMean]] = {}
    for name, bins in counts_in(tables).items():
        games = Counter[int]()
        for row in bins:
            games[row.value] += row.games
        figure, _, _player = name.partition(", ")
        by_figure.setdefault(figure, []).append(SeenMean(games, _mean_of(figure, games, limits)))
    shares = [
        SampledShare(games, scores.mean.games)
        for scores in by_figure[SCORE]
        for games in scores.games.values()
    ]
    lengths = by_figure.get(COST) or by_figure[PLIES]
    return Seen(shares, margins=[], scores=by_figure[SCORE], lengths=lengths)


class ExactPlay:
    """What a solitaire's graph says exactly of best play, and of the players that it can follow."""

    def __init__(self, rules: Rules, random_plies: int) -> None:
        self.rules = rules
        self.graph = rules.graph()
        self.random_plies = random_plies

    @cached_property
    def _best(self) -> Prospects:
        assert self.graph
        return prospects_of(self.graph, BestPlay(self.graph).best_edges)

    @cached_property
    def _best_means(self) -> dict[str, str]:
        """With a view, the graph's best play would see everything, so the tree gives the score."""
        if not self.rules.has_views:
            return _written_means(self._best)
        with suppress(OutOfBudgetError, EndlessError):
            if tree_size(self.rules).nodes <= MOST_FOLLOWED_NODES:
                solved = equilibrium_of(self.rules, "margin")
                return {SCORE: long_text(solved.value)} if solved.is_exact else {}
        return {}

    def _prospects(self, player: Player) -> Prospects | None:
        assert self.graph
        if (self.graph.movers[self.graph.outcomes == ONGOING] == CHANCE_SEAT).all():
            return self._best  # with nothing to choose, all players are alike
        return whole_game_prospects(self.rules, [player], self.random_plies)

    def limits(self) -> Tables:
        return limits_table(self.graph) if self.graph else {}

    def tables(self, player: Player) -> Tables:
        """Gives `exact_means`, and `exact_scores` if they are fractions. It may be nothing."""
        try:
            return self._tables(player) if self.graph else {}
        except OutOfBudgetError:
            return {}

    def _tables(self, player: Player) -> Tables:
        prospects = self._prospects(player)
        own = _written_means(prospects) if prospects else {}
        best = self._best_means
        rows = ((figure, own.get(figure), best.get(figure)) for figure in best | own)
        tables = {"exact_means": frame(rows, figure=str, own=str, best=str)}
        if prospects and prospects.within is None:
            chances = _score_chances(prospects)
            written = ((score, long_text(chance)) for score, chance in chances.items())
            tables["exact_scores"] = frame(written, score=int, exact=str)
        return tables


def _score_chances(prospects: Prospects) -> dict[int, Fraction]:
    """Gives the chance of each score that can occur. Play that never ends scores 0."""
    chances = {scores[0]: Fraction(chance) for scores, chance in prospects.endings.items()}
    chances[0] = chances.get(0, Fraction()) + Fraction(prospects.endless)
    return {score: chance for score, chance in chances.items() if chance}


def _written_means(prospects: Prospects) -> dict[str, str]:
    """Gives the mean score, plies and any cost, as they are stored."""
    score = sum((score * chance for score, chance in _score_chances(prospects).items()), Fraction())
    # Each chance may be out by the bound, and counts so many times in the mean.
    times = max(1, sum(abs(scores[0]) for scores in prospects.endings))
    within = prospects.within or 0
    means = {SCORE: _written(score, within * times)}
    for figure, key in ((PLIES, "plies"), (COST, "cost")):
        if key in prospects.lengths:
            length = prospects.lengths[key]
            means[figure] = INFINITE if length is None else _written(Fraction(length), within)
    return means


def _written(number: Fraction, within: float) -> str:
    """Writes a fraction if it is exact, or else a decimal with one place more than is proved."""
    if not within:
        return long_text(number)
    places = max(1, 1 - math.ceil(math.log10(1.1 * within)))  # a tenth is left for the rounding
    return f"{float(number):z.{places}f}"
