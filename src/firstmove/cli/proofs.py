"""Commands that prove wins, and check the proofs."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from firstmove.basics.errors import UserError
from firstmove.basics.files import digest, write_atomically
from firstmove.basics.locations import cache_folder
from firstmove.basics.sources import source_digest
from firstmove.certificates.statements import in_words
from firstmove.cli.options import GameArgument, JsonOption, ResultsOption, checked, typed_game
from firstmove.cli.output import plain_text, print_json, print_rows
from firstmove.cli.progress import searching
from firstmove.games.polyominoes import read_shape
from firstmove.kinds.animals import Animals
from firstmove.kinds.base import Experiment, Shard, Tables
from firstmove.kinds.prove import Prove
from firstmove.pipeline.verifying import (
    MAX_MEGABYTES,
    Verified,
    count_phrase,
    is_certified,
    verify_file,
    verify_result,
)
from firstmove.store.results import Results

NodesOption = Annotated[
    str | None, typer.Option(metavar="N", help="Past this, what is not proved is open.")
]
MemoryOption = Annotated[
    str | None, typer.Option(metavar="N", help="The most that the search may hold.")
]


def _computed(experiment: Experiment) -> Tables:
    """If it is stopped, the same command goes on from near where it was."""
    key = digest(experiment.model_dump_json(), source_digest(type(experiment).__module__))
    with searching(cache_folder("searches") / key):
        return experiment.finish(experiment.run(Shard("exact"), {}))


def prove(
    game: GameArgument,
    side: Annotated[str | None, typer.Option(help="Whose win: first, or second.")] = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Save the strategy here.")
    ] = None,
    as_json: JsonOption = False,
    max_nodes: NodesOption = None,
    max_memory_mb: MemoryOption = None,
) -> None:
    """Prove that a side can force a set, with a certificate; or that it can't."""
    from firstmove.tables.proofs import proof_sentences

    typed = {"game": typed_game(game), "side": side, "max_nodes": max_nodes}
    experiment = checked(Prove, typed | {"max_memory_mb": max_memory_mb})
    if certificate and not certificate.parent.is_dir():
        raise UserError(f"--certificate: there is no folder {certificate.parent}. Make it first.")
    tables = _computed(experiment)
    texts = tables["certificates"]["certificate"]
    if certificate and len(texts):
        write_atomically(certificate, texts.item())
    if as_json:
        print_json(tables["proof"].row(0, named=True))
        return
    print(plain_text("\n".join(proof_sentences(experiment, tables["proof"]))))
    if certificate:
        print(f"Wrote {certificate}." if len(texts) else "Only a win has a certificate to save.")


def animal(
    shape: Annotated[str, typer.Argument(help="A name, or a drawing in quotes: '###/#..'.")],
    as_json: JsonOption = False,
    largest_board: Annotated[
        str | None, typer.Option(metavar="N", help="The side of the last board to play.")
    ] = None,
    max_nodes: NodesOption = None,
) -> None:
    """Say whether first can force a polyomino: on which boards, and how soon."""
    from firstmove.tables.animals import HOW_KNOWN, Menagerie
    from firstmove.tables.tilings import tiling_text

    try:
        shape = read_shape(shape)
    except ValueError as error:
        raise UserError(f"SHAPE: {error}") from error
    typed = {"shapes": shape, "largest_board": largest_board, "max_nodes": max_nodes}
    tables = _computed(checked(Animals, typed))
    if as_json:
        boards = tables["boards"].drop("shape").to_dicts()
        print_json(tables["animals"].row(0, named=True) | {"boards": boards})
        return
    found = Menagerie(tables)
    print(*(f"  {' '.join(row)}" for row in shape.split("/")), "", found.sentence(shape), sep="\n")
    if pairing := found.pairing(shape):
        print(
            f"Second answers each move in the other half of its domino:\n\n{tiling_text(pairing)}"
        )
    elif len(table := found.boards_table(shape)):
        print()
        print_rows(table.columns, table.rows())
        print(f"\n{HOW_KNOWN}")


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
    for source, check in checks:
        try:
            found = check()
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
        print(f"Verified {count_phrase(count)}{f', and saved to {export}' if export else ''}.")
    if count and not files:
        print("That a board has no win, or no quicker one, rests on exhaustive search alone.")
    if faults:
        raise UserError("\nError: ".join(faults))


def _in_result(results: Results, name: str) -> list[Verified]:
    if (result := results.open(name)).unknown:
        raise UserError(result.unknown)
    if not is_certified(result):
        result.check()
        return []
    return [it._replace(name=f"{name}/{it.name}") for it in verify_result(result)]
