"""Players meet in many games, or one player plays a solitaire many times."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, cast

import polars as pl
from pydantic import Field, field_validator

from firstmove.basics.fields import BadKeyError, Whole
from firstmove.estimates.histograms import CUT_SHORT, FINISHED
from firstmove.games.outcomes import ALL_OUTCOME_EVENTS, SEATS, outcome_events, outcomes
from firstmove.kinds import solitaire, solitaire_match
from firstmove.kinds.contest import first_games
from firstmove.kinds.game_contest import (
    POSITIONS,
    GameContest,
    incidents_of,
    mover_name,
    positions_table,
)
from firstmove.kinds.games import BOTH_RANDOM, ENGINE, one_for_each_seat
from firstmove.kinds.hidden_play import SOLVED_PLAY, seat_scores
from firstmove.kinds.limits import LIMITS
from firstmove.kinds.match_tally import BREAKDOWNS, tally_tables
from firstmove.kinds.odds import countable_sets, exact_odds, odds_where_play_repeats
from firstmove.kinds.pace import game_seconds
from firstmove.kinds.running import (
    MEANS,
    REPLICATES,
    TABLES,
    replicate,
    replicates_table,
    running_tables,
)
from firstmove.kinds.simulation import PRECISION, CheckedSimulation
from firstmove.players.base import PYTHON_COST, Entry
from firstmove.players.move_contests import MoveContest, PythonContest
from firstmove.study.experiment import JOB_SECONDS, Shard, Table, Tables, add_up, frame

REPLAYED = 100  # of the first games, whose running counts are stored one by one
USUAL_SAMPLE = 10
MOST_TRACKED_PLIES = 300  # of an endless game: each length has a curve for each outcome


class Match(GameContest, CheckedSimulation):
    kind: ClassVar[str] = "match"
    tables: ClassVar[dict[str, Table]] = {
        "outcomes": Table(
            "Games by outcome, and its exact chance if known.", "estimated", (), is_optional=True
        ),
        "lengths": Table("The same, by the plies played.", "estimated", ()),
        "openings": Table(
            "The same, given the opening move.", "estimated", ("opening",), is_optional=True
        ),
        **solitaire.solitaire_tables(),
        **TABLES,
        "replicates": REPLICATES,
        "margins": Table(
            "In a user's game: games by first's lead.", "estimated", (), is_optional=True
        ),
        "seat_scores": seat_scores(),
        "records": Table("The first games, with their scores.", "record", is_optional=True),
        "positions": POSITIONS,
        "engine": ENGINE,
        "limits": LIMITS,
        "solved_play": SOLVED_PLAY,
        **MEANS,
        **PRECISION,
    }
    counts: ClassVar[dict[str, tuple[str, ...]]] = {
        **CheckedSimulation.counts,
        **dict.fromkeys(["lengths", "openings", "margins", "scores", "costs"], ("games",)),
        "seat_scores": ("games",),
    }

    players: tuple[Entry, ...] = Field(
        BOTH_RANDOM, validate_default=True, description="One for each seat, or one for them all."
    )
    track_breakdowns: bool = Field(
        False, description="Keep convergence by length and by opening, as well as by outcome."
    )
    sample: Whole | None = Field(
        None,
        ge=0,
        le=1_000,
        description="The first games to keep. By default, 10 if it has a user's code.",
    )

    _one_for_each_seat = field_validator("players", mode="wrap")(one_for_each_seat)

    @property
    def is_random(self) -> bool:
        return set(self.players) == {"random"}

    def check_ahead(self) -> None:
        super().check_ahead()
        if not self.track_breakdowns:
            return
        if self.is_solitaire:
            message = "a game of one seat has no outcomes to break down. Leave this out."
            raise BadKeyError("track_breakdowns", message)
        # Only its graph can tell whether a game in Python ever reaches its cap.
        plies = self.contest({}).max_plies if self.game.is_in_python else self.game.ply_limit
        if plies and plies > MOST_TRACKED_PLIES:
            raise BadKeyError(
                "track_breakdowns",
                f"{plies:,} lengths are too many to track. "
                f"Set the game's draw_after to {MOST_TRACKED_PLIES} or less.",
            )

    def games_in_all(self) -> int | None:
        return None if self.precision or self.replicates else self.games

    @property
    def wants_exact_odds(self) -> bool:
        return all(player.is_predictable for player in self.line_up)

    def games_in_ten_seconds(self) -> int:
        if not self.is_random or self.game.is_in_python:
            return super().games_in_ten_seconds()
        if self.game.as_sets() and self.game.cells <= 9:  # played through a table of its moves
            return 2 * 10**9
        plies_in_ten_seconds = 5 * 10**8 if self.game.seats == 2 else 2 * 10**8
        return plies_in_ten_seconds // self.game.typical_plies

    def shards(self) -> list[Shard]:
        shards = super().shards()
        if self.is_solitaire or self._may_have_exact_odds():
            return shards
        return [shard for shard in shards if shard.part != "exact"]

    def _may_have_exact_odds(self) -> bool:
        if self.wants_exact_odds and not self.played_game.is_too_large:
            return True
        return self.is_random and countable_sets(self.game) is not None

    def seconds_for(self, shard: Shard) -> float:
        if shard.part == "exact" and not self.shard_size:
            return 0.1 if self.game.is_tiny else JOB_SECONDS / 3
        return super().seconds_for(shard)

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        if shard.part == "exact" and self.is_solitaire:
            return solitaire_match.exact_tables(self.game, self.line_up[0], self.random_plies)
        if shard.part == "exact":
            game = self.played_game
            odds = exact_odds(game, self.line_up, self.random_plies)
            odds = odds or odds_where_play_repeats(game, self.line_up, self.random_plies)
            return {f"exact_{name}": odds[name].drop("games", strict=False) for name in odds}
        if shard.part == "replicates":
            contest = self.contest(inputs)
            return {"replicates": self._replicates(shard, contest)} | incidents_of(contest)
        return super().run(shard, inputs)

    def _replicates(self, shard: Shard, contest: MoveContest) -> pl.DataFrame:
        if self.is_solitaire:
            return solitaire_match.replicates(contest, shard, self.replicate_games)

        def games_by_outcome(start: int, stop: int) -> Any:
            return contest.tally(start, stop).by_length.sum(axis=0)

        events = list(outcome_events(self.game.seats).values())
        return replicate(events, games_by_outcome, shard, self.replicate_games)

    def play(self, numbers: range, inputs: Mapping[str, Path]) -> Tables:
        contest: MoveContest = self.contest(inputs)
        if self.is_solitaire:
            tables = solitaire_match.tally_tables(contest, numbers)
        else:
            tables = tally_tables(contest, numbers, track_breakdowns=self.track_breakdowns)
        return tables | self._sample_games(contest, numbers) | self.effort(contest)

    def _sample_games(self, contest: MoveContest, numbers: range) -> Tables:
        """Plays again those of these games that are kept in full, since a tally keeps no moves."""
        sample = self.sample
        if sample is None:
            sample = USUAL_SAMPLE if self.code() else 0
        if not sample:
            return {}
        games = contest.play(numbers[: max(sample - numbers.start, 0)])
        records = first_games(contest, games, sample)
        return {"records": records, **positions_table(contest, games, sample)}

    def finish(self, tables: Tables) -> Tables:
        finished = dict(tables)
        for name in ("records", "positions"):
            if name in tables:
                finished[name] = tables[name].sort("game", maintain_order=True)
        if self.is_solitaire:
            return finished | solitaire_match.finished(tables, self.games, self.replicates)
        finished |= _with_exact_chances(tables)
        chances = self._chances_of_events(finished)
        events = list(chances)
        finished |= running_tables(tables["convergence"], events, self.games, chances)
        return finished | {"replicates": replicates_table(tables, events)}

    def _chances_of_events(self, tables: Tables) -> dict[str, str | None]:
        """Gives each event to publish, in order, with its exact chance if that is known."""
        events = outcome_events(self.game.seats)
        chances = {events[outcome]: exact for outcome, _, exact in tables["outcomes"].rows()}
        if self.track_breakdowns:
            for breakdown in BREAKDOWNS:
                for number, outcome, _, exact in tables[breakdown.table].rows():
                    chances[breakdown.event(number, outcome)] = exact
        return chances

    def sample_of(self, table: Callable[[str], pl.DataFrame]) -> pl.DataFrame:
        """Gives the running count of each outcome, which every match keeps for its first games.

        A solitaire has no outcomes, so it gives its sample games.
        """
        if self.is_solitaire:
            return pl.DataFrame() if self.sample == 0 else table("records")
        is_outcome = pl.col("event").is_in(list(ALL_OUTCOME_EVENTS.values()))
        count = min(REPLAYED, max(1, self.games_in_ten_seconds()))
        running = table("convergence").filter(is_outcome, pl.col("games") <= count)
        running = running.with_columns(game=pl.col("games") - 1)
        return running.pivot("event", index="game", values="hits")

    def _contest_for_one_game(self) -> MoveContest:
        """One quick game of a large game is over in Python before any code could be compiled."""
        game, players = self.game, self.line_up
        is_large = game.is_in_python and (game.is_too_large or not game.is_quickly_known)
        can_do_without = is_large and not any(player.needs_a_graph for player in players)
        if can_do_without and game_seconds(game, players, PYTHON_COST) < JOB_SECONDS:
            return PythonContest(game.without_graph(), players, self.seed, self.random_plies)
        return cast(MoveContest, self.model_copy(update={"games": 1}).contest({}))

    def one_game(self, numbers: range) -> pl.DataFrame:
        """Plays one game, and gives the ply, side and move of each turn, and last the outcome.

        With one seat, the last row also has the score, and the cost if the game has one.
        """
        rules = self.game
        contest = self._contest_for_one_game()
        played = contest.play(numbers)
        moves = contest.moves(played, 0)
        earlier = rules.move_numbers()
        seats = rules.turns([*earlier, *moves])[len(earlier) :]
        rows = (
            (ply, mover_name(seat, rules.seats), name)
            for ply, (seat, name) in enumerate(zip(seats, rules.names_of(moves), strict=False), 1)
        )
        names = (FINISHED, CUT_SHORT) if self.is_solitaire else outcomes(rules.seats)
        ending: dict[str, Any] = {"outcome": pl.lit(names[played.outcomes[0]])}
        if self.is_solitaire:
            ending["score"] = pl.lit(int(played.scores[0, 0]), pl.Int64)
        if played.costs is not None:
            ending["cost"] = pl.lit(int(played.costs[0]), pl.Int64)
        is_last = pl.col("ply") == len(moves)
        return frame(rows, ply=int, side=str, move=str).with_columns(
            pl.when(is_last).then(value).alias(column) for column, value in ending.items()
        )


def _with_exact_chances(tables: Tables) -> Tables:
    """Gives each table of sampled games the column `exact`, which is null where it is unknown."""
    lengths = tables["lengths"]
    totals = lengths.group_by("outcome").agg(pl.col("games").sum())
    if "exact_lengths" in tables:  # a possible length gets a row, even if no game had it
        unseen = tables["exact_lengths"].select("plies", "outcome", games=pl.lit(0, pl.Int64))
        lengths = add_up(pl.concat([lengths, unseen]), "games")
    is_possible = (pl.col("games") > 0) | (pl.col("exact").fill_null("0") != "0")
    found = {
        "outcomes": _beside_exact(totals, tables.get("exact_outcomes")),
        "lengths": _beside_exact(lengths, tables.get("exact_lengths")).filter(is_possible),
        "openings": _beside_exact(tables["openings"], tables.get("exact_openings")),
    }
    if "margins" in tables:
        exact = tables.get("exact_margins", frame([], margin=int, chance=str))
        both = tables["margins"].join(
            exact.rename({"chance": "exact"}), on="margin", how="full", coalesce=True
        )
        found["margins"] = both.with_columns(pl.col("games").fill_null(0)).sort("margin")
    return found


def _beside_exact(sample: pl.DataFrame, exact: pl.DataFrame | None) -> pl.DataFrame:
    """Joins games by outcome to their exact chances, and puts the outcomes in the seats' order."""
    *numbers, _outcome, _games = sample.columns
    if exact is None:
        joined = sample.with_columns(exact=pl.lit(None, pl.String))
    else:
        joined = sample.join(
            exact.rename({"chance": "exact"}), on=[*numbers, "outcome"], how="left"
        )
    return joined.sort(*numbers, pl.col("outcome").cast(pl.Enum(outcomes(len(SEATS)))))
