"""The Snakefile's side of planning: its settings, its commands and its hooks."""

import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from enum import Enum
from pathlib import Path
from typing import Any

from firstmove.basics.errors import UserError, in_plain_words, suggest
from firstmove.basics.process import collect_seldom
from firstmove.config.study import load_study
from firstmove.pipeline import work
from firstmove.pipeline.launch import Request, end_with_launcher
from firstmove.pipeline.plan import Plan
from firstmove.pipeline.summary import summary

SETTINGS = ("results", "seed", "request")

# Snakemake's `threads` does not reach these libraries.
_ONE_THREAD = "POLARS_MAX_THREADS=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 PYTHONUTF8=1"

_claim = ExitStack()  # held until the process ends
_refusals: list[UserError] = []  # they stop a run, but not a dry run or a report


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(f"Error: {in_plain_words(error)}")


def job_command(deployment: Iterable[Enum]) -> str:
    """Unless Conda provides a Python, a job's PATH may not have ours."""
    python = "python" if any(method.name == "CONDA" for method in deployment) else sys.executable
    return f"{_ONE_THREAD} {shlex.quote(python)} -P -m firstmove.pipeline.jobs"


def plan_workflow(settings: Mapping[str, Any], configs: Sequence[Path], *, main: bool) -> Plan:
    """Plan from `--config` and `--configfile`. Snakemake's own YAML loader misreads too much."""
    collect_seldom()
    with _plain_errors():
        for key in settings:
            if key not in SETTINGS:
                raise UserError(f"--config {key} is not a setting. {suggest(key, SETTINGS[:2])}")
        if len(configs) > 1:
            raise UserError("Give one --configfile: configs are not merged.")
        if "request" in settings:  # from `firstmove run`, which has claimed and prepared all
            if main:
                end_with_launcher()
            return Request.model_validate_json(Path(work.REQUEST).read_bytes()).plan(Path.cwd())
        study = load_study(Path(configs[0] if configs else "config.yaml"), settings.get("seed"))
        plan = Plan(study, Path(str(settings.get("results", "results"))), Path.cwd())
        if main:
            for warning in study.warnings:
                print(f"Warning: {warning}", file=sys.stderr)
            try:
                _claim.enter_context(work.claim(plan.root, plan.results.folder))
                plan.prepare()
            except work.BusyError as refusal:
                _refusals.append(refusal)
        return plan


def begin() -> None:
    with _plain_errors():
        if _refusals:
            raise _refusals[0]
    print(work.JOBS_BEGIN, file=sys.stderr, flush=True)


def conclude(plan: Plan) -> None:
    print("", *summary(plan), sep="\n", file=sys.stderr)
