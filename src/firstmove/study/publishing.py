"""Adding a version. A folder appears whole or not at all, and only then becomes current."""

import io
import platform
import shutil
import uuid
from collections.abc import Mapping
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from typing import Literal

import polars as pl
from pydantic import BaseModel

from firstmove.basics.files import checksum, digest, scratch_name, write_atomically
from firstmove.games.own.reading import Files
from firstmove.study.damage import NewerFormatError, UnreadableError
from firstmove.study.manifest import (
    CURRENT,
    MANIFEST,
    ArmRecord,
    Cost,
    Manifest,
    StoredTable,
    contents_digest,
    table_file,
)
from firstmove.study.results import Results

LIBRARIES = ("firstmove", "numba", "numpy", "polars", "snakemake")

Status = Literal["computed", "reproduced", "changed", "mended"]


class Draft(BaseModel):
    """What is known of a version before its tables are."""

    name: str
    kind: str
    definition: str
    arms: list[ArmRecord]
    read_in_play: Files = {}


class Publication(BaseModel):
    """How publishing went. An experiment's stamp holds this."""

    version: str
    status: Status
    previous: str | None
    same_definition: bool
    cpu_seconds: float
    read_in_play: Files = {}
    incidents: list[str] = []  # that its shards told of


def publish(
    results: Results, draft: Draft, tables: Mapping[str, pl.DataFrame], cost: Cost
) -> Publication:
    """Make these tables the current version, touching nothing if they already are."""
    contents = {name: contents_digest(table) for name, table in tables.items()}
    version = digest(draft.definition, contents)
    previous = results.current_version(draft.name)
    before = results.intact(draft.name, previous) if previous else None
    folder = results.folder / draft.name / version
    status: Status
    if previous == version:
        status = "reproduced" if before else "mended"
        stored = before
    else:
        status = "changed" if previous else "computed"
        stored = results.intact(draft.name, version)
    if not stored:
        _set_aside_if_newer(results, draft.name, version)
        _write_version(folder, draft, tables, contents, cost)
    if previous != version:
        write_atomically(folder.parent / CURRENT, version + "\n")
    return Publication(
        version=version,
        status=status,
        previous=previous,
        same_definition=before is not None and before.manifest.definition == draft.definition,
        cpu_seconds=cost.cpu_seconds,
        read_in_play=draft.read_in_play,
    )


def _set_aside_if_newer(results: Results, name: str, version: str) -> None:
    """What a later release wrote is not damaged, so it is kept."""
    try:
        results.open(name, version)
    except NewerFormatError:
        folder = results.folder / name / version
        folder.rename(folder.with_name(f"{version}.newer-{uuid.uuid4().hex[:4]}"))
    except UnreadableError:  # absent or damaged
        pass


def _write_version(
    folder: Path,
    draft: Draft,
    tables: Mapping[str, pl.DataFrame],
    contents: Mapping[str, str],
    cost: Cost,
) -> None:
    """Write a version beside its folder, and then put it in the place of any damaged one."""
    scratch = scratch_name(folder)
    damaged = scratch_name(folder)
    try:
        stored = {}
        for name, table in tables.items():
            content = io.BytesIO()
            table.rechunk().write_parquet(content, compression="zstd", compression_level=15)
            write_atomically(table_file(scratch, name), content.getvalue())
            sha256 = checksum(table_file(scratch, name))
            stored[name] = StoredTable(rows=len(table), contents=contents[name], sha256=sha256)
        software = {name: metadata.version(name) for name in LIBRARIES}
        manifest = Manifest(
            version=folder.name,
            kind=draft.kind,
            definition=draft.definition,
            arms=draft.arms,
            tables=stored,
            software={**software, "python": platform.python_version()},
            cost=cost,
            published=datetime.now(UTC).isoformat(timespec="seconds"),
            read_in_play={Path(file).name: state for file, state in draft.read_in_play.items()},
        )
        write_atomically(scratch / MANIFEST, manifest.model_dump_json(indent=2) + "\n")
        if folder.exists():
            folder.rename(damaged)
        scratch.rename(folder)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        shutil.rmtree(damaged, ignore_errors=True)
