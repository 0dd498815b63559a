"""The answer for a game with a `view`: solved once for each aim, and then kept in the cache."""

import json
from fractions import Fraction
from functools import lru_cache

import numpy as np

from firstmove.basics.errors import UserError
from firstmove.basics.long_fractions import long_text, read_fraction
from firstmove.basics.sources import source_digest
from firstmove.games.base import Rules
from firstmove.games.own.referee import Referee
from firstmove.hidden.mixed import (
    Equilibrium,
    MixedStrategy,
    Payoffs,
    PlaysFor,
    payoffs_in,
)
from firstmove.hidden.tree import MOST_NODES, tree_of
from firstmove.jit.compile import Array


def equilibrium_of(rules: Rules, plays_for: PlaysFor, most: int = MOST_NODES) -> Equilibrium:
    """Solve a game, or recall its answer. It raises what `tree_of` does."""
    referee = rules.referee()
    if referee.seats > 2:
        raise UserError(
            f"{rules} has a view and {referee.seats} seats. It can be played, but only a game "
            "for one or two can be solved."
        )
    return _equilibrium(rules, referee, plays_for, most)


@lru_cache(maxsize=8)
def _equilibrium(rules: Rules, referee: Referee, plays_for: PlaysFor, most: int) -> Equilibrium:
    """The referee is in the cache's key, since the same rules may be read again after an edit."""
    tree = tree_of(rules, most)
    payoffs = payoffs_in(tree, plays_for)
    line = _line_through(payoffs_in(tree, "margin"), payoffs) if plays_for == "share" else None
    if line:
        slope, offset = line
        found = _equilibrium(rules, referee, "margin", most)
        return found._replace(low=slope * found.low + offset, high=slope * found.high + offset)

    def solve() -> dict[str, Array]:
        from firstmove.hidden.methods import solve_tree  # SciPy is slow to import

        return _packed(solve_tree(tree, payoffs))

    name = f"equilibrium-{plays_for}-{source_digest(__name__)}"
    return _unpacked(rules.kept(name, solve))


def _line_through(margins: Payoffs, shares: Payoffs) -> tuple[Fraction, Fraction] | None:
    """The slope and offset that turn every margin into its share, if they are the same game."""
    points = np.unique(np.column_stack([margins.by_ending, shares.by_ending]), axis=0).tolist()
    (least, least_share), (most, most_share) = points[0], points[-1]
    slope = Fraction(most_share - least_share, max(most - least, 1))
    offset = least_share - slope * least
    if any(slope * margin + offset != share for margin, share in points):
        return None
    return slope / shares.out_of, offset / shares.out_of


def _packed(found: Equilibrium) -> dict[str, Array]:
    """An answer as arrays of plain numbers, which is all that the cache holds."""
    weights = found.strategy.weights
    is_large = weights.dtype == object
    facts = {
        "low": long_text(found.low),
        "high": long_text(found.high),
        "method": found.method,
        "iterations": int(found.iterations),
        "large_weights": [hex(weight) for weight in weights] if is_large else [],
    }
    arrays = {"facts": np.frombuffer(json.dumps(facts).encode(), np.uint8)}
    return arrays if is_large else arrays | {"weights": weights}


def _unpacked(arrays: dict[str, Array]) -> Equilibrium:
    facts = json.loads(arrays["facts"].tobytes())
    large_weights = np.array([int(weight, 16) for weight in facts["large_weights"]], object)
    return Equilibrium(
        strategy=MixedStrategy(arrays.get("weights", large_weights)),
        low=read_fraction(facts["low"]),
        high=read_fraction(facts["high"]),
        method=facts["method"],
        iterations=facts["iterations"],
    )
