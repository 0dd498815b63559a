"""Who wins, by how much, and with what."""

import altair as alt
import polars as pl

from firstmove.charts.style import (
    NEUTRAL,
    OUTCOME_COLOURS,
    outcome_colour,
    outcome_order,
    row_axis,
    share_tips,
    top_legend,
    when,
    with_percentages,
)
from firstmove.charts.tallies import intervals

CLICKED = "clicked"  # the name of a chart's selection


def outcome_bars(table: pl.DataFrame) -> alt.LayerChart:
    """A bar for each setting, from columns setting, outcome, share and figure."""
    end = pl.col("share").cum_sum().over("setting")
    stacked = table.sort(
        pl.col("outcome").cast(pl.Enum(outcome_order(table["outcome"])))
    ).with_columns(start=end - pl.col("share"), end=end, middle=end - pl.col("share") / 2)
    y = row_axis("setting", table)
    tips = [alt.Tooltip("outcome:N", title="Outcome"), alt.Tooltip("figure:N", title="Share")]
    base = alt.Chart(with_percentages(stacked, 1)).encode(y=y, tooltip=tips)
    x = alt.X("start:Q", title="Share of games").scale(domain=[0, 1]).axis(format="%", tickCount=5)
    bars = base.mark_bar(size=22).encode(
        x=x, x2=alt.X2("end:Q"), color=outcome_colour(table["outcome"])
    )
    ink = alt.ColorValue("black", condition=when(alt.datum.outcome == "first", "white"))
    labels = base.transform_filter("datum.share * width >= 38").mark_text()
    labels = labels.encode(x=alt.X("middle:Q"), text=alt.Text("share_text:N"), color=ink)
    return alt.LayerChart(layer=[bars, labels], height=alt.Step(46))


def margin_chart(
    table: pl.DataFrame,
    *,
    reach: tuple[float, float],
    counts: bool = False,
    outline: pl.DataFrame | None = None,
    chosen: int | None = None,
) -> alt.LayerChart:
    """From `tables.oski.margin_shares`. Charts with the same `reach` of margins line up.

    `outline` is another stage's, named by its `setting`. With a `chosen` lead, a click on a column
    selects that column's.
    """
    x = alt.X("left:Q", title="First's lead, in points").axis(tickMinStep=1, grid=False)
    x = x.scale(domain=[reach[0] - 0.5, reach[1] + 0.5], nice=False)
    whole = table["games"].sum() if counts else 1
    y = alt.Y("height:Q", title="Games" if counts else "Share of games")
    y = y.axis(format=",d" if counts else "%", tickCount=4)

    def laid_out(rows: pl.DataFrame, half_width: float) -> alt.Chart:
        heights = {"height": "share", "bottom": "low", "top": "high"}
        return alt.Chart(
            rows.with_columns(
                *((whole * pl.col(source)).alias(name) for name, source in heights.items()),
                left=pl.col("margin") - half_width,
                right=pl.col("margin") + half_width,
            )
        )

    tips = [
        alt.Tooltip("margin:Q", title="Lead"),
        alt.Tooltip("games:Q", title="Games", format=","),
        *share_tips(),
    ]
    table = with_percentages(table)
    base = laid_out(table, 0.42)
    is_small = outline is None and chosen is None
    colour = outcome_colour().legend(None) if is_small else outcome_colour()
    layers = [
        base.mark_rect().encode(
            x=x, x2=alt.X2("right:Q"), y=y, y2=alt.Y2Datum(0), color=colour, tooltip=tips
        ),
        base.mark_rule(color="gray").encode(
            x=alt.X("margin:Q"), y=alt.Y("bottom:Q"), y2=alt.Y2("top:Q")
        ),
    ]
    if outline is not None:
        line = laid_out(outline, 0).mark_line(interpolate="step", strokeWidth=2)
        stroke = alt.Stroke("setting:N", title=None, legend=top_legend()).scale(range=[NEUTRAL])
        layers.append(line.encode(x=x, y=y, stroke=stroke))
    if chosen is None:
        return alt.LayerChart(layer=layers, height=220, title=table["setting"][0])
    columns = laid_out(table, 0.5).encode(x=x, x2=alt.X2("right:Q"))
    shade = columns.transform_filter(alt.datum.lead == chosen).mark_rect(color="gray", opacity=0.18)
    # A whole column takes the click, since a rare margin's bar is too low to hit.
    targets = columns.mark_rect(opacity=0.001, cursor="pointer").encode(tooltip=tips)
    click = alt.selection_point(name=CLICKED, fields=["lead"], toggle=False)
    return alt.layer(shade, *layers, targets.add_params(click))  # type: ignore[return-value]


def ending_chart(table: pl.DataFrame) -> alt.Chart:
    """The chance that a game ends at each ply, from columns plies, outcome, share and chance."""
    tips = [
        alt.Tooltip("outcome:N", title="Outcome"),
        alt.Tooltip("chance:N", title="Exact chance"),
    ]
    chart: alt.Chart = (
        alt.Chart(table, height=300)
        .mark_bar()
        .encode(
            x=alt.X("plies:O", title="Length of the game, in plies").axis(labelAngle=0),
            y=alt.Y("share:Q", title="Share of games").axis(format="%"),
            color=outcome_colour(table["outcome"]),
            tooltip=tips,
        )
    )
    return chart


def word_length_chart(table: pl.DataFrame) -> alt.Chart:
    """From `tables.oski.length_shares`."""
    shade = alt.Color("share:Q", title="Share of games").scale(scheme="greens").legend(format="%")
    chart: alt.Chart = (
        alt.Chart(with_percentages(table), height=alt.Step(24))
        .mark_rect()
        .encode(
            x=alt.X("ply:O", title="Ply (first has the odd ones)").axis(labelAngle=0),
            y=alt.Y("length:O", title="Letters in the word", sort="descending"),
            color=shade,
            tooltip=[alt.Tooltip("games:Q", title="Games", format=","), *share_tips()],
        )
    )
    return chart


def edge_chart(table: pl.DataFrame) -> alt.LayerChart:
    """From `tables.matches.edges`: a dot for each setting, with its interval."""
    unit = "First's wins less second's, as a share of games"
    return intervals(table.rename({"edge": "value"}), unit, OUTCOME_COLOURS["first"], "%")
