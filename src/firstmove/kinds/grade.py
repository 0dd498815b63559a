"""How good a rule of thumb is: a bot's exact value, the best response to it, and its mistakes."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, cast

import polars as pl
from pydantic import Field, PlainValidator, ValidationInfo, WithJsonSchema, model_validator

from firstmove.basics.fields import AnyCase, BadKeyError, Whole
from firstmove.basics.long_fractions import long_text
from firstmove.games.base import Rules
from firstmove.games.graph import Listing
from firstmove.games.outcomes import SEATS
from firstmove.games.own.code import Code
from firstmove.games.own.moves import steady
from firstmove.games.own.referee import Referee
from firstmove.hidden.tree import MOST_NODES, PLAINLY_OVER, EndlessError, tree_size
from firstmove.jit.compile import Array
from firstmove.kinds.games import GameExperiment
from firstmove.kinds.grading import BOT, PERFECT, RESPONSE, Grader, LineUp, Slip, has_best_play
from firstmove.kinds.hidden_grading import HIDDEN_GRADE_TABLES, GradeRequest, HiddenGrader
from firstmove.kinds.prospects import (
    PROSPECT_TABLES,
    mean_score,
    prospect_tables,
    weighted_sum,
)
from firstmove.players.base import Bot, Player, PlaysForField, read_player
from firstmove.players.bots import is_bot
from firstmove.players.mixes import LEAST_SAMPLES, Sampling
from firstmove.players.roster import AS_WRITTEN
from firstmove.players.steady_bot import BUILT_IN_POSITIONS, SteadyBot, listing_for_bots
from firstmove.solvers.chains.prospects import Prospects, prospects_of
from firstmove.solvers.chains.spread import spreads_of
from firstmove.solvers.scored import BestPlay
from firstmove.solvers.values import Number
from firstmove.study.experiment import JOB_SECONDS, Demand, Shard, Table, Tables, frame, stack

TRY_A_MATCH = (
    "Only a bot whose move depends on the position alone can be graded exactly. "
    "A match estimates how good any bot is: use kind: match."
)
BY_SIZE, BY_WEIGHT = "size", "weighted"  # the two rankings of mistakes
MOVES_APART = "\n"  # in a cell that holds several. No move's name has a line break
# At the least, to size jobs by.
POSITIONS_A_SECOND = 2_000
POSITIONS_A_MEGABYTE = 700
NODES_A_SECOND = 5_000
NODES_A_MEGABYTE = 2_000
SAMPLING_SECONDS = 600

_SLIP_COLUMNS: dict[str, Any] = {
    "seat": str,
    "ranking": str,
    "rank": int,
    "position": str,
    "picture": str,
    "moves": str,
    "best": str,
    "size": str,
    "met": str,
    "weighted": str,
    "loops": int,
}


def _read_bot(typed: object, info: ValidationInfo) -> Player:
    """Validates `bot`. Unless the game has a view, it must be a user's code, and make no errors."""
    game = info.data.get("game")
    if game is None or game.has_views:  # with no game, the game's own fault is the one to report
        player = read_player(typed)
        if player.name == RESPONSE:
            raise ValueError(
                f"{RESPONSE} plays differently against each opponent, so it has no grade. "
                "Grade the player that it would face."
            )
        return player
    if not isinstance(typed, Bot) and not is_bot(typed):
        raise ValueError(
            "give a Python file with `def choose(game, position, rng)`, as in hold_at.py or "
            "{file: hold_at.py, hold: 25}. For the exact odds of a built-in player, use count."
        )
    bot = typed if isinstance(typed, Bot) else Bot.read(typed)
    if bot.error_rate:
        raise BadKeyError("error_rate", f"errors are made at random. {TRY_A_MATCH}")
    return bot


_BOT_SCHEMA = {
    "anyOf": [
        {"type": "string"},
        {"type": "object", "required": ["file"]},
        {"type": "object", "required": ["name"]},
    ]
}
GradedBot = Annotated[Player, PlainValidator(_read_bot), AS_WRITTEN, WithJsonSchema(_BOT_SCHEMA)]
Seat = Annotated[Literal["all", "first", "second", "third", "fourth", "fifth", "sixth"], AnyCase]


class _Pairing(NamedTuple):
    """A player in one seat, and who has all the others."""

    player: str
    seat: int
    against: str


class Grade(GameExperiment):
    """Grades a bot that uses no randomness, in a game whose positions can all be listed.

    In a game with a view it grades any player, and says how much it can be exploited.
    """

    kind: ClassVar[str] = "grade"
    tables: ClassVar[dict[str, Table]] = {
        "values": Table(
            "A player's share in each seat against each opponent; or alone, its mean score. A "
            "fraction is exact, and a decimal is proved to be right to its last place but one.",
            "proved",
            is_optional=True,
        ),
        "choices": Table(
            "By seat: the positions where the bot can have a choice, and how many are mistakes; "
            "and how often that seat's best response departs from best play.",
            "exact",
            is_optional=True,
        ),
        "mistakes": Table(
            "The bot's worst moves: by the `size` of what each gives away, and `weighted` by how "
            "often it is `met`. Those two are rounded.",
            "record",
            is_optional=True,
        ),
        "departures": Table(
            "Where the best response gains most by making no move of best play.",
            "record",
            is_optional=True,
        ),
        **PROSPECT_TABLES,
        **HIDDEN_GRADE_TABLES,
    }

    bot: GradedBot = Field(
        description="A Python file with `choose`, and any of its settings. In a game with a view, "
        "it may be any player."
    )
    seat: Seat = Field("all", description="The bot's seat, if it can play only one.")
    max_rows: Whole = Field(
        10, ge=1, le=10_000, description="The most positions in each list, for each seat."
    )
    max_positions: Whole | None = Field(
        None,
        ge=1,
        le=10**8,
        description="The most positions to list, in a built-in game; or with a view, nodes.",
    )
    plays_for: PlaysForField = None
    samples: Whole | None = Field(
        None,
        ge=LEAST_SAMPLES,
        le=10**7,
        description="In a game with a view: how often to ask a player in each situation where its "
        "chances cannot be worked out.",
    )
    # Not `seed`, which a config would fill in, so that grades that sample nothing changed with it.
    sample_seed: Whole = Field(0, ge=0, description="The seed of those samples.")

    @model_validator(mode="after")
    def _has_the_seat(self) -> Self:
        if self.seat != "all" and self.seat not in SEATS[: self.game.seats]:
            raise BadKeyError("seat", f"{self.game} has no {self.seat} seat.")
        return self

    def check_ahead(self) -> None:
        super().check_ahead()
        if self.game.has_views:
            self._check_hidden_game()
            return
        for key in ("plays_for", "samples", "sample_seed"):
            if getattr(self, key):
                message = f"this is for a game with a view, and {self.game} hides nothing."
                raise BadKeyError(key, f"{message} Leave it out.")
        if self.game.is_too_large:
            raise BadKeyError(
                "game",
                f"{self.game} has too many positions to list, so no bot can be graded exactly. "
                "A match estimates how good one is: use kind: match.",
            )

    def _check_hidden_game(self) -> None:
        game, most = self.game, self.max_positions or MOST_NODES
        if game.seats > 2 and self.seat != "all":
            raise BadKeyError(
                "seat", "with a view and three seats or more, a player is graded in all of them."
            )
        if game.seats == 1 and self.plays_for == "share":
            raise BadKeyError("plays_for", f"{game} has one seat, which plays for its score.")
        size = tree_size(game)
        if size.is_endless:
            raise BadKeyError("game", str(EndlessError(game)))
        if size.nodes > PLAINLY_OVER * most:
            raise BadKeyError(
                "game",
                f"{game} has more than {most:,} nodes in its tree, too many for a best response. "
                "A match estimates how good a player is: use kind: match.",
            )
        try:
            self.bot.check_can_play(game)
            for seat in self.bots_seats:
                self.bot.check_seat(game, seat)
        except ValueError as error:
            raise BadKeyError("bot", str(error)) from error

    def seconds_for(self, shard: Shard) -> float:
        if self.game.has_views:
            return JOB_SECONDS
        return 1 if self.game.is_in_python and self.game.is_tiny else JOB_SECONDS

    def demand(self, shard: Shard) -> Demand:
        if self.game.has_views:
            nodes = tree_size(self.game).nodes
            return Demand(SAMPLING_SECONDS + nodes / NODES_A_SECOND, nodes // NODES_A_MEGABYTE)
        positions = self.max_positions or self.game.position_limit or BUILT_IN_POSITIONS
        return Demand(positions / POSITIONS_A_SECOND, positions // POSITIONS_A_MEGABYTE)

    @property
    def bots_seats(self) -> list[int]:
        return list(range(self.game.seats)) if self.seat == "all" else [SEATS.index(self.seat)]

    @property
    def responding_seats(self) -> list[int]:
        """The seats from which a response can face the bot in every other."""
        seats = set(range(self.game.seats))
        if len(seats) == 1:
            return []
        return [seat for seat in sorted(seats) if seats - {seat} <= set(self.bots_seats)]

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        if self.game.has_views:
            request = GradeRequest(
                rules=self.game,
                player=self.bot,
                seats=self.bots_seats,
                plays_for=self.plays_for or self.bot.aim,
                sampling=Sampling(self.samples, self.sample_seed),
                most_rows=self.max_rows,
                most_nodes=self.max_positions or MOST_NODES,
            )
            return HiddenGrader(request).tables()
        coded = self.game.as_code()
        solved = _solved(self.game, coded.code if coded else None, self.max_positions)
        referee = self.game.referee()
        bot = SteadyBot(cast(Bot, self.bot), referee, solved.listing, TRY_A_MATCH)
        grader = Grader(solved.listing, bot, solved.best_play)
        for seat in self.bots_seats:  # so that a fault in the bot shows before any long work
            grader.allowed(seat)
        lister = _SlipLister(referee, solved.listing, self.max_rows)
        return self._value_tables(grader, solved.kept) | self._slip_tables(grader, lister)

    def _pairings(self, grader: Grader) -> Iterator[_Pairing]:
        for seat in self.bots_seats:
            if self.seat == "all" or self.game.seats == 1:
                yield _Pairing(BOT, seat, BOT)
            if grader.best_play and self.game.seats > 1:
                yield _Pairing(BOT, seat, PERFECT)
            if self.game.seats == 2:
                yield _Pairing(BOT, seat, RESPONSE)
        for seat in self.responding_seats:
            yield _Pairing(RESPONSE, seat, BOT)
        for seat in self.bots_seats if grader.best_play else ():
            yield _Pairing(PERFECT, seat, PERFECT)

    def _value_tables(self, grader: Grader, kept: dict[LineUp, "_Play"]) -> Tables:
        """Gives `values`, and how the play of each line-up ends and how long it takes."""
        plays: dict[LineUp, _Play] = {}
        rows = []
        for player, seat, against in self._pairings(grader):
            line_up = grader.line_up(player, seat, against)
            if line_up not in plays:
                plays[line_up] = kept.get(line_up) or _play_of(grader, line_up)
            if BOT not in line_up:
                kept[line_up] = plays[line_up]
            prospects = plays[line_up].prospects
            is_alone = self.game.seats == 1
            value = mean_score(prospects) if is_alone else _share(prospects, seat, len(line_up))
            opponent = None if is_alone else against
            rows.append((player, SEATS[seat], opponent, _name_of(line_up), long_text(value)))
        values = frame(rows, player=str, seat=str, against=str, line_up=str, value=str)
        return {"values": values} | stack(play.tables for play in plays.values())

    def _slip_tables(self, grader: Grader, lister: "_SlipLister") -> Tables:
        """Gives `choices`, `mistakes` and `departures`. The last two need best play."""
        best_play = grader.best_play
        counts = []
        mistakes: list[tuple[Any, ...]] = []
        departures: list[tuple[Any, ...]] = []
        for seat in sorted({*self.bots_seats, *self.responding_seats}):
            row: dict[str, Any] = {"seat": SEATS[seat], "measure": grader.measure}
            if seat in self.bots_seats:
                row["positions"] = len(grader.choices(seat))
            if seat in self.bots_seats and best_play:
                row["measure"], slips = grader.mistakes(seat)
                row["mistakes"] = len(slips)
                row["mistakes_met"] = sum(slip.met > 0 for slip in slips)
                moves = _Moves(seat, grader.allowed(seat), best_play.best_edges)
                mistakes += lister.rows(slips, moves, BY_SIZE)
                mistakes += lister.rows(slips, moves, BY_WEIGHT)
            if seat in self.responding_seats and best_play:
                slips = grader.departures(seat)
                row["departures"] = len(slips)
                moves = _Moves(seat, grader.response(seat).is_played, best_play.best_edges)
                departures += lister.rows(slips, moves, BY_WEIGHT)
            counts.append(row)
        numbers = dict.fromkeys(["positions", "mistakes", "mistakes_met", "departures"], int)
        columns: dict[str, Any] = {"seat": str, "measure": str, **numbers}
        return {
            "choices": frame(([row.get(name) for name in columns] for row in counts), **columns),
            "mistakes": frame(mistakes, **_SLIP_COLUMNS),
            "departures": frame(departures, **_SLIP_COLUMNS).drop("ranking"),
        }


class _Play(NamedTuple):
    """How one line-up's games go, and the same as rows of the stored tables."""

    prospects: Prospects
    tables: Tables


class _Solved(NamedTuple):
    """What is the same for every bot in one game, and so is shared by the arms of a sweep."""

    listing: Listing
    best_play: BestPlay | None
    kept: dict[LineUp, _Play]  # for the line-up with no bot


@lru_cache(maxsize=1)
def _solved(rules: Rules, code: Code | None, most: int | None) -> _Solved:
    """`code` is in the cache's key, since the same rules may be read again after an edit."""
    listing = listing_for_bots(rules, most)
    return _Solved(listing, BestPlay(listing.graph) if has_best_play(listing.graph) else None, {})


def _name_of(line_up: LineUp) -> str:
    return " v ".join(line_up)


def _play_of(grader: Grader, line_up: LineUp) -> _Play:
    """Works out a line-up's games. A bot that plays alone gets the spread of its lengths too."""
    graph = grader.game_of(line_up)
    prospects = prospects_of(graph)
    tables = prospect_tables(prospects, spreads_of(graph) if line_up == (BOT,) else None)
    label = pl.lit(_name_of(line_up)).alias("line_up")
    return _Play(prospects, {name: rows.select(label, pl.all()) for name, rows in tables.items()})


def _share(prospects: Prospects, seat: int, seats: int) -> Number:
    """Gives a seat's share: a win is 1, and a tie is split. Endless play is a tie of them all."""
    terms = [(Fraction(1, seats), prospects.endless)]
    for scores, chance in prospects.endings.items():
        if scores[seat] == max(scores):
            terms.append((Fraction(1, scores.count(scores[seat])), chance))
    return weighted_sum(terms, prospects.within)


class _Moves(NamedTuple):
    """By edge, the moves that one seat makes, and those of best play."""

    seat: int
    is_made: Array
    is_best: Array


def _rounded(number: float) -> str:
    return f"{number:.6g}"


def _weight(slip: Slip) -> float:
    """Gives a slip's size times how often it is met, rounded so that equal weights rank alike."""
    return float(_rounded(float(slip.size) * slip.met))


_RANKINGS: dict[str, Callable[[Slip], tuple[Any, ...]]] = {
    BY_SIZE: lambda slip: (-float(slip.size), -_weight(slip), slip.position),
    BY_WEIGHT: lambda slip: (-_weight(slip), slip.position),
}


class _SlipLister(NamedTuple):
    """Writes the largest slips as rows, with their positions and moves as the game names them."""

    referee: Referee
    listing: Listing
    most: int

    def rows(self, slips: Sequence[Slip], moves: _Moves, ranking: str) -> list[tuple[Any, ...]]:
        if ranking == BY_WEIGHT:
            slips = [slip for slip in slips if slip.met > 0]
        largest = heapq.nsmallest(self.most, slips, key=_RANKINGS[ranking])
        return [
            (SEATS[moves.seat], ranking, rank, *self._cells(slip, moves))
            for rank, slip in enumerate(largest, 1)
        ]

    def _cells(self, slip: Slip, moves: _Moves) -> tuple[Any, ...]:
        position = self.listing.positions[slip.position]
        names = self.referee.names(position, self.referee.status(position).moves)
        by_edge = list(enumerate(names, int(self.listing.graph.edges_from[slip.position])))
        made = [name for edge, name in by_edge if moves.is_made[edge]]
        best = [name for edge, name in by_edge if moves.is_best[edge] and name not in made]
        return (
            steady(repr(position)),
            self.referee.picture(position),
            MOVES_APART.join(made),
            MOVES_APART.join(best),
            long_text(slip.size),
            _rounded(slip.met),
            _rounded(_weight(slip)),
            int(slip.is_in_loop),
        )
