"""Digests, and writes that are whole or absent."""

import errno
import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

SCRATCH = ".partial"  # how the name of a file or folder ends, until it is whole


_NO_LOCKS = errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL, 524  # Cray


def digest(*values: object) -> str:
    """A short name for any JSON values, the same on every machine."""
    text = json.dumps(values, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def checksum(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def scratch_name(path: Path) -> Path:
    """A hidden, unused name beside `path`, from which a rename is atomic."""
    return path.with_name(f".{path.name[:50]}.{uuid.uuid4().hex[:8]}{SCRATCH}")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Replace a file in one step, so that a crash leaves the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = scratch_name(path)
    try:
        with scratch.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        scratch.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes | str) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def locked(path: Path, seconds: float) -> Iterator[None]:
    """Hold the system's lock, which goes with the process, or raise a `TimeoutError`.

    On a file system that has no locks, this goes on without: a marker file would outlive a kill.
    """
    from filelock import FileLock  # slow to import

    with ExitStack() as held:
        try:
            held.enter_context(FileLock(path, seconds, thread_local=False, fallback_to_soft=False))
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        yield
