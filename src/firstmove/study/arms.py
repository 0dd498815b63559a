"""One experiment's parameters, from a config or a call, checked and made into its arms."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import ValidationError

from firstmove.basics.checkpoints import watcher
from firstmove.basics.errors import suggest
from firstmove.basics.fields import BadKeyError, key_name, respell_keys
from firstmove.games.own.code import CodeError
from firstmove.study import sweep
from firstmove.study.experiment import KINDS, Experiment, Input, Shard, Tables, retrieve
from firstmove.study.mistakes import Location, ParameterError, explain

MAX_SHARDS = 200_000  # in a whole config


@dataclass(frozen=True)
class Arm:
    """One combination of a sweep; an experiment with no sweep has one arm."""

    swept: dict[str, sweep.Label]
    parameters: Experiment
    inputs: dict[str, Input]
    pilot: Mapping[Shard, Tables] = field(default_factory=dict)  # if it is kept in memory

    def sized(self, play: Callable[[Shard], Tables] | None = None) -> Self:
        """The arm with its number of games settled. By default, a pilot is played here and kept."""
        pilot: dict[Shard, Tables] = {}

        def play_here(shard: Shard) -> Tables:
            watcher().announce(f"Playing a pilot, to size the run: {shard.start:,} games so far.")
            return pilot.setdefault(shard, self.parameters.run(shard, self.files()))

        return replace(self, parameters=self.parameters.sized(play or play_here), pilot=pilot)

    def files(self) -> dict[str, Path]:
        """Where its inputs are, outside a run. A built-in list is downloaded if need be."""
        return {key: file.path or retrieve(file.name) for key, file in self.inputs.items()}


class _Sweep(NamedTuple):
    """A sweep's values by parameter; and for each arm, the index of each parameter's value."""

    values: dict[str, list[Any]]
    choices: list[dict[str, int]]

    def sentence_for(self, choice: dict[str, int]) -> str:
        """What to add to a message to say which of the game's settings met a fault, if any."""
        rules = [path for path in choice if path.startswith("game.")]
        settings = [f"{path} = {self.values[path][choice[path]]}" for path in rules]
        return f" The sweep was at {', '.join(settings)}." if settings else ""


def count_arms(body: dict[str, Any]) -> int:
    """How many arms an experiment has. This is far quicker than reading them."""
    typed = next((value for key, value in body.items() if key_name(key) == "sweep"), None)
    return len(_read_sweep(typed).choices)


def read_arms(body: dict[str, Any], seed: int, folder: Path) -> list[Arm]:
    """The arms of an experiment, or a `ParameterError`.

    `body` has its kind, its parameters and any sweep. `seed` serves if it sets none, and its files
    are looked for in `folder`.
    """
    try:
        parameters = respell_keys(body)
    except BadKeyError as error:
        raise ParameterError((error.key,), str(error)) from error
    kind = _read_kind(parameters.pop("kind", None))
    swept = _read_sweep(parameters.pop("sweep", None))
    sweeps_one_seat = any(re.match(r"players\.\d", path) for path in swept.values)
    if sweeps_one_seat and "players" in kind.model_fields:
        parameters.setdefault("players", kind.model_fields["players"].default)
    if "seed" in kind.model_fields:
        parameters.setdefault("seed", seed)

    def read_arm(choice: dict[str, int]) -> Arm:
        own = parameters
        try:
            for path in sorted(choice):  # `rules` before `rules.komi`, which it would replace
                own = sweep.with_value(own, path, swept.values[path][choice[path]])
            experiment = kind.model_validate(own)
            experiment.check_ahead()
            labels = {path: sweep.label(experiment, path, swept.values[path]) for path in choice}
            return Arm(labels, experiment, experiment.inputs(folder))
        except (ValidationError, BadKeyError) as error:
            location, message = explain(error)
            location = _where_typed(location, choice)
            if location == ("game",):  # the fault is in its code
                message += swept.sentence_for(choice)
            raise ParameterError(location, message) from error
        except CodeError as error:
            raise ParameterError((), f"{error}{swept.sentence_for(choice)}") from error

    arms = [read_arm(choice) for choice in swept.choices]
    if len({tuple(arm.swept.values()) for arm in arms}) < len(arms):
        message = "two of its values are the same, or have the same name. Change one."
        raise ParameterError(("sweep",), message)
    return arms


def count_shards(arms: Iterable[Arm], so_far: int = 0) -> int:
    """The shards of these arms, added to those `so_far`. Too many are a `ParameterError`."""
    for arm in arms:
        so_far += len(arm.parameters.shards())
        if so_far > MAX_SHARDS:
            message = f"with it, the config has over {MAX_SHARDS:,} shards."
            raise ParameterError((), f"{message} Lower games, or raise shard_size.")
    return so_far


def warnings_of(arms: Iterable[Arm]) -> list[str]:
    """What the user should know of the files that these arms read."""
    return sorted({file.warning for arm in arms for file in arm.inputs.values() if file.warning})


def _read_kind(typed: object) -> type[Experiment]:
    if typed is None:
        raise ParameterError((), f"it needs a kind. Choose from: {', '.join(KINDS)}.")
    name = key_name(typed)
    if name not in KINDS:
        message = f"there is no kind called '{typed}'. {suggest(name, KINDS)}"
        raise ParameterError(("kind",), message)
    return KINDS[name]


def _read_sweep(typed: object) -> _Sweep:
    typed = typed or {}
    if not isinstance(typed, dict):
        raise ParameterError(("sweep",), "give each parameter a list, as in {games: [10, 100]}.")
    try:
        values = sweep.axes(typed)
        return _Sweep(values, sweep.combinations(values))
    except BadKeyError as error:
        raise ParameterError(("sweep", error.key), str(error)) from error
    except ValueError as error:
        raise ParameterError(("sweep",), str(error)) from error


def _where_typed(location: Location, choice: dict[str, int]) -> Location:
    """Where the user wrote a parameter: a swept one is in the sweep, at this arm's value."""
    for path, index in choice.items():
        keys = tuple(path.split("."))
        if location[:1] == (path,) or location[: len(keys)] == keys:
            return "sweep", path, index, *location[len(keys) :]
    return location
