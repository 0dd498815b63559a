"""Pieces put on a board at random, with no turns: the Riddler's puzzle."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Annotated, ClassVar, Self

import numpy as np
import polars as pl
from pydantic import Field, StringConstraints, model_validator

from firstmove.basics.fields import Model, Positive, Whole
from firstmove.games import grid
from firstmove.games.grid import shape_name
from firstmove.kinds.convergence import SimulationFindings, event_shares, exact_chances, settling
from firstmove.kinds.simulation import (
    REPLICATES,
    TABLES,
    CheckedSimulation,
    increments,
    replicate,
    replicates_table,
    running_tables,
)
from firstmove.present.findings import MOST_RUNS, Finding, Link
from firstmove.puzzles.fills import UNBOUNDED, Event, Fill, RandomFills, compile_fill, count_fills
from firstmove.study.experiment import Shard, Table, Tables, frame
from firstmove.study.results import Result, Run, runs

# The most cells of lines to look at when enumerating: about half a minute's work.
EXACT_BUDGET = 3 * 10**10
EXACT_LINES = 10_000  # the counts are a square table, with a row for each number of lines

EventName = Annotated[str, StringConstraints(min_length=1, max_length=100)]


class Pieces(Model):
    x: Whole = Field(ge=0)
    o: Whole = Field(ge=0)


class RandomFill(CheckedSimulation):
    kind: ClassVar[str] = "random_fill"
    tables: ClassVar[dict[str, Table]] = {
        **TABLES,
        "line_counts": Table("All possible boards, by the lines that each side holds.", "exact"),
        "replicates": REPLICATES,
    }

    board: grid.Shape = Field((3, 3), description="The length of each side: rows, then columns.")
    in_a_row: Positive = Field(3, description="The cells in a line.")
    pieces: Pieces | None = Field(
        None, description="By default a full board, X having any odd one."
    )
    events: dict[EventName, Event] = Field(
        {
            "Only X has a line": Event(x="1+", o="0"),
            "Only O has a line": Event(x="0", o="1+"),
            "Both have a line": Event(x="1+", o="1+"),
            "Neither has a line": Event(x="0", o="0"),
        },
        min_length=1,
        max_length=200,
        description="Conditions on each side's number of lines, by name.",
    )

    @model_validator(mode="after")
    def _everything_fits(self) -> Self:
        grid.check_line_fits(self.board, self.in_a_row)
        if len(self.board) > 3 and len(grid.lines(self.board, self.in_a_row)) >= UNBOUNDED:
            raise ValueError(f"it has too many lines; the limit is {UNBOUNDED - 1:,}.")
        if sum(self.piece_counts) > self.cells:
            raise ValueError(
                f"{sum(self.piece_counts)} pieces do not fit on {self.cells} cells. "
                "Lower pieces, or enlarge board."
            )
        return self

    @property
    def cells(self) -> int:
        return math.prod(self.board)

    @property
    def piece_counts(self) -> tuple[int, int]:
        if self.pieces is None:
            return (self.cells + 1) // 2, self.cells // 2
        return self.pieces.x, self.pieces.o

    @property
    def families(self) -> list[str]:
        return sorted({"all", *(event.lines for event in self.events.values())})

    def games_in_ten_seconds(self) -> int:
        on_bitboards = sum(self.piece_counts) == self.cells <= 64
        return (2 * 10**10 if on_bitboards else 5 * 10**8) // self.cells

    def seconds_for(self, shard: Shard) -> float:
        is_quick = shard.part == "exact" and not self.shard_size and math.prod(self.board) <= 16
        return 0.1 if is_quick else super().seconds_for(shard)

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        names, events = list(self.events), list(self.events.values())
        fill = compile_fill(self.board, self.in_a_row, self.piece_counts, self.families, events)
        if shard.part == "exact":
            return self._enumerate(fill)
        tally = RandomFills(fill, self.seed).tally
        if shard.part == "replicates":
            return {"replicates": replicate(names, tally, shard, self.replicate_games)}
        steps = increments(names, lambda a, b: (tally(a, b), b - a), shard)
        return {"convergence": steps}

    def _enumerate(self, fill: Fill) -> Tables:
        xs, os = self.piece_counts
        boards = math.comb(self.cells, xs) * math.comb(self.cells - xs, os)
        rows, most_lines = [], max(np.diff(fill.lines_from))
        if boards * fill.lines.size <= EXACT_BUDGET and most_lines <= EXACT_LINES:
            for family, counts in zip(self.families, count_fills(fill), strict=True):
                rows += [(family, x, o, int(counts[x, o])) for x, o in np.argwhere(counts).tolist()]
        return {"line_counts": frame(rows, lines=str, x_lines=int, o_lines=int, boards=int)}

    def finish(self, tables: Tables) -> Tables:
        line_counts, names = tables["line_counts"], list(self.events)
        chances = {name: exact_chance(event, line_counts) for name, event in self.events.items()}
        return {
            **running_tables(tables["convergence"], names, self.games, chances),
            "line_counts": line_counts,
            "replicates": replicates_table(tables, names),
        }


def exact_chance(event: Event, line_counts: pl.DataFrame) -> Fraction | None:
    """An event's chance, if its lines were enumerated."""
    rows = line_counts.filter(lines=event.lines).select("x_lines", "o_lines", "boards").rows()
    if not rows:
        return None
    return Fraction(sum(n for x, o, n in rows if event.holds(x, o)), sum(n for *_, n in rows))


# How its results are told. An edit from here on recomputes nothing.

PUT_DOWN = "What if the pieces are put down at random?"


def fill_sentence(run: Run[RandomFill]) -> str:
    event, share = next(iter(event_shares(run).items()))
    exact, (xs, os) = exact_chances(run).get(event), run.parameters.piece_counts
    known = f"has a chance of exactly {exact}" if exact else "has no exact figure here"
    return (
        f"With {xs} X and {os} O on a {shape_name(run.parameters.board)} board, “{event}” "
        f"{known}. Filling {run.parameters.games:,} boards gives {share}."
    )


class FillFindings(SimulationFindings):
    kind, rank = RandomFill, 80

    def of(self, run: Run[RandomFill]) -> list[Finding | None]:
        finding = settling([run], list(event_shares(run)))
        return [finding._replace(question=PUT_DOWN, answers=[fill_sentence(run)])]

    def headlines(self, results: Sequence[Result]) -> list[Finding]:
        said = list(map(fill_sentence, runs(results, RandomFill)[:MOST_RUNS]))
        return [Finding(PUT_DOWN, said, link=Link("convergence", "Watch the estimates settle"))]
