"""One look for every chart, in Okabe and Ito's colours, which suit colour-blind readers."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt
import polars as pl

from firstmove.games.outcomes import ALL_OUTCOME_EVENTS, SEATS
from firstmove.tables.figures import percentage

_SEAT_COLOURS = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00"
OUTCOME_COLOURS = dict(zip(SEATS, _SEAT_COLOURS, strict=True)) | {"draw": "#999999"}

# None of these stands for first or second. The last four extend the scheme, and show on dark too.
_OTHER_COLOURS = (
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#8A6FDF",
    "#999933",
    "#A6761D",
    "#44AA99",
)
NEUTRAL = _OTHER_COLOURS[0]
OPEN_COLOUR = "#CC79A7"
IS_NARROW = "windowSize()[0] < 700"  # for Vega; false where there is no window


def when(test: object, value: object) -> Any:
    """A channel's condition. `alt.when` gives the same, but takes 10 ms to be read back."""
    return {"test": str(test), "value": value}


def top_legend(columns: int = 0, **options: Any) -> alt.Legend:
    """On a phone it has one column, unless its labels are short. 0 columns is one row."""
    fitting = alt.ExprRef(f"{IS_NARROW} ? {1 if columns else 3} : {columns}")
    options.setdefault("orient", "top")
    return alt.Legend(columns=fitting, **options)


def row_axis(column: str, table: pl.DataFrame, *, grid: bool = False) -> alt.Y:
    """Each row's name stands above it, so that a long one leaves room for the chart on a phone."""
    lift = 10 if grid else 19  # over a line, or over a bar
    above: dict[str, Any] = {"labelAlign": "left", "labelOffset": -lift, "labelPadding": -4}
    plain: dict[str, Any] = {"ticks": False, "domain": False, "labelFlush": False}
    axis = alt.Axis(**above, **plain, grid=grid, labelLimit=0, maxExtent=0, zindex=int(not grid))
    order = table[column].unique(maintain_order=True).to_list()
    return alt.Y(f"{column}:N", title=None, sort=order, axis=axis)


def outcome_order(present: Iterable[str] = ()) -> list[str]:
    """Draws lie between two sides, and after more."""
    later = [seat for seat in SEATS[2:] if seat in set(present)]
    return ["first", "second", *later, "draw"] if later else ["first", "draw", "second"]


def outcome_colour(present: Iterable[str] = ()) -> alt.Color:
    order = outcome_order(present)
    scale = alt.Scale(domain=order, range=[OUTCOME_COLOURS[outcome] for outcome in order])
    return alt.Color("outcome:N", scale=scale, title=None, legend=top_legend())


def event_colour(events: Sequence[str]) -> alt.Color:
    """An event that is an outcome keeps that outcome's colour."""
    fixed = {event: OUTCOME_COLOURS[name] for name, event in ALL_OUTCOME_EVENTS.items()}
    others = itertools.cycle(_OTHER_COLOURS)
    colours = [fixed.get(event) or next(others) for event in events]
    return _lines("event", events, colours, None)


def series_colour(column: str, names: Sequence[str], title: str | None = None) -> alt.Color:
    """For lines that stand for neither side."""
    colours = list(itertools.islice(itertools.cycle(_OTHER_COLOURS), len(names)))
    return _lines(column, names, colours, title)


def _lines(column: str, names: Sequence[str], colours: list[str], title: str | None) -> alt.Color:
    stroke = {"symbolType": "stroke", "symbolOpacity": 1, "symbolStrokeWidth": 4}
    legend = top_legend(3, labelLimit=260, **stroke)
    scale = alt.Scale(domain=list(names), range=colours)
    return alt.Color(f"{column}:N", scale=scale, title=title, legend=legend)


def games_axis(most: int, *, log: bool, least: int = 1) -> alt.X:
    scale = alt.Scale(type="log" if log else "linear", domain=[least, most], nice=False)
    axis = alt.Axis(format=",d")
    if log:
        decades = [10**power for power in range(13) if least <= 10**power <= most]
        axis = alt.Axis(
            format=",d", values=decades if decades[1:] else alt.Undefined, labelOverlap=True
        )
    return alt.X("games:Q", title="Games played", scale=scale, axis=axis)


def with_percentages(table: pl.DataFrame, places: int = 2) -> pl.DataFrame:
    """Beside each share, its text. Vega's own formats would round some to 0% or 100%."""
    shares = (it for it in table if it.name in ("share", "low", "high", "truth", "coverage"))
    return table.with_columns(
        pl.Series(
            f"{it.name}_text", [s if s is None else percentage(s, places) for s in it], pl.String
        )
        for it in shares
    )


def share_tips() -> list[alt.Tooltip]:
    """For a table from `with_percentages`."""
    titles = {"share": "Estimate", "low": "95% interval from", "high": "95% interval to"}
    return [alt.Tooltip(f"{name}_text:N", title=title) for name, title in titles.items()]
