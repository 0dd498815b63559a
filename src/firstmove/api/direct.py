"""Games and experiments computed on the spot, in this process. Nothing is stored."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import polars as pl

from firstmove.api.stored import load, warned_of, whole
from firstmove.basics.errors import UserError
from firstmove.certificates.shipped import shipped_strategy
from firstmove.config.document import parse
from firstmove.config.form import single_study
from firstmove.config.study import Arm
from firstmove.games.outcomes import SEATS, outcomes
from firstmove.kinds.base import Tables, frame
from firstmove.kinds.convergence import MAX_GAMES
from firstmove.kinds.match import Match
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.kinds.solve import Solve
from firstmove.pipeline.merging import join_arms, merge
from firstmove.pipeline.order import make_order
from firstmove.pipeline.pieces import computed
from firstmove.store.manifest import Cost
from firstmove.store.publishing import publish
from firstmove.store.results import Results
from firstmove.tables.answers import certified_answer, count_answer, solution_answer

Game = str | Mapping[str, Any]

_NAME = "experiment"


def experiment(kind: str, *, estimates: bool = False, **parameters: Any) -> dict[str, pl.DataFrame]:
    """The tables that a run would store. The parameters, and any `sweep`, are as in a config."""
    arms = _arms(kind, parameters)
    draft = make_order(_NAME, arms, Path()).draft
    stored, tables = join_arms(draft.arms, [_tables(arm) for arm in arms])
    if not estimates:
        return tables
    with tempfile.TemporaryDirectory() as folder:  # estimates are read off a stored result
        cost = Cost(shards=0, cpu_seconds=0, peak_memory_mb=0)
        publish(Results(Path(folder)), draft.model_copy(update={"arms": stored}), tables, cost)
        return load(_NAME, results=folder, estimates=True)


def solve(game: Game, **parameters: Any) -> dict[str, Any]:
    """Who wins with best play, as `firstmove solve --json` says it."""
    arm = _only_arm("solve", {"game": game, **parameters})
    asked = cast(Solve, arm.parameters)
    if certificate := not asked.wants_a_search and shipped_strategy(asked.game):
        return certified_answer(asked, certificate)
    return solution_answer(_tables(arm))


def count(game: Game, **parameters: Any) -> dict[str, Any]:
    """Exact counts and odds, as `firstmove count --json` says them."""
    return count_answer(_tables(_only_arm("count", {"game": game, **parameters})))


def play_game(
    game: Game, players: Any = "random", *, seed: int = 0, number: int = 0
) -> pl.DataFrame:
    """The moves of one game of a match: the same as that game of any run with this seed."""
    from firstmove.simulators.matches import Matches  # Numba is slow to import

    typed = {"game": game, "players": players, "seed": seed}
    match = cast(Match, _only_arm("match", typed).parameters)
    rules, numbers = match.game, _one_game(number)
    played = Matches(rules, rules.engine(), match.line_up, match.seed).play(
        numbers.start, numbers.stop
    )
    moves = played.moves[: played.plies[0], 0].tolist()
    earlier, names = rules.move_numbers(), dict(enumerate(rules.move_names()))
    seats = rules.turns([*earlier, *moves])[len(earlier) :]
    ending = {len(moves): outcomes(rules.seats)[played.outcomes[0]]}
    rows = (
        (ply, SEATS[seat], names.get(move, move + 1), ending.get(ply))
        for ply, (seat, move) in enumerate(zip(seats, moves, strict=False), 1)
    )
    return frame(rows, ply=int, side=str, move=str, outcome=str)


def play_oski(players: Any = "greedy", *, number: int = 0, **parameters: Any) -> pl.DataFrame:
    """The plays of one game of `oski_selfplay`, after its opener at ply 0."""
    arm = _only_arm("oski_selfplay", {"players": players, **parameters})
    numbers = _one_game(number)
    contest = cast(OskiSelfplay, arm.parameters).model_copy(update={"sample": numbers.stop})
    tables = contest.play(numbers, arm.files())
    opener = frame([(0, tables["records"]["words"][0].split()[0])], ply=int, word=str)
    plays = tables["plays"].drop("game").unique().sort("ply")
    return pl.concat([opener, plays], how="diagonal")


def _one_game(number: int) -> range:
    if not 0 <= (number := whole("number", number)) < MAX_GAMES:
        raise UserError(f"number: games count from 0 to under {MAX_GAMES:,}, so not {number}.")
    return range(number, number + 1)


def _arms(kind: str, parameters: Mapping[str, Any]) -> list[Arm]:
    if isinstance(game := parameters.get("game"), str) and game.startswith("{"):  # as in a shell
        parameters = {**parameters, "game": parse(game, "game").data}
    _, study = single_study(_NAME, {"kind": kind, **parameters}, Path())
    return warned_of(study).experiments[_NAME]


def _only_arm(kind: str, parameters: Mapping[str, Any]) -> Arm:
    if "sweep" in parameters:
        raise UserError(f"sweep: for a sweep, call experiment('{kind}', ...).")
    return _arms(kind, parameters)[0]


def _tables(arm: Arm) -> Tables:
    return merge(arm.parameters, computed(arm.parameters, arm.files()))
