"""`firstmove prune`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from firstmove.basics.errors import UserError
from firstmove.basics.text import read_text
from firstmove.cli.options import ConfigOption, ResultsOption
from firstmove.cli.output import print_rows
from firstmove.config.study import MAX_MEGABYTES, load_study
from firstmove.pipeline import pruning, work
from firstmove.pipeline.plan import Plan
from firstmove.store.results import Results


def prune(
    config: ConfigOption = Path("config.yaml"),
    results: ResultsOption = Path("results"),
    spare: Annotated[
        bool, typer.Option("--all", help="Also finished shards, which a longer run would reuse.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Remove them without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", "-n", help="Only show them.")] = False,
) -> None:
    """Remove old versions and intermediates, showing them first."""
    root = config.absolute().parent
    if not results.is_dir():
        raise UserError(f"There is no folder {results}. Name the results with --results.")
    with work.claim(root, results, writes=False):
        found = pruning.leftovers(Results(results), root, _plans(config, results), spare=spare)
        if not found:
            print("Nothing to remove." + " With --all, finished shards go too." * (not spare))
            return
        rows = [(_shown(it.place), it.reason, decimal(it.size)) for it in found]
        print_rows(["where", "what", "size"], rows, right=["size"])
        total = decimal(sum(it.size for it in found))
        if dry_run or not (yes or sys.stdin.isatty()):
            print(f"\nNothing is removed yet. To free {total}, run again with --yes.")
        elif yes or typer.confirm(f"\nRemove these, {total} in all?"):
            pruning.remove(found)
            print(f"\nRemoved {total}. The current results are as they were.")


def _plans(config: Path, results: Path) -> list[Plan]:
    """Of this config and those beside it, which share its work folder."""
    root, studies = config.absolute().parent, []
    for path in sorted({config.absolute(), *root.glob("*.y*ml")}):
        if path == config.absolute() or _has_experiments(path):
            try:
                studies.append(load_study(path))
            except UserError as fault:
                raise UserError(f"{fault} Until then, it is not known what can go.") from fault
    return [Plan(study, results, root) for study in studies]


def _has_experiments(path: Path) -> bool:
    with suppress(UserError):
        return "\nexperiments:" in "\n" + read_text(path, MAX_MEGABYTES).lower()
    return False


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
