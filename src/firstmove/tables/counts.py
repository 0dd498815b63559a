"""Exact counts, arranged for reading."""

from fractions import Fraction

import polars as pl

from firstmove.games.outcomes import outcome_events
from firstmove.kinds.count import Count
from firstmove.tables.arms import Run
from firstmove.tables.estimates import as_float
from firstmove.tables.figures import Exact


def totals(run: Run[Count]) -> dict[str, int]:
    return {figure: int(count) for figure, count in run.table("totals").iter_rows()}


def endings(run: Run[Count]) -> pl.DataFrame:
    """plies, outcome, chance (a fraction) and share (the same, as a number)."""
    return run.table("lengths").select("plies", "outcome", "chance", share=as_float("chance"))


def by_opening(run: Run[Count]) -> pl.DataFrame:
    """A row for each group of openings that have the same odds, the best for first on top."""
    rules = run.parameters.game
    events, names = outcome_events(rules.seats), dict(enumerate(rules.move_names(), 1))
    wide = run.table("openings").pivot("outcome", index="opening", values="chance")
    groups = wide.group_by(*events, maintain_order=True).agg(
        pl.col("opening").replace_strict(names)
    )
    return groups.sort(as_float("first"), descending=True, maintain_order=True).select(
        pl.col("opening")
        .list.join(", ")
        .alias("Opening square" if rules.move_names() == rules.cell_names() else "Opening move"),
        *(
            pl.col(outcome)
            .map_elements(lambda text: str(Exact(Fraction(text))), pl.String)
            .alias(event)
            for outcome, event in events.items()
        ),
    )


def drawn_classes(run: Run[Count]) -> list[list[str]]:
    """The drawn boards of each symmetry class."""
    classes = run.table("drawn_boards").group_by("symmetry_class", maintain_order=True).agg("board")
    return classes["board"].to_list()
