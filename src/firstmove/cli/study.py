"""Commands that start, run and tidy a study."""

import shlex
import sys
import time
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from firstmove.basics.errors import UserError, suggest
from firstmove.basics.fields import key_name
from firstmove.basics.files import write_atomically
from firstmove.basics.locations import PACKAGE, bundle
from firstmove.basics.text import plain_text, read_text
from firstmove.present.terminal import print_rows
from firstmove.study import pruning, work
from firstmove.study.config import MAX_MEGABYTES, load_study
from firstmove.study.direct import ConfigOption, ExperimentsArgument, ResultsOption
from firstmove.study.document import MAX_CHARACTERS, parse
from firstmove.study.launch import carry_out, failure, profile_options
from firstmove.study.plan import Plan
from firstmove.study.progress import summary, watching
from firstmove.study.results import Results
from firstmove.study.schema import SCHEMA_FILE, schema_text

EXAMPLES = {
    "nim": "{file: nim.py, heaps: [3, 4, 5]}",
    "pig": "{file: pig.py, target: 20}",
    "dots_and_boxes": "{file: dots_and_boxes.py, rows: 2, columns: 2}",
    "vanishing_marks": "vanishing_marks.py",
}


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if need be.")],
    example: Annotated[
        str,
        typer.Option(
            help="A game in Python to start from: nim, pig, dots-and-boxes or vanishing-marks."
        ),
    ] = "nim",
) -> None:
    """Start a study, with a small config and a game to edit."""
    config, examples = folder / "config.yaml", bundle() / "examples"
    if config.exists():
        raise UserError(f"{config} already exists, and is left as it is. Choose another folder.")
    if (name := key_name(example).removesuffix(".py")) not in EXAMPLES:
        raise UserError(f"--example: there is no '{example}'. {suggest(name, EXAMPLES)}")
    starter = (PACKAGE / "study" / "starter.yaml").read_text(encoding="utf-8")
    write_atomically(config, starter.replace(EXAMPLES["nim"], EXAMPLES[name]))
    beside = {SCHEMA_FILE: schema_text(), f"{name}.py": (examples / f"{name}.py").read_text()}
    for file, text in beside.items():
        if not (folder / file).exists():
            write_atomically(folder / file, text)
    print(
        f"Wrote {config}, and {name}.py is a game to edit. Next:\n  cd {shlex.quote(str(folder))}"
    )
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
    new: Annotated[
        bool, typer.Option("--new", help="Keep each intact result whose definition is the same.")
    ] = False,
) -> None:
    """Compute whatever the config asks for that is not yet there."""
    began = time.monotonic()
    study = load_study(config).only(experiments or [])
    for warning in study.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    options = [*profile_options(profile), *_split(snakemake)]
    plan = Plan(study, results, config.absolute().parent, recheck=not experiments, new=new)
    if plan.is_done and not snakemake:
        print(f"Nothing to do: every experiment is up to date in {results}.")
        return
    try:
        succeeded, said = ending = carry_out(plan, cores, options, watching)
    except KeyboardInterrupt:
        print("\nStopped. Finished work is kept: run the same command to go on.", file=sys.stderr)
        raise
    if said and succeeded and snakemake:
        print(*map(plain_text, said.strip().splitlines()), sep="\n")
        return
    if succeeded or said is None:
        print("", *map(plain_text, summary(plan)), sep="\n")
    if not succeeded:
        raise UserError(failure(plan, ending))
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
