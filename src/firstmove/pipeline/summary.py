"""What a run did, in a few lines."""

import csv
from collections import Counter

from firstmove.pipeline import work
from firstmove.pipeline.plan import Plan
from firstmove.store.publishing import Publication


def statuses(plan: Plan) -> list[tuple[str, str, str]]:
    """Each experiment's name, its status, and any detail."""
    pending, rows = {step.name for step in plan.pending}, []
    for name, step in plan.steps.items():
        publication = plan.publication(step)
        if publication is None:
            outputs = *step.retrieved_inputs, *plan.needs(step), step.stamp
            rows.append((name, "unfinished", _failure(plan, *outputs)))
        elif name in pending:
            rows.append((name, publication.status, _detail(publication)))
        else:
            rows.append((name, "up to date", publication.version))
    for name, check in plan.checks.items():
        if (passed := plan.root / check).exists():
            rows.append((name, "verified", passed.read_text()))
        else:
            rows.append((name, "unverified", _failure(plan, check)))
    return rows


def summary(plan: Plan) -> list[str]:
    """A line for each experiment, then one for the claims."""
    width = max(map(len, [*plan.steps, *plan.checks]))
    lines = [f"{name:<{width}}  {it:<10}  {detail}".rstrip() for name, it, detail in statuses(plan)]
    if (claims := plan.root / plan.claims).exists():
        with claims.open(encoding="utf-8", newline="") as file:
            verdicts = Counter(row["verdict"] for row in csv.DictReader(file))
        lines += ["", "Claims: " + ", ".join(f"{n} {name}" for name, n in verdicts.most_common())]
    return lines


def _detail(publication: Publication) -> str:
    detail = f"{publication.version}  {publication.cpu_seconds:6.1f} s of compute"
    if publication.status != "changed":
        return detail
    cause = "same definition, other figures" if publication.same_definition else "new definition"
    return f"{detail}; was {publication.previous} ({cause})"


def _failure(plan: Plan, *outputs: str) -> str:
    """The last words of the first job that began and left no output."""
    for output in outputs:
        log = plan.root / work.log_of(output)
        if log.exists() and not (plan.root / output).exists():
            said = log.read_text(errors="replace").strip()
            if (last := said.rpartition("\n")[2]).startswith("Error: "):
                return last.removeprefix("Error: ")
            if "Traceback" in said:
                return f"A job failed: see {log}"
            return f"A job was killed, or ran out of memory or disk: see {log}"
    return ""
