"""The headline of each question that some results answer, and of one result."""

from collections.abc import Sequence

from firstmove.present import ledger
from firstmove.present.differences import between_arms
from firstmove.present.findings import (
    Finding,
    Link,
    all_findings,
    findings_of,
    paired,
    side_by_side,
    tables_alone,
    told,
)
from firstmove.study.results import Result, all_runs, remembered

QUESTION = "Who has the edge, and by how much?"
KEY = "A fraction is exact. An estimate has its 95% interval after it, in brackets."


@remembered
def overview(results: Sequence[Result]) -> list[Finding]:
    """The answer in brief, then the headlines, and last the claims."""
    said = " ".join(filter(None, (each.summary(results) for each in all_findings())))
    plain = f"Each answer comes from the current results, {len(results)} in all."
    claims = Link("claims", "See every claim")
    return [
        Finding(QUESTION, [said or plain], notes=[KEY]),
        *(it for each in all_findings() for it in each.headlines(results) if it.answers),
        *[Finding(ledger.QUESTION, [ledger.claims_tally(results)], link=claims)]
        * ledger.bears_on(results),
    ]


def main_findings(result: Result) -> list[Finding]:
    """That of its leading arm, and its settings side by side."""
    if not (arms := all_runs(result)):
        return [tables_alone(result)]
    main = findings_of(run := told(arms[0]).leading(arms))[0]
    main = main._replace(question=f"{main.question} ({run.setting})".removesuffix(" ()"))
    across = [side_by_side(arms), paired(between_arms(arms))] if arms[1:] else []
    return [main, *filter(None, across)]
