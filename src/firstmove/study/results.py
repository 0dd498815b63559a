"""Stored results: a folder of them, one version of an experiment, and one arm of a version."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, wraps
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

import polars as pl
from pydantic import ValidationError

from firstmove.basics.errors import UserError, known_name, suggest
from firstmove.study.damage import (
    UnreadableError,
    check_table,
    damaged,
    first_fault,
    read_manifest,
    read_table,
)
from firstmove.study.experiment import KINDS, Experiment, Tables
from firstmove.study.labels import NOT_SET, parameter_name, value_name
from firstmove.study.manifest import (
    CURRENT,
    MANIFEST,
    ArmRecord,
    Manifest,
    definition_digest,
    table_file,
)

DEEP = "deep_"  # the names of the long experiments start so
MOST_NOTES = 5  # to show from one table, since a long sweep has one for each arm

_VERSION_FOLDER = re.compile(r"[0-9a-f]{12}(\.newer-\w+)?")

Derived = TypeVar("Derived")
Kind_co = TypeVar("Kind_co", bound=Experiment, covariant=True)


@dataclass(frozen=True)
class Result:
    """One version of one experiment."""

    name: str
    folder: Path
    manifest: Manifest
    is_one_arm: bool = False  # of a sweep that has more

    def __hash__(self) -> int:
        return hash(self.folder)

    @property
    def kind(self) -> str:
        return self.manifest.kind

    @property
    def is_deep(self) -> bool:
        """Whether it is one of the long experiments."""
        return self.name.startswith(DEEP)

    @property
    def is_certified(self) -> bool:
        """Whether it stores certificates of what it says."""
        return not self.unknown and KINDS[self.kind].is_certified

    @property
    def version(self) -> str:
        return self.manifest.version

    @cached_property  # caches of a run's figures go by its identity
    def runs(self) -> Sequence["Run[Any]"]:
        """A run for each arm of its sweep."""
        return [Run(self, arm) for arm in self.manifest.arms]

    def table(self, name: str) -> pl.DataFrame:
        """One table, with the rows of every arm."""
        name = self.table_name(name)
        return read_table(table_file(self.folder, name), self.manifest.tables[name])

    def arm(self, number: int) -> "Result":
        """The same result with only that one among its runs, counting from 1."""
        arms = self.manifest.arms
        if not 1 <= number <= len(arms):
            raise UserError(f"{self.name} has no arm {number}. They run from 1 to {len(arms)}.")
        manifest = self.manifest.model_copy(update={"arms": [arms[number - 1]]})
        return Result(self.name, self.folder, manifest, is_one_arm=len(arms) > 1)

    def notes(self) -> list[str]:
        """What its run had to say of itself. A precision that was missed comes first."""
        notes: list[str] = []
        for name in "precision", "engine":
            if name in self.manifest.tables:
                distinct = self.table(name)["note"].unique(maintain_order=True)
                notes += sorted(distinct, key=lambda note: note.startswith("Reached"))[:MOST_NOTES]
        return notes

    def table_name(self, typed: str) -> str:
        """A table's name as it is stored, whatever the case that it was typed in."""
        name = known_name(typed, self.manifest.tables)
        if name is None:
            raise UserError(
                f"{self.name} has no table called '{typed}'. {suggest(typed, self.manifest.tables)}"
            )
        return name

    def check(self) -> None:
        """Raise unless every table's file is as it was published."""
        for name, stored in self.manifest.tables.items():
            check_table(table_file(self.folder, name), stored)

    @cached_property
    def unknown(self) -> str | None:
        """Why this release can't tell what was run, if so. Its tables open all the same."""
        try:
            for run in self.runs:
                run.parameters  # noqa: B018 (reading them validates them)
        except KeyError:
            reason = f"there is no kind {self.kind!r}"
        except ValidationError as error:
            reason = f"in its parameters, {first_fault(error)}"
        else:
            return None
        return (
            f"{self.folder / MANIFEST} is damaged, or from another release: {reason}. "
            "Upgrade firstmove, or run its experiment again."
        )

    def check_definition(self) -> None:
        """Raise unless its arms are those that its version was named for."""
        arms = self.manifest.arms
        changes = [run.parameters.changes() for run in self.runs]
        # A user's own file may have had the name of the default one, and was then a change.
        with_files = []
        for arm, changed in zip(arms, changes, strict=True):
            files = {key: value for key, value in arm.parameters.items() if key in arm.inputs}
            with_files.append(files | changed)
        definitions = (definition_digest(self.kind, each, arms) for each in (changes, with_files))
        if self.manifest.definition not in definitions:
            raise damaged(self.folder / MANIFEST, "its arms are not those of its version")


@dataclass(frozen=True, eq=False)
class Run(Generic[Kind_co]):
    """The rows of a result that belong to one arm of its sweep."""

    result: Result
    stored: ArmRecord

    @cached_property
    def parameters(self) -> Kind_co:
        return cast(Kind_co, KINDS[self.result.kind].model_validate(self.stored.parameters))

    def table(self, name: str) -> pl.DataFrame:
        """This arm's rows of a table, without the swept columns."""
        return _own_rows(self, name).clone()

    def optional(self, name: str) -> pl.DataFrame:
        """A table, or an empty frame if the result has no such table."""
        return self.table(name) if name in self.result.manifest.tables else pl.DataFrame()

    def tables(self) -> Tables:
        return {name: self.table(name) for name in self.result.manifest.tables}

    def own_rows(self, table: pl.DataFrame) -> pl.DataFrame:
        """This arm's rows of any table that has the swept columns, and without those columns."""
        for column, value in self.stored.swept.items():
            is_text = table.schema[column] == pl.String  # as 0 is, in a sweep of 0 and 0.25
            label = str(value) if is_text and value is not None else value
            table = table.filter(pl.col(column).eq_missing(label)).drop(column)
        return table

    @property
    def setting(self) -> str:
        """What sets this arm apart from the others of its sweep, in words."""
        return self.setting_without("")

    def setting_without(self, parameter: str) -> str:
        """The setting, leaving out a parameter and those inside it."""
        phrases = []
        for column, value in self.stored.swept.items():
            if column.split(".")[0] != parameter:
                usual = f"{parameter_name(column).lower()} {value_name(value)}"
                phrases.append(self.parameters.phrase(column, value) or usual)
        return ", ".join(phrases)

    @property
    def is_deep(self) -> bool:
        return self.result.is_deep

    @property
    def label(self) -> str:
        """A short name among the arms of one result."""
        return self.setting or self.title

    @property
    def title(self) -> str:
        """A name among the arms of all results."""
        return f"{self.result.name}: {self.setting}" if self.setting else self.result.name


@lru_cache(maxsize=1_024)
def _own_rows(run: Run[Any], name: str) -> pl.DataFrame:
    return run.own_rows(run.result.table(name))


@dataclass(frozen=True)
class Results:
    """A results folder, which holds <experiment>/<version>/ for each version."""

    folder: Path

    def names(self) -> list[str]:
        """The experiments that have anything stored, in order."""
        if not self.folder.is_dir():
            return []
        return sorted(
            path.name
            for path in self.folder.iterdir()
            if (path / CURRENT).is_file() or self.version_folders(path.name)
        )

    def version_folders(self, name: str) -> list[Path]:
        """The folders of an experiment's versions, whether they are whole or not."""
        folders = (self.folder / name).glob("*/")
        return sorted(path for path in folders if _VERSION_FOLDER.fullmatch(path.name))

    def current_version(self, name: str) -> str | None:
        pointer = self.folder / name / CURRENT
        text = pointer.read_text(errors="replace").strip() if pointer.is_file() else ""
        return text if re.fullmatch(r"[0-9a-f]+", text) else None

    def versions(self, name: str) -> list[Result]:
        """Every version of an experiment that is whole, the newest first."""
        whole = filter(None, (self.intact(name, path.name) for path in self.version_folders(name)))
        return sorted(whole, key=lambda result: result.manifest.published, reverse=True)

    def stamp(self) -> tuple[object, ...]:
        """A value that changes when the current results do, and is far quicker to get."""
        found: list[object] = []
        for name in self.names():
            version = self.folder / name / (self.current_version(name) or "-")
            found.append(version)
            with suppress(OSError):  # a run may be replacing it
                found += [(file.name, file.stat().st_mtime_ns) for file in os.scandir(version)]
        return tuple(found)

    def name_of(self, typed: str) -> str:
        """An experiment's name as it is stored, whatever the case that it was typed in."""
        names = self.names()
        name = known_name(typed, names)
        if name is None:
            advice = suggest(typed, names) if names else "Run `firstmove run` to make some."
            raise UserError(f"{self.folder} has no result called '{typed}'. {advice}")
        return name

    def as_typed(self, experiment: str, version: str | None) -> Result:
        """Open a version that a user has named, or say which there are."""
        name = self.name_of(experiment)
        known = [path.name for path in self.version_folders(name)]
        if version is not None and version not in known:
            raise UserError(f"{name} has no version '{version}'. Choose from: {', '.join(known)}.")
        return self.open(name, version)

    def open(self, name: str, version: str | None = None) -> Result:
        """A version of an experiment: by default, the current one."""
        if not version:
            name = self.name_of(name)
            version = self.current_version(name)
        if version is None:
            raise damaged(self.folder / name / CURRENT)
        folder = self.folder / name / version
        result = Result(name, folder, read_manifest(folder))
        if not result.unknown:
            result.check_definition()
        return result

    def intact(self, name: str, version: str) -> Result | None:
        """That version, if it is known to be all there."""
        try:
            result = self.open(name, version)
            result.check()
        except UnreadableError:
            return None
        return None if result.unknown else result

    def current(self) -> tuple[list[Result], list[str]]:
        """The current results that can be read, and what is wrong with each of the others."""
        found = []
        faults = []
        for name in self.names():
            try:
                result = self.open(name)
                result.check()
                found.append(result)
            except UnreadableError as fault:
                faults.append(str(fault))
        return found, faults


@lru_cache(maxsize=2)
def current_at(folder: Path, _stamp: tuple[object, ...]) -> tuple[list[Result], list[str]]:
    """As `Results.current`. While the stamp lasts they are the same objects, which caches need."""
    return Results(folder).current()


def remembered(
    derive: Callable[[Sequence[Result]], Derived],
) -> Callable[[Sequence[Result]], Derived]:
    """Work something out once for the same results. Its callers share it, so must not change it."""
    cached = lru_cache(maxsize=2)(derive)
    return wraps(derive)(lambda results: cached(tuple(results)))


def listing(results: Sequence[Result]) -> pl.DataFrame:
    """A row for each result, with its name, kind, version and tables."""
    rows = [
        (result.name, result.kind, result.version, " ".join(result.manifest.tables))
        for result in results
    ]
    columns = dict.fromkeys(("experiment", "kind", "version", "tables"), pl.String)
    return pl.DataFrame(rows, columns, orient="row")


def runs(results: Iterable[Result], kind: type[Kind_co]) -> list[Run[Kind_co]]:
    """Every arm of this kind, or of a kind derived from it."""
    return [
        run
        for result in results
        if not result.unknown and issubclass(KINDS[result.kind], kind)
        for run in result.runs
    ]


def all_runs(result: Result) -> list[Run[Any]]:
    """A result's arms; or none, if it comes from a later release."""
    return runs([result], Experiment)


def swept_values(arms: Sequence[Run[Any]], column: str) -> dict[str, int | str | None]:
    """The values that a column takes in these arms, by how to show each."""
    unset = arms[0].parameters.unset.get(column.rpartition(".")[2], NOT_SET)
    values = (run.stored.swept[column] for run in arms)
    return {value_name(value, unset): value for value in values}
