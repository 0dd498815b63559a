"""The simplex method in fractions, for small games whose chances or scores defeat floats.

With payoffs raised so that none is below zero, a seat loses nothing by being allowed to play less
than a whole plan. Then no floor is below zero either, and playing nothing is a corner to start at.
"""

from typing import Any

from flint import fmpq

from firstmove.hidden.exact_corners import (
    ONE,
    ExactPayoffs,
    Terms,
    add_multiple,
    exact_payoffs,
    flow_terms,
    slack_terms,
)
from firstmove.hidden.mixed import Payoffs
from firstmove.hidden.sequence_form import SeatsForm, SequenceForm
from firstmove.hidden.tree import GameTree

MOST_SEQUENCES = 1_500  # of both seats
MOST_ENTRIES = 10_000
MOST_WORK = 2_000_000  # for each seat: products, with long ones counted by their length
WORK_BITS = 128  # a number counts once more for each so many bits


def _length(terms: Terms) -> int:
    return sum(1 + entry.height_bits() // WORK_BITS for entry in terms.values())


class _Tableau:
    """Gives each unknown that is in the basis, and each aim, in terms of the rest, which are zero.

    Ties are broken as if each constraint were eased by a different trifle, so it does not stall.
    """

    def __init__(self, slacks: list[Terms], first_slack: int, aims: list[Terms]) -> None:
        self.rows = dict(enumerate(slacks, first_slack))
        self._trifles = {basic: fmpq(1 + basic * basic % 10_007) for basic in self.rows}
        self._aims = aims
        self._work = MOST_WORK

    def _entering(self) -> int | None:
        """The unknown that most helps the first aim that can be helped at no cost to one before."""
        settled = {ONE}
        for aim in self._aims:
            helpful = [unknown for unknown in aim if aim[unknown] > 0 and unknown not in settled]
            if helpful:
                return max(helpful, key=aim.__getitem__)
            settled.update(aim)
        return None

    def _pivot(self, entering: int) -> None:
        rows, trifles = self.rows, self._trifles
        rates = {basic: row[entering] for basic, row in rows.items() if entering in row}
        _, trifle, leaving = min(
            (rows[basic].get(ONE, 0) / -rate, trifles[basic] / -rate, basic)
            for basic, rate in rates.items()
            if rate < 0
        )
        row = rows.pop(leaving) | {leaving: fmpq(-1)}
        factor = -row.pop(entering)
        worth = {unknown: entry / factor for unknown, entry in row.items()}
        for terms in [*rows.values(), *self._aims]:
            if entering in terms:
                add_multiple(terms, terms.pop(entering), worth)
        for basic, rate in rates.items():
            trifles[basic] += rate * trifle
        rows[entering] = worth
        trifles[entering] = trifle
        self._work -= _length(rates) * _length(worth) + len(rows)

    def maximise(self) -> bool:
        """Pivot until the aims are met, and say whether the work sufficed."""
        while self._work > 0:
            entering = self._entering()
            if entering is None:
                return True
            self._pivot(entering)
        return False


def _against_random_play(side: SeatsForm, payoffs: ExactPayoffs) -> Terms:
    """What each of the seat's sequences earns from an opponent that picks evenly."""
    starts = side.other.starts.tolist()
    plan = [fmpq(1)]
    for situation, before in enumerate(side.other.after.tolist()):
        moves = starts[situation + 1] - starts[situation]
        plan += [plan[before] / moves] * moves
    gains: Terms = {}
    for (own_sequence, other_sequence), entry in payoffs.items():
        add_multiple(gains, plan[other_sequence], {own_sequence: entry})
    return gains


def _best_plan(side: SeatsForm, payoffs: ExactPayoffs) -> list[Any] | None:
    spare = [{unknown: -entry for unknown, entry in flow.items()} for flow in flow_terms(side)]
    whole_game = side.own.size  # the number of the first floor
    tableau = _Tableau(
        slacks=spare + slack_terms(side, payoffs),
        first_slack=whole_game + len(side.other.after) + 1,
        aims=[{whole_game: fmpq(1)}, _against_random_play(side, payoffs)],
    )
    if not tableau.maximise():
        return None
    return [tableau.rows.get(sequence, {}).get(ONE, fmpq(0)) for sequence in range(whole_game)]


def exact_plans(tree: GameTree, form: SequenceForm, payoffs: Payoffs) -> list[list[Any] | None]:
    """Each seat's best plan that takes most from random play, or None if that is too much work."""
    if form.sequences > MOST_SEQUENCES or form.entries > MOST_ENTRIES:
        return [None, None]
    amounts = payoffs.by_ending
    first = _best_plan(form.sides[0], exact_payoffs(tree, form, amounts - amounts.min()))
    if first is None:
        return [None, None]
    losses = exact_payoffs(tree, form, amounts.max() - amounts)
    turned = {(column, row): entry for (row, column), entry in losses.items()}
    return [first, _best_plan(form.sides[1], turned)]
