"""Grades a player in a game with a view: what it gets, what it gives away, and where."""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from firstmove.basics.long_fractions import long_text
from firstmove.games.base import Rules
from firstmove.games.outcomes import FIRST, SEATS
from firstmove.hidden.describing import view_in_words
from firstmove.hidden.exploiting import (
    EXACT_NODES,
    BatchValuer,
    SeatValuer,
    Valuation,
    measure_of,
    own_payoffs,
    seated_against,
)
from firstmove.hidden.leaks import Leak, Leaks, LeakSearch, leaks_against
from firstmove.hidden.mixed import Equilibrium, MixedStrategy, PlaysFor
from firstmove.hidden.places import SeatsTurn, SituationFinder
from firstmove.hidden.solving import equilibrium_of
from firstmove.hidden.tree import tree_of
from firstmove.players.base import Player
from firstmove.players.mixes import Sampling, mix_of
from firstmove.study.experiment import Table, Tables, frame

LINES_APART = "\n"  # in a cell that holds several things. No move's name has a line break
PLACES = {"proved": 9, "estimated": 6}  # of a stored decimal
PLAIN_DENOMINATOR = 100  # a better mix is given in fractions if they are this simple

HIDDEN_GRADE_TABLES = {
    "exploitation": Table(
        "In a game with a view: what the player gets in each seat, and what it gives away. Each "
        "row's `basis` says whether it is exact, proved or estimated.",
        "record",
        is_optional=True,
    ),
    "graded_seats": Table(
        "By seat: what its figures are counted in, and whether the player was sampled.",
        "record",
        is_optional=True,
    ),
    "leaks": Table(
        "The situations in which another mix of moves would gain the player most.",
        "record",
        is_optional=True,
    ),
    "exploits": Table(
        "The situations in which the best response gains most over perfect's mix.",
        "record",
        is_optional=True,
    ),
}
_LEAK_COLUMNS: dict[str, Any] = {"seat": str, "rank": int} | dict.fromkeys(
    ["view", "earlier", "moves", "chances", "better", "gain"], str
)


class GradeRequest(NamedTuple):
    """Who is to be graded in which game, and how."""

    rules: Rules
    player: Player
    seats: Sequence[int]
    plays_for: PlaysFor
    sampling: Sampling
    most_rows: int
    most_nodes: int


class HiddenGrader:
    """Works out the tables of one grade."""

    def __init__(self, request: GradeRequest) -> None:
        rules = request.rules
        self._request = request
        self._referee = rules.referee()
        self._tree = tree_of(rules, request.most_nodes)
        self._measure = measure_of(rules.seats, request.plays_for)
        self._mix = mix_of(request.player, rules, self._tree, request.seats, request.sampling)

    @cached_property
    def _solved(self) -> Equilibrium:
        request = self._request
        return equilibrium_of(request.rules, request.plays_for, request.most_nodes)

    @cached_property
    def _finder(self) -> SituationFinder:
        return SituationFinder(self._referee, self._tree)

    def tables(self) -> Tables:
        tree, mix = self._tree, self._mix
        is_zero_sum = int(not tree.scores.sum(axis=1).any())
        values, seats = [], []
        leaks: list[tuple[Any, ...]] = []
        exploits: list[tuple[Any, ...]] = []
        for seat in self._request.seats:
            figures = self._figures_of_two(seat) if tree.seats == 2 else self._figures(seat)
            values += [
                (SEATS[seat], name, *figure_cells(figure)) for name, figure in figures.items()
            ]
            found = Leaks([], is_complete=True)
            if figures["gives_away"].low > 0:  # or else a leak may be no more than sampling noise
                found = self._leaks(seat)
                leaks += self._rows(found.largest, mix.strategy, is_exact=not mix.sampled)
                if tree.seats == 2:
                    exploits += self._exploit_rows(1 - seat)
            facts = self._measure, is_zero_sum, mix.samples, int(found.is_complete)
            seats.append((SEATS[seat], *facts))
        texts: dict[str, Any] = dict.fromkeys(
            ["seat", "figure", "basis", "value", "low", "high"], str
        )
        return {
            "exploitation": frame(values, **texts),
            "graded_seats": frame(
                seats, seat=str, measure=str, sums_to_zero=int, samples_each=int, is_complete=int
            ),
            "leaks": frame(leaks, **_LEAK_COLUMNS),
            "exploits": frame(exploits, **_LEAK_COLUMNS),
        }

    def _valuer(self, seat: int) -> SeatValuer:
        tree = self._tree
        exactly = tree.nodes <= EXACT_NODES and not self._mix.sampled
        return SeatValuer(tree, seat, own_payoffs(tree, self._measure, seat), exactly)

    def _mean(self, seat: int, line_up: Callable[[MixedStrategy], MixedStrategy]) -> Valuation:
        """Gives a seat's value, once `line_up` has seated the player's strategy."""
        mix, valuer = self._mix, self._valuer(seat)
        if mix.sampled:
            return BatchValuer(valuer, mix.batches, mix.samples).mean(line_up)
        return valuer.mean(line_up(mix.strategy))

    def _response(self, seat: int) -> Valuation:
        """Gives the most that a seat can get, with the player in every other."""
        mix, valuer = self._mix, self._valuer(seat)
        if self._tree.seats == 1:  # no sample comes into it
            valuer = valuer._replace(exactly=self._tree.nodes <= EXACT_NODES)
        elif mix.sampled:
            return BatchValuer(valuer, mix.batches, mix.samples).response()
        return valuer.response(mix.strategy)[0]

    def _figures(self, seat: int) -> dict[str, Valuation]:
        """Alone or among three or more, it is set beside the best that its seat could do."""
        own = self._mean(seat, lambda strategy: strategy)
        best = self._response(seat)
        if self._tree.seats == 1:
            return {"score": own, "best_play": best, "gives_away": own.short_of(best)}
        return {"against_itself": own, "best_response": best, "gives_away": own.short_of(best)}

    def _figures_of_two(self, seat: int) -> dict[str, Valuation]:
        solved = self._solved
        total = 1 if self._measure == "share" else 0  # of the two seats' values
        firsts = Valuation.between(solved.low, solved.high)
        best = firsts if seat == FIRST else firsts.taken_from(total)
        worst = self._response(1 - seat).taken_from(total)
        perfect = self._mean(
            seat, partial(seated_against, self._tree, seat=seat, others=solved.strategy)
        )
        if not solved.is_exact and perfect.basis == "exact":  # perfect itself is only near best
            perfect = perfect._replace(basis="proved")
        if self._mix.sampled:  # against these two, nobody truly gets more than the game's value
            worst, perfect = worst.at_most(best.high), perfect.at_most(best.high)
        figures = {"against_best_response": worst, "against_perfect": perfect}
        if len(self._request.seats) == 2:
            figures["against_itself"] = self._mean(seat, lambda strategy: strategy)
        return figures | {"best_play": best, "gives_away": worst.short_of(best)}

    def _leaks(self, seat: int) -> Leaks:
        valuer, most = self._valuer(seat), self._request.most_rows
        chances = self._mix.strategy.chances(self._tree)
        if self._tree.seats == 2:
            return LeakSearch(valuer, chances).largest(most)
        return leaks_against(valuer, chances, chances, most)

    def _exploit_rows(self, responder: int) -> Iterator[tuple[Any, ...]]:
        tree, player, solved = self._tree, self._mix.strategy, self._solved
        valuer = self._valuer(responder)._replace(exactly=False)
        _, response = valuer.response(player)
        chances = seated_against(tree, response, responder, player).chances(tree)
        perfects = solved.strategy.chances(tree)
        found = leaks_against(valuer, chances, perfects, self._request.most_rows)
        return self._rows(found.largest, solved.strategy, is_exact=solved.is_exact)

    def _rows(
        self, leaks: Sequence[Leak], usual: MixedStrategy, *, is_exact: bool
    ) -> Iterator[tuple[Any, ...]]:
        """Writes leaks in the game's own words, each beside the `usual` chances there."""
        for rank, leak in enumerate(leaks, 1):
            turn = self._finder.turn_in(leak.situation)
            earlier = [
                f"{view_in_words(self._referee, past.view)}: {self._names(past)[move]}"
                for past, move in self._finder.earlier_turns(leak.situation)
            ]
            chances = usual.fractions(self._tree, leak.situation)
            yield (
                SEATS[turn.status.seat],
                rank,
                view_in_words(self._referee, turn.view),
                LINES_APART.join(earlier),
                LINES_APART.join(self._names(turn)),
                LINES_APART.join(map(long_text if is_exact else _rounded_chance, chances)),
                LINES_APART.join(_plain_chances(leak.better.tolist())),
                f"{leak.gain:.6g}",
            )

    def _names(self, turn: SeatsTurn) -> list[str]:
        return self._referee.names(turn.position, turn.status.moves)


def _rounded_chance(chance: Fraction | float) -> str:
    return f"{float(chance):.6f}"


def _plain_chances(chances: Sequence[float]) -> list[str]:
    """Writes a mix that was found in floats, as simple fractions if it is next to some."""
    plain = [Fraction(chance).limit_denominator(PLAIN_DENOMINATOR) for chance in chances]
    if sum(plain) == 1 and np.allclose(list(map(float, plain)), chances, rtol=0, atol=1e-9):
        return list(map(long_text, plain))
    return list(map(_rounded_chance, chances))


def figure_cells(figure: Valuation) -> tuple[str, ...]:
    """Writes a figure's basis, value and bounds. Bounds that are decimals are rounded outwards."""
    if figure.basis == "exact":
        return figure.basis, *[long_text(figure.value)] * 3
    places = PLACES[figure.basis]
    unit = 10**places
    units = round(figure.value * unit), math.floor(figure.low * unit), math.ceil(figure.high * unit)
    return figure.basis, *(long_text(Decimal(f"{count}e-{places}")) for count in units)
