"""A whole run, for the command and for Python alike."""

import importlib.util
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from firstmove.basics.errors import FULL_DISK, UserError
from firstmove.basics.locations import bundle
from firstmove.config.study import Study
from firstmove.pipeline import work
from firstmove.pipeline.launch import launch
from firstmove.pipeline.plan import Plan

SLURM = "slurm"
NEARLY_FULL = 2**20  # bytes; a failed write gives back what it took
LAST_LINES = 8

Watch = Callable[[Plan], AbstractContextManager[Callable[[], None]]]


def _unwatched(_: Plan) -> AbstractContextManager[Callable[[], None]]:
    return nullcontext(lambda: None)


def carry_out(
    study: Study,
    plan: Plan,
    cores: int | None = None,
    options: Sequence[str] = (),
    watch: Watch = _unwatched,
) -> bool:
    """Whether Snakemake, given these further options, succeeded."""
    with work.claim(plan.root, plan.results.folder):
        plan.prepare()
        with watch(plan) as update:
            return launch(study, plan, cores, update, options)


def profile_options(profile: str | Path | None) -> list[str]:
    """Snakemake's options for a profile, as it would find one; or `slurm` for ours."""
    if not (profile := profile or os.environ.get("SNAKEMAKE_PROFILE")) or profile == "none":
        return []
    from snakemake.cli import get_profile_dir  # slow to import

    is_slurm, path = str(profile).lower() == SLURM, Path(profile).expanduser()
    if found := get_profile_dir(str(path.absolute() if is_slurm or path.exists() else path)):
        return ["--profile", str(found[1].absolute())]
    if not is_slurm:
        raise UserError(
            f"There is no profile at {profile}. Give slurm, or a profile's name, folder or file."
        )
    if not importlib.util.find_spec("snakemake_executor_plugin_slurm"):
        raise UserError("SLURM needs a plugin: pip install snakemake-executor-plugin-slurm")
    if not shutil.which("sbatch"):
        raise UserError("SLURM's sbatch is not on the PATH. Run this on the cluster's login node.")
    return ["--profile", str(bundle() / "profiles" / SLURM)]


def said_without_jobs(plan: Plan) -> str | None:
    """Snakemake's output, if it began no job: as after a dry run, a report or a bad option."""
    said = (plan.root / work.SNAKEMAKE_LOG).read_text(errors="replace").strip()
    return None if work.JOBS_BEGIN in said else said


def failure(plan: Plan) -> str:
    """What to say when Snakemake has failed."""
    for folder in (plan.root / work.WORK, plan.results.folder):
        if folder.is_dir() and shutil.disk_usage(folder).free < NEARLY_FULL:
            return f"The disk that holds {folder} is full. {FULL_DISK} Finished work is kept."
    if said := said_without_jobs(plan):
        last = said.rpartition("snakemake: error: ")[2].splitlines()[-LAST_LINES:]
        return "\n".join(["Snakemake began no job. It said:", *last])
    return (
        "The run stopped early. Mend any fault above and run again: finished work is kept. "
        f"Snakemake's log is {plan.root / work.SNAKEMAKE_LOG}"
    )
