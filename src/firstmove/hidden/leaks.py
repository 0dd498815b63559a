"""Finds the situations in which a strategy loses most, and those in which it is best exploited.

A game has many equilibria, so to differ from one of them is no mistake. A situation is a leak if
another mix there, with nothing else changed, would raise what the strategy is sure to get.
"""

from typing import NamedTuple

import numpy as np

from firstmove.games.outcomes import FIRST
from firstmove.hidden.exploiting import SeatValuer, choices_of
from firstmove.hidden.responses import following, responding
from firstmove.hidden.tree import NO_CHOICE, GameTree
from firstmove.jit.compile import Array, kernel

# The search for leaks works out one best response after another, as many as these allow.
MOST_RESPONSES = 1_500
LEAST_RESPONSES = 12
NODE_BUDGET = 300_000_000
NOISE = 1e-9  # of the largest payoff. A smaller gain is taken for rounding


class Leak(NamedTuple):
    """A situation in which one mix of moves does better than another."""

    situation: int
    better: Array  # [move]: its chance
    gain: float  # in the mean over all games, whether or not they come to this situation


class Leaks(NamedTuple):
    """The largest leaks that were found, the worst first."""

    largest: list[Leak]
    is_complete: bool  # whether every other situation was shown to leak no more


class _Slopes(NamedTuple):
    """What a seat gets against fixed opponents, and how that depends on each one of its mixes."""

    value: float
    by_choice: Array  # what the value gains for each unit of chance that the choice is given


def _choices_in(tree: GameTree, situation: int) -> slice:
    return slice(*tree.choices_from[situation : situation + 2])


@kernel
def _fill_own_reaches(tree: GameTree, chances: Array, reaches: Array) -> None:
    """Fills in, by choice, how likely its seat's own moves are to lead to its situation."""
    for situation in range(len(tree.situation_seats)):
        after = tree.situation_after[situation]
        reach = 1.0 if after == NO_CHOICE else reaches[after] * chances[after]
        for choice in range(tree.choices_from[situation], tree.choices_from[situation + 1]):
            reaches[choice] = reach


def _slopes(valuer: SeatValuer, chances: Array) -> _Slopes:
    by_ending = valuer.payoffs.by_ending / valuer.payoffs.out_of
    worths = following(valuer.tree, by_ending, chances, valuer.seat)
    reaches = np.empty(valuer.tree.choices)
    _fill_own_reaches(valuer.tree, chances, reaches)
    return _Slopes(worths.total, reaches * worths.by_choice)


def _noise(valuer: SeatValuer) -> float:
    return NOISE * float(np.abs(valuer.payoffs.by_ending).max()) / valuer.payoffs.out_of


def _gains_over(tree: GameTree, slopes: _Slopes, chances: Array) -> Array:
    """Gives, by situation, how much its best move would gain over these chances."""
    starts = tree.choices_from[:-1]
    best = np.maximum.reduceat(slopes.by_choice, starts)
    gains: Array = best - np.add.reduceat(slopes.by_choice * chances, starts)
    return gains


def _largest_first(gains: Array, noise: float) -> list[int]:
    """Gives the situations that gain anything. Gains that differ only by rounding rank alike."""
    gaining = np.flatnonzero(gains > noise)
    return list(gaining[np.argsort(-np.round(gains[gaining] / noise), kind="stable")].tolist())


def leaks_against(valuer: SeatValuer, chances: Array, baseline: Array, most: int) -> Leaks:
    """Finds where a best move gains most over `baseline`, while all else follows `chances`."""
    tree = valuer.tree
    slopes = _slopes(valuer, chances)
    gains = _gains_over(tree, slopes, baseline)
    leaks = []
    for situation in _largest_first(gains, _noise(valuer))[:most]:
        by_move = slopes.by_choice[_choices_in(tree, situation)]
        better = np.zeros(len(by_move))
        better[by_move.argmax()] = 1
        leaks.append(Leak(situation, better, float(gains[situation])))
    return Leaks(leaks, is_complete=True)


class LeakSearch:
    """Finds a seat's leaks in a game for two, where the opponent responds to every change.

    What the seat is sure of is the least of its values against all responses, and each of those is
    linear in one situation's mix. So Kelley's cutting planes (1960) find the best mix: take the
    best against the responses so far, add the response to that, and repeat.
    """

    def __init__(self, valuer: SeatValuer, chances: Array) -> None:
        self._valuer = valuer
        self._tree = valuer.tree
        self._chances = chances
        self._is_own = choices_of(valuer.tree, [valuer.seat])
        self._noise = _noise(valuer)
        affordable = NODE_BUDGET // valuer.tree.nodes
        self._responses_left = min(max(affordable, LEAST_RESPONSES), MOST_RESPONSES)
        self._now = self._against_response(chances)

    def largest(self, most: int) -> Leaks:
        # No change can gain more than it does against the present response.
        bounds = _gains_over(self._tree, self._now, self._chances)
        leaks: list[Leak] = []
        for situation in _largest_first(bounds, self._noise):
            to_beat = (leaks[-1].gain if len(leaks) == most else 0) + self._noise
            if bounds[situation] <= to_beat or not self._responses_left:
                break
            leak = self._best_change(situation, to_beat)
            if leak.gain > to_beat:
                leaks.append(leak)
                leaks.sort(key=lambda leak: -round(leak.gain / self._noise))
                del leaks[most:]
        return Leaks(leaks, is_complete=self._responses_left > 0)

    def _against_response(self, chances: Array) -> _Slopes:
        self._responses_left -= 1
        seat, by_ending = self._valuer.seat, self._valuer.payoffs.by_ending
        firsts = by_ending if seat == FIRST else -by_ending
        _, choices = responding(self._tree, firsts, chances, 1 - seat)
        both = np.where(self._is_own, chances, 0.0)
        both[choices[choices != NO_CHOICE]] = 1
        return _slopes(self._valuer, both)

    def _best_change(self, situation: int, to_beat: float) -> Leak:
        choices = _choices_in(self._tree, situation)
        changed = self._chances.copy()
        best = Leak(situation, self._chances[choices], 0.0)
        slopes = self._now
        gains = []  # [response, move]: the gain from always making that move
        while self._responses_left:
            by_move = slopes.by_choice[choices]
            gains.append(slopes.value - self._now.value + by_move - by_move @ changed[choices])
            mix, bound = _safest_mix(np.array(gains))
            if bound <= max(best.gain + self._noise, to_beat):
                break
            changed[choices] = mix
            slopes = self._against_response(changed)
            gain = slopes.value - self._now.value
            if gain > best.gain:
                best = Leak(situation, mix, gain)
        return best


def _safest_mix(gains: Array) -> tuple[Array, float]:
    """Gives the mix of columns whose least gain in any row is greatest, and that gain."""
    from scipy.optimize import linprog

    rows, moves = gains.shape
    if rows == 1:
        mix = np.zeros(moves)
        mix[gains.argmax()] = 1
    else:
        found = linprog(
            c=[*np.zeros(moves), -1],
            A_ub=np.column_stack([-gains / np.abs(gains).max(), np.ones(rows)]),
            b_ub=np.zeros(rows),
            A_eq=[[*np.ones(moves), 0]],
            b_eq=[1],
            bounds=[*[(0, 1)] * moves, (None, None)],
        )
        mix = np.maximum(found.x[:-1], 0)
        mix /= mix.sum()
    return mix, float((gains @ mix).min())
