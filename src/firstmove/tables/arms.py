"""Stored arms, understood through their kinds."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar, cast

import polars as pl

from firstmove.kinds.base import Experiment
from firstmove.kinds.registry import KINDS
from firstmove.store.manifest import swept_path
from firstmove.store.results import ArmResult, Result
from firstmove.tables.headings import heading

Kind_co = TypeVar("Kind_co", bound=Experiment, covariant=True)


class Run(NamedTuple, Generic[Kind_co]):
    """One arm of a result, with its parameters as its kind's model."""

    arm: ArmResult
    parameters: Kind_co

    def table(self, name: str) -> pl.DataFrame:
        return self.arm.table(name)

    @property
    def setting(self) -> str:
        """What sets this arm apart from the others of its sweep."""
        return self.setting_without("")

    def setting_without(self, parameter: str) -> str:
        """The same, leaving out a parameter and those inside it."""
        swept = self.arm.stored.swept.items()
        return ", ".join(_phrase(c, value) for c, value in swept if c.split(".")[0] != parameter)

    @property
    def is_deep(self) -> bool:
        return self.arm.result.is_deep

    @property
    def label(self) -> str:
        """A short name among the arms of one result."""
        return self.setting or self.title

    @property
    def title(self) -> str:
        name = self.arm.result.name
        return f"{name}: {self.setting}" if self.setting else name


def runs(results: Iterable[Result], kind: type[Kind_co]) -> list[Run[Kind_co]]:
    """Every arm of this kind, or of a kind derived from it."""
    found = []
    for result in results:
        if not result.unknown and issubclass(KINDS[result.kind], kind):
            found += [Run(arm, cast(Kind_co, arm.experiment)) for arm in result.arms]
    return found


def all_runs(result: Result) -> list[Run[Any]]:
    """None, if it comes from a later release."""
    return runs([result], Experiment)


def parameter_name(path: str, among: Iterable[str] = ()) -> str:
    """For people: `rules.word_ban` is Word ban, unless that would name two of these."""
    outer, _, name = swept_path(path).rpartition(".")
    if outer and sum(swept_path(other).rpartition(".")[2] == name for other in among) > 1:
        name = f"{name} of the {outer}"
    return heading(name)


def swept_values(arms: Iterable[Run[Any]], column: str) -> dict[str, int | str | None]:
    """The values that a column takes in these arms, by how to show each."""
    unset = "any" if column.endswith("max_word_length") else "not set"
    values = (run.arm.stored.swept[column] for run in arms)
    return {unset if value is None else _shown(value): value for value in values}


def _shown(value: int | str) -> str:
    """A swept mapping is stored as JSON, whose quotes and braces help no reader."""
    if str(value).startswith('{"'):
        with suppress(ValueError):
            return _in_words(json.loads(str(value)))
    return str(value)


def _in_words(mapping: dict[str, Any]) -> str:
    return ", ".join(
        f"{key} ({_in_words(value)})" if isinstance(value, dict) else f"{key} {value}"
        for key, value in mapping.items()
        if value is not None
    )


def vocabulary_phrase(max_word_length: int | str | None) -> str:
    return f"words to {max_word_length} letters" if max_word_length else "words of any length"


def _phrase(column: str, value: int | str | None) -> str:
    if column == "max_word_length":
        return vocabulary_phrase(value)
    if column == "players.max_word_length":
        return f"players who know {vocabulary_phrase(value)}"
    if column in ("game", "players", "game.board"):
        return str(value)
    if column == "game.players":
        return f"{value} players"
    return f"{parameter_name(column).lower()} {'not set' if value is None else _shown(value)}"
