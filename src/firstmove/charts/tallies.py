"""Plain counts and costs, and estimates in a row."""

from collections.abc import Mapping

import altair as alt
import polars as pl

from firstmove.charts.style import NEUTRAL, row_axis, top_legend


def stacked_counts(
    table: pl.DataFrame, colours: Mapping[str, str], unit: str, *, as_shares: bool = False
) -> alt.Chart:
    """A bar for each group, from columns group, part and count."""
    parts = [part for part in colours if part in table["part"]]
    scale = alt.Scale(domain=parts, range=[colours[part] for part in parts])
    x = alt.X("count:Q", title=unit, stack="normalize" if as_shares else "zero")
    chart: alt.Chart = (
        alt.Chart(table.with_columns(order=pl.col("part").cast(pl.Enum(parts)).to_physical()))
        .mark_bar(size=20)
        .encode(
            x=x.axis(format="%" if as_shares else ",d", tickCount=5, tickMinStep=1 - as_shares),
            y=row_axis("group", table),
            color=alt.Color("part:N", scale=scale, title=None, legend=top_legend()),
            order=alt.Order("order:Q"),
            tooltip=[
                alt.Tooltip("part:N", title="Which"),
                alt.Tooltip("count:Q", title="How many"),
            ],
        )
        .properties(height=alt.Step(44))
    )
    return chart


def bars(table: pl.DataFrame, unit: str) -> alt.Chart:
    """From columns name and value."""
    chart: alt.Chart = (
        alt.Chart(table, height=alt.Step(20))
        .mark_bar(color=NEUTRAL)
        .encode(
            x=alt.X("value:Q", title=unit).axis(tickCount=5),
            y=alt.Y("name:N", title=None, sort=None).axis(labelLimit=190, labelFlush=False),
            tooltip=[alt.Tooltip("value:Q", title=unit, format=",")],
        )
    )
    return chart


def intervals(table: pl.DataFrame, unit: str, colour: str, form: str = "") -> alt.LayerChart:
    """A dot and its interval for each setting, from columns setting, value, low, high, figure."""
    base = alt.Chart(table).encode(
        y=row_axis("setting", table, grid=True), tooltip=[alt.Tooltip("figure:N", title=unit)]
    )
    x = alt.X("value:Q", title=unit).axis(format=form, tickCount=6)
    layers = [
        alt.Chart().mark_rule(color="gray", opacity=0.5).encode(x=alt.XDatum(0)),
        base.mark_rule(color=colour, strokeWidth=2).encode(x=alt.X("low:Q"), x2=alt.X2("high:Q")),
        base.mark_circle(color=colour, size=90, opacity=1).encode(x=x),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(46))
