"""Answers about one game, as plain data for programs."""

from typing import Any

from firstmove.certificates.checker import Json, check
from firstmove.kinds.base import Tables
from firstmove.kinds.solve import Solve


def solution_answer(tables: Tables) -> dict[str, Any]:
    answer = tables["solution"].row(0, named=True)
    openings, replies = (tables[name].drop("opening") for name in ("openings", "replies"))
    rows = [
        row | {"replies": replies.filter(move=row["move"]).drop("move").to_dicts()}
        for row in openings.to_dicts()
    ]
    return answer | {"line": answer["line"].split(), "openings": rows}


def certified_answer(experiment: Solve, certificate: Json) -> dict[str, Any]:
    """The same, from a stored strategy, once it has passed the checker."""
    from firstmove.solvers.solution import Solution  # these two are slow to import
    from firstmove.tables.solutions import CertifiedAnswer

    check(certificate)
    rules, claim = experiment.game, certificate["claim"]
    value = CertifiedAnswer(rules, claim["winner"], claim["moves"]).value
    found = Solution(value, "search", 0, len(rules.move_symmetries()))
    return solution_answer(experiment.tables_of(found))


def finished_answer(outcome: str) -> dict[str, Any]:
    """The same, for moves that end the game."""
    value = {"value": outcome, "plies": None if outcome == "draw" else 0, "basis": "exact"}
    return value | {"line": [], "safe_plies": None, "nodes": 0, "symmetries": 1, "openings": []}


def count_answer(tables: Tables) -> dict[str, Any]:
    totals = dict(tables["totals"].iter_rows())
    odds = dict(tables["outcomes"].select("outcome", "chance").iter_rows())
    return {"positions": int(totals["positions"]), "games": int(totals["games"]), "random": odds}
