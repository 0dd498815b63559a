"""Reading a user's game from what they type, such as `nim.py` or `{file: nim.py, heaps: [1, 2]}`.

This runs their code, to learn what the stored rules must say of it. `games/rules.py` finds `read`
through `subjects.py`.
"""

import inspect
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from firstmove.basics.fields import BadKeyError, Model, Whole, key_name
from firstmove.games.own.checks import sample_games
from firstmove.games.own.code import Code, CodeError, admit, check_allowed
from firstmove.games.own.game import Game, defines, parameters_of
from firstmove.games.own.loading import check_has_methods, class_in, make_game
from firstmove.games.own.openspiel import LIBRARY, OpenSpielRules, admit_openspiel, title_of
from firstmove.games.own.referee import MAX_PLIES, Referee
from firstmove.games.own.rules import MAX_POSITIONS, About, OwnRules, is_own, without_spaces
from firstmove.games.own.settings import in_words, read_settings
from firstmove.games.own.typed_moves import play_on

LONGEST_MATCH_GAME = 1_000_000
NAMING_KEYS = ("openspiel", "file", "variant")  # the first of these that is given names the game


def _as_one_text(typed: Any) -> Any:
    return " ".join(map(_as_one_text, typed)) if isinstance(typed, list | tuple) else typed


class Options(Model):
    """The keys that are ours, beside `file` and the game's own parameters."""

    name: str | None = Field(None, max_length=60, description="What tables and pages call it.")
    moves: Annotated[str, BeforeValidator(_as_one_text)] = Field(
        "", description="Moves already made."
    )
    max_positions: Whole = Field(
        MAX_POSITIONS, ge=0, le=50_000_000, description="With more, it is played in Python."
    )
    draw_after: Whole = Field(
        MAX_PLIES, ge=1, le=LONGEST_MATCH_GAME, description="A match calls a game this long a draw."
    )


def read(typed: Any) -> OwnRules | None:
    """The rules of a user's game, as typed or as stored. None if it is a game of another sort."""
    if not is_own(typed):
        return None
    if not isinstance(typed, dict):
        typed = {"file": typed}
    if "about" in typed and "source" in typed:  # as it is stored
        is_openspiel = str(typed["source"]).startswith(LIBRARY)
        return (OpenSpielRules if is_openspiel else OwnRules).model_validate(typed)

    respelled = {key_name(key): value for key, value in typed.items()}
    naming_key = next(key for key in NAMING_KEYS if key in respelled)
    our_keys, parameters = {}, {}
    for key, value in typed.items():
        if key_name(key) in Options.model_fields:
            our_keys[key] = value
        elif key_name(key) not in (naming_key, "class"):
            parameters[key] = value
    options = Options.model_validate(our_keys)
    if naming_key == "openspiel":
        return _read_openspiel(respelled[naming_key], parameters, options)
    return _read_file(respelled[naming_key], respelled.get("class"), parameters, options)


def _read_openspiel(name: object, parameters: dict[str, Any], options: Options) -> OwnRules:
    check_allowed("openspiel")
    read_settings({}, parameters, "Outside its brackets, an OpenSpiel game")  # so it refuses any
    code, game = admit_openspiel(without_spaces(name))
    fields = _fields_of(game, {}, title_of(code.name), options)
    return OpenSpielRules(file=code.name, source=code.digest, **fields)


def _read_file(
    file: object, class_name: object, parameters: dict[str, Any], options: Options
) -> OwnRules:
    def try_out(code: Code) -> dict[str, Any]:
        game_class = class_in(code, class_name)
        check_has_methods(code, game_class)
        with code.in_place():
            game = make_game(code, game_class, parameters)
            known = parameters_of(game_class)
            settings = {key: known[key].written(key, getattr(game, key)) for key in known}
        _check_keys_are_free(code, game_class, list(known))
        changed = {key: settings[key] for key in known if getattr(game, key) != known[key].default}
        title = game_class.__name__
        if changed:
            title += f" ({in_words(changed)})"
        return _fields_of(game, settings, title, options)

    code, fields = admit(file, try_out)
    return OwnRules(file=code.name, source=code.digest, **fields)


def _check_keys_are_free(code: Code, game_class: type[Game], parameters: list[str]) -> None:
    for key in parameters:
        if key_name(key) in (*Options.model_fields, "file"):
            raise CodeError(
                f"{code.name}: {game_class.__name__}'s parameter '{key}' is a key of ours. "
                "Rename it."
            )


def _fields_of(
    game: Game, settings: dict[str, Any], title: str, options: Options
) -> dict[str, Any]:
    """The fields of a game's stored rules, but for those that name its code."""
    referee = Referee(game)
    if referee.has_views and options.moves.strip():
        raise BadKeyError(
            "moves",
            f"{title} has a view, so it must start from its beginning: every seat would know the "
            "moves already made, hidden ones too.",
        )
    moves = play_on(referee, options.moves)
    status = referee.status(referee.start)
    about = About(
        title=title,
        rules=inspect.cleandoc(game.__doc__ or ""),
        seats=referee.seats,
        to_move=status.seat,
        openings=tuple(referee.names(referee.start, status.moves)),
        picture=referee.show(referee.start) if defines(game, "show") else "",
        has_views=referee.has_views,
    )
    sample_games(referee)  # the rules may open their files only once play begins
    return {
        **options.model_dump(),
        "game_class": type(game).__name__,
        "settings": settings,
        "about": about,
        "moves": moves,
    }
