"""Commands that answer a question about a game on the spot."""

import json
from fractions import Fraction
from typing import Annotated

import typer

from firstmove.cli.options import GameArgument, JsonOption, checked, typed_game
from firstmove.cli.output import print_json, print_rows
from firstmove.games.polyominoes import NAMED
from firstmove.games.rules import BUILT_IN
from firstmove.kinds.base import Shard
from firstmove.kinds.count import Count
from firstmove.solvers.cats_game import checked_cats_game, count_cats_games
from firstmove.tables.answers import count_answer
from firstmove.tables.figures import percentage


def list_games() -> None:
    """List the built-in games, and the options of each."""
    rows = []
    for name, rules in BUILT_IN.items():
        options = rules.model_dump(mode="json", exclude={"name", "moves"}, exclude_none=True)
        options.pop("variant", None)
        shown = (f"{key}: {json.dumps(value)}" for key, value in options.items() if value != [])
        rows.append((name, ", ".join(shown).replace('"', "")))
    print_rows(["game", "options"], rows)
    print("\nTo vary one, write GAME as in '{variant: ultimate, won_boards: playable}'.")
    print(f"Or give an animal: {', '.join(NAMED)}, or a drawing such as '###/#..'.")


def count(
    game: GameArgument,
    as_json: JsonOption = False,
    max_positions: Annotated[
        str | None, typer.Option(metavar="N", help="Give up past this many, up to symmetry.")
    ] = None,
) -> None:
    """Count a game's positions and games, and its exact odds under random play."""
    typed = {"game": typed_game(game), "max_positions": max_positions}
    experiment = checked(Count, typed)
    tables = experiment.run(Shard("exact"), {})
    if as_json:
        print_json(count_answer(tables))
        return
    totals = {figure: int(number) for figure, number in tables["totals"].iter_rows()}
    print(f"{experiment.game}, counted exactly\n")
    print_rows(["figure", "count"], list(totals.items()), right=["count"])
    print()
    rows = [
        (o, int(n), p if len(p) <= 50 else "long: see --json", percentage(Fraction(p)))
        for o, n, p in tables["outcomes"].iter_rows()
    ]
    headings = ["outcome", "games", "chance under random play", "about"]
    print_rows(headings, rows, right=headings[1:])


def cats_game(
    turn: Annotated[int, typer.Argument(help="From 1 to 9; X has the odd ones.")],
    square: Annotated[int, typer.Argument(help="From 1 to 9, in reading order.")],
    as_json: JsonOption = False,
) -> None:
    """Show a drawn game of tic-tac-toe with this move."""
    turns, games = checked_cats_game(turn, square), count_cats_games(turn, square)
    if as_json:
        print_json({"turns": turns, "count": games})
        return
    print(f"One of exactly {games:,} drawn games with turn {turn} on square {square}:\n")
    marks = [("[{}{}]" if t == turn else " {}{} ").format("OX"[t % 2], t) for t in turns]
    for row in range(0, 9, 3):
        print("  " + " ".join(marks[row : row + 3]))
