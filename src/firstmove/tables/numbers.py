"""A table of text for people, with its figures as numbers again for a spreadsheet."""

import re
from fractions import Fraction

import polars as pl

_NUMBER = r"[+-]?(?:0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,17})(?:\.\d+)?"
_FRACTION = r"\d+/[1-9]\d*"
_INTERVAL = re.compile(rf"({_NUMBER})(?:–| to )({_NUMBER})(%?)")
_FIGURE = re.compile(rf"({_FRACTION}|{_NUMBER})(%?)(?:$|\n| \()(.*)", re.DOTALL)

Figures = tuple[float | None, float | None, float | None]  # the value, and its interval


def _number(text: str, percent: str = "") -> float:
    return float(Fraction(text.replace(",", "")) / (100 if percent else 1))


def _figures(cell: str) -> Figures:
    """A share is from 0 to 1."""
    cell = cell.replace("−", "-")
    value, rest = None, cell
    if figure := _FIGURE.fullmatch(cell):
        rest = figure[3].partition("\n")[0].removesuffix(")")
        value = _number(rest) if re.fullmatch(_FRACTION, rest) else _number(*figure.group(1, 2))
    if interval := _INTERVAL.fullmatch(rest):
        return value, _number(*interval.group(1, 3)), _number(*interval.group(2, 3))
    return value, None, None


def _parts(column: pl.Series) -> list[pl.Series]:
    cells = [cell or "" for cell in column]
    filled = list(filter(None, cells))
    if filled and all(re.fullmatch(_NUMBER, cell) for cell in filled):
        plain = pl.Series(column.name, [cell.replace(",", "") or None for cell in cells])
        return [plain.cast(pl.Float64 if "." in "".join(filled) else pl.Int64, strict=False)]
    parts = [column]
    if any("\n" in cell for cell in cells):
        text, note = column.str.splitn("\n", 2).struct.unnest()
        parts = [
            text.alias(column.name),
            note.str.replace_all("\n", "; ").alias(f"{column.name} (note)"),
        ]
    figures = list(map(_figures, cells))
    if 2 * sum(found != (None,) * 3 for found in figures) > len(filled):
        for name, numbers in zip(("number", "from", "to"), zip(*figures, strict=True), strict=True):
            if any(number is not None for number in numbers):
                parts.append(pl.Series(f"{column.name} ({name})", numbers, pl.Float64))
    return parts


def for_spreadsheets(table: pl.DataFrame) -> pl.DataFrame:
    """Plain numbers become numbers. Beside other figures go their value and their interval.

    A cell's later lines are notes, and get a column of their own.
    """
    return pl.DataFrame([part for column in table for part in _parts(column.cast(pl.String))])
