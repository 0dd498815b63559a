"""A shard in pieces: those that an earlier run finished, and others small enough for memory."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from firstmove.kinds.base import Experiment, Shard, Tables
from firstmove.pipeline.shard_files import is_whole

Finished = Mapping[Shard, Path]


def finished_within(shard: Shard, folder: Path) -> dict[Shard, Path]:
    """The smaller shards of this folder's key that lie inside this one."""
    found = {}
    for file in folder.glob(f"{shard.part}-*.zip"):
        if ends := re.fullmatch(r"\w+-(\d+)-(\d+)\.zip", file.name):
            piece = Shard(shard.part, int(ends[1]), int(ends[2]))
            if shard.start <= piece.start < piece.stop <= shard.stop and piece != shard:
                found[piece] = file
    return {piece: file for piece, file in found.items() if is_whole(file)}


def pieces(experiment: Experiment, shard: Shard, finished: Finished) -> Iterator[Shard]:
    """A cover of the shard, in order, that takes a finished piece wherever one begins."""
    if (size := experiment.piece_size(shard.part)) is None:
        yield shard
        return
    longest = {piece.start: piece for piece in sorted(finished)}
    start = shard.start
    while start < shard.stop:
        stop = min(start + size, shard.stop, *(later for later in longest if later > start))
        yield (piece := longest.get(start, Shard(shard.part, start, stop)))
        start = piece.stop


def computed(experiment: Experiment, inputs: Mapping[str, Path]) -> Iterator[Tables]:
    """All of an experiment's pieces, in this process."""
    for shard in experiment.shards():
        yield from (experiment.run(piece, inputs) for piece in pieces(experiment, shard, {}))
