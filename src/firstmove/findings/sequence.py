"""What a sweep of `solve` shows: a row for each setting, and each figure as a sequence."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, cast

import polars as pl

from firstmove.basics.long_fractions import long_text
from firstmove.findings.answer import TERM_NAMES
from firstmove.findings.answers import answer_of
from firstmove.findings.solve_json import solve_json
from firstmove.games.outcomes import OUTCOMES
from firstmove.kinds.solve import Solve
from firstmove.known.answer import Known
from firstmove.present.tables import Sheet, sheet_of
from firstmove.solvers.values import OPEN, Number
from firstmove.study.direct import arms_of
from firstmove.study.labels import value_name
from firstmove.study.manifest import SWEPT_PREFIX, swept_path
from firstmove.study.sweep import Label
from firstmove.study.typed_sweep import TypedSweep, game_sweep

LONGEST_TERM = 10**40  # past this, a fraction's two parts are left to the JSON
NO_TERM = "–"
_HOW_IT_ENDS = {"first": "First wins", "second": "Second wins", "draw": "It is a draw"}
_WHO_IS_FAVOURED = {
    "first": "First is favoured",
    "second": "Second is favoured",
    "draw": "It is even",
}


class SolvedSetting(NamedTuple):
    """One arm of a sweep: its swept values by path, and what is known of its game."""

    swept: Mapping[str, Label]
    known: Known


def short_names(swept: Mapping[str, Label]) -> dict[str, Label]:
    """Swept values by their short names, such as n for game.n."""
    return {swept_path(path).removeprefix("game."): value for path, value in swept.items()}


def solved_settings(parameters: Mapping[str, Any], sweep: TypedSweep) -> list[SolvedSetting]:
    """Solve a game at each setting of a sweep, in which a name is the game's unless it is ours."""
    arms = arms_of("solve", {**parameters, "sweep": game_sweep(sweep, Solve.model_fields)})
    return [SolvedSetting(arm.swept, cast(Solve, arm.parameters).known()) for arm in arms]


def sequence_json(settings: Sequence[SolvedSetting]) -> list[dict[str, Any]]:
    """For each setting, its swept values and then its whole answer."""
    return with_swept_values(
        [setting.swept for setting in settings], [solve_json(setting.known) for setting in settings]
    )


def sequence_table(settings: Sequence[SolvedSetting]) -> pl.DataFrame:
    """The same for a spreadsheet: the main figures, with any fraction whole and as a number."""
    rows = with_swept_values(
        [setting.swept for setting in settings], [_columns(setting.known) for setting in settings]
    )
    table = pl.DataFrame(rows, infer_schema_length=None, strict=False)
    return table.select(column for column in table if column.null_count() < len(table))


def _columns(known: Known) -> dict[str, Any]:
    columns: dict[str, Any] = {"value": known.value.outcome, "plies": known.value.plies}
    answer = answer_of(known)
    for name, number in answer.terms().items():
        if name != "plies":
            columns[name] = None if number is None else long_text(number)
            columns[f"{name}_number"] = None if number is None else float(number)
    if known.hidden and not known.hidden.is_exact:
        columns["within"] = known.hidden.within
    return columns | {"basis": answer.basis}


def with_swept_values(
    settings: Sequence[Mapping[str, Label]], rows: Sequence[dict[str, Any]]
) -> list[dict[str, Any]]:
    """Each row after its swept values. As in stored tables, a name that is taken gets a prefix."""
    taken = {name for row in rows for name in row}
    labelled = []
    for setting, row in zip(settings, rows, strict=True):
        swept = short_names(setting).items()
        labels = {SWEPT_PREFIX + name if name in taken else name: value for name, value in swept}
        labelled.append(labels | row)
    return labelled


def sequence_sheet(settings: Sequence[SolvedSetting]) -> Sheet | None:
    """A row for each setting, for people."""
    rows = []
    for setting in settings:
        labels = {name: value_name(value) for name, value in short_names(setting.swept).items()}
        answer = answer_of(setting.known)
        rows.append({**labels, **answer.key_figures(), "How known": answer.basis})
    return sheet_of(rows)


def sequence_lines(settings: Sequence[SolvedSetting]) -> list[str]:
    """Lines to paste into the OEIS's search. There are none unless one parameter was swept."""
    if len(settings) < 2 or len(settings[0].swept) != 1:
        return []
    return [*_where_each_side_wins(settings), *_each_figure(settings)]


def _where_each_side_wins(settings: Sequence[SolvedSetting]) -> Iterator[str]:
    (name,) = short_names(settings[0].swept)
    if any(setting.known.rules.seats != 2 for setting in settings):
        return
    has_odds = any(setting.known.worth.chances or setting.known.hidden for setting in settings)
    phrases = (_WHO_IS_FAVOURED if has_odds else _HOW_IT_ENDS) | {OPEN: "It is open"}
    outcomes = [setting.known.value.outcome for setting in settings]
    labels = [value_name(short_names(setting.swept)[name]) for setting in settings]
    separator = "; " if any("," in label for label in labels) else ", "
    for outcome in (*OUTCOMES, OPEN):
        where = [label for label, own in zip(labels, outcomes, strict=True) if own == outcome]
        if where:
            yield f"{phrases[outcome]} at {name} = {separator.join(where)}"
    if not has_odds:
        terms = ({"first": "1", OPEN: "?"}.get(outcome, "0") for outcome in outcomes)
        yield f"First wins (1) or not (0): {', '.join(terms)}"


def _each_figure(settings: Sequence[SolvedSetting]) -> Iterator[str]:
    answers = [answer_of(setting.known) for setting in settings]
    all_terms = [answer.terms() for answer in answers]
    names = dict.fromkeys(name for terms in all_terms for name in terms)
    for name in names:
        numbers = [terms.get(name) for terms in all_terms]
        has_margins = any(answer.margin() or answer.known.margin for answer in answers)
        if (name == "margin" and not has_margins) or not any(numbers):
            continue
        yield from sequence_of(TERM_NAMES[name], numbers)


def sequence_of(name: str, numbers: Sequence[Number | None]) -> list[str]:
    """A line of terms, and if they are short fractions, their numerators and denominators."""
    return [f"{name}: {', '.join(map(_term_text, numbers))}", *_parts_of_fractions(numbers)]


def _term_text(number: Number | None) -> str:
    if number is None:
        return NO_TERM
    if isinstance(number, Fraction) and number.denominator > LONGEST_TERM:
        return f"{float(number):.10g}"
    return long_text(number)


def _parts_of_fractions(numbers: Sequence[Number | None]) -> Iterator[str]:
    """The OEIS holds a sequence of fractions as two of whole numbers."""
    fractions = [number for number in numbers if isinstance(number, Fraction)]
    largest = max((fraction.denominator for fraction in fractions), default=1)
    if len(fractions) == len(numbers) and 1 < largest <= LONGEST_TERM:
        yield f"  Numerators: {', '.join(str(fraction.numerator) for fraction in fractions)}"
        yield f"  Denominators: {', '.join(str(fraction.denominator) for fraction in fractions)}"
