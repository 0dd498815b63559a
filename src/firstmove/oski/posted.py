"""Games as people post them.

A game is its opener and then each word, parted by spaces, commas or lines. A word may say where
its letter went: WASP:P5. Numbering, scores, bullets, labels and # comments are left out.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from firstmove.basics.errors import UserError
from firstmove.basics.text import counted
from firstmove.oski.listings import find_header
from firstmove.oski.rules import OPENER_LENGTH, is_opener, split_words

FORM = "Part the words with commas, spaces or lines, as in SAW WASP SWAPS, or SAW WASP:P5."

_PLACED = re.compile(r"([^\W\d_]+):([^\W\d_]|\?)(\d{1,2})")
_PLACED_IN_WORDS = re.compile(r",?[ \t]+\(?([^\W\d_]) on (\d{1,2})\b\)?")
_DECORATIONS = (
    r"(?<!\S)#\d+[.):]?(?!\w)",  # numbering, which is no comment
    r"(^|[ \t])#.*|^[ \t]*[-*•][ \t]|^```\w*$",
    r"[(\[]\+?\d[\d.,:+ –-]*(pts?|points?)?\.?[)\]]|\+?\d+ ?pts?\b",
    r"(?<!\S)(\+\d+|\d+[-–:]\d+|\d+(st|nd|rd|th)[.:]?)(?![^\s,;])",
    r"-+>|=?>|→",
)
_NUMBER = re.compile(r"^\d+[.):]?")
_LABEL = re.compile(r"\s*(?:\d+[.)] *)?(\w+(?: +\w+)?) *:(?=\s|$)")  # as in `Player 1: WASP`
_TABLE_RULE = re.compile(r"[\s|:+]*-[-\s|:+]*")
_AROUND_WORDS = "\"'“”‘’.:*\ufeff"  # noqa: RUF001


class SeveralGamesError(UserError):
    """One game was wanted."""


def parts(play: str) -> tuple[str, str | None, int | None]:
    """Of WASP or WASP:P5: the word, and any letter and cell, counting from 0."""
    if not (placed := _PLACED.fullmatch(play)):
        return play, None, None
    return placed[1], placed[2].strip("?") or None, int(placed[3]) - 1


def posted_words(text: str) -> list[str]:
    """Words that need not be a game, without their cells."""
    return [parts(play)[0] for game in posted_games(text) for play in game]


def posted_game(text: str) -> list[str]:
    """The plays of the one game in a text."""
    if len(games := posted_games(text)) > 1:
        openers = ", ".join(game[0] for game in games[:5])
        raise SeveralGamesError(
            f"There are {counted(len(games), 'games')} here, opening with {openers}. Give one "
            "at a time; "
            "or if they are one game, put it on one line."
        )
    return games[0]


def posted_games(text: str) -> list[list[str]]:
    """There are several if every line, or every paragraph, starts as a game does."""
    lines = _plays_by_line(_without_table(unicodedata.normalize("NFC", text).split("\n")))
    if not any(lines):
        raise UserError("There are no words. Give the opener, then each word: SAW WASP SWAPS")
    paragraphs = "\n".join(map(" ".join, lines)).split("\n\n")
    for pieces in lines, [paragraph.split() for paragraph in paragraphs]:
        games = list(filter(None, pieces))
        if all(len(game) > 1 and _could_be_played(game[:2]) for game in games):
            return games
    return [[play for line in lines for play in line]]


def _without_table(lines: list[str]) -> list[str]:
    """A table with a column `word` as lines of plays, with its `letter`, `cell` and `game`."""
    rows = [line for line in lines if not _TABLE_RULE.fullmatch(line)]
    if not (header := find_header([re.sub(r"(?<=\|) *# *(?=\|)", "ply", row) for row in rows])):
        return lines
    names = [name.lower() for name in header.cells(rows[header.number - 1])]
    if names.count(names[header.column]) > 1:
        raise UserError(f"Two columns are headed {names[header.column]!r}. Give one.")
    games: dict[str, list[str]] = {}
    for row in rows[header.number :]:
        named, play = dict(zip(names, header.cells(row), strict=False)), header.cell(row)
        if (cell := named.get("cell", "")).isdecimal():
            play += f":{named.get('letter') or '?'}{cell}"
        elif _PLACED_IN_WORDS.fullmatch(placing := f" {named.get('letter')}"):
            play += placing
        games.setdefault(named.get("game", ""), []).append(play)
    return [line for plays in games.values() for line in (*filter(None, plays), "")]


def _plays_by_line(lines: Sequence[str]) -> list[list[str]]:
    text = _PLACED_IN_WORDS.sub(r":\1\2", "\n".join(lines))
    for decoration in _DECORATIONS:
        text = re.sub(decoration, " ", text, flags=re.MULTILINE | re.IGNORECASE)
    labelled = [(_LABEL.match(line), line) for line in text.upper().split("\n")]
    labels = Counter(label[1] for label, _ in labelled if label)
    found = [_plays(line[label.end() :] if label else line) for label, line in labelled]
    are_turns = 1 < labels.total() == sum(map(len, found)) == sum(map(bool, found))
    before: list[str] = []
    for (label, _), plays in zip(labelled, found, strict=True):
        if label and labels[label[1]] == 1 and not are_turns:
            plays[:0] = _words_in_label(label[1], before, plays[:1])
        before += plays
    return found


def _words_in_label(label: str, before: list[str], after: list[str]) -> list[str]:
    """`NEB: BEEN` starts with a word, and `ANN: NEB` with a name. If it may be either, it asks."""
    words = _NUMBER.sub("", label).split()
    if not all(map(str.isalpha, words)) or not _could_be_played([*before, *words, *after]):
        return []
    if words and after and _could_be_played([*before, *after]):
        raise UserError(
            f"'{label}:' may be a word of the game or a label. Remove the colon, or the label."
        )
    return words


def _could_be_played(plays: Sequence[str]) -> bool:
    """With any word list: whether an opener and one more letter a ply could spell these."""
    letters: Counter[str] = Counter()
    for ply, play in enumerate(plays):
        letters |= Counter(parts(play)[0])
        if letters.total() > OPENER_LENGTH + ply:
            return False
    return bool(plays) and is_opener(parts(plays[0])[0])


def _plays(line: str) -> list[str]:
    plays = []
    for token in split_words(line):
        if typed := _NUMBER.sub("", token):
            if not parts(play := typed.strip(_AROUND_WORDS))[0].isalpha():
                table = " In a table, head the column of words `word`." * ("|" in token)
                raise UserError(f"{token[:40]!r} is not a word. {FORM}{table}")
            plays.append(play)
    return plays
