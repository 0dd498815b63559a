"""How whole runs grow. Each is timed on the wall clock, beside a smaller or narrower one."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.targets import verdict
from firstmove.basics.locations import bundle
from firstmove.study.config import load_study

HEADINGS = ["scale", "ours", "peer", "peer's", "ratio", "target"]
NUMBERS = ["ours", "peer's", "ratio"]

SIMULATIONS = "random_fill", "random_play", "oski_vocabulary"  # of config.yaml: each one's last arm
GAUGE = Path(__file__).with_name("gauge.py")
SHARDS = 2_000
FLAT = 1.1  # the most that peak memory may grow
REUSED = 0.5  # the most that a tenth more games may take; without reuse it would be 1.1

Experiments = Mapping[str, Mapping[str, Any]]
Row = tuple[str, ...]


class Taken(NamedTuple):
    seconds: float
    megabytes: int  # of the largest process


def _timed(folder: Path, experiments: Experiments, *arguments: str) -> Taken:
    folder.mkdir(exist_ok=True)
    (folder / "config.yaml").write_text(json.dumps({"experiments": experiments}))
    command = [sys.executable, "-P", str(GAUGE), sys.executable, "-m", *arguments]
    began = time.monotonic()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(arguments)} failed:\n{done.stderr}")
    return Taken(time.monotonic() - began, int(done.stdout))


def _run(folder: Path, times: float, cores: int) -> Taken:
    """Our simulations with so many times their games, and with no replicates to hide that."""
    study, experiments = load_study(bundle() / "config.yaml"), {}
    for name in SIMULATIONS:
        usual = study.experiments[name][-1].parameters
        typed = usual.model_dump(mode="json", exclude={"replicates"}, exclude_defaults=True)
        experiments[name] = typed | {"kind": usual.kind, "games": round(times * typed["games"])}
    return _timed(folder, experiments, "firstmove", "run", "--cores", str(cores))


def _times(what: str, ours: Taken, peer_name: str, peer: Taken, ratio: float, target: str) -> Row:
    own, peers = f"{ours.seconds:.1f} s", f"{peer.seconds:.1f} s"
    return what, own, peer_name, peers, f"{ratio:.2f}×", target


def _growth(folder: Path) -> Iterator[Row]:
    _run(folder / "warm", 0.001, cores=2)  # compile first
    usual = _run(folder / "usual", 1, cores=1)
    tenfold = _run(folder / "tenfold", 10, cores=1)
    ratio = tenfold.seconds / usual.seconds
    target = verdict(ratio <= 11, "11×")
    yield _times("Ten times the games", tenfold, "the default games", usual, ratio, target)

    ratio = tenfold.megabytes / usual.megabytes
    sizes = f"{tenfold.megabytes} MB", "the same", f"{usual.megabytes} MB"
    yield "Its peak memory", *sizes, f"{ratio:.2f}×", verdict(ratio <= FLAT, f"{FLAT}×")

    wide = _run(folder / "wide", 10, cores=2)
    ratio = tenfold.seconds / wide.seconds
    yield _times("On two cores", wide, "one core", tenfold, ratio, verdict(ratio >= 1.7, "1.7×"))

    raised = _run(folder / "wide", 11, cores=2)
    ratio = raised.seconds / wide.seconds
    target = verdict(ratio <= REUSED, f"{REUSED}×")
    yield _times("Raising those by a tenth", raised, "the first run", wide, ratio, target)


def _planning(folder: Path) -> Iterator[Row]:
    """A dry run: our plan, then Snakemake's graph of the jobs."""

    def planned(name: str, **parameters: Any) -> Taken:
        experiment = {"kind": "match", "games": 100, "shard_size": 100, **parameters}
        options = "--snakefile", str(bundle() / "Snakefile"), "--dry-run"
        return _timed(folder / name, {name: experiment}, "snakemake", *options)

    least = planned("least")
    for what, ours in (
        ("shards", planned("shards", games=100 * SHARDS)),
        ("arms", planned("arms", sweep={"seed": list(range(SHARDS))})),
    ):
        ratio, target = ours.seconds / least.seconds, verdict(ours.seconds < 10, "10 s")
        yield _times(f"Planning {SHARDS:,} {what}", ours, "one", least, ratio, target)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield from _growth(Path(folder))
        yield from _planning(Path(folder))
