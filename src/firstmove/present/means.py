"""Mean lengths and margins, from the counts that any result holds: estimated, exact, or both."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import polars as pl

from firstmove.present.figures import Mean
from firstmove.study.results import Run

PLIES, MARGIN = "Plies", "First's lead"
_PARTS = "player", "first_player", "second_player", "opener"  # columns that part a table's games
_LEADS = {"first": 1, "second": -1}  # where a win is a point

Counts = list[tuple[int, int, str | None]]  # each value, its games, and any exact chance


def figure_name(figure: str, *part: object) -> str:
    return f"{figure}, {' v '.join(map(str, part))}" if part else figure


def _parted(table: pl.DataFrame, column: str, figure: str) -> dict[str, Counts]:
    chance = next((it for it in ("chance", "exact") if it in table.columns), pl.lit(None))
    parts, found = [it for it in _PARTS if it in table.columns], dict[str, Counts]()
    for value, games, exact, *part in table.select(column, "games", chance, *parts).iter_rows():
        found.setdefault(figure_name(figure, *part), []).append((value, int(games), exact))
    return found


def margins_in(tables: Mapping[str, pl.DataFrame]) -> dict[str, Counts]:
    if len(table := tables.get("margins", pl.DataFrame())):
        table = table.filter(stage="final") if "stage" in table.columns else table
    elif "outcomes" in tables:
        table = tables["outcomes"].with_columns(
            margin=pl.col("outcome").replace_strict(_LEADS, default=0)
        )
    else:
        return {}
    parted = _parted(table, "margin", MARGIN)
    return {name: _merged(counts) for name, counts in parted.items()}


def _merged(counts: Counts) -> Counts:
    """With one entry for each value."""
    games, chances = dict[int, int](), dict[int, Fraction]()
    for value, n, chance in counts:
        games[value] = games.get(value, 0) + n
        chances[value] = chances.get(value, Fraction()) + Fraction(chance or 0)
    is_exact = all(chance for *_, chance in counts)
    return [(it, games[it], str(chances[it]) if is_exact else None) for it in games]


def exact_mean(counts: Counts) -> Fraction | None:
    if not all(chance for *_, chance in counts):
        return None
    return sum((value * Fraction(chance or 0) for value, _, chance in counts), Fraction())


def counts_in(tables: Mapping[str, pl.DataFrame]) -> dict[str, Counts]:
    lengths = _parted(tables["lengths"], "plies", PLIES) if "lengths" in tables else {}
    return lengths | margins_in(tables)


def running_sums(run: Run[Any]) -> pl.DataFrame:
    """figure, games, total, squares. A result that lacks them gives none."""
    schema = {"figure": pl.String, "games": pl.Int64, "total": pl.Int128, "squares": pl.Int128}
    sums = run.optional("running_means")
    return sums.cast(schema) if len(sums) else pl.DataFrame(schema=schema)  # type: ignore[arg-type]


def means_of(run: Run[Any]) -> dict[str, tuple[Mean | None, Fraction | None]]:
    """By figure: its estimate, unless the games were counted, and its exact value if known."""
    names = set(run.result.manifest.tables) & {"lengths", "margins", "outcomes"}
    is_sample = "games" in run.stored.parameters
    found = {
        name: (Mean.of(it[:2] for it in counts) if is_sample else None, exact_mean(counts))
        for name, counts in counts_in({it: run.table(it) for it in names}).items()
    }
    last = running_sums(run).group_by("figure", maintain_order=True).last()
    return found | {name: (Mean(*sums), None) for name, *sums in last.rows() if name not in found}


def means_table(run: Run[Any]) -> pl.DataFrame:
    rows = (
        (
            name,
            *((it.games, it.value, *it.interval) if it else (None, float(exact or 0), None, None)),
            None if exact is None else str(exact),
        )
        for name, (it, exact) in means_of(run).items()
    )
    numbers = dict.fromkeys(("mean", "low", "high"), pl.Float64)
    return pl.DataFrame(
        list(rows),
        {"figure": pl.String, "games": pl.Int64, **numbers, "exact": pl.String},
        orient="row",
    )
