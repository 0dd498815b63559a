"""Second's edge after each opener."""

import polars as pl

from firstmove.kinds.oski_openers import OskiOpeners
from firstmove.tables.arms import Run
from firstmove.tables.figures import Mean
from firstmove.tables.oski import cut_short


def overall_lead(run: Run[OskiOpeners]) -> Mean:
    totals = run.table("margins").group_by("margin").agg(pl.col("games").sum())
    return Mean.of((-margin, games) for margin, games in totals.rows())


def opener_leads(run: Run[OskiOpeners]) -> pl.DataFrame:
    """rank, opener, lead, low, high; the smallest lead first.

    All the intervals hold at once, 95 times in 100.
    """
    games, margin = pl.col("games"), pl.col("margin")
    sums = (
        run.table("margins")
        .group_by("opener")
        .agg(
            games.sum(),
            total=(-margin * games).sum(),
            squares=(margin * margin * games).sum(),
        )
    )
    rows = []
    for opener, played, total, squares in sums.iter_rows():
        lead = Mean(played, total, squares, among=len(sums))
        rows.append((opener, lead.value, *lead.interval))
    table = pl.DataFrame(rows, ["opener", "lead", "low", "high"], orient="row")
    return table.sort("lead", "opener").with_row_index("rank", offset=1)


def openers_sentence(run: Run[OskiOpeners], table: pl.DataFrame) -> str:
    """`table` is from `opener_leads`."""
    overall = overall_lead(run)
    least, most = (
        "{lead:.2f} ({low:.2f} to {high:.2f}) after {opener}".format(**table.row(n, named=True))
        for n in (0, -1)
    )
    below, above = (table["high"] < overall.value).sum(), (table["low"] > overall.value).sum()
    return (
        f"With {run.parameters.line_up_name} and {run.parameters.games:,} games from each of "
        f"{len(table):,} openers, second's mean lead is {overall} points. It runs from {least} to "
        f"{most}. Allowing for that many comparisons, {below:,} openers are clearly below the mean "
        f"and {above:,} above it; {(table['low'] > 0).sum():,} clearly favour second, and "
        f"{(table['high'] < 0).sum():,} first. {cut_short(run)}"
    ).strip()
