"""The figures of OSKI self-play, in the rows of Collins's tables."""

import math
from functools import lru_cache

import polars as pl

from firstmove.games.outcomes import OUTCOME_EVENTS
from firstmove.kinds.oski_contest import OskiContest
from firstmove.kinds.oski_records import SAMPLE
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.oski.lineup import OskiPlayer
from firstmove.oski.scoring import MARGIN_EVENTS, MARGINS, STAGE_EVENTS
from firstmove.tables.arms import Run, vocabulary_phrase
from firstmove.tables.convergence import event_shares
from firstmove.tables.figures import Estimate, Mean, Share, share_columns

SIDES = ("first", "second")
MEANS = {
    "final": ("First's mean score", "Second's mean score"),
    "halftime": ("First's mean halftime score", "Second's mean halftime score"),
}
KOMI_EVENTS = {*STAGE_EVENTS["final"], *MARGIN_EVENTS["first"], *MARGIN_EVENTS["second"]}
PATHS = "Paths at ply {}"


def sections(plies: int) -> dict[str, tuple[str, ...]]:
    """The names of the figures, by the heading that they stand under."""
    return {
        "Result": STAGE_EVENTS["final"] + MEANS["final"],
        "Halftime": STAGE_EVENTS["halftime"] + MEANS["halftime"],
        "First's wins, by margin": MARGIN_EVENTS["first"],
        "Second's wins, by margin": MARGIN_EVENTS["second"],
        "Final move": STAGE_EVENTS["last play"],
        "Mean paths available": tuple(PATHS.format(ply + 1) for ply in range(plies)),
    }


@lru_cache(maxsize=32)
def figures(run: Run[OskiSelfplay]) -> dict[str, Estimate]:
    """Every figure that this run measured, by name."""
    found: dict[str, Estimate] = {**event_shares(run)}
    scores = run.table("scores")
    for stage, names in MEANS.items():
        for side, name in zip(SIDES, names, strict=True):
            found[name] = Mean.of(scores.filter(stage=stage).select(side, "games").iter_rows())
    for ply, *sums in run.table("paths").select("ply", "games", "total", "squares").iter_rows():
        found[PATHS.format(ply)] = Mean(*sums)
    return found


def figures_with_komi(run: Run[OskiSelfplay], komi: float) -> dict[str, Estimate]:
    """The same, had first been given this much more. No player's choice depends on the komi."""
    leads = margin_shares(run, "final", komi)["margin", "games"].rows()
    found = {name: figure for name, figure in figures(run).items() if name not in KOMI_EVENTS}
    won = {
        "first": [(lead, games) for lead, games in leads if lead > 0],
        "second": [(-lead, games) for lead, games in leads if lead < 0],
        "draw": [(lead, games) for lead, games in leads if lead == 0],
    }
    for outcome, rows in won.items():
        wins = sum(games for _, games in rows)
        found[OUTCOME_EVENTS[outcome]] = Share(wins, run.parameters.games)
        for band, name in enumerate(MARGIN_EVENTS.get(outcome, ()) if wins else (), 1):
            hits = sum(n for lead, n in rows if min(math.ceil(lead), len(MARGINS)) == band)
            found[name] = Share(hits, wins)
    return found


def stages_sentence(run: Run[OskiSelfplay]) -> str:
    halftime = "At halftime, first leads in {} of games and second in {}."
    return halftime.format(*(figures(run)[name] for name in STAGE_EVENTS["halftime"]))


def mean_lead(run: Run[OskiSelfplay], side: str) -> Mean:
    """A side's mean final lead, before komi."""
    rows = run.table("margins").filter(stage="final").select("margin", "games").iter_rows()
    return Mean.of((margin if side == "first" else -margin, games) for margin, games in rows)


def setting_name(contest: OskiContest, player: OskiPlayer) -> str:
    """The words that a player knows there, and any changes to the rules but the komi."""
    limits = filter(None, (contest.max_word_length, player.max_word_length))
    phrases = [player.lexicon or contest.lexicon, vocabulary_phrase(min(limits, default=None))]
    changes = player.model_dump(include={"share", "share_seed"}, exclude_defaults=True)
    changes |= contest.model_dump(include={"skip_names"}, exclude_defaults=True)
    changes |= contest.rules.model_dump(exclude={"komi"}, exclude_defaults=True)
    return ", ".join(phrases + [f"{key.replace('_', ' ')} {v}" for key, v in changes.items()])


def cut_short(*found: Run[OskiContest]) -> str:
    """A warning if any search ran out of nodes; otherwise nothing."""
    arms = {run.arm for run in found if "searches" in run.arm.result.manifest.tables}
    if not arms:
        return ""
    searches = pl.concat(arm.table("searches") for arm in arms)
    short = searches.filter(pl.col("reached") < pl.col("aimed"))["searches"].sum()
    if not short:
        return ""
    total = searches["searches"].sum()
    return f"{short:,} of {total:,} searches ran out of nodes, and looked less far than stated."


def margin_shares(run: Run[OskiSelfplay], stage: str, komi: float = 0) -> pl.DataFrame:
    """setting, margin (first's lead, with komi at the end), outcome, games, share, low, high.

    `komi` is on top of the run's own. The column `lead` leaves both out.
    """
    margin = pl.col("margin") + (run.parameters.rules.komi + komi if stage == "final" else 0.0)
    ahead = pl.when(margin > 0).then(pl.lit("first")).when(margin < 0).then(pl.lit("second"))
    return (
        run.table("margins")
        .filter(stage=stage)
        .select(
            pl.lit(run.label).alias("setting"),
            margin,
            ahead.otherwise(pl.lit("draw")).alias("outcome"),
            "games",
            **share_columns(pl.col("games"), pl.col("games").sum()),
            lead="margin",
        )
    )


def length_shares(run: Run[OskiSelfplay]) -> pl.DataFrame:
    """ply, length, games, share, low, high; without the games that had ended."""
    shares = share_columns(pl.col("games"), pl.col("games").sum().over("ply"))
    return run.table("word_lengths").with_columns(**shares).filter(pl.col("length") > 0)


def notable_games(run: Run[OskiSelfplay]) -> pl.DataFrame:
    """The games kept for some merit, under headings for people."""
    reason = pl.col("reason")
    plain = (reason == SAMPLE) | reason.str.starts_with("margin")
    first_chance = reason.str.extract(r"^(\d+)-letter").cast(pl.Int64)
    return (
        run.table("records")
        .filter(~plain, first_chance.fill_null(99) >= first_chance.max().fill_null(0).clip(0, 9))
        .sort(first_chance, reason)
        .select(
            Why=reason.str.head(1).str.to_uppercase() + reason.str.slice(1),
            First=pl.col("first").cast(pl.String),
            Second=pl.col("second").cast(pl.String),
            Words="words",
        )
    )
