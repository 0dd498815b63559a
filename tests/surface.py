"""All that a program can rely on, as plain data. `python -m tests.surface` prints it.

released.json is what this printed at each release, joined. Nothing in it may go.
"""

import importlib
import inspect
import json
import re

import typer

import firstmove
from firstmove.cli.app import app
from tests.helpers import ROOT, run_module

JSON_COMMANDS = [
    "solve tic-tac-toe --json",
    "count tic-tac-toe --json",
    "prove {board:\u00a03x4} --json",
    "animal domino --largest-board 2 --json",
    "cats-game 3 5 --json",
    "oski plays --board ........SAW........ --played SAW --depth 2 --json",
    "oski review saw paw --depth 1 --json",
    "show --format json --results tests/store/format_1",
    "show cats_game --format json --results tests/store/format_1",
    "claims --format json --results tests/store/format_1",
]


def arguments(thing):
    """In order, each with its kind and any default."""
    if not inspect.isfunction(thing := getattr(thing, "py_func", thing)):
        return []
    found = inspect.signature(thing).parameters.values()
    return [str(it.replace(annotation=it.empty)) for it in found]


def imported(path):
    module, _, name = path.rpartition(".")
    exec(f"from {module} import {name} as thing", found := {})
    return found["thing"]


def documented_imports():
    text = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    for module, names in re.findall(r"from (firstmove[\w.]*) import (.*)", text):
        try:
            importlib.import_module(module)
        except ModuleNotFoundError:  # an example adds it
            continue
        yield from (f"{module}.{name}" for name in names.split(", "))


def flags(command=None, name="firstmove"):
    command = command or typer.main.get_command(app)
    yield from (f"{name} {flag}" for parameter in command.params for flag in parameter.opts)
    for inner, each in getattr(command, "commands", {}).items():
        yield from (f"{name} {inner}", *flags(each, f"{name} {inner}"))


def fields(value, prefix):
    if isinstance(value, list):
        return {field for each in value for field in fields(each, prefix)}
    items = value.items() if isinstance(value, dict) else ()
    return {
        field
        for key, each in items
        for field in (f"{prefix}.{key}", *fields(each, f"{prefix}.{key}"))
    }


def config_keys(schema):
    """Each with its default, by the model's name."""
    for name, model in {"top": schema, **schema["$defs"]}.items():
        for key, field in model.get("properties", {}).items():
            yield f"{name}.{key} = {json.dumps(field.get('default', field.get('const')))}"
    yield from (f"game {name}" for name in schema["$defs"]["GameName"]["anyOf"][0]["enum"])


if __name__ == "__main__":

    def printed(line):
        return json.loads(run_module("firstmove", *line.split(" "), check=True).stdout)

    names = [*(f"firstmove.{name}" for name in firstmove.__all__), *documented_imports()]
    surface = {
        "names": {name: arguments(imported(name)) for name in sorted(names)},
        "flags": sorted(flags()),
        "json": {line: sorted(fields(printed(line), "")) for line in JSON_COMMANDS},
        "config": sorted(config_keys(printed("schema"))),
    }
    print(json.dumps(surface, indent=1))
