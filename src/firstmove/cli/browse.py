"""Commands that read results."""

import os
import sys
from pathlib import Path
from typing import Annotated

import polars as pl
import typer

from firstmove.basics.errors import UserError
from firstmove.basics.files import write_atomically
from firstmove.basics.locations import bundle
from firstmove.cli.options import Format, FormatOption, ResultsOption
from firstmove.cli.output import print_data, print_rows
from firstmove.store.results import Result, Results, listing

LOOPBACK = "127.0.0.1"


def _survey(folder: Path) -> list[Result]:
    found, faults = Results(folder).survey()
    if not found and not faults:
        faults = [f"there are no results in {folder}. Make them with `firstmove run`."]
    for fault in faults:
        print(f"Warning: {fault}", file=sys.stderr)
    return found


def show(
    experiment: Annotated[str | None, typer.Argument(help="Leave out to list them.")] = None,
    table: Annotated[str | None, typer.Argument(help="Leave out to list them.")] = None,
    results: ResultsOption = Path("results"),
    form: FormatOption = Format.table,
    estimates: Annotated[
        bool, typer.Option("--estimates", help="Add shares and intervals to csv and json too.")
    ] = False,
) -> None:
    """List the current results, or an experiment's tables, or print one table."""
    from firstmove.tables.estimates import describe, with_estimates  # SciPy is slow to import

    if experiment is None:
        print_data(listing(_survey(results)), form)
        return
    result = Results(results).open(experiment)
    if table is None:
        tables = [
            {"table": name, "rows": stored.rows}
            | ({"basis": it.basis, "about": it.about} if (it := describe(result, name)) else {})
            for name, stored in result.manifest.tables.items()
        ]
        print_data(pl.DataFrame(tables), form)
        return
    table = result.table_name(table)
    for_people = form == Format.table
    data = with_estimates(result, table) if estimates or for_people else result.table(table)
    if for_people and (about := describe(result, table)):
        interval = "; low and high bound a 95% interval" if "low" in data.columns else ""
        print(f"{about.about} ({about.basis.title()}{interval}.)\n")
    print_data(data, form)


def claims(results: ResultsOption = Path("results"), form: FormatOption = Format.table) -> None:
    """Set published figures beside ours."""
    from firstmove.claims.ledger import ledger, tally_sentence

    table = ledger(_survey(results))
    if form != Format.table:
        print_data(table, form)
        return
    columns = ["source", "claim", "published", "ours", "verdict"]
    print_rows(columns, table.select(columns).rows())
    print("\nEstimates carry their 95% intervals; figures without one are exact or proved.")
    for claim, note in table.select("claim", "note").drop_nulls().iter_rows():
        print(f"{claim}: {note}")
    print(f"\n{tally_sentence(table)}")


def komi(results: ResultsOption = Path("results")) -> None:
    """Give the fairest komi at each level of skill, from the results."""
    from firstmove.tables.komi import by_setting, komi_sentence, summary

    settings = by_setting(_survey(results))
    if not settings:
        raise UserError(f"No result in {results} has one OSKI player in both seats.")
    setting, levels = next(iter(settings.items()))
    table = summary(levels).select(pl.all().str.replace(r"\n(.*)", " ($1)"))
    print(f"{setting}\n")
    print_rows(table.columns, table.rows())
    print(f"\n{komi_sentence(levels)}")


def dashboard(
    results: ResultsOption = Path("results"),
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="By default, the first free from 8501.")
    ] = None,
) -> None:
    """Serve the dashboard on 127.0.0.1."""
    from streamlit.web import cli as streamlit

    from firstmove.charts.export import go_faster
    from firstmove.findings.preloading import get_ready

    os.environ["FIRSTMOVE_RESULTS"] = str(results.absolute())
    print("Getting the pages ready...", flush=True)
    go_faster()
    get_ready(results.absolute())
    # The dashboard's own config says the same, but the environment could override that.
    options = [f"--server.address={LOOPBACK}", "--browser.gatherUsageStats=false"]
    options += [f"--server.port={port}"] if port else []
    streamlit.main(["run", str(bundle() / "dashboard" / "app.py"), *options], "streamlit")


def report(
    results: ResultsOption = Path("results"),
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path(
        "findings.html"
    ),
) -> None:
    """Write the findings as one HTML file, which works offline."""
    from firstmove.charts.export import go_faster
    from firstmove.findings.report import is_report
    from firstmove.findings.report import report as report_of

    if output.is_dir() or (output.exists() and not is_report(output)):
        raise UserError(f"{output} exists, and is not a report. Name another file with --output.")
    if not Results(results).names():
        raise UserError(f"There are no results in {results}. Make them with `firstmove run`.")
    if not (found := _survey(results)):
        raise UserError(f"No result in {results} can be read.")
    go_faster()
    write_atomically(output, report_of(found))
    print(f"Wrote {output}. Open it in any browser.")
