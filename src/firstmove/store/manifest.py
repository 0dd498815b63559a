"""What a version says of itself, in manifest.json."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, Field

from firstmove.basics.files import digest

FORMAT = 1
MANIFEST = "manifest.json"
CURRENT = "current"


class StoredArm(BaseModel):
    swept: dict[str, int | str | None]  # by column
    parameters: dict[str, Any]  # all of them, defaults included
    inputs: dict[str, str]  # a SHA-256 for each file, by the parameter that names it


class StoredTable(BaseModel):
    rows: int
    contents: str  # a digest of names, types and values, whatever wrote the file
    sha256: str  # of the file, to notice damage


class Cost(BaseModel):
    shards: int
    cpu_seconds: float
    peak_memory_mb: int


class Manifest(BaseModel):
    format: int = Field(FORMAT, ge=1)
    version: str
    kind: str
    definition: str  # a digest of the arms, leaving out parameters at their defaults
    arms: list[StoredArm] = Field(min_length=1)
    tables: dict[str, StoredTable]
    software: dict[str, str]
    cost: Cost
    published: str


def definition_digest(
    kind: str, changes: Sequence[dict[str, Any]], arms: Sequence[StoredArm]
) -> str:
    """`changes` has each arm's parameters, but for those at their defaults."""
    swept = [{swept_path(column): it for column, it in arm.swept.items()} for arm in arms]
    return digest(kind, list(zip(changes, (arm.inputs for arm in arms), swept, strict=True)))


def swept_path(column: str) -> str:
    """The parameter behind a column, whose name may have been changed to avoid a table's own."""
    return column.removeprefix("swept_")


def contents_digest(table: pl.DataFrame) -> str:
    """The same for equal tables, however their files were laid out."""
    for name, dtype in table.schema.items():
        if dtype not in (pl.Int64, pl.String):
            raise TypeError(f"stored tables hold Int64 and String only; {name} is {dtype}")
    return digest([(column.name, column.dtype == pl.Int64, column.to_list()) for column in table])


def table_file(version_folder: Path, table: str) -> Path:
    return version_folder / f"{table}.parquet"
