"""Commands that read results."""

from pathlib import Path
from typing import Annotated

import polars as pl
import typer

from firstmove.basics.errors import UserError
from firstmove.basics.files import write_atomically
from firstmove.present.charts import go_faster
from firstmove.present.ledger import ledger, tally_sentence
from firstmove.present.report import is_report, report_page
from firstmove.present.stored import describe, with_estimates
from firstmove.present.terminal import Format, FormatOption, current_results, print_data, print_rows
from firstmove.study.direct import ResultsOption
from firstmove.study.results import Results, listing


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

    if experiment is None:
        print_data(listing(current_results(results)), form)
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

    table = ledger(current_results(results))
    if form != Format.table:
        print_data(table, form)
        return
    columns = ["source", "claim", "published", "ours", "verdict"]
    print_rows(columns, table.select(columns).rows())
    print("\nEstimates carry their 95% intervals; figures without one are exact or proved.")
    for claim, note in table.select("claim", "note").drop_nulls().iter_rows():
        print(f"{claim}: {note}")
    print(f"\n{tally_sentence(table)}")


def report(
    results: ResultsOption = Path("results"),
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path(
        "findings.html"
    ),
) -> None:
    """Write the findings as one HTML file, which works offline."""

    if output.is_dir() or (output.exists() and not is_report(output)):
        raise UserError(f"{output} exists, and is not a report. Name another file with --output.")
    if not Results(results).names():
        raise UserError(f"There are no results in {results}. Make them with `firstmove run`.")
    if not (found := current_results(results)):
        raise UserError(f"No result in {results} can be read.")
    go_faster()
    write_atomically(output, report_page(found))
    print(f"Wrote {output}. Open it in any browser.")
