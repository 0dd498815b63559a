"""What komi would be fair, at each level of skill."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from firstmove.games.outcomes import OUTCOME_EVENTS, OUTCOMES
from firstmove.kinds.oski_contest import OskiContest
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.kinds.oski_tournament import OskiTournament
from firstmove.oski.lineup import OskiPlayer
from firstmove.store.results import Result
from firstmove.tables.arms import Run, runs
from firstmove.tables.figures import Mean, Share, stacked
from firstmove.tables.oski import cut_short, setting_name

LITTLE_GOLEM = 2.5
_WORDS = {"lexicon": None, "max_word_length": None, "share": 1.0, "share_seed": 0}


class Fairest(NamedTuple):
    komi: float
    rivals: list[float] | None  # that the games cannot rule out, at 95%; None if any might do

    def texts(self) -> tuple[str, str]:
        if self.rivals is None:
            return f"{self.komi:g}", "too few games to rule any out"
        others = " or ".join(f"{komi:g}" for komi in self.rivals)
        return f"{self.komi:g}", f"or perhaps {others}" if others else "no other fits"

    def __str__(self) -> str:
        return "{} ({})".format(*self.texts())


@dataclass(frozen=True)
class Level:
    """Games between two like players."""

    player: OskiPlayer
    margins: dict[int, int]  # games by first's lead, before komi
    run: Run[OskiContest]
    _fairest: dict[bool, Fairest] = field(default_factory=dict, compare=False, repr=False)

    @property
    def games(self) -> int:
        return sum(self.margins.values())

    @property
    def seconds_lead(self) -> Mean:
        return Mean.of((-margin, games) for margin, games in self.margins.items())

    def outcomes(self, komi: float) -> dict[str, Share]:
        games = dict.fromkeys((1, -1, 0), 0)
        for margin, count in self.margins.items():
            games[_sign(margin + komi)] += count
        return {
            name: Share(n, self.games) for name, n in zip(OUTCOMES, games.values(), strict=True)
        }

    def edge(self, *komis: float) -> Mean:
        """First's wins less second's, for each game, summed over these komis."""
        signs = ((sum(_sign(m + k) for k in komis), n) for m, n in self.margins.items())
        return Mean.of(signs)

    def fairest(self, *, draws: bool = True) -> Fairest:
        """The komi that brings the two sides' wins nearest; without `draws`, of those ending in .5.

        The edge rises with the komi, so one komi is at least as fair as the next just when their
        two edges add up to 0 or more. That sum is a mean over the games, and so has an interval.
        """
        if draws not in self._fairest:
            self._fairest[draws] = self._find_fairest(draws)
        return self._fairest[draws]

    def _find_fairest(self, draws: bool) -> Fairest:
        step, least, most = 0.5 if draws else 1, -max(self.margins) - 0.5, -min(self.margins) + 0.5
        komis = [least + n * step for n in range(round((most - least) / step) + 1)]
        best = next(komi for komi in komis if self.edge(komi, komi + step).value >= 0)
        if self.edge(least, least).interval[1] >= 0:
            return Fairest(best, None)
        rivals = []
        for komi in komis:
            below, above = self.edge(komi - step, komi), self.edge(komi, komi + step)
            if komi != best and below.interval[0] <= 0 <= above.interval[1]:
                rivals.append(komi)
        return Fairest(best, rivals)


def _sign(lead: float) -> int:
    return (lead > 0) - (lead < 0)


def _levels(results: Sequence[Result]) -> Iterator[Level]:
    for run in runs(results, OskiSelfplay):
        first, second = run.parameters.line_up
        if first == second:
            final = run.table("margins").filter(stage="final")
            yield Level(first, dict(final["margin", "games"].rows()), run)
    for event in runs(results, OskiTournament):
        for player in event.parameters.line_up:
            own = event.table("margins").filter(first_player=str(player), second_player=str(player))
            yield Level(player, dict(own["margin", "games"].rows()), event)


def by_setting(results: Sequence[Result]) -> dict[str, list[Level]]:
    """The levels for each word list and rules, weakest first. The setting with most comes first.

    Where several results have a level, the one with most games stands for it.
    """
    found: dict[str, dict[OskiPlayer, Level]] = {}
    for level in sorted(_levels(results), key=lambda level: level.games):
        name = setting_name(level.run.parameters, level.player)
        found.setdefault(name, {})[level.player.model_copy(update=_WORDS)] = level
    ranked = sorted(found.items(), key=lambda item: (-len(item[1]), item[0]))
    return {name: sorted(same.values(), key=_strength) for name, same in ranked}


def _strength(level: Level) -> tuple[Any, ...]:
    return level.player.plies_seen, level.player.endgame, str(level.player)


def one_for_each_depth(levels: Sequence[Level]) -> list[Level]:
    """That with most games; a chart of every level would be a tangle."""
    depths = itertools.groupby(levels, key=lambda level: level.player.plies_seen)
    return [max(reversed(list(same)), key=lambda level: level.games) for _, same in depths]


def komi_range(levels: Sequence[Level]) -> list[float]:
    """Every half point around the fairest komis, with 0 and Little Golem's."""
    marks = [0, LITTLE_GOLEM, *(level.fairest().komi for level in levels)]
    return [half / 2 for half in range(round(2 * min(marks)) - 2, round(2 * max(marks)) + 4)]


def curves(levels: Sequence[Level]) -> pl.DataFrame:
    """player, komi, share, low, high: first's wins and half of the draws."""
    rows, komis = [], komi_range(levels)
    for level in levels:
        for komi in komis:
            edge = level.edge(komi)
            shares = (min(1.0, max(0.0, (1 + value) / 2)) for value in (edge.value, *edge.interval))
            rows.append((str(level.player), komi, *shares))
    return pl.DataFrame(rows, ["player", "komi", "share", "low", "high"], orient="row")


def summary(levels: Sequence[Level]) -> pl.DataFrame:
    """As text: a row for each level."""
    return pl.DataFrame(
        {
            "Both play": str(level.player),
            "Games": f"{level.games:,}",
            "Second's mean lead": stacked(level.seconds_lead),
            "Second wins, no komi": stacked(level.outcomes(0)["second"]),
            "Fairest komi": "\n".join(level.fairest().texts()),
            "Fairest without draws": "\n".join(level.fairest(draws=False).texts()),
            f"First wins at {LITTLE_GOLEM}": stacked(level.outcomes(LITTLE_GOLEM)["first"]),
        }
        for level in levels
    )


def rates(level: Level, komis: Sequence[float]) -> pl.DataFrame:
    """As text: a row for each komi."""
    headings = {name: OUTCOME_EVENTS[name] for name in ("first", "draw", "second")}
    return pl.DataFrame(
        {"Komi": f"{komi:g}"}
        | {heading: stacked(level.outcomes(komi)[name]) for name, heading in headings.items()}
        for komi in komis
    )


def komi_sentence(levels: Sequence[Level]) -> str:
    top, fairest = levels[-1], sorted(level.fairest().komi for level in levels)
    sentence = (
        f"When both sides play {top.player}, second's mean lead is {top.seconds_lead} points over "
        f"{top.games:,} games. The fairest komi is {top.fairest()}; of those that allow no draw, "
        f"{top.fairest(draws=False)}. At Little Golem's {LITTLE_GOLEM}, first wins "
        f"{top.outcomes(LITTLE_GOLEM)['first']}."
    )
    if fairest[0] != fairest[-1]:
        sentence += (
            f" Over {len(levels)} ways to play, the fairest runs from {fairest[0]:g} to "
            f"{fairest[-1]:g}."
        )
    return f"{sentence} {cut_short(*(level.run for level in levels))}".strip()
