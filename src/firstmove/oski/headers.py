"""Finding the column of words in a table that a spreadsheet saved."""

import csv
import itertools
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

TOP_LINES = 20  # a title or a header is among the first so many

WORD_COLUMN = re.compile(
    r"(head)?words?|word ?list|lemmas?|tokens?|terms?|entry|spelling"
    r"|mots?|wort|woord|palabras?|parola",
    re.IGNORECASE,
)
_PLAINLY_WORDS = re.compile(r"words?", re.IGNORECASE)
_OTHER_COLUMN = re.compile(
    r"(count|freq(uency)?|definition|meaning|score|point|length|rank|number|note)s?|id|pos|ply",
    re.IGNORECASE,
)
_HAS_CELLS = re.compile(r"(?!\s*([#%!]|//|; ))\W*\w")  # as opposed to a comment, or a blank


class Header(NamedTuple):
    number: int  # of its line
    delimiter: str
    column: int

    def cells(self, text: str) -> list[str]:
        return _cells(text, self.delimiter)

    def cell(self, text: str) -> str:
        cells = self.cells(text)
        return cells[self.column] if self.column < len(cells) else ""


def _cells(text: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        row = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        return [cell.strip() for cell in row]
    return []


def find_header(texts: Sequence[str]) -> Header | None:
    """The row that names a table's columns, one of them as the words'."""
    top = [(n, text) for n, text in enumerate(texts[:TOP_LINES], 1) if _HAS_CELLS.match(text)]
    for (number, text), delimiter in itertools.product(top, "\t,;|"):
        cells = _cells(text, delimiter)
        named = [n for n, cell in enumerate(cells) if WORD_COLUMN.fullmatch(cell)]
        if not named or len(cells) == 1:
            continue
        column = next((n for n in named if _PLAINLY_WORDS.fullmatch(cells[n])), named[0])
        header = Header(number, delimiter, column)
        # WORD is a word too, so the rest of the row must look like names.
        is_named = all(re.fullmatch(r"(\w+ ?){0,2}", c[:40]) and not c.isdigit() for c in cells)
        is_likely = any(map(_OTHER_COLUMN.fullmatch, cells)) or (is_named and number == top[0][0])
        if is_likely and not _is_amid_rows(header, texts):
            return header
    return None


def _is_amid_rows(header: Header, texts: Sequence[str]) -> bool:
    """Whether the row above it has a word just as the row below does."""
    if not 1 < header.number < len(texts):
        return False
    cells, below = _cells(texts[header.number - 2], header.delimiter), texts[header.number]
    word, later = header.cell(texts[header.number - 2]), header.cell(below)
    is_same_case = (word.islower(), word.isupper()) == (later.islower(), later.isupper())
    return len(cells) > 1 and all(cells) and word.isalpha() and is_same_case
