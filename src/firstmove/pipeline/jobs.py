"""What Snakemake's jobs run: `python -m firstmove.pipeline.jobs JOB ARGUMENT...`."""

import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from firstmove.basics.checkpoints import watched
from firstmove.basics.errors import UserError, in_plain_words
from firstmove.basics.files import checksum, write_atomically
from firstmove.basics.process import collect_seldom
from firstmove.kinds.base import Experiment, Shard, Tables
from firstmove.kinds.registry import KINDS
from firstmove.oski.retrieve import retrieve
from firstmove.pipeline import work
from firstmove.pipeline.merging import fold, join_arms, merge
from firstmove.pipeline.order import ArmOrder, Order
from firstmove.pipeline.pieces import finished_within, pieces
from firstmove.pipeline.shard_files import read_shard, write_shard
from firstmove.pipeline.verifying import count_phrase, verify_result
from firstmove.store.manifest import Cost
from firstmove.store.publishing import publish
from firstmove.store.results import Results


def retrieve_input(name: str, output: str) -> None:
    write_atomically(Path(output), retrieve(name).read_bytes())
    print(f"Retrieved {name}; its checksum is right.")


def compute_shard(order_file: str, key: str, part: str, start: str, stop: str) -> None:
    order, shard = _read_order(order_file), Shard(part, int(start), int(stop))
    index = [arm.keys.get(part) for arm in order.arms].index(key)
    _compute(order, index, shard, began=0.0)


def compute_batch(order_file: str, number: str, output: str) -> None:
    order, began = _read_order(order_file), 0.0
    for index, shard in order.batches[int(number)]:
        if not Path(order.arms[index].file_of(shard)).exists():
            _compute(order, index, shard, began)
            began = time.process_time()
    write_atomically(Path(output), "")


def _compute(order: Order, index: int, shard: Shard, began: float) -> None:
    files = {parameter: Path(path) for parameter, path in order.arms[index].files.items()}
    for parameter, path in files.items():
        if checksum(path) != order.arms[index].checksums[parameter]:
            raise UserError(f"{path} changed during the run. Run again.")
    experiment = _experiment(order, index)
    print(f"{order.draft.name}: {shard.part} {shard.start} to {shard.stop} of {experiment!r}")
    output = Path(order.arms[index].file_of(shard))
    finished, earlier = finished_within(shard, output.parent), []

    def tables_of(piece: Shard) -> Tables:
        if piece not in finished:
            return experiment.run(piece, files)
        print(f"Reusing {piece.start} to {piece.stop}.")
        tables, cost = read_shard(finished[piece])
        earlier.append(cost.cpu_seconds)
        return tables

    with watched(partial(_report, order.draft.name), output.with_suffix(".saved")):
        parts = list(pieces(experiment, shard, finished))
        tables = fold(experiment, map(tables_of, parts)) if parts[1:] else tables_of(shard)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak >> (20 if sys.platform == "darwin" else 10)
    seconds = time.process_time() - began
    cost = Cost(shards=1, cpu_seconds=seconds + sum(earlier), peak_memory_mb=megabytes)
    write_shard(output, tables, cost)
    print(f"Done in {seconds:.1f} s, with {megabytes} MB.")


def _report(name: str, progress: str) -> None:
    print(progress)
    write_atomically(Path(work.PROGRESS.format(experiment=name)), progress)


def publish_experiment(order_file: str, stamp: str) -> None:
    order = _read_order(order_file)
    costs: dict[str, Cost] = {}  # by file, since arms may share a shard

    def shards_of(arm: ArmOrder) -> Iterator[Tables]:
        for shard in arm.shards:
            file = arm.file_of(shard)
            tables, costs[file] = read_shard(Path(file))
            yield tables

    merged = [merge(_experiment(order, i), shards_of(arm)) for i, arm in enumerate(order.arms)]
    arms, tables = join_arms(order.draft.arms, merged)
    total = Cost(
        shards=len(costs),
        cpu_seconds=round(sum(cost.cpu_seconds for cost in costs.values()), 1),
        peak_memory_mb=max(cost.peak_memory_mb for cost in costs.values()),
    )
    draft = order.draft.model_copy(update={"arms": arms})
    publication = publish(Results(order.results), draft, tables, total)
    write_atomically(Path(stamp), publication.model_dump_json())
    print(f"{draft.name}: {publication.status}, version {publication.version}.")


def verify_certificates(results: str, name: str, output: str) -> None:
    checked = count_phrase(len(verify_result(Results(Path(results)).open(name))))
    write_atomically(Path(output), checked)
    print(f"{name}: verified {checked}.")


def write_claims(results: str, output: str) -> None:
    from firstmove.claims.ledger import ledger  # SciPy is slow to import
    from firstmove.tables.export import to_csv

    write_atomically(Path(output), to_csv(ledger(Results(Path(results)).survey()[0])))
    print(f"Wrote {output}.")


def _read_order(path: str) -> Order:
    return Order.model_validate_json(Path(path).read_bytes())


def _experiment(order: Order, arm: int) -> Experiment:
    return KINDS[order.draft.kind].model_validate(order.draft.arms[arm].parameters)


JOBS: dict[str, Callable[..., None]] = {
    "retrieve": retrieve_input,
    "compute": compute_shard,
    "batch": compute_batch,
    "publish": publish_experiment,
    "verify": verify_certificates,
    "claims": write_claims,
}

if __name__ == "__main__":
    collect_seldom()
    # Python would hold Ctrl-C back until a kernel returns, and every write is whole or absent.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    try:
        JOBS[sys.argv[1]](*sys.argv[2:])
    except (UserError, OSError) as error:
        sys.exit(f"Error: {in_plain_words(error)}")
