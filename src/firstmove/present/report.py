"""The findings as one HTML file, with no script and nothing to fetch."""

import base64
from collections.abc import Iterator, Sequence
from pathlib import Path

from firstmove.present import ledger
from firstmove.present.charts import WIDTH, spec_of, to_svg
from firstmove.present.findings import Finding, all_findings
from firstmove.present.ledger import claims_finding
from firstmove.present.markup import template
from firstmove.present.overview import main_findings, overview
from firstmove.present.versions import every_result
from firstmove.study.results import Result

NARROW = 420  # for charts that stand side by side
_OPENING = (
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    '<meta name="generator" content="firstmove">'
)


def is_report(file: Path) -> bool:
    """Whether it is one of ours, and so safe to replace."""
    with file.open("rb") as content:
        return content.read(len(_OPENING)) == _OPENING.encode()


def report_page(results: Sequence[Result]) -> str:
    summary, *headlines = (it for it in overview(results) if it.question != ledger.QUESTION)
    comparisons = [it for each in all_findings() for it in each.comparisons(results)]
    chapters = [
        ("summary", "Summary", headlines),
        ("comparisons", "Across the experiments", comparisons),
        (
            "claims",
            "Published figures",
            [claims_finding(results, lambda name, _: f"#of-{name}")]
            if ledger.bears_on(results)
            else [],
        ),
        *((f"of-{it.name}", it.name, main_findings(it)) for it in results),
        ("versions", "Provenance", [every_result(results)]),
    ]
    page = template("present/templates/report.html")
    filled = [chapter for chapter in chapters if chapter[2]]
    return str(page.render(summary=summary, chapters=filled, images=_images))


def _images(finding: Finding) -> Iterator[str]:
    """As images, one chart's ids can't clash with another's."""
    for chart in finding.charts:
        svg = to_svg(spec_of(chart), NARROW if finding.charts[1:] else WIDTH)
        yield f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
