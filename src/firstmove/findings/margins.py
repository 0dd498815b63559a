"""By how much OSKI is won, in self-play."""

from collections.abc import Sequence
from html import escape

import polars as pl

from firstmove.charts.outcomes import margin_chart, word_length_chart
from firstmove.claims.margin_table import Entry, MarginTable, margin_table
from firstmove.findings.base import Finding, Sheet, deep_notes, sheet, text_table
from firstmove.findings.markup import html_table
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.tables import oski
from firstmove.tables.arms import Run
from firstmove.tables.headlines import oski_sentence

QUESTION = "By how much is OSKI won?"
OUTLINES = {"final": "halftime", "halftime": "final"}
_AT = {"final": "at the end", "halftime": "at halftime", "last play": "on the last words alone"}


def _reach(tables: Sequence[pl.DataFrame]) -> tuple[float, float]:
    seen = pl.concat(tables)["margin"]
    return min(seen), max(seen)


def margins(
    run: Run[OskiSelfplay],
    stage: str = "final",
    komi: float = 0,
    *,
    counts: bool = False,
    chosen: int | None = None,
) -> Finding:
    """With a `chosen` lead, the chart can be clicked."""
    bars = oski.margin_shares(run, stage, komi)
    outline = None
    if other := OUTLINES.get(stage):
        outline = oski.margin_shares(run, other, komi).with_columns(setting=pl.lit(_AT[other]))
    reach = _reach([bars] if outline is None else [bars, outline])
    chart = margin_chart(bars, reach=reach, counts=counts, outline=outline, chosen=chosen)
    return Finding(
        QUESTION,
        [oski_sentence(run, komi), oski.stages_sentence(run)],
        [chart.properties(height=480 if chosen is not None else 320, title="")],
        notes=[f"Bars are the lead {_AT[stage]}, with 95% intervals.", *deep_notes([run])],
    )


def _markup(table: MarginTable) -> str:
    def entry(it: Entry) -> str:
        his = f'<span class="published">{escape(it.published)}</span>' if it.published else ""
        return f"<td><b>{it.ours}</b> <small>{it.interval}</small>{his}</td>"

    rows = []
    for heading, section in table.sections.items():
        span = len(table.headings) + 1
        rows.append(f'<tr class="section"><th colspan="{span}">{escape(heading)}</th></tr>')
        for name, entries in section.items():
            rows.append(f"<tr><th>{escape(name)}</th>{''.join(map(entry, entries))}</tr>")
    return html_table("margins", ["", *table.headings], rows)


def _flat(table: MarginTable) -> pl.DataFrame:
    rows = (
        (heading, name, *("\n".join(filter(None, _texts(*entry))) for entry in entries))
        for heading, section in table.sections.items()
        for name, entries in section.items()
    )
    return text_table(rows, "Section", "Figure", *table.headings)


def _texts(ours: str, interval: str, published: str) -> tuple[str, ...]:
    return ours, interval, published and f"Collins: {published}"


def collins_table(
    arms: Sequence[Run[OskiSelfplay]],
    komi: float = 0,
    *,
    counts: bool = False,
    published: bool = True,
) -> Finding:
    table = margin_table(arms, komi=komi, counts=counts, published=published)
    note = (
        f"In bold is our estimate, then {'what it is out of' if counts else 'its 95% interval'}. "
        "A margin is a share of that side's wins; half a point counts as the next whole one."
    )
    if published:
        note += " In italics, where he ran the same setting, is Collins's figure from 2010."
        note += " He had no komi, so those that it would change are left out." * bool(komi)
    shown, note = Sheet(_flat(table), _markup(table)), f"{note} {oski.cut_short(*arms)}".strip()
    return Finding("What are the figures, setting by setting?", sheet=shown, notes=[note])


def side_by_side(
    arms: Sequence[Run[OskiSelfplay]],
    stage: str = "final",
    komi: float = 0,
    *,
    counts: bool = False,
) -> Finding:
    tables = [oski.margin_shares(run, stage, komi) for run in arms]
    reach = _reach(tables)
    charts = [margin_chart(table, reach=reach, counts=counts) for table in tables]
    note = "Orange: second is ahead. Grey: level. Blue: first is ahead."
    return Finding("How do the settings compare?", charts=charts, notes=[note])


def words(run: Run[OskiSelfplay]) -> Finding:
    lengths = oski.length_shares(run)
    if lengths.is_empty():
        return Finding("How long are the words?", ["No word could be played."])
    longest = max(lengths["length"])
    return Finding(
        "How long are the words?",
        [f"The longest word in {run.parameters.games:,} games has {longest} letters."],
        [word_length_chart(lengths)],
        sheet(oski.notable_games(run)),
    )
