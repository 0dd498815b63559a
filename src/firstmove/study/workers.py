"""Computes the pieces of an experiment on several cores, for a command or a call from Python.

Each worker is a fresh process, as a job is. A fork is not safe once Polars has run, and
`multiprocessing` would run the caller's own script again.
"""

import os
import signal
import subprocess
import sys
import traceback
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import ExitStack
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any, NamedTuple, cast

from firstmove.basics import hash_seed
from firstmove.basics.checkpoints import watched, watcher
from firstmove.basics.errors import UserError, in_plain_words
from firstmove.basics.locations import collect_seldom
from firstmove.games.own.reading import Files
from firstmove.study.arms import Arm
from firstmove.study.experiment import KINDS, Shard, Tables

FIRST_WORKERS = 2  # any more wait for these to fill the cache, or each would compile the same code


class Assignment(NamedTuple):
    """All that a worker needs to know of an experiment."""

    kind: str
    parameters: dict[str, Any]
    inputs: dict[str, Path]
    code_files: dict[str, Files]  # by parameter


def usable_cores() -> int:
    """The cores that this process may run on. A Mac does not say, and allows them all."""
    if sys.platform == "darwin":
        return os.cpu_count() or 1
    return len(os.sched_getaffinity(0))


def computed_by_workers(
    arm: Arm, pieces: Sequence[Shard], cores: int
) -> Generator[Tables, None, None]:
    """The tables of each piece, in order. No worker outlives the generator."""
    assignment = Assignment(
        arm.parameters.kind,
        arm.parameters.model_dump(mode="json"),
        arm.files(),
        {key: file.code_files for key, file in arm.inputs.items()},
    )
    waiting = deque(pieces)
    busy: dict[Connection, Shard] = {}
    finished: dict[Shard, Tables] = {}

    def give_work(worker: Connection) -> None:
        if waiting:
            busy[worker] = waiting.popleft()
            worker.send(busy[worker])

    with ExitStack() as held:
        most_workers = min(cores, FIRST_WORKERS)
        for piece in pieces:
            while piece not in finished:
                while waiting and len(busy) < most_workers:
                    give_work(_start_worker(assignment, held))
                for worker in cast(list[Connection], wait(list(busy))):
                    tables = _heard_from(worker)
                    if tables is not None:
                        finished[busy.pop(worker)] = tables
                        give_work(worker)
                        most_workers = cores
            yield finished.pop(piece)


def _start_worker(assignment: Assignment, held: ExitStack) -> Connection:
    """Start a worker, which `held` will end."""
    ours, theirs = Pipe()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
            env=os.environ | {hash_seed.VARIABLE: hash_seed.SEED, "POLARS_MAX_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            process_group=0,  # Ctrl-C is for this process, which then ends it
        )
    held.enter_context(ours)
    held.enter_context(process)
    held.callback(process.kill)
    ours.send((sys.path, assignment))
    return ours


def _heard_from(worker: Connection) -> Tables | None:
    """A worker's finished tables, or None if it has only told of its progress."""
    try:
        message: Tables | str | Exception = worker.recv()
    except (EOFError, ConnectionError):
        raise UserError(
            "One of the processes that played the games has died, perhaps for lack of memory. "
            "Try fewer cores."
        ) from None
    if isinstance(message, Exception):
        raise message
    if isinstance(message, str):
        watcher().announce(message)
        return None
    return message


def _serve(parent: Connection) -> None:
    """In a worker, compute each piece that is sent. A fault is sent back in place of its tables."""
    sys.path[:], assignment = parent.recv()
    try:
        experiment = KINDS[assignment.kind].model_validate(assignment.parameters)
        for key, code in experiment.code().items():
            code.admit(assignment.inputs.get(key), assignment.code_files.get(key, {}))
        with watched(parent.send):
            while True:
                parent.send(experiment.run(parent.recv(), assignment.inputs))
    except (EOFError, ConnectionError):  # the parent was killed
        return
    except (UserError, OSError) as error:
        parent.send(UserError(in_plain_words(error)))
    except Exception:
        parent.send(RuntimeError(traceback.format_exc()))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    collect_seldom()
    _serve(Connection(int(sys.argv[1])))
