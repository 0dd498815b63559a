"""The word lists that a page may use. It downloads nothing."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from firstmove.basics.errors import UserError
from firstmove.kinds.oski_setting import OskiSetting, word_list_input
from firstmove.oski.retrieve import fetched
from firstmove.oski.wordlists import BUILT_IN
from firstmove.store.results import Result
from firstmove.tables.arms import runs

if TYPE_CHECKING:
    from firstmove.oski.lexicon import Lexicon


NO_NAMES = " without names"


def list_name(lexicon: str, skip_names: bool) -> str:
    return lexicon + NO_NAMES * (skip_names and lexicon not in BUILT_IN)


def word_lists(results: Sequence[Result], study: Path) -> dict[str, Path | None]:
    """The built-in lists, and those of these results that are still in the study's folder.

    One that has not been fetched has no path, and comes last.
    """
    found = {name: fetched(name) for name in BUILT_IN}
    settings = runs(results, OskiSetting)
    used = {
        (it.parameters.lexicon, it.parameters.skip_names, it.arm.stored.inputs["lexicon"])
        for it in settings
    }
    for name, skips, sha256 in used:
        with suppress(ValueError):
            own = word_list_input(name, study, "lexicon", skips)
            if own.path and sha256 in (own.sha256, *own.aliases):
                found[list_name(name, skips)] = own.path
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

    @property
    def skip_names(self) -> bool:
        return self.name.endswith(NO_NAMES)

    def load(self) -> "Lexicon":
        return _load(self, self.path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load(words: Words, _modified: int) -> "Lexicon":
    from firstmove.oski.lexicon import Lexicon  # Numba is slow to import

    return Lexicon.load(words.path, words.longest, skip_names=words.skip_names)
