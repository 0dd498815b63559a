"""A kind's parameters as the fields of a form, and a filled form as checked YAML."""

import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel

from firstmove.basics.errors import UserError
from firstmove.config.document import parse
from firstmove.config.study import Study, read_study
from firstmove.config.sweep import with_value
from firstmove.config.thousands import check_no_decimal_commas, two_readings
from firstmove.config.writing import experiment_yaml, one_line
from firstmove.games.base import Rules
from firstmove.games.rules import BUILT_IN
from firstmove.kinds.oski_contest import OskiContest
from firstmove.kinds.registry import KINDS
from firstmove.oski.lineup import NAMES
from firstmove.players.registry import PLAYERS

FILE = "config.yaml"


class Field(NamedTuple):
    path: str
    about: str
    default: str | None  # as YAML; None if the field is needed
    choices: tuple[str, ...] = ()
    takes_others: bool = True  # besides its choices
    is_long: bool = False  # whether it suits several lines


def fields_of(model: type[BaseModel], prefix: str = "") -> Iterator[Field]:
    """Those of a model inside it, such as OSKI's rules, come one by one."""
    for name, info in model.model_fields.items():
        path, about, default = prefix + name, info.description or "", info.default
        if isinstance(default, Rules):
            yield Field(path, about, str(default), tuple(BUILT_IN))
        elif isinstance(default, BaseModel):
            yield from fields_of(type(default), f"{path}.")
        elif info.annotation is bool:
            yield Field(path, about, one_line(default), ("true", "false"), takes_others=False)
        elif get_origin(info.annotation) is Literal:
            yield Field(path, about, default, get_args(info.annotation), takes_others=False)
        else:
            if name == "players":
                names = NAMES if issubclass(model, OskiContest) else PLAYERS
                about += f" Each is {', '.join(names)}, or `{{name: ...}}` with its settings."
            shown = None if info.is_required() else _default_text(model, name)
            yield Field(path, about, shown, is_long=get_origin(info.annotation) is dict)


def _default_text(model: type[BaseModel], name: str) -> str:
    default = model.model_fields[name].default
    if isinstance(default, dict):
        return "\n".join(f"{key}: {one_line(_plain(value))}" for key, value in default.items())
    return "" if default in (None, ()) or name == "seed" else one_line(default)


def _plain(value: Any) -> Any:
    return value.model_dump(exclude_defaults=True) if isinstance(value, BaseModel) else value


def filled(
    name: str, kind: str, typed: Mapping[str, str], sweep: Mapping[str, str], folder: Path
) -> tuple[str, Study]:
    """The YAML, and the study that it makes. Each text is YAML, by path; a blank one is left out.

    A sweep's values need no brackets. Word lists are looked for in `folder`.
    """
    body: dict[str, Any] = {"kind": kind}
    for path, text in typed.items():
        if path not in sweep and text.strip():
            body = with_value(body, path, _value(text, path))
    if sweep:
        body["sweep"] = {path: _values(text, path) for path, text in sweep.items()}
    return single_study(name.strip(), body, folder)


def single_study(name: str, body: Mapping[str, Any], folder: Path) -> tuple[str, Study]:
    """The YAML of one experiment, and the study that it makes."""
    text = experiment_yaml(name, body)
    try:
        return text, read_study(text, folder / FILE)
    except UserError as fault:  # its file and line are not the user's
        _, found, message = str(fault).partition(f"experiments.{name}")
        raise UserError(message.lstrip(".: ") if found else str(fault)) from fault


def _value(text: str, path: str) -> Any:
    if (value := parse(text, path).data) is None and "#" in text:
        raise UserError(f"{path}: a # starts a comment. Put a drawing in quotes.")
    return value


def _values(text: str, path: str) -> list[Any]:
    """With or without brackets; but [3, 4] alone is two values, and not one board."""
    if re.fullmatch(r"[1-9]\d{0,2},[1-9]\d\d", text := text.strip()):
        raise UserError(f"sweep.{path}: {two_readings(text)}")
    values: list[Any] = parse(f"[{text}]", f"sweep.{path}").data
    values = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    try:
        check_no_decimal_commas(
            values, besides=r"\d+,\d{3}"
        )  # once they are written out again, the spacing is lost
    except ValueError as error:
        raise UserError(f"sweep.{path}: {error}") from error
    return values


def for_pasting(text: str) -> str:
    """Without the line `experiments:`, which a config has already."""
    return text.replace("experiments:", "# This goes under experiments:", 1)


def about(kind: str) -> str:
    """The first line of its module."""
    return (sys.modules[KINDS[kind].__module__].__doc__ or "").partition("\n")[0]
