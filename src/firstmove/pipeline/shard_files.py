"""A shard's tables and cost, in one file."""

import io
import zipfile
import zlib
from pathlib import Path

import polars as pl

from firstmove.basics.errors import UserError
from firstmove.basics.files import write_atomically
from firstmove.kinds.base import Tables
from firstmove.store.manifest import Cost

_COST = "cost.json"
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError


def write_shard(path: Path, tables: Tables, cost: Cost) -> None:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_COST, cost.model_dump_json())
        for name, table in tables.items():
            archive.writestr(name, table.write_ipc(None).getvalue())
    write_atomically(path, content.getvalue())


def is_whole(path: Path) -> bool:
    try:
        _members(path)
    except _DAMAGE:
        return False
    return True


def _members(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:  # it checks each one's checksum
        return {name: archive.read(name) for name in dict.fromkeys([_COST, *archive.namelist()])}


def read_shard(path: Path) -> tuple[Tables, Cost]:
    try:
        files = _members(path)
    except _DAMAGE as error:
        raise UserError(f"{path} is missing or damaged. Run again to redo it.") from error
    cost = Cost.model_validate_json(files.pop(_COST))
    return {name: pl.read_ipc(io.BytesIO(content)) for name, content in files.items()}, cost
