"""The commands that play games between players: `play` and `balance`."""

from typing import Annotated

import polars as pl
import typer

from firstmove.basics.text import counted, plain_text
from firstmove.cli.arguments import PlayersOption, SeedOption, showing_progress, typed_players
from firstmove.estimates.histograms import CUT_SHORT
from firstmove.findings.balance import (
    balance_answer,
    computed_reports,
    fairest_setting,
    report_findings,
)
from firstmove.games.base import Rules
from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.hidden.describing import view_in_words
from firstmove.kinds.match import Match
from firstmove.present.terminal import print_findings, print_json
from firstmove.study.direct import arms_of, one_game
from firstmove.study.document import parse
from firstmove.study.options import GameArgument, JsonOption, checked, typed_game
from firstmove.study.progress import searching
from firstmove.study.typed_sweep import game_sweep


def play(
    game: GameArgument,
    players: PlayersOption = None,
    seed: SeedOption = None,
    number: Annotated[int, typer.Option(help="Which game of that seed's, from 0.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Play one game of a match again, move by move."""
    typed = {"game": typed_game(game), "players": typed_players(players), "seed": seed}
    match = checked(Match, typed)
    with showing_progress(match):
        moves = match.one_game(one_game(number))
    if as_json:
        print_json(moves.to_dicts())
    else:
        _print_game(match.game, moves)


def _print_game(rules: Rules, moves: pl.DataFrame) -> None:
    """Print each move with the position that it leads to, and then the result."""
    referee = rules.referee()
    position = referee.start
    for ply, side, name, outcome, *figures in moves.rows():
        status = referee.status(position)
        move = next(move for move in status.moves if referee.name(position, move) == name)
        seeing = ""
        if rules.has_views and status.seat != CHANCE_SEAT:
            seeing = f" (with {view_in_words(referee, referee.view(position, status.seat))})"
        position = referee.play(position, move)
        print(plain_text(f"{ply}. {side}: {name}{seeing}\n{referee.show(position)}\n"))
        if outcome and rules.is_solitaire:
            print(_solitaire_result(outcome, ply, *figures))
        elif outcome:
            result = "A draw" if outcome == "draw" else f"{outcome.title()} wins"
            scores = referee.status(position).scores  # a game that was cut short has none
            print(f"{result}, {' to '.join(map(str, scores))}." if scores else f"{result}.")


def _solitaire_result(outcome: str, plies: int, score: int, cost: int | None = None) -> str:
    """Says how a game of one seat ended."""
    length = counted(plies, "plies") + ("" if cost is None else f", at a cost of {cost:,}")
    if outcome == CUT_SHORT:
        return f"Cut short by draw_after, with no score, after {length}."
    return f"The score is {score:,}, after {length}."


def balance(
    game: GameArgument,
    games: Annotated[str | None, typer.Option(metavar="N", help="For each level of skill.")] = None,
    players: Annotated[
        str | None, typer.Option(metavar="P,P", help="The levels, the weakest first.")
    ] = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="'RULE: [V, V]'", help="Values of a rule to compare."),
    ] = None,
    seed: SeedOption = None,
    precision: Annotated[
        str | None, typer.Option(metavar="SHARE", help="In place of --games, as in 0.01.")
    ] = None,
    cores: Annotated[int | None, typer.Option(min=1, help="By default, all.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Say how fair a game is, on one page."""
    typed = {
        "game": typed_game(game),
        "games": games,
        "players": typed_players(players),
        "seed": seed,
        "precision": parse(precision, "--precision").data if precision else precision,
        "sweep": game_sweep(sweep, ["game"]) if sweep else None,
    }
    given = {key: value for key, value in typed.items() if value is not None}
    with searching(None):
        reports = computed_reports(arms_of("balance", given), cores)
    if as_json:
        print_json(balance_answer(reports))
    elif len(reports) > 1:
        print_findings([fairest_setting(reports)])
    else:
        print_findings(report_findings(reports[0]))
