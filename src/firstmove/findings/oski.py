"""OSKI's komi, players, openers and rules."""

from collections.abc import Sequence

import polars as pl

from firstmove.charts import oski as charts
from firstmove.charts.style import OUTCOME_COLOURS
from firstmove.charts.tallies import intervals
from firstmove.claims.margin_table import published_paths
from firstmove.findings.base import Finding, Sheet, deep_notes, sheet, text_table
from firstmove.findings.markup import table_markup
from firstmove.kinds.oski_openers import OskiOpeners
from firstmove.kinds.oski_replay import OskiReplay
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.kinds.oski_tournament import OskiTournament
from firstmove.tables import komi, openers, oski_rules, tournaments
from firstmove.tables.arms import Run
from firstmove.tables.oski import mean_lead

KOMI = "What komi is fair?"
PLAYERS = "What are skill and words worth in OSKI?"
OPENERS = "Does the opener matter?"
PATHS = "How many paths are there at each ply?"
ENDS = 10
RULES = "How much hangs on OSKI's rules?"


def fair_komi(levels: Sequence[komi.Level], drawn: Sequence[komi.Level] = ()) -> Finding:
    note = (
        "Look-ahead 4 weighs four plies, its own included; endgame 5 plays the last five exactly. "
        "The fairest komi brings the two sides' wins nearest. Intervals and rival komis are at 95%."
    )
    return Finding(
        KOMI,
        [komi.komi_sentence(levels)],
        [charts.komi_chart(komi.curves(drawn or komi.one_for_each_depth(levels)))],
        sheet(komi.summary(levels)),
        [note, *deep_notes(level.run for level in levels)],
    )


def players(run: Run[OskiTournament]) -> Finding:
    note = (
        "The row's mean lead over the column, in points a game, with its 95% interval. Each opener "
        "is played from both seats, so the seat's edge cancels."
    )
    return Finding(
        PLAYERS,
        [tournaments.tournament_sentence(run)],
        [charts.lead_grid_chart(tournaments.lead_grid(run))],
        sheet(tournaments.lead_table(run)),
        [note, *deep_notes([run])],
    )


def pairings(run: Run[OskiTournament]) -> Finding:
    return Finding("Who wins, seat by seat?", sheet=sheet(tournaments.seat_table(run)))


def each_opener(run: Run[OskiOpeners], chosen: Sequence[str] = ()) -> Finding:
    table = openers.opener_leads(run)
    marked = list(chosen) or [table["opener"][0], table["opener"][-1]]
    shown = table.filter(pl.col("opener").is_in(chosen)) if chosen else table
    rows = (
        (rank, opener, *(f"{points:.2f}" for points in lead))
        for rank, opener, *lead in shown.rows()
    )
    note = (
        "The dashed line is the mean over all openers. The intervals are widened for their number "
        "(Bonferroni), so that all of them hold at once 95 times in 100."
    )
    headings = "Rank", "Opener", "Second's mean lead", "Interval from", "Interval to"
    whole, notes = text_table(rows, *headings), [note, *deep_notes([run])]
    ends = whole if len(whole) <= 2 * ENDS else pl.concat([whole.head(ENDS), whole.tail(ENDS)])
    if len(ends) < len(whole):
        notes.insert(0, f"The table shows the {ENDS} at each end, of {len(whole):,}.")
    return Finding(
        OPENERS,
        [openers.openers_sentence(run, table)],
        [charts.openers_chart(table, openers.overall_lead(run).value, marked)],
        Sheet(whole, table_markup(ends)),
        notes,
    )


def rules(found: Sequence[Run[OskiSelfplay]]) -> Finding:
    leads = ((oski_rules.rules_name(run), mean_lead(run, "second")) for run in found)
    rows = [(name, lead.value, *lead.interval, str(lead)) for name, lead in leads]
    table = pl.DataFrame(rows, ["setting", "value", "low", "high", "figure"], orient="row")
    note = "We read the rules as: 19 cells, touch 2, ban containing or contained."
    return Finding(
        RULES,
        [oski_rules.rules_sentence(found)],
        [
            intervals(
                table, "Second's mean lead before any komi, in points", OUTCOME_COLOURS["second"]
            )
        ],
        sheet(oski_rules.rules_table(found)),
        [note, *deep_notes(found)],
    )


def paths(found: Sequence[Run[OskiSelfplay]], cells: int) -> Finding:
    """For the runs on a board of so many cells, which must have counted them."""
    published = published_paths([run for run in found if run.parameters.rules.cells == cells])
    note = "That a new letter must touch two others is inferred: we know of no source that says so."
    return Finding(
        PATHS,
        charts=[charts.paths_chart(oski_rules.paths_by_ply(found).filter(cells=cells), published)],
        notes=[note + " The evidence is the rings, which are Collins's counts." * bool(published)],
    )


def replayed(run: Run[OskiReplay]) -> Finding:
    records, plays = run.table("records"), run.table("plays").filter(way=1)
    longest = (plays["word"].str.len_chars() == plays["longest"]).sum()
    answer = (
        f"Legal games: {records['fault'].null_count()} of {len(records)}. Of their {len(plays):,} "
        f"plays, exactly {longest:,} are as long as any on offer."
    )
    rows = records["name", "first", "second", "ways", "fault", "words"].rows()
    headings = "Game", "First's score", "Second's score", "Ways to place it", "Fault", "Words"
    return Finding("Are these games legal?", [answer], sheet=sheet(text_table(rows, *headings)))
