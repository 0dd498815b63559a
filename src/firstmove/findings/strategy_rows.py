"""Picks the rows of a strategy that a user asks for, for the command and for Python."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from pydantic import Field, ValidationError

from firstmove.basics.errors import UserError, known_name, suggest
from firstmove.basics.fields import Model, Positive
from firstmove.games.base import Rules
from firstmove.games.own.writing import written
from firstmove.hidden.mixed import PlaysFor
from firstmove.hidden.tree import MOST_NODES
from firstmove.jit.compile import Array
from firstmove.kinds.mixed_strategy import ListedSituations
from firstmove.kinds.strategy import ListedStrategy
from firstmove.study.mistakes import explain

MOST_ROWS = 5_000_000  # unless a limit is asked for
MOST_POSITIONS = 50_000_000

VALUE_MEANS = {
    "score": "the mean final score with best play",
    "share": "the mover's share of the wins with best play, in which a tie is split",
    "margin": "the mover's final score less the other's, with best play",
}

_NUMBER = r"[+-]?\d{1,18}"
_RANGE = re.compile(rf"({_NUMBER})(?:\.\.({_NUMBER}))?")

Conditions = Mapping[str, Sequence[str]]  # for each column, the values that it may have, as typed


class StrategyRequest(Model):
    """How much of a strategy a user wants, and how many positions may be listed for it."""

    limit: Positive | None = None
    max_positions: Positive | None = Field(None, le=MOST_POSITIONS)
    plays_for: PlaysFor | None = None

    def check_suits(self, rules: Rules) -> None:
        """Refuse an aim that would be ignored."""
        if self.plays_for and not rules.has_views:
            raise UserError(
                f"{rules} hides nothing, and only a game with a view has one strategy for the "
                "margin and another for the share. Leave the aim out."
            )
        if self.plays_for == "share" and rules.seats == 1:
            raise UserError(f"{rules} has one seat, so it is played for its score, not a share.")


class Picked(NamedTuple):
    """The numbers of the rows to give, and how many would be given with no limit."""

    rows: Array
    matching: int
    which: str = "rows nearest the start"

    @property
    def is_cut(self) -> bool:
        return len(self.rows) < self.matching

    @property
    def cut_sentence(self) -> str:
        return f"These are the {len(self.rows):,} {self.which}, of {self.matching:,}."


def python_request(**arguments: Any) -> StrategyRequest:
    """Checks the arguments of a call from Python."""
    try:
        return StrategyRequest.model_validate(arguments)
    except ValidationError as error:
        location, message = explain(error)
        raise UserError(f"{location[0]}: {message}") from error


def typed_conditions(texts: Iterable[str]) -> Conditions:
    """Reads conditions such as total=20. A field that is named twice may have either value."""
    conditions: dict[str, list[str]] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise UserError(f"--where: write FIELD=VALUE, as in seat=0, not '{text}'.")
        conditions.setdefault(name.strip(), []).append(value.strip())
    return conditions


def python_conditions(where: Mapping[str, Any]) -> Conditions:
    """Reads conditions that are Python's values. A list or a range offers several."""
    if not isinstance(where, Mapping):
        raise UserError(f"where must be a dict, as in {{'seat': 0}}, not {where!r}.")
    conditions = {}
    for name, given in where.items():
        values = given if isinstance(given, list | range) else [given]
        conditions[str(name)] = [
            value if isinstance(value, str) else written(value) for value in values
        ]
    return conditions


def pick_situations(
    rules: Rules, request: StrategyRequest, conditions: Conditions, limit: int
) -> tuple[ListedSituations, Picked]:
    """The strategy of a game with a view, and its commonest rows that meet the conditions."""
    most_nodes = request.max_positions or MOST_NODES
    most_rows = most_nodes if conditions else limit  # any situation might meet them
    strategy = ListedSituations(rules, request.plays_for or "margin", most_rows, most_nodes)
    rows, matching, _ = pick(strategy, conditions, limit)
    if not conditions:
        matching = strategy.facts.situations
    return strategy, Picked(rows, matching, "commonest rows")


def pick(strategy: ListedStrategy | ListedSituations, conditions: Conditions, limit: int) -> Picked:
    """The first rows that meet every condition, which is on a field, `seat` or `best`."""
    columns = {column.name: column for column in strategy.columns.every}
    columns["seat"] = pl.Series("seat", strategy.seats)
    known = [*columns, "best"]
    is_wanted = np.ones(len(strategy), bool)
    moves: set[str] = set()
    for typed, values in conditions.items():
        name = known_name(typed, known)
        if name is None:
            raise UserError(f"where: there is no field '{typed}'. {suggest(typed, known)}")
        if name == "best":
            moves |= set(map(_without_spaces, values))
            continue
        meets_any = np.zeros(len(strategy), bool)
        for value in values:
            meets_any |= _meets(columns[name], value).fill_null(value=False).to_numpy()
        is_wanted &= meets_any
    rows = np.flatnonzero(is_wanted)
    if moves:
        best = strategy.best_moves(rows)
        rows = rows[[not moves.isdisjoint(map(_without_spaces, names)) for names in best]]
    return Picked(rows[:limit], len(rows))


def _meets(column: pl.Series, typed: str) -> pl.Series:
    """For each row, whether a field has the value that was typed."""
    if typed == "None" and column.has_nulls():
        return column.is_null()
    if column.dtype == pl.Boolean:
        truths = {"true": True, "1": True, "false": False, "0": False}
        if typed.lower() not in truths:
            raise UserError(f"where: {column.name} is true or false, not '{typed}'.")
        return column == truths[typed.lower()]
    if column.dtype == pl.Int64:
        ends = _RANGE.fullmatch(_without_spaces(typed))
        if not ends:
            raise UserError(
                f"where: {column.name} takes a whole number, or a range such as 1..5, "
                f"not '{typed}'."
            )
        return column.is_between(int(ends[1]), int(ends[2] or ends[1]))
    is_the_same = column == typed
    if is_the_same.any():
        return is_the_same
    return column.str.replace_all(r"\s", "") == _without_spaces(typed)


def _without_spaces(text: str) -> str:
    return "".join(text.split())
