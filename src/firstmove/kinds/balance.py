"""How fair a game is: who has the edge at each level of skill, and what would even it."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from pydantic import Field, TypeAdapter, model_validator

from firstmove.basics.fields import BadKeyError, Whole
from firstmove.basics.long_fractions import long_text, read_fraction
from firstmove.estimates.histograms import MARGIN, PLIES, figure_name
from firstmove.games.outcomes import CHANCE_SEAT, outcomes
from firstmove.games.rules import read_game
from firstmove.hidden.tree import MOST_NODES
from firstmove.jit.compile import Array
from firstmove.kinds.contest import first_games, shortened
from firstmove.kinds.game_contest import POSITIONS, GameContest, incidents_of, positions_table
from firstmove.kinds.games import ENGINE
from firstmove.kinds.hidden_play import SOLVED_PLAY, firsts_leads, seat_scores, seat_scores_table
from firstmove.kinds.levels import (
    LEVELS,
    USUAL_NODES,
    WEAK_SEARCH,
    contests_in,
    defaults_for,
    why_left_out,
)
from firstmove.kinds.limits import CUT, LIMITS, cut_table
from firstmove.kinds.odds import exact_odds
from firstmove.kinds.round_robin import MAX_PLAYERS
from firstmove.kinds.running import MEANS, sums_of
from firstmove.kinds.simulation import PRECISION
from firstmove.kinds.solved import SOLVED_TABLES, solved_tables
from firstmove.known.budget import Budget
from firstmove.known.source import is_solvable, what_is_known
from firstmove.players.base import Entry, Player, read_player
from firstmove.players.contest import Games
from firstmove.players.move_contests import MoveContest, contest_of
from firstmove.players.perfect import Perfect
from firstmove.study.experiment import JOB_SECONDS, MAX_GAMES, Shard, Table, Tables, frame, stack

MEASURED_GAMES = 100  # for the branching, which is found in Python
# The tables of `solve`, by the names that they have here, where `openings` is taken.
SOLVED = {"best_openings" if name == "openings" else name: name for name in SOLVED_TABLES}
# A game with a view is judged by its points, so it has these tables too.
HIDDEN_TABLES = {
    "leads": Table(
        "With a view: each level's games by first's score less the last seat's.",
        "estimated",
        ("player",),
    ),
    "exact_leads": Table("With a view and two seats: a level's mean lead, if known.", "exact"),
    "seat_scores": seat_scores("player"),
    "skill_leads": Table(
        "With a view: the rounds of `skill`, by the stronger player's lead over each rival, "
        "added up.",
        "estimated",
    ),
    "opening_leads": Table(
        "With a view: the games of `openings`, by first's lead.", "estimated", ("opening",)
    ),
    "left_out": Table("With a view: the usual levels that could not play, and why.", "record"),
    "solved_play": SOLVED_PLAY,
}


class Balance(GameContest):
    kind: ClassVar[str] = "balance"
    tables: ClassVar[dict[str, Table]] = {
        "outcomes": Table(
            "Each level's games against itself, and any exact chance.", "estimated", ("player",)
        ),
        "lengths": Table("The same, by the plies played.", "estimated", ("player",)),
        "margins": Table("The same, by first's lead.", "estimated", ("player",)),
        "branching": Table(
            "In their first games: the choices made, and the moves on offer.", "record"
        ),
        "skill": Table(
            "Rounds in which the stronger player takes each seat once, by its wins less its "
            "losses. With more than two seats, a win counts once for each rival.",
            "estimated",
        ),
        "openings": Table(
            "The top level's games after a random opening.", "estimated", ("opening",)
        ),
        "records": Table("The first games of each level.", "record"),
        "positions": POSITIONS,
        **{name: SOLVED_TABLES[own]._replace(is_optional=True) for name, own in SOLVED.items()},
        **{name: table._replace(is_optional=True) for name, table in HIDDEN_TABLES.items()},
        "engine": ENGINE,
        "limits": LIMITS,
        "cut": CUT,
        **MEANS,
        **PRECISION,
    }
    counts: ClassVar[dict[str, tuple[str, ...]]] = {
        **dict.fromkeys(("outcomes", "lengths", "margins", "openings"), ("games",)),
        **dict.fromkeys(("leads", "seat_scores", "opening_leads"), ("games",)),
        **dict.fromkeys(("skill", "skill_leads"), ("rounds",)),
    }

    games: Whole = Field(1_000, ge=1, le=MAX_GAMES, description="For each level of skill.")
    players: tuple[Entry, ...] = Field(
        LEVELS,
        validate_default=True,
        min_length=1,
        max_length=MAX_PLAYERS,
        description="The levels, the weakest first.",
    )
    games_per_round: Whole = Field(
        1,
        ge=1,
        le=1_000,
        description="Of a level's games, for each round of skill and each random opening.",
    )
    sample: Whole = Field(3, ge=0, le=1_000, description="The first games to keep, by level.")
    max_nodes: Whole = Field(
        USUAL_NODES, ge=1, le=10**13, description="Past this, best play is open."
    )

    @model_validator(mode="before")
    @classmethod
    def _defaults_that_suit(cls, typed: Any) -> Any:
        """Reads one player as a list of one, and picks defaults that suit the game."""
        if not isinstance(typed, dict):
            return typed
        if isinstance(typed.get("players"), str | dict | Player):
            typed = typed | {"players": [typed["players"]]}
        defaults = _defaults_for(typed)
        if "games" in typed:  # whoever sets the games gets that many in every part
            defaults.pop("games_per_round", None)
        if "games" in defaults and typed.get("precision"):
            # Only the user's own `games` is a cap, and not our default.
            typed = {"max_games": typed.get("games")} | typed
        return defaults | typed

    @model_validator(mode="after")
    def _all_can_play(self) -> Self:
        if self.is_solitaire:
            raise BadKeyError(
                "game",
                f"{self.game} has one seat, so there are no sides to balance. For its best score, "
                "solve it. For what skill is worth, use kind: tournament, with "
                "players: [random, mcts, perfect].",
            )
        self.check_players_differ()
        self.check_line_up()
        return self

    @property
    def is_solvable(self) -> bool:
        return self.game.seats == 2 and is_solvable(self.game)

    @property
    def needs_the_walk(self) -> bool:
        return True  # for best play, and exact odds

    def rounds_in(self, games: int) -> int:
        """Gives the rounds of skill, and the games of openings, that go with the first games."""
        return -(-games // self.games_per_round)

    def games_in_ten_seconds(self) -> int:
        in_time = super().games_in_ten_seconds() / contests_in(self.players, self.games_per_round)
        return min(int(in_time), self.games_that_fit_in_memory())

    def shards(self) -> list[Shard]:
        return [*super().shards(), Shard("exact")]

    def seconds_for(self, shard: Shard) -> float:
        if shard.part == "exact":
            return 0.3 if self.game.is_tiny else JOB_SECONDS
        return super().seconds_for(shard)

    def unused_by(self, part: str) -> set[str]:
        also = {"seed", "sample", "games_per_round"} if part == "exact" else {"max_nodes"}
        return super().unused_by(part) | also

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        if shard.part == "games":
            return super().run(shard, inputs)
        return self._exact_odds() | self._best_play() | self._left_out()

    def _exact_odds(self) -> Tables:
        """Gives the chance of each outcome, for each level at which it can be worked out."""
        rows = []
        leads = []
        for player in self.line_up:
            odds = exact_odds(self.game, [player] * self.game.seats, self.random_plies)
            if odds:
                chances = odds["outcomes"]["outcome", "chance"].rows()
                rows += [(str(player), outcome, chance) for outcome, chance in chances]
            if odds and self.game.has_views and self.game.seats == 2:
                margins = odds["margins"]["margin", "chance"].rows()
                lead = sum((margin * read_fraction(each) for margin, each in margins), Fraction())
                leads.append((str(player), long_text(lead)))
        tables = {"exact": frame(rows, player=str, outcome=str, exact=str)}
        return tables | {"exact_leads": frame(leads, player=str, lead=str)} if leads else tables

    def _left_out(self) -> Tables:
        """Says why a game with a view is played without a search, or without perfect."""
        if not self.game.has_views:
            return {}
        seated = {player.name for player in self.line_up}
        rows = []
        for level in (WEAK_SEARCH, "perfect"):
            name = read_player(level).name
            why = None if name in seated else why_left_out(level, self.game, self.max_nodes)
            if why:
                rows.append((name, why))
        return {"left_out": frame(rows, player=str, why=str)}

    def _best_play(self) -> Tables:
        if not self.is_solvable:
            return {}
        nodes = self.max_nodes
        if self.game.has_views and any(isinstance(player, Perfect) for player in self.line_up):
            nodes = MOST_NODES  # perfect has it solved anyway, under this limit
        solved = solved_tables(what_is_known(self.game, Budget(nodes)))
        return {name: solved[own] for name, own in SOLVED.items() if own in solved}

    def play(self, numbers: range, inputs: Mapping[str, Path]) -> Tables:
        contest_between = self.seating(inputs)
        levels = [
            self._level(str(player), contest_between(*[place] * self.game.seats), numbers)
            for place, player in enumerate(self.line_up)
        ]
        levels.append(self._lead_limits())
        rounds = range(self.rounds_in(numbers.start), self.rounds_in(numbers.stop))
        return stack([*levels, self._skill(contest_between, rounds), self._openings(rounds)])

    def _level(self, name: str, contest: MoveContest, numbers: range) -> Tables:
        """Gives the tables of one level's games against itself."""
        games = contest.play(numbers)

        def histogram(values: Array) -> list[tuple[str, int, int]]:
            return [(name, value, count) for value, count in Counter(values.tolist()).items()]

        by_outcome = Counter(games.outcomes.tolist())
        outcome_rows = (
            (name, outcome, by_outcome[code])
            for code, outcome in enumerate(outcomes(self.game.seats))
        )
        branching = (
            (name, number, *_branching(contest, games, row))
            for row, number in games.numbered_below(MEASURED_GAMES)
        )
        figures = {figure_name(PLIES, name): games.plies, figure_name(MARGIN, name): games.margins}
        return {
            "outcomes": frame(outcome_rows, player=str, outcome=str, games=int),
            "lengths": frame(histogram(games.plies), player=str, plies=int, games=int),
            "margins": frame(histogram(games.margins), player=str, margin=int, games=int),
            "branching": frame(branching, player=str, game=int, choices=int, moves=int),
            "records": first_games(contest, games, self.sample, player=name),
            **positions_table(contest, games, self.sample, player=name),
            **cut_table(games, self.draw_after, player=name),
            **sums_of(figures, numbers),
            **self.effort(contest),
            **self._points(name, games),
        }

    def _lead_limits(self) -> Tables:
        """Gives a row of `limits` for first's lead over the last seat, if that is not second."""
        is_needed = self.game.has_views and self.game.seats > 2 and self.game.is_quickly_known
        graph = self.game.graph() if is_needed else None
        if not graph:
            return {}
        leads = firsts_leads(graph.scores)  # with the zeros of a game that is cut short
        return {
            "limits": frame([("lead", min(leads), max(leads))], figure=str, least=int, most=int)
        }

    def _points(self, name: str, games: Games) -> Tables:
        """Gives how one level's points fell, in a game with a view."""
        if not self.game.has_views:
            return {}
        rows = ((name, *row) for row in Counter(firsts_leads(games.scores)).items())
        tables = {"leads": frame(rows, player=str, lead=int, games=int)}
        if self.game.seats > 2:
            by_scores = Counter(map(tuple, games.scores.tolist()))
            tables["seat_scores"] = seat_scores_table(by_scores, player=name)
        return tables

    def _skill(self, contest_between: Callable[..., MoveContest], numbers: range) -> Tables:
        """Plays each level against the one below it, taking every seat in turn."""
        names = list(map(str, self.line_up))
        seats = self.game.seats
        rows = []
        lead_rows = []
        incidents = []
        for weak, strong in itertools.pairwise(range(len(names))):
            net_wins = np.zeros(len(numbers), np.int64)
            leads = np.zeros(len(numbers), np.int64)
            for strong_seat in range(seats):
                places = [strong if seat == strong_seat else weak for seat in range(seats)]
                contest = contest_between(*places)
                games = contest.play(numbers)
                incidents.append(incidents_of(contest))
                leads += seats * games.scores[:, strong_seat] - games.scores.sum(axis=1)
                winners = games.outcomes
                has_won = winners == strong_seat
                has_lost = ~has_won & (winners < seats)
                net_wins[has_won] += seats - 1
                net_wins[has_lost] -= 1
            for wins, rounds in Counter(net_wins.tolist()).items():
                rows.append((names[strong], names[weak], wins, rounds))
            for lead, rounds in Counter(leads.tolist()).items():
                lead_rows.append((names[strong], names[weak], lead, rounds))
        tables = {"skill": frame(rows, player=str, opponent=str, net_wins=int, rounds=int)}
        if self.game.has_views:
            tables["skill_leads"] = frame(lead_rows, player=str, opponent=str, lead=int, rounds=int)
        return tables | stack(incidents)

    def _openings(self, numbers: range) -> Tables:
        """Plays the top level against itself, after an opening move that is drawn at random."""
        players = [self.line_up[-1]] * self.game.seats
        random_plies = max(1, self.random_plies)
        contest = contest_of(self.game, players, self.seed, random_plies, prefers_graph=True)
        games = contest.play(numbers)
        first_moves = games.record[0].tolist()
        seen = Counter(zip(first_moves, games.outcomes.tolist(), strict=True))
        rows = (
            (move + 1, outcome, seen[move, code])
            for move in contest.openings
            for code, outcome in enumerate(outcomes(self.game.seats))
        )
        tables = {"openings": frame(rows, opening=int, outcome=str, games=int)}
        if self.game.has_views:
            by_lead = Counter(zip(first_moves, firsts_leads(games.scores), strict=True))
            lead_rows = ((move + 1, lead, count) for (move, lead), count in by_lead.items())
            tables["opening_leads"] = frame(lead_rows, opening=int, lead=int, games=int)
        return tables | incidents_of(contest)

    def finish(self, tables: Tables) -> Tables:
        exact = tables.get("exact", frame([], player=str, outcome=str, exact=str))
        played = tables["outcomes"].join(exact, on=["player", "outcome"], how="left")
        level = pl.col("player").cast(pl.Enum(list(map(str, self.line_up))))
        outcome = pl.col("outcome").cast(pl.Enum(outcomes(self.game.seats)))
        finished = tables | {
            "outcomes": played.sort(level, outcome),
            "openings": tables["openings"].sort("opening", outcome),
        }
        for name in ("branching", "records", "positions"):
            if name in tables:
                finished[name] = tables[name].sort(level, "game", maintain_order=True)
        return finished


def _defaults_for(typed: dict[str, Any]) -> dict[str, Any]:
    """Gives the defaults that suit a balance, as it is typed."""
    if {"games", "players", "max_nodes"} <= typed.keys():  # as in a stored result
        return {}
    try:
        max_nodes = TypeAdapter(Whole | None).validate_python(typed.get("max_nodes"))
        return dict(defaults_for(read_game(typed.get("game")), max_nodes, typed.get("players")))
    except ValueError:  # its own field reports the fault
        return {}


def _branching(contest: MoveContest, games: Games, row: int) -> tuple[int, int]:
    """Counts the choices that were made in one game, and the moves that they offered."""
    moves = contest.moves(shortened(games), row)
    *before_moves, _last = (status for _, status, _ in contest.rules.referee().along(moves))
    offered = [len(status.moves) for status in before_moves if status.seat != CHANCE_SEAT]
    return len(offered), sum(offered)
