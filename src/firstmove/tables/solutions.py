"""One solved game, arranged for reading."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Self

import polars as pl

from firstmove.certificates.statements import moves_phrase
from firstmove.games.base import EMPTY, Rules
from firstmove.games.grid import Place
from firstmove.games.outcomes import SEATS
from firstmove.kinds.base import frame
from firstmove.kinds.solve import Solve
from firstmove.solvers.values import OPEN, Value
from firstmove.tables.arms import Run
from firstmove.tables.figures import Exact

MOST_NAMED = 12  # of the moves in one cell of a table
NO_MOVES = frame([], move=str, reply=str, value=str, plies=int, against_random=str)


def brief(value: Value, seat: str) -> str:
    """From one side's point of view: W7, D, L6 or ?."""
    letter = {seat: "W", "draw": "D", OPEN: "?"}.get(value.outcome, "L")
    return f"{letter}{value.plies or ''}"


def listing(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


class Answer:
    """The tables of a `solve`."""

    def __init__(self, rules: Rules, tables: Mapping[str, pl.DataFrame]) -> None:
        self.rules, self.openings, self.replies = rules, tables["openings"], tables["replies"]
        self.summary = tables["solution"].row(0, named=True)
        self.value = Value(self.summary["value"], self.summary["plies"])
        self.line: list[str] = self.summary["line"].split()

    @classmethod
    def of(cls, run: Run[Solve]) -> Self:
        return cls(run.parameters.game, {name: run.table(name) for name in Solve.tables})

    @property
    def verdict(self) -> str:
        if self.value.outcome == OPEN:
            return OPEN
        unproved = "; how soon is open" if self.value == Value(self.value.outcome) else ""
        if self.value.outcome == "draw":
            return "a draw with best play"
        return f"{self.value} with best play{unproved}"

    @property
    def how_known(self) -> str:
        nodes, symmetries = self.summary["nodes"], self.summary["symmetries"]
        if self.summary["basis"] == "exact":
            if symmetries == 1:
                return f"exact: all {nodes:,} positions"
            return f"exact: all positions, merged to {nodes:,} by {symmetries} symmetries"
        if self.summary["basis"] == "proved":
            return f"proved: a search of {nodes:,} nodes"
        safe = self.summary["safe_plies"]
        shown = f", with no forced win within {safe} plies" if safe else ""
        return f"open: searched {nodes:,} nodes{shown}"

    @property
    def line_sentence(self) -> str:
        """Empty if the value, or a win's length, is open."""
        if self.value.outcome != "draw" and not self.value.plies:
            return ""
        if not self.line:
            return "The budget ran out before a best line was found."
        to_fill = self.rules.marks_after().count(EMPTY) * (self.summary["basis"] == "proved")
        is_cut = len(self.line) < (self.value.plies or to_fill)
        return f"{'The start of a' if is_cut else 'A'} best line: {' '.join(self.line)}."

    def opening_values(self) -> dict[str, Value]:
        return {move: Value(*v) for move, *v in self.openings["move", "value", "plies"].rows()}

    def reply_values(self, opening: str) -> dict[str, Value]:
        rows = self.replies.filter(move=opening)["reply", "value", "plies"].rows()
        return {reply: Value(*value) for reply, *value in rows}

    def opening_cells(self) -> dict[Place, Value]:
        places, names = self.rules.move_places(), self.rules.move_names()
        values = self.opening_values()
        return {at: values[names[move]] for move, at in places.items() if names[move] in values}

    def saving_replies(self, opening: str) -> list[str]:
        """Those that keep the best outcome for the side that replies; none if it must lose."""
        values, outcome = self.reply_values(opening), self.opening_values()[opening].outcome
        is_lost = outcome == SEATS[self.rules.seat_to_move]
        return [] if is_lost else [move for move in values if values[move].outcome == outcome]

    def against_random(self) -> dict[str, Fraction]:
        rows = self.openings["move", "against_random"].drop_nulls().rows()
        return {move: Fraction(chance) for move, chance in rows}

    def openings_table(self) -> pl.DataFrame:
        """The best first. Moves with nothing to tell them apart share a row."""
        values, chances, seat = (
            self.opening_values(),
            self.against_random(),
            self.rules.seat_to_move,
        )
        rows: dict[tuple[str, ...], list[str]] = {}
        for move in sorted(values, key=lambda m: (-values[m].worth_to(seat), -chances.get(m, 0))):
            cells = [str(values[move])]
            if len(self.replies):
                saving = self.saving_replies(move)
                is_any = len(saving) == len(self.reply_values(move)) > 1
                cells.append("any" if is_any else listing(saving) or "none")
            if chances:
                cells.append(str(Exact(chances[move])))
            rows.setdefault(tuple(cells), []).append(move)
        headings = ["Move", "With best play"]
        headings += ["Best replies" if len(self.replies) else ""]
        within = f" within {plies:,} plies" if (plies := self.rules.ply_limit) else ""
        headings += [f"Best chance to beat a random player{within}" if chances else ""]
        schema = dict.fromkeys(filter(None, headings), pl.String)
        return pl.DataFrame(
            [(listing(m), *cells) for cells, m in rows.items()], schema, orient="row"
        )


class CertifiedAnswer(Answer):
    """A win that is known from its certificate, which gives no best line and no other opening."""

    def __init__(self, rules: Rules, winner: str, moves: int) -> None:
        self.rules, self.value, self.moves, self.line = rules, Value(winner), moves, []
        self.openings = self.replies = NO_MOVES
        self.summary = {"basis": "proved"}

    @property
    def how_known(self) -> str:
        return f"proved: a checked strategy that wins within {moves_phrase(self.moves)}"
