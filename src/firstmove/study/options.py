"""The arguments and options that several commands take, and how what was typed is checked."""

from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer
from pydantic import BaseModel, ValidationError

from firstmove.basics.errors import UserError
from firstmove.basics.fields import BadKeyError
from firstmove.games.own.code import allowing
from firstmove.games.own.rules import is_own
from firstmove.study.document import parse
from firstmove.study.experiment import Experiment
from firstmove.study.mistakes import Location, explain
from firstmove.study.progress import searching

Checked = TypeVar("Checked", bound=BaseModel)

ConfigOption = Annotated[Path, typer.Option("--config", help="The experiments.")]
ResultsOption = Annotated[Path, typer.Option("--results", help="The results folder.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
NodesOption = Annotated[
    str | None, typer.Option(metavar="N", help="Past this, what is not proved is open.")
]
MemoryOption = Annotated[
    str | None, typer.Option(metavar="N", help="The most that the search may hold.")
]
GameArgument = Annotated[
    str, typer.Argument(help="A built-in name, an animal, a .py file, or rules as in the config.")
]
ExperimentsArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[EXPERIMENT]...", help="By default, all.")
]


def typed_game(text: str) -> Any:
    """The argument GAME, which is YAML, as a config's `game` would hold it."""
    return parse(text, "GAME").data or text


def checked(model: type[Checked], typed: Mapping[str, Any]) -> Checked:
    """Validate a command's arguments, of which those left out are None."""
    given = {key: value for key, value in typed.items() if value is not None}
    try:
        with searching(None) if is_own(given.get("game")) else nullcontext():
            with allowing(Path()):
                valid = model.model_validate(given)
            if isinstance(valid, Experiment):
                valid.check_ahead()
    except (ValidationError, BadKeyError) as error:
        location, message = explain(error)
        argument = _argument_at(location)
        raise UserError(f"{argument}: {message}" if argument else message) from error
    return valid


def _argument_at(location: Location) -> str | None:
    """What the command line calls a parameter, such as GAME.board or --max-nodes."""
    keys = [key for key in location if isinstance(key, str)]
    if not keys:
        return None
    if keys[0] == "game":
        return ".".join(["GAME", *keys[1:]])
    if keys[0] == "players":
        return "--players"
    return "--" + keys[-1].replace("_", "-")
