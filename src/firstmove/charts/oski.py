"""OSKI's komi, players, openers and rules."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import polars as pl

from firstmove.charts.style import (
    IS_NARROW,
    OUTCOME_COLOURS,
    series_colour,
    share_tips,
    top_legend,
    when,
    with_percentages,
)
from firstmove.games.outcomes import SEATS
from firstmove.oski.transcript import Transcript
from firstmove.tables.komi import LITTLE_GOLEM

DOTS = 40


def _rule(**position: Any) -> alt.Chart:
    rule: alt.Chart = alt.Chart().mark_rule(color="gray", strokeDash=[4, 4]).encode(**position)
    return rule


def komi_chart(table: pl.DataFrame) -> alt.LayerChart:
    """From `tables.komi.curves`. The last player, who looks furthest, stands out."""
    players = table["player"].unique(maintain_order=True).reverse().to_list()
    x = alt.X("komi:Q", title="Komi: points added to first's score").axis(tickMinStep=0.5)
    y = alt.Y("share:Q", title="First's wins, and half of the draws").axis(format="%")
    colour = series_colour("player", players)
    width = alt.StrokeWidthValue(1.5, condition=when(alt.datum.player == players[0], 4))
    base = alt.Chart(with_percentages(table, 1)).encode(x=x.scale(nice=False), color=colour)
    tips = [alt.Tooltip("player:N", title="Both play"), alt.Tooltip("komi:Q", title="Komi")]
    note = alt.Chart().mark_text(text="Little Golem", align="left", dx=5, dy=-8, color="gray")
    layers = [
        _rule(y=alt.YDatum(0.5)),
        _rule(x=alt.XDatum(LITTLE_GOLEM)),
        note.encode(x=alt.XDatum(LITTLE_GOLEM), y=alt.YDatum(0)),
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


def lead_grid_chart(table: pl.DataFrame) -> alt.LayerChart:
    """From `tables.tournaments.lead_grid`."""
    players = table["player"].unique(maintain_order=True).to_list()
    reach = max(0.1, *table["lead"])
    two_lines = "split(replace(datum.label, ' (', '|('), '|')"
    x = alt.X("opponent:N", title="Lead against, in points a game", sort=players).axis(
        orient="bottom",
        labelAngle=alt.ExprRef(f"{IS_NARROW} ? 270 : 0"),
        labelAlign=alt.ExprRef(f"{IS_NARROW} ? 'right' : 'center'"),
        labelFlush=False,
        labelExpr=two_lines,
    )
    base = alt.Chart(table).encode(
        x=x,
        y=alt.Y("player:N", title=None, sort=players).axis(labelExpr=two_lines, labelFlush=False),
        tooltip=[alt.Tooltip("figure:N", title="Lead a game")],
    )
    # Half of the scale, so that black text shows on every shade.
    scale = alt.Scale(scheme="purplegreen", domain=[-1.8 * reach, 1.8 * reach])
    layers = [
        base.mark_rect().encode(color=alt.Color("lead:Q", scale=scale, legend=None)),
        base.mark_text(color="black").encode(text=alt.Text("lead:Q", format="+.2f")),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(40))


def openers_chart(table: pl.DataFrame, overall: float, marked: list[str]) -> alt.LayerChart:
    """From `tables.openers.opener_leads`, with a line at the overall lead and some named."""
    x = alt.X("rank:Q", title="Openers, by second's lead").scale(nice=False, padding=24)
    y = alt.Y("lead:Q", title="Second's mean lead, in points")
    tip = alt.Tooltip("lead:Q", title="Lead", format=".2f")
    base = alt.Chart(table).encode(x=x)
    named = base.transform_filter(alt.FieldOneOfPredicate(field="opener", oneOf=marked))
    # Between the ends, the dots would merge into the line, and be slow to draw.
    ends = base.transform_filter(f"datum.rank <= {DOTS} || datum.rank > {len(table) - DOTS}")
    colour = OUTCOME_COLOURS["second"]
    layers = [
        base.mark_area(color=colour, opacity=0.25, interpolate="step").encode(
            y=alt.Y("low:Q"), y2=alt.Y2("high:Q")
        ),
        base.mark_line(color=colour, strokeWidth=3).encode(y=y),
        ends.mark_circle(color=colour, size=24, opacity=1).encode(
            y=y, tooltip=[alt.Tooltip("opener:N", title="Opener"), tip]
        ),
        _rule(y=alt.YDatum(overall)),
        named.mark_rule(color="gray", strokeWidth=2).encode(y=alt.Y("low:Q"), y2=alt.Y2("high:Q")),
        named.mark_text(dy=-9, color="gray", fontWeight="bold").encode(
            y=alt.Y("high:Q"), text=alt.Text("opener:N")
        ),
    ]
    return alt.LayerChart(layer=layers, height=400)


def score_chart(game: Transcript, plies: int) -> alt.LayerChart:
    """First's lead after each ply, before komi. The plies after this one are faint."""
    rows = [
        (ply, first - second, step.play.word if step.play else "pass", SEATS[step.seat])
        for ply, step in enumerate(game.steps)
        if step.seat is not None
        for first, second in [step.scores]
    ]
    schema = {"ply": pl.Int64, "lead": pl.Int64, "word": pl.String, "outcome": pl.String}
    base = alt.Chart(pl.DataFrame(rows, schema, orient="row")).encode(
        x=alt.X("ply:Q", title="Ply")
        .scale(domain=[0.5, max(game.rules.plies, len(rows)) + 0.5], nice=False)
        .axis(tickMinStep=1, grid=False),
        y=alt.Y("lead:Q", title="First's lead, in points").axis(tickMinStep=1, tickCount=4),
    )
    seats = alt.Scale(domain=SEATS[:2], range=[OUTCOME_COLOURS[seat] for seat in SEATS[:2]])
    dots = base.mark_circle(size=110).encode(
        color=alt.Color("outcome:N", scale=seats, title=None, legend=top_legend()),
        opacity=alt.OpacityValue(0.25, condition=when(alt.datum.ply <= plies, 1)),
        tooltip=[alt.Tooltip("word:N", title="Word"), alt.Tooltip("lead:Q", title="Lead")],
    )
    line = base.transform_filter(alt.datum.ply <= plies).mark_line(color="gray", strokeWidth=1)
    return alt.LayerChart(layer=[_rule(y=alt.YDatum(0)), line, dots], height=340)


def paths_chart(table: pl.DataFrame, published: Mapping[int, float]) -> alt.LayerChart:
    """From `tables.oski_rules.paths_by_ply`, with a ring for each published figure."""
    x = alt.X("ply:Q", title="Ply").axis(tickMinStep=1).scale(nice=False, zero=False, padding=12)
    y = alt.Y("paths:Q", title="Mean paths available")
    touches = alt.StrokeDash("touch:N", title="Letters to touch", sort="descending")
    lines = (
        alt.Chart(table)
        .mark_line()
        .encode(
            x=x,
            y=y,
            color=series_colour("ban", table["ban"].unique(maintain_order=True).to_list(), "Ban"),
            strokeDash=touches.legend(orient="bottom", symbolStrokeColor="gray", symbolSize=500),
            detail=alt.Detail("rules:N"),
            tooltip=[alt.Tooltip("rules:N", title="Rules"), alt.Tooltip("figure:N", title="Paths")],
        )
    )
    his = pl.DataFrame({"ply": list(published), "paths": list(published.values())})
    rings = alt.Chart(his).mark_point(color="gray", size=70, opacity=1)
    rings = rings.encode(x=x, y=y, tooltip=[alt.Tooltip("paths:Q", title="Collins")])
    return alt.LayerChart(layer=[lines, rings] if published else [lines], height=500)
