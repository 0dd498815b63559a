"""Our figures for Collins's claims about self-play. The data files name these functions."""

import itertools
import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

from firstmove.claims.evidence import Evidence, NotRunError, Trend, yes_or_no
from firstmove.claims.published import collins_games
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.oski.rules import OskiRules
from firstmove.oski.wordlists import BUILT_IN
from firstmove.tables.arms import Run
from firstmove.tables.figures import Estimate, Exact, Mean, Share
from firstmove.tables.oski import PATHS, figures, mean_lead


def plays_as_collins(run: Run[Any]) -> bool:
    """Whether an OSKI run has his rules and his word list, whatever the file was called."""
    on_sowpods = run.arm.stored.inputs["lexicon"] == BUILT_IN["sowpods"].sha256
    return on_sowpods and run.parameters.rules == OskiRules()


def setting_of(run: Run[OskiSelfplay]) -> str | None:
    """The run's setting as the data file names it, if Collins could have run it."""
    first, second = run.parameters.players
    if not plays_as_collins(run) or second != "greedy" or not isinstance(first, str):
        return None
    return f"{run.parameters.max_word_length or 'any'} {first}".removesuffix(" greedy")


def _run(
    evidence: Evidence, setting: str, has: Callable[[Run[OskiSelfplay]], bool] = lambda _: True
) -> Run[OskiSelfplay]:
    return evidence.run(OskiSelfplay, lambda run: setting_of(run) == setting and has(run))


def row(evidence: Evidence, setting: str, *names: str) -> Estimate:
    """A figure of his tables, or the sum of several shares of one whole."""
    measured = figures(_run(evidence, setting, lambda run: names[0] in figures(run)))
    parts: list[Any] = [measured[name] for name in names]
    if len(parts) == 1:
        return measured[names[0]]
    return Share(sum(part.hits for part in parts), parts[0].trials)


def pooled(evidence: Evidence, whole: str, *names: str) -> Share:
    """A share over his first table, with our runs thinned to his mix of vocabularies."""
    mix = {setting: games for setting, games in collins_games().items() if setting.isdigit()}
    runs = {setting: _run(evidence, setting) for setting in mix}
    scale = min(runs[setting].parameters.games / games for setting, games in mix.items())
    hits = trials = 0.0
    for setting, run in runs.items():
        weight = scale * mix[setting] / run.parameters.games
        events = {name: counts for name, *counts, _ in run.table("events").iter_rows()}
        hits += weight * sum(events[name][0] for name in names)
        trials += weight * (run.parameters.games if whole == "games" else events[names[0]][1])
    if not round(trials):
        raise NotRunError
    return Share(round(hits), round(trials))


def openers(evidence: Evidence) -> Exact:
    vocabulary = evidence.run(OskiSelfplay, plays_as_collins).table("vocabulary")
    return Exact(vocabulary.filter(figure="openers")["count"].item())


def paths_exceed(evidence: Evidence, paths: str) -> Exact:
    """One position settles it; a sample without one leaves it open."""

    def seen(run: Run[OskiSelfplay]) -> bool:
        return plays_as_collins(run) and max(run.table("paths")["most"], default=0) > int(paths)

    return yes_or_no(seen(evidence.run(OskiSelfplay, seen)))


def lead(evidence: Evidence, setting: str) -> Mean:
    return mean_lead(_run(evidence, setting), "second")


def words_per_game(evidence: Evidence, setting: str, length: str) -> Mean:
    counts = _run(evidence, setting).table("word_counts").filter(length=int(length))
    return Mean.of(counts.select("words", "games").iter_rows())


def length_at_ply(evidence: Evidence, setting: str, length: str, ply: str) -> Share:
    run = _run(evidence, setting)
    games = run.table("word_lengths").filter(ply=int(ply), length=int(length))["games"]
    return Share(sum(games), run.parameters.games)


def lead_grows(evidence: Evidence, *settings: str) -> Trend:
    return _rising(list(itertools.pairwise(lead(evidence, setting) for setting in settings)))


def leads_more_than_wins(evidence: Evidence, *settings: str) -> Trend:
    names = "Second wins", "Second leads at halftime"
    return _rising([[row(evidence, setting, name) for name in names] for setting in settings])


def more_paths(evidence: Evidence, setting: str, than: str) -> Trend:
    """From ply 2, since nothing that a player does can change ply 1."""
    names = [PATHS.format(ply) for ply in range(2, OskiRules().plies + 1)]
    return _rising([(row(evidence, than, name), row(evidence, setting, name)) for name in names])


def _rising(pairs: Sequence[Sequence[Estimate]]) -> Trend:
    """That the second of each pair is the larger. Pairs that share games make this cautious."""
    worst = min(
        (high.value - low.value) / math.sqrt(low.variance_of_value + high.variance_of_value)
        for low, high in pairs
    )
    return Trend(worst > 0, min(1.0, len(pairs) * NormalDist().cdf(worst)))
