"""Loading a game from OpenSpiel's library, or saying why we cannot play it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from firstmove.basics.errors import suggest
from firstmove.basics.fields import BadKeyError
from firstmove.games.outcomes import SEATS

KEY = "openspiel"


@contextmanager
def refusing_errors(preface: str = "") -> Iterator[None]:
    """Turn an error of OpenSpiel's into one message. Its C++ prints each too, which is silenced."""
    kept = os.dup(2)
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    except (RuntimeError, ValueError, IndexError) as error:  # a SpielError is a RuntimeError
        raise BadKeyError(KEY, preface + " ".join(str(error).split())[:300]) from error
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def without_options(name: str) -> str:
    """A name such as `hex(board_size=3)` as `hex`."""
    return name.partition("(")[0]


def load(name: str) -> Any:
    """OpenSpiel's game of this name, or a `BadKeyError` that says why we cannot play it."""
    try:
        import pyspiel
    except ImportError as error:
        message = "this needs OpenSpiel. Install it with: pip install 'firstmove[openspiel]'."
        raise BadKeyError(KEY, message) from error
    short = without_options(name)
    known = pyspiel.registered_names()
    if short not in known:
        raise BadKeyError(KEY, f"there is no game '{short}'. {suggest(short, known)}")
    if short in ("efg_game", "nfg_game") and not files_named_in(name):
        raise BadKeyError(KEY, f"{short} needs a file, as in {short}(filename=mine.{short[:3]}).")
    with refusing_errors():
        game = pyspiel.load_game(name)
    fault = _fault_of_its_type(game) or _fault_of_its_own(game, name)
    if fault:
        raise BadKeyError(KEY, fault)
    return game


def files_named_in(name: str) -> list[str]:
    """The files that a game is read from, as in `efg_game(filename=mine.efg)`."""
    return re.findall(r"file(?:name)?=([^,()]+)", name)


def hides_something(game: Any) -> bool:
    """Whether a game has hidden information or simultaneous moves."""
    sort = game.get_type()
    return bool(sort.dynamics.name != "SEQUENTIAL" or not is_all_public(game))


def is_all_public(game: Any) -> bool:
    """Whether every move is known to all, once it has been carried out."""
    return bool(game.get_type().information.name == "PERFECT_INFORMATION")


def _fault_of_its_type(game: Any) -> str | None:
    sort = game.get_type()
    short = sort.short_name
    if sort.dynamics.name == "MEAN_FIELD":
        return f"{short} is played by a crowd, and not by seats."
    if game.num_players() > len(SEATS):
        return f"{short} has {game.num_players()} players here, and the limit is {len(SEATS)}."
    if sort.chance_mode.name == "SAMPLED_STOCHASTIC":
        return f"{short} keeps its chances to itself. A game must list chance's moves."
    has_texts = sort.provides_information_state_string or sort.provides_observation_string
    if not has_texts and not is_all_public(game):
        return f"{short} hides something, and has no text that says what a player sees."
    return None


def _fault_of_its_own(game: Any, name: str) -> str | None:
    short, options = without_options(name), game.get_parameters()
    if short == "hex" and options["swap"] and options["num_rows"] != options["num_cols"]:
        # OpenSpiel would mirror the stone to a cell that is not there, and abort the process.
        return "its hex can swap on a square board only."
    if short == "bridge" and options.get("use_double_dummy_result", True):
        return (
            "its bridge solves every deal to score it, which takes seconds a game. "
            "Use bridge(use_double_dummy_result=false)."
        )
    forgetful = re.search(r"(\w+)_ir\b", name)
    if forgetful:
        return f"in {forgetful[0]} the players forget, and our seats never do. Use {forgetful[1]}."
    return None
