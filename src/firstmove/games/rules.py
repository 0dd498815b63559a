"""A game as users name or describe it."""

from typing import Annotated, Any, cast

from pydantic import BeforeValidator, SerializeAsAny

from firstmove.basics.errors import suggest
from firstmove.basics.fields import BadKeyError, choice_name, key_name, respell_keys
from firstmove.games.base import Rules
from firstmove.games.boards import GameRules
from firstmove.games.own.rules import is_own, read_own
from firstmove.games.variants.unbounded import Unbounded
from firstmove.subjects import classes

FAMILIES = [it for it in classes(Rules, "games") if "presets" in vars(it)]
BUILT_IN: dict[str, Rules] = {
    name: family(**options) for family in FAMILIES for name, options in family.presets.items()
}
TIC_TAC_TOE = cast(GameRules, BUILT_IN["tic-tac-toe"])

_TELLING_KEYS = {key: family for family in FAMILIES for key in family.telling_keys}
_ALL_KEYS = {key for family in FAMILIES for key in family.model_fields}


def _built_in(typed: object) -> Rules:
    name = str(choice_name(typed)).replace("è", "e")
    if found := BUILT_IN.get(name) or next(
        filter(None, (f.named(str(typed)) for f in FAMILIES)), None
    ):
        return found
    known = [*BUILT_IN, *(other for family in FAMILIES for other in family.other_names)]
    raise ValueError(
        f"there is no game called '{typed}'. {suggest(name, known)} "
        "Or describe one, as in {board: [3, 4], in_a_row: 3}, or name a .py file."
    )


def _family_of(options: dict[str, Any]) -> type[Rules]:
    for key in options:
        if key in _TELLING_KEYS:
            return _TELLING_KEYS[key]
    if options.get("board") == "unbounded":
        return Unbounded
    for key in options:
        if key not in GameRules.model_fields:
            owners = [f.variant for f in FAMILIES if f.variant and key in f.model_fields]
            advice = suggest(key, [*GameRules.model_fields, *_TELLING_KEYS, "variant", "file"])
            if ":" in key:
                advice = "Put a space after the colon."
            elif owners:
                advice = f"It needs variant: {' or '.join(owners)}."
            raise BadKeyError(key, f"unknown key. {advice}")
    return GameRules


def read_game(typed: object) -> Rules:
    """Rules from a built-in name, or from options, in which `variant` names a game to vary."""
    if isinstance(typed, Rules):
        return typed
    if is_own(typed):
        return read_own(typed)
    if isinstance(typed, str):
        return _built_in(typed)
    if not isinstance(typed, dict):
        raise ValueError(
            "give a game's name, or its rules, as in {board: [3, 4], in_a_row: 3}, "
            "or an animal's drawing in quotes."
        )
    options = respell_keys(typed)
    if "size" in options:
        if "board" in options:
            raise BadKeyError("size", "size is another way to give board. Remove one.")
        size = options.pop("size")
        options["board"] = [size, size] if str(size).isdecimal() else size
    if is_unbounded := key_name(options.get("board")) in ("unbounded", "infinite"):
        options["board"] = "unbounded"
    if "variant" in options:
        try:
            base = _built_in(options.pop("variant"))
        except ValueError as error:
            raise BadKeyError("variant", str(error)) from error
        family = type(base)
        options = base.model_dump(exclude_defaults=True) | options
        options.pop("variant", None)
    else:
        family = _family_of(options)
    family = Unbounded if is_unbounded and family is GameRules else family
    for key in options:
        if key in _ALL_KEYS and key not in family.model_fields:
            known = ", ".join(family.model_fields)
            raise BadKeyError(key, f"unknown key. This game takes: {known}.")
    return _not_misnamed(family.model_validate(options))


def _not_misnamed(rules: Rules) -> Rules:
    """Players are chosen by `name`, so it is easy to think that games are."""
    namesake = BUILT_IN.get(str(choice_name(rules.name)))
    if namesake and namesake != rules.model_copy(update={"name": None, "moves": ()}):
        raise BadKeyError(
            "name",
            f"this only labels a game, and these are not the rules of {namesake}. "
            f"Write variant: {namesake}, or pick another name.",
        )
    return rules


Game = Annotated[SerializeAsAny[Rules], BeforeValidator(read_game)]
