"""Tells a stored strategy as a map of its best moves over two fields, with the others fixed."""

import itertools
import json
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import polars as pl

from firstmove.basics.text import counted
from firstmove.findings.hidden.strategy import QUESTION as QUESTION
from firstmove.findings.hidden.strategy import mixed_finding, stored_mixes
from firstmove.findings.strategy_rows import VALUE_MEANS
from firstmove.games.base import Rules
from firstmove.kinds.strategy import (
    EVERYTHING,
    FIRST_MAP,
    START_MAPS,
    Axes,
    ListedStrategy,
    stored_tables,
)
from firstmove.present.findings import Finding
from firstmove.present.move_maps import Side, has_tie_marks, move_map
from firstmove.study.experiment import Tables
from firstmove.study.results import Run

MOST_NUMBERS = 150  # along one side of a map
MOST_TEXTS_ACROSS = 12
MOST_TEXTS_UP = 24
MOST_LINES_TOLD = 4  # of a map, in words
MOST_STRETCHES = 4  # of one best move each, in a line that is told


class MapChoice(NamedTuple):
    """Which map is wanted. A side with too many values is cut into parts, which count from 0."""

    axes: Axes
    others: Mapping[str, str]  # the value of each other field, by its label
    part_across: int = 0
    part_up: int = 0


class StoredStrategy:
    """The tables `strategy` and `strategy_size`, ready to be cut into maps."""

    def __init__(self, tables: Tables) -> None:
        self.size = tables["strategy_size"].row(0, named=True)
        self._rows = tables["strategy"]
        fields = _fields_in(self._rows)
        self._fields = {column.name: column for column in fields}
        self.names = fields.columns
        stored_axes = [self.size["across"], self.size["up"]]
        in_order = dict.fromkeys(name for name in (*stored_axes, *self.names) if name in self.names)
        across, up, *_ = *in_order, None
        self.first_axes = Axes(across, up)
        single_moves = self._rows.filter(best_moves=1)["best"]
        self.moves = sorted(single_moves.unique(), key=lambda name: (len(name), name))

    @property
    def is_cut(self) -> bool:
        return bool(self.size["whole"] != EVERYTHING)

    def at_the_start(self, name: str) -> str:
        """The label of a field's value in the first position where a seat moves."""
        return str(self._fields[name][0])

    def first_choice(self) -> MapChoice:
        """The map to open on, which goes through that first position."""
        others = [name for name in self.names if name not in self.first_axes]
        return MapChoice(self.first_axes, {name: self.at_the_start(name) for name in others})

    def values_of(self, name: str, others: Mapping[str, str]) -> list[Any]:
        """The values that a field takes, given some others. Texts come nearest the start first."""
        values = self._fields[name].filter(self._is_at(others)).unique(maintain_order=True)
        return (values.sort() if values.dtype.is_numeric() else values).to_list()

    def parts(self, choice: MapChoice, name: str) -> list[list[Any]]:
        """The values along one side of a map, in parts that each fit a chart."""
        values = self.values_of(name, choice.others)
        if self._fields[name].dtype.is_numeric():
            most = MOST_NUMBERS
            span = values[-1] - values[0] + 1
            if span <= min(most, 2 * len(values)):  # so that a gap shows as a gap
                values = list(range(values[0], values[-1] + 1))
        else:
            most = MOST_TEXTS_UP if name == choice.axes.up else MOST_TEXTS_ACROSS
        return [values[first : first + most] for first in range(0, len(values), most)]

    def cells(self, choice: MapChoice) -> pl.DataFrame:
        """The rows of one map, in all its parts, with their places in the columns x and y."""
        across, up = (self._fields.get(name or "", pl.lit("")) for name in choice.axes)
        placed = self._rows.drop("fields").with_columns(x=across, y=up)
        return placed.filter(self._is_at(choice.others))

    def is_whole(self, choice: MapChoice) -> bool:
        """Whether every position of this map is sure to be among the stored rows."""
        if not self.is_cut:
            return True
        if any(label != self.at_the_start(name) for name, label in choice.others.items()):
            return False
        if self.size["whole"] == FIRST_MAP:
            return set(choice.axes) == {self.size["across"], self.size["up"]}
        return bool(self.size["whole"] == START_MAPS)

    def _is_at(self, others: Mapping[str, str]) -> pl.Series:
        """For each row, whether its fields have these labels."""
        matches = pl.repeat(value=True, n=len(self._rows), eager=True)
        for name, label in others.items():
            matches &= self._fields[name].cast(pl.String) == label
        return matches


def _fields_in(rows: pl.DataFrame) -> pl.DataFrame:
    """The fields that change from row to row, as whole numbers or else as labels.

    Where they do not tell the rows apart, the seat joins them, and then the position itself.
    """
    records = json.loads(f"[{','.join(rows['fields'])}]")
    columns = []
    for name in records[0]:
        values = [record[name] for record in records]
        if any(type(value) is not int for value in values):
            values = [str(value) or "''" for value in values]
        columns.append(pl.Series(name, values))
    columns = [column for column in columns if column.n_unique() > 1]
    for extra in rows["seat"], rows["position"]:
        are_apart = bool(columns) and pl.DataFrame(columns).n_unique() == len(rows)
        is_new = all(column.name != extra.name for column in columns)
        if is_new and not are_apart and (extra.n_unique() > 1 or extra.name == "position"):
            columns.append(extra)
    return pl.DataFrame(columns)


@lru_cache(maxsize=8)
def stored_strategy(run: Run[Any]) -> StoredStrategy | None:
    """The strategy that a run holds, if it holds one."""
    tables = {name: run.optional(name) for name in ("strategy", "strategy_size")}
    return None if tables["strategy"].is_empty() else StoredStrategy(tables)


@lru_cache(maxsize=4)
def worked_out_strategy(rules: Rules, most_positions: int) -> StoredStrategy:
    """A strategy from the rules, as a result would hold it. It raises as `ListedStrategy` does."""
    return StoredStrategy(stored_tables(ListedStrategy(rules, most_positions)))


def strategy_finding(run: Run[Any]) -> Finding | None:
    """The first map of a run's strategy, or in a game with a view, its commonest situations."""
    mixes = stored_mixes(run)
    if mixes:
        return mixed_finding(mixes[0])
    strategy = stored_strategy(run)
    return map_finding(strategy, strategy.first_choice()) if strategy else None


def map_finding(strategy: StoredStrategy, choice: MapChoice) -> Finding:
    """One map, with what it shows in words, and notes on how to read it."""
    across, up = choice.axes
    cells = strategy.cells(choice)
    is_whole = strategy.is_whole(choice)
    held = ", ".join(f"{name} = {label}" for name, label in choice.others.items())
    by = f"{across} and {up}" if up else across
    answers = [f"The map gives the best move by {by}" + (f", with {held}." if held else ".")]
    if is_whole:
        answers += _lines_in_words(cells, choice.axes)

    notes = [f"Point at a cell for its value, which is {VALUE_MEANS[strategy.size['value_is']]}."]
    sides = []
    for column, name, part in ("x", across, choice.part_across), ("y", up, choice.part_up):
        parts = strategy.parts(choice, name) if name else [[""]]
        sides.append(Side(name, parts[part]))
        cells = cells.filter(pl.col(column).is_in(parts[part]))
        if len(parts) > 1:
            total = sum(map(len, parts))
            notes.append(f"It shows {len(parts[part]):,} of the {total:,} values of {name}.")
    if has_tie_marks(cells, *sides):
        notes.append("A cell with a dashed edge has several moves that are equally good.")
    notes += _notes_on_gaps(strategy, is_whole=is_whole)

    numbers = [float(Fraction(text)) for text in cells["value"]]
    cells = cells.with_columns(number=pl.Series(numbers, dtype=pl.Float64))
    chart = move_map(cells, *sides, moves=strategy.moves, is_whole=is_whole)
    return Finding(QUESTION, answers, [chart], notes=notes, chosen=held)


def _notes_on_gaps(strategy: StoredStrategy, *, is_whole: bool) -> list[str]:
    """Says what an empty cell means, and whether the table is cut."""
    if is_whole:
        notes = ["An empty cell is a position that cannot arise, or in which no seat is to move."]
    else:
        notes = [
            "This map may be incomplete: a position that is shaded grey, or lies beyond the edges, "
            "may be one that was not stored."
        ]
    if strategy.is_cut:
        kept, rows = strategy.size["kept"], counted(strategy.size["positions"], "rows")
        this_map = " This map is whole." if is_whole else ""
        notes.append(
            f"The strategy has {rows}, of which {kept:,} are kept here.{this_map} "
            "The command firstmove strategy gives them all."
        )
    return notes


def _lines_in_words(cells: pl.DataFrame, axes: Axes) -> list[str]:
    """Says where the best move changes, in each column of a narrow map or else in the first."""
    if axes.up is None:
        along = _stretches(cells, "x", axes.across)
        return [f"The best move is {along}."] if along else []
    lines = cells.sort("x", maintain_order=True).partition_by("x")
    if len(lines) > MOST_LINES_TOLD:
        lines = [line for line in lines[:1] if line["best"].n_unique() > 1]
    told = ((line["x"][0], _stretches(line, "y", axes.up)) for line in lines)
    return [f"Where {axes.across} is {x}: {along}." for x, along in told if along]


def _stretches(line: pl.DataFrame, column: str, name: str | None) -> str:
    """Such as "roll for total 0 to 20; hold for 21 to 99", or nothing if that is not short."""
    if not line[column].dtype.is_numeric():
        return ""
    rows = line.sort(column).select("best", column).rows()
    stretches = [list(same) for _, same in itertools.groupby(rows, key=lambda row: row[0])]
    if len(stretches) > MOST_STRETCHES:
        return ""
    phrases = [
        f"{stretch[0][0]} for {name} {ends_text([number for _, number in stretch])}"
        for stretch in stretches
    ]
    return "; ".join(phrases)


def ends_text(values: Sequence[Any]) -> str:
    """Names some values by the first and the last, as in "0 to 20"."""
    return f"{values[0]} to {values[-1]}" if len(values) > 1 else str(values[0])
