"""The OSKI games that are kept in full: a sample, and the best game for each of several reasons."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from firstmove.kinds.base import Table, Tables, frame
from firstmove.oski import hexagon
from firstmove.oski.rules import OPENER_LENGTH, PASS, OskiRules
from firstmove.oski.scoring import margins_at, scores_at

if TYPE_CHECKING:
    from firstmove.oski.lexicon import Lexicon
    from firstmove.oski.selfplay import Games

SAMPLE = "sample"
TABLES = {
    "records": Table("The games kept in full, and why each was kept.", "record"),
    "plays": Table("Every play of those games.", "record"),
}


def _merits(lengths: Any, plays: int) -> Iterator[tuple[str, Any]]:
    """Each reason to keep a game, with every game's merit for it. Only a positive merit counts."""
    lead, halftime_lead = margins_at("final", lengths), margins_at("halftime", lengths, plays)
    yield "largest upset (win for first)", lead
    yield "largest win for second", -lead
    yield "largest comeback after halftime", -halftime_lead * np.sign(lead)
    yield "highest score", scores_at("final", lengths).max(axis=1)
    yield "longest word", lengths.max(axis=1)
    for ply, played in enumerate(lengths.T, 1):
        # The first chance of a length is when the board has just that many letters.
        yield (
            f"{OPENER_LENGTH + ply}-letter word at the first chance",
            played == OPENER_LENGTH + ply,
        )
    for margin in np.unique(lead).tolist():
        yield f"margin {margin:+}", lead == margin


def pick(
    games: "Games", numbers: range, lexicon: "Lexicon", rules: OskiRules, sample: int
) -> Tables:
    """The candidates of one shard. Ties go to the earliest game, whatever the shards."""
    chosen = [(SAMPLE, row, 0) for row in range(min(len(numbers), sample - numbers.start))]
    for reason, merit in _merits(games.lengths, rules.plies):
        if merit.max() > 0:
            chosen.append((reason, int(merit.argmax()), int(merit.max())))
    plays = {row: list(_plays(games, row, lexicon, rules)) for row in {row for _, row, _ in chosen}}
    scores = scores_at("final", games.lengths)
    records = []
    for reason, row, merit in chosen:
        words = _words(games, row, lexicon)
        records.append((numbers[row], reason, *scores[row].tolist(), words, merit))
    rows = ((numbers[row], *play) for row in plays for play in plays[row])
    return {
        "records": frame(
            records, game=int, reason=str, first=int, second=int, words=str, merit=int
        ),
        "plays": frame(rows, game=int, ply=int, cell=int, letter=str, word=str, path=str),
    }


def first_games(
    games: "Games", numbers: range, lexicon: "Lexicon", sample: int, **labels: str
) -> pl.DataFrame:
    """A shard's part of the sample alone, after a column for each label."""
    scores = scores_at("final", games.lengths).tolist()
    rows = (
        (*labels.values(), number, *scores[row], _words(games, row, lexicon))
        for row, number in enumerate(range(numbers.start, min(numbers.stop, sample)))
    )
    return frame(rows, **dict.fromkeys(labels, str), game=int, first=int, second=int, words=str)


def _words(games: "Games", row: int, lexicon: "Lexicon") -> str:
    plies = zip(games.words[row], np.trim_zeros(games.lengths[row], "b"), strict=False)
    played = (lexicon.word(word) if length else PASS for word, length in plies)
    return " ".join([lexicon.word(games.openers[row]), *played])


def _plays(
    games: "Games", row: int, lexicon: "Lexicon", rules: OskiRules
) -> Iterator[tuple[int, int, str, str, str]]:
    board = hexagon.opening_board(lexicon.word(games.openers[row]), rules.radius)
    for ply in np.flatnonzero(games.lengths[row]).tolist():
        cell, letter = int(games.cells[row, ply]), lexicon.alphabet[games.letters[row, ply]]
        board, word = hexagon.with_letter(board, cell, letter), lexicon.word(games.words[row, ply])
        path = hexagon.path_through(board, word, cell, rules.radius)
        yield ply + 1, cell + 1, letter, word, " ".join(str(step + 1) for step in path)


def keep_best(tables: Tables) -> Tables:
    ranked = tables["records"].sort("merit", "game", descending=[True, False])
    records = ranked.filter((pl.col("reason") == SAMPLE) | pl.col("reason").is_first_distinct())
    return {"records": records, "plays": tables["plays"].join(records, on="game", how="semi")}


def finish(tables: Tables) -> Tables:
    return {
        "records": tables["records"]
        .drop("merit")
        .sort(pl.col("reason") == SAMPLE, "game", "reason"),
        "plays": tables["plays"].sort("game", "ply"),
    }
