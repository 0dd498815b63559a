"""Reads the figures of a bot's grade from its stored tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self

import polars as pl

from firstmove.basics.long_fractions import read_long
from firstmove.kinds.grade import Grade
from firstmove.kinds.grading import BOT, PERFECT, added_up
from firstmove.kinds.prospects import PROSPECT_TABLES, mean_lead, prospects_in
from firstmove.solvers.chains.prospects import Prospects
from firstmove.solvers.values import Number
from firstmove.study.experiment import Tables
from firstmove.study.results import Run


class Standing(NamedTuple):
    """How a player does in one seat, against one opponent in every other."""

    player: str
    seat: str
    against: str | None
    value: Number  # its share; or alone, its mean score
    tables: Tables  # those of its line-up's prospects
    prospects: Prospects

    @property
    def lead(self) -> Number:
        """Its mean score less its opponent's, in a game for two."""
        lead = mean_lead(self.prospects)
        return lead if self.seat == "first" else -lead

    @property
    def length_name(self) -> str:
        """The length that best play makes least, in a game for one."""
        return "cost" if "cost" in self.prospects.lengths else "plies"

    @property
    def length(self) -> Number | None:
        return self.prospects.lengths[self.length_name]


@dataclass(frozen=True, eq=False)
class StoredGrade:
    """A grade and its tables. In a sweep, `swept` and `label` tell it from the others."""

    grade: Grade
    tables: Tables
    swept: Mapping[str, Any] = field(default_factory=dict)
    label: str = ""

    @classmethod
    def of(cls, run: Run[Grade]) -> Self:
        return cls(run.parameters, run.tables(), run.stored.swept, run.label)

    @property
    def seats(self) -> int:
        return self.grade.game.seats


@dataclass(frozen=True, eq=False)
class GradeReport(StoredGrade):
    """One bot's grade in one game."""

    @cached_property
    def standings(self) -> list[Standing]:
        found = []
        for player, seat, against, line_up, value in self.tables["values"].rows():
            tables = {
                name: table.filter(line_up=line_up).drop("line_up")
                for name, table in self.tables.items()
                if name in PROSPECT_TABLES
            }
            prospects = prospects_in(tables)
            assert prospects
            found.append(Standing(player, seat, against, read_long(value), tables, prospects))
        return found

    def by_seat(self, player: str, against: str | None) -> list[Standing]:
        """Gives a player's standing in each seat where it was set against this opponent."""
        return [one for one in self.standings if (one.player, one.against) == (player, against)]

    def mean_value(self, player: str, against: str | None) -> Number | None:
        """Gives a player's value if it is as likely to have each of those seats."""
        return mean_of([one.value for one in self.by_seat(player, against)])

    @property
    def alone(self) -> Standing:
        """The bot's standing in a game for one."""
        return self.by_seat(BOT, None)[0]

    @property
    def best_alone(self) -> Standing:
        return self.by_seat(PERFECT, None)[0]

    @property
    def has_best_play(self) -> bool:
        return any(one.player == PERFECT for one in self.standings)

    @property
    def has_points(self) -> bool:
        """Whether two seats play for points, so that a lead says more than a share does."""
        if self.seats != 2:
            return False
        endings = (scores for one in self.standings for scores in one.prospects.endings)
        return any(abs(first - second) > 1 for first, second in endings)

    def measure(self, seat: str) -> str:
        """Names what the sizes of a seat's mistakes are counted in."""
        return str(self.tables["choices"].filter(seat=seat)["measure"][0])

    def count(self, column: str) -> int:
        """Adds up a column of `choices` over the seats."""
        return int(self.tables["choices"][column].sum())

    def mistakes(self, ranking: str) -> pl.DataFrame:
        return self.tables["mistakes"].filter(ranking=ranking)


def mean_of(numbers: Sequence[Number]) -> Number | None:
    """Gives the mean of some numbers, or None if there are none."""
    if not numbers:
        return None
    return added_up([(Fraction(1, len(numbers)), number) for number in numbers])
