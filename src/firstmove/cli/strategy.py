"""The command `strategy`."""

import sys
import textwrap
from enum import StrEnum
from typing import Annotated

import polars as pl
import typer

from firstmove.basics.text import counted, plain_text
from firstmove.cli.arguments import MovesOption, StartOption, showing_progress, varied_game
from firstmove.findings.hidden.strategy import (
    aim_sentence,
    exploitable_warnings,
    notes_on,
    sentences_by_seat,
    sureness_sentence,
)
from firstmove.findings.strategy_rows import (
    MOST_ROWS,
    VALUE_MEANS,
    Conditions,
    Picked,
    StrategyRequest,
    pick,
    pick_situations,
    typed_conditions,
)
from firstmove.kinds.mixed_strategy import ListedSituations
from firstmove.kinds.solve import Solve
from firstmove.kinds.strategy import OR, ListedStrategy
from firstmove.present.terminal import WIDTH, Format, FormatOption, print_data, print_rows
from firstmove.study.options import GameArgument, JsonOption, checked

ROWS_FOR_A_PERSON = 30
MOST_FIELDS_SHOWN = 8  # past this, a person is shown the position in one column


class TypedAim(StrEnum):
    """What `--for` takes."""

    margin = "margin"
    share = "share"


def strategy(
    game: GameArgument,
    form: FormatOption = Format.table,
    as_json: JsonOption = False,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=VALUE", help="Only such rows, as in seat=0 or total=15..25."),
    ] = None,
    limit: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help=f"The most rows: {ROWS_FOR_A_PERSON} in a table, and otherwise {MOST_ROWS:,}.",
        ),
    ] = None,
    start: StartOption = None,
    moves: MovesOption = None,
    max_positions: Annotated[
        str | None, typer.Option(metavar="N", help="Give up past this many.")
    ] = None,
    plays_for: Annotated[
        TypedAim | None,
        typer.Option(
            "--for",
            case_sensitive=False,
            help="In a game with a view: play for the mean margin, which is usual, or to win.",
        ),
    ] = None,
) -> None:
    """Give the best moves in every position, and what each position is worth."""
    form = Format.json if as_json else form
    conditions = typed_conditions(where or [])
    typed = {"limit": limit, "max_positions": max_positions}
    request = checked(StrategyRequest, typed | {"plays_for": plays_for and plays_for.value})
    experiment = checked(Solve, {"game": varied_game(game, start=start, moves=moves)})
    request.check_suits(experiment.game)
    if experiment.game.has_views:
        _print_situations(experiment, request, conditions, form)
        return
    usual_limit = ROWS_FOR_A_PERSON if form == Format.table else MOST_ROWS
    with showing_progress(experiment):
        found = ListedStrategy(experiment.game, request.max_positions)
        picked = pick(found, conditions, request.limit or usual_limit)
        table = found.table(picked.rows, whole_fractions=form == Format.json)
    if form != Format.json:
        table = table.with_columns(pl.col("best").list.join(OR))
    if form == Format.table:
        _print_for_a_person(found, picked, table)
        return
    print_data(table, form)
    if picked.is_cut:
        print(f"{picked.cut_sentence} For more, raise --limit.", file=sys.stderr)


def _print_for_a_person(found: ListedStrategy, picked: Picked, table: pl.DataFrame) -> None:
    """Print the fields that ever change, then the best moves and the value, and what those mean."""
    changing = [column.name for column in found.fields if column.n_unique() > 1]
    _say(f"{found.rules}: best play in {counted(len(found), 'positions')} where a seat is to move.")
    if table.is_empty():
        _say("None of them meets the conditions of --where.")
        return
    shown = changing if 0 < len(changing) <= MOST_FIELDS_SHOWN else ["position"]
    if found.rules.seats > 1 and "seat" not in shown:
        shown = [*shown, "seat"]
    columns = [table[name] for name in (*shown, "best", "value")]
    if table["value"].str.contains("/").any():
        columns.append(table["value_number"])
    headings = [plain_text(column.name) for column in columns]
    numeric = [column.name for column in columns if column.dtype.is_numeric()]
    texts = [[_as_shown(value) for value in column] for column in columns]
    print()
    print_rows(headings, list(zip(*texts, strict=True)), right=[*numeric, "value"])
    print()
    _say(f"The value is {VALUE_MEANS[found.value_is]}.")
    if table["value"].str.contains(".", literal=True).any():
        _say("A decimal value is right to its last place but one.")
    if picked.is_cut:
        _say(
            f"{picked.cut_sentence} For more, give --limit N, or --format csv for them all. "
            "To choose some, give --where FIELD=VALUE."
        )


def _print_situations(
    experiment: Solve, request: StrategyRequest, conditions: Conditions, form: Format
) -> None:
    """Print the strategy of a game with a view."""
    limit = request.limit or (ROWS_FOR_A_PERSON if form == Format.table else MOST_ROWS)
    with showing_progress(experiment):
        found, picked = pick_situations(experiment.game, request, conditions, limit)
    if form == Format.table:
        _read_out(found, picked, is_filtered=bool(conditions))
        return
    print_data(found.table(found.in_reading_order(picked.rows), as_text=form != Format.json), form)
    for warning in exploitable_warnings(found.facts):
        print(warning, file=sys.stderr)
    if picked.is_cut:
        print(f"{picked.cut_sentence} For more, raise --limit.", file=sys.stderr)


def _read_out(found: ListedSituations, picked: Picked, *, is_filtered: bool) -> None:
    """Print a sentence for each situation, under its seat. Forced moves are told only if asked."""
    facts = found.facts
    aim = aim_sentence(facts, f"This strategy for {found.rules}")
    _say(f"{aim} {sureness_sentence(facts)}")
    if not picked.matching:
        _say("No situation meets the conditions of --where.")
        return
    notes = []
    forced = facts.situations - facts.with_a_choice
    if forced and facts.with_a_choice and not is_filtered:
        with_a_choice = picked.rows[found.has_a_choice[picked.rows]]
        picked = picked._replace(rows=with_a_choice, matching=facts.with_a_choice)
        notes.append(f"Left out: {counted(forced, 'situations')} with only one legal move.")
    rows = found.stored_rows(found.in_reading_order(picked.rows))
    for heading, sentences in sentences_by_seat(rows).items():
        print(f"\n{heading}" if found.rules.seats > 1 else "")
        for sentence in sentences:
            _say(sentence, indent="  ")
    if picked.is_cut:
        notes.append(
            f"{picked.cut_sentence} For more, give --limit N. To choose some, give --where "
            "FIELD=VALUE."
        )
    print()
    _say(" ".join(notes_on(facts, rows)))
    print()
    _say(" ".join([*notes, "For values, and how often each situation arises, give --format csv."]))


def _as_shown(value: object) -> object:
    """A field reads as it would be typed, so True is not 1, and 1000 has no comma."""
    return str(value) if isinstance(value, int) else value


def _say(sentence: str, indent: str = "") -> None:
    wrapper = textwrap.TextWrapper(WIDTH, indent, indent + indent, break_on_hyphens=False)
    print(wrapper.fill(plain_text(sentence)))
