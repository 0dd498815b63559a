"""A short name for a set of results, by which a page can show them again after others arrive."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from firstmove.basics.errors import UserError
from firstmove.basics.files import digest, write_atomically
from firstmove.basics.locations import cache_folder
from firstmove.study.results import Result, Results, remembered


@remembered
def snapshot_name(results: Sequence[Result]) -> str:
    """The same on any machine. What it stands for is noted in this one's cache."""
    versions = {result.name: result.version for result in results}
    name = digest(sorted(versions.items()))[:10]
    with suppress(UserError, OSError):
        write_atomically(cache_folder("snapshots") / name, json.dumps(versions))
    return name


@lru_cache(maxsize=4)
def snapshot(folder: Path, name: str, _stamp: object) -> list[Result] | None:
    """None if it was never seen here, or some of it is gone."""
    with suppress(UserError, OSError, ValueError):
        if re.fullmatch("[0-9a-f]{10}", name):
            versions = json.loads((cache_folder("snapshots") / name).read_bytes())
            found = [Results(folder).intact(*it) for it in versions.items()]
            return list(filter(None, found)) if all(found) else None
    return None
