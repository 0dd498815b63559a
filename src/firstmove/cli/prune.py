"""`firstmove prune`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from firstmove.basics.errors import UserError
from firstmove.basics.fields import key_name
from firstmove.basics.text import read_text
from firstmove.cli.options import ConfigOption, ResultsOption
from firstmove.cli.output import print_rows
from firstmove.config.document import MAX_CHARACTERS, parse
from firstmove.config.schema import SCHEMA_FILE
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
    """Of this config, of those beside it, and of any other that has used its work folder."""
    root = config.absolute().parent
    try:
        beside = (path for path in sorted(root.iterdir()) if _is_config(path))
        configs = [(config.absolute(), None), *((path, None) for path in beside)]
        noted = [(Path(path), seed) for path, seed in work.noted_configs(root).values()]
        studies = [load_study(*each) for each in dict.fromkeys([*configs, *noted])]
    except UserError as fault:
        raise UserError(f"{fault} Until then, it is not known what can go.") from fault
    return [Plan(study, results, root) for study in studies]


def _is_config(path: Path) -> bool:
    """If a file may be one and can't be read, that is an error."""
    if path.suffix.lower() not in (".yaml", ".yml", ".json") or path.is_dir():
        return False
    if path.suffix.lower() == ".json" and (
        path.name == SCHEMA_FILE or path.stat().st_size > MAX_CHARACTERS
    ):
        return False
    text = read_text(path, MAX_MEGABYTES)
    try:
        data = parse(text, str(path)).data
    except UserError:
        if "experiments" in text.lower():
            raise
        return False
    return isinstance(data, dict) and "experiments" in map(key_name, data)


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
