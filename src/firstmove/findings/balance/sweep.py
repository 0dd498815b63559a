"""Tells which setting of a game is fairest, by first's edge at the strongest level of each.

In a game with a view it goes by first's mean lead instead.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Self

from firstmove.findings.balance.questions import EDGE_NOTE, LEAD_NOTE, figure_phrase
from firstmove.findings.balance.report import BalanceReport, size_interval
from firstmove.findings.hidden.playing import LEAD, nearness
from firstmove.present.charts import OUTCOME_COLOURS, intervals
from firstmove.present.findings import MOST_RUNS, MOST_SETTINGS, Finding
from firstmove.present.tables import sheet_of

MOST_NAMED = 5  # settings in a sentence, or among the notes


class Ranking(NamedTuple):
    """What a sweep shows, with the intervals of all its settings holding at once."""

    best: BalanceReport | None  # whose edge came out smallest; None if one side always won in each
    rivals: list[BalanceReport]  # that can't be told apart from the best
    might_be_fair: list[BalanceReport]  # whose edge may be zero

    @classmethod
    def of(cls, reports: Sequence[BalanceReport]) -> Self:
        ranked = _fairest_first(reports)
        best, *others = ranked
        least_size, most_size = {}, {}
        for report in ranked:
            edge = report.unfairness(among=len(reports))
            least_size[report], most_size[report] = size_interval(edge)
        always_wins = abs(best.edge(best.strongest).value) == 1 and not best.is_for_points
        is_hopeless = always_wins and least_size[best] > 0
        return cls(
            None if is_hopeless else best,
            [report for report in others if least_size[report] <= most_size[best]],
            [report for report in ranked if least_size[report] == 0],
        )


def _fairest_first(reports: Iterable[BalanceReport]) -> list[BalanceReport]:
    return sorted(reports, key=lambda report: abs(Fraction(report.unfairness().value)))


def _have_unlike_levels(reports: Sequence[BalanceReport]) -> bool:
    """Says whether settings differ in their strongest level, as when only some can be solved."""
    return len({report.strongest for report in reports}) > 1


def sweep_sentence(labels: Mapping[BalanceReport, str]) -> str:
    """Says which setting is fairest. It names one only if the games rule out every other."""
    reports = list(labels)
    best, rivals, might_be_fair = Ranking.of(reports)
    players = f"With {(best or reports[0]).strongest} in every seat,"
    if _have_unlike_levels(reports):
        players = "With each setting's strongest level in every seat,"
    if not best:
        return f"{players} none is fair: in each setting, one side won every game."
    name = labels[best]
    edge = figure_phrase(best)
    close = "; ".join(labels[report] for report in rivals[:MOST_NAMED])
    if len(rivals) > MOST_NAMED:
        close += "; ..."
    if not might_be_fair:
        unfair = f"{players} none is fair: in each setting, one side clearly has the edge."
        if not rivals:
            return f"{unfair} The nearest is {name}, where {edge}."
        return f"{unfair} With {name}, {edge}, and these may be as near: {close}."
    if not rivals:
        return f"{players} the fairest is {name}: {edge}. Every other is clearly less fair."
    return (
        f"{players} no one setting is clearly the fairest. With {name}, {edge}, and these "
        f"can't be told apart from it: {close}."
    )


def fairest_setting(reports: Sequence[BalanceReport], labels: Sequence[str] = ()) -> Finding:
    """Ranks the settings, the fairest first. With no labels, each goes by its game's name."""
    names = dict(zip(reports, labels or [str(report.rules) for report in reports], strict=True))
    ranked = _fairest_first(reports)
    figures = [(names[report], report.unfairness()) for report in ranked[:MOST_RUNS]]
    if ranked[0].is_for_points:
        chart = intervals(figures, f"{LEAD}, in points", OUTCOME_COLOURS["first"])
    else:
        unit = "First's wins less the last seat's, as a share of games"
        chart = intervals(figures, unit, OUTCOME_COLOURS["first"], form="%")
    table = sheet_of(
        {
            "Setting": names[report],
            "All play": report.strongest if _have_unlike_levels(reports) else None,
            LEAD: report.lead(report.strongest) if report.rules.has_views else None,
            "First's edge": report.edge(report.strongest),
            "Draw": report.odds(report.strongest)["draw"],
            "Mean plies": report.extent.length(report.strongest),
            "With best play": report.best_play.cell if report.best_play else None,
        }
        for report in ranked[:MOST_SETTINGS]
    )
    cuts = [note for report in ranked for note in report.extent.cut_notes(names[report])]
    notes = [EDGE_NOTE, *cuts[:MOST_NAMED]]
    notes += [note for report in ranked for note in report.engine_notes][:MOST_NAMED]
    if any(report.rules.has_views for report in ranked):
        near = [f"{names[report]}: {note}" for report in ranked for note in nearness(report.tables)]
        notes = [LEAD_NOTE, *notes, *near[:MOST_NAMED]]
    return Finding("Which setting is fairest?", [sweep_sentence(names)], [chart], table, notes)
