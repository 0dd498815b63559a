"""Figures for each move, laid out where the moves are made."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

import polars as pl

from firstmove.games.base import EMPTY, Rules
from firstmove.solvers.values import OPEN, Value
from firstmove.tables.figures import Exact, Share, percentage

_PLACE = {"panel": pl.String, "row": pl.Int64, "column": pl.Int64, "move": pl.String}
_TEXTS = {"label": pl.String, "figure": pl.String}


def are_all_drawn(rules: Rules, moves: Iterable[str]) -> bool:
    """A move that touches several cells has no place on a map."""
    names = rules.move_names()
    return set(moves) <= {names[move] for move in rules.move_places()}


def value_label(value: Value) -> str:
    return {"draw": "=", OPEN: "?"}.get(value.outcome) or str(value.plies or "✓")


def value_cells(
    rules: Rules, values: Mapping[str, Value], opening: str | None = None
) -> pl.DataFrame:
    """panel, row, column, move, label, figure, outcome. A move that is not legal has no outcome."""
    names = rules.move_names()
    rows: list[tuple[object, ...]] = []
    marks = rules.marks_after([names.index(opening)] if opening else [])
    for move, place in rules.move_places().items():
        if (value := values.get(names[move])) is None:
            mark = marks[move % rules.cells].replace(EMPTY, "")
            rows.append((*place, names[move], mark, "not legal", None))
        else:
            outcome = None if value.outcome == OPEN else value.outcome
            rows.append((*place, names[move], value_label(value), str(value), outcome))
    return pl.DataFrame(rows, _PLACE | _TEXTS | {"outcome": pl.String}, orient="row")


def share_cells(rules: Rules, figures: Mapping[str, Exact | Share]) -> pl.DataFrame:
    """panel, row, column, move, label, figure, share."""
    names, rows = rules.move_names(), []
    for move, place in rules.move_places().items():
        if figure := figures.get(names[move]):
            label = (
                percentage(Fraction(figure.value), 0).replace("under ", "<").replace("over ", ">")
            )
            rows.append((*place, names[move], label[:-1], str(figure), float(figure.value)))
    return pl.DataFrame(rows, _PLACE | _TEXTS | {"share": pl.Float64}, orient="row")
