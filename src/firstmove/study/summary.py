"""How a run went, for each of its experiments."""

import csv
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from firstmove.study.arms import Arm
from firstmove.study.config import Study
from firstmove.study.failures import why_unfinished
from firstmove.study.orders import Order
from firstmove.study.plan import Plan
from firstmove.study.publishing import Publication
from firstmove.study.results import Result


class StatusRow(NamedTuple):
    """What a run reports of one experiment, or of one deep result that it checked."""

    experiment: str
    status: str
    detail: str


def statuses(plan: Plan) -> list[StatusRow]:
    """A row for each experiment of a plan, as things stand now."""
    pending = {order.name for order in plan.pending}
    rows = [
        _status(plan, order, was_pending=name in pending) for name, order in plan.orders.items()
    ]
    for name, check in plan.checks.items():
        passed = plan.root / check
        if passed.exists():
            rows.append(StatusRow(name, "verified", passed.read_text()))
        else:
            rows.append(StatusRow(name, "unverified", why_unfinished(plan.root, name, check)))
    return rows


def _status(plan: Plan, order: Order, *, was_pending: bool) -> StatusRow:
    name = order.name
    if name in plan.kept:
        return StatusRow(name, "kept", plan.results.current_version(name) or "")
    publication = plan.publication(order)
    if publication is None:
        outputs = *order.retrieved_inputs, *plan.outputs[name]
        return StatusRow(name, "unfinished", why_unfinished(plan.root, name, *outputs))
    if was_pending:
        return StatusRow(name, publication.status, _detail(publication))
    return StatusRow(name, "up to date", publication.version)


def _detail(publication: Publication) -> str:
    detail = f"{publication.version}  {publication.cpu_seconds:6.1f} s of compute"
    if publication.status != "changed":
        return detail
    cause = "same definition, other figures" if publication.same_definition else "new definition"
    return f"{detail}; was {publication.previous} ({cause})"


def summary(plan: Plan, study: Study | None = None) -> list[str]:
    """The lines to print: one for each experiment, then their notes, then one for the claims.

    With the `study`, whose code is at hand, there are side notes too.
    """
    rows = statuses(plan)
    width = max(len(row.experiment) for row in rows)
    lines = [f"{name:<{width}}  {status:<10}  {detail}".rstrip() for name, status, detail in rows]
    for order in plan.pending:
        publication = plan.publication(order)
        if publication:
            result = plan.results.open(order.name)
            # They say how its users' games were played, and whether it reached its precision.
            notes = [*result.notes(), *publication.incidents]
            if study:
                notes += _side_notes(study.experiments[order.name], result)
            lines += [f"{order.name}: {note}" for note in notes]
    return lines + _claims_lines(plan)


def _side_notes(arms: Sequence[Arm], result: Result) -> list[str]:
    """Those of its first arm, since a sweep's others would say much the same."""
    if "engine" not in result.manifest.tables:
        return []
    return arms[0].parameters.side_notes({"engine": result.runs[0].table("engine")})


def incidents_in(plan: Plan) -> list[str]:
    """What befell the shards of the experiments that this run has published."""
    publications = filter(None, map(plan.publication, plan.pending))
    return [note for publication in publications for note in publication.incidents]


def _claims_lines(plan: Plan) -> list[str]:
    """A tally of the verdicts, unless most claims were not run: the study is then about others."""
    claims = plan.root / plan.claims
    if not claims.exists():
        return []
    with claims.open(encoding="utf-8", newline="") as file:
        verdicts = Counter(row["verdict"] for row in csv.DictReader(file))
    if 2 * verdicts["not run"] >= verdicts.total():
        return []
    tally = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    return ["", f"Claims: {tally}"]
