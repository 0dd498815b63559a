"""A game as people post it."""

import re

from firstmove.basics.errors import UserError
from firstmove.oski.rules import split_words

_COMMENT_OR_BULLET = re.compile(r"^\s*(#.*|[-*•]\s)", re.MULTILINE)
_NUMBER = re.compile(r"^(\d+[.):]?|\(\d+\))")
_AROUND_WORDS = "\"'“”‘’.\ufeff"  # noqa: RUF001


def posted_words(text: str) -> list[str]:
    """The words, without any numbering, scores in brackets, bullets, quotes and # comments."""
    words = []
    for token in split_words(_COMMENT_OR_BULLET.sub("", text)):
        if word := _NUMBER.sub("", token):
            if not word.strip(_AROUND_WORDS).isalpha():
                raise UserError(
                    f"{token[:40]!r} is not a word. Part the words with commas, spaces or lines."
                )
            words.append(word.strip(_AROUND_WORDS))
    if not words:
        raise UserError("There are no words. Give the opener, then each word: SAW WASP SWAPS")
    return words
