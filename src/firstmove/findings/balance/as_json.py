"""Gives a `balance` to programs, as `firstmove balance --json` prints it."""

from collections.abc import Sequence
from typing import Any

from firstmove.findings.balance.report import BalanceReport
from firstmove.findings.balance.sweep import Ranking
from firstmove.findings.fairest_komi import Level
from firstmove.findings.solve_json import solve_json
from firstmove.present.figures import figure_json


def balance_answer(reports: Sequence[BalanceReport]) -> dict[str, Any]:
    """Gives one setting's figures, or a sweep's ranking and then the figures of each setting."""
    if len(reports) == 1:
        return report_json(reports[0])
    best, rivals, might_be_fair = Ranking.of(reports)
    return {
        "fairest": str(best.rules) if best else None,
        "rivals": [str(report.rules) for report in rivals] if best else [],
        "might_be_fair": [str(report.rules) for report in might_be_fair],
        "settings": [report_json(report) for report in reports],
    }


def report_json(report: BalanceReport) -> dict[str, Any]:
    """Gives all the figures of one setting."""
    answer: dict[str, Any] = {
        "game": str(report.rules),
        "levels": [_level_json(report, player) for player in report.players],
        "perfect": _perfect_json(report),
        "skill": [
            {"player": step.player, "opponent": step.opponent, "edge": figure_json(step.edge)}
            for step in report.skill_steps()
        ],
        "openings": [
            {"move": move, "edge": figure_json(edge)} for move, edge in report.opening_edges.items()
        ],
        "pie": [
            {"player": opening.player, "move": opening.move, "edge": figure_json(opening.edge)}
            for opening in report.pie_openings()
        ],
    }
    if report.ways:
        answer["engine"] = {"ways": report.ways, "notes": report.engine_notes}
    if report.rules.has_views:
        _add_points(report, answer)
    return answer


def _add_points(report: BalanceReport, answer: dict[str, Any]) -> None:
    """Adds what only a game with a view has: a `margin` beside each edge, and what is left out."""
    for entry, step in zip(answer["skill"], report.skill_steps(), strict=True):
        entry["margin"] = figure_json(step.lead)
    for entry in answer["openings"]:
        entry["margin"] = figure_json(report.opening_leads[entry["move"]])
    for entry in answer["levels"]:
        scores = report.mean_scores(entry["player"])
        if scores:
            entry["scores"] = {seat: figure_json(score) for seat, score in scores.items()}
    answer["left_out"] = [{"player": name, "why": why} for name, why in report.left_out().items()]
    solved = report.tables.get("solved_play")
    answer["solved_play"] = [] if solved is None else solved.to_dicts()


def _level_json(report: BalanceReport, player: str) -> dict[str, Any]:
    figures = {key: figure_json(figure) for key, figure in report.level_figures(player).items()}
    level = next((level for level in report.komi_levels if level.player == player), None)
    return {"player": player, **figures, "komi": _komi_json(level) if level else None}


def _perfect_json(report: BalanceReport) -> dict[str, Any] | None:
    if not report.best_play:
        return None
    return solve_json(report.best_play.known) | {"komi": figure_json(report.perfect_komi())}


def _komi_json(level: Level) -> dict[str, Any]:
    """Its `value` did best in these games, and is known to be fairest only if it `is_settled`."""
    value, rivals = level.fairest()
    is_settled = rivals is not None and level.end_alike(value, *rivals)
    needed = None if is_settled else level.games_to_tell()
    return {"value": value, "rivals": rivals, "is_settled": is_settled, "games_needed": needed}
