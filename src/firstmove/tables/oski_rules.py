"""How much OSKI's results depend on its rules."""

from collections.abc import Sequence

import polars as pl

from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.store.results import Result
from firstmove.tables.arms import Run, runs
from firstmove.tables.figures import Mean, stacked
from firstmove.tables.oski import PATHS, cut_short, figures, mean_lead

BANS = {"both": "containing or contained", "containing": "containing", "repeats": "repeats only"}


def rule_sweeps(results: Sequence[Result]) -> dict[str, list[Run[OskiSelfplay]]]:
    """The runs that differ in their rules alone, by what they share."""
    found: dict[str, list[Run[OskiSelfplay]]] = {}
    for run in runs(results, OskiSelfplay):
        others = run.setting_without("rules")
        if others != run.setting:
            found.setdefault(": ".join(filter(None, (run.arm.result.name, others))), []).append(run)
    return dict(sorted(found.items(), key=lambda item: item[1][0].is_deep))


def rules_name(run: Run[OskiSelfplay]) -> str:
    rules = run.parameters.rules
    name = f"{rules.cells} cells, touch {rules.min_neighbours}, ban {BANS[rules.word_ban]}"
    rest = rules.model_dump(exclude_defaults=True, include={"min_word_length", "komi"})
    return name + "".join(f", {key.replace('_', ' ')} {value:g}" for key, value in rest.items())


def _before_komi(found: Sequence[Run[OskiSelfplay]]) -> str:
    return " before komi" * any(run.parameters.rules.komi for run in found)


def rules_table(found: Sequence[Run[OskiSelfplay]]) -> pl.DataFrame:
    lead = f"Second's mean lead{_before_komi(found)}"
    shown = ("First wins", "Second wins", "Second's mean score", PATHS.format(1))
    return pl.DataFrame(
        {"Rules": rules_name(run), lead: stacked(mean_lead(run, "second"))}
        | {name: stacked(figures(run)[name]) if name in figures(run) else "" for name in shown}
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
