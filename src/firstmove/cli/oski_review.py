"""`firstmove oski review`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from firstmove.basics.errors import UserError
from firstmove.basics.text import as_text, read_text
from firstmove.cli import oski_options as options
from firstmove.cli.options import JsonOption, checked
from firstmove.cli.output import print_json, print_rows
from firstmove.games.outcomes import SEATS
from firstmove.oski.hexagon import Choice
from firstmove.oski.lineup import OskiPlayer
from firstmove.oski.posted import posted_games
from firstmove.oski.rebuild import IllegalGameError
from firstmove.oski.transcript import horizon, result_phrase, score_phrase

if TYPE_CHECKING:
    from firstmove.oski.review import Advice, Review


MEGABYTES = 1


def review(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[WORD]...", help="The opener, then each word. Or pipe them in."),
    ] = None,
    file: Annotated[Path | None, typer.Option(help="A file with the words.")] = None,
    game: Annotated[int | None, typer.Option(help="Which game, if there are several.")] = None,
    depth: Annotated[int, typer.Option(help="The plies to look ahead.")] = 4,
    endgame: Annotated[int, typer.Option(help="The last plies to solve exactly.")] = 6,
    max_nodes: Annotated[
        int, typer.Option(help="The most positions to try for one ply.")
    ] = options.MAX_NODES,
    way: Annotated[int, typer.Option(help="Which placement, if the words allow several.")] = 1,
    komi: Annotated[float, typer.Option(help="Added to first's final score.")] = 0,
    radius: Annotated[int, typer.Option(help="2 is 19 cells, 3 is 37.")] = 2,
    max_word_length: options.MaxWordLengthOption = None,
    lexicon: options.LexiconOption = "sowpods",
    skip_names: options.SkipNamesOption = False,
    min_neighbours: options.MinNeighboursOption = 2,
    word_ban: options.WordBanOption = "both",
    min_word_length: options.MinWordLengthOption = 3,
    as_json: JsonOption = False,
) -> None:
    """Rebuild a game from its words, and say what each play cost."""
    plays = _chosen(posted_games(_text(words, file)), game)
    search = {"depth": depth, "endgame": endgame, "max_nodes": max_nodes}
    judge = checked(OskiPlayer, {"name": "look-ahead", **search})
    vocabulary, rules = options.words_and_rules(
        lexicon,
        max_word_length,
        skip_names,
        komi=komi,
        radius=radius,
        min_neighbours=min_neighbours,
        word_ban=word_ban,
        min_word_length=min_word_length,
    )
    from firstmove.oski.review import review as review_game  # Numba is slow to import

    try:
        found = review_game(plays, vocabulary, rules, judge, way)
    except IllegalGameError as fault:
        raise UserError(f"{fault} {fault.rule}".strip()) from fault
    if as_json:
        print_json(_as_json(found, way, komi))
        return
    options.print_board(found.board, radius)
    if found.comments:
        _print_plies(found)
    print()
    _print_placement(found, way)
    _print_standing(found, komi)


def _text(words: list[str] | None, file: Path | None) -> str:
    if words and file:
        raise UserError("Give the words or --file, but not both.")
    if file:
        return read_text(file, MEGABYTES)
    if words or sys.stdin.isatty():
        return " ".join(words or [])
    if len(piped := sys.stdin.buffer.read(MEGABYTES * 10**6 + 1)) > MEGABYTES * 10**6:
        raise UserError(f"The input is too large; the limit is {MEGABYTES} MB of text.")
    return as_text(piped, "The input")


def _chosen(games: list[list[str]], number: int | None) -> list[str]:
    if number is None and len(games) > 1:
        raise UserError(
            f"There are {len(games):,} games here. Say which with --game 1 to {len(games)}; "
            "or if they are one game, put it on one line."
        )
    if number is not None and not 1 <= number <= len(games):
        raise UserError(f"--game: there is no game {number} of {len(games):,}.")
    return games[(number or 1) - 1]


def _print_plies(found: "Review") -> None:
    rows, scores = [], [0, 0]
    for index, (play, _, advice, cost) in enumerate(found.comments):
        scores[index % 2] += len(play.word)
        best = "" if advice.best == play else str(advice.best)
        made = index + 1, SEATS[index % 2], play.word, play.placing, "{}–{}".format(*scores)
        lost = "open" if cost is None else cost
        rows.append((*made, lost, best or "as played", advice.how_known))
    headings = ["ply", "side", "word", "letter", "score", "cost", "best play", "known"]
    print()
    print_rows(headings, rows, ["ply", "score", "cost"])
    first, second = (sum(each.cost or 0 for each in found.comments[seat::2]) for seat in (0, 1))
    print("\nA cost is the lead given up against the best play, as far as the search looked.")
    print(f"In all, first gave up {first} and second {second}.")


def _print_placement(found: "Review", way: int) -> None:
    if found.ways == 1:
        print("The plays fit the board in just one way, mirror images aside.")
        return
    print(f"The words fit the board in {found.ways:,} ways, and this is --way {way}. In others:")
    for ply, comment in enumerate(found.comments, 1):
        if comment.others:
            places = " or ".join(Choice(*other, "").placing for other in comment.others)
            print(f"  ply {ply}, {comment.play.word}: {places}")


def _print_standing(found: "Review", komi: float) -> None:
    first, second = found.scores[0] + komi, found.scores[1]
    score = score_phrase(found.scores, komi)
    if not (advice := found.next_play):
        print(f"The game is over at {score}: {result_phrase(first - second)}.")
        return
    seat, best = len(found.comments) % 2, advice.best
    reach = horizon(advice.plies, is_exact=advice.is_exact)
    print(f"The score is {score}, and {SEATS[seat]} is to play.")
    print(f"Try {best.word}, with {best.placing}: it is worth {advice.gain:+} {reach}.")
    if advice.is_exact:
        lead = first - second + (-advice.gain if seat else advice.gain)
        print(f"With best play, {result_phrase(lead)}.")


def _play_json(play: Choice) -> dict[str, Any]:
    return play._asdict() | {"cell": play.cell + 1}


def _advice_json(advice: "Advice") -> dict[str, Any]:
    basis = "exact" if advice.is_exact else "look-ahead"
    return _play_json(advice.best) | {"value": advice.gain, "plies": advice.plies, "basis": basis}


def _as_json(found: "Review", way: int, komi: float) -> dict[str, Any]:
    plies = [
        {"ply": ply, **_play_json(play), "cost": cost, "best": _advice_json(advice)}
        | {"others": [{"cell": cell + 1, "letter": letter} for cell, letter in others]}
        for ply, (play, others, advice, cost) in enumerate(found.comments, 1)
    ]
    return {
        "board": found.board,
        "way": way,
        "ways": found.ways,
        **dict(zip(SEATS, found.scores, strict=False)),
        "komi": komi,
        "plies": plies,
        "next": _advice_json(found.next_play) if found.next_play else None,
    }
