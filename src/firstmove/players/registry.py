"""The players, as users name them. This is the one place where players are registered."""

from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator

from firstmove.basics.errors import suggest
from firstmove.basics.fields import BadKeyError, choice_name, respell_keys
from firstmove.players.base import Player
from firstmove.players.standard import Mcts, Perfect, Random, WinOrBlock

_ALL: list[type[Player]] = [Random, WinOrBlock, Perfect, Mcts]
PLAYERS = {player.name: player for player in _ALL}


def _player_class(typed: object) -> type[Player]:
    name = str(choice_name(typed))
    if name not in PLAYERS:
        advice = suggest(name, PLAYERS)
        if "," in name:
            advice = "Put a list of players in square brackets."
        elif name.startswith(("mcts", "perfect")) and not name.isalpha():
            advice = "Write {name: mcts, simulations: 100}, or {name: perfect, error_rate: 5%}."
        raise ValueError(f"there is no player called '{typed}'. {advice}")
    return PLAYERS[name]


def read_player(typed: object) -> Player:
    """A player from its name, or from a mapping of `name` and its settings."""
    if isinstance(typed, Player):
        return typed
    if not isinstance(typed, dict):
        return _player_class(typed)()
    settings = respell_keys(typed)
    if "name" not in settings:
        raise ValueError("say which player, as in {name: mcts, simulations: 100}.")
    try:
        player = _player_class(settings.pop("name"))
    except ValueError as error:
        raise BadKeyError("name", str(error)) from error
    return player.model_validate(settings)


def _entry(typed: object) -> str | Player:
    player = read_player(typed)
    return player.name if player == type(player)() else player


def _written(entry: str | Player) -> Any:
    if isinstance(entry, str):
        return entry
    return {"name": entry.name} | entry.model_dump(exclude_defaults=True)


# In a match's parameters, a player with no settings is just its name.
Entry = Annotated[str | Player, PlainValidator(_entry), PlainSerializer(_written)]
