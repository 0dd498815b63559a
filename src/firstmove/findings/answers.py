"""What is known about a game for any number of seats, in words.

`Answer` tells a game for two. The classes here say what differs with one seat, or with more.
A game with a view is told by hidden/value.py.
"""

from functools import cached_property

from firstmove.findings.answer import TERM_NAMES, WHAT_IT_IS_WORTH, Answer
from firstmove.findings.hidden.value import HiddenAnswer
from firstmove.games.base import line_text
from firstmove.games.outcomes import SEATS
from firstmove.kinds.prospects import score_chances
from firstmove.kinds.solve import Solve
from firstmove.kinds.solved import known_in
from firstmove.known.answer import Known
from firstmove.present.figures import chance_figure, mean_figure
from firstmove.present.tables import Cell, side_cell
from firstmove.solvers.values import Number, Worth
from firstmove.study.results import Run

RULE_FOR_TIES = (
    "Each seat plays for its own share: a win is 1, and a tie is split. Of moves that are equally "
    "good for it, a seat takes any at random."
)
TIES_MATTER = "Another way of choosing among those moves may change the shares."
TIES_DO_NOT_MATTER = "No other way of choosing among those moves would change the shares."


class SolitaireAnswer(Answer):
    """Tells a game for one: its score, or its chance, or how soon it ends."""

    question = WHAT_IT_IS_WORTH

    @cached_property
    def _scores(self) -> dict[int, Number]:
        """The chance of each score with best play. It is empty if that is not known."""
        prospects = self.known.prospects
        return score_chances(prospects) if prospects else {}

    @property
    def _measure(self) -> str:
        """What the game's length is measured in: its cost if it has one, and otherwise plies."""
        prospects = self.known.prospects
        return "cost" if prospects and "cost" in prospects.lengths else "plies"

    @property
    def _length_term(self) -> str:
        """The key of its length in `TERM_NAMES`. Only the prospects say if the game has a cost."""
        if not self.known.prospects:
            return "mean_length"
        return "mean_cost" if self._measure == "cost" else "mean_moves"

    @property
    def _meets_chance(self) -> bool:
        prospects = self.known.prospects
        return not prospects or prospects.lengths.get("chance", 0) != 0

    @property
    def _solved_verdict(self) -> str:
        score = self.known.worth.score
        assert score is not None
        if len(self._scores) == 1:
            return self._verdict_for_one_score(next(iter(self._scores)))
        if set(self._scores) == {0, 1}:
            said = f"the chance of scoring 1 is {chance_figure(score)}"
        else:
            said = f"the mean score is {mean_figure(score)}"
        return said if self.is_chance_alone else f"{said} with best play"

    def _verdict_for_one_score(self, score: int) -> str:
        """Where the score is certain, what is left to ask is how soon it comes."""
        prospects = self.known.prospects
        assert prospects
        length = prospects.lengths[self._measure]
        if length is None:
            under = "" if self.is_chance_alone else " with best play"
            endless = chance_figure(prospects.endless, prospects.within)
            return f"the score is {score:,}{under}, and play never ends with chance {endless}"
        figure = mean_figure(length, prospects.within)
        if self._measure == "cost":
            takes, least = f"costs {figure}", "least"
        else:
            takes, least = f"takes {figure} {'move' if length == 1 else 'moves'}", "fewest"
        if self._meets_chance:
            takes += " on average"
        if self.is_chance_alone:
            return f"it {takes}"
        return f"best play {takes}, the {least} for its score of {score:,}"

    @property
    def _solved_cell(self) -> Cell:
        figures = self.figures_of(self.known.worth)
        score, length = figures
        heading = length if len(self._scores) == 1 else score
        return Cell(f"{heading.lower()}: {figures[heading]}")

    def figures_of(self, worth: Worth) -> dict[str, Cell]:
        if worth.score is None:
            return {"Mean score": Cell("open")}
        heading = TERM_NAMES[self._length_term]
        length = "infinite" if worth.length is None else mean_figure(worth.length)
        return {"Mean score": Cell(mean_figure(worth.score)), heading: Cell(length)}

    def key_figures(self) -> dict[str, Cell]:
        return self.figures_of(self.known.worth)

    def terms(self) -> dict[str, Number | None]:
        worth = self.known.worth
        return (
            {} if worth.score is None else {"score": worth.score, self._length_term: worth.length}
        )

    def opening_cell(self, opening: str) -> Cell:
        figures = self.figures_of(self.worth_of(opening))
        score, *notes = (f"{heading.lower()}: {cell}" for heading, cell in figures.items())
        return Cell(score, notes)

    @property
    def line_sentence(self) -> str:
        return f"A best line: {line_text(self.line)}." if self.line else ""


class SharesAnswer(Answer):
    """Tells a game for three or more: each seat's share."""

    @property
    def _solved_verdict(self) -> str:
        shares = zip(SEATS, self.known.worth.shares, strict=False)
        listed = ", ".join(f"{seat} {chance_figure(share)}" for seat, share in shares)
        return f"the shares are {listed}" + ("" if self.is_chance_alone else " with best play")

    @property
    def _solved_cell(self) -> Cell:
        shares = self.known.worth.shares
        if shares.count(max(shares)) > 1:
            return side_cell("draw", "even" if len(set(shares)) == 1 else "no one favourite")
        seat = SEATS[shares.index(max(shares))]
        return side_cell(seat, f"{seat} wins" if max(shares) == 1 else f"{seat} is favoured")

    def figures_of(self, worth: Worth) -> dict[str, Cell]:
        shares = zip(SEATS, worth.shares, strict=False)
        return {f"{seat.title()}'s share": Cell(chance_figure(share)) for seat, share in shares}

    def key_figures(self) -> dict[str, Cell]:
        figures = {"With best play": self.cell, **self.figures_of(self.known.worth)}
        if not self.value.is_open:
            figures["Ties may matter"] = Cell("yes" if self.known.ties_matter else "no")
        return figures

    def terms(self) -> dict[str, Number | None]:
        shares = zip(SEATS, self.known.worth.shares, strict=False)
        return {f"{seat}_share": share for seat, share in shares}

    def opening_cell(self, opening: str) -> Cell:
        seat = self.rules.seat_to_move
        return Cell(f"{SEATS[seat]}'s share: {chance_figure(self.worth_of(opening).shares[seat])}")

    @property
    def line_sentence(self) -> str:
        return f"One line of best moves: {line_text(self.line)}." if self.line else ""

    @property
    def assumptions(self) -> list[str]:
        if self.is_chance_alone or self.value.is_open:
            return []
        ties = TIES_MATTER if self.known.ties_matter else TIES_DO_NOT_MATTER
        return [f"{RULE_FOR_TIES} {ties}", *super().assumptions]


def answer_of(known: Known) -> Answer:
    """The words for what is known, in the form that suits the game's seats."""
    if known.hidden:
        return HiddenAnswer(known)
    if known.rules.is_solitaire:
        return SolitaireAnswer(known)
    return SharesAnswer(known) if known.rules.seats > 2 else Answer(known)


def answer_in(run: Run[Solve]) -> Answer:
    """The answer of one run, whatever other results may know."""
    return answer_of(known_in(run.parameters.game, run.tables()))
