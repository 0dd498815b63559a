"""What each play of a game cost, and which one lost it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firstmove.basics.errors import UserError
from firstmove.basics.text import counted
from firstmove.games.outcomes import FIRST, SECOND
from firstmove.oski import hexagon
from firstmove.oski.analysis import Analyst
from firstmove.oski.contest import OskiContest
from firstmove.oski.hexagon import Choice
from firstmove.oski.lexicon import Lexicon
from firstmove.oski.players import OskiPlayer, Seat
from firstmove.oski.posted import parts
from firstmove.oski.rules import OskiRules
from firstmove.oski.transcript import Transcript, rebuild
from firstmove.present.figures import Share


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
    chance: "Chance | None" = None  # after that play

    @property
    def costliest(self) -> int | None:
        """The ply that cost most; of several, the last, whose cost is the surest."""
        costs = [(it.cost, ply) for ply, it in enumerate(self.comments, 1) if it.cost]
        return max(costs)[1] if costs else None

    def loss(self, komi: float) -> "Loss | None":
        """None if the game is drawn, or not over and not solved."""
        if self.next_play and not self.next_play.is_exact:
            return None
        to_come = self.next_play.gain * (-1) ** len(self.comments) if self.next_play else 0
        if not (lead := self.scores[0] + komi - self.scores[1] + to_come):
            return None
        # Back from the end, `deficit` is what the loser lacks with perfect play from there on.
        loser, deficit, ply = int(lead > 0), abs(lead), len(self.comments)
        for _, _, advice, cost in reversed(self.comments):
            if not advice.is_exact or cost is None:
                break
            deficit -= cost if (ply - 1) % 2 == loser else -cost
            if deficit <= 0:
                return Loss(loser, ply, ply)
            ply -= 1
        return Loss(loser, None, ply + 1)


class Loss(NamedTuple):
    seat: int
    ply: int | None  # after which it could not be saved; None if that was before any that is solved
    by_ply: int  # the first at which the game is proved lost, or is thrown away


JUDGE = OskiPlayer(name="look-ahead", endgame=4)
PLAYOUTS = 200


class Chance(NamedTuple):
    """That of the side to move."""

    wins: Share | bool  # estimated, or exact

    def __str__(self) -> str:
        if isinstance(self.wins, bool):
            return f"{self.wins:.0%} with perfect play (exact)"
        return (
            f"{self.wins}, estimated from {counted(self.wins.trials, 'games')} of {JUDGE} on both "
            "sides"
        )


def chance_after(game: Transcript, advice: Advice, lexicon: Lexicon) -> Chance:
    """That the side to move wins at the rules' komi, if it takes the advice."""
    seat = game.seat_to_move
    if advice.is_exact:
        return Chance(game.lead * (-1) ** seat + advice.gain > 0)
    seats = [Seat(JUDGE, np.ones(len(lexicon), bool))] * 2
    contest = OskiContest(lexicon, game.rules, seats, 0, start=game.after(advice.best))
    wins = contest.play(range(PLAYOUTS)).outcomes == (FIRST, SECOND)[seat]
    return Chance(Share(int(wins.sum()), PLAYOUTS))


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
    game = Transcript(rules, words[0], tuple(it.play for it in comments))
    chance = chance_after(game, next_play, lexicon) if next_play else None
    return Review(boards[-1], len(ways), comments, (first, second), next_play, chance)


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
    best, gain, plies, _ = analyst.best(board, played, judge.depth_with(left), judge.max_nodes)
    return Advice(best, gain, plies, plies == left) if best else None
