"""`firstmove solve`."""

import signal
import sys
from typing import Annotated, Any

import typer

from firstmove.basics.errors import UserError
from firstmove.basics.fields import key_name
from firstmove.certificates.checker import Json, check
from firstmove.certificates.playing import Strategy
from firstmove.certificates.shipped import shipped_strategy
from firstmove.cli.drawing import drawn
from firstmove.cli.options import Format, GameArgument, JsonOption, checked, typed_game
from firstmove.cli.output import plain_text, print_data, print_json
from firstmove.games.animals import AnimalRules
from firstmove.games.base import EMPTY, GameOverError, Rules
from firstmove.games.outcomes import SEATS
from firstmove.kinds.base import Shard, Tables
from firstmove.kinds.solve import Solve
from firstmove.solvers.values import OPEN
from firstmove.tables.answers import certified_answer, finished_answer, solution_answer


def solve(
    game: GameArgument,
    as_json: JsonOption = False,
    start: Annotated[
        str | None, typer.Option(metavar="BOARD", help="A position, as in X.O/.X./...")
    ] = None,
    moves: Annotated[
        str | None, typer.Option(metavar="M,M", help="Moves already made, as in 5,2.")
    ] = None,
    search_openings: Annotated[
        bool, typer.Option("--search-openings", help="Value every move on a large board too.")
    ] = False,
    max_nodes: Annotated[
        str | None, typer.Option(metavar="N", help="Past this, the answer is open.")
    ] = None,
    max_memory_mb: Annotated[
        str | None, typer.Option(metavar="N", help="The most that the solver's tables may take.")
    ] = None,
    board: Annotated[
        str | None, typer.Option(metavar="SIZE", help="Another board, as in 6x6.")
    ] = None,
) -> None:
    """Say who wins with best play, how soon, and how."""
    typed = {"game": _varied(typed_game(game), start=start, moves=moves, board=board)}
    typed |= {"max_nodes": max_nodes, "max_memory_mb": max_memory_mb}
    try:
        experiment = checked(Solve, typed | {"search_openings": search_openings})
    except UserError as fault:
        if not isinstance(over := fault.__cause__, GameOverError):
            raise
        print_json(finished_answer(over.outcome)) if as_json else print(f"T{str(over)[1:]}")
        return
    if not experiment.wants_a_search and (certificate := shipped_strategy(experiment.game)):
        _report_certificate(experiment, certificate, as_json)
        return
    if sys.stderr.isatty() and experiment.game.is_vast:
        print(f"Searching up to {experiment.budget:,} nodes...", file=sys.stderr)
    # Python would hold Ctrl-C back until a kernel returns, and there is nothing to tidy up.
    before = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        tables = experiment.run(Shard("exact"), {})
    finally:
        signal.signal(signal.SIGINT, before)
    if as_json:
        print_json(solution_answer(tables))
    else:
        _print_for_people(experiment.game, tables)


def _report_certificate(experiment: Solve, certificate: Json, as_json: bool) -> None:
    from firstmove.tables.solutions import CertifiedAnswer

    rules, claim = experiment.game, certificate["claim"]
    if sys.stderr.isatty():
        print("Checking the stored strategy against every reply...", file=sys.stderr)
    if as_json:
        print_json(certified_answer(experiment, certificate))
        return
    check(certificate)
    answer = CertifiedAnswer(rules, claim["winner"], claim["moves"])
    strategy = Strategy(certificate)
    opening, _ = strategy.answer(strategy.start, None)
    print(plain_text(f"{rules}: {answer.verdict}.\n{answer.how_known.capitalize()}."))
    print(f"\nIt opens at {rules.move_names()[opening]}:\n")
    print(_board(rules, rules.marks_after([opening])))


def _varied(game: Any, **options: str | None) -> Any:
    if not (given := {key: value for key, value in options.items() if value is not None}):
        return game
    typed = game if isinstance(game, dict) else {"variant": game}
    for key, own in typed.items():
        if key_name(key) == "moves" and "moves" in given and own:
            earlier = " ".join(map(str, own)) if isinstance(own, list) else own
            given["moves"] = f"{earlier} {given['moves']}"
    return {key: value for key, value in typed.items() if key_name(key) not in given} | given


def _print_for_people(rules: Rules, tables: Tables) -> None:
    from firstmove.tables import solutions  # SciPy is slow to import

    answer = solutions.Answer(rules, tables)
    print(plain_text(f"{rules}: {answer.verdict}.\n{answer.how_known.capitalize()}."))
    if answer.value.outcome == OPEN and rules.is_provable:
        print("`firstmove prove` looks much further for a win.")
    if isinstance(rules, AnimalRules):
        print("For other boards, use --board, or `firstmove animal`.")
    seat, marks = SEATS[rules.seat_to_move], rules.marks_after()
    if set(marks) != {EMPTY}:
        print(f"\nThe position, with {seat} to move:\n\n{_board(rules, marks)}")
    if answer.line_sentence:
        print(plain_text(f"\n{answer.line_sentence}"))
    if line := answer.line:
        names = rules.move_names()
        final = rules.marks_after([names.index(move) for move in line])
        print(f"\n{_board(rules, final)}")
    if len(cells := answer.opening_cells()):
        texts = dict.fromkeys(rules.move_places().values(), EMPTY)
        texts |= {place: solutions.brief(value, seat) for place, value in cells.items()}
        print(f"\nEach move for {seat}: a Win, Draw or Loss, in so many plies, or ? if open.\n")
        print(drawn(texts), end="\n\n")
        print_data(answer.openings_table(), Format.table)


def _board(rules: Rules, marks: list[str]) -> str:
    """Cells with names of their own are drawn with them."""
    names = rules.cell_names()
    if rules.has_named_cells:
        marks = [f"{name} {mark}" for name, mark in zip(names, marks, strict=True)]
    return plain_text(drawn(dict(zip(rules.places(), marks, strict=True))))
