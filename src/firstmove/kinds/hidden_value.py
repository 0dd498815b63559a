"""What is known of a game with a `view`, written as tables and read back."""

from collections.abc import Mapping
from decimal import Decimal

import polars as pl

from firstmove.basics.long_fractions import long_text, read_long
from firstmove.known.bounds import HiddenValue, ValueBounds
from firstmove.study.experiment import Table, Tables, frame

HIDDEN_TABLES = {
    "equilibria": Table(
        "In a game with a view: first's margin and share, each when both sides play for it, or a "
        "lone seat's score. The two best responses prove at_least and at_most.",
        "proved",
        is_optional=True,
    ),
    "tree": Table(
        "In a game with a view: its situations, and 1 or 0 for whether its scores sum to zero and "
        "whether one strategy gave both figures. If it is open, the limit that its tree passed.",
        "record",
        is_optional=True,
    ),
}


def hidden_tables(hidden: HiddenValue) -> Tables:
    """Both of `HIDDEN_TABLES`. An open game has no rows of equilibria."""
    rows = (
        (
            name,
            long_text(bounds.value),
            "0" if bounds.is_exact else long_text(Decimal(repr(bounds.within))),
            long_text(bounds.low),
            long_text(bounds.high),
            bounds.method,
            bounds.iterations,
        )
        for name, bounds in hidden.figures.items()
    )
    tree = (
        hidden.situations,
        int(hidden.sums_to_zero),
        int(hidden.is_one_strategy),
        hidden.node_limit,
        long_text(hidden.estimated_nodes) if hidden.estimated_nodes else None,
    )
    return {
        "equilibria": frame(
            rows,
            figure=str,
            value=str,
            within=str,
            at_least=str,
            at_most=str,
            method=str,
            iterations=int,
        ),
        "tree": frame(
            [tree],
            situations=int,
            sums_to_zero=int,
            one_strategy=int,
            node_limit=int,
            estimated_nodes=str,
        ),
    }


def hidden_value_in(tables: Mapping[str, pl.DataFrame]) -> HiddenValue:
    """The value that these tables hold."""
    figures = {
        row["figure"]: ValueBounds(
            read_long(row["at_least"]), read_long(row["at_most"]), row["method"], row["iterations"]
        )
        for row in tables["equilibria"].to_dicts()
    }
    tree = tables["tree"].row(0, named=True)
    estimate = tree["estimated_nodes"]
    return HiddenValue(
        margin=figures.get("margin") or figures.get("score"),
        share=figures.get("share"),
        situations=tree["situations"],
        sums_to_zero=bool(tree["sums_to_zero"]),
        is_one_strategy=bool(tree["one_strategy"]),
        node_limit=tree["node_limit"],
        estimated_nodes=int(read_long(estimate)) if estimate else None,
    )
