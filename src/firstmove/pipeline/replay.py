"""Checks results that take too long to recompute, by playing their sample games again."""

import polars as pl

from firstmove.basics.errors import UserError
from firstmove.config.study import Arm
from firstmove.kinds.oski_contest import OskiContest
from firstmove.pipeline.order import make_order
from firstmove.store.results import ArmResult, Results


def replay(name: str, arms: list[Arm], results: Results) -> int:
    """How many games of an experiment came out as stored. Any that did not is an error."""
    result = results.open(name)
    result.check()
    if result.unknown:
        raise UserError(result.unknown)
    draft = make_order(name, arms, results.folder).draft
    if result.manifest.definition != draft.definition:
        raise UserError(f"The result {name} is not of the config's experiment. Run it again.")
    return sum(_replay_arm(arm, stored) for arm, stored in zip(arms, result.arms, strict=True))


def _replay_arm(arm: Arm, stored: ArmResult) -> int:
    if not isinstance(contest := arm.parameters, OskiContest):
        return 0
    kept = contest.sample_of(stored.table("records"))
    if kept.is_empty():
        return 0
    files = arm.files()
    again = contest.sample_of(contest.play(range(kept["game"].n_unique()), files)["records"])
    changed = kept.join(again, on=kept.columns, how="anti")
    if not changed.is_empty():
        game = changed.select(pl.col("game").min()).item()
        raise UserError(f"Game {game} of {stored.result.name} no longer goes as it is stored.")
    return len(kept)
