"""Printing, for people and for programs. Users' text is never read as markup."""

import json
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import polars as pl
import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from firstmove.basics.text import plain_text
from firstmove.games.grid import Place
from firstmove.present.findings import Finding
from firstmove.present.tables import Cell, Sheet, as_cell, to_csv
from firstmove.study.results import Result, Results

LONGEST_CELL = 400  # for people; a certificate would fill many screens
RICH_ROWS = 2_000  # past this, Rich takes seconds to lay a table out


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"
    latex = "latex"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="table is for people.")
]


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_data(table: pl.DataFrame, form: Format) -> None:
    if form == Format.json:
        print_json(table.to_dicts())
    elif form == Format.csv:
        sys.stdout.write(to_csv(table))
    elif form in (Format.markdown, Format.latex):
        rows = [list(map(Cell, row)) for row in table.rows()]
        sheet = Sheet(list(map(Cell, table.columns)), rows)
        sys.stdout.write(plain_text(sheet.latex() if form == Format.latex else sheet.markdown()))
    else:
        numeric = [name for name, dtype in table.schema.items() if dtype.is_numeric()]
        print_rows(table.columns, table.rows(), right=numeric)


def print_sheet(sheet: Sheet | None) -> None:
    if sheet:
        print_rows(list(map(str, sheet.headings)), sheet.rows)


def print_findings(findings: Iterable[Finding | None]) -> None:
    """All but their charts."""
    for finding in filter(None, findings):
        print(plain_text(finding.question), "-" * len(finding.question), sep="\n")
        for said in finding.answers:
            print(textwrap.fill(plain_text(said), WIDTH))
        if finding.sheet:
            print()
            print_sheet(finding.sheet)
        for note in finding.notes:
            print(f"\n{textwrap.fill(plain_text(note), WIDTH)}")
        print()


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


def _cell(value: Any) -> str:
    text = "–" if value is None else str(as_cell(value))
    if text.startswith("{") and len(text) > LONGEST_CELL:
        text = f"{text[:60]}... ({len(text):,} characters; see --format json)"
    return plain_text(text).replace("\n", "?")


WIDTH = 88
GAP = "     "


def drawn(cells: Mapping[Place, str]) -> str:
    """The panels side by side, as far as they fit."""
    size = max(map(len, cells.values()))
    rows = range(1 + max(place.row for place in cells))
    columns = range(1 + max(place.column for place in cells))
    panels = []
    for title in dict.fromkeys(place.panel for place in cells):
        texts = ([cells.get(Place(title, row, column), "") for column in columns] for row in rows)
        lines = [" ".join(text.center(size) for text in row) for row in texts]
        panels.append([title, *lines] if title else lines)
    width = max(len(line) for panel in panels for line in panel)
    across = max(1, WIDTH // (width + len(GAP)))
    bands = (zip(*panels[n : n + across], strict=True) for n in range(0, len(panels), across))
    return "\n\n".join(
        "\n".join(f"  {GAP.join(line.ljust(width) for line in row)}".rstrip() for row in band)
        for band in bands
    )


def current_results(folder: Path) -> list[Result]:
    found, faults = Results(folder).current()
    if not found and not faults:
        faults = [f"there are no results in {folder}. Make them with `firstmove run`."]
    for fault in faults:
        print(f"Warning: {fault}", file=sys.stderr)
    return found
