"""A sweep: every combination of some parameters' values, each an arm of one experiment."""

import itertools
import json
import math
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from firstmove.basics.fields import BadKeyError, key_name, respell_keys
from firstmove.games.base import Rules
from firstmove.games.grid import shape_name
from firstmove.games.own.code import Coded
from firstmove.study.document import check_no_decimal_commas
from firstmove.study.experiment import Experiment

MAX_ARMS = 2_000
_NAMED_BY = {"game": "variant", "players": "name"}  # the key that a name alone stands for

Label = int | str | None


def axes(typed: dict[str, Any], prefix: str = "") -> dict[str, list[Any]]:
    """Each swept parameter's values. One inside another is `outer.inner`, however it was typed."""
    found: dict[str, list[Any]] = {}
    for key, values in respell_keys(typed).items():
        if isinstance(values, dict):
            found |= axes(values, f"{prefix}{key}.")
        elif isinstance(values, list) and values:
            found[prefix + key] = values
        else:
            raise BadKeyError(prefix + key, "give a list of values to try, as in [5, 6, 7].")
    return found


def combinations(swept: dict[str, list[Any]]) -> list[dict[str, int]]:
    """For each arm, the index of each parameter's value."""
    if (arms := math.prod(map(len, swept.values()))) > MAX_ARMS:
        raise ValueError(f"it has {arms:,} combinations; the limit is {MAX_ARMS:,}.")
    indexes = itertools.product(*(range(len(values)) for values in swept.values()))
    return [dict(zip(swept, choice, strict=True)) for choice in indexes]


def with_value(parameters: dict[str, Any], path: str, value: Any) -> dict[str, Any]:
    """A copy with one parameter set."""
    key, _, inner = path.partition(".")
    if inner:
        outer = parameters.get(key) or {}
        if key in _NAMED_BY and isinstance(outer, str):
            outer = {_NAMED_BY[key]: outer}
        if not isinstance(outer, dict):
            raise BadKeyError(key, f"to sweep {path}, write {key} as keys with values.")
        value = with_value({key_name(name): part for name, part in outer.items()}, inner, value)
    return parameters | {key: value}


def keys_of(model: BaseModel) -> dict[str, Any]:
    """Its values as JSON, by each key that can set one."""
    written = model.model_dump(mode="json")
    if isinstance(model, Coded):
        return written | {key_name(key): value for key, value in model.as_typed().items()}
    return written | ({"size": written["board"]} if "board" in written else {})


def label(experiment: Experiment, path: str, typed: Sequence[Any] = ()) -> Label:
    """A swept value as it stands in the tables: a whole number, text, or null for none."""
    value: Any = experiment
    written: Any = None
    keys = path.split(".")
    if (roster := experiment.roster) and keys[0] == "players":
        if not keys[1:]:
            return roster.line_up_name(value.players)
        # Only one player for both seats is written as keys with values, so the first will do.
        value, keys = roster.read(value.players[0]), keys[1:]
    for key in keys:
        written = keys_of(value) if isinstance(value, BaseModel) else written
        if not isinstance(value, BaseModel) or key not in written:
            raise BadKeyError(path, "this cannot be swept. Set it outside the sweep.")
        is_own = isinstance(value, Coded) or not hasattr(value, key)
        value, written = written[key] if is_own else getattr(value, key), written[key]
    match value:
        case bool():
            return str(value).lower()
        case None | int() | str():
            return written  # type: ignore[no-any-return]
        case float():
            try:
                check_no_decimal_commas(typed)
            except ValueError as error:
                raise BadKeyError(path, str(error)) from error
            return f"{value:g}"
        case Rules():
            return str(value)
        case (int(), *_) if path.endswith(("board", "game.size")):
            return shape_name(value)
        case (int() | str(), *_):
            return " ".join(map(str, value))
    return json.dumps(written, ensure_ascii=False)
