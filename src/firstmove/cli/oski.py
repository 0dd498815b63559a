"""`firstmove oski plays` and `firstmove oski fetch`."""

import sys
from typing import Annotated, Any

import typer

from firstmove.basics.errors import UserError
from firstmove.cli import oski_options as options
from firstmove.cli.options import JsonOption, checked
from firstmove.cli.output import print_json, print_rows
from firstmove.oski import hexagon
from firstmove.oski.lineup import OskiPlayer
from firstmove.oski.posted import parts
from firstmove.oski.retrieve import retrieve
from firstmove.oski.rules import split_words
from firstmove.oski.transcript import horizon
from firstmove.oski.wordlists import BUILT_IN


def fetch() -> None:
    """Download the built-in word lists into the cache, unless they are there."""
    for name in BUILT_IN:
        print(f"{name} is at {retrieve(name)}")


def plays(
    board: Annotated[
        str, typer.Option(help="19 characters in reading order, with . for an empty cell.")
    ],
    played: Annotated[str, typer.Option(help="The words so far, opener included: SAW,WASP")] = "",
    max_word_length: options.MaxWordLengthOption = None,
    lexicon: options.LexiconOption = "sowpods",
    skip_names: options.SkipNamesOption = False,
    min_neighbours: options.MinNeighboursOption = 2,
    word_ban: options.WordBanOption = "both",
    min_word_length: options.MinWordLengthOption = 3,
    as_json: JsonOption = False,
    depth: Annotated[
        int | None, typer.Option(help="Rank the plays over this many plies; 2 weighs the reply.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Rank them to the end. Quick with up to 5 cells empty.")
    ] = False,
    max_nodes: Annotated[
        int, typer.Option(help="Past this many positions in all, values are left open.")
    ] = options.MAX_NODES,
) -> None:
    """List every legal play in a position, or rank them."""
    from firstmove.oski.position import (
        check_position,
        legal_plays,
        unlisted_note,
    )  # Numba is slow to import

    (letters, radius), words = (
        hexagon.read_board(board, "--board"),
        [parts(play)[0] for play in split_words(played)],
    )
    for word in words:
        if not word.isalpha():
            raise UserError(f"--played: '{word}' is not a word. Part the words with commas.")
    if exact and depth is not None:
        raise UserError("Give --depth or --exact, but not both.")
    checked(OskiPlayer, {"name": "look-ahead", "depth": depth, "max_nodes": max_nodes})
    vocabulary, rules = options.words_and_rules(
        lexicon,
        max_word_length,
        skip_names,
        radius=radius,
        min_neighbours=min_neighbours,
        word_ban=word_ban,
        min_word_length=min_word_length,
    )
    check_position(vocabulary, rules, letters, words)
    if note := unlisted_note(letters, words):
        print(f"Warning: {note}", file=sys.stderr)
    left = letters.count(hexagon.EMPTY)
    plies = left if exact else min(depth or 0, left)
    found: list[dict[str, Any]]
    if plies:
        from firstmove.oski.analysis import Analyst

        basis = "exact" if plies == left else "look-ahead"
        found = [
            play._asdict()
            | {"value": gain, "plies": plies, "basis": "open" if gain is None else basis}
            for play, gain in Analyst(vocabulary, rules).rank(letters, words, plies, max_nodes)
        ]
    else:
        found = [play._asdict() for play in legal_plays(vocabulary, rules, letters, words)]
    found = [play | {"cell": play["cell"] + 1} for play in found]
    if as_json:
        print_json(found)
        return
    options.print_board(letters, rules.radius)
    print(f"\nLegal plays: {len(found):,}, by {sum(play['paths'] for play in found):,} paths.")
    if found and plies:
        _print_ranked(found, horizon(plies, is_exact=plies == left))
    elif found:
        rows = [_row(play) for play in sorted(found, key=lambda play: -len(play["word"]))]
        print()
        print_rows(_HEADINGS, rows, _NUMBERS)


_HEADINGS = ["points", "cell", "letter", "word", "paths"]
_NUMBERS = ["value", "points", "cell", "paths"]


def _row(play: dict[str, Any]) -> list[Any]:
    return [len(play["word"]), *(play[heading] for heading in _HEADINGS[1:])]


def _print_ranked(found: list[dict[str, Any]], reach: str) -> None:
    print(f"A value is the mover's points less the other side's {reach}, with best play.")
    if unknown := sum(play["value"] is None for play in found):
        print(f"The nodes ran out with {unknown:,} open. Raise --max-nodes, or lower --depth.")
    values = ("open" if play["value"] is None else f"{play['value']:+}" for play in found)
    rows = [[value, *_row(play)] for value, play in zip(values, found, strict=True)]
    print()
    print_rows(["value", *_HEADINGS], rows, _NUMBERS)
