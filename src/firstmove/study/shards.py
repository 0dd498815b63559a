"""Computing a shard in pieces, and merging shards into an experiment's tables."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import polars as pl

from firstmove.study.experiment import INCIDENTS, Experiment, Shard, Tables, stack
from firstmove.study.manifest import SWEPT_PREFIX, ArmRecord

COMBINED_AT_ONCE = 16
MOST_INCIDENTS = 5  # to tell of one experiment


def pieces(experiment: Experiment, shard: Shard, finished: Iterable[Shard]) -> Iterator[Shard]:
    """Cut a shard into pieces, in order, taking a finished piece wherever one begins."""
    size = experiment.piece_size(shard.part)
    if size is None:
        yield shard
        return
    longest_from = {piece.start: piece for piece in sorted(finished)}
    start = shard.start
    while start < shard.stop:
        later_starts = [later for later in longest_from if later > start]
        stop = min(start + size, shard.stop, *later_starts)
        piece = longest_from.get(start, Shard(shard.part, start, stop))
        yield piece
        start = piece.stop


def in_pieces(
    experiment: Experiment,
    shard: Shard,
    finished: Iterable[Shard],
    tables_of: Callable[[Shard], Tables],
) -> Tables:
    """One shard's tables, from those that `tables_of` gives for each of its pieces."""
    cut = list(pieces(experiment, shard, finished))
    if len(cut) > 1:
        return fold(experiment, map(tables_of, cut))
    return tables_of(shard)


def all_pieces(experiment: Experiment, done: Collection[Shard] = ()) -> Iterator[Shard]:
    """The pieces of all an experiment's shards, of which some may be `done` already."""
    for shard in experiment.shards():
        yield from pieces(experiment, shard, [piece for piece in done if shard.holds(piece)])


def noting(shards: Iterable[Tables], incidents: list[str]) -> Iterator[Tables]:
    """Pass on these shards' tables, and add the first few of their incidents to a list."""
    for tables in shards:
        for note in tables[INCIDENTS]["note"] if INCIDENTS in tables else ():
            if note not in incidents and len(incidents) < MOST_INCIDENTS:
                incidents.append(note)
        yield {name: table for name, table in tables.items() if name != INCIDENTS}


def fold(experiment: Experiment, shards: Iterable[Tables]) -> Tables:
    """Several shards' tables as those of one. A few are combined at a time, to save memory."""
    waiting: list[Tables] = []
    for tables in shards:
        waiting.append(tables)
        if len(waiting) == COMBINED_AT_ONCE:
            waiting = [experiment.combine(stack(waiting))]
    return experiment.combine(stack(waiting))


def merge(experiment: Experiment, shards: Iterable[Tables]) -> Tables:
    """One arm's finished tables, in the order in which its kind lists them."""
    finished = experiment.finish(fold(experiment, shards))
    finished = finished | experiment.remarks(finished)
    return {
        name: finished[name]
        for name, table in experiment.tables.items()
        if name in finished or not table.is_optional
    }


def join_arms(
    arms: Sequence[ArmRecord], tables: Sequence[Tables]
) -> tuple[list[ArmRecord], Tables]:
    """Stack the arms' tables, with their swept values as the first columns.

    A parameter that has the name of a column, such as `games`, gets `swept_` before it. So the
    arms are returned too, with their swept values by column.
    """
    taken = {column for own in tables for table in own.values() for column in table.columns}
    column_of = {path: SWEPT_PREFIX + path if path in taken else path for path in arms[0].swept}
    type_of = {
        column: pl.String if any(isinstance(arm.swept[path], str) for arm in arms) else pl.Int64
        for path, column in column_of.items()
    }
    renamed_arms = []
    labelled_tables = []
    for arm, own in zip(arms, tables, strict=True):
        swept = {column_of[path]: value for path, value in arm.swept.items()}
        renamed_arms.append(arm.model_copy(update={"swept": swept}))
        labels = [pl.lit(value, type_of[column]).alias(column) for column, value in swept.items()]
        labelled_tables.append(
            {
                name: table.with_columns(labels).select(*swept, *table.columns)
                for name, table in own.items()
            }
        )
    return renamed_arms, stack(labelled_tables)
