"""Follows a claim to our figure for it, and to the stored rows that the figure comes from."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from firstmove.basics.errors import UserError
from firstmove.basics.text import counted
from firstmove.present.claims import Claim, measures
from firstmove.present.findings import Finding
from firstmove.present.ledger import CLAIM_HEADINGS, CheckedClaim, checked_claims, claim_cells
from firstmove.present.stored import describe, for_people, with_estimates
from firstmove.present.tables import Cell, sheet
from firstmove.study.labels import heading
from firstmove.study.results import Result, Run

NEIGHBOURS = 2  # rows on each side of a marked one, to show where it stands


class StoredRows(NamedTuple):
    """Some rows of a run's table. Each subject's `stored_rows` says which a claim rests on."""

    table: str
    where: pl.Expr


def rows_of(table: str, *conditions: pl.Expr, **values: Any) -> StoredRows:
    """Picks the rows that meet the conditions and have these values.

    A list stands for any of its values, as in `rows_of("outcomes", outcome=["first", "draw"])`.
    """
    has_values = [
        pl.col(column).is_in(value) if isinstance(value, list) else pl.col(column) == value
        for column, value in values.items()
    ]
    return StoredRows(table, pl.all_horizontal(pl.lit(True), *conditions, *has_values))


def claim_called(results: Sequence[Result], name: str) -> CheckedClaim:
    """Finds the claim that an address names."""
    for checked in checked_claims(results):
        if checked.name == name:
            return checked
    raise UserError(f"This address can't be shown. There is no claim '{name}' here.")


def claim_finding(checked: CheckedClaim) -> Finding:
    """Tells one claim beside our figure."""
    claim = checked.claim
    answer = f"{claim.source} gives “{claim.claim}” as {claim.published}. We find {checked.ours}."
    table = sheet([claim_cells(checked)], *CLAIM_HEADINGS, marked=0)
    return Finding("Does this published figure hold?", [answer], sheet=table)


def stored_rows_finding(checked: CheckedClaim, result: Result) -> Finding:
    """Shows the rows of one result that our figure comes from, marked among their neighbours."""
    arms = [run for run in checked.runs if run.result == result]
    excerpt = _excerpt(checked.claim, arms)
    title = heading(excerpt.table_name)
    if excerpt.marked:
        rows = counted(len(excerpt.marked), "marked rows")
        answer = f"It comes from {rows} of the table “{title}”."
    else:
        answer = f"The table “{title}” has no row for it, and that is the evidence."
    if others := [name for name in checked.results if name != result.name]:
        answer += f" It also rests on {', '.join(others)}."
    readable = for_people(excerpt.rows)
    cells = ([_stored_cell(value) for value in row] for row in readable.rows())
    description = describe(result, excerpt.table_name)
    return Finding(
        "Where does our figure come from?",
        [answer],
        sheet=sheet(cells, *readable.columns, marked=excerpt.marked),
        notes=[description.about] if description else [],
    )


class _Excerpt(NamedTuple):
    """The part of a stored table that is shown for a claim."""

    table_name: str
    rows: pl.DataFrame
    marked: list[int]  # places in `rows`


def _excerpt(claim: Claim, arms: Sequence[Run[Any]]) -> _Excerpt:
    """Cuts out the rows behind a claim and their neighbours, from some arms of one result."""
    table_name = _stored_rows(claim, arms[0]).table
    is_of_these_arms = pl.any_horizontal(_is_of_arm(run) for run in arms)
    is_behind = pl.any_horizontal(_is_of_arm(run) & _stored_rows(claim, run).where for run in arms)
    table = with_estimates(arms[0].result, table_name).filter(is_of_these_arms)
    behind = set(table.with_row_index("row number").filter(is_behind)["row number"])
    near = {row + step for row in behind for step in range(-NEIGHBOURS, NEIGHBOURS + 1)}
    shown = sorted(row for row in near if 0 <= row < len(table))
    marked = [place for place, row in enumerate(shown) if row in behind]
    return _Excerpt(table_name, table[shown], marked)


def _is_of_arm(run: Run[Any]) -> pl.Expr:
    """Compares as text, which a column is if its sweep has both whole numbers and decimals."""
    swept = (
        pl.col(column).cast(pl.String).eq_missing(pl.lit(value).cast(pl.String))
        for column, value in run.stored.swept.items()
    )
    return pl.all_horizontal(pl.lit(True), *swept)


def _stored_rows(claim: Claim, run: Run[Any]) -> StoredRows:
    """Asks the claim's subject which rows of the run the claim rests on."""
    subject = sys.modules[measures()[claim].__module__]
    rows: StoredRows = subject.stored_rows(run, *claim.ours)
    return rows


def _stored_cell(value: Any) -> Cell:
    return Cell(value, form=".6g") if isinstance(value, float) else Cell(value)
