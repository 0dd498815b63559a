"""Estimates settling on their values, and the spread of independent runs.

Charts given the same `events` colour them alike.
"""

from typing import Any

import altair as alt
import polars as pl

from firstmove.charts.style import (
    event_colour,
    games_axis,
    share_tips,
    top_legend,
    with_percentages,
)
from firstmove.tables.figures import CONFIDENCE


def running_chart(
    table: pl.DataFrame, events: list[str], *, log: bool, band: bool, exact: bool
) -> alt.LayerChart:
    """From `tables.convergence.running`, or `overlaid`. Both axes fit the rows that it is given."""
    colour, games = event_colour(events), table["games"]
    base = alt.Chart().encode(x=games_axis(max(games), log=log, least=min(games)), color=colour)
    y = alt.Y("share:Q", title="Share of games").axis(format="~%").scale(zero=False)
    names = table["run"].unique(maintain_order=True).to_list() if "run" in table.columns else []
    tips = [
        alt.Tooltip("event:N", title="Event"),
        alt.Tooltip("games:Q", title="Games", format=","),
    ]
    layers, line = [], base.mark_line(strokeWidth=1.8, point=games.n_unique() == 1)
    if len(names) > 1:
        legend = top_legend(
            2, labelLimit=300, symbolStrokeColor="gray", symbolSize=600, orient="bottom"
        )
        dashes = alt.StrokeDash("run:N", title=None, sort=names, legend=legend)
        base, line = base.encode(detail=alt.Detail("run:N")), line.encode(strokeDash=dashes)
        tips.append(alt.Tooltip("run:N", title="Run"))
    if band:
        layers.append(base.mark_area(opacity=0.15).encode(y=alt.Y("low:Q"), y2=alt.Y2("high:Q")))
    layers.append(line.encode(y=y, tooltip=[*tips, *share_tips()]))
    truths = table.select("event", "truth").drop_nulls().unique(maintain_order=True)
    if exact and not truths.is_empty():
        rule = alt.Chart(with_percentages(truths, 4)).mark_rule(
            opacity=0.7, strokeDash=[1, 3], strokeCap="round", strokeWidth=2
        )
        tip = alt.Tooltip("truth_text:N", title="Exact")
        layers.append(rule.encode(y=alt.Y("truth:Q"), color=colour, tooltip=[tips[0], tip]))
    shown = with_percentages(table.drop("truth"), 3)
    return alt.LayerChart(layer=layers, data=shown, height=480 + 60 * (len(names) > 1))


def _by_games(table: pl.DataFrame, events: list[str]) -> alt.Chart:
    x = games_axis(max(table["games"]), log=True, least=min(table["games"]))
    return alt.Chart(table, height=420).encode(x=x, color=event_colour(events))


def error_chart(
    table: pl.DataFrame, events: list[str], title: str = "Root-mean-square error"
) -> alt.LayerChart:
    """From `tables.convergence.spread` or `own_errors`: errors as dots, and theory as lines."""
    base = _by_games(table.filter(pl.col("error") > 0), events)
    axis = alt.Axis(
        format="~%", values=[s * 10.0**-p for p in range(10) for s in (1, 0.3)], labelOverlap=True
    )
    y: dict[str, Any] = {
        "title": f"{title}, in % of games",
        "scale": alt.Scale(type="log", nice=False),
        "axis": axis,
    }
    tips = [
        alt.Tooltip("event:N", title="Event"),
        alt.Tooltip("error:Q", title="Measured", format=".3%"),
        alt.Tooltip("theory:Q", title="Theory", format=".3%"),
    ]
    theory = base.mark_line(strokeWidth=1).encode(y=alt.Y("theory:Q"))
    measured = base.mark_circle(size=45 if len(table) < 200 else 14, opacity=0.9).encode(
        y=alt.Y("error:Q", **y), tooltip=tips
    )
    return alt.LayerChart(layer=[theory, measured])


def coverage_chart(table: pl.DataFrame, events: list[str]) -> alt.LayerChart:
    """From `tables.convergence.spread`: how often the interval held the exact value."""
    scale = alt.Scale(domain=[min(0.85, *table["coverage"]), 1])
    y = alt.Y("coverage:Q", title="Intervals that hold the exact value", scale=scale).axis(
        format="%"
    )
    tips = [
        alt.Tooltip("event:N", title="Event"),
        alt.Tooltip("coverage_text:N", title="Held"),
    ]
    measured = (
        _by_games(with_percentages(table, 1), events)
        .mark_line(point=True, strokeWidth=1)
        .encode(y=y, tooltip=tips)
    )
    promised = alt.Chart(pl.DataFrame({"coverage": [CONFIDENCE]}))
    return alt.LayerChart(
        layer=[promised.mark_rule(strokeDash=[5, 4], color="gray").encode(y=y), measured]
    )
