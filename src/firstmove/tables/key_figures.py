"""The few figures that sum up a run of any kind, for setting runs side by side."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from firstmove.games.outcomes import ALL_OUTCOME_EVENTS
from firstmove.kinds.animals import Animals
from firstmove.kinds.cats_game import CatsGame
from firstmove.kinds.count import Count
from firstmove.kinds.isomorphism import Isomorphism
from firstmove.kinds.oski_openers import OskiOpeners
from firstmove.kinds.oski_replay import OskiReplay
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.kinds.oski_tournament import OskiTournament
from firstmove.kinds.prove import Prove
from firstmove.kinds.simulation import Simulation
from firstmove.kinds.solve import Solve
from firstmove.tables import convergence, counts, openers, oski, tournaments
from firstmove.tables.animals import Menagerie
from firstmove.tables.arms import Run
from firstmove.tables.figures import stacked
from firstmove.tables.matches import odds_in
from firstmove.tables.proofs import proof_sentences
from firstmove.tables.solutions import Answer

LEAD = "Second's mean lead"
MOST_ROWS = 60


def key_figures(run: Run[Any]) -> dict[str, str]:
    """By name. Under each is how it is known."""
    match run.parameters:
        case OskiSelfplay():
            return _events(run) | {LEAD: stacked(oski.mean_lead(run, "second"))}
        case OskiOpeners():
            return {LEAD: stacked(openers.overall_lead(run))}
        case OskiTournament():
            leads, (best, *others) = tournaments.leads(run), tournaments.ranking(run)
            return {f"Lead of {best} over {it}": stacked(leads[best, it]) for it in others}
        case OskiReplay():
            faults = run.table("records")["fault"]
            return {"Legal games": f"{faults.null_count()} of {len(faults)}\nexact"}
        case Simulation() if "events" in run.parameters.tables:
            return _events(run)
        case Count():
            odds = odds_in(run.table("outcomes"))
            return {ALL_OUTCOME_EVENTS[name]: stacked(figure) for name, figure in odds.items()} | {
                name.capitalize(): f"{count:,}\nexact" for name, count in counts.totals(run).items()
            }
        case Solve():
            answer = Answer.of(run)
            return {"With best play": f"{answer.value}\n{answer.how_known}"}
        case Prove():
            return {"Verdict": "\n".join(proof_sentences(run.parameters, run.table("proof"))[:2])}
        case Animals():
            return {"Animals": Menagerie.of(run).tally()}
        case Isomorphism():
            return {"Same game": run.table("verdict")["same"][0]}
        case CatsGame():
            drawn = run.table("cats_games")["count"]
            return {"Moves that can end in a draw": f"{(drawn > 0).sum()} of {len(drawn)}\nexact"}
    return {}


def _events(run: Run[Any]) -> dict[str, str]:
    shares = convergence.event_shares(run)
    return {event: stacked(shares[event]) for event in convergence.main_events(run)}


def sweep_table(arms: Sequence[Run[Any]]) -> pl.DataFrame:
    """A row for each of the first settings."""
    rows = [{"Setting": run.label} | key_figures(run) for run in arms[:MOST_ROWS]]
    return pl.DataFrame(rows, infer_schema_length=None)
