"""Our figures for what Collins says of the games he prints. The data files name these functions."""

from typing import Any

import polars as pl

from firstmove.claims.evidence import Evidence, NotRunError, yes_or_no
from firstmove.claims.oski_samples import plays_as_collins
from firstmove.claims.published import printed_game
from firstmove.kinds.oski_replay import KEPT_REBUILDS, OskiReplay
from firstmove.oski.rules import OPENER_LENGTH
from firstmove.tables.arms import Run
from firstmove.tables.figures import Exact

_LENGTH = pl.col("word").str.len_chars().cast(pl.Int64)


def _game(evidence: Evidence, length: str, game: str) -> tuple[dict[str, Any], pl.DataFrame]:
    """A game's record, and its plays as placed in the first way that makes each a longest one."""

    def names(run: Run[OskiReplay]) -> list[str]:
        records = run.parameters.records
        return [name for name, words in records.items() if words == printed_game(game)]

    def fits(run: Run[OskiReplay]) -> bool:
        same_words = run.parameters.max_word_length == int(length)
        return plays_as_collins(run) and same_words and bool(names(run))

    run = evidence.run(OskiReplay, fits)
    name = names(run)[0]
    plays = run.table("plays").filter(name=name)
    longest = plays.filter((pl.col("longest") == _LENGTH).all().over("way"))
    record = run.table("records").filter(name=name).row(0, named=True)
    if longest.is_empty() and record["ways"] > KEPT_REBUILDS:  # it may be a way that is not kept
        raise NotRunError
    return record, longest.filter(way=pl.col("way").min())


def _plays(evidence: Evidence, *game: str) -> pl.DataFrame:
    _, plays = _game(evidence, *game)
    if plays.is_empty():
        raise NotRunError
    return plays


def _at(evidence: Evidence, length: str, game: str, ply: str, column: str) -> Any:
    return _plays(evidence, length, game).filter(ply=int(ply))[column].item()


def legal(evidence: Evidence, *game: str) -> Exact:
    return yes_or_no(_game(evidence, *game)[0]["fault"] is None)


def greedy(evidence: Evidence, *game: str) -> Exact:
    return yes_or_no(not _game(evidence, *game)[1].is_empty())


def plies(evidence: Evidence, *game: str) -> Exact:
    return Exact(len(_plays(evidence, *game)))


def first_chance(evidence: Evidence, length: str, game: str) -> Exact:
    """No earlier ply has letters enough, and this game shows that this one does."""
    return Exact(min(_plays(evidence, length, game).filter(longest=int(length))["ply"]))


def chances(evidence: Evidence, *game: str) -> Exact:
    return Exact(int(plies(evidence, *game).value) - int(first_chance(evidence, *game).value) + 1)


def score(evidence: Evidence, length: str, game: str, side: str) -> Exact:
    plays = _plays(evidence, length, game)
    return Exact(
        plays.filter(pl.col("ply") % 2 == int(side == "first")).select(_LENGTH.sum()).item()
    )


def ceiling(evidence: Evidence, length: str, game: str) -> Exact:
    """No word is longer than the letters on the board."""
    seconds = _plays(evidence, length, game).filter(pl.col("ply") % 2 == 0)["ply"]
    return Exact(sum(min(OPENER_LENGTH + ply, int(length)) for ply in seconds))


def lead_after(evidence: Evidence, length: str, game: str, ply: str) -> Exact:
    for_first = 2 * (pl.col("ply") % 2) - 1
    so_far = _plays(evidence, length, game).head(int(ply))
    return Exact(so_far.select((for_first * _LENGTH).sum()).item())


def longest_words(evidence: Evidence, length: str, game: str, ply: str) -> Exact:
    return Exact(_at(evidence, length, game, ply, "longest_words"))


def longest_count(evidence: Evidence, length: str, game: str, ply: str) -> Exact:
    return Exact(len(_at(evidence, length, game, ply, "longest_words").split()))


def longest_length(evidence: Evidence, length: str, game: str, ply: str) -> Exact:
    return Exact(_at(evidence, length, game, ply, "longest"))
