"""Experiments as the YAML that a person would write."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from numbers import Number
from pathlib import PurePath
from typing import Any

import yaml
from pydantic import BaseModel

from firstmove.basics.errors import UserError
from firstmove.config.document import MAX_VALUES
from firstmove.config.sweep import Label, with_value
from firstmove.games.base import Rules
from firstmove.games.rules import BUILT_IN
from firstmove.kinds.base import Experiment

BASES_TRIED = 8  # of a sweep's arms, to take the shared parameters from

SweptArm = tuple[Mapping[str, Label], Experiment]  # with its labels, by path


class _Writer(yaml.SafeDumper):
    """Our reader takes every scalar for text, so numbers and OFF need no quotes."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)  # type: ignore[no-untyped-call]
        is_text = kind is yaml.ScalarNode and not tag.endswith((":null", ":merge"))
        return self.DEFAULT_SCALAR_TAG if is_text else tag


def _as_text(value: Any) -> Any:
    match value:
        case Mapping():
            return {str(key): _as_text(inner) for key, inner in value.items()}
        case bool():
            return str(value).lower()
        case int() if value >= 10_000:
            return f"{value:_}"
        case None:
            return None
        case str() | Number() | PurePath():
            return str(value)
        case BaseModel():
            return _as_text(value.model_dump(mode="json"))
        case set() | frozenset():
            return sorted(map(_as_text, value), key=str)
        case _ if getattr(value, "ndim", None) == 0:  # one of NumPy's scalars
            return _as_text(value.item())
        case Iterable() if not isinstance(value, bytes):
            if len(entries := list(itertools.islice(value, MAX_VALUES + 1))) > MAX_VALUES:
                raise UserError(f"A list has over {MAX_VALUES:,} values, which is the limit.")
            return list(map(_as_text, entries))
    raise UserError(f"{value!r} is not a value for a config. Give text, numbers, lists or dicts.")


def _dump(value: Any, *, flow: bool | None) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 10**6}
    return str(yaml.dump(_as_text(value), None, _Writer, default_flow_style=flow, **options))


def one_line(value: Any) -> str:
    return _dump([value], flow=True).strip()[1:-1]


def experiment_yaml(name: str, body: Mapping[str, Any]) -> str:
    """A whole config, with this one experiment."""
    lines = ["experiments:", f"  {one_line(name)}:"]
    for key, value in _as_text(body).items():  # once, since a generator can't be read twice
        if isinstance(value, dict) and any(len(one_line(it)) > 12 for it in value.values()):
            lines += [f"    {key}:", *(f"      {one_line(k)}: {one_line(value[k])}" for k in value)]
        else:
            lines.append(f"    {key}: {one_line(value)}")
    return "\n".join(lines) + "\n"


def as_typed(experiment: Experiment, *, defaults: bool = False) -> dict[str, Any]:
    """Its parameters, with built-in games by name, and one player if it has every seat."""
    typed = experiment.model_dump(mode="json", exclude_defaults=not defaults)
    for key, value in experiment:
        if isinstance(value, Rules) and key in typed:
            name = next((name for name, rules in BUILT_IN.items() if rules == value), None)
            typed[key] = name or value.model_dump(mode="json", exclude_defaults=True)
        elif key == "players" and key in typed and len(set(value)) == 1:
            typed[key] = typed[key][0]
        elif key == "seed":  # left out, it would be that of the config it is pasted into
            typed[key] = value
    return typed


def definition_of(arms: Sequence[SweptArm]) -> dict[str, Any] | None:
    """An experiment that has just these arms, or None if no plain sweep gives them."""
    paths = list(arms[0][0])
    axes = {
        path: {labels[path]: _value_at(experiment, path) for labels, experiment in arms}
        for path in paths
    }
    for _, base in [*arms[:BASES_TRIED], arms[-1]]:
        shared = _without(as_typed(base), paths)
        with suppress(ValueError):
            if all(_built(it, shared, axes, labels) == it for labels, it in arms):
                sweep = {path: list(values.values()) for path, values in axes.items()}
                return {"kind": base.kind, **shared} | ({"sweep": sweep} if sweep else {})
    return None


def _value_at(experiment: Experiment, path: str) -> Any:
    key, *inner = path.split(".")
    if not inner:
        return as_typed(experiment, defaults=True)[key]
    outer = experiment.line_up[0] if key == "players" else getattr(experiment, key)  # type: ignore[attr-defined]
    value = outer.model_dump(mode="json") if hasattr(outer, "model_dump") else outer
    for step in inner:
        value = value[step]
    return value


def _without(typed: dict[str, Any], paths: Sequence[str]) -> dict[str, Any]:
    kept = {}
    for key, value in typed.items():
        inner = [path.removeprefix(f"{key}.") for path in paths if path.startswith(f"{key}.")]
        if inner and key == "players" and isinstance(value, str):
            value = {"name": value}
        if inner and isinstance(value, dict):
            value = _without(value, inner)
        if key not in paths and value != {}:
            kept[key] = value
    return kept


def _built(
    like: Experiment,
    typed: dict[str, Any],
    axes: Mapping[str, Mapping[Label, Any]],
    labels: Mapping[str, Label],
) -> Experiment:
    for path in sorted(axes):
        typed = with_value(typed, path, axes[path][labels[path]])
    return like.model_validate(typed)
