"""A figure knows how it is known: exactly, or as an estimate with a 95% interval."""

import copy
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from statistics import NormalDist
from typing import Any, Self

import polars as pl

LONGEST_DENOMINATOR = 10**12  # past this, a fraction is no help to a reader
CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def wilson(hits: Any, trials: Any) -> tuple[Any, Any]:
    """The Wilson interval of a share, for numbers or Polars expressions alike."""
    centre = (hits + Z * Z / 2) / (trials + Z * Z)
    reach = Z * (hits * (1 - hits / trials) + Z * Z / 4) ** 0.5 / (trials + Z * Z)
    return centre - reach, centre + reach


def trials_for(share: float, reach: float) -> int:
    """The fewest that bring a share's Wilson interval within `reach` of its middle."""
    spread, limit = share * (1 - share), reach * reach
    root = math.sqrt((spread - 2 * limit) ** 2 + limit * (1 - 4 * limit))
    return math.ceil(Z * Z * (spread - 2 * limit + root) / (2 * limit))


def share_columns(hits: pl.Expr, trials: pl.Expr) -> dict[str, pl.Expr]:
    """`share`, `low` and `high`; null where there were no trials."""
    trials = pl.when(trials > 0).then(trials)
    low, high = wilson(hits, trials)
    return {
        "share": hits / trials,
        "low": pl.when(hits > 0).then(low).otherwise(0 * trials),
        "high": pl.when(hits < trials).then(high).otherwise(trials / trials),
    }


def _places(width: float, least: int) -> int:
    """Decimal places enough to show an interval of this width."""
    return max(least, math.ceil(-math.log10(width / 3))) if width > 0 else least


def rounds_to_an_end(share: Fraction | float, places: int) -> bool:
    """Whether, to so many decimal places, a share would pass for 0 or 1 and is neither."""
    return 0 < share < 1 and float(f"{float(share):.{places}f}") in (0, 1)


def percentage(share: Fraction | float, places: int = 2) -> str:
    """Never 0% or 100% for what is only close to them."""
    if not rounds_to_an_end(share, places + 2):
        return f"{float(share):.{places}%}"
    unit = 10 ** -(places + 2)
    return f"under {unit:.{places}%}" if share < 0.5 else f"over {1 - unit:.{places}%}"


@dataclass(frozen=True)
class Exact:
    value: Fraction | int | str
    why: str = field(default="", compare=False)  # to say if a source differs

    def __str__(self) -> str:
        return self.text(places=2)

    def texts(self) -> tuple[str, str]:
        """A share as a percentage, and as a fraction if that is short enough to read."""
        if not isinstance(share := self.value, Fraction):
            return str(self), "exact"
        return percentage(share), str(share) if self._is_short else "exact"

    def briefly(self) -> str:
        """A share as a fraction, or as a percentage if that is too long to read."""
        return str(self.value) if self._is_short else percentage(Fraction(self.value))

    @property
    def _is_short(self) -> bool:
        return 1 < Fraction(self.value).denominator <= LONGEST_DENOMINATOR

    def text(self, places: int) -> str:
        if isinstance(self.value, Fraction):
            if self.value.denominator > LONGEST_DENOMINATOR:
                return f"{percentage(self.value)} (from an exact fraction)"
            return f"{self.value} ({percentage(self.value, places)})"
        return f"{self.value:,}" if isinstance(self.value, int) else self.value


class Proved(Exact):
    """Known from a search, and not from a list of every case."""


class Bounded(Exact):
    """A chance that is proved to lie within 1e-9 of this."""

    def texts(self) -> tuple[str, str]:
        return percentage(Fraction(self.value), 6), "to within 1e-9"

    def text(self, places: int) -> str:
        return self.texts()[0]


def known_chance(text: str) -> Exact:
    """From a stored fraction, or a decimal."""
    return (Bounded if "." in text else Exact)(Fraction(text))


class Points(Exact):
    """A number that is no share, from a stored fraction or decimal."""

    def __init__(self, text: str) -> None:
        super().__init__(Fraction(text), "to within 1e-9" if "." in text else "exact")

    def texts(self) -> tuple[str, str]:
        value = Fraction(self.value)
        if value.denominator == 1:
            return str(value), self.why
        return f"{float(value):.4f}", str(
            value
        ) if self._is_short and self.why == "exact" else self.why

    def text(self, places: int) -> str:
        return self.texts()[0] if self.texts()[1] == "exact" else "{} ({})".format(*self.texts())


class Estimate(ABC):
    value: float
    interval: tuple[float, float]
    variance_of_value: float

    @abstractmethod
    def texts(self) -> tuple[str, str]:
        """The value and its interval, each to the same decimal places."""

    def __str__(self) -> str:
        return "{} ({})".format(*self.texts())


class Share(Estimate):
    def __init__(self, hits: int, trials: int) -> None:
        self.hits, self.trials, self.value = hits, trials, hits / trials
        low, high = wilson(hits, trials)
        self.interval = low if hits else 0.0, high if hits < trials else 1.0
        self.variance_of_value = ((high - low) / (2 * Z)) ** 2

    def texts(self) -> tuple[str, str]:
        low, high = (100 * end for end in self.interval)
        places = _places(high - low, 2)
        while any(rounds_to_an_end(it, places + 2) for it in (self.value, *self.interval)):
            places += 1
        return f"{self.value:.{places}%}", f"{low:.{places}f}–{high:.{places}f}%"


@lru_cache
def student(freedom: int, among: int) -> float:
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(freedom, 1 - (1 - CONFIDENCE) / (2 * among)))


class Mean(Estimate):
    """The mean of a whole number, such as a score, over some games.

    `among` widens the interval, so that this many of them all hold at once (Bonferroni).
    """

    def __init__(self, games: int, total: int, squares: int, among: int = 1) -> None:
        self.games, self.value = games, total / games
        # As if one more game were a point away: a few equal games don't make the mean certain.
        self.variance = (squares - total * total / games + 1) / max(games - 1, 1)
        self.variance_of_value = self.variance / games
        reach = student(max(games - 1, 1), among) * math.sqrt(self.variance_of_value)
        self.interval = self.value - reach, self.value + reach

    @classmethod
    def of(cls, histogram: Iterable[tuple[int, int]]) -> Self:
        """From (value, games) pairs."""
        rows = [(games, games * value, games * value * value) for value, games in histogram]
        return cls(*map(sum, zip(*rows, strict=True)))

    def scaled(self, factor: float) -> Self:
        """The mean of the number times a positive factor."""
        other = copy.copy(self)
        other.value = factor * self.value
        other.interval = factor * self.interval[0], factor * self.interval[1]
        other.variance = factor**2 * self.variance
        other.variance_of_value = factor**2 * self.variance_of_value
        return other

    def texts(self) -> tuple[str, str]:
        return decimals(self)


def decimals(mean: Estimate, sign: str = "") -> tuple[str, str]:
    low, high = mean.interval
    form, dash = f"{sign}.{_places(high - low, 2)}f", " to " if low < 0 or sign else "–"
    return f"{mean.value:{form}}", f"{low:{form}}{dash}{high:{form}}"


def figure_json(figure: Any) -> dict[str, Any] | None:
    """Its `value` and `basis`, with its `exact` fraction or its interval."""
    if figure is None:
        return None
    if isinstance(figure.value, float):
        low, high = figure.interval
        return {"value": figure.value, "basis": "estimated", "low": low, "high": high}
    return {"value": float(figure.value), "basis": "exact", "exact": str(figure.value)}
