"""The JSON Schema of a config, made from the models.

It knows names as the docs spell them. Only `load_study` can tell whether options fit together.
"""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from firstmove.basics.fields import choice_name, whole_number
from firstmove.games.rules import BUILT_IN, FAMILIES, read_game
from firstmove.players.base import Roster
from firstmove.study.config import TopLevel
from firstmove.study.experiment import KINDS

SCHEMA_FILE = "config.schema.json"

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_NUMBER_AS_TEXT = r"^-?\d[\d_, ]*(\.\d+)?([eE]\+?\d+)?$"
_NAME = r"^(?![_-])([\w-]|[^\x00-\x7f]){1,64}$"  # to an editor, \w is ASCII
_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


class _AsTyped(GenerateJsonSchema):
    """A validator that runs before a field's own is there to take a shorter way of writing it."""

    def function_before_schema(self, schema: Any) -> Schema:
        reader = schema["function"]["function"]
        if reader is read_game:
            return _ref("Game")
        inner = super().function_before_schema(schema)
        if reader.__name__ == "_spelt_out":  # a precision
            return {"anyOf": [inner, {"type": ["number", "string"]}]}
        if reader is choice_name or isinstance(getattr(reader, "__self__", None), type):
            return inner
        if reader is whole_number:
            return inner | {"type": ["integer", "string"], "pattern": _NUMBER_AS_TEXT}
        if "anyOf" in inner and inner["anyOf"][0].get("type") == "array":  # it is loose already
            return inner
        if inner.get("type") == "string":
            return {"type": ["string", "number", "array"]}
        if inner.get("type") == "array" and inner.get("items") == _TEXT:  # words, or numbers
            inner["items"] = {"type": ["string", "number", "boolean", "null"]}
            return {"anyOf": [inner, {"type": ["string", "number"]}]}
        if "prefixItems" in inner:  # one for both seats
            return {"anyOf": [inner, inner["prefixItems"][0]]}
        if inner.get("type") == "array":
            inner["items"] = {"anyOf": [inner["items"], _TEXT]}
        return {"anyOf": [inner, _TEXT]}

    def function_wrap_schema(self, schema: Any) -> Schema:
        """A list with one for each seat, or one for them all."""
        inner = super().function_wrap_schema(schema)
        return {"anyOf": [inner, inner["items"]]} if "items" in inner else inner

    def function_plain_schema(self, schema: Any) -> Schema:
        return _ref(schema["function"]["function"].__self__.title)  # a roster reads it

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Schema:
        found = super().default_schema(schema)
        if isinstance(schema.get("default"), BaseModel):
            found.pop("default", None)
        return found

    def get_json_ref_counts(self, json_schema: Schema) -> Any:
        return dict.fromkeys(self.json_to_defs_refs, 1)  # ours are defined afterwards

    def get_schema_from_definitions(self, json_ref: Any) -> Schema | None:
        return self.definitions.get(self.json_to_defs_refs.get(json_ref))  # type: ignore[arg-type]


def schema_text() -> str:
    return json.dumps(config_schema(), indent=1, ensure_ascii=False) + "\n"


def config_schema() -> Schema:
    rosters = dict.fromkeys(kind.roster for kind in KINDS.values() if kind.roster)
    players = dict.fromkeys(player for roster in rosters for player in roster.classes.values())
    models = [TopLevel, *KINDS.values(), *FAMILIES, *players]
    wanted: Any = [(model, "validation") for model in models]
    generated = models_json_schema(wanted, schema_generator=_AsTyped)[1]["$defs"]
    defined = json.loads(json.dumps(generated), object_hook=_with_standard_bounds)
    for name, kind in KINDS.items():
        _add_kind_and_sweep(defined[kind.__name__], name, kind.__name__)
    top = defined.pop(TopLevel.__name__)
    top["properties"]["experiments"] |= {
        "propertyNames": {"pattern": _NAME},
        "additionalProperties": _experiment(),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **top,
        "title": "A firstmove config",
        "$defs": defined | _games(defined) | {it.title: _player(it, defined) for it in rosters},
    }


def _with_standard_bounds(schema: Schema) -> Schema:
    """Pydantic leaves its own words for bounds that are set outside a validator."""
    return {_BOUNDS.get(key, key): value for key, value in schema.items()}


def _experiment() -> Schema:
    branches = [
        {"if": {"properties": {"kind": {"const": name}}}, "then": _ref(kind.__name__)}
        for name, kind in KINDS.items()
    ]
    kinds = {"kind": {"enum": list(KINDS)}}
    return {"type": "object", "required": ["kind"], "properties": kinds, "allOf": branches}


def _add_kind_and_sweep(kind: Schema, name: str, defined_as: str) -> None:
    own = kind["properties"]
    values = {"type": ["array", "object"], "minItems": 1}  # an object sweeps what is inside
    swept = {key: values | {"items": _ref(f"{defined_as}/properties/{key}")} for key in own}
    sweep = {
        "description": "Parameters, each with a list of values. Every combination is run.",
        "type": "object",
        "properties": swept,
        "patternProperties": {rf"^({'|'.join(own)})\.": values},
        "additionalProperties": False,
    }
    kind["properties"] = {"kind": {"const": name}, **own, "sweep": sweep}
    kind.pop("required", None)  # it may be in the sweep


def _games(defined: Schema) -> Schema:
    name = {
        "description": "A built-in game, an animal, or a .py file.",
        "anyOf": [{"enum": [*BUILT_IN]}, _TEXT],
    }
    for family in FAMILIES:
        defined[family.__name__]["properties"]["variant"] = _ref("GameName")
        defined[family.__name__].pop("required", None)  # the variant may supply it
        if "board" in (own := defined[family.__name__]["properties"]):
            own["size"] = {"description": "The board.", "type": ["integer", "string", "array"]}
    families = [_ref(family.__name__) for family in FAMILIES]
    own = [_with_key("file", "A game in Python."), _with_key("openspiel", "One of OpenSpiel's.")]
    return {"GameName": name, "Game": {"anyOf": [_ref("GameName"), *families, *own]}}


def _with_key(key: str, about: str) -> Schema:
    """Its other keys are the user's own."""
    return {
        "type": "object",
        "required": [key],
        "properties": {key: _TEXT | {"description": about}},
    }


def _player(roster: Roster[Any], defined: Schema) -> Schema:
    models = dict.fromkeys(roster.classes.values())
    for model in models:
        names, own = [n for n, it in roster.classes.items() if it is model], defined[model.__name__]
        named = {"enum": names} if names[1:] else {"const": names[0]}
        own["properties"]["name"] = own["properties"].get("name", {}) | named
    bots = _TEXT | {"pattern": r"\.py$"}, _with_key("file", "A bot in Python.")
    return {"anyOf": [{"enum": list(roster.classes)}, *(_ref(it.__name__) for it in models), *bots]}
