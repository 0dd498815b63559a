"""A game as people post it."""

import re

from firstmove.basics.errors import UserError
from firstmove.oski.headers import find_header
from firstmove.oski.rules import split_words

_COMMENT_OR_BULLET = re.compile(r"(^|\s)#.*|^\s*[-*•]\s|^```\w*$", re.MULTILINE)
_SCORE = re.compile(r"[(\[]\+?\d[\d.,:+ –-]*[)\]]|(?<!\S)(\+\d+|\d+[-–:]\d+)(?![^\s,;])")
_ARROW = re.compile(r"-+>|=?>|→")
_NUMBER = re.compile(r"^\d+[.):]?")
_LABEL = re.compile(r"^ *\w+( \w+)?:[ \t]+(?=[^\W\d])", re.MULTILINE)  # as in `Player 1: WASP`
_AROUND_WORDS = "\"'“”‘’.:*\ufeff"  # noqa: RUF001


def posted_words(text: str) -> list[str]:
    """The words, without any numbering, labels, scores, bullets, arrows, quotes and # comments.

    Of a table with a column headed `word`, only that column is read.
    """
    if header := find_header(lines := text.split("\n")):
        text = "\n".join(map(header.cell, lines[header.number :]))
    for decoration in (_COMMENT_OR_BULLET, _SCORE, _ARROW, _LABEL):
        text = decoration.sub(" ", text)
    words = []
    for token in split_words(text):
        if word := _NUMBER.sub("", token):
            if not word.strip(_AROUND_WORDS).isalpha():
                raise UserError(
                    f"{token[:40]!r} is not a word. Part the words with commas, spaces or lines."
                )
            words.append(word.strip(_AROUND_WORDS))
    if not words:
        raise UserError("There are no words. Give the opener, then each word: SAW WASP SWAPS")
    return words
