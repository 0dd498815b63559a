"""What komi would be fair, at each level of skill, in any contest with scores."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from firstmove.basics.text import counted
from firstmove.games.outcomes import OUTCOME_EVENTS, OUTCOMES
from firstmove.kinds.contest import Contested, cut_short
from firstmove.present import alt
from firstmove.present.charts import dashed_rule, series_colour, share_tips, when, with_percentages
from firstmove.present.figures import Mean, Share
from firstmove.present.findings import (
    Finding,
    deep_notes,
)
from firstmove.present.tables import Cell, Sheet, sheet, sheet_of
from firstmove.study.results import Run

MOST_KOMIS = 100  # points on either side of the fairest, to look for rivals in


def has_scores(margins: Iterable[int]) -> bool:
    """Whether there is more to a game's end than who won."""
    return any(abs(margin) > 1 for margin in margins)


class Custom(NamedTuple):
    """The komi that people play with, to compare."""

    whose: str
    komi: float


class Fairest(NamedTuple):
    value: float
    rivals: list[float] | None  # that the games cannot rule out, at 95%; None if any might do

    def texts(self) -> tuple[str, str]:
        if self.rivals is None:
            return f"{self.value:g}", "too few games to rule any out"
        others = " or ".join(f"{komi:g}" for komi in self.rivals)
        if len(self.rivals) > 6:
            others = f"{min(self.value, *self.rivals):g} to {max(self.value, *self.rivals):g}"
        return f"{self.value:g}", f"or perhaps {others}" if others else "no other fits"

    def __str__(self) -> str:
        return "{} ({})".format(*self.texts())


@dataclass(frozen=True)
class Level:
    """Games between two like players."""

    player: Any
    margins: dict[int, int]  # games by first's lead, before komi
    run: Run[Any] = None  # type: ignore[assignment]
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
        best = komis[bisect_left(komis, 0.0, key=lambda komi: self.edge(komi, komi + step).value)]
        if self.edge(least, least).interval[1] >= 0:
            return Fairest(best, None)
        rivals = []
        for komi in (it for it in komis if abs(it - best) <= MOST_KOMIS):
            below, above = self.edge(komi - step, komi), self.edge(komi, komi + step)
            if komi != best and below.interval[0] <= 0 <= above.interval[1]:
                rivals.append(komi)
        return Fairest(
            best, None if best + MOST_KOMIS in rivals or best - MOST_KOMIS in rivals else rivals
        )


def _sign(lead: float) -> int:
    return (lead > 0) - (lead < 0)


def levels_of(run: Run[Contested]) -> Iterator[Level]:
    """One for each player that meets itself there."""
    line_up, margins = run.parameters.line_up, run.table("margins")
    if "first_player" in margins.columns:
        for player in line_up:
            own = margins.filter(first_player=str(player), second_player=str(player))
            if own.height:
                yield Level(player, dict(own["margin", "games"].rows()), run)
    elif line_up[0] == line_up[1]:
        yield Level(line_up[0], dict(margins.filter(stage="final")["margin", "games"].rows()), run)


def komi_range(levels: Sequence[Level], usual: Custom | None = None) -> list[float]:
    """Every half point around the fairest komis, with 0 and the usual one."""
    marks = [0, usual.komi if usual else 0, *(level.fairest().value for level in levels)]
    halves = range(round(2 * min(marks)) - 2, round(2 * max(marks)) + 4)
    return [half / 2 for half in halves[:: 1 + len(halves) // MOST_KOMIS]]


def curves(levels: Sequence[Level], usual: Custom | None = None) -> pl.DataFrame:
    """player, komi, share, low, high: first's wins and half of the draws."""
    rows, komis = [], komi_range(levels, usual)
    for level in levels:
        for komi in komis:
            edge = level.edge(komi)
            shares = (min(1.0, max(0.0, (1 + value) / 2)) for value in (edge.value, *edge.interval))
            rows.append((str(level.player), komi, *shares))
    return pl.DataFrame(rows, ["player", "komi", "share", "low", "high"], orient="row")


def summary(levels: Sequence[Level], usual: Custom | None = None) -> Sheet | None:
    return sheet_of(
        {
            "Both play": str(level.player),
            "Games": level.games,
            "Second's mean lead": level.seconds_lead,
            "Second wins, no komi": level.outcomes(0)["second"],
            "Fairest komi": level.fairest(),
            "Fairest without draws": level.fairest(draws=False),
        }
        | ({f"First wins at {usual.komi}": level.outcomes(usual.komi)["first"]} if usual else {})
        for level in levels
    )


def rates(level: Level, komis: Sequence[float]) -> Sheet | None:
    order = "first", "draw", "second"
    rows = ((Cell(komi, form="g"), *map(level.outcomes(komi).get, order)) for komi in komis)
    return sheet(rows, "Komi", *(OUTCOME_EVENTS[name] for name in order))


def komi_sentence(levels: Sequence[Level], usual: Custom | None = None) -> str:
    top, fairest = levels[-1], sorted(level.fairest().value for level in levels)
    opening = (
        f"With {top.player}" if " v " in str(top.player) else f"When both sides play {top.player}"
    )
    sentence = (
        f"{opening}, second's mean lead is {top.seconds_lead} points over "
        f"{counted(top.games, 'games')}. The fairest komi is {top.fairest()}; of those that "
        "allow no draw, "
        f"{top.fairest(draws=False)}."
    )
    if usual:
        sentence += (
            f" At {usual.whose}'s {usual.komi}, first wins {top.outcomes(usual.komi)['first']}."
        )
    if fairest[0] != fairest[-1]:
        sentence += (
            f" Over {counted(len(levels), 'ways')} to play, the fairest runs from "
            f"{fairest[0]:g} to "
            f"{fairest[-1]:g}."
        )
    return f"{sentence} {cut_short(*(level.run for level in levels if level.run))}".strip()


SETTLED = 0.25  # points: half the step between two komis


def settling(ladder: Sequence[Level]) -> str:
    """Whether more skill still moves second's lead. The last step is taken as unpaired."""
    if len(ladder) < 2:
        return ""
    below, top = (level.seconds_lead for level in ladder[-2:])
    step = top.value - below.value
    reach = math.hypot(*((it.interval[1] - it.interval[0]) / 2 for it in (below, top)))
    verdict = "Whether it has settled is open"
    if abs(step) + reach < SETTLED:
        verdict = f"It has settled to within {SETTLED:g} of a point a step"
    elif abs(step) > reach:
        verdict = "It has not settled"
    leads = ", ".join(f"{level.seconds_lead.value:.2f}" for level in ladder)
    return (
        f"Up the ladder from {ladder[0].player}, second's mean lead goes {leads}. {verdict}: the "
        f"last step is {step:+.2f} ({step - reach:+.2f} to {step + reach:+.2f})."
    )


def komi_chart(table: pl.DataFrame, usual: Custom | None = None) -> "alt.LayerChart":
    """From `curves`. The last player, who looks furthest, stands out."""
    players = table["player"].unique(maintain_order=True).reverse().to_list()
    x = alt.X("komi:Q", title="Komi: points added to first's score").axis(tickMinStep=0.5)
    y = alt.Y("share:Q", title="First's wins, and half of the draws").axis(format="%")
    colour = series_colour("player", players)
    width = alt.StrokeWidthValue(1.5, condition=when(alt.datum.player == players[0], 4))
    base = alt.Chart(with_percentages(table, 1)).encode(x=x.scale(nice=False), color=colour)
    tips = [alt.Tooltip("player:N", title="Both play"), alt.Tooltip("komi:Q", title="Komi")]
    marks = []
    if usual:
        note = alt.Chart().mark_text(text=usual.whose, align="left", dx=5, dy=-8, color="gray")
        marks = [
            dashed_rule(x=alt.XDatum(usual.komi)),
            note.encode(x=alt.XDatum(usual.komi), y=alt.YDatum(0)),
        ]
    layers = [
        dashed_rule(y=alt.YDatum(0.5)),
        *marks,
        base.mark_area(opacity=0.2).encode(
            y=alt.Y("low:Q"), y2=alt.Y2("high:Q"), color=colour.legend(None)
        ),
        base.mark_line().encode(y=y, strokeWidth=width),
        base.mark_circle(size=45, opacity=1).encode(
            y=y, color=colour.legend(None), tooltip=[*tips, *share_tips()]
        ),
    ]
    return alt.LayerChart(
        layer=layers, height=480, resolve=alt.Resolve(scale={"color": "independent"})
    )


KOMI = "What komi is fair?"


def fair_komi(
    levels: Sequence[Level], drawn: Sequence[Level], usual: Custom | None = None
) -> Finding:
    note = (
        "The fairest komi brings the two sides' wins nearest. Intervals and rival komis are at 95%."
    )
    return Finding(
        KOMI,
        [komi_sentence(levels, usual)],
        [komi_chart(curves(drawn, usual), usual)],
        summary(levels, usual),
        [note, *deep_notes(level.run for level in levels if level.run)],
        runs=[level.run for level in drawn if level.run],
    )
