"""This package tells a `grade`, which asks how good a rule of thumb is.

`report` reads the figures from the stored tables. `questions` tells them for one bot, `sweep`
compares several settings, and `as_json` gives both to programs. For a game with a view,
`hidden_report` reads the tables and gives the JSON, and `hidden` tells them.
"""

from collections.abc import Sequence
from typing import Any, cast

from firstmove.findings.grade import as_json
from firstmove.findings.grade.hidden import (
    hidden_findings,
    hidden_headline,
    hidden_key_figures,
    safest_setting,
)
from firstmove.findings.grade.hidden_report import HiddenGrade, hidden_grade_answer, safest_settings
from firstmove.findings.grade.questions import grade_findings, headline
from firstmove.findings.grade.report import GradeReport
from firstmove.findings.grade.sweep import (
    best_setting,
    best_settings,
    key_figures,
)
from firstmove.kinds.grade import Grade
from firstmove.present.findings import MOST_RUNS, Finding, Findings
from firstmove.study.arms import Arm
from firstmove.study.direct import arms_of, tables_of
from firstmove.study.labels import parameter_name, value_name
from firstmove.study.results import Result, Run, runs
from firstmove.study.typed_sweep import TypedSweep, game_sweep

__all__ = [
    "GradeFindings",
    "best_setting",
    "grade_answer",
    "grade_arms",
    "grade_findings",
    "graded",
    "told",
]

AnyReport = GradeReport | HiddenGrade


def grade_arms(parameters: dict[str, Any], sweep: TypedSweep | None) -> list[Arm]:
    """Reads what a command or a call asks for. A swept name that stands alone is the bot's."""
    if sweep is not None:
        parameters = parameters | {"sweep": game_sweep(sweep, Grade.model_fields, owner="bot")}
    return arms_of("grade", parameters)


def graded(arm: Arm) -> AnyReport:
    """Computes one arm on the spot."""
    phrases = (
        f"{parameter_name(path).lower()} {value_name(value)}" for path, value in arm.swept.items()
    )
    grade = cast(Grade, arm.parameters)
    return _report_class(grade)(grade, tables_of(arm), arm.swept, ", ".join(phrases))


def _report_class(grade: Grade) -> type[GradeReport] | type[HiddenGrade]:
    return HiddenGrade if grade.game.has_views else GradeReport


def _report_of(run: Run[Grade]) -> AnyReport:
    return _report_class(run.parameters).of(run)


def _parted(reports: Sequence[AnyReport]) -> tuple[list[GradeReport], list[HiddenGrade]]:
    """Parts the reports by whether their game has a view. A sweep of games may have both."""
    return (
        [report for report in reports if isinstance(report, GradeReport)],
        [report for report in reports if isinstance(report, HiddenGrade)],
    )


def grade_answer(reports: Sequence[AnyReport]) -> Any:
    """Gives one grade's fields; or for a sweep, a list of them, each with its setting."""
    face_up, hidden = _parted(reports)
    if face_up and hidden:
        return [grade_answer([report])[0] | {"is_best": None} for report in reports]
    return hidden_grade_answer(hidden) if hidden else as_json.grade_answer(face_up)


def _compared(reports: Sequence[AnyReport]) -> Finding:
    face_up, hidden = _parted(reports)
    if face_up and hidden:
        headlines = [*map(headline, face_up), *map(hidden_headline, hidden)]
        return Finding("How do the settings compare?", headlines)
    return safest_setting(hidden) if hidden else best_setting(face_up)


def told(reports: Sequence[AnyReport]) -> list[Finding | None]:
    """Gives all the findings of one grade, or the one that compares a sweep's."""
    if len(reports) > 1:
        return [_compared(reports)]
    report = reports[0]
    return hidden_findings(report) if isinstance(report, HiddenGrade) else grade_findings(report)


class GradeFindings(Findings[Grade]):
    kind = Grade
    rank = 45

    def of(self, run: Run[Grade]) -> list[Finding | None]:
        return told([_report_of(run)])

    def key_figures(self, run: Run[Grade]) -> dict[str, Any]:
        report = _report_of(run)
        if isinstance(report, HiddenGrade):
            return hidden_key_figures(report)
        return key_figures(report)

    def leading(self, arms: Sequence[Run[Grade]]) -> Run[Grade]:
        reports = [_report_of(run) for run in arms]
        face_up, hidden = _parted(reports)
        best = safest_settings(hidden) if hidden else best_settings(face_up)
        return arms[reports.index(best[0])] if best else arms[0]

    def across(self, arms: Sequence[Run[Grade]]) -> Finding:
        return _compared([_report_of(run) for run in arms])

    def headlines(self, results: Sequence[Result]) -> list[Finding]:
        answers = []
        for result in results:
            reports = [_report_of(run) for run in runs([result], Grade)]
            face_up, hidden = _parted(reports)
            if len(reports) == 1:
                answers += [*map(headline, face_up), *map(hidden_headline, hidden)]
            elif reports:
                answers += [f"In {result.name}: {said}" for said in _compared(reports).answers[:1]]
        return [Finding("How good are these rules of thumb?", answers[:MOST_RUNS])]
