"""The figures of OSKI self-play, in the rows of Collins's tables."""

from functools import lru_cache

import polars as pl

from firstmove.kinds.oski_contest import OskiContest
from firstmove.kinds.oski_records import SAMPLE
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.oski.lineup import OskiPlayer
from firstmove.oski.scoring import MARGIN_EVENTS, STAGE_EVENTS
from firstmove.tables.arms import Run, vocabulary_phrase
from firstmove.tables.convergence import event_shares
from firstmove.tables.figures import Estimate, Mean, share_columns

SIDES = ("first", "second")
MEANS = {
    "final": ("First's mean score", "Second's mean score"),
    "halftime": ("First's mean halftime score", "Second's mean halftime score"),
}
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


def mean_lead(run: Run[OskiSelfplay], side: str) -> Mean:
    """A side's mean final lead, before komi."""
    rows = run.table("margins").filter(stage="final").select("margin", "games").iter_rows()
    return Mean.of((margin if side == "first" else -margin, games) for margin, games in rows)


def setting_name(contest: OskiContest, player: OskiPlayer) -> str:
    """The words that a player knows there, and any changes to the rules but the komi."""
    limits = filter(None, (contest.max_word_length, player.max_word_length))
    phrases = [player.lexicon or contest.lexicon, vocabulary_phrase(min(limits, default=None))]
    changes = player.model_dump(include={"share", "share_seed"}, exclude_defaults=True)
    changes |= contest.rules.model_dump(exclude={"komi"}, exclude_defaults=True)
    return ", ".join(phrases + [f"{key.replace('_', ' ')} {v}" for key, v in changes.items()])


def cut_short(run: Run[OskiContest]) -> str:
    """A warning if any search ran out of nodes; otherwise nothing."""
    if "searches" not in run.arm.result.manifest.tables:
        return ""
    searches = run.table("searches")
    short = searches.filter(pl.col("reached") < pl.col("aimed"))["searches"].sum()
    if not short:
        return ""
    total = searches["searches"].sum()
    return f"{short:,} of {total:,} searches ran out of nodes, and looked less far than stated."


def margin_shares(run: Run[OskiSelfplay], stage: str) -> pl.DataFrame:
    """setting, margin (first's lead, with komi at the end), outcome, games, share, low, high."""
    margin = pl.col("margin") + (run.parameters.rules.komi if stage == "final" else 0.0)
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
