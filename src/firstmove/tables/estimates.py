"""Stored tables with the floats that they leave out."""

from fractions import Fraction

import polars as pl

from firstmove.kinds.base import Table
from firstmove.kinds.game_experiment import GameExperiment
from firstmove.kinds.registry import KINDS
from firstmove.store.results import Result
from firstmove.tables.arms import runs
from firstmove.tables.figures import Mean, share_columns


def describe(result: Result, name: str) -> Table | None:
    """What a table is, unless it comes from a later release."""
    return KINDS[result.kind].tables.get(name) if result.kind in KINDS else None


def as_float(column: str) -> pl.Expr:
    """A column of fractions, such as 8/63, as numbers."""
    return pl.col(column).map_elements(lambda text: float(Fraction(text)), pl.Float64)


def _with_move_names(result: Result, table: pl.DataFrame) -> pl.DataFrame:
    """Beside each opening's number, its name, if any of them differ."""
    names = []
    for run in runs([result], GameExperiment):
        moves = run.parameters.game.move_names()
        names += [moves[opening - 1] for opening in run.table("openings")["opening"]]
    if not names or names == table["opening"].cast(str).to_list():
        return table
    return table.insert_column(table.columns.index("opening") + 1, pl.Series("move", names))


def with_estimates(result: Result, name: str) -> pl.DataFrame:
    """A table with each row's share or mean, and the `low` and `high` of its 95% interval."""
    table, about = result.table(name), describe(result, name)
    if name == "openings" and "move" not in table.columns:
        table = _with_move_names(result, table)
    if {"hits", "trials"} <= set(table.columns):
        return table.with_columns(**share_columns(pl.col("hits"), pl.col("trials")))
    if {"games", "total", "squares"} <= set(table.columns):
        means = [Mean(*row) for row in table.select("games", "total", "squares").iter_rows()]
        rows = [(mean.value, *mean.interval) for mean in means]
        schema = dict.fromkeys(("mean", "low", "high"), pl.Float64)
        return table.hstack(pl.DataFrame(rows, schema, orient="row"))
    if about and about.shares_within is not None:
        wholes = [*result.manifest.arms[0].swept, *about.shares_within]
        total = pl.col("games").sum()
        columns = share_columns(pl.col("games"), total.over(wholes) if wholes else total)
        return table.with_columns(**columns)
    return table
