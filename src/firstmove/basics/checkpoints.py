"""How a long search says where it is, and keeps its state, whoever runs it."""

import shutil
import time
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from firstmove.basics.files import replacing

REPORT_SECONDS = 1.0
SAVE_SECONDS = 15.0
SAVING_SHARE = 0.05  # of the time, at most, since a large table is slow to save


@dataclass
class Watcher:
    """What a search tells its progress to, and saves its state with. With no folder, none is."""

    on_progress: Callable[[str], object] | None = None
    folder: Path | None = None
    _reported: float = field(default_factory=time.monotonic)
    _next_save: float = field(default_factory=lambda: time.monotonic() + SAVE_SECONDS)

    def report(self, progress: Callable[[], str]) -> None:
        """Pass on a line of progress now and then. A search may call this as often as is handy."""
        if self.on_progress and time.monotonic() - self._reported >= REPORT_SECONDS:
            self._reported = time.monotonic()
            self.on_progress(progress())

    def announce(self, step: str) -> None:
        """Say at once that a new step has begun, so that the last one's line does not stay up."""
        if self.on_progress:
            self._reported = time.monotonic()
            self.on_progress(step)

    @property
    def wants_a_save(self) -> bool:
        """Whether it is time for the search to save its state."""
        return self.folder is not None and time.monotonic() >= self._next_save

    def save(self, name: str, arrays: Mapping[str, Any]) -> None:
        assert self.folder
        began = time.monotonic()
        # Not `write_arrays`, which would hold several copies of a large table.
        with replacing(self.folder / f"{name}.npz") as file:
            np.savez(file, **arrays)
        now = time.monotonic()
        self._next_save = now + max(SAVE_SECONDS, (now - began) / SAVING_SHARE)

    def load(self, name: str) -> dict[str, NDArray[Any]]:
        """The arrays saved under this name; or none, if nothing whole was saved."""
        if self.folder is None:
            return {}
        try:
            with (self.folder / f"{name}.npz").open("rb") as file, np.load(file) as saved:
                return dict(saved)
        except (OSError, ValueError, EOFError, zipfile.BadZipFile):
            return {}


_current: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def watcher() -> Watcher:
    """The watcher that `watched` has set up, or else one that does nothing."""
    return _current.get() or Watcher()


@contextmanager
def watched(on_progress: Callable[[str], object], folder: Path | None = None) -> Iterator[None]:
    """Have the searches inside this block report their progress, and save their state in a folder.

    The folder must be one computation's own, since what is in it is trusted. It is removed once
    that has finished.
    """
    token = _current.set(Watcher(on_progress, folder))
    try:
        yield
    finally:
        _current.reset(token)
    if folder:
        shutil.rmtree(folder, ignore_errors=True)
