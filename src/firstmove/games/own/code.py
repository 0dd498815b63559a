"""A user's files: when they may run, what they import, and where a fault in them lies.

Only a config, a command line or a program admits a file. All else, such as a stored result, knows
code by its digest, and so can reach nothing that this process has not admitted.
"""

import ast
import builtins
import hashlib
import importlib.util
import inspect
import json
import sys
import sysconfig
import traceback
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from pydantic import Field

from firstmove.basics.errors import UserError, suggest
from firstmove.basics.fields import BadKeyError, Model
from firstmove.basics.locations import PACKAGE

MAX_BYTES = 4_000_000
_LIBRARIES = (str(PACKAGE), *map(sysconfig.get_path, ("stdlib", "purelib")), "<frozen", "<string>")


class CodeError(UserError):
    """A mistake in a user's code. Its message starts with the file and the line."""


class Folder:
    """Python files as they were when first read, so that what runs is what was digested.

    Their imports of each other are served from here: two studies may each have a helpers.py.
    """

    def __init__(self, path: Path) -> None:
        self.path, self._texts = path, dict[Path, str]()

    def _file(self, module: str) -> Path | None:
        if (parts := module.split("."))[0] in (*sys.stdlib_module_names, "firstmove", ""):
            return None
        files = (
            self.path.joinpath(*parts).with_suffix(".py"),
            self.path.joinpath(*parts, "__init__.py"),
        )
        return next(filter(Path.is_file, files), None)

    def _tree(self, file: Path) -> ast.Module:
        try:
            if file not in self._texts:
                if file.stat().st_size > MAX_BYTES:
                    raise CodeError(f"{file.name} is over {MAX_BYTES:,} bytes, which is the limit.")
                self._texts[file] = importlib.util.decode_source(file.read_bytes())
            return ast.parse(self._texts[file], str(file))
        except (SyntaxError, UnicodeError) as error:
            if not (line := getattr(error, "lineno", None)):
                raise CodeError(
                    f"{file.name}: this is not Python text. Save it as UTF-8."
                ) from error
            raise CodeError(f"{file.name}, line {line}: {getattr(error, 'msg', error)}.") from error

    def _named(self, file: Path, module: str, level: int, names: Any) -> list[str]:
        """Every module that an import could mean, with the packages that hold it."""
        within = file.relative_to(self.path).parts[:-level] if level else ()
        parts = [*within, *filter(None, module.split("."))]
        found = [parts[:n] for n in range(1, len(parts) + 1)] + [[*parts, it] for it in names]
        return list(map(".".join, found))

    def digest(self, file: Path) -> str:
        """Of a file, and of every neighbour that it imports."""
        found = [file]
        for each in found:
            for node in ast.walk(self._tree(each)):
                named: list[str] = []
                if isinstance(node, ast.Import):
                    named = [m for it in node.names for m in self._named(each, it.name, 0, ())]
                elif isinstance(node, ast.ImportFrom):
                    names = (it.name for it in node.names)
                    named = self._named(each, node.module or "", node.level, names)
                found += {it for it in map(self._file, named) if it and it not in found}
        texts = sorted((it.relative_to(self.path).as_posix(), self._texts[it]) for it in found)
        return hashlib.sha256(json.dumps(texts).encode()).hexdigest()

    def load(self, file: Path) -> ModuleType:
        """Once for each text, so that a bot that imports a game gets the very same classes."""
        name = f"own_{uuid.uuid5(uuid.NAMESPACE_URL, f'{file} {self.digest(file)}').hex}"
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            own = vars(builtins) | {"__import__": self._importer(file)}
            vars(module).update(__file__=str(file), __builtins__=own)
            try:
                exec(compile(self._tree(file), file, "exec"), vars(module))
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]

    def _importer(self, file: Path) -> Any:
        @cache
        def neighbour(name: str, names: tuple[str, ...], level: int) -> ModuleType | None:
            named = self._named(file, name, level, names)
            files = {it: own for it in named if (own := self._file(it)) and own != file}
            if not files:
                return None
            modules = {"": ModuleType("")}
            for it in named[: len(named) - len(names)] + [it for it in named if it in files]:
                modules[it] = self.load(files[it]) if it in files else ModuleType(it)
                package, _, last = it.rpartition(".")
                vars(modules[package]).setdefault(last, modules[it])
            return modules[named[-1].rpartition(".")[0] if names else named[0]]

        def do(
            name: str, scope: Any = None, inner: Any = None, names: Any = (), level: int = 0
        ) -> Any:
            return neighbour(name, tuple(names or ()), level) or __import__(
                name, scope, inner, names, level
            )

        return do


class Code(NamedTuple):
    name: str  # with no folder of this machine's
    digest: str
    path: Path | None = None
    folder: Folder | None = None
    given: Any = None  # in place of a file: a class, a game or a function from a program

    def load(self) -> Any:
        if not self.folder or not self.path:
            return self.given
        try:
            return self.folder.load(self.path)
        except (Exception, SystemExit) as error:
            raise CodeError(raised(error, self.name)) from error


_admitted: dict[str, Code] = {}
_base: ContextVar[Path | None] = ContextVar("base", default=None)


@contextmanager
def allowing(folder: Path) -> Iterator[None]:
    """While a user's own words are read, the files that they name may run."""
    token = _base.set(folder)
    try:
        yield
    finally:
        _base.reset(token)


def is_allowed() -> bool:
    return _base.get() is not None


def check_allowed(key: str) -> Path:
    if (folder := _base.get()) is None:
        message = "no code runs from here. Name it in your config, a command or a program."
        raise BadKeyError(key, message)
    return folder


def admit(typed: object) -> Code:
    """The file that a user has named. It is read, and not yet run."""
    folder = check_allowed("file")
    if str(typed) in _admitted:
        return _admitted[str(typed)]
    if not isinstance(typed, str) or not typed.lower().endswith(".py"):
        raise BadKeyError("file", f"give a Python file, such as nim.py, not {typed!r}.")
    named = Path(typed).expanduser()
    if not (path := (folder / named).resolve()).is_file():
        beside = [file.name for file in sorted(path.parent.glob("*.py"))]
        advice = suggest(path.name, beside) if beside else ""
        raise BadKeyError("file", f"there is no file {folder / named}. {advice}".strip())
    home = Folder(path.parent)
    name = path.name if named.is_absolute() else named.as_posix()
    code = Code(name, home.digest(path), path, home)
    _admitted[code.digest] = code
    return code


def given(thing: object) -> str:
    """What stands for a program's own object where a file's name would.

    It is new each time, since nothing tells whether what the object relies on has changed.
    """
    name = getattr(thing, "__name__", type(thing).__name__)
    code = Code(f"<{name}>", uuid.uuid4().hex, given=thing)
    _admitted[code.digest] = code
    return code.digest


def is_code(typed: object) -> bool:
    """Whether a name stands for code."""
    return isinstance(typed, str) and (typed.lower().endswith(".py") or typed in _admitted)


class Coded(Model):
    """A game or a player that is a user's code."""

    file: str
    source: str = Field(
        description="The digest of its file, and of the neighbours that it imports."
    )
    settings: dict[str, Any] = {}  # noqa: RUF012

    def __hash__(self) -> int:
        return hash((self.source, json.dumps(self.settings, sort_keys=True)))

    @property
    def is_at_hand(self) -> bool:
        return self.source in _admitted

    @property
    def code(self) -> Code:
        if not self.is_at_hand:
            raise UserError(
                f"This needs {self.file} as it was, and it has changed or is not named here. "
                "Run the config that names it."
            )
        return _admitted[self.source]

    @property
    def path(self) -> Path | None:
        return self.code.path

    def admit(self, path: Path | None) -> None:
        """In a job, whose plan has its file from the user's config."""
        with allowing(Path()):
            admit(str(path))

    def as_typed(self) -> dict[str, Any]:
        """As a config would have it."""
        own = self.model_dump(mode="json", exclude_defaults=True, exclude={"source", "settings"})
        return {"file": own.pop("file"), **own, **self.settings}


def place_of(function: Any) -> str:
    """The file and line where it is defined."""
    if code := getattr(inspect.unwrap(function), "__code__", None):
        return f"{Path(code.co_filename).name}, line {code.co_firstlineno}"
    return repr(function)


def raised(error: BaseException, otherwise: str) -> str:
    """An exception, at the last line of the user's that it passed through."""
    if isinstance(error, CodeError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [it for it in frames if not it.filename.startswith(_LIBRARIES)]
    place = f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else otherwise
    said = " ".join(str(error).split())[:300].rstrip(".")
    return f"{place}: {type(error).__name__}{f': {said}' * bool(said)}."
