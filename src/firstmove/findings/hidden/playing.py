"""Tells a contest in a game with a view: the points come first, since its players go for them."""

from collections.abc import Mapping, Sequence
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from typing import Any

import polars as pl

from firstmove.basics.long_fractions import long_text, read_fraction
from firstmove.estimates.histograms import MARGIN
from firstmove.findings.edge import Edge
from firstmove.games.outcomes import SEATS
from firstmove.present.figures import Mean, Points
from firstmove.present.means import known_means
from firstmove.study.results import Run

LEAD = "First's mean lead"
KOMI_NOTE = "A komi here evens the wins. To even the points, use the mean lead."
_AIMS = {"margin": "the margin in points", "share": "the share of wins"}


class ExactLead(Points):
    """A mean lead that is known exactly, and can stand wherever an estimate of one can."""

    @property
    def interval(self) -> tuple[float, float]:
        return float(self.value), float(self.value)

    def texts(self) -> tuple[str, str]:
        value, basis = super().texts()
        return value, f"exactly {basis}" if "/" in basis else basis

    def text(self, places: int) -> str:
        value, basis = self.texts()
        return f"{value} ({basis})"


Lead = Mean | ExactLead


def is_hidden(run: Run[Any]) -> bool:
    """Says whether a run, of any kind, is of a game with a view."""
    game = getattr(run.parameters, "game", None)
    return bool(game and game.has_views)


def sampled_lead(run: Run[Any]) -> Mean:
    """Gives first's mean lead over second in a match's games."""
    estimate = known_means(run)[MARGIN].estimate
    assert estimate  # since a match is a sample
    return estimate


def exact_lead(run: Run[Any]) -> ExactLead | None:
    exact = known_means(run)[MARGIN].exact
    return None if exact is None else ExactLead(long_text(exact))


def lead_in(run: Run[Any]) -> Lead:
    """Gives first's mean lead in a match: exactly, if that is known."""
    return exact_lead(run) or sampled_lead(run)


def mean_scores(seat_scores: pl.DataFrame) -> dict[str, Mean]:
    """Gives each seat's mean score, in the seats' order, from a table that may be empty."""
    if seat_scores.is_empty():
        return {}
    by_seat = {seat: seat_scores.filter(seat=seat)["score", "games"].rows() for seat in SEATS}
    return {seat: Mean.of_leads(games) for seat, games in by_seat.items() if games}


def mean_score_cells(seat_scores: pl.DataFrame) -> dict[str, Mean]:
    """Gives the same by their headings in a table."""
    return {f"{seat.title()}'s mean score": mean for seat, mean in mean_scores(seat_scores).items()}


def points_phrase(run: Run[Any]) -> str:
    """Says how a match's points fell, as in "first's mean lead is 0.25 (0.22–0.28) points"."""
    scores = mean_scores(run.optional("seat_scores"))
    if scores:
        return "the mean scores are " + ", ".join(f"{seat} {mean}" for seat, mean in scores.items())
    phrase = f"first's mean lead is {sampled_lead(run)} points"
    exact = exact_lead(run)
    return f"{phrase}, and its true value is {exact}" if exact else phrase


def wins_mislead(lead: Lead, edge: Edge) -> list[str]:
    """Gives a warning if one of two seats clearly wins more games, and the other more points."""
    for side, sign in (("First", 1), ("Second", -1)):
        wins_more = all(sign * end > 0 for end in edge.interval)
        loses_points = all(sign * end < 0 for end in lead.interval)
        if wins_more and loses_points:
            return [f"{side} wins more games, yet loses points."]
    return []


def players_notes(players: Sequence[Any], tables: Mapping[str, pl.DataFrame]) -> list[str]:
    """Says what the players go for, and how near to exact any solved strategy is."""
    notes = []
    aiming = [player for player in players if "plays_for" in type(player).model_fields]
    for aim, phrase in _AIMS.items():
        names = list(dict.fromkeys(str(player) for player in aiming if player.aim == aim))
        if names:
            verb = "plays" if len(names) == 1 else "play"
            notes.append(f"Here {' and '.join(names)} {verb} for {phrase}.")
    if all(player.aim == "margin" for player in aiming):
        notes.append("A seat can win most games and still lose points, so go by the points.")
    return [*notes, *nearness(tables)]


def nearness(tables: Mapping[str, pl.DataFrame]) -> list[str]:
    """Gives a sentence for each solved strategy in `solved_play` that is not exact."""
    sentences = []
    for aim, low, high in tables.get("solved_play", pl.DataFrame()).iter_rows():
        gap = read_fraction(high) - read_fraction(low)
        if gap:
            unit = "points a game" if aim == "margin" else "of a win a game"
            sentences.append(
                f"The strategy that perfect follows for {_AIMS[aim]} is not exact: in either "
                f"seat, it is proved to give away at most {_rounded_up(gap)} {unit}."
            )
    return sentences


def run_notes(run: Run[Any]) -> list[str]:
    """Gives the `players_notes` of a stored contest, or none if its game hides nothing."""
    if not is_hidden(run):
        return []
    solved = {"solved_play": run.optional("solved_play")}
    if run.parameters.is_solitaire:
        return nearness(solved)
    return players_notes(run.parameters.line_up, solved)


def _rounded_up(gap: Fraction) -> str:
    """Writes a bound to two figures, and never as less than it is."""
    upwards = Context(prec=2, rounding=ROUND_CEILING)
    return f"{float(upwards.divide(gap.numerator, gap.denominator)):g}".replace("e-0", "e-")
