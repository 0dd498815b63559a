"""Commands that start, run and check a study."""

import shlex
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from firstmove.basics.errors import UserError
from firstmove.basics.files import write_atomically
from firstmove.basics.locations import PACKAGE
from firstmove.cli.options import ConfigOption, ResultsOption
from firstmove.cli.output import plain_text
from firstmove.cli.progress import watching
from firstmove.config.schema import SCHEMA_FILE, schema_text
from firstmove.config.study import load_study
from firstmove.pipeline import work
from firstmove.pipeline.plan import Plan
from firstmove.pipeline.replay import replay as replay_experiment
from firstmove.pipeline.running import carry_out, failure, profile_options, said_without_jobs
from firstmove.pipeline.summary import summary
from firstmove.store.results import Results

ExperimentsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[EXPERIMENT]...", help="By default, all.")
]


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if need be.")]) -> None:
    """Start a study, with a small config to edit."""
    config = folder / "config.yaml"
    if config.exists():
        raise UserError(f"{config} already exists, and is left as it is. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(config, (PACKAGE / "config" / "starter.yaml").read_bytes())
    if not (folder / SCHEMA_FILE).exists():
        write_atomically(folder / SCHEMA_FILE, schema_text())
    print(f"Wrote {config}. Next:\n  cd {shlex.quote(str(folder))}")
    print("  firstmove run\n  firstmove dashboard")


def schema() -> None:
    """Print the JSON Schema of config.yaml, for editors."""
    sys.stdout.write(schema_text())


def run(
    experiments: ExperimentsArgument = None,
    config: ConfigOption = Path("config.yaml"),
    results: ResultsOption = Path("results"),
    cores: Annotated[int | None, typer.Option(min=1, help="By default, all.")] = None,
    profile: Annotated[
        str | None, typer.Option(metavar="NAME", help="slurm, or a Snakemake profile.")
    ] = None,
    snakemake: Annotated[
        str, typer.Option(metavar="OPTIONS", help="More options for Snakemake, in quotes.")
    ] = "",
) -> None:
    """Compute whatever the config asks for that is not yet there."""
    began = time.monotonic()
    study = load_study(config).only(experiments or [])
    for warning in study.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    options = [*profile_options(profile), *_split(snakemake)]
    plan = Plan(study, results, config.absolute().parent, recheck=not experiments)
    if plan.is_done and not snakemake:
        print(f"Nothing to do: every experiment is up to date in {results}.")
        return
    try:
        succeeded = carry_out(study, plan, cores, options, watching)
    except KeyboardInterrupt:
        print("\nStopped. Finished work is kept: run the same command to go on.", file=sys.stderr)
        raise
    said = said_without_jobs(plan)
    if said and succeeded and snakemake:
        print(*map(plain_text, said.splitlines()), sep="\n")
        return
    if succeeded or not said:
        print("", *map(plain_text, summary(plan)), sep="\n")
    if not succeeded:
        raise UserError(failure(plan))
    print(f"Done in {time.monotonic() - began:.0f} s. The results are in {results}.")
    if snakemake:
        print(f"Snakemake's log is {plan.root / work.SNAKEMAKE_LOG}")


def _split(options: str) -> list[str]:
    try:
        words = shlex.split(options)
    except ValueError as error:
        raise UserError(f"--snakemake: {error}.") from error
    if any(word.startswith(("--config", "-C")) for word in words):
        raise UserError("--snakemake cannot change the config. Edit it, or name one with --config.")
    return words


def replay(
    experiments: ExperimentsArgument = None,
    config: ConfigOption = Path("config.yaml"),
    results: ResultsOption = Path("results"),
) -> None:
    """Check that results are the config's, and play their sample games of OSKI again."""
    study = load_study(config).only(experiments or [])
    width = max(map(len, study.experiments))
    for name, arms in study.experiments.items():
        games = replay_experiment(name, arms, Results(results))
        status = (
            f"replayed {games:,} games as stored" if games else "whole, with no games to replay"
        )
        print(f"{name:<{width}}  {status}", flush=True)
