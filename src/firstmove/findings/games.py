"""Tic-tac-toe and its kin, with best play."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from firstmove.charts.boards import share_map, value_map
from firstmove.charts.export import Chart
from firstmove.charts.style import OPEN_COLOUR, OUTCOME_COLOURS
from firstmove.charts.tallies import stacked_counts
from firstmove.findings.base import Finding, deep_notes, sheet
from firstmove.findings.markup import small_boards
from firstmove.findings.pictures import figure, gallery
from firstmove.games.base import Rules
from firstmove.games.outcomes import SEATS
from firstmove.kinds.isomorphism import Isomorphism
from firstmove.kinds.prove import Prove
from firstmove.solvers.values import OPEN, Value
from firstmove.store.results import Result, remembered
from firstmove.tables import variants
from firstmove.tables.arms import Run
from firstmove.tables.figures import Exact
from firstmove.tables.heat_maps import are_all_drawn, share_cells, value_cells
from firstmove.tables.matches import limit_notes
from firstmove.tables.proofs import proof_sentences
from firstmove.tables.variants import Variant

OPENINGS = "Where should you open?"
VARIANTS = "Who wins each variant?"
_COLOURS = {side: OUTCOME_COLOURS[side] for side in ("first", "draw", "second")} | {
    OPEN: OPEN_COLOUR
}


def best_play(found: Sequence[Variant], question: str = VARIANTS) -> Finding:
    outcomes = pl.Series("part", [it.answer.value.outcome for it in found if it.answer], pl.String)
    tally = outcomes.value_counts(sort=True).with_columns(group=pl.lit("With best play"))
    note = (
        "Under each percentage is its exact fraction, or an estimate's 95% interval. "
        "Open means that our search ran out of budget, whatever others may have proved."
    )
    return Finding(
        question,
        [variants.values_sentence(found)],
        [stacked_counts(tally, _COLOURS, "Games")] if len(outcomes) > 1 else [],
        sheet(variants.variants_table(found)),
        [note, *limit_notes(variant.rules for variant in found)],
    )


class Survey(NamedTuple):
    by_name: dict[str, Variant]
    tables: list[Finding]  # the variants, and then any plain boards
    races: dict[Rules, Value]


@remembered
def survey(results: Sequence[Result]) -> Survey:
    found = variants.variants(results)
    boards = [variant for variant in found if variant.is_plain_board]
    others = [variant for variant in found if not variant.is_plain_board]
    tables = [best_play(others or boards)] if found else []
    tables += [best_play(boards, "What about larger boards?")] if others and boards else []
    return Survey(variants.by_name(found), tables, variants.solved_races(results))


def opening_values(variant: Variant) -> dict[str, Value]:
    """None, if all of them are open."""
    values = variant.answer.opening_values() if variant.answer else {}
    return values if any(value.outcome != OPEN for value in values.values()) else {}


def openings(variant: Variant, reply_to: str | None = None) -> Finding:
    rules, answer, odds = variant.rules, variant.answer, variant.opening_odds()
    values, charts = opening_values(variant), list[Chart]()
    if values:
        charts.append(value_map(value_cells(rules, values)).properties(title="With best play"))
    if not (shares := share_cells(rules, odds)).is_empty():
        known = "exact" if isinstance(next(iter(odds.values())), Exact) else "estimated"
        title = f"At random: % won by {SEATS[rules.seat_to_move]} ({known})"
        charts.append(share_map(shares).properties(title=title))
    if answer and reply_to:
        cells = value_cells(rules, answer.reply_values(reply_to), reply_to)
        charts.append(value_map(cells).properties(title=f"Each reply to {reply_to}"))
    notes = ["A number on a win is its length in plies, = is a draw, and ? is open."] * bool(values)
    if not are_all_drawn(rules, [*values, *odds]):
        notes.append(
            "The maps leave out moves that touch several cells, which may be the best ones."
        )
    said = answer and f"{rules}: {answer.verdict} ({answer.how_known}). {answer.line_sentence}"
    return Finding(
        OPENINGS,
        [said] if said else [],
        charts,
        sheet(answer.openings_table()) if answer and values else None,
        [*notes, *limit_notes([rules])],
    )


def disguises(found: Sequence[Run[Isomorphism]]) -> Finding:
    boards = ((run, variants.disguise_board(run)) for run in found)
    figures = (
        figure(
            small_boards([cells], pair.other.columns, marks=False), f"{pair.game} on {pair.other}"
        )
        for run, cells in boards
        if cells and (pair := run.parameters)
    )
    return Finding(
        "Which games are others in disguise?",
        [" ".join(map(variants.disguise_sentence, found))],
        drawing=gallery(figures),
    )


def proofs(found: Sequence[Run[Prove]], question: str = "Can a win be forced?") -> Finding:
    said = [" ".join(proof_sentences(run.parameters, run.table("proof"))) for run in found]
    return Finding(question, said, notes=deep_notes(found))
