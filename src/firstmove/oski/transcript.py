"""A game of OSKI, whole or in progress, with the place of every letter."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from firstmove.basics.errors import UserError
from firstmove.games.outcomes import SEATS
from firstmove.oski import hexagon
from firstmove.oski.hexagon import Choice
from firstmove.oski.posted import parts
from firstmove.oski.rebuild import check_opener, first_ways, placings
from firstmove.oski.rules import PASS, OskiRules

MOST_WAYS = 12
MOST_BOARDS = 3_000  # to try, in placing a game's words


class Step(NamedTuple):
    """The game after a ply, or after the opener."""

    seat: int | None  # None for the opener
    play: Choice | None  # None for that, or for a pass
    board: str
    path: hexagon.Path
    scores: tuple[int, int]  # before komi


@dataclass(frozen=True)
class Transcript:
    """As text, it is the opener and then each word with its letter and cell: SAW WASP:P5."""

    rules: OskiRules
    opener: str
    plays: tuple[Choice | None, ...] = ()  # None is a pass

    @classmethod
    def read(cls, text: str, vocabulary: Container[str], rules: OskiRules) -> Self:
        """Every play is checked, but not that a pass was forced."""
        opener, *tokens = text.upper().split() or [""]
        check_opener(opener, vocabulary)
        game = cls(rules, opener)
        for token in tokens:
            if game.is_ended:
                raise UserError(f"The game is over before {token}.")
            word = token.partition(":")[0]
            ways = [None] if token == PASS else game.placings(word, vocabulary)
            if token not in (plays := {_written(play): play for play in ways}):
                raise UserError(f"{token} cannot be played. Try {' or '.join(plays)}.")
            game = game.after(plays[token])
        return game

    @classmethod
    def of_words(cls, words: Sequence[str], vocabulary: Container[str], rules: OskiRules) -> "Ways":
        """The first few ways to place these words, among which there may be cells and passes."""
        found, played = [], [word for word in words if word != PASS]
        ways, are_all = first_ways(played, vocabulary, rules, MOST_WAYS, MOST_BOARDS)
        for cells, boards in ways:
            placed = ((cell, boards[-1][cell]) for cell in cells)
            plays = (
                None if it == PASS else Choice(*next(placed), parts(it)[0]) for it in words[1:]
            )
            found.append(cls(rules, words[0], tuple(plays)))
        return Ways(found, are_all)

    @cached_property
    def steps(self) -> list[Step]:
        radius, scores = self.rules.radius, [0, 0]
        board = hexagon.opening_board(self.opener, radius)
        steps = [Step(None, None, board, hexagon.opener_cells(radius), (0, 0))]
        for ply, play in enumerate(self.plays):
            path: hexagon.Path = ()
            if play:
                board = hexagon.with_letter(board, play.cell, play.letter)
                path = hexagon.path_through(board, play.word, play.cell, radius)
                scores[ply % 2] += len(play.word)
            steps.append(Step(ply % 2, play, board, path, (scores[0], scores[1])))
        return steps

    @property
    def board(self) -> str:
        return self.steps[-1].board

    @property
    def words(self) -> list[str]:
        return [self.opener, *(play.word for play in self.plays if play)]

    @property
    def seat_to_move(self) -> int:
        return len(self.plays) % 2

    @property
    def is_ended(self) -> bool:
        """By a full board, or by two passes."""
        return hexagon.EMPTY not in self.board or self.plays[-2:] == (None, None)

    def owners(self, plies: int) -> dict[hexagon.Cell, int]:
        """The seat that filled each cell, in so many plies."""
        return {play.cell: ply % 2 for ply, play in enumerate(self.plays[:plies]) if play}

    def placings(self, word: str, vocabulary: Container[str]) -> list[Choice]:
        return placings(word, self.board, self.words, vocabulary, self.rules)

    def after(self, play: Choice | None) -> Self:
        return replace(self, plays=(*self.plays, play))

    def until(self, plies: int) -> Self:
        return replace(self, plays=self.plays[:plies])

    def score_text(self) -> str:
        return score_phrase(self.steps[-1].scores, self.rules.komi)

    @property
    def lead(self) -> float:
        """First's, with komi."""
        first, second = self.steps[-1].scores
        return first + self.rules.komi - second

    def __str__(self) -> str:
        return " ".join([self.opener, *map(_written, self.plays)])


class Ways(NamedTuple):
    games: list[Transcript]
    are_all: bool = True


def _written(play: Choice | None) -> str:
    return f"{play.word}:{play.letter}{play.cell + 1}" if play else PASS


def horizon(plies: int, *, is_exact: bool) -> str:
    """How far a search looked."""
    if is_exact:
        return "to the end of the game"
    return f"over the next {plies} plies" if plies > 1 else "on this ply alone"


def score_phrase(scores: tuple[int, int], komi: float) -> str:
    """From the scores before komi."""
    return f"{scores[0] + komi:g}–{scores[1]}" + (f", with a komi of {komi:g}" if komi else "")


def result_phrase(lead: float) -> str:
    """From first's final lead."""
    return f"{SEATS[lead < 0]} wins by {abs(lead):g}" if lead else "it is a draw"
