"""Sets matches side by side, in a table and a chart of their odds."""

from collections.abc import Sequence
from typing import Any

from firstmove.basics.long_fractions import read_fraction
from firstmove.estimates.histograms import MARGIN, PLIES
from firstmove.findings.count import odds_in
from firstmove.findings.edge import Edge, edge_in
from firstmove.findings.hidden.playing import (
    LEAD,
    exact_lead,
    is_hidden,
    lead_in,
    mean_score_cells,
    run_notes,
    sampled_lead,
)
from firstmove.findings.komi import has_scores
from firstmove.findings.openings import limit_notes
from firstmove.games.outcomes import outcome_events
from firstmove.kinds.match import Match
from firstmove.players.base import ROSTER
from firstmove.present.charts import OUTCOME_COLOURS, Chart, intervals
from firstmove.present.cuts import Extent
from firstmove.present.figures import Exact, Points, Share
from firstmove.present.findings import Finding, odds_chart
from firstmove.present.means import known_means
from firstmove.present.tables import Cell, sheet_of
from firstmove.study.results import Run

_EDGE_NOTE = (
    "First's edge is its wins less the last seat's, in every 100 games. An estimate has its 95% "
    "interval with it. The charts use exact chances where they are known."
)


def players_name(match: Match) -> str:
    """Names a match's players, with one name if the same player takes every seat."""
    names = set(map(str, match.line_up))
    return names.pop() if len(names) == 1 else ROSTER.line_up_name(match.players)


def edge(run: Run[Match]) -> Edge:
    return edge_in(run.table("outcomes"))


def scored_margins(run: Run[Match]) -> dict[int, int]:
    """Gives games by first's lead, or nothing unless some were won by more than a point."""
    margins = {margin: games for margin, games, _ in run.optional("margins").rows() if games}
    return margins if has_scores(margins) else {}


def match_table(matches: Sequence[Run[Match]], heading: str, names: list[str]) -> Finding:
    """Gives a row and a bar for each match, under its name. The caller adds the question."""
    named = list(zip(names, matches, strict=True))
    most_seats = max(run.parameters.game.seats for run in matches)
    charts = odds_chart((name, odds_in(run.table("outcomes"))) for name, run in named)
    return Finding(
        "",
        charts=[*_leads_chart(named), *charts],
        runs=matches,
        sheet=sheet_of({heading: name} | _row(run, most_seats) for name, run in named),
        notes=[
            *dict.fromkeys(note for run in matches for note in run_notes(run)),
            _EDGE_NOTE,
            *limit_notes(run.parameters.game for run in matches),
            *(note for run in matches for note in Extent.of(run).cut_notes(run.title)),
        ],
    )


def _leads_chart(named: Sequence[tuple[str, Run[Match]]]) -> list[Chart]:
    """Draws first's mean lead, if every match is of a game for two with a view."""
    if not all(is_hidden(run) and run.parameters.game.seats == 2 for _, run in named):
        return []
    leads = ((name, lead_in(run)) for name, run in named)
    return [intervals(leads, f"{LEAD}, in points", OUTCOME_COLOURS["first"])]


def points_cells(run: Run[Match]) -> dict[str, Any]:
    """Gives the figures that come first in a game with a view, and nothing in any other."""
    if not is_hidden(run):
        return {}
    if run.parameters.game.seats > 2:
        return mean_score_cells(run.optional("seat_scores"))
    exact = exact_lead(run)
    return {LEAD: Cell(sampled_lead(run), [f"true value: {exact}"] if exact else [])}


def _row(run: Run[Match], seats: int) -> dict[str, Any]:
    """Gives each outcome and mean as it was sampled, with its exact value where that is known."""
    events = outcome_events(seats)
    row: dict[str, Any] = {"Games": run.parameters.games} | points_cells(run)
    row |= dict.fromkeys(events.values())
    for outcome, games, exact in run.table("outcomes").rows():
        notes = [f"exact: {Exact(read_fraction(exact)).briefly()}"] if exact else []
        row[events[outcome]] = Cell(Share(games, run.parameters.games), notes)
    means = known_means(run)
    length = means[PLIES]
    basis = "exact, with games cut at draw_after" if length.is_cut else "exact"
    length_notes = [f"{basis}: {Points(str(length.exact))}"] if length.exact else []
    row |= {"First's edge": edge(run), "Mean plies": Cell(length.estimate, length_notes)}
    if not is_hidden(run):
        row[LEAD] = means[MARGIN].estimate if scored_margins(run) else None
    return row
