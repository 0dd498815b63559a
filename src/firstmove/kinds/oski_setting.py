"""What the OSKI kinds share: a word list and the rules."""

import string
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field, model_validator

from firstmove.basics.errors import UserError
from firstmove.basics.fields import BadKeyError, key_name
from firstmove.basics.files import checksum
from firstmove.kinds.base import Experiment, Input
from firstmove.oski import wordlists
from firstmove.oski.rules import MaxWordLength, OskiRules

if TYPE_CHECKING:
    from firstmove.oski.lexicon import Lexicon


class OskiSetting(Experiment):
    lexicon: wordlists.WordListName = Field(
        "sowpods", description="sowpods, twl06, or the path of a file with one word a line."
    )
    skip_names: bool = Field(False, description="Leave out the capitalised words of your lists.")
    max_word_length: MaxWordLength = Field(
        None, description="The longest word known. Leave it out for the whole list."
    )
    rules: OskiRules = Field(OskiRules(), description="Changes to the rules.")

    @model_validator(mode="before")
    @classmethod
    def _rules_are_together(cls, typed: Any) -> Any:
        for key in typed if isinstance(typed, dict) else ():
            if (name := key_name(key)) in OskiRules.model_fields:
                raise BadKeyError(key, f"this goes inside rules, as in rules: {{{name}: ...}}.")
        return typed

    @model_validator(mode="after")
    def _some_word_is_allowed(self) -> Self:
        if self.max_word_length and self.max_word_length < self.rules.min_word_length:
            raise BadKeyError(
                "max_word_length",
                f"it must be at least rules.min_word_length ({self.rules.min_word_length}).",
            )
        return self

    def inputs(self, folder: Path) -> dict[str, Input]:
        return {"lexicon": word_list_input(self.lexicon, folder, "lexicon", self.skip_names)}

    def load_lexicon(self, inputs: Mapping[str, Path]) -> "Lexicon":
        from firstmove.oski.lexicon import Lexicon

        return Lexicon.load(inputs["lexicon"], self.max_word_length, skip_names=self.skip_names)


def word_list_input(name: str, folder: Path, key: str, skip_names: bool) -> Input:
    """The list that a name stands for. A fault in it is laid at `key`."""
    if built_in := wordlists.BUILT_IN.get(name):
        return Input(name, built_in.sha256, None)
    try:
        path = wordlists.own_list(name, folder)
        found, _ = _check_list(path, skip_names, _edition(path))
    except UserError as error:
        raise BadKeyError(key, str(error)) from error
    return found._replace(name=wordlists.portable_name(name))


def alphabet_of(word_list: Input, skip_names: bool) -> frozenset[str]:
    if word_list.path is None:
        return frozenset(string.ascii_uppercase)
    return _check_list(word_list.path, skip_names, _edition(word_list.path))[1]


def _edition(path: Path) -> tuple[int, int]:
    return (status := path.stat()).st_ctime_ns, status.st_size


@lru_cache
def _check_list(path: Path, skip_names: bool, _edition: object) -> tuple[Input, frozenset[str]]:
    """With its letters. It reads a list once for all arms of a sweep."""
    words, warning = wordlists.read_word_list(path, skip_names=skip_names)
    checksums = wordlists.words_checksum(words), checksum(path), wordlists.file_checksums(path)
    return Input(path.name, checksums[0], path, warning, *checksums[1:]), frozenset("".join(words))
