"""Tells how a run's means, such as the length of a game, settle as more games are played."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import polars as pl

from firstmove.basics.long_fractions import long_text
from firstmove.estimates.histograms import COST, PLIES, SCORE
from firstmove.estimates.limits import FAILURE_OR_SUCCESS
from firstmove.findings.convergence.curves import (
    USUAL_OPTIONS,
    CurveOptions,
    after_title,
    thinned,
    with_titles,
)
from firstmove.findings.hidden.playing import is_hidden
from firstmove.present import alt
from firstmove.present.charts import NEUTRAL, dashed_rule, games_axis, series_colour
from firstmove.present.cuts import Extent
from firstmove.present.figures import Exact, Mean, Points
from firstmove.present.findings import Finding
from firstmove.present.means import (
    ExactMeans,
    cut_games,
    exact_means,
    means_of,
    running_sums,
    whole_mean,
)
from firstmove.study.results import Run

MOST_MEANS = 2
FEWEST_GAMES_DRAWN = 10  # with fewer, the interval is so wide that it would flatten the curve


def means_settling(
    runs: Sequence[Run[Any]], options: CurveOptions = USUAL_OPTIONS
) -> Finding | None:
    """Tells how the first run's means settle, with those of any other runs laid over them."""
    figures = _figures(runs[0])
    if not figures:
        return None
    answers = []
    charts = []
    for figure in figures:
        curves = {}
        levels = Levels(set(), set())
        for run, title in with_titles(runs):
            if figure not in running_sums(run)["figure"]:
                answers.append(after_title(title, f"It kept no running mean of “{figure}”."))
                continue
            own = _own_exact_mean(run, figure)
            best = exact_means(run).get(figure, ExactMeans()).best
            answers.append(
                after_title(title, _sentence(figure, whole_mean(run, figure), own, best))
            )
            curves[title or ""] = _running_mean(run, figure, options)
            if options.exact and own:
                levels.own.add(Fraction(own.value))
            if options.exact and isinstance(best, Points):
                levels.best.add(Fraction(best.value))
        if any(curves.values()):
            is_cut = any(_has_cut_games(run, figure) for run in runs)
            name = f"{figure} up to draw_after" if is_cut else figure
            is_chance = figure == SCORE and all(map(_is_for_success, runs))
            y = _mean_axis(name, is_chance=is_chance)
            if SCORE in running_sums(runs[0])["figure"] or is_hidden(runs[0]):
                y = y.scale(domain=_span_of_lines(curves, levels))
            charts.append(_mean_chart(curves, y, levels, options))
    note = "The bands are 95% intervals. A dashed line is the exact value."
    if any(exact_means(run) for run in runs):
        note = "The bands are 95% intervals. Each dashed line is a player's exact mean."
    return Finding("How do the means settle?", answers, charts, notes=[note], runs=runs)


class Levels(NamedTuple):
    """The exact means to draw across a chart."""

    own: set[Fraction]  # of the runs' players
    best: set[Fraction]  # of best play, in a solitaire


def _own_exact_mean(run: Run[Any], figure: str) -> Points | None:
    """Gives the value that a mean is settling on, as a fraction or within a proved bound."""
    _, truth = means_of(run)[figure]
    if truth is not None:
        return Points(long_text(truth))
    own = exact_means(run).get(figure, ExactMeans()).own
    return own if isinstance(own, Points) and not Extent.of(run).cut_games() else None


def _sentence(figure: str, mean: Mean, own: Points | None, best: Exact | None) -> str:
    clauses = [f"{figure}: {mean} on average"]
    if own and own.is_rounded:
        clauses.append(f"worked out to be {own}")
    elif own:
        clauses.append(f"exactly {own}" if own.why == "exact" else f"proved to be {own}")
    if best:
        clauses.append(f"with best play {best}")
    return f"{'; '.join(clauses)}."


def _is_for_success(run: Run[Any]) -> bool:
    return Extent.of(run).ending_scores == FAILURE_OR_SUCCESS


def _mean_axis(figure: str, *, is_chance: bool) -> "alt.Y":
    if is_chance:
        return alt.Y("mean:Q", title="Chance of success").axis(format="~%").scale(zero=False)
    return alt.Y("mean:Q", title=f"{figure}, on average").scale(zero=False)


def _span_of_lines(curves: Mapping[str, Sequence[Mean]], levels: Levels) -> list[float]:
    """Gives a range that holds the lines and the last intervals.

    The earliest intervals are left to run off the chart, or the gap to best play would be lost.
    """
    values = [float(level) for level in levels.own | levels.best]
    for means in filter(None, curves.values()):
        values += [*(mean.value for mean in means), *means[-1].interval]
    room = (max(values) - min(values)) / 10
    low = min(values) - room
    return [max(low, 0) if min(values) >= 0 else low, max(values) + room]


def _figures(run: Run[Any]) -> list[str]:
    """Picks the means to tell. A solitaire's score comes first, unless it is always the same."""
    kept = running_sums(run)["figure"].unique(maintain_order=True).to_list()
    if SCORE not in kept:
        return kept[:MOST_MEANS]
    least, most = Extent.of(run).ending_scores
    figures = (COST, PLIES) if least == most else (SCORE, COST, PLIES)
    return [figure for figure in figures if figure in kept]


def _best_line(best: Fraction) -> list["alt.Chart"]:
    """Draws a dashed line at best play's mean, and names it."""
    height = alt.YDatum(float(best))
    name = (
        alt.Chart()
        .mark_text(align="right", dy=-8, color="gray")
        .encode(x=alt.value("width"), y=height, text=alt.TextValue("Best play"))
    )
    return [dashed_rule(y=height), name]


def _has_cut_games(run: Run[Any], figure: str) -> bool:
    mean, _ = means_of(run).get(figure, (None, None))
    return cut_games(mean) > 0


def _running_mean(run: Run[Any], figure: str, options: CurveOptions) -> list[Mean]:
    """Gives a mean as it stood at each checkpoint that is to be drawn."""
    fewest, most = options.zoom or (1, run.parameters.games)
    fewest = max(fewest, min(FEWEST_GAMES_DRAWN, most, run.parameters.games))
    sums = running_sums(run).filter(pl.col("games").is_between(fewest, most), figure=figure)
    drawn = thinned(sums, log=options.log)["games", "total", "squares"]
    whole = whole_mean(run, figure)
    return [whole.earlier(games, total, squares) for games, total, squares in drawn.rows()]


def _mean_chart(
    curves: Mapping[str, Sequence[Mean]],
    y: "alt.Y",
    levels: Levels,
    options: CurveOptions,
) -> "alt.LayerChart":
    """Draws each run's running mean, by its title, and a dashed line at each exact value."""
    rows = [
        (title, mean.games, mean.value, *mean.interval, str(mean))
        for title, means in curves.items()
        for mean in means
    ]
    table = pl.DataFrame(rows, ["run", "games", "mean", "low", "high", "figure"], orient="row")
    x = games_axis(max(table["games"]), log=options.log, least=min(table["games"]))
    has_titles = any(title for title in curves)
    colour = series_colour("run", list(curves)) if has_titles else alt.ColorValue(NEUTRAL)
    base = alt.Chart(table).encode(x=x, color=colour)
    layers = []
    if options.band:
        band = base.mark_area(opacity=0.2, clip=True)
        layers.append(band.encode(y=alt.Y("low:Q"), y2=alt.Y2("high:Q")))
    layers.append(base.mark_line().encode(y=y, tooltip=[alt.Tooltip("figure:N", title="Mean")]))
    layers += [
        dashed_rule(y=alt.YDatum(float(truth))) for truth in sorted(levels.own - levels.best)
    ]
    layers += [layer for best in sorted(levels.best) for layer in _best_line(best)]
    return alt.LayerChart(layer=layers, height=300)
