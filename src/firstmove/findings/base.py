"""A finding: a question, the answer in sentences, then the chart, then the table."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import polars as pl

from firstmove.charts.export import Chart
from firstmove.findings.markup import table_markup
from firstmove.kinds.certified import Certified
from firstmove.tables.arms import Run


class Sheet(NamedTuple):
    """A table of text. In a cell, lines after the first are notes."""

    table: pl.DataFrame
    markup: str


class Finding(NamedTuple):
    """`drawing` is HTML. The question, the answers and the notes are text."""

    question: str
    answers: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    sheet: Sheet | None = None
    notes: Sequence[str] = ()
    drawing: str = ""


def sheet(table: pl.DataFrame) -> Sheet | None:
    return None if table.is_empty() else Sheet(table, table_markup(table))


def text_table(rows: Iterable[Sequence[Any]], *headings: str) -> pl.DataFrame:
    cells = [[None if cell is None else str(cell) for cell in row] for row in rows]
    return pl.DataFrame(cells, dict.fromkeys(headings, pl.String), orient="row")


def deep_notes(runs: Iterable[Run[Any]]) -> list[str]:
    deep = [run for run in runs if run.is_deep]
    if not (names := sorted({run.arm.result.name for run in deep})):
        return []
    is_certified = all(isinstance(run.parameters, Certified) for run in deep)
    check = "checks their certificates" if is_certified else "replays their sample games"
    return [f"From make deep: {', '.join(names)}. CI does not recompute such results; it {check}."]
