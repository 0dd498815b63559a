"""Turning a module of LLVM's language into machine code, which is kept in the cache and loaded."""

import ctypes
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from importlib import metadata
from itertools import count
from threading import Lock
from typing import Any

import numpy as np

from firstmove.basics.checkpoints import watcher
from firstmove.basics.files import digest, locked, read_arrays, write_arrays
from firstmove.basics.locations import cache_folder
from firstmove.jit.compile import Array
from firstmove.translation.compiler.module import name_of
from firstmove.translation.compiler.program import SET_UP
from firstmove.translation.compiler.source import DeclinedError
from firstmove.translation.runtime.memory import END, FAILED, HEAD, TOP

CONSTANTS_BYTES = 256 << 20  # for the constant sets and dicts. Only what they use is ever touched
WAIT_SECONDS = 600  # for another job that is compiling the same module
OPTIMISATION = 2  # LLVM's level
MOST_FILES = 300  # in the cache, since every edit to a game makes a new one

_libraries = count()
_llvm_lock = Lock()


def new_memory(size_in_bytes: int) -> Array:
    """A memory of zeros. The system gives it real pages only as they are used."""
    memory = np.zeros(HEAD + size_in_bytes // 8, np.int64)
    memory[TOP] = memory.ctypes.data + 8 * HEAD
    memory[END] = memory.ctypes.data + memory.nbytes
    return memory


@cache
def _llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding


@cache
def _processor() -> tuple[str, str]:
    return _llvm().get_host_cpu_name(), _llvm().get_host_cpu_features().flatten()


def _target() -> Any:
    name, features = _processor()
    target = _llvm().Target.from_triple(_llvm().get_process_triple())
    return target.create_target_machine(
        name, features, opt=OPTIMISATION, reloc="pic", codemodel="small"
    )


@cache
def _linker() -> Any:
    return _llvm().create_lljit_compiler(use_jit_link=True)


def _compiled(text: str) -> bytes:
    """An object file for this processor."""
    llvm, target = _llvm(), _target()
    context = llvm.create_context()  # Numba may be using the global one, in another thread
    module = llvm.parse_assembly(text, context)
    module.triple = target.triple
    module.data_layout = str(target.target_data)
    module.verify()
    if OPTIMISATION:
        options = llvm.create_pipeline_tuning_options(speed_level=OPTIMISATION)
        options.loop_vectorization = options.slp_vectorization = False
        passes = llvm.create_pass_builder(target, options)
        passes.getModulePassManager().run(module, passes)
    code: bytes = target.emit_object(module)
    return code


def _object_file(text: str) -> bytes:
    """The same, from the cache if it is there. The text is all that the code depends on."""
    folder = cache_folder("translations")
    name = digest(text, _processor(), OPTIMISATION, metadata.version("llvmlite"))
    file = folder / f"{name}.npy"
    arrays = read_arrays(file)
    if not arrays:
        watcher().announce("Compiling the rules into machine code.")
        with locked(folder / f"{file.name[0]}.lock", WAIT_SECONDS):
            arrays = read_arrays(file)  # another job may have made it meanwhile
            if not arrays:
                arrays = {"code": np.frombuffer(_compiled(text), np.uint8)}
                with suppress(OSError):
                    by_age = sorted(folder.glob("*.npy"), key=lambda each: each.stat().st_mtime)
                    for old in by_age[:-MOST_FILES]:
                        old.unlink()
                    write_arrays(file, arrays)
    return arrays["code"].tobytes()


class MachineCode:
    """A module that is loaded. Its addresses hold for as long as this object lives."""

    def __init__(self, text: str, entries: list[Callable[..., Any]]) -> None:
        with _llvm_lock:
            library = _llvm().JITLibraryBuilder().add_object_img(_object_file(text))
            for name in (SET_UP, *map(name_of, entries)):
                library.export_symbol(name)
            library.add_current_process()
            self._library = library.link(_linker(), f"translation{next(_libraries)}")
        self._constants = new_memory(CONSTANTS_BYTES)
        if _function(self._library[SET_UP], 0)(self._constants.ctypes.data) == FAILED:
            raise DeclinedError("a constant set or dict that holds such values")

    def address_of(self, entry: Callable[..., Any]) -> int:
        """An entry, as a C function of a memory's address and then its own words."""
        address: int = self._library[name_of(entry)]
        return address

    def call(self, entry: Callable[..., Any], memory: Array, *words: int) -> int:
        """What an entry gives, or FAILED."""
        result: int = _function(self.address_of(entry), len(words))(memory.ctypes.data, *words)
        return result


@lru_cache(maxsize=256)
def _function(address: int, arguments: int) -> Any:
    """It keeps Python's lock while it runs, since a module has only one `state`."""
    return ctypes.PYFUNCTYPE(ctypes.c_int64, *[ctypes.c_int64] * (1 + arguments))(address)
