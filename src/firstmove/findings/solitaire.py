"""Tells how players fare in a game of one seat: what they score, beside best play."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple

import polars as pl

from firstmove.basics.text import counted
from firstmove.estimates.histograms import COST, PLIES, SCORE, Bin, counts_in, figure_name
from firstmove.estimates.limits import FAILURE_OR_SUCCESS
from firstmove.findings.convergence.means import means_settling
from firstmove.findings.hidden.playing import run_notes
from firstmove.present import alt
from firstmove.present.charts import NEUTRAL, dashed_rule, row_axis
from firstmove.present.cuts import Extent
from firstmove.present.differences import between_soloists
from firstmove.present.figures import ROUNDED, Estimate, Exact, Share, known_chance
from firstmove.present.findings import MOST_RUNS, MOST_SETTINGS, Finding, differences_finding
from firstmove.present.means import ExactMeans, exact_means, known_means, whole_mean
from firstmove.present.tables import Cell, sheet_of
from firstmove.study.results import Run

SKILL = "What is skill worth in a game for one?"
MOST_BARS = 60  # in a histogram. With more values, each bar takes several
MOST_NAMED = 3  # players, in one sentence. Of more, it names the weakest and the strongest
MOST_CURVES = 8  # in one chart
_NOTE = "An estimate has its 95% interval with it. Exact figures let every game run to its end."


class Purpose(Enum):
    """What a solitaire is played for. The value heads its figure in a table."""

    SCORE = "Mean score"
    CHANCE = "Chance of success"  # where the scores are 0 and 1
    PLIES = "Mean plies"  # where every ending has the same score
    COST = "Mean cost"  # likewise, in a game that has a cost


_FIGURES = {Purpose.SCORE: SCORE, Purpose.CHANCE: SCORE, Purpose.PLIES: PLIES, Purpose.COST: COST}
_PHRASES = {
    Purpose.SCORE: "scores {} on average",
    Purpose.CHANCE: "succeeds with a chance of {}",
    Purpose.PLIES: "takes {} plies on average",
    Purpose.COST: "costs {} on average",
}


def purpose_of(run: Run[Any]) -> Purpose:
    """Goes by the scores that the game can end with. If those are not known, it is the score."""
    least, most = Extent.of(run).ending_scores
    if least == most:
        return Purpose.PLIES if run.optional("costs").is_empty() else Purpose.COST
    return Purpose.CHANCE if (least, most) == FAILURE_OR_SUCCESS else Purpose.SCORE


class Showing(NamedTuple):
    """How one player did: in a match, or as one of a tournament's players."""

    name: str
    run: Run[Any]
    player: str = ""  # as a tournament's tables name it

    def _figure(self, purpose: Purpose) -> str:
        return figure_name(_FIGURES[purpose], self.player) if self.player else _FIGURES[purpose]

    def estimate(self, purpose: Purpose) -> Estimate:
        mean = whole_mean(self.run, self._figure(purpose))
        return (
            Share(round(mean.value * mean.games), mean.games) if purpose is Purpose.CHANCE else mean
        )

    def exact(self, purpose: Purpose) -> ExactMeans:
        means = exact_means(self.run).get(self._figure(purpose), ExactMeans())
        return ExactMeans(*map(_as_chance, means)) if purpose is Purpose.CHANCE else means

    def purposes(self) -> list[Purpose]:
        """Gives the figures that are worth telling, with the one that it plays for first."""
        lengths = [
            purpose
            for purpose in (Purpose.COST, Purpose.PLIES)
            if self._figure(purpose) in known_means(self.run)
        ]
        return list(dict.fromkeys([purpose_of(self.run), *lengths]))

    def merit(self) -> float:
        """Gives a number to rank by, which is higher for a better showing."""
        purpose = purpose_of(self.run)
        value = self.estimate(purpose).value
        return value if _FIGURES[purpose] == SCORE else -value

    def phrase(self) -> str:
        """Says how it did, as in "random scores 3.50 (3.47–3.53) on average"."""
        purpose = purpose_of(self.run)
        return f"{self.name} {_PHRASES[purpose].format(self.estimate(purpose))}"

    def best_phrase(self) -> str:
        """Gives a clause on best play to end a sentence with, or nothing if that is not known."""
        purpose = purpose_of(self.run)
        best = self.exact(purpose).best
        if best and not isinstance(best.value, Fraction):
            return "; even best play may never finish"
        return f"; best play {_PHRASES[purpose].format(best)}" if best else ""


def _as_chance(mean: Exact | None) -> Exact | None:
    """Shows an exact mean of ones and zeros as a chance. A decimal keeps its own bound."""
    return Exact(mean.value) if mean and mean.why == "exact" else mean


def _of_match(run: Run[Any], name: str = "") -> Showing:
    return Showing(name or str(run.parameters.line_up[0]), run)


def _ranked(run: Run[Any]) -> list[Showing]:
    """Gives a tournament's players, with the best first."""
    names = map(str, run.parameters.line_up)
    return sorted((Showing(name, run, name) for name in names), key=Showing.merit, reverse=True)


def _row(showing: Showing) -> dict[str, Any]:
    """Gives each figure as it was sampled, with its exact value and the best where known."""
    row: dict[str, Any] = {"Games": showing.run.parameters.games}
    main, *_ = purposes = showing.purposes()
    for purpose in purposes:
        own, best = showing.exact(purpose)
        row[purpose.value] = Cell(showing.estimate(purpose), [_exact_note(own)] if own else [])
        if purpose is main:
            row["With best play"] = best
    return row


def _exact_note(mean: Exact) -> str:
    """Words an exact mean to stand under its estimate."""
    value, basis = mean.texts()
    if basis == "exact":
        return f"exact: {value}"
    if basis == ROUNDED:
        return f"exact, rounded: {value}"
    return f"exact: {basis}" if "/" in basis else f"true value: {value} {basis}"


def _table(showings: Sequence[Showing], heading: str) -> Finding:
    """Gives a row and a dot for each showing. The caller adds the question and the answer."""
    runs = list(dict.fromkeys(showing.run for showing in showings))
    has_one_purpose = len(set(map(purpose_of, runs))) == 1
    return Finding(
        "",
        charts=[_dots(showings)] if has_one_purpose and len(showings) <= MOST_RUNS else [],
        sheet=sheet_of({heading: showing.name} | _row(showing) for showing in showings),
        notes=[
            _NOTE,
            *(note for run in runs for note in Extent.of(run).cut_notes(run.title)),
            *dict.fromkeys(note for run in runs for note in run_notes(run)),
        ],
        runs=runs,
    )


def _dots(showings: Sequence[Showing]) -> "alt.LayerChart":
    """Draws each estimate with its interval, and a dashed line at best play if all share it."""
    purpose = purpose_of(showings[0].run)
    estimates = [(showing.name, showing.estimate(purpose)) for showing in showings]
    rows = [(name, mean.value, *mean.interval, str(mean)) for name, mean in estimates]
    table = pl.DataFrame(rows, ["setting", "value", "low", "high", "figure"], orient="row")
    base = alt.Chart(table).encode(
        y=row_axis("setting", table, grid=True),
        tooltip=[alt.Tooltip("figure:N", title=purpose.value)],
    )
    title = purpose.value
    layers = []
    bests = {showing.exact(purpose).best for showing in showings}
    best = bests.pop()
    if not bests and best and isinstance(best.value, Fraction):
        layers.append(dashed_rule(x=alt.XDatum(float(best.value))))
        title += " (the dashed line is best play)"
    x = alt.X("value:Q", title=title).scale(zero=False, padding=20)
    layers += [
        base.mark_rule(color=NEUTRAL, strokeWidth=2).encode(x=alt.X("low:Q"), x2=alt.X2("high:Q")),
        base.mark_circle(color=NEUTRAL, size=90, opacity=1).encode(
            x=x.axis(format="~%" if purpose is Purpose.CHANCE else "", tickCount=6)
        ),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(46))


def key_figures(run: Run[Any]) -> dict[str, Any]:
    """Gives each mean's estimate, by its name."""
    return {name: known.estimate for name, known in known_means(run).items()}


def sentence(run: Run[Any]) -> str:
    """Tells a match in brief."""
    showing = _of_match(run)
    games = counted(run.parameters.games, "games")
    said = f"In {games} of {run.parameters.game}, {showing.phrase()}{showing.best_phrase()}."
    extent = Extent.of(run)
    cut = extent.cut_games()
    if cut:
        cut_games = counted(cut, "games")
        said += f" The estimate has {cut_games} cut short at {extent.cap:,} plies, with no score."
    return said


def one_player(run: Run[Any]) -> Finding:
    table = _table([_of_match(run)], "Player")
    return table._replace(question="How well does this player do?", answers=[sentence(run)])


def skill_sentence(same_game: Sequence[Run[Any]]) -> str:
    """Tells how the players of one game's matches did, from the weakest up to best play."""
    return _span_sentence(list(map(_of_match, same_game)))


def _span_sentence(showings: Sequence[Showing]) -> str:
    ranked = sorted(showings, key=Showing.merit)
    named = ranked if len(ranked) <= MOST_NAMED else [ranked[0], ranked[-1]]
    phrases = "; ".join(showing.phrase() for showing in named)
    knowing = max(ranked, key=lambda showing: bool(showing.best_phrase()))
    return f"In {ranked[0].run.parameters.game}, {phrases}{knowing.best_phrase()}."


def compared(matches: Sequence[Run[Any]], names: Sequence[str], heading: str) -> Finding:
    """Sets matches side by side. Those of one game have their curves laid over each other too."""
    showings = [_of_match(run, name) for run, name in zip(matches, names, strict=True)]
    table = _table(showings[:MOST_SETTINGS], heading)._replace(
        question="How do the settings compare?"
    )
    if len(showings) > MOST_SETTINGS:
        note = f"These are the first {MOST_SETTINGS} of {counted(len(showings), 'settings')}."
        table = table._replace(notes=[note, *table.notes])
    if len({run.parameters.game for run in matches}) > 1:
        return table
    curves = means_settling(matches) if len(matches) <= MOST_CURVES else None
    charts = [*table.charts, *(curves.charts[:1] if curves else [])]
    return table._replace(answers=[skill_sentence(matches)], charts=charts)


def ranking_sentence(run: Run[Any]) -> str:
    """Says which of a tournament's players did best, and whether that is clear.

    Any player might have come out on top, so the intervals of all the pairs must hold at once.
    """
    top, *others = ranked = _ranked(run)
    figure = _FIGURES[purpose_of(run)]
    clear_pairs = [
        {difference.this, difference.other}
        for difference in between_soloists(run, among=math.comb(len(ranked), 2))
        if difference.figure == figure and difference.is_clear
    ]
    rivals = [other.name for other in others if {top.name, other.name} not in clear_pairs]
    standing = "and clearly better than every other"
    if rivals:
        standing = f"but not clearly better than {' or '.join(rivals)}"
    games = counted(run.parameters.games, "games")
    return (
        f"Of {len(ranked)} players, with {games} each, {top.name} did best, {standing}. "
        f"{_span_sentence(ranked)}"
    )


def ranking(run: Run[Any]) -> Finding:
    """Ranks a tournament's players. The caller adds the question."""
    return _table(_ranked(run), "Player")._replace(answers=[ranking_sentence(run)])


def gaps(run: Run[Any]) -> Finding:
    """Tells the paired difference between each two of a tournament's players."""
    finding = differences_finding(between_soloists(run))
    assert finding  # since there are two players or more
    return finding


def distributions(run: Run[Any]) -> Iterator[Finding]:
    """Tells how a match's games are spread over its scores, its costs and its lengths."""
    histograms = counts_in(Extent.of(run).tables)
    questions = {
        SCORE: "How often is each score made?",
        COST: "How much does a game cost?",
        PLIES: "How long is a game?",
    }
    if purpose_of(run) is Purpose.CHANCE:  # which says all that there is to say of its scores
        del questions[SCORE]
    for figure, question in questions.items():
        bins = histograms.get(figure, [])
        if len({row.value for row in bins}) > 1:
            yield _distribution(figure, bins)._replace(question=question)


def _distribution(figure: str, bins: list[Bin]) -> Finding:
    games = Counter[int]()
    for row in sorted(bins, key=lambda row: row.value):
        games[row.value] += row.games
    chances = {row.value: known_chance(row.chance) for row in bins if row.chance}
    low, median, high = (_percentile(games, percent) for percent in (5, 50, 95))
    answer = (
        f"{figure}: the median of these games is {median:,}, and at least nine in ten are from "
        f"{low:,} to {high:,}."
    )
    total = games.total()
    rows = (
        {figure: value, "Games": count, "Share": Share(count, total), "Exact": chances.get(value)}
        for value, count in games.items()
    )
    notes = ["The dots are the exact chances."] if chances else []
    return Finding("", [answer], [_histogram(figure, games, chances)], sheet_of(rows), notes)


def _percentile(games: Counter[int], percent: int) -> int:
    """Gives the least value that so many in 100 of the games do not exceed."""
    wanted = percent * games.total()
    so_far = 0
    for value in sorted(games):
        so_far += 100 * games[value]
        if so_far >= wanted:
            return value
    raise ValueError("there are no games")


def _histogram(figure: str, games: Counter[int], chances: dict[int, Exact]) -> "alt.LayerChart":
    """Draws a bar for the share of each value, and a dot for its exact chance if that is known."""
    least = min(games)
    width = math.ceil((max(games) - least + 1) / MOST_BARS)
    total = games.total()
    rows = [
        (
            value - (value - least) % width,
            count / total,
            float(chances[value].value) if chances else 0.0,
        )
        for value, count in games.items()
    ]
    table = pl.DataFrame(rows, ["value", "share", "exact"], orient="row")
    table = table.group_by("value", maintain_order=True).sum()
    start = pl.col("value") - 0.5
    table = table.with_columns(
        start=start + 0.05 * width, middle=start + width / 2, end=start + 0.95 * width
    )
    title = figure if width == 1 else f"{figure}, {width:,} to a bar"
    x = alt.X("start:Q", title=title).scale(zero=False, nice=False).axis(format=",d", tickMinStep=1)
    tips = [
        alt.Tooltip("value:Q", title=figure),
        alt.Tooltip("share:Q", title="Share", format=".2%"),
    ]
    base = alt.Chart(table).encode(tooltip=tips)
    y = alt.Y("share:Q", title="Share of games").axis(format="~%")
    layers = [base.mark_rect(color=NEUTRAL).encode(x=x, x2=alt.X2("end:Q"), y=y, y2=alt.Y2Datum(0))]
    if chances:
        dots = base.mark_circle(color="gray", stroke="white", size=45, opacity=1)
        layers.append(dots.encode(x=alt.X("middle:Q"), y=alt.Y("exact:Q")))
    return alt.LayerChart(layer=layers, height=300)
