"""A stored table, with headings for people."""

import polars as pl

LONGEST_CELL = 400  # a certificate would fill many screens

_HEADINGS = {
    "against_random": "Best chance against a random player",
    "aimed": "Plies aimed for",
    "at_least": "Moves, at least",
    "at_most": "Moves, at most",
    "chance": "Exact chance",
    "exact": "Exact chance",
    "first": "First's score",
    "high": "95% interval to",
    "hits": "Times it happened",
    "inside": "Loser inside it",
    "length": "Letters in the word",
    "line": "A best line",
    "longest": "Letters in the longest on offer",
    "longest_words": "Longest on offer",
    "low": "95% interval from",
    "margin": "First's lead",
    "net_wins": "Wins less losses",
    "o_lines": "O's lines",
    "reached": "Plies reached",
    "safe_plies": "Plies with no forced win",
    "same": "Same game",
    "second": "Second's score",
    "side": "Side of the board",
    "squares": "Sum of squares",
    "trials": "Times it could have",
    "turns": "Turn of each square",
    "x_lines": "X's lines",
}


def heading(name: str) -> str:
    """For a column, a table or a parameter."""
    return name.replace("_", " ").capitalize()


def for_people(table: pl.DataFrame) -> pl.DataFrame:
    """From `with_estimates`. Shares are in percent, and very long texts are cut."""
    headings = {column: _HEADINGS.get(column) or heading(column) for column in table.columns}
    if "share" in table.columns:
        table = table.with_columns(pl.col("share", "low", "high") * 100)
        headings |= {column: f"{headings[column]} (%)" for column in ("share", "low", "high")}
    text = pl.col(pl.String)
    is_long = text.str.len_chars() > LONGEST_CELL
    cut = pl.when(is_long).then(text.str.head(LONGEST_CELL) + "…").otherwise(text)
    number = pl.col(pl.Float64)
    rounded = pl.when(number.round(4).is_in([0.0, 100.0])).then(number).otherwise(number.round(4))
    return table.with_columns(cut.name.keep(), rounded.name.keep()).rename(headings)
