"""The decorators for compiled code."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from firstmove.basics.locations import cache_folder
from firstmove.basics.sources import kernel_digest

Array: TypeAlias = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

# The cast to a plain integer inside a kernel. It also keeps a literal from compiling a callee anew.
as_int: Callable[[Any], int] = np.int64  # type: ignore[assignment]
# An unsigned index spares the test for a negative one.
as_index: Callable[[Any], int] = np.uint32  # type: ignore[assignment]

# Without Numba's runtime there is no reference counting, which costs more than most hot loops.
LEAN = {"_nrt": False, "error_model": "numpy"}


def kernel(function: Function) -> Function:
    """Compile a function that allocates no arrays and returns none, and cache it on disk."""
    # Numba reads the folder while decorating. Put it back for the caller's own compiled code.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _cache_folder()
    try:
        compiled = numba.njit(cache=True, **LEAN)(function)
    finally:
        numba.config.CACHE_DIR = theirs
    _make_safe(compiled._cache)
    return cast(Function, compiled)


def _make_safe(kept: Any) -> None:
    """A cache only saves time, so no fault in it may stop a job."""
    load, save = kept.load_overload, kept.save_overload

    def load_or_forget(*arguments: Any) -> Any:
        try:
            return load(*arguments)
        except (EOFError, pickle.UnpicklingError):  # cut short, as by a power cut
            with suppress(OSError):
                kept.flush()
            return None

    def save_in_turn(*arguments: Any) -> None:
        # Two jobs that save different signatures at once can be given the same file.
        with suppress(OSError), FileLock(f"{_cache_folder()}/lock"):
            save(*arguments)

    kept.load_overload, kept.save_overload = load_or_forget, save_in_turn


def inline(function: Function) -> Function:
    """Compile a small function into each kernel that calls it."""
    return cast(Function, numba.njit(forceinline=True, **LEAN)(function))


@cache
def _cache_folder() -> str:
    # Numba misses edits to a callee in another file, so any edit moves the whole cache.
    return str(cache_folder("kernels", kernel_digest()))
