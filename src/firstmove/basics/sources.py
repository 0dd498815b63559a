"""Digests of the package's own source, so that an edit invalidates whatever it computed."""

import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

from firstmove.basics.files import checksum, digest
from firstmove.basics.locations import PACKAGE, cache_folder

# Every job reads most of the source, and parsing it would take a third of a second.
_IMPORT = re.compile(r"^ *(?:from (\S+) )?import (\([^)]*\)|.*)", re.MULTILINE)


def module_file(module: str) -> Path:
    """Where a module of this package would be."""
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


def modules() -> list[str]:
    """Every module in this package's subpackages."""
    files = (file.relative_to(PACKAGE).with_suffix("") for file in PACKAGE.glob("*/**/*.py"))
    return sorted(".".join(["firstmove", *file.parts]) for file in files)


@cache
def direct_imports(module: str) -> frozenset[str]:
    """The modules of this package that one imports, inside functions too, without running it."""
    named: set[str] = set()
    for package, names in _IMPORT.findall(module_file(module).read_text(encoding="utf-8")):
        words = re.findall(r"[\w.]+", names)
        named.update([package, *(f"{package}.{word}" for word in words)] if package else words)
    return frozenset(
        name for name in named if name.startswith("firstmove.") and module_file(name).is_file()
    )


@cache
def source_digest(*roots: str) -> str:
    """A digest of these modules and of all that they import from this package."""
    reached, waiting = set(roots), list(roots)
    while waiting:
        new = direct_imports(waiting.pop()) - reached
        reached |= new
        waiting.extend(new)
    return digest({module: checksum(module_file(module)) for module in reached})


@cache
def kernel_folder() -> Path:
    """Numba misses edits to a callee in another file, so any edit to a kernel moves them all."""
    kernels = (name for name in modules() if b"firstmove.jit" in module_file(name).read_bytes())
    return cache_folder("kernels", f"numba-{version('numba')}-{source_digest(*kernels)}")
