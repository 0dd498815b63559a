"""Tells what any contest has, whatever the game: its sample games, and its players' searches."""

from typing import Any

import polars as pl

from firstmove.present.findings import Finding
from firstmove.present.stored import for_people
from firstmove.present.tables import sheet
from firstmove.study.results import Run


def sample_games(run: Run[Any]) -> Finding | None:
    """Lists the first games of a match, or of each level of a balance."""
    records = run.optional("records")
    if records.is_empty():
        return None
    names = {"player": "All play", "game": "Game", "moves": "Moves"}
    if "score" in records.columns:  # of a game of one seat
        names |= {"player": "Player", "score": "Score"}
    headings = (names.get(column, f"{column.title()}'s score") for column in records.columns)
    return Finding(
        "How did the first games go?",
        sheet=sheet(for_people(records).rows(), *headings),
        notes=engine_notes(run),
    )


def engine_notes(run: Run[Any]) -> list[str]:
    """Says how a user's game ran: on a graph, translated or interpreted."""
    return list(run.optional("engine").get_column("note", default=[]))


def cut_short(*found: Run[Any]) -> str:
    """Gives a warning if any search ran out of nodes, and otherwise nothing."""
    searched = {run for run in found if "searches" in run.result.manifest.tables}
    if not searched:
        return ""
    searches = pl.concat(run.table("searches") for run in searched)
    short = searches.filter(pl.col("reached") < pl.col("aimed"))["searches"].sum()
    if not short:
        return ""
    total = searches["searches"].sum()
    return f"{short:,} of {total:,} searches ran out of nodes, and looked less far than stated."
