"""Reads a grade in a game with a view from its stored tables, and gives it to programs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from firstmove.basics.long_fractions import long_text, read_fraction, read_long
from firstmove.findings.grade.report import StoredGrade
from firstmove.hidden.exploiting import BASES, Valuation
from firstmove.kinds.hidden_grading import LINES_APART, figure_cells

Mix = dict[str, Fraction | Decimal]  # by the move's name. Only a Fraction is exact


class ListedLeak(NamedTuple):
    """A row of `leaks` or of `exploits`."""

    seat: str
    view: str
    earlier: list[str]
    usual: Mix
    better: Mix
    gain: float


@dataclass(frozen=True, eq=False)
class HiddenGrade(StoredGrade):
    """One player's grade in a game with a view."""

    @property
    def measure(self) -> str:
        """What every figure is counted in: margin, share or score."""
        return str(self.tables["graded_seats"]["measure"][0])

    @property
    def samples(self) -> int:
        """How often the player was sampled in a situation, or 0 if it never had to be."""
        return int(self.tables["graded_seats"]["samples_each"][0])

    @property
    def sums_to_zero(self) -> bool:
        return bool(self.tables["graded_seats"]["sums_to_zero"][0])

    @property
    def is_complete(self) -> bool:
        """Whether no leak that was passed over can be larger than those that are listed."""
        return all(self.tables["graded_seats"]["is_complete"])

    @cached_property
    def figures(self) -> dict[str, dict[str, Valuation]]:
        """Its figures by name, and then by seat."""
        figures: dict[str, dict[str, Valuation]] = {}
        for seat, name, basis, *numbers in self.tables["exploitation"].rows():
            value, low, high = map(read_fraction, numbers)
            figures.setdefault(name, {})[seat] = Valuation(value, low, high, basis)
        return figures

    def mean(self, name: str) -> Valuation:
        """Gives a figure's mean over the seats that the player takes."""
        figures = list(self.figures[name].values())
        count = Fraction(len(figures))
        return Valuation(
            value=sum(figure.value for figure in figures) / count,
            low=sum(figure.low for figure in figures) / count,
            high=sum(figure.high for figure in figures) / count,
            basis=max((figure.basis for figure in figures), key=BASES.index),
        )

    def listed(self, table: str) -> list[ListedLeak]:
        """Gives the rows of `leaks` or `exploits` for all seats together, the largest first."""
        leaks = [_read_leak(row) for row in self.tables[table].iter_rows(named=True)]
        return sorted(leaks, key=lambda leak: -leak.gain)


def _read_leak(row: Mapping[str, Any]) -> ListedLeak:
    def mix_in(column: str) -> Mix:
        chances = map(read_long, row[column].split(LINES_APART))
        return dict(zip(row["moves"].split(LINES_APART), chances, strict=True))

    return ListedLeak(
        seat=row["seat"],
        view=row["view"],
        earlier=row["earlier"].split(LINES_APART) if row["earlier"] else [],
        usual=mix_in("chances"),
        better=mix_in("better"),
        gain=float(row["gain"]),
    )


def safest_settings(grades: Sequence[HiddenGrade]) -> list[HiddenGrade]:
    """Gives each setting that may give away least, or none unless all are graded alike."""
    if len({(one.grade.game, one.grade.seat, one.measure) for one in grades}) > 1:
        return []
    ceiling = min(one.mean("gives_away").high for one in grades)
    return [one for one in grades if one.mean("gives_away").low <= ceiling]


def hidden_grade_answer(grades: Sequence[HiddenGrade]) -> Any:
    """Gives one grade's fields; or for a sweep, a list of them, each with its setting."""
    if not grades[0].swept:
        return _grade_json(grades[0])
    best = safest_settings(grades)
    return [
        {"setting": dict(one.swept), "is_best": one in best if best else None} | _grade_json(one)
        for one in grades
    ]


def _grade_json(one: HiddenGrade) -> dict[str, Any]:
    answer: dict[str, Any] = {
        "game": str(one.grade.game),
        "bot": str(one.grade.bot),
        "measure": one.measure,
        "samples": one.samples or None,
        "exploitability": _figure_json(one.mean("gives_away")),
    }
    for name, by_seat in one.figures.items():
        owner = answer.setdefault("against", {}) if name.startswith("against_") else answer
        owner[name.removeprefix("against_")] = {
            seat: _figure_json(figure) for seat, figure in by_seat.items()
        }
    answer["leaks"] = [_leak_json(leak, "plays", "better") for leak in one.listed("leaks")]
    answer["leaks_are_complete"] = one.is_complete
    if one.seats == 2:
        exploits = one.listed("exploits")
        answer["exploits"] = [_leak_json(leak, "perfect", "response") for leak in exploits]
    return answer


def _figure_json(figure: Valuation) -> dict[str, str]:
    return dict(zip(("basis", "value", "low", "high"), figure_cells(figure), strict=True))


def _leak_json(leak: ListedLeak, usual_key: str, better_key: str) -> dict[str, Any]:
    def mix_json(mix: Mix) -> dict[str, str]:
        return {move: long_text(chance) for move, chance in mix.items() if chance}

    return {
        "seat": leak.seat,
        "view": leak.view,
        "earlier": leak.earlier,
        usual_key: mix_json(leak.usual),
        better_key: mix_json(leak.better),
        "gain": leak.gain,
    }
