"""Commands that check results: that they are whole, proved as they say, and replayable."""

import io
import re
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import polars as pl
import typer

from firstmove.basics.errors import UserError
from firstmove.basics.files import write_atomically
from firstmove.basics.text import counted, plain_text, read_text
from firstmove.kinds import contest
from firstmove.kinds.prove import Certified
from firstmove.solvers.certificates import in_words, read_certificate
from firstmove.solvers.checker import InvalidError, Json, check
from firstmove.study.config import Arm, load_study
from firstmove.study.direct import ConfigOption, ExperimentsArgument, ResultsOption
from firstmove.study.plan import make_order
from firstmove.study.results import Result, Results

MAX_MEGABYTES = 20  # of a file; Qubic's certificate has 4


class Verified(NamedTuple):
    name: str  # unique in its result, and fit for a file's name
    claim: Json
    text: str


def verify_result(result: Result) -> list[Verified]:
    """Raise unless it is whole, and its certificates prove what its tables say."""
    result.check()
    found = []
    for number, run in enumerate(result.runs, 1):
        experiment, tables = run.parameters, run.tables()
        assert isinstance(experiment, Certified)
        try:
            claims = experiment.verify(tables)
        except InvalidError as error:
            raise UserError(f"{result.name} is not proved: {error}.") from error
        texts, prefix = dict(tables["certificates"].rows()), f"{number}-" * (len(result.runs) > 1)
        found += [Verified(prefix + name, claim, texts[name]) for name, claim in claims.items()]
    return found


def verify_file(path: Path, megabytes: int = MAX_MEGABYTES) -> list[Verified]:
    """One certificate as JSON, or a table of them."""
    found = []
    for name, text in _certificates_in(path, megabytes):
        try:
            check(certificate := read_certificate(text))
        except InvalidError as error:
            which = f", certificate {name}," if path.suffix == ".parquet" else ""
            raise UserError(f"{path}{which} proves nothing: {error}.") from error
        found.append(Verified(re.sub(r"[^\w-]", "_", name), certificate["claim"], text))
    return found


def _certificates_in(path: Path, megabytes: int) -> list[tuple[str, str]]:
    def allow(size: float) -> None:
        if size > megabytes * 10**6:
            raise UserError(
                f"{path} is too large; the limit is {megabytes} MB of text. Checking takes about "
                "20 times that in memory: if you have it, raise --max-size-mb."
            )

    allow(path.stat().st_size if path.is_file() else 0)
    if path.suffix != ".parquet":
        return [(path.name.partition(".")[0], read_text(path, megabytes))]
    import pyarrow.parquet as pq  # Polars does not tell a file's size once unpacked

    try:
        layout = pq.read_metadata(content := io.BytesIO(path.read_bytes()))
        sizes = (layout.row_group(n).total_byte_size for n in range(layout.num_row_groups))
        allow(sum(sizes) + 100 * layout.num_rows)
        texts = pl.col("name", "certificate").cast(pl.String).fill_null("")
        table = pl.read_parquet(content.getvalue(), columns=["name", "certificate"]).select(texts)
        allow(sum(table.select(pl.all().str.len_bytes().cast(pl.Int64).sum()).row(0)))
        rows = table.rows()
    except UserError:
        raise
    except (pl.exceptions.PolarsError, ValueError) as error:
        raise UserError(f"{path} is not a table of certificates.") from error
    repeats = len(dict(rows)) < len(rows)  # as the arms of a sweep do
    return [(f"{n}-" * repeats + name, text) for n, (name, text) in enumerate(rows, 1)]


def verify(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="JSON, or a certificates.parquet."),
    ] = None,
    results: ResultsOption = Path("results"),
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", file_okay=False, help="Save each as JSON here.")
    ] = None,
    max_size_mb: Annotated[
        int, typer.Option(min=1, help="The largest file to read.")
    ] = MAX_MEGABYTES,
) -> None:
    """Check that current results are whole and their certificates sound; or check these files."""
    count, whole, faults = 0, 0, []
    stored = Results(results)
    checks = [(str(file), partial(verify_file, file, max_size_mb)) for file in files or ()]
    checks = checks or [(name, partial(_in_result, stored, name)) for name in stored.names()]
    for source, find in checks:
        try:
            found = find()
        except UserError as fault:
            faults.append(str(fault))
            continue
        for name, claim, text in found:
            print(plain_text(f"{source}: {in_words(claim)}"), flush=True)
            if export:
                write_atomically(export / f"{name}.json", text)
        count, whole = count + len(found), whole + 1
    if not count and not faults and (files or export or not whole):
        raise UserError(
            f"There are no certificates in {' or '.join(map(str, files or [results]))}"
            + (". Experiments of kind prove or animals store them." if whole else ", nor results.")
        )
    if count:
        print()
    if not files:
        print(f"Results that are whole: {whole} of {len(checks)}.")
    if count:
        saved = f", and saved to {export}" if export else ""
        print(f"Verified {counted(count, 'certificates')}{saved}.")
    if count and not files:
        print("That there is no quicker win, and any verdict not above, rests on search alone.")
    if faults:
        raise UserError("\nError: ".join(faults))


def _in_result(results: Results, name: str) -> list[Verified]:
    if (result := results.open(name)).unknown:
        raise UserError(result.unknown)
    if not result.is_certified:
        result.check()
        return []
    return [it._replace(name=f"{name}/{it.name}") for it in verify_result(result)]


def replay_result(name: str, arms: list[Arm], results: Results) -> int:
    """How many games of an experiment came out as stored. Any that did not is an error."""
    result = results.open(name)
    result.check()
    if result.unknown:
        raise UserError(result.unknown)
    arms = [arm.sized() for arm in arms]
    draft = make_order(name, arms, results.folder).draft
    if result.manifest.definition != draft.definition:
        raise UserError(f"The result {name} is not of the config's experiment. Run it again.")
    return sum(
        contest.replay(arm.parameters, run, arm.files)
        for arm, run in zip(arms, result.runs, strict=True)
        if isinstance(arm.parameters, contest.Contested)
    )


def replay(
    experiments: ExperimentsArgument = None,
    config: ConfigOption = Path("config.yaml"),
    results: ResultsOption = Path("results"),
) -> None:
    """Check that results are the config's, and play their first games again."""
    study = load_study(config).only(experiments or [])
    width = max(map(len, study.experiments))
    for name, arms in study.experiments.items():
        games = replay_result(name, arms, Results(results))
        status = (
            f"replayed {counted(games, 'games')} as stored"
            if games
            else "whole, with no games to replay"
        )
        print(f"{name:<{width}}  {status}", flush=True)
