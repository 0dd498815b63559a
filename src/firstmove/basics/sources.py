"""Digests of the package's own source, so that an edit recomputes what used it, and no more."""

import ast
import re
import symtable
from collections.abc import Callable, Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from firstmove.basics.files import checksum, digest
from firstmove.basics.locations import PACKAGE, cache_folder

TELLING = "\n# How its results are told. An edit from here on recomputes nothing.\n"
_NEVER_COMPUTES = re.compile(r"firstmove\.(present|cli|subjects|study\.results)\b")
# Every job reads most of the source, and parsing it all would take a third of a second.
_IMPORT = re.compile(r"^ *(?:from (\S+) )?import (\([^)]*\)|.*)", re.MULTILINE)


class Source(NamedTuple):
    text: str
    imports: frozenset[str]  # the modules of this package, inside functions too


def module_file(module: str) -> Path:
    """Where a module of this package would be."""
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


def modules() -> list[str]:
    """Every module in this package's subpackages."""
    files = (file.relative_to(PACKAGE).with_suffix("") for file in PACKAGE.glob("*/**/*.py"))
    return sorted(".".join(["firstmove", *file.parts]) for file in files)


def _imports_in(text: str) -> frozenset[str]:
    named: set[str] = set()
    for package, names in _IMPORT.findall(text):
        words = re.findall(r"[\w.]+", names)
        named.update([package, *(f"{package}.{word}" for word in words)] if package else words)
    return frozenset(
        name for name in named if name.startswith("firstmove.") and module_file(name).is_file()
    )


@cache
def _whole(module: str) -> Source:
    text = module_file(module).read_text(encoding="utf-8")
    return Source(text, _imports_in(text))


def _globals_used(scope: symtable.SymbolTable) -> set[str]:
    is_function = isinstance(scope, symtable.Function)
    read = (it for it in scope.get_symbols() if it.is_referenced())
    own = {it.get_name() for it in read if it.is_global() or not is_function}
    return own.union(*map(_globals_used, scope.get_children()))


@cache
def computing_part(module: str) -> Source:
    """What stands above the `TELLING` line, without the imports that only the rest uses."""
    text, has_line, _ = _whole(module).text.partition(TELLING)
    if has_line:
        tree, used = ast.parse(text), _globals_used(symtable.symtable(text, module, "exec"))
        for node in tree.body[:]:
            if isinstance(node, ast.Import | ast.ImportFrom):
                node.names = [n for n in node.names if (n.asname or n.name).split(".")[0] in used]
                if not node.names:
                    tree.body.remove(node)
        text = ast.unparse(tree)
    imports = _imports_in(text) if has_line else _whole(module).imports
    if 'with_name("data")' in text:  # such as the strategies that a perfect player follows
        text += "".join(map(checksum, sorted(module_file(module).parent.glob("data/*"))))
    return Source(text, frozenset(it for it in imports if not _NEVER_COMPUTES.match(it)))


def reached(roots: Iterable[str], read: Callable[[str], Source] = computing_part) -> set[str]:
    """These modules, and all that they import from this package."""
    found = {root for root in roots if root.startswith("firstmove.")}
    waiting = list(found)
    while waiting:
        new = read(waiting.pop()).imports - found
        found |= new
        waiting.extend(new)
    return found


@cache
def source_digest(*roots: str) -> str:
    """A digest of what these modules compute with. No edit to presentation changes it."""
    return digest({module: computing_part(module).text for module in reached(roots)})


def whole_source_digest(*roots: str) -> str:
    return digest({module: _whole(module).text for module in reached(roots, _whole)})


@cache
def kernel_folder() -> Path:
    """Numba misses edits to a callee in another file, so any edit to a kernel moves them all."""
    kernels = (
        name
        for name in modules()
        if not _NEVER_COMPUTES.match(name)
        and "firstmove.jit" in _whole(name).text
        and "firstmove.jit" in computing_part(name).text
    )
    return cache_folder("kernels", f"numba-{version('numba')}-{source_digest(*kernels)}")
