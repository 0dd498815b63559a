"""Who wins, by how much, and with what."""

import altair as alt
import polars as pl

from firstmove.charts.style import OUTCOME_COLOURS, outcome_colour, outcome_order, share_tips


def outcome_bars(table: pl.DataFrame) -> alt.LayerChart:
    """A bar for each setting, from columns setting, outcome, share and figure."""
    settings = table["setting"].unique(maintain_order=True).to_list()
    end = pl.col("share").cum_sum().over("setting")
    stacked = table.sort(
        pl.col("outcome").cast(pl.Enum(outcome_order(table["outcome"])))
    ).with_columns(start=end - pl.col("share"), end=end, middle=end - pl.col("share") / 2)
    y = alt.Y("setting:N", title=None, sort=settings).axis(
        labelLimit=280, ticks=False, domain=False
    )
    tips = [alt.Tooltip("outcome:N", title="Outcome"), alt.Tooltip("figure:N", title="Share")]
    base = alt.Chart(stacked).encode(y=y, tooltip=tips)
    x = alt.X("start:Q", title="Share of games").scale(domain=[0, 1]).axis(format="%", tickCount=5)
    bars = base.mark_bar().encode(x=x, x2="end:Q", color=outcome_colour(table["outcome"]))
    ink = (
        alt.when(alt.datum.outcome == "first")
        .then(alt.value("white"))
        .otherwise(alt.value("black"))
    )
    labels = base.transform_filter(alt.datum.share >= 0.05).mark_text()
    labels = labels.encode(x="middle:Q", text=alt.Text("share:Q", format=".1%"), color=ink)
    return alt.LayerChart(layer=[bars, labels], height=alt.Step(30))


def margin_chart(table: pl.DataFrame, *, reach: tuple[float, float]) -> alt.LayerChart:
    """From `tables.oski.margin_shares`. Charts with the same `reach` of margins line up."""
    x = alt.X("left:Q", title="First's lead, in points").axis(tickMinStep=1, grid=False)
    x = x.scale(domain=[reach[0] - 0.5, reach[1] + 0.5], nice=False)
    y = alt.Y("share:Q", title="Share of games").axis(format="%", tickCount=4)
    tips = [
        alt.Tooltip("margin:Q", title="Lead"),
        alt.Tooltip("games:Q", title="Games", format=","),
    ]
    base = alt.Chart(
        table.with_columns(left=pl.col("margin") - 0.42, right=pl.col("margin") + 0.42)
    )
    bars = base.mark_rect().encode(
        x=x,
        x2="right:Q",
        y=y,
        y2=alt.datum(0),
        color=outcome_colour().legend(None),
        tooltip=[*tips, *share_tips()],
    )
    whiskers = base.mark_rule(color="gray").encode(x="margin:Q", y="low:Q", y2="high:Q")
    return alt.LayerChart(layer=[bars, whiskers], height=260, title=table["setting"][0])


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
        alt.Chart(table, height=alt.Step(24))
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
    y = alt.Y("setting:N", title=None, sort=table["setting"].to_list())
    base = alt.Chart(table).encode(
        y=y.axis(labelLimit=280, ticks=False, domain=False, labelFlush=False, grid=True),
        tooltip=[alt.Tooltip("figure:N", title="In every 100 games")],
    )
    x = alt.X("edge:Q", title="First's wins less second's, as a share of games").axis(format="%")
    colour = OUTCOME_COLOURS["first"]
    layers = [
        alt.Chart().mark_rule(color="gray").encode(x=alt.datum(0)),
        base.mark_rule(color=colour, strokeWidth=2).encode(x="low:Q", x2="high:Q"),
        base.mark_circle(color=colour, size=90, opacity=1).encode(x=x),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(30))
