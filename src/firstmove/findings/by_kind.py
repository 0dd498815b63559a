"""What there is to say of any one experiment, by its kind alone."""

from collections.abc import Sequence
from typing import Any

from firstmove.charts.outcomes import outcome_bars
from firstmove.findings import animals, chance, games, margins, oski, simulations
from firstmove.findings.base import Finding, sheet
from firstmove.kinds.animals import Animals
from firstmove.kinds.cats_game import CatsGame
from firstmove.kinds.count import Count
from firstmove.kinds.isomorphism import Isomorphism
from firstmove.kinds.match import Match
from firstmove.kinds.oski_openers import OskiOpeners
from firstmove.kinds.oski_replay import OskiReplay
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.kinds.oski_tournament import OskiTournament
from firstmove.kinds.prove import Prove
from firstmove.kinds.random_fill import RandomFill
from firstmove.kinds.solve import Solve
from firstmove.store.results import Result
from firstmove.tables import convergence, headlines, key_figures
from firstmove.tables.animals import Menagerie
from firstmove.tables.arms import Run
from firstmove.tables.headings import heading
from firstmove.tables.solutions import Answer
from firstmove.tables.variants import Variant


def findings_of(run: Run[Any]) -> list[Finding]:
    """The main one first. A kind that is not named here has only its tables."""
    found: list[Finding | None] = []
    match run.parameters:
        case OskiSelfplay():
            found = [margins.margins(run), margins.collins_table([run]), margins.words(run)]
        case OskiTournament():
            found = [oski.players(run), oski.pairings(run)]
        case OskiOpeners():
            found = [oski.each_opener(run)]
        case OskiReplay():
            found = [oski.replayed(run)]
        case Match():
            found = [chance.one_match(run), _openings(run)]
        case Count():
            found = [chance.at_random(run), chance.drawn_boards(run)]
        case CatsGame():
            found = [chance.cats_games(run)]
        case Solve():
            solved = games.openings(Variant(run.parameters.game, Answer.of(run)))
            found = [solved._replace(question="Who wins with best play?")]
        case Prove():
            found = [games.proofs([run])]
        case Isomorphism():
            found = [games.disguises([run])]
        case Animals():
            found = [animals.winners(run), animals.pairings(Menagerie.of(run))]
    return list(filter(None, [*found, _settling(run)])) or [unknown(run.arm.result)]


def unknown(result: Result) -> Finding:
    names = ", ".join(heading(name).lower() for name in result.manifest.tables)
    answer = f"{result.name} is of kind {result.kind}, and has these tables: {names}."
    return Finding("What does it hold?", [answer])


def _openings(run: Run[Match]) -> Finding | None:
    finding = games.openings(Variant(run.parameters.game, None, run))
    return finding if finding.charts and run.parameters.is_random else None


def _settling(run: Run[Any]) -> Finding | None:
    if not convergence.converging([run.arm.result]):
        return None
    if not isinstance(run.parameters, RandomFill):
        return simulations.settling([run], convergence.main_events(run))
    finding = simulations.settling([run], list(convergence.event_shares(run)))
    return finding._replace(question=headlines.PUT_DOWN, answers=[headlines.fill_sentence(run)])


def sweep(arms: Sequence[Run[Any]]) -> Finding:
    """The arms of one experiment, side by side."""
    has_sides = isinstance(arms[0].parameters, OskiSelfplay | Match | Count)
    drawn = has_sides and len(arms) <= headlines.MOST_RUNS
    cut = f"These are the first {key_figures.MOST_ROWS} of {len(arms):,} settings."
    return Finding(
        "How do the settings compare?",
        charts=[outcome_bars(headlines.outcome_shares(arms, in_sweep=True))] if drawn else [],
        sheet=sheet(key_figures.sweep_table(arms)),
        notes=[cut] * (len(arms) > key_figures.MOST_ROWS),
    )
