"""OSKI runs laid out as Collins laid out his, with his figures beside ours."""

from collections.abc import Sequence
from typing import NamedTuple

from firstmove.claims.oski_samples import setting_of
from firstmove.claims.published import claims, collins_games
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.oski.rules import OskiRules
from firstmove.tables.arms import Run
from firstmove.tables.figures import Estimate, Share
from firstmove.tables.oski import KOMI_EVENTS, PATHS, figures_with_komi, sections


class Entry(NamedTuple):
    ours: str
    interval: str
    published: str


class MarginTable(NamedTuple):
    headings: list[str]
    sections: dict[str, dict[str, list[Entry]]]  # by heading, then row: an entry for each run


def _printed() -> dict[tuple[str, ...], str]:
    """His figures, by setting and row."""
    return {claim.ours[1:]: claim.published for claim in claims() if claim.in_table}


def published_paths(found: Sequence[Run[OskiSelfplay]]) -> dict[int, float]:
    """His mean paths by ply, if he counted them in the setting of one of these runs."""
    printed, settings = _printed(), {setting_of(run) for run in found} - {None}
    return {
        ply: float(printed[key])
        for setting in settings
        for ply in range(1, OskiRules().plies + 1)
        if (key := (str(setting), PATHS.format(ply))) in printed
    }


def margin_table(
    found: Sequence[Run[OskiSelfplay]],
    *,
    komi: float = 0,
    counts: bool = False,
    published: bool = True,
) -> MarginTable:
    """`komi` is on top of each run's own. He had none, so it hides those of his that it changes."""
    printed = {k: v for k, v in _printed().items() if not (komi and k[-1] in KOMI_EVENTS)}
    columns = [
        ((published and setting_of(run)) or "", figures_with_komi(run, komi)) for run in found
    ]
    played = []
    for run, (setting, _) in zip(found, columns, strict=True):
        his = f"{collins_games()[setting]:,}" if setting in collins_games() else ""
        played.append(Entry(f"{run.parameters.games:,}", "", his))
    body = {"Games": {"Games played": played}}
    for heading, names in sections(max(run.parameters.rules.plies for run in found)).items():
        rows = {
            name: [
                Entry(*_texts(ours.get(name), counts), printed.get((key, name), ""))
                for key, ours in columns
            ]
            for name in names
            if any(name in ours for _, ours in columns)
        }
        if rows:
            body[heading] = rows
    return MarginTable([run.label for run in found], body)


def _texts(figure: Estimate | None, as_count: bool) -> tuple[str, str]:
    if as_count and isinstance(figure, Share):
        return f"{figure.hits:,}", f"of {figure.trials:,}"
    return figure.texts() if figure else ("–", "")
