"""Experiments asked for on the spot, by a command or from Python, and checked as a config is."""

import warnings
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import closing
from numbers import Real
from pathlib import Path
from typing import Any

from firstmove.basics import hash_seed
from firstmove.basics.checkpoints import watcher
from firstmove.basics.errors import UserError
from firstmove.basics.files import digest
from firstmove.basics.locations import cache_folder
from firstmove.basics.sources import source_digest
from firstmove.basics.text import counted
from firstmove.games.own.code import allowing
from firstmove.study.arguments import as_config_data
from firstmove.study.arms import Arm, count_shards, read_arms, warnings_of
from firstmove.study.document import parse
from firstmove.study.experiment import MAX_GAMES, Experiment, Shard, Tables
from firstmove.study.orders import computing_modules
from firstmove.study.progress import searching
from firstmove.study.shards import all_pieces, merge, noting
from firstmove.study.workers import computed_by_workers, usable_cores

SHARED_SECONDS = 20  # of play, below which a second process would not repay its start


def arms_of(kind: str, parameters: Mapping[str, Any]) -> list[Arm]:
    """The arms of an experiment whose parameters are Python's values, ready to compute."""
    game = parameters.get("game")
    if isinstance(game, str) and game.startswith("{"):  # as it would be typed in a shell
        parameters = {**parameters, "game": parse(game, "game").data}
    with allowing(Path()):
        body = as_config_data({"kind": kind, **parameters})
        arms = read_arms(body, seed=0, folder=Path())
        count_shards(arms)
    warn(warnings_of(arms))
    return [arm.sized() for arm in arms]


def only_arm(kind: str, parameters: Mapping[str, Any]) -> Arm:
    """As `arms_of`, for a call that gives one answer and so takes no sweep."""
    if "sweep" in parameters:
        raise UserError(f"sweep: for a sweep, call experiment('{kind}', ...).")
    return arms_of(kind, parameters)[0]


def tables_of(arm: Arm, cores: int | None = None) -> Tables:
    """Compute an arm's tables, and warn of any incidents."""
    tables, incidents = tables_and_incidents(arm, cores)
    warn(incidents)
    return tables


def tables_and_incidents(arm: Arm, cores: int | None = None) -> tuple[Tables, list[str]]:
    """Compute an arm. Long work on a user's files is shared among the cores: by default, all."""
    incidents: list[str] = []
    with closing(_tables_by_piece(arm, cores)) as shards:
        return merge(arm.parameters, noting(shards, incidents)), incidents


def _tables_by_piece(arm: Arm, cores: int | None) -> Generator[Tables, None, None]:
    """The tables of each of an arm's pieces, while it tells how many of the games are played."""
    experiment = arm.parameters
    pieces = list(all_pieces(experiment, arm.pilot))
    missing = [piece for piece in pieces if piece not in arm.pilot]
    workers = (cores or usable_cores()) if _is_worth_sharing(experiment, missing) else 1
    if workers > 1:
        computed = computed_by_workers(arm, missing, workers)
    else:
        computed = (experiment.run(piece, arm.files()) for piece in missing)
    games = max((piece.stop for piece in pieces if piece.part == "games"), default=0)
    with closing(computed):
        for piece in pieces:
            if piece.part == "games":
                watcher().announce(_games_so_far(piece.start, games))
            elif games:
                watcher().announce("The games are played. Working out the rest.")
            yield arm.pilot[piece] if piece in arm.pilot else next(computed)


def _games_so_far(played: int, games: int) -> str:
    if played:
        return f"Playing: {played:,} of {games:,} games."
    return f"Playing {counted(games, 'games')}. A first run takes longer, as it compiles code."


def _is_worth_sharing(experiment: Experiment, pieces: Sequence[Shard]) -> bool:
    """Whether it has long to play, and is a user's code that another process can load."""
    users_code = experiment.code().values()
    if not users_code or any(coded.code.given for coded in users_code):
        return False
    seconds = sum(experiment.demand(piece).seconds for piece in pieces if piece.part == "games")
    if seconds <= SHARED_SECONDS:
        return False
    return all(module.startswith("firstmove.") for module in computing_modules(experiment))


def searched(experiment: Experiment) -> Tables:
    """The tables of a long search. If it is stopped, the same command goes on from near there."""
    key = digest(experiment.model_dump_json(), source_digest(*computing_modules(experiment)))
    with searching(cache_folder("searches") / key):
        return experiment.finish(experiment.run(Shard("exact"), {}))


def needs_one_hash_seed(arms: Sequence[Arm]) -> bool:
    """Whether a bot's games here could differ from a run's, and a second process can play them.

    Our own players go by one order of the moves, whatever order the rules list them in.
    """
    if hash_seed.is_set():
        return False
    has_bot = any(
        key.startswith(("players", "bot")) for arm in arms for key in arm.parameters.code()
    )
    users_code = [coded for arm in arms for coded in arm.parameters.code().values()]
    is_all_in_files = not any(coded.code.given for coded in users_code)
    if not has_bot or not is_all_in_files:
        return False
    return any(coded.may_follow_the_hash_seed() for coded in users_code)


def whole(name: str, number: float) -> int:
    """An argument that must be a whole number. In a notebook, 1e3 is a natural way to write one."""
    if not isinstance(number, Real) or number % 1:
        raise UserError(f"{name} must be a whole number, not {number!r}.")
    return int(number)


def checked_cores(cores: int | None) -> int | None:
    """The argument `cores`, which is None for all of them."""
    if cores is not None and whole("cores", cores) < 1:
        raise UserError(f"cores must be at least 1, not {cores}.")
    return cores and int(cores)


def one_game(number: int) -> range:
    """The range of games that holds just the one with this number."""
    number = whole("number", number)
    if not 0 <= number < MAX_GAMES:
        raise UserError(f"number: games count from 0 to under {MAX_GAMES:,}, so not {number}.")
    return range(number, number + 1)


def warn(messages: Iterable[str]) -> None:
    """Give Python's warnings, on behalf of the caller's caller."""
    for message in messages:
        warnings.warn(message, stacklevel=3)
