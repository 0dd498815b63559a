"""Printing, for people and for programs. Users' text is never read as markup."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from firstmove.cli.options import Format
from firstmove.tables.export import to_csv
from firstmove.tables.figures import rounds_to_an_end

LONGEST_CELL = 400  # for people; a certificate would fill many screens
RICH_ROWS = 2_000  # past this, Rich takes seconds to lay a table out


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_data(table: pl.DataFrame, form: Format) -> None:
    if form == Format.json:
        print_json(table.to_dicts())
    elif form == Format.csv:
        sys.stdout.write(to_csv(table))
    else:
        numeric = [name for name, dtype in table.schema.items() if dtype.is_numeric()]
        print_rows(table.columns, table.rows(), right=numeric)


def print_rows(
    headings: Sequence[str], rows: Sequence[Sequence[Any]], right: Iterable[str] = ()
) -> None:
    cells = [[_cell(value) for value in row] for row in rows]
    aligned = [heading in set(right) for heading in headings]
    console = Console()
    if console.is_terminal and len(rows) <= RICH_ROWS:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for heading, to_right in zip(headings, aligned, strict=True):
            table.add_column(
                Text(heading), justify="right" if to_right else "left", overflow="fold"
            )
        for row in cells:
            table.add_row(*map(Text, row))
        console.print(table)
        return
    widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
    for line in (headings, *cells):
        parts = zip(line, widths, aligned, strict=True)
        print("  ".join(t.rjust(w) if right else t.ljust(w) for t, w, right in parts).rstrip())


def plain_text(text: str) -> str:
    """Lines without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return repr(value) if rounds_to_an_end(value, 6) else f"{value:.6f}"
    if isinstance(value, int):
        return f"{value:,}"
    text = "–" if value is None else str(value)
    if text.startswith("{") and len(text) > LONGEST_CELL:
        text = f"{text[:60]}... ({len(text):,} characters; see --format json)"
    return plain_text(text).replace("\n", "?")
