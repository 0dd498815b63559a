"""Heat maps of a board, from the tables of `tables.heat_maps`."""

from typing import Any

import altair as alt
import polars as pl

from firstmove.charts.style import outcome_colour, when

SIDE = 330  # pixels across, for all panels together


def _heat_map(table: pl.DataFrame, colour: Any, ink: Any, title: str) -> alt.FacetChart:
    panels = table["panel"].unique(maintain_order=True).to_list()
    across = 3 if len(panels) in (3, 5, 6) or len(panels) > 8 else min(len(panels), 2)
    columns, rows = (table.select(pl.col(axis).max()).item() + 1 for axis in ("column", "row"))
    step = max(12, min(84, (SIDE - 16 * across) // (across * columns)))
    # What the layers share is given once, since Altair copies each layer several times.
    shared: dict[str, Any] = {
        "x": alt.X("column:O", axis=None).scale(domain=list(range(columns))),
        "y": alt.Y("row:O", axis=None).scale(domain=list(range(rows))),
    }
    base, size, shade = alt.Chart(), step - 2, colour.shorthand[:-2]
    tips = [alt.Tooltip("move:N", title="Move"), alt.Tooltip("figure:N", title=title)]
    square: dict[str, Any] = {"width": size, "height": size, "cornerRadius": 3}
    label = base.mark_text(fontSize=step * 0.36, fontWeight=600)
    layers = [
        base.mark_rect(**square)
        .encode(color=colour, tooltip=tips)
        .transform_filter(f"isValid(datum.{shade})"),
        label.encode(text=alt.Text("label:N"), color=ink, tooltip=tips),
    ]
    if table[shade].has_nulls():
        layers.insert(0, base.mark_rect(**square, color="#888", opacity=0.15).encode(tooltip=tips))
    if step >= 48:
        names = base.mark_text(fontSize=10, dy=9 - step / 2, opacity=0.85, limit=size)
        layers.append(names.encode(text=alt.Text("move:N"), color=ink))
    header = alt.Header(title=None, labelFontSize=12, labelPadding=2, labels=panels != [""])
    board = alt.layer(*layers, data=table, width=step * columns, height=step * rows)
    facet = alt.Facet("panel:N", sort=panels, header=header)
    return board.encode(**shared).facet(facet, columns=across, spacing=16)


def value_map(table: pl.DataFrame) -> alt.FacetChart:
    inks = [when(alt.datum.outcome == "first", "white"), when("isValid(datum.outcome)", "black")]
    ink = alt.ColorValue("gray", condition=inks)
    return _heat_map(table, outcome_colour().legend(orient="bottom"), ink, "With best play")


def share_map(table: pl.DataFrame) -> alt.FacetChart:
    """The shades span the figures shown, and at least five points, so that noise stays faint."""
    low, high = table.select(low=pl.col("share").min(), high=pl.col("share").max()).row(0)
    middle, reach = (low + high) / 2, max((high - low) / 2, 0.025)
    scale = alt.Scale(range=["#DDF1E9", "#00694C"], domain=[middle - reach, middle + reach])
    legend = alt.Legend(
        format=".0%", orient="bottom", gradientThickness=8, gradientLength=200, tickCount=4
    )
    colour = alt.Color("share:Q", title=None, scale=scale, legend=legend)
    is_dark = alt.datum.share > middle + reach / 4
    ink = alt.ColorValue("black", condition=when(is_dark, "white"))
    return _heat_map(table, colour, ink, "Wins")
