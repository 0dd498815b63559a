"""The published figures, beside ours."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any

import polars as pl

from firstmove.charts.tallies import stacked_counts
from firstmove.claims.comparison import DIFFERS, NOT_RUN, SLIP, VERDICTS
from firstmove.claims.ledger import ledger_with_runs, tally_sentence
from firstmove.claims.published import citations
from firstmove.findings.base import Finding, Sheet
from firstmove.findings.markup import cell, html_table
from firstmove.store.results import Result, remembered
from firstmove.tables.arms import Run

QUESTION = "Do the published figures hold?"
_COLOURS = dict(zip(VERDICTS, ("#00795A", "#7FCDB5", "#D55E00", "#8A6FDF", "#BBBBBB"), strict=True))

# The address of a result, or of these arms of it if they are known.
Linker = Callable[[str, Sequence[Run[Any]]], str]


_ledger = remembered(ledger_with_runs)


def tally(results: Sequence[Result]) -> str:
    return tally_sentence(_ledger(results)[0])


def claims(
    results: Sequence[Result],
    link: Linker,
    sources: Sequence[str] = (),
    verdicts: Sequence[str] = (),
    containing: str = "",
) -> Finding:
    """Those that differ come first. An empty filter lets all through."""
    whole, behind = _ledger(results)
    chosen = whole.with_row_index().filter(
        pl.col("source").is_in(sources or list(citations())),
        pl.col("verdict").is_in(verdicts or VERDICTS),
        pl.col("claim").str.to_lowercase().str.contains(containing.strip().lower(), literal=True),
    )
    chosen = chosen.sort(
        pl.col("verdict") != DIFFERS, pl.col("verdict") != SLIP, maintain_order=True
    )
    table = chosen.select(
        Source="source",
        Claim=pl.concat_str("claim", "note", separator="\n", ignore_nulls=True),
        Published="published",
        Ours=pl.concat_str("ours", "basis", separator="\n", ignore_nulls=True),
        Verdict="verdict",
        Result="result",
    )
    rows = []
    for index, (*texts, names) in zip(chosen["index"], table.rows(), strict=True):
        links = (
            f'<a href="{escape(link(name, behind[index]))}">{escape(name)}</a>'
            for name in (names.split(", ") if names else ())
        )
        source = "<br>".join(links) or ("" if texts[-1] == NOT_RUN else "the rules alone")
        rows.append(f"<tr>{''.join(map(cell, texts))}<td>{source}</td></tr>")
    counts = chosen.group_by(group="source", part="verdict").len("count").sort("group", "part")
    method = (
        "A sampled figure is tested with both sample sizes. It differs if its p-value is under "
        "0.05 after Holm's correction for the number of comparisons. Brackets hold 95% intervals."
    )
    shown = f" The filters leave {len(chosen)}." * (len(chosen) < len(whole))
    return Finding(
        QUESTION,
        [tally_sentence(whole) + shown],
        [stacked_counts(counts, _COLOURS, "Published figures")] if rows else [],
        Sheet(table, html_table("plain claims", table.columns, rows)) if rows else None,
        [method, *(f"{source}: {citation}" for source, citation in citations().items())],
    )
