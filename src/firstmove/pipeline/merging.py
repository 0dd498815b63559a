"""From the shards of every arm to an experiment's tables."""

from collections.abc import Iterable, Sequence

import polars as pl

from firstmove.kinds.base import Experiment, Tables, stack
from firstmove.store.manifest import StoredArm

BATCH = 16


def fold(experiment: Experiment, shards: Iterable[Tables]) -> Tables:
    """Shards as one. They are combined a few at a time, so memory stays flat."""
    waiting: list[Tables] = []
    for tables in shards:
        waiting.append(tables)
        if len(waiting) == BATCH:
            waiting = [experiment.combine(stack(waiting))]
    return experiment.combine(stack(waiting))


def merge(experiment: Experiment, shards: Iterable[Tables]) -> Tables:
    """One arm's tables."""
    finished = experiment.finish(fold(experiment, shards))
    listed = experiment.tables.items()
    return {name: finished[name] for name, it in listed if name in finished or not it.is_optional}


def join_arms(
    arms: Sequence[StoredArm], tables: Sequence[Tables]
) -> tuple[list[StoredArm], Tables]:
    """Stack the arms, with their swept values as the first columns.

    A parameter that has the name of a column, such as `games`, gets `swept_` before it.
    """
    taken = {column for own in tables for table in own.values() for column in table.columns}
    columns = {name: f"swept_{name}" if name in taken else name for name in arms[0].swept}
    types = {
        name: pl.String if any(isinstance(arm.swept[name], str) for arm in arms) else pl.Int64
        for name in columns
    }
    renamed, labelled = [], []
    for arm, own in zip(arms, tables, strict=True):
        swept = {columns[name]: value for name, value in arm.swept.items()}
        renamed.append(arm.model_copy(update={"swept": swept}))
        labels = [pl.lit(arm.swept[name], types[name]).alias(columns[name]) for name in columns]
        labelled.append(
            {name: t.with_columns(labels).select(*swept, *t.columns) for name, t in own.items()}
        )
    return renamed, stack(labelled)
