"""Pydantic's errors, as one plain sentence at one place."""

import re

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from firstmove.basics.errors import suggest
from firstmove.basics.fields import BadKeyError
from firstmove.config.document import Location

_EXPECTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text",
    "tuple": "a list in square brackets",
    "list": "a list in square brackets",
    "dict": "keys with values, as in {key: value}",
    "model": "keys with values, as in {key: value}",
}


def explain(error: ValidationError | BadKeyError) -> tuple[Location, str]:
    """Where the first fault is, and what to say of it."""
    if isinstance(error, BadKeyError):
        return (error.key,), str(error)
    fault = error.errors()[0]
    location = tuple(step for step in fault["loc"] if step != "[key]")
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, BadKeyError):
        location += (cause.key,)
    return location, str(cause) if cause else _sentence(fault)


def _sentence(fault: ErrorDetails) -> str:
    kind, typed, context = fault["type"], fault["input"], fault.get("ctx", {})
    shown = "nothing" if typed is None else repr(typed if len(str(typed)) < 60 else "...")
    match kind:
        case "float_parsing" if re.fullmatch(r"-?\d+,\d+", str(typed)):
            return f"write {typed} with a decimal point: {typed.replace(',', '.')}."
        case "missing" if isinstance(fault["loc"][-1], int):
            return "the list is too short. Give one entry for each side."
        case "missing":
            return "this key is needed. Add it."
        case "literal_error":
            choices = re.findall(r"'([^']+)'", context["expected"])
            return f"{shown} is not a choice. {suggest(str(typed), choices)}"
        case "greater_than_equal":
            return f"it must be at least {context['ge']:,}, not {typed}."
        case "less_than_equal":
            return f"it must be at most {context['le']:,}, not {typed}."
        case "too_short" | "string_too_short":
            return "it must not be empty."
        case "too_long":
            return f"it has too many entries; the most is {context['max_length']}."
    expected = _EXPECTED.get(kind.split("_")[0])
    if expected and kind != "string_too_long":
        return f"expected {expected}, but found {shown}."
    return f"{fault['msg'].replace('Input should', 'it must')}, not {shown}."
