"""The word lists that a page may use. It downloads nothing."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from firstmove.basics.errors import UserError
from firstmove.basics.files import checksum
from firstmove.kinds.oski_setting import OskiSetting
from firstmove.oski.retrieve import fetched
from firstmove.oski.wordlists import BUILT_IN
from firstmove.store.results import Result
from firstmove.tables.arms import runs

if TYPE_CHECKING:
    from firstmove.oski.lexicon import Lexicon


def word_lists(results: Sequence[Result], study: Path) -> dict[str, Path | None]:
    """The built-in lists, and those of these results that are still in the study's folder.

    One that has not been fetched has no path, and comes last.
    """
    found = {name: fetched(name) for name in BUILT_IN}
    settings = runs(results, OskiSetting)
    for name, sha256 in {(r.parameters.lexicon, r.arm.stored.inputs["lexicon"]) for r in settings}:
        if name not in BUILT_IN and (study / name).is_file() and checksum(study / name) == sha256:
            found[name] = study / name
    return dict(
        sorted(found.items(), key=lambda item: (item[1] is None, item[0] not in BUILT_IN, item[0]))
    )


class Words(NamedTuple):
    name: str
    path: Path
    longest: int | None = None

    @classmethod
    def named(cls, name: str, lists: Mapping[str, Path | None], longest: int | None = None) -> Self:
        """One of `word_lists`. If it is not there, the error says how to get it."""
        if path := lists.get(name):
            return cls(name, path, longest)
        if name in BUILT_IN:
            raise UserError(
                f"This needs the word list {name}, which has not been fetched. "
                "Run this, then reload the page: firstmove oski fetch"
            )
        raise UserError(f"This needs the word list {name}, unchanged, beside the results folder.")

    def load(self) -> "Lexicon":
        return _load(self, self.path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load(words: Words, _modified: int) -> "Lexicon":
    from firstmove.oski.lexicon import Lexicon  # Numba is slow to import

    return Lexicon.load(words.path, words.longest)
