"""Pieces of HTML, which style.css styles. Every text is escaped, so users' text stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

import polars as pl

from firstmove.charts.style import OUTCOME_COLOURS

STYLE = Path(__file__).with_name("style.css")
MOST_ROWS = 400
TALL_ROWS = 40  # past this, a table scrolls by itself


def paragraph(text: str, style: str) -> str:
    return f'<p class="{style}">{escape(text)}</p>'


def cell(value: object, tag: str = "td") -> str:
    text, *notes = ("" if value is None else str(value)).split("\n")
    side = text.partition(" wins")[0].removeprefix("a ")
    style = f' class="side {side}"' if side in OUTCOME_COLOURS else ""
    small = "".join(f"<small>{escape(note)}</small>" for note in notes)
    return f"<{tag}{style}>{escape(text)}{small}</{tag}>"


def html_table(style: str, headings: Iterable[str], rows: Sequence[str]) -> str:
    """`rows` are HTML, each with its own tr."""
    head, body = "".join(cell(heading, "th") for heading in headings), "".join(rows)
    table = f'<table class="{style}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    is_tall = len(rows) > TALL_ROWS and style != "margins"
    return f'<div class="scrolls{" tall" * is_tall}" tabindex="0">{table}</div>'


def table_markup(table: pl.DataFrame, marked: int | None = None) -> str:
    """`marked` is a row to make stand out."""
    rows = [
        f'<tr class="{"marked" * (index == marked)}">{"".join(map(cell, row))}</tr>'
        for index, row in enumerate(table.head(MOST_ROWS).rows())
    ]
    cut = f"These are the first {MOST_ROWS} rows of {len(table):,}."
    return html_table("plain", table.columns, rows) + paragraph(cut, "note") * (
        len(table) > len(rows)
    )


def small_boards(boards: Sequence[Sequence[str]], columns: int, *, marks: bool = True) -> str:
    """Side by side. With `marks`, a cell's text starts with its mark, X or O."""

    def span(text: str) -> str:
        return f'<span class="{escape(text[0]) if marks else "name"}">{escape(text)}</span>'

    grids = (
        f'<div class="board" style="grid-template-columns: repeat({columns}, auto)">'
        + "".join(map(span, board))
        + "</div>"
        for board in boards
    )
    return f'<div class="boards">{"".join(grids)}</div>'
