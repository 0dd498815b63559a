"""Tables on their way to other programs."""

import io
import re

import polars as pl

_LOOKS_LIKE_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_IS_NUMBER = r"^[+-]?\d+(\.\d+)?$"


def to_csv(table: pl.DataFrame) -> str:
    """CSV in which text stays text: an apostrophe keeps a spreadsheet from running it."""
    text = pl.col(pl.String)
    risky = text.str.contains(_LOOKS_LIKE_FORMULA) & ~text.str.contains(_IS_NUMBER)
    table = table.with_columns(pl.when(risky).then("'" + text).otherwise(text).name.keep())
    table.columns = ["'" * bool(re.search(_LOOKS_LIKE_FORMULA, it)) + it for it in table.columns]
    return table.write_csv()


def to_parquet(table: pl.DataFrame) -> bytes:
    content = io.BytesIO()
    table.write_parquet(content)
    return content.getvalue()
