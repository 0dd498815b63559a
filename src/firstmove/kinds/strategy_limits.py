"""What every strategy's tables keep within, whether or not the game hides anything."""

import polars as pl

from firstmove.basics.errors import UserError
from firstmove.games.base import Rules

MOST_STORED_BYTES = 6_000_000  # of text, which takes about a tenth of that on disk
LONGEST_DENOMINATOR = 10**15  # past this, a fraction is written as a decimal


class NoChoiceError(UserError):
    """Chance makes every move of the game, so it has no strategy."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(
            f"{rules} has no strategy, since chance makes every move. "
            "For its odds and its length, use solve."
        )


def rows_that_fit(table: pl.DataFrame, parts: int = 1) -> int:
    """How many of a table's first rows can be stored, if so many `parts` share the bytes."""
    sizes = table.select(pl.sum_horizontal(pl.col(pl.String).str.len_bytes())).to_series()
    return int((sizes.cast(pl.Int64).cum_sum() <= MOST_STORED_BYTES // parts).sum())
