"""How much OSKI's results depend on its rules."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from firstmove.kinds.contest import cut_short
from firstmove.oski import margins
from firstmove.oski.margins import figures, mean_lead, published_paths
from firstmove.oski.selfplay import OskiSelfplay
from firstmove.present import alt
from firstmove.present.charts import OUTCOME_COLOURS, intervals, series_colour
from firstmove.present.figures import Mean
from firstmove.present.findings import (
    Finding,
    Findings,
    deep_notes,
)
from firstmove.present.tables import Sheet, sheet_of
from firstmove.study.results import Result, Run, runs

BANS = {"both": "containing or contained", "containing": "containing", "repeats": "repeats only"}


def rule_sweeps(results: Sequence[Result]) -> dict[str, list[Run[OskiSelfplay]]]:
    """The runs that differ in their rules alone, by what they share."""
    found: dict[str, list[Run[OskiSelfplay]]] = {}
    for run in runs(results, OskiSelfplay):
        others = run.setting_without("rules")
        if others != run.setting:
            found.setdefault(": ".join(filter(None, (run.result.name, others))), []).append(run)
    return dict(sorted(found.items(), key=lambda item: item[1][0].is_deep))


def rules_name(run: Run[OskiSelfplay]) -> str:
    rules = run.parameters.rules
    name = f"{rules.cells} cells, touch {rules.min_neighbours}, ban {BANS[rules.word_ban]}"
    rest = rules.model_dump(exclude_defaults=True, include={"min_word_length", "komi"})
    return name + "".join(f", {key.replace('_', ' ')} {value:g}" for key, value in rest.items())


def _before_komi(found: Sequence[Run[OskiSelfplay]]) -> str:
    return " before komi" * any(run.parameters.rules.komi for run in found)


def rules_table(found: Sequence[Run[OskiSelfplay]]) -> Sheet | None:
    lead = f"Second's mean lead{_before_komi(found)}"
    shown = ("First wins", "Second wins", "Second's mean score", margins.PATHS.format(1))
    return sheet_of(
        {"Rules": rules_name(run), lead: mean_lead(run, "second")}
        | {name: figures(run).get(name) for name in shown}
        for run in found
    )


def rules_sentence(found: Sequence[Run[OskiSelfplay]]) -> str:
    ranked = sorted(found, key=lambda run: mean_lead(run, "second").value)
    least, most = (
        f"{mean_lead(run, 'second')} points ({rules_name(run)})" for run in (ranked[0], ranked[-1])
    )
    ahead = sum(mean_lead(run, "second").interval[0] > 0 for run in found)
    return (
        f"With {found[0].parameters.line_up_name}, second is clearly ahead{_before_komi(found)} "
        f"under {ahead} of these {len(found)} sets of rules. Its mean lead runs from {least} to "
        f"{most}. {cut_short(*found)}"
    ).strip()


def fairest_sentence(found: Sequence[Run[OskiSelfplay]]) -> str:
    leads = {rules_name(run): mean_lead(run, "second") for run in found}
    best, *others = sorted(leads, key=lambda name: abs(leads[name].value))
    reach = max(map(abs, leads[best].interval))
    rivals = sum(min(map(abs, leads[it].interval)) <= reach for it in others)
    doubt = f" Others that the games can't tell from it: {rivals}." * bool(rivals)
    return (
        f"The fairest to play by is {best}, which a komi of about "
        f"{round(2 * leads[best].value) / 2:g} would even out.{doubt}"
    )


def paths_by_ply(found: Sequence[Run[OskiSelfplay]]) -> pl.DataFrame:
    """rules, cells, touch, ban, ply, paths, figure."""
    rows = []
    for run in found:
        rules = run.parameters.rules
        names = rules_name(run), rules.cells, rules.min_neighbours, BANS[rules.word_ban]
        for ply, *sums in run.table("paths")["ply", "games", "total", "squares"].rows():
            rows.append((*names, ply, Mean(*sums).value, str(Mean(*sums))))
    columns = ["rules", "cells", "touch", "ban", "ply", "paths", "figure"]
    return pl.DataFrame(rows, columns, orient="row")


def paths_chart(table: pl.DataFrame, published: Mapping[int, float]) -> "alt.LayerChart":
    """From `paths_by_ply`, with a ring for each published figure."""
    x = alt.X("ply:Q", title="Ply").axis(tickMinStep=1).scale(nice=False, zero=False, padding=12)
    y = alt.Y("paths:Q", title="Mean paths available")
    touches = alt.StrokeDash("touch:N", title="Letters to touch", sort="descending")
    lines = (
        alt.Chart(table)
        .mark_line()
        .encode(
            x=x,
            y=y,
            color=series_colour("ban", table["ban"].unique(maintain_order=True).to_list(), "Ban"),
            strokeDash=touches.legend(orient="bottom", symbolStrokeColor="gray", symbolSize=500),
            detail=alt.Detail("rules:N"),
            tooltip=[alt.Tooltip("rules:N", title="Rules"), alt.Tooltip("figure:N", title="Paths")],
        )
    )
    his = pl.DataFrame({"ply": list(published), "paths": list(published.values())})
    rings = alt.Chart(his).mark_point(color="gray", size=70, opacity=1)
    rings = rings.encode(x=x, y=y, tooltip=[alt.Tooltip("paths:Q", title="Collins")])
    return alt.LayerChart(layer=[lines, rings] if published else [lines], height=500)


PATHS = "How many paths are there at each ply?"
RULES = "How much hangs on OSKI's rules?"


def rules(found: Sequence[Run[OskiSelfplay]]) -> Finding:
    leads = ((rules_name(run), mean_lead(run, "second")) for run in found)
    unit = "Second's mean lead before any komi, in points"
    note = "We read the rules as: 19 cells, touch 2, ban containing or contained."
    return Finding(
        RULES,
        [fairest_sentence(found), rules_sentence(found)],
        [intervals(leads, unit, OUTCOME_COLOURS["second"])],
        rules_table(found),
        [note, *deep_notes(found)],
    )


def paths(found: Sequence[Run[OskiSelfplay]], cells: int) -> Finding:
    """For the runs on a board of so many cells, which must have counted them."""
    published = published_paths([run for run in found if run.parameters.rules.cells == cells])
    note = "That a new letter must touch two others is inferred: we know of no source that says so."
    return Finding(
        PATHS,
        charts=[paths_chart(paths_by_ply(found).filter(cells=cells), published)],
        notes=[note + " The evidence is the rings, which are Collins's counts." * bool(published)],
    )


class RuleFindings(Findings[Any]):
    rank = 25

    def comparisons(self, results: Sequence[Result]) -> list[Finding]:
        return [rules(found) for found in list(rule_sweeps(results).values())[:1]]
