"""Word lists: the built-in ones, and reading a user's own."""

import os
from pathlib import Path, PurePath
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field, PlainSerializer

from firstmove.basics.errors import UserError
from firstmove.basics.text import read_text
from firstmove.oski.rules import is_opener

MAX_LETTERS = 64


class BuiltInList(NamedTuple):
    file_name: str
    sha256: str


BUILT_IN = {
    "sowpods": BuiltInList(
        "sowpods.txt", "5a855b21aa2bef5b98be71c719668337b3ceeaa6cb1cc08efab2a8ff0759a38f"
    ),
    "twl06": BuiltInList(
        "twl.txt", "ea06931e05aa0c57384ab8fa74528954004d65c34fd65fe55559cd4b7dd7f517"
    ),
}


def _standard_name(typed: str) -> str:
    return typed.lower() if typed.lower() in BUILT_IN else typed


def portable_name(name: str) -> str:
    """A list's name as results record it: with nothing about the machine it was on."""
    return PurePath(name).name if PurePath(name).is_absolute() or name.startswith("~") else name


WordListName = Annotated[
    str,
    Field(min_length=1),
    AfterValidator(_standard_name),
    PlainSerializer(portable_name, when_used="json"),
]


def own_list(name: str, folder: Path) -> Path:
    """The file that a user means by a name that is not built in."""
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises on an unknown ~user)
    if not path.is_file():
        raise UserError(
            f"there is no word list at {path}. "
            f"Give {' or '.join(BUILT_IN)}, or the path of a file with one word a line."
        )
    return path.absolute()


class WordList(NamedTuple):
    words: list[str]  # upper case, sorted, each once
    warning: str | None


def read_word_list(path: Path) -> WordList:
    """The words in a file of one word a line. Blank lines and # comments don't count."""
    words, skipped = set(), []
    for number, raw in enumerate(read_text(path).split("\n"), 1):
        line = raw.strip()
        if (word := line.strip('"').upper()).isalpha():
            words.add(word)
        elif line and not line.startswith("#"):
            skipped.append((number, line))
    warning = None
    if skipped:
        number, line = skipped[0]
        example = f"line {number}, '{line[:40]}'"
        if len(skipped) > len(words):
            raise UserError(
                f"{path}: most lines are not a single word, such as {example}. "
                "Give one word a line, with nothing beside it."
            )
        warning = (
            f"{path}: skipped lines that are not a single word of letters: "
            f"{len(skipped):,}, starting with {example}."
        )
    if len(letters := set("".join(words))) > MAX_LETTERS:
        raise UserError(f"{path} uses {len(letters)} letters; the limit is {MAX_LETTERS}.")
    if not any(map(is_opener, words)):
        raise UserError(f"{path} has no word of three different letters, so no game can start.")
    return WordList(sorted(words), warning)
