"""Options that several commands take, and checking them as the config would be."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from pydantic import BaseModel, ValidationError

from firstmove.basics.errors import UserError
from firstmove.basics.fields import BadKeyError
from firstmove.config.document import parse
from firstmove.config.faults import explain
from firstmove.kinds.base import Experiment

Checked = TypeVar("Checked", bound=BaseModel)


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


ConfigOption = Annotated[Path, typer.Option("--config", help="The experiments.")]
ResultsOption = Annotated[Path, typer.Option("--results", help="The results folder.")]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="table is for people.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
GameArgument = Annotated[
    str, typer.Argument(help="A built-in name, an animal, or rules as in the config.")
]


def typed_game(text: str) -> Any:
    return parse(text, "GAME").data or text


def checked(model: type[Checked], typed: Mapping[str, Any]) -> Checked:
    """Validate arguments, naming the one at fault as it was typed."""
    try:
        valid = model.model_validate({k: value for k, value in typed.items() if value is not None})
        if isinstance(valid, Experiment):
            valid.rehearse()
    except (ValidationError, BadKeyError) as error:
        location, message = explain(error)
        keys = [key for key in location if isinstance(key, str)]
        if keys[:1] == ["game"]:
            raise UserError(f"{'.'.join(['GAME', *keys[1:]])}: {message}") from error
        flag = f"--{keys[-1].replace('_', '-')}: " if keys else ""
        raise UserError(flag + message) from error
    return valid
