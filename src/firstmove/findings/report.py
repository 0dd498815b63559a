"""The findings as one HTML file, with no script and nothing to fetch."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path

from firstmove.charts.export import WIDTH, spec_of, to_svg
from firstmove.findings import by_kind, chance, claims, games, oski, overview, versions
from firstmove.findings.base import Finding
from firstmove.findings.markup import STYLE, paragraph
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.store.results import Result
from firstmove.tables import komi, matches, oski_rules, variants
from firstmove.tables.arms import all_runs
from firstmove.tables.headlines import widest

NARROW = 420  # for charts that stand side by side
_OPENING = (
    '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
    '<meta name="generator" content="firstmove">'
)
_PAGE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1d2127; background: white;
       max-width: 1100px; margin: 2rem auto; padding: 0 1rem; }
section > * { margin-block: 0.8rem !important; }
h2 { margin-top: 3rem; border-bottom: 2px solid #8884; overflow-wrap: anywhere; }
h3 { margin-top: 2rem !important; }
img { max-width: 100%; vertical-align: top; }
nav { columns: 16rem; margin-top: 1.5rem; } nav a { display: block; }
@media print { .scrolls.tall { max-height: none; } }
"""


def is_report(file: Path) -> bool:
    """Whether it is one of ours, and so safe to replace."""
    with file.open("rb") as content:
        return content.read(len(_OPENING)) == _OPENING.encode()


def report(results: Sequence[Result]) -> str:
    summary, *headlines, _ = overview.overview(results)
    chapters = {
        "summary": ("Summary", headlines),
        "comparisons": ("Across the experiments", list(_comparisons(results))),
        "claims": ("Published figures", [claims.claims(results, lambda name, _: f"#of-{name}")]),
        **{f"of-{it.name}": (it.name, _experiment(it)) for it in results},
        "versions": ("Provenance", [versions.every_result(results)]),
    }
    chapters = {anchor: chapter for anchor, chapter in chapters.items() if chapter[1]}
    contents = "".join(
        f'<a href="#{escape(anchor)}">{escape(title)}</a>'
        for anchor, (title, _) in chapters.items()
    )
    body = "\n".join(
        f'<h2 id="{escape(anchor)}">{escape(title)}</h2>\n{_sections(findings)}'
        for anchor, (title, findings) in chapters.items()
    )
    return (
        f"{_OPENING}"
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>firstmove: findings</title><style>{STYLE.read_text('utf-8')}{_PAGE}</style></head>"
        f"\n<body><h1>{summary.question}</h1>{paragraph(summary.answers[0], 'answer')}"
        f"{paragraph(overview.KEY, 'note')}"
        f"<nav>{contents}</nav>\n{body}</body></html>\n"
    )


def _comparisons(results: Sequence[Result]) -> Iterator[Finding]:
    for levels in list(komi.by_setting(results).values())[:1]:
        yield oski.fair_komi(levels)
    for found in list(oski_rules.rule_sweeps(results).values())[:1]:
        yield oski.rules(found)
    if known := variants.variants(results):
        yield games.best_play(known)
    yield from map(chance.skill, matches.by_skill(results))
    yield from map(chance.seats, matches.by_seats(results).values())


def _experiment(result: Result) -> list[Finding]:
    """Its settings side by side, and the main finding of one of them."""
    if not (arms := all_runs(result)):
        return [by_kind.unknown(result)]
    run = widest(arms) if isinstance(arms[0].parameters, OskiSelfplay) else arms[0]
    main = [
        finding._replace(question=f"{finding.question} ({run.setting})".removesuffix(" ()"))
        for finding in by_kind.findings_of(run)[:1]
    ]
    return [*main, *([by_kind.sweep(arms)] if arms[1:] else [])]


def _sections(findings: Iterable[Finding]) -> str:
    sections = []
    for question, answers, charts, sheet, notes, drawing in findings:
        width = NARROW if charts[1:] else WIDTH
        parts = [
            f"<h3>{escape(question)}</h3>",
            *(paragraph(answer, "answer") for answer in answers),
            drawing,
            *(_image(to_svg(spec_of(chart), width), question) for chart in charts),
            sheet.markup if sheet else "",
            *(paragraph(note, "note") for note in notes),
        ]
        sections.append(f"<section>{''.join(parts)}</section>")
    return "\n".join(sections)


def _image(svg: str, question: str) -> str:
    """As an image, its ids can't clash with another chart's."""
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return f'<img src="{source}" alt="Chart: {escape(question)}">'
