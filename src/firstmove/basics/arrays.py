"""Named arrays in one file, which is mapped into memory and so opens at once."""

import io
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from firstmove.basics.files import write_atomically

_CACHE_LINE = 64
_CHECK_BYTES = 4


def write_arrays(path: Path, arrays: Mapping[str, NDArray[Any]]) -> None:
    """As one record of a .npy file, with a checksum after it."""
    spans = [-(-array.nbytes // _CACHE_LINE) * _CACHE_LINE for array in arrays.values()]
    layout = {
        "names": list(arrays),
        "formats": [(array.dtype, array.shape) for array in arrays.values()],
        "offsets": np.cumsum([0, *spans[:-1]]).tolist(),
    }
    record: Any = np.zeros(1, np.dtype(layout))  # type: ignore[call-overload]
    for name, array in arrays.items():
        record[name][0] = array
    content = io.BytesIO()
    np.save(content, record)
    content.write(zlib.crc32(content.getbuffer()).to_bytes(_CHECK_BYTES))
    write_atomically(path, content.getvalue())


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Empty if the file is missing or damaged."""
    try:
        content = np.memmap(path, mode="r").data
    except (OSError, ValueError):
        return {}
    if zlib.crc32(content[:-_CHECK_BYTES]) != int.from_bytes(content[-_CHECK_BYTES:]):
        return {}
    record: Any = np.asarray(np.load(path, mmap_mode="c"))
    return {name: record[name][0] for name in record.dtype.names}
