"""Works out exactly how often a bot makes each move, by following every branch of its draws.

The bot is run once for each way in which its draws can fall. `rng.random()` gives it a number that
is not yet settled: comparing that with 1/3 is a branch, with the chances 1/3 and 2/3.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from numbers import Rational, Real
from random import Random
from typing import Any, NoReturn

from firstmove.games.own.code import CodeError

MOST_BRANCHES = 6_000  # for one choice of a move, which is enough to shuffle seven things
MOST_DRAWS = 200  # along one branch
# A float that is this near to a fraction with so small a denominator stands for that fraction.
PLAIN_DENOMINATOR = 10**6
NEARNESS = Fraction(1, 2**50)

Script = tuple[int, ...]  # which way each draw falls, as far as that is settled


class _CannotFollow(BaseException):
    """Ends a run whose draws cannot be followed. A bot's `except Exception` lets it through."""


def exact_chances(choose: Callable[[Random], int]) -> dict[int, Fraction] | None:
    """Gives the chance of each answer that `choose` can give, or None if that cannot be known."""
    chances: dict[int, Fraction] = defaultdict(Fraction)
    rng = _BranchingRandom()
    while rng.waiting:
        rng.begin(rng.waiting.pop())
        try:
            answer = choose(rng)
        except _CannotFollow:
            return None
        except CodeError:
            if rng.is_lost or rng.gave_a_number:  # the bot may work well with a real float
                return None
            raise
        if rng.is_lost:
            return None
        chances[answer] += rng.chance
    # A bot with a state may draw otherwise when it is run again, so that branches go missing.
    return dict(chances) if sum(chances.values()) == 1 else None


class _BranchingRandom(Random):
    """A generator that follows a script, and notes the branches that it passes by afterwards.

    All of Python's other methods, such as `choices` and `shuffle`, draw through these.
    """

    def __init__(self) -> None:
        self.gauss_next = None
        self.waiting: list[Script] = [()]
        self.is_lost = False
        self._branches = 1
        self.begin(())

    def begin(self, script: Script) -> None:
        self.chance = Fraction(1)
        self.gave_a_number = False
        self._script = script
        self._taken: Script = ()

    def give_up(self, *_: Any, **__: Any) -> NoReturn:
        self.is_lost = True
        raise _CannotFollow

    seed = getstate = setstate = give_up

    def _way_among(self, ways: int) -> int:
        if len(self._taken) < len(self._script):
            way = self._script[len(self._taken)]
        else:
            way = 0
            self._branches += ways - 1
            if self._branches > MOST_BRANCHES or len(self._taken) >= MOST_DRAWS:
                self.give_up()
            self.waiting += [(*self._taken, other) for other in range(1, ways)]
        if way >= ways:
            self.give_up()
        self._taken += (way,)
        return way

    def happens(self, chance: Fraction) -> bool:
        """Branches on an event that may or may not happen."""
        has_happened = self._way_among(2) == 0
        self.chance *= chance if has_happened else 1 - chance
        return has_happened

    def _randbelow(self, ways: int) -> int:
        way = self._way_among(ways)
        self.chance /= ways
        return way

    def getrandbits(self, k: int, /) -> int:
        return self._randbelow(1 << k)

    def random(self) -> Any:
        self.gave_a_number = True
        return _Unsettled(_Draw(self), Fraction(1), Fraction(0))


@dataclass
class _Draw:
    """One call of `random`, which is so far known only to lie evenly between two bounds."""

    rng: _BranchingRandom
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(1)

    def is_below(self, mark: Fraction) -> bool:
        if not self.low < mark < self.high:
            return mark >= self.high
        if self.rng.happens((mark - self.low) / (self.high - self.low)):
            self.high = mark
            return True
        self.low = mark
        return False


class _Unsettled:
    """A draw times `scale`, plus `shift`. It acts as a float, as far as that can be followed."""

    __array_ufunc__ = None  # so that NumPy's numbers leave their arithmetic with it to us

    def __init__(self, draw: _Draw, scale: Fraction, shift: Fraction) -> None:
        self._draw = draw
        self._scale = scale
        self._shift = shift

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """It passes `isinstance`, so that a bot takes the path that it would with a real draw."""
        return float

    def _give_up(self, *_: Any) -> NoReturn:
        self._draw.rng.give_up()

    __float__ = __bool__ = __eq__ = __hash__ = __repr__ = __format__ = __getattr__ = _give_up
    __abs__ = __pow__ = __rpow__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _give_up
    __rtruediv__ = __rfloordiv__ = __reduce_ex__ = _give_up

    def _exactly(self, number: Any) -> Fraction:
        if not isinstance(number, Real) or not math.isfinite(number):
            self._give_up()
        return _as_meant(number)

    def __add__(self, other: Any) -> "_Unsettled":
        return _Unsettled(self._draw, self._scale, self._shift + self._exactly(other))

    def __mul__(self, other: Any) -> Any:
        factor = self._exactly(other)
        return _Unsettled(self._draw, self._scale * factor, self._shift * factor) if factor else 0.0

    __radd__ = __add__
    __rmul__ = __mul__

    def __pos__(self) -> "_Unsettled":
        return self

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> "_Unsettled":
        return self + -self._exactly(other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / self._exactly(other))

    def __floordiv__(self, other: Any) -> float:
        return float(math.floor(self / other))

    def __lt__(self, other: Any) -> bool:
        is_below = self._draw.is_below((self._exactly(other) - self._shift) / self._scale)
        return is_below if self._scale > 0 else not is_below

    def __gt__(self, other: Any) -> bool:
        return not self < other

    # It has no chance of being equal to any one number.
    __le__ = __lt__
    __ge__ = __gt__

    def __floor__(self) -> int:
        ends = [self._shift, self._shift + self._scale]
        low, high = math.floor(min(ends)), math.ceil(max(ends))
        if high - low > MOST_BRANCHES:
            self._give_up()
        while high - low > 1:
            middle = (low + high) // 2
            if self < middle:
                high = middle
            else:
                low = middle
        return low

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __int__(self) -> int:
        return math.ceil(self) if self < 0 else math.floor(self)

    __trunc__ = __int__

    def __round__(self, places: int | None = None) -> int:
        if places is not None:
            self._give_up()
        return math.floor(self + Fraction(1, 2))


def _as_meant(number: Any) -> Fraction:
    """Reads 1/3 and 0.1 as those fractions, and not as the floats that are nearest to them."""
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    exact = Fraction(float(number))
    plain = exact.limit_denominator(PLAIN_DENOMINATOR)
    return plain if abs(plain - exact) <= NEARNESS * abs(exact) else exact


def whole_weights(chances: Sequence[Fraction]) -> list[int]:
    """Gives whole numbers that are in proportion to these chances."""
    common = math.lcm(*(chance.denominator for chance in chances))
    return [int(chance * common) for chance in chances]
