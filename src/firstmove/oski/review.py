"""A game known by its words, judged play by play."""

from collections.abc import Sequence
from typing import NamedTuple

from firstmove.basics.errors import UserError
from firstmove.oski import hexagon
from firstmove.oski.analysis import Analyst
from firstmove.oski.hexagon import Choice
from firstmove.oski.lexicon import Lexicon
from firstmove.oski.lineup import OskiPlayer
from firstmove.oski.posted import parts
from firstmove.oski.rebuild import rebuild
from firstmove.oski.rules import OskiRules


class Advice(NamedTuple):
    best: Choice
    gain: int
    plies: int  # that the gain is over
    is_exact: bool  # whether they reach the end of the game

    @property
    def how_known(self) -> str:
        return "exact" if self.is_exact else f"{self.plies} ahead"


class Comment(NamedTuple):
    play: Choice
    others: list[tuple[hexagon.Cell, str]]  # the cell and letter, in the other ways to place it
    advice: Advice
    cost: int | None  # against the best play; None if the nodes ran out


class Review(NamedTuple):
    board: str
    ways: int
    comments: list[Comment]
    scores: tuple[int, int]  # before komi
    next_play: Advice | None  # None if the game is over


def review(
    plays: Sequence[str], lexicon: Lexicon, rules: OskiRules, judge: OskiPlayer, way: int = 1
) -> Review:
    """Review one of the ways to make these plays, as far ahead as `judge` looks."""
    ways, words = rebuild(plays, lexicon, rules), [parts(play)[0] for play in plays]
    if not 1 <= way <= len(ways):
        raise UserError(f"There is no way {way}: these words can be placed in {len(ways)}.")
    analyst, (cells, boards) = Analyst(lexicon, rules), ways[way - 1]
    comments = []
    for ply, cell in enumerate(cells):
        play = Choice(cell, boards[ply + 1][cell], words[ply + 1])
        advice, cost = weigh(analyst, judge, play, boards[ply], words[: ply + 1])
        placings = {(other.cells[ply], other.boards[-1][other.cells[ply]]) for other in ways}
        comments.append(Comment(play, sorted(placings - {play[:2]}), advice, cost))
    first, second = (sum(map(len, words[seat::2])) for seat in (1, 2))
    next_play = advise(analyst, judge, boards[-1], words)
    return Review(boards[-1], len(ways), comments, (first, second), next_play)


def weigh(
    analyst: Analyst, judge: OskiPlayer, play: Choice, board: str, played: Sequence[str]
) -> tuple[Advice, int | None]:
    """The best play, which is this one if it is as good, and what this one costs against it."""
    advice = advise(analyst, judge, board, played)
    assert advice, "the play that was made is legal"
    gain, _ = analyst.gain_of(play, board, played, advice.plies, judge.max_nodes)
    if gain is None:
        return advice, None
    return advice._replace(best=play) if gain == advice.gain else advice, advice.gain - gain


def advise(analyst: Analyst, judge: OskiPlayer, board: str, played: Sequence[str]) -> Advice | None:
    left = board.count(hexagon.EMPTY)
    best, gain, plies, _ = analyst.appraise(board, played, judge.depth_with(left), judge.max_nodes)
    return Advice(best, gain, plies, plies == left) if best else None
