"""This package tells a `balance`, which asks how fair a game is.

`report` works out the figures from the stored tables. `questions` tells them for one setting of a
game, `sweep` compares several settings, and `as_json` gives both to programs.
"""

from collections.abc import Sequence
from typing import Any, cast

from firstmove.findings.balance.as_json import balance_answer, report_json
from firstmove.findings.balance.questions import EDGE_NOTE, edge_sentence, report_findings
from firstmove.findings.balance.report import BalanceReport
from firstmove.findings.balance.sweep import fairest_setting, sweep_sentence
from firstmove.findings.contest import sample_games
from firstmove.findings.hidden.playing import LEAD
from firstmove.kinds.balance import Balance
from firstmove.present.findings import MOST_RUNS, Finding, Findings, Odds
from firstmove.present.tables import Cell
from firstmove.study.arms import Arm
from firstmove.study.direct import tables_and_incidents
from firstmove.study.results import Result, Run, runs

__all__ = [
    "BalanceFindings",
    "BalanceReport",
    "balance_answer",
    "computed_reports",
    "fairest_setting",
    "report_findings",
    "report_json",
]


def computed_reports(arms: Sequence[Arm], cores: int | None = None) -> list[BalanceReport]:
    """Computes each setting on the spot. Such a report can say more than a stored one."""
    reports: list[BalanceReport] = []
    for arm in arms:
        tables, notes = tables_and_incidents(arm, cores)
        if not reports:  # a sweep's other settings would say much the same
            notes += arm.parameters.side_notes(tables)
        reports.append(BalanceReport(cast(Balance, arm.parameters), tables, notes))
    return reports


class BalanceFindings(Findings[Balance]):
    kind = Balance
    rank = 40

    def of(self, run: Run[Balance]) -> list[Finding | None]:
        return [*report_findings(BalanceReport.of(run)), sample_games(run)]

    def odds(self, run: Run[Balance]) -> Odds:
        report = BalanceReport.of(run)
        return report.odds(report.strongest)

    def key_figures(self, run: Run[Balance]) -> dict[str, Any]:
        report = BalanceReport.of(run)
        edges = {f"First's edge, {player}": Cell(report.edge(player)) for player in report.players}
        if not report.is_for_points:
            return edges
        return {f"{LEAD}, {player}": Cell(report.lead(player)) for player in report.players} | edges

    def across(self, arms: Sequence[Run[Balance]]) -> Finding:
        return fairest_setting([BalanceReport.of(run) for run in arms], [run.label for run in arms])

    def headlines(self, results: Sequence[Result]) -> list[Finding]:
        answers = []
        for result in results:
            arms = runs([result], Balance)
            if len(arms) == 1:
                answers.append(edge_sentence(BalanceReport.of(arms[0]), in_brief=True))
            elif arms:
                labels = {BalanceReport.of(run): run.label for run in arms}
                answers.append(f"In {result.name}: {sweep_sentence(labels)}")
        return [Finding("How fair are these games?", answers[:MOST_RUNS], notes=[EDGE_NOTE])]
