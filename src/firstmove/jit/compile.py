"""The decorators for compiled code."""

from collections.abc import Callable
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
    # Two jobs that save different signatures at once can be given the same file. So, take turns.
    save = compiled._cache.save_overload

    def save_in_turn(*arguments: Any) -> None:
        with FileLock(f"{_cache_folder()}/lock"):
            save(*arguments)

    compiled._cache.save_overload = save_in_turn
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compile a small function into each kernel that calls it."""
    return cast(Function, numba.njit(forceinline=True, **LEAN)(function))


@cache
def _cache_folder() -> str:
    # Numba misses edits to a callee in another file, so any edit moves the whole cache.
    return str(cache_folder("kernels", kernel_digest()))
