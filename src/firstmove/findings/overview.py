"""The headline of each question that some results answer."""

from collections.abc import Sequence

from firstmove.charts.outcomes import outcome_bars
from firstmove.findings import claims
from firstmove.findings.base import Finding, deep_notes, sheet, text_table
from firstmove.games.outcomes import ALL_OUTCOME_EVENTS, OUTCOME_EVENTS
from firstmove.solvers.values import OPEN
from firstmove.store.results import Result, remembered
from firstmove.tables.convergence import event_shares
from firstmove.tables.headlines import (
    Headline,
    headlines,
    oski_setting,
    selfplay_experiments,
    widest,
)
from firstmove.tables.variants import variants

QUESTION = "Who has the edge, and by how much?"
KEY = "A fraction is exact. An estimate has its 95% interval after it, in brackets."


def _finding(headline: Headline) -> Finding:
    question, answers, outcomes, sources = headline
    if outcomes.is_empty():
        return Finding(question, answers, notes=deep_notes(sources))
    wide = outcomes.pivot("outcome", index="setting", values="figure")
    table = text_table(
        wide.rows(), "Setting", *map(ALL_OUTCOME_EVENTS.__getitem__, wide.columns[1:])
    )
    return Finding(question, answers, [outcome_bars(outcomes)], sheet(table), deep_notes(sources))


@remembered
def overview(results: Sequence[Result]) -> list[Finding]:
    return [
        Finding(QUESTION, [_summary(results)], notes=[KEY]),
        *map(_finding, headlines(results)),
        Finding(claims.QUESTION, [claims.tally(results)]),
    ]


def _summary(results: Sequence[Result]) -> str:
    """The answer, in brief."""
    said = []
    if oski := selfplay_experiments(results):
        run = widest(oski[0])
        wins = {side: event_shares(run)[OUTCOME_EVENTS[side]] for side in ("first", "second")}
        side = max(wins, key=lambda side: wins[side].value)
        said.append(f"In OSKI, {side} wins {wins[side]} of games with {oski_setting(run)}.")
    outcomes = (it.answer.value.outcome for it in variants(results) if it.answer)
    if solved := [outcome for outcome in outcomes if outcome != OPEN]:
        first, second = solved.count("first"), solved.count("second")
        games = "game" if len(solved) == 1 else "games"
        said.append(f"Of {len(solved)} solved {games}, first wins {first} and second {second}.")
    return " ".join(said) or f"Each answer comes from the current results, {len(results)} in all."
