"""What is known of a game with a `view`: bounds on what first gets, and the tree behind them."""

import math
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, Self

from firstmove.solvers.values import OPEN, SOLVED, Number

MOST_PLACES = 10  # any more would show one machine's rounding
MOST_UNITS = 160  # of its last decimal place, between the ends of a bound
EVEN_SHARE = Fraction(1, 2)


class ValueBounds(NamedTuple):
    """What first gets with best play. It is sure of `low`, and can be held to `high`.

    They are one fraction if the figure is exact, and otherwise decimals with the same places.
    """

    low: Number
    high: Number
    method: str  # linear program or regret; or with one seat, best response
    iterations: int

    @classmethod
    def around(cls, low: Fraction, high: Fraction, method: str, iterations: int) -> Self:
        """The bounds as they are told and stored. Unless they meet, they are rounded outwards."""
        if low == high:
            return cls(low, high, method, iterations)
        places = MOST_PLACES
        while places > 1 and (high - low) * 10**places > MOST_UNITS:
            places -= 1
        lowest = _decimal(math.floor(low * 10**places), places)
        highest = _decimal(math.ceil(high * 10**places), places)
        return cls(lowest, highest, method, iterations)

    @property
    def is_exact(self) -> bool:
        return self.low == self.high

    @property
    def places(self) -> int:
        """The decimal places of a figure that is not exact."""
        return len(f"{self.low:f}".partition(".")[2])

    @property
    def value(self) -> Number:
        """The figure itself, or else the decimal that is nearest to the middle."""
        if self.is_exact:
            return self.low
        middle = (Fraction(self.low) + Fraction(self.high)) / 2
        return _decimal(round(middle * 10**self.places), self.places)

    @property
    def within(self) -> float:
        """How far `value` may be out. A unit of the last place is added, to cover the float."""
        if self.is_exact:
            return 0.0
        value = Fraction(self.value)
        furthest = max(Fraction(self.high) - value, value - Fraction(self.low))
        return float(furthest + Fraction(1, 10**self.places))

    def side_favoured(self, even: Fraction | int) -> str | None:
        """The side that is proved to do better than even, if either is."""
        if Fraction(self.low) > even:
            return "first"
        return "second" if Fraction(self.high) < even else None


def _decimal(units: int, places: int) -> Decimal:
    """So many units of a decimal place. Arithmetic on a `Decimal` would round a long one."""
    return Decimal(f"{units}e-{places}")


class HiddenValue(NamedTuple):
    """All that is known of a game with a view. If it is open, it has neither margin nor share."""

    margin: ValueBounds | None = None  # when both play for it. With one seat, this is its score
    share: ValueBounds | None = None  # when both play for that. With one seat there is none
    situations: int = 0
    sums_to_zero: bool = False  # whether at every ending one side loses what the other gains
    is_one_strategy: bool = False  # whether the same strategies gave the margin and the share

    # If it is open:
    node_limit: int | None = None
    estimated_nodes: int | None = None  # if it was this estimate that passed the limit

    @property
    def figures(self) -> dict[str, ValueBounds]:
        """Those that it has, by the names that tables and JSON give them."""
        if not self.margin:
            return {}
        if not self.share:
            return {"score": self.margin}
        return {"margin": self.margin, "share": self.share}

    @property
    def is_exact(self) -> bool:
        return all(bounds.is_exact for bounds in self.figures.values())

    @property
    def within(self) -> float:
        """How far any of its figures may be out."""
        return max((bounds.within for bounds in self.figures.values()), default=0.0)

    @property
    def outcome(self) -> str:
        """The side that the share favours, or if it favours neither, the one the margin does."""
        if not self.margin:
            return OPEN
        if not self.share:
            return SOLVED
        return self.share.side_favoured(EVEN_SHARE) or self.margin.side_favoured(0) or "draw"

    @property
    def is_too_close_to_call(self) -> bool:
        """Whether `outcome` takes a figure for even that is only known to be nearly so."""
        if not self.margin or not self.share or self.share.side_favoured(EVEN_SHARE):
            return False
        is_margin_settled = self.margin.is_exact or self.margin.side_favoured(0)
        return not (self.share.is_exact and is_margin_settled)
