"""A user's files: when they may run, what they are known by, and where a fault in them lies.

Only a config, a command line or a program admits a file. All else, such as a stored result, knows
code by its digest, and so can reach nothing that this process has not admitted.
"""

import ast
import hashlib
import inspect
import json
import os
import traceback
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from firstmove.basics.checkpoints import watcher
from firstmove.basics.errors import UserError, suggest
from firstmove.basics.fields import BadKeyError, Model
from firstmove.games.own.program import CodeError as CodeError
from firstmove.games.own.program import Program
from firstmove.games.own.reading import Files, changed, is_library

Learnt = TypeVar("Learnt")


@dataclass(frozen=True, eq=False)
class Code:
    """A user's file with all that it reads; or a class, a game or a function from a program."""

    name: str  # with no folder of this machine's
    digest: str
    path: Path | None = None
    program: Program | None = None
    files: Files = field(default_factory=dict)  # those that the digest covers
    given: Any = None  # in place of a file

    def load(self) -> Any:
        """The file's module, or the object that was handed over."""
        if not self.program or not self.path:
            return self.given
        try:
            return self.program.load(self.path)
        except (Exception, SystemExit) as error:
            raise CodeError(raised(error, self.name)) from error

    def in_place(self) -> AbstractContextManager[None]:
        """A context in which its modules can be found by name, as reading annotations needs."""
        return self.program.in_place() if self.program else nullcontext()

    def read_in_play(self) -> Files:
        """The files that it has read so far and that its digest does not cover.

        Whatever is kept of its work keeps these too, and holds only while they are unchanged.
        """
        read = self.program.read_by(self.files) if self.program else {}
        return {file: state for file, state in read.items() if self.files.get(file, "") != state}

    def count_as_read(self, files: Files) -> None:
        """Note the files behind something that was taken from a cache, as if it had read them."""
        if self.program:
            for file in files:
                self.program.note(Path(file), [str(self.path)])

    def is_current(self) -> bool:
        """Whether every file that it has read is as it was."""
        return not changed(self.files | self.read_in_play())


_admitted: dict[str, Code] = {}  # files by their name and digest, and other code by its digest
_programs: dict[Path, Program] = {}  # by folder, as the latest reading of a user's words has them
_lone_programs: dict[Path, Program] = {}  # by the one file that each has loaded
_base: ContextVar[Path | None] = ContextVar("base", default=None)


@contextmanager
def allowing(folder: Path) -> Iterator[None]:
    """While a user's own words are read, the files that they name may run, and run afresh."""
    if not is_allowed():
        _programs.clear()
        _lone_programs.clear()
    token = _base.set(folder)
    try:
        yield
    finally:
        _base.reset(token)


def is_allowed() -> bool:
    """Whether a user's own words are being read, so that code may run."""
    return _base.get() is not None


def check_allowed(key: str) -> Path:
    """The folder that files are named from. If no code may run now, blame this key."""
    folder = _base.get()
    if folder is None:
        message = "no code runs from here. Name it in your config, a command or a program."
        raise BadKeyError(key, message)
    return folder


def admit(typed: object, try_out: Callable[[Code], Learnt]) -> tuple[Code, Learnt]:
    """The code that a user has named, and what `try_out` learnt of it.

    Its digest covers every file that it read meanwhile.
    """
    folder = check_allowed("file")
    known = _admitted.get(str(typed))
    if known:
        return known, try_out(known)
    if not isinstance(typed, str) or not typed.lower().endswith(".py"):
        raise BadKeyError("file", f"give a Python file, such as nim.py, not {typed!r}.")
    named = Path(typed).expanduser()
    path = (folder / named).resolve()
    if not path.is_file():
        beside = [file.name for file in sorted(path.parent.glob("*.py"))]
        advice = suggest(path.name, beside) if beside else ""
        raise BadKeyError("file", f"there is no file {folder / named}. {advice}".strip())
    name = path.name if named.is_absolute() else named.as_posix()
    watcher().announce(f"Loading {name}, and checking it.")
    program = _lone_program(path)
    learnt = try_out(Code(name, "", path, program))
    program.read_ahead()
    return _enter(name, _digest(program), path, dict(program.files)), learnt


def _shared_program(folder: Path) -> Program:
    """The program that all the files of a folder run in, so that they share their classes."""
    if folder not in _programs:
        _programs[folder] = Program(folder)
    return _programs[folder]


def _lone_program(file: Path) -> Program:
    """A program to try a file in. It has read nothing for another, which would blur the digest."""
    for program in _shared_program(file.parent), _lone_programs.get(file):
        if program and program.is_untouched_but_for(file):
            return program
    _lone_programs[file] = Program(file.parent)
    return _lone_programs[file]


def _digest(program: Program) -> str:
    """A digest of each module's text, whatever its line endings, and each other file's bytes."""
    contents = sorted(
        (Path(os.path.relpath(file, program.folder)).as_posix(), program.texts.get(file, state))
        for file, state in program.files.items()
        if state
    )
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()


def _enter(name: str, digest: str, path: Path, files: Files) -> Code:
    """Put a file among the admitted code, unless it is there already."""
    code = Code(name, digest, path, _shared_program(path.parent), files)
    key = f"{name}:{digest}"
    known = _admitted.get(key)
    if known and known.path == path and known.program == code.program:
        return known
    _admitted[key] = code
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
    source: str = Field(description="The digest of its file, and of all that it imports or opens.")
    settings: dict[str, Any] = {}  # noqa: RUF012

    def __hash__(self) -> int:
        return hash((self.source, json.dumps(self.settings, sort_keys=True)))

    def _admitted_code(self) -> Code | None:
        return _admitted.get(f"{self.file}:{self.source}") or _admitted.get(self.source)

    @property
    def is_at_hand(self) -> bool:
        """Whether this process has admitted its code, and so may run it."""
        return self._admitted_code() is not None

    @property
    def code(self) -> Code:
        """Its code, or a `UserError` if that is not at hand."""
        code = self._admitted_code()
        if not code:
            raise UserError(
                f"This needs {self.file} as it was, and it has changed or is not named here. "
                "Run the config that names it."
            )
        return code

    @property
    def path(self) -> Path | None:
        return self.code.path

    def may_follow_the_hash_seed(self) -> bool:
        """Whether its files make sets, which it may go through in Python's own order."""
        program = self.code.program
        if not program:
            return False
        modules = (
            file for file, state in self.code.files.items() if state and file.endswith(".py")
        )
        return any(_makes_sets(program.text_of(file)) for file in modules)

    def behaviour(self) -> str:
        """A digest of what it is seen to do, which can tell of a change that no file shows."""
        return ""

    def admit(self, path: Path | None, files: Files) -> None:
        """Admit its code in a job, whose plan has these files from the user's config."""
        edited = changed(files)
        if edited:
            raise UserError(f"{edited[0]} changed during the run. Run again.")
        assert path
        _enter(self.file, self.source, path, files)

    def as_typed(self) -> dict[str, Any]:
        """Its keys and values, as a config would have them."""
        own = self.model_dump(mode="json", exclude_defaults=True, exclude={"source", "settings"})
        return {"file": own.pop("file"), **own, **self.settings}


def _makes_sets(text: str) -> bool:
    """Whether some Python source writes a set, or names `set` or `frozenset`."""
    try:
        nodes = ast.walk(ast.parse(text))
    except SyntaxError:  # a neighbour that has never run
        return False
    return any(
        isinstance(node, ast.Set | ast.SetComp) or getattr(node, "id", "") in ("set", "frozenset")
        for node in nodes
    )


def place_of(function: Any) -> str:
    """The file and line where a function is defined."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code:
        return f"{Path(code.co_filename).name}, line {code.co_firstlineno}"
    return repr(function)


def raised(error: BaseException, otherwise: str) -> str:
    """An exception in words, at the last line of the user's that it passed, or at `otherwise`."""
    if isinstance(error, CodeError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not is_library(frame.filename)]
    place = f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else otherwise
    said = " ".join(str(error).split())[:300].rstrip(".")
    kind = type(error).__name__
    return f"{place}: {kind}: {said}." if said else f"{place}: {kind}."
