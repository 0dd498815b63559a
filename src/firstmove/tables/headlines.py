"""The answers, in plain sentences computed from the results."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

import polars as pl

from firstmove.games.grid import shape_name
from firstmove.games.outcomes import ALL_OUTCOME_EVENTS
from firstmove.kinds.base import Experiment
from firstmove.kinds.cats_game import CatsGame
from firstmove.kinds.count import Count
from firstmove.kinds.match import Match
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.kinds.oski_setting import OskiSetting
from firstmove.kinds.prove import Prove
from firstmove.kinds.random_fill import RandomFill
from firstmove.kinds.simulation import Simulation
from firstmove.store.results import Result
from firstmove.tables import komi, matches, variants
from firstmove.tables.animals import Menagerie, menageries
from firstmove.tables.arms import Run, runs, vocabulary_phrase
from firstmove.tables.convergence import event_shares, exact_chances
from firstmove.tables.figures import Exact, Share
from firstmove.tables.oski import cut_short, figures_with_komi, mean_lead
from firstmove.tables.proofs import proof_sentences

AT_RANDOM = "Who wins when both sides move at random?"
SKILL = "Does first's edge change with skill?"
CATS_GAME = "Can any move be part of a cat's game?"
PUT_DOWN = "What if the pieces are put down at random?"
MOST_RUNS = 16  # of one kind; a large sweep would bury the other answers
MOST_OSKI = 2

Oski = TypeVar("Oski", bound=OskiSetting)


class Headline(NamedTuple):
    question: str
    answers: list[str]
    outcomes: pl.DataFrame  # setting, outcome, share, figure: for a chart, if there are sides
    sources: Sequence[Run[Any]] = ()  # those that may be deep


def fill_sentence(run: Run[RandomFill]) -> str:
    event, share = next(iter(event_shares(run).items()))
    exact, (xs, os) = exact_chances(run).get(event), run.parameters.piece_counts
    known = f"has a chance of exactly {exact}" if exact else "has no exact figure here"
    return (
        f"With {xs} X and {os} O on a {shape_name(run.parameters.board)} board, “{event}” "
        f"{known}. Filling {run.parameters.games:,} boards gives {share}."
    )


def _exact_outcomes(run: Run[Count]) -> dict[str, Exact]:
    rows = run.table("outcomes").select("outcome", "chance").iter_rows()
    return {outcome: Exact(Fraction(chance)) for outcome, chance in rows}


def _sampled_outcomes(run: Run[Simulation]) -> dict[str, Share]:
    shares = event_shares(run)
    return {name: shares[event] for name, event in ALL_OUTCOME_EVENTS.items() if event in shares}


def count_sentence(run: Run[Count]) -> str:
    chances = _exact_outcomes(run)
    first, draw = chances.pop("first"), chances.pop("draw")
    others = "".join(f"{seat} wins {chance}, " for seat, chance in chances.items())
    return f"In {run.parameters.game}, first wins exactly {first}, {others}and {draw} are drawn."


def match_sentence(run: Run[Match]) -> str:
    shares = _sampled_outcomes(run)
    draw = shares.pop("draw")
    wins = ", ".join(f"{seat} {share}" for seat, share in shares.items())
    return (
        f"Playing out {run.parameters.games:,} games of {run.parameters.game} gives "
        f"{wins} and draws {draw}."
    )


def cats_game_sentence(run: Run[CatsGame]) -> str:
    counts = run.table("cats_games")["count"].to_list()
    return (
        f"Of the {len(counts)} ways to name a turn and a square, {sum(map(bool, counts))} can end "
        f"in a draw. Counted exactly, each is in {min(counts):,} to {max(counts):,} drawn games."
    )


def oski_setting(run: Run[OskiSelfplay]) -> str:
    """The words, the players, and whatever else is not as usual."""
    setting = run.parameters
    players = "{} against {}".format(*setting.line_up)
    changes = setting.model_dump(
        mode="json", include={"lexicon", "skip_names"}, exclude_defaults=True
    )
    changes |= setting.rules.model_dump(exclude_defaults=True)
    changed = "".join(f", {name.replace('_', ' ')} {value}" for name, value in changes.items())
    return f"{vocabulary_phrase(setting.max_word_length)}, {players}{changed}"


def oski_sentence(run: Run[OskiSelfplay], komi: float = 0) -> str:
    """`komi` is on top of the run's own."""
    found, setting = figures_with_komi(run, komi), run.parameters
    wins = {side: found[ALL_OUTCOME_EVENTS[side]] for side in ("first", "second")}
    total = f" and a komi of {setting.rules.komi + komi:g} in all" * bool(komi)
    ahead, behind = sorted(("second", "first"), key=lambda side: -wins[side].value)
    leader = ahead if mean_lead(run, ahead).value >= 0 else behind
    return (
        f"With {oski_setting(run)}{total}, {ahead} wins {wins[ahead]} of {setting.games:,} games "
        f"and {behind} wins {wins[behind]}. {leader.title()}'s mean lead is "
        f"{mean_lead(run, leader)} points{', before komi' * bool(setting.rules.komi or komi)}. "
        + cut_short(run)
    ).strip()


def widest(found: Sequence[Run[Oski]]) -> Run[Oski]:
    """The run to lead with: the largest vocabulary, the most usual rules, and of those the last."""

    def rank(run: Run[Oski]) -> tuple[float, int]:
        changes = run.parameters.rules.model_dump(exclude_defaults=True)
        return run.parameters.max_word_length or float("inf"), -len(changes)

    return max(reversed(found), key=rank)


def prominence(arms: Sequence[Run[OskiSelfplay]]) -> tuple[bool, int]:
    """To sort experiments by: the deep ones last, and otherwise those with most games first."""
    return arms[0].is_deep, -sum(run.parameters.games for run in arms)


def selfplay_experiments(results: Sequence[Result]) -> list[list[Run[OskiSelfplay]]]:
    """The arms of each, the most prominent first."""
    return sorted(filter(None, (runs([it], OskiSelfplay) for it in results)), key=prominence)


def outcome_shares(found: Sequence[Run[Any]], *, in_sweep: bool = False) -> pl.DataFrame:
    """setting, outcome, share, figure. Within one sweep, a setting needs no experiment's name."""
    rows = []
    for run in found[:MOST_RUNS]:
        if isinstance(run.parameters, Count):
            figures: dict[str, Any] = _exact_outcomes(run)
        else:
            figures = _sampled_outcomes(run)
        for outcome, figure in figures.items():
            name = run.label if in_sweep else run.title
            rows.append((name, outcome, float(figure.value), str(figure)))
    schema = {"setting": pl.String, "outcome": pl.String, "share": pl.Float64, "figure": pl.String}
    return pl.DataFrame(rows, schema, orient="row")


def headlines(results: Sequence[Result]) -> list[Headline]:
    """A headline for each question that these results answer."""

    def said(kind: type[Experiment], sentence: Callable[[Any], str]) -> list[str]:
        return [sentence(run) for run in runs(results, kind)[:MOST_RUNS]]

    # OSKI's other experiments have pages of their own.
    oski = selfplay_experiments(results)[:MOST_OSKI]
    levels = next(iter(komi.by_setting(results).values()), [])
    # Sweeps of matches have pages of their own.
    random = [run for run in runs(results, Match) if run.parameters.is_random]
    random = [run for run in random if not run.arm.stored.swept] or random[:MOST_RUNS]
    proofs = runs(results, Prove)[:MOST_RUNS]
    found = [
        Headline(
            "Who has the edge in OSKI?",
            [oski_sentence(widest(arms)) for arms in oski],
            outcome_shares([run for arms in oski for run in arms]),
            [arms[0] for arms in oski],
        ),
        Headline(
            "What komi would make OSKI fair?",
            [komi.komi_sentence(levels)] if levels else [],
            pl.DataFrame(),
            [level.run for level in levels],
        ),
        Headline("Who wins with best play?", variants.answers(results), pl.DataFrame()),
        Headline(
            "Which of Harary's animals can first force?",
            [Menagerie.of(run).summary() for run in menageries(results)[:1]],
            pl.DataFrame(),
        ),
        Headline(
            "Which long wins are proved?",
            [proof_sentences(run.parameters, run.table("proof"))[0] for run in proofs],
            pl.DataFrame(),
            proofs,
        ),
        Headline(
            SKILL,
            [matches.skill_sentence(same) for same in matches.by_skill(results)[:MOST_RUNS]],
            pl.DataFrame(),
        ),
        Headline(
            AT_RANDOM,
            said(Count, count_sentence) + list(map(match_sentence, random)),
            outcome_shares(runs(results, Count) or random),
        ),
        Headline(
            PUT_DOWN,
            said(RandomFill, fill_sentence),
            pl.DataFrame(),
        ),
        Headline(
            CATS_GAME,
            said(CatsGame, cats_game_sentence),
            pl.DataFrame(),
        ),
    ]
    return [headline for headline in found if headline.answers]
