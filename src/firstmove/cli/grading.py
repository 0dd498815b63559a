"""The command `grade`."""

from typing import Annotated

import typer

from firstmove.findings.grade import grade_answer, grade_arms, graded, told
from firstmove.present.terminal import print_findings, print_json
from firstmove.study.document import parse
from firstmove.study.options import GameArgument, JsonOption, typed_game
from firstmove.study.progress import searching


def grade(
    game: GameArgument,
    bot: Annotated[
        str,
        typer.Argument(
            help="A .py file, or as in '{file: hold_at.py, hold: 25}'. In a game with a "
            "view, also a player such as random."
        ),
    ],
    as_json: JsonOption = False,
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="'NAME: A..B'", help="Values of a bot's setting to compare."),
    ] = None,
    seat: Annotated[str | None, typer.Option(help="The bot's seat. By default, each.")] = None,
    max_rows: Annotated[
        str | None, typer.Option(metavar="N", help="The most positions in a list, for each seat.")
    ] = None,
    max_positions: Annotated[
        str | None, typer.Option(metavar="N", help="Give up past this many.")
    ] = None,
    plays_for: Annotated[
        str | None,
        typer.Option("--for", metavar="margin|share", help="In a game with a view: what counts."),
    ] = None,
    samples: Annotated[
        str | None,
        typer.Option(metavar="N", help="In a game with a view: samples a situation, if need be."),
    ] = None,
    seed: Annotated[str | None, typer.Option(metavar="N", help="The seed of the samples.")] = None,
) -> None:
    """Say how good a bot is, how to beat it, and where it loses most."""
    typed = {
        "game": typed_game(game),
        "bot": parse(bot, "BOT").data or bot,
        "seat": seat,
        "max_rows": max_rows,
        "max_positions": max_positions,
        "plays_for": plays_for,
        "samples": samples,
        "sample_seed": seed,
    }
    given = {key: value for key, value in typed.items() if value is not None}
    with searching(None):
        reports = [graded(arm) for arm in grade_arms(given, sweep or None)]
    if as_json:
        print_json(grade_answer(reports))
    else:
        print_findings(told(reports))
