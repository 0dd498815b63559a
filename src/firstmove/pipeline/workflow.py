"""The Snakefile's side of planning: its settings, its commands and its hooks."""

import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from firstmove.basics.errors import UserError, suggest
from firstmove.basics.process import collect_seldom
from firstmove.config.study import load_study
from firstmove.pipeline import work
from firstmove.pipeline.plan import Plan
from firstmove.pipeline.summary import summary

SETTINGS = ("results", "seed", "request")

# Snakemake's `threads` does not reach these libraries, and a job's PATH may not have our Python.
_ONE_THREAD = "POLARS_MAX_THREADS=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONUTF8=1"
JOB = f"{_ONE_THREAD} {shlex.quote(sys.executable)} -P -m firstmove.pipeline.jobs"

_held_locks: list[object] = []  # until the process ends


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        sys.exit(f"Error: {error}")


def plan_workflow(settings: Mapping[str, Any], configs: Sequence[Path], *, main: bool) -> Plan:
    """Plan from `--config` and `--configfile`. Snakemake's own YAML loader misreads too much."""
    collect_seldom()
    with _plain_errors():
        for key in settings:
            if key not in SETTINGS:
                raise UserError(f"--config {key} is not a setting. {suggest(key, SETTINGS[:2])}")
        if len(configs) > 1:
            raise UserError("Give one --configfile: configs are not merged.")
        request = settings.get("request", {})  # from `firstmove run`
        config = Path(request.get("config") or (configs[0] if configs else "config.yaml"))
        study = load_study(config, settings.get("seed")).only(request.get("experiments", []))
        results = Path(request.get("results") or str(settings.get("results", "results")))
        plan = Plan(study, results, Path.cwd(), recheck=request.get("recheck", True))
        if main:
            for warning in study.warnings:
                print(f"Warning: {warning}", file=sys.stderr)
            plan.prepare()
        return plan


def begin(plan: Plan) -> None:
    with _plain_errors():
        _held_locks.append(work.lock(plan.root))


def conclude(plan: Plan) -> None:
    print("", *summary(plan), sep="\n", file=sys.stderr)
