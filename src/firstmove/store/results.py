"""Reading results/<experiment>/<version>/<table>.parquet."""

import hashlib
import io
import json
import operator
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, wraps
from pathlib import Path
from typing import Any, TypeVar

import polars as pl
from pydantic import ValidationError

from firstmove.basics.errors import UserError, known_name, suggest
from firstmove.basics.files import checksum, digest
from firstmove.basics.locations import cache_folder
from firstmove.kinds.base import Experiment
from firstmove.kinds.registry import KINDS
from firstmove.store.manifest import (
    CURRENT,
    FORMAT,
    MANIFEST,
    Manifest,
    StoredArm,
    contents_digest,
    definition_digest,
    table_file,
)

DEEP = "deep_"  # the names of the long experiments start so

_VERSION_FOLDER = re.compile(r"[0-9a-f]{12}(\.newer-\w+)?")

Derived = TypeVar("Derived")


class UnreadableError(UserError):
    """A stored result is damaged, or newer than this release."""


class NewerFormatError(UnreadableError):
    """It may well be whole."""


def _damaged(path: Path, how: str = "") -> UnreadableError:
    return UnreadableError(
        f"{path} is missing or damaged{f': {how}' * bool(how)}. Run its experiment again to mend "
        "it, or delete the experiment's folder if you no longer want it."
    )


@dataclass(frozen=True)
class Result:
    """One version of one experiment."""

    name: str
    folder: Path
    manifest: Manifest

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
    def version(self) -> str:
        return self.manifest.version

    @property
    def arms(self) -> list["ArmResult"]:
        return list(self._arms)

    @cached_property  # caches of an arm's figures go by its identity
    def _arms(self) -> list["ArmResult"]:
        return [ArmResult(self, arm) for arm in self.manifest.arms]

    def table(self, name: str) -> pl.DataFrame:
        name = self.table_name(name)
        path, stored = table_file(self.folder, name), self.manifest.tables[name]
        return _read(path, stored.sha256, stored.contents, stored.rows).clone()

    def table_name(self, typed: str) -> str:
        """As it is stored, whatever the case that it was typed in."""
        if (name := known_name(typed, self.manifest.tables)) is None:
            raise UserError(
                f"{self.name} has no table called '{typed}'. {suggest(typed, self.manifest.tables)}"
            )
        return name

    def check(self) -> None:
        """Raise unless every table's file is as it was published."""
        for name, table in self.manifest.tables.items():
            path = table_file(self.folder, name)
            if not path.is_file() or checksum(path) != table.sha256:
                raise _damaged(path)
            if not _is_known_whole(table.sha256, table.contents, table.rows):
                self.table(name)

    @cached_property
    def unknown(self) -> str | None:
        """Why this release can't tell what was run. Its tables open all the same."""
        try:
            for arm in self.arms:
                arm.experiment  # noqa: B018
        except KeyError:
            reason = f"there is no kind {self.kind!r}"
        except ValidationError as error:
            reason = f"in its parameters, {_fault(error)}"
        else:
            return None
        return (
            f"{self.folder / MANIFEST} is damaged, or from another release: {reason}. "
            "Upgrade firstmove, or run its experiment again."
        )

    def _check_definition(self) -> None:
        """Raise unless its arms are those that its version was named for."""
        path, stored = self.folder / MANIFEST, self.manifest.arms
        changes = [arm.experiment.changes() for arm in self.arms]
        # A user's own file may have had the name of the default one.
        named = [{k: v for k, v in it.parameters.items() if k in it.inputs} for it in stored]
        readings = changes, list(map(operator.or_, named, changes))
        if all(
            definition_digest(self.kind, it, stored) != self.manifest.definition for it in readings
        ):
            raise _damaged(path, "its arms are not those of its version")


@dataclass(frozen=True, eq=False)
class ArmResult:
    """The rows of a result that belong to one arm of its sweep."""

    result: Result
    stored: StoredArm

    @property
    def parameters(self) -> dict[str, Any]:
        return self.stored.parameters

    @cached_property
    def experiment(self) -> Experiment:
        return KINDS[self.result.kind].model_validate(self.parameters)

    def table(self, name: str) -> pl.DataFrame:
        return _own_rows(self, name).clone()

    def own_rows(self, table: pl.DataFrame) -> pl.DataFrame:
        """Of a table that has the swept columns, and without them."""
        for column, value in self.stored.swept.items():
            table = table.filter(pl.col(column).eq_missing(value)).drop(column)
        return table


@lru_cache(maxsize=1_024)
def _own_rows(arm: ArmResult, name: str) -> pl.DataFrame:
    return arm.own_rows(arm.result.table(name))


@lru_cache(maxsize=256)
def _read(path: Path, sha256: str, contents: str, rows: int) -> pl.DataFrame:
    # Polars gets the bytes, since it would take brackets in a path for a pattern.
    content = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(content).hexdigest() != sha256:
        raise _damaged(path)
    with suppress(pl.exceptions.PolarsError, TypeError):
        table = pl.read_parquet(io.BytesIO(content))
        if _is_known_whole(sha256, contents, rows):
            return table
        if (contents_digest(table), len(table)) == (contents, rows):
            with suppress(UserError, OSError):
                (cache_folder("whole") / digest(sha256, contents, rows)).touch()
            return table
    raise _damaged(path, "its contents are not those of its version")


def _is_known_whole(sha256: str, contents: str, rows: int) -> bool:
    """That such a file has such contents takes seconds to find, so it is noted in the cache."""
    with suppress(UserError):
        return (cache_folder("whole") / digest(sha256, contents, rows)).exists()
    return False


def _fault(error: ValidationError) -> str:
    first = error.errors()[0]
    key = ".".join(map(str, first["loc"]))
    said = first["msg"].removeprefix("Value error, ").rstrip(".")
    return (
        f"the key '{key}' is missing" if first["type"] == "missing" else f"{key or 'a key'}: {said}"
    )


@dataclass(frozen=True)
class Results:
    """A results folder."""

    folder: Path

    def names(self) -> list[str]:
        if not self.folder.is_dir():
            return []
        names = (path.name for path in self.folder.iterdir())
        return sorted(
            n for n in names if (self.folder / n / CURRENT).is_file() or self.version_folders(n)
        )

    def version_folders(self, name: str) -> list[Path]:
        """Whole or not."""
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
        """It changes when the current results do, and is far quicker than a survey."""
        found: list[object] = []
        for name in self.names():
            version = self.folder / name / (self.current_version(name) or "-")
            found.append(version)
            with suppress(OSError):  # a run may be replacing it
                found += [(file.name, file.stat().st_mtime_ns) for file in os.scandir(version)]
        return tuple(found)

    def name_of(self, typed: str) -> str:
        """An experiment's name as it is stored, whatever the case that it was typed in."""
        if (name := known_name(typed, names := self.names())) is None:
            advice = suggest(typed, names) if names else "Run `firstmove run` to make some."
            raise UserError(f"{self.folder} has no result called '{typed}'. {advice}")
        return name

    def open(self, name: str, version: str | None = None) -> Result:
        """A version of an experiment: by default, the current one."""
        name = name if version else self.name_of(name)
        version = version or self.current_version(name)
        if version is None:
            raise _damaged(self.folder / name / CURRENT)
        folder = self.folder / name / version
        try:
            written = json.loads((folder / MANIFEST).read_bytes())
            manifest = None if written["format"] > FORMAT else Manifest.model_validate(written)
        except ValidationError as error:
            raise _damaged(folder / MANIFEST, _fault(error)) from error
        except KeyError as error:
            raise _damaged(folder / MANIFEST, f"the key {error} is missing") from error
        except (OSError, ValueError, TypeError) as error:
            raise _damaged(folder / MANIFEST) from error
        if manifest is None:
            raise NewerFormatError(
                f"{folder} is in format {written['format']}, and this release reads up to "
                f"{FORMAT}. Upgrade firstmove, or run its experiment again."
            )
        contents = {table: stored.contents for table, stored in manifest.tables.items()}
        if not version == manifest.version == digest(manifest.definition, contents):
            raise _damaged(folder / MANIFEST, "its digests are not those of its version")
        result = Result(name, folder, manifest)
        if not result.unknown:
            result._check_definition()
        return result

    def intact(self, name: str, version: str) -> Result | None:
        """That version, if it is known to be all there."""
        try:
            result = self.open(name, version)
            result.check()
        except UnreadableError:
            return None
        return None if result.unknown else result

    def survey(self) -> tuple[list[Result], list[str]]:
        """The current results that can be read, and what is wrong with each of the others."""
        found, faults = [], []
        for name in self.names():
            try:
                result = self.open(name)
                result.check()
                found.append(result)
            except UnreadableError as fault:
                faults.append(str(fault))
        return found, faults


def listing(results: Sequence[Result]) -> pl.DataFrame:
    rows = [(it.name, it.kind, it.version, " ".join(it.manifest.tables)) for it in results]
    columns = dict.fromkeys(("experiment", "kind", "version", "tables"), pl.String)
    return pl.DataFrame(rows, columns, orient="row")


def remembered(
    derive: Callable[[Sequence[Result]], Derived],
) -> Callable[[Sequence[Result]], Derived]:
    """Work something out once for the same results. Its callers share it, so must not change it."""
    cached = lru_cache(maxsize=2)(derive)
    return wraps(derive)(lambda results: cached(tuple(results)))
