"""A sweep: every combination of some parameters' values, each an arm of one experiment."""

import itertools
import json
import math
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from firstmove.basics.fields import BadKeyError, key_name, respell_keys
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
    """A copy with one parameter set. In a list, entries count from 0."""
    return dict(_set(parameters, "", path.split("."), value))


def _set(outer: Any, name: str, keys: list[str], value: Any) -> Any:
    """`name` is that of the parameter that holds `outer`."""
    if not keys:
        return value
    key, *inner = keys
    if key.isdecimal() and (name == "players" or isinstance(outer, list | tuple)):
        entries = list(outer) if isinstance(outer, list | tuple) else [outer, outer]
        if (index := int(key)) >= len(entries):
            raise BadKeyError(name, f"to sweep its entry {key}, list that many: they count from 0.")
        entries[index] = _set(entries[index], name, inner, value)
        return entries
    if name in _NAMED_BY and isinstance(outer, str):
        outer = {_NAMED_BY[name]: outer}
    if not isinstance(outer := outer or {}, dict):
        advice = (
            f"say which entry, as in {name}.0.{key}"
            if isinstance(outer, list)
            else f"write {name} as keys with values"
        )
        raise BadKeyError(name, f"to sweep {key}, {advice}.")
    key = next((own for own in outer if key_name(own) == key), key)
    return outer | {key: _set(outer.get(key), key_name(key), inner, value)}


def keys_of(model: BaseModel) -> dict[str, Any]:
    """Its values as JSON, by each key that can set one."""
    written = model.model_dump(mode="json")
    if isinstance(model, Coded):
        return written | {key_name(key): value for key, value in model.as_typed().items()}
    return written | ({"size": written["board"]} if "board" in written else {})


def value_at(experiment: Experiment, path: str) -> tuple[Any, Any]:
    """A parameter, and the same as JSON."""
    value: Any = experiment
    written: Any = None
    for depth, key in enumerate(keys := path.split(".")):
        is_setting = keys[0] == "players" and depth and not key.isdecimal()
        if is_setting and experiment.roster and depth == 1 + keys[1].isdecimal():
            # One player for all seats is the same as the first.
            value = experiment.roster.read(value[0] if depth == 1 else value)
        written = keys_of(value) if isinstance(value, BaseModel) else written
        names = (
            written
            if isinstance(written, dict)
            else range(len(written))
            if isinstance(written, list)
            else ()
        )
        if (name := next((it for it in names if key_name(it) == key), None)) is None:
            raise BadKeyError(path, "this cannot be swept. Set it outside the sweep.")
        written = written[name]
        if isinstance(value, BaseModel):
            value = (
                written
                if isinstance(value, Coded) or not hasattr(value, key)
                else getattr(value, key)
            )
        else:
            value = value[name]
    return value, written


def label(experiment: Experiment, path: str, typed: Sequence[Any] = ()) -> Label:
    """A swept value as it stands in the tables: a whole number, text, or null for none."""
    if (roster := experiment.roster) and path == "players":
        return roster.line_up_name(vars(experiment)["players"])
    value, written = value_at(experiment, path)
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
        case BaseModel() if type(value).__str__ is not BaseModel.__str__:
            return str(value)
        case (int(), *_) if path.endswith(("board", "game.size")):
            return shape_name(value)
        case (int() | str(), *_):
            return " ".join(map(str, value))
    return json.dumps(written, ensure_ascii=False)
