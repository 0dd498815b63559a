"""Works out the figures of a `balance` from its stored tables."""

import itertools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, Self

import polars as pl

from firstmove.estimates.limits import NO_LIMITS, Limits
from firstmove.findings.answer import Answer
from firstmove.findings.answers import answer_of
from firstmove.findings.count import odds_in
from firstmove.findings.edge import Edge, edge_in
from firstmove.findings.fairest_komi import Level
from firstmove.findings.hidden.playing import ExactLead, Lead, mean_scores, players_notes
from firstmove.findings.komi import has_scores
from firstmove.games.outcomes import FIRST
from firstmove.kinds.balance import Balance
from firstmove.kinds.solved import known_in
from firstmove.present.cuts import Extent
from firstmove.present.figures import Bounded, Exact, Mean, Points
from firstmove.present.findings import Odds
from firstmove.solvers.expectation import WITHIN
from firstmove.study.results import Run

PERFECT = "perfect play"
_EDGE_OF_OUTCOME = {"first": Fraction(1), "draw": Fraction(0), "second": Fraction(-1)}


class SkillStep(NamedTuple):
    """How one level of skill does against the level below it."""

    player: str
    opponent: str
    edge: Edge  # the player's wins less each rival's, as a share of games
    lead: Mean | None = None  # in a game with a view: its score less each rival's


class PieOpening(NamedTuple):
    """The opening that is picked under the pie rule, and first's edge after it."""

    player: str
    move: str
    edge: Edge


class BalanceReport:
    """The figures of one setting of a game. A level of skill goes by its player's name."""

    def __init__(
        self, balance: Balance, tables: Mapping[str, pl.DataFrame], notes: Sequence[str] = ()
    ) -> None:
        self.rules = balance.game
        self.tables = tables
        self.games = balance.games
        self.rounds = balance.rounds_in(balance.games)
        engine = tables.get("engine", pl.DataFrame())
        # How a user's game ran: the ways, and sentences on them and on any of `notes`.
        self.ways: list[str] = sorted(set(engine.get_column("way", default=[])))
        self.engine_notes: list[str] = [*engine.get_column("note", default=[]), *notes]
        self.extent = Extent(self.rules, tables)
        self.players = [str(player) for player in balance.line_up]  # the weakest first
        self.strongest = self.players[-1]
        # In a game with a view, fairness goes by the points, unless the players go for wins.
        self.is_for_points = self.rules.has_views and balance.line_up[-1].aim == "margin"
        self.players_notes = players_notes(balance.line_up, tables) if self.rules.has_views else []
        self.best_play: Answer | None = None
        if balance.is_solvable:
            self.best_play = answer_of(known_in(self.rules, tables, openings="best_openings"))

    @classmethod
    def of(cls, run: Run[Balance]) -> Self:
        return cls(run.parameters, run.tables())

    def _rows(self, table: str, player: str) -> pl.DataFrame:
        return self.tables[table].filter(player=player).drop("player")

    def odds(self, player: str) -> Odds:
        return odds_in(self._rows("outcomes", player))

    def edge(self, player: str, among: int = 1) -> Edge:
        """Gives first's edge at one level. `among` widens its interval, so that many all hold."""
        return edge_in(self._rows("outcomes", player), among)

    def lead(self, player: str, among: int = 1) -> Lead:
        """Gives first's mean lead over the last seat at one level, in a game with a view."""
        exact = dict(self.tables["exact_leads"].rows()) if "exact_leads" in self.tables else {}
        if player in exact:
            return ExactLead(exact[player])
        return Mean.of_leads(self._rows("leads", player).rows(), self._lead_limits, among)

    @property
    def _lead_limits(self) -> Limits:
        if self.rules.seats == 2:
            return self.extent.leads
        rows = self.tables["limits"].filter(figure="lead").rows() if "limits" in self.tables else []
        return next((Limits(least, most) for _, least, most in rows), NO_LIMITS)

    def unfairness(self, among: int = 1) -> Edge | Lead:
        """Gives the figure that a fair game brings to zero, at the strongest level."""
        if self.is_for_points:
            return self.lead(self.strongest, among)
        return self.edge(self.strongest, among)

    def mean_scores(self, player: str) -> dict[str, Mean]:
        """Gives each seat's mean score, in a game with a view and three or more seats."""
        has_them = "seat_scores" in self.tables
        return mean_scores(self._rows("seat_scores", player)) if has_them else {}

    def left_out(self) -> dict[str, str]:
        """Gives the reason why each of the usual levels could not play a game with a view."""
        return dict(self.tables["left_out"].rows()) if "left_out" in self.tables else {}

    def level_figures(self, player: str) -> dict[str, object]:
        """Gives all the figures of one level, by their keys in JSON."""
        margin: Lead | None = None
        if self.rules.has_views:
            margin = self.lead(player)
        elif self.komi_levels:
            margin = Mean.of_leads(self._rows("margins", player).rows(), self.extent.leads)
        return {
            **self.odds(player),
            "edge": self.edge(player),
            "plies": self.extent.length(player),
            "branching": self._moves_on_offer(player),
            "margin": margin,
        }

    def _moves_on_offer(self, player: str) -> Mean | None:
        """Gives the mean, over the games, of each game's mean number of moves to choose from."""
        games = self._rows("branching", player).filter(pl.col("choices") > 0)
        if games.is_empty():
            return None
        # A `Mean` is of whole numbers, so it counts hundredths of a move.
        hundredths = (100 * games["moves"] / games["choices"]).round().cast(int).to_list()
        one_move_more = hundredths[0] + 100  # which a rare game might offer
        mean = Mean.of([(value, 1) for value in hundredths], possible=[one_move_more])
        low, high = mean.interval
        mean.interval = max(low, 100), high  # every choice has at least one move
        return mean.scaled(1 / 100)

    def skill_steps(self) -> list[SkillStep]:
        """Sets each level against the one below it, which plays in all the other seats."""
        seats = self.rules.seats
        limits = Limits(-seats, seats * (seats - 1))  # of a round's wins less its losses
        steps = []
        for weaker, stronger in itertools.pairwise(self.players):
            rounds = self._rows("skill", stronger)["net_wins", "rounds"].rows()
            edge = Edge.of(Mean.of(rounds, limits).scaled(1 / limits.most))
            steps.append(SkillStep(stronger, weaker, edge, self._skill_lead(stronger)))
        return steps

    def _skill_lead(self, player: str) -> Mean | None:
        if not self.rules.has_views:
            return None
        seats = self.rules.seats
        rounds = self._rows("skill_leads", player)["lead", "rounds"].rows()
        limits = self.extent.duel_leads if seats == 2 else NO_LIMITS
        return Mean.of_leads(rounds, limits).scaled(1 / (seats * (seats - 1)))

    @cached_property
    def opening_leads(self) -> dict[str, Mean]:
        """With a view: first's mean lead after each opening that was played, the largest first."""
        if not self.rules.has_views:
            return {}
        played = self.tables["opening_leads"].partition_by("opening")
        names = self.rules.move_names()
        leads = {}
        for rows in played:
            lead = Mean.of_leads(rows["lead", "games"].rows(), self._lead_limits, len(played))
            leads[names[rows["opening"][0] - 1]] = lead
        return {move: leads[move] for move in sorted(leads, key=lambda move: -leads[move].value)}

    @cached_property
    def opening_edges(self) -> dict[str, Edge]:
        """First's edge after each opening that the strongest level played, the largest first."""
        by_opening = self.tables["openings"].partition_by("opening")
        played = [rows for rows in by_opening if rows["games"].sum()]
        names = self.rules.move_names()
        edges = {names[rows["opening"][0] - 1]: edge_in(rows, among=len(played)) for rows in played}
        return {move: edges[move] for move in sorted(edges, key=lambda move: -edges[move].value)}

    @cached_property
    def perfect_edges(self) -> dict[str, Fraction]:
        """First's edge after each opening with best play. It is empty if any of them is open.

        With a view an opening has no value of its own, since that depends on the whole mix.
        """
        if not self.best_play or self.rules.has_views:
            return {}
        values = self.best_play.opening_values()
        if any(value.is_open for value in values.values()):
            return {}
        if self.best_play.chances():
            return {move: self.best_play.worth_to(FIRST, move) for move in values}
        return {move: _EDGE_OF_OUTCOME[value.outcome] for move, value in values.items()}

    @cached_property
    def komi_levels(self) -> list[Level]:
        """Each level's margins, if a komi could help: in a game for two, with scores."""
        if self.rules.seats > 2 or not has_scores(self.tables["margins"]["margin"]):
            return []
        return [
            Level(player, dict(self._rows("margins", player).rows()), limits=self.extent.leads)
            for player in self.players
        ]

    def perfect_komi(self) -> Exact | None:
        """Gives the komi that makes best play a draw. With chance, no such komi is known."""
        if not self.best_play or self.rules.has_views or self.best_play.chances():
            return None
        margin = self.best_play.margin()
        return Points(str(-Fraction(margin.value))) if margin else None

    def pie_openings(self) -> list[PieOpening]:
        """Gives the opening under the pie rule, for the strongest level and for perfect play.

        The opener picks the most even move, since the other side then takes the better half. The
        list is empty if the game has the rule already, or could not have it.
        """
        has_no_choice = self.rules.opens_by_chance or len(self.opening_edges) == 1
        if self.rules.seats > 2 or has_no_choice or self.rules.has_pie_rule:
            return []
        if self.rules.has_views:  # whoever replies may not have seen the opening
            return []
        if not self.perfect_edges:
            return [self._sampled_pie_opening()]
        return [self._sampled_pie_opening(), self._perfect_pie_opening()]

    @property
    def _pie_sign(self) -> int:
        """Under the pie rule any edge goes to the side that replies: 1 if that is first, or -1."""
        return -1 if self.rules.seat_to_move == FIRST else 1

    def _sampled_pie_opening(self) -> PieOpening:
        edges = self.opening_edges
        move = min(edges, key=lambda move: abs(edges[move].value))
        # The most even opening may truly be another, so the interval is that of the least size.
        sizes = [size_interval(edge) for edge in edges.values()]
        if len(edges) < self.tables["openings"]["opening"].n_unique():
            sizes.append((0, 1))  # an opening that no game had may be dead even
        least = min(low for low, _ in sizes)
        most = min(high for _, high in sizes)
        low, high = sorted((self._pie_sign * least, self._pie_sign * most))
        edge = Edge(self._pie_sign * abs(edges[move].value), (low, high))
        return PieOpening(self.strongest, move, edge)

    def _perfect_pie_opening(self) -> PieOpening:
        edges = self.perfect_edges
        move = min(edges, key=lambda move: abs(edges[move]))
        value = self._pie_sign * abs(edges[move])
        if self.best_play and isinstance(self.best_play.chances().get("first"), Bounded):
            reach = 2 * WITHIN  # an edge is the difference of two bounded chances
            return PieOpening(PERFECT, move, Edge(float(value), (value - reach, value + reach)))
        return PieOpening(PERFECT, move, Edge.exactly(value))


def size_interval(edge: Edge | Lead) -> tuple[float, float]:
    """Gives the least and the most that an edge's size may be, whichever side it favours."""
    low, high = edge.interval
    return max(low, -high, 0), max(-low, high)
