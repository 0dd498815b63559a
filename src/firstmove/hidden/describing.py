"""A view in plain words, from nothing but its value and the names that the user has for it."""

import dataclasses
import re
from collections.abc import Sequence
from enum import Enum
from numbers import Integral
from typing import Any

from firstmove.games.own.fields import UNNAMED, view_fields_of
from firstmove.games.own.moves import natural_order
from firstmove.games.own.referee import Referee
from firstmove.games.own.writing import written

NOTHING_SEEN = "nothing seen"

# A part with one of these names is read as what has happened, as in "after check then bet".
HISTORIES = frozenset({"actions", "bets", "betting", "calls", "history", "log", "moves", "rounds"})
CARD_NAMES = frozenset({"ace", "jack", "joker", "king", "queen"})
# What one seat's entry is called. Chips or points stay plural, so a rule of spelling will not do.
SINGULARS = {
    "bids": "bid",
    "cards": "card",
    "choices": "choice",
    "dice": "die",
    "guesses": "guess",
    "numbers": "number",
    "picks": "pick",
    "roles": "role",
    "rolls": "roll",
    "secrets": "secret",
    "values": "value",
}

_SEATS_OWN = re.compile(r"(\w+)\[(?:seat|player|me)\]")
_NAMELESS = re.compile(rf"{UNNAMED}|position|(view|position)\[\d+\]")
_COLLECTIONS = tuple, frozenset


def view_parts(referee: Referee, view: Any) -> dict[str, Any]:
    """The parts of a view, by their fields' names or by the expressions that `view` returns."""
    return view_fields_of(referee.game, view)


def view_in_words(referee: Referee, view: Any) -> str:
    """Words that can follow "with", such as "the jack, after check then bet"."""
    if view is None:
        return NOTHING_SEEN
    parts = view_parts(referee, view)
    parts.pop("seat", None)
    things = []
    events = []
    for name, value in parts.items():
        history = _history_in_words(value) if name in HISTORIES and len(parts) > 1 else ""
        if history:
            events.append(f"after {history}")
        elif not (_NAMELESS.fullmatch(name) and _is_empty(value)):
            things.append(_part_in_words(name, value))
    if not things and not events:
        return NOTHING_SEEN
    return ", ".join([listed(things) or NOTHING_SEEN, *events])


def _part_in_words(name: str, value: Any) -> str:
    """One part of a view, such as "the jack", "prize 3" or "no bets"."""
    is_one_entry = type(value) is tuple and len(value) == 1
    text = value_in_words(value[0] if is_one_entry else value)
    is_nameless = _NAMELESS.fullmatch(name)
    label = "view" if is_nameless else spoken_name(name, value)
    if text.lower() in CARD_NAMES and (is_nameless or label in ("card", "hand")):
        return f"the {text.lower()}"
    if is_nameless:
        return f"“{text}”" if isinstance(value, str) else text
    if _is_empty(value):
        return f"no {label}"
    return f"{label} {text}"


def spoken_name(name: str, value: Any) -> str:
    """A part's name as it is said: `other_hand` is "other hand", and `hands[seat]` is "hand"."""
    own = _SEATS_OWN.fullmatch(name)
    if not own:
        return name.replace("_", " ").strip() if name.isidentifier() else name
    plural = own[1]
    if plural == "hands":
        return "hand"
    if plural in SINGULARS and not isinstance(value, _COLLECTIONS):
        return SINGULARS[plural]
    return "own " + plural.replace("_", " ")


def value_in_words(value: Any) -> str:
    """A value on one line, without Python's quotes, class names and trailing commas."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Enum):
        return str(value.name).replace("_", " ").lower() if len(value.name) > 1 else value.name
    if isinstance(value, str):
        lines = (" ".join(line.split()) for line in value.splitlines())
        return " / ".join(filter(None, lines)) or "''"
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, frozenset):
        in_order = natural_order(list(value)) if value else []
        members = map(value_in_words, in_order or sorted(value, key=written))
        return "{" + ", ".join(members) + "}"
    if dataclasses.is_dataclass(value):
        shown = (field.name for field in dataclasses.fields(value) if field.repr)
        value = tuple(getattr(value, name) for name in shown)
    if isinstance(value, tuple):
        return "(" + ", ".join(map(value_in_words, value)) + ")"
    return " ".join(written(value).split())


def listed(phrases: Sequence[str], last_word: str = "and") -> str:
    """Phrases as in "a, b and c"."""
    if len(phrases) <= 1:
        return "".join(phrases)
    return f"{', '.join(phrases[:-1])} {last_word} {phrases[-1]}"


def _is_empty(value: Any) -> bool:
    """Whether a value holds nothing, as None, an empty text and a tuple of empty tuples do."""
    if isinstance(value, tuple):
        return all(entry == () for entry in value)
    return value is None or (isinstance(value, str | frozenset) and not value)


def _history_in_words(value: Any) -> str:
    """Such as "check then bet", with a slash between rounds. It is empty for any other value."""
    if _is_a_list_of_words(value):
        return " then ".join(map(value_in_words, value))
    if not isinstance(value, tuple):
        return ""
    rounds = [entry for entry in value if entry != ()]
    return (
        " / ".join(map(_history_in_words, rounds)) if all(map(_is_a_list_of_words, rounds)) else ""
    )


def _is_a_list_of_words(value: Any) -> bool:
    if not isinstance(value, tuple) or not value:
        return False
    return all(isinstance(entry, str | Enum) for entry in value)
