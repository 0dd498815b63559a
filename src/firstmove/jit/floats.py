"""Python's `math.fsum` and `round` for kernels, to the last bit."""

import numpy as np

from firstmove.jit.compile import Array, inline

SPLITTER = 2.0**27 + 1  # parts a float into two halves of its bits (Dekker, 1971)
WHOLE_FROM = 2.0**53  # floats so large are further apart than whole numbers


@inline
def _added(left: float, right: float) -> tuple[float, float]:
    """The sum of two floats, and what its rounding has lost."""
    total = left + right
    from_right = total - left
    return total, (left - (total - from_right)) + (right - from_right)


@inline
def exact_sum(terms: Array, count: int) -> float:
    """The sum of the first `count` terms, rounded only once. It overwrites them.

    The sum so far is held as parts whose bits do not overlap, least first (Shewchuk, 1997).
    """
    parts = 0
    for index in range(count):
        carried = terms[index]
        kept = 0
        for part in range(parts):
            carried, lost = _added(carried, terms[part])
            if lost:
                terms[kept] = lost
                kept += 1
        terms[kept] = carried
        parts = kept + 1
    total = lost = 0.0
    while parts and not lost:
        parts -= 1
        total, lost = _added(total, terms[parts])
    # What looked like a tie between two floats is none, if the lesser parts lean the same way.
    if parts and (lost > 0) == (terms[parts - 1] > 0):
        further = total + 2 * lost
        if further - total == 2 * lost:
            return further
    return total


@inline
def rounded(number: float, scale: float) -> float:
    """A number to so many decimal places, where `scale` is ten to that power, up to 10**11."""
    scaled = number * scale
    if abs(scaled) >= WHOLE_FROM:
        return number
    nearest: float = np.rint(scaled)
    if abs(scaled - nearest) == 0.5:  # the product's own rounding may have made this tie
        spread = number * SPLITTER
        high = spread - (spread - number)
        lost = (high * scale - scaled) + (number - high) * scale
        if lost:
            nearest = scaled + (0.5 if lost > 0 else -0.5)
    return nearest / scale
