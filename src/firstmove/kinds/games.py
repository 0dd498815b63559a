"""What every kind that has a `game` shares: reading it, checking it, and seating players."""

from typing import Any

from pydantic import Field, ValidationInfo, model_validator

from firstmove.basics.fields import BadKeyError, key_name
from firstmove.games.base import Rules
from firstmove.games.rules import FAMILIES, TIC_TAC_TOE, Game
from firstmove.players.base import Player, read_player, seated
from firstmove.study.experiment import Experiment, Table, Tables, frame

ENGINE = Table(
    "For a user's game: whether it ran compiled on a graph, translated, or interpreted.",
    "record",
    is_optional=True,
)


BOTH_RANDOM = ("random", "random")


def one_for_each_seat(typed: Any, read: Any, info: ValidationInfo) -> Any:
    """Validates `players`: one entry for each seat, or a single player who takes them all."""
    game = info.data.get("game")
    if game is None:  # its own fault is the one to report
        return BOTH_RANDOM
    if isinstance(typed, str | dict | Player):
        typed = [read_player(typed)] * game.seats
    players = read(typed)
    if players == BOTH_RANDOM:
        return ("random",) * game.seats
    if len(players) != game.seats:
        if game.is_solitaire:
            raise ValueError(
                f"{game} has one seat, not {len(players)}. To compare players, sweep over them, "
                "or use kind: tournament."
            )
        raise ValueError(
            f"{game} has {game.seats} seats, not {len(players)}. "
            "Give one entry for each side, or one player without square brackets."
        )
    line_up = list(map(read_player, players))
    for seat, player in enumerate(line_up):
        player.check_can_play(game)
        player.check_seat(game, seat)
    seated(line_up)  # a player may refuse its opponents
    return players


class GameExperiment(Experiment):
    """An experiment on any game, whether it is built in or a user's own."""

    game: Game = Field(TIC_TAC_TOE, description="A built-in name, or a game's rules.")

    @model_validator(mode="before")
    @classmethod
    def _rules_are_in_the_game(cls, typed: Any) -> Any:
        for key in typed if isinstance(typed, dict) else ():
            name = key_name(key)
            is_a_rule = any(name in family.model_fields for family in FAMILIES)
            if is_a_rule and name not in cls.model_fields:
                raise BadKeyError(key, f"this goes inside game, as in game: {{{name}: ...}}.")
        return typed

    def engine_table(self, *, is_compiled: bool, is_wanted: bool = True) -> Tables:
        """Gives the table that says how a game in Python ran. Any other game has none.

        `is_wanted` is false if the players had no use for an engine, so that none was made.
        """
        game = self.game
        if not game.is_in_python:
            return {}
        if is_compiled:
            row = "compiled", f"{game} ran compiled, on a graph of its positions."
        elif is_wanted:
            why = f"it has over {game.position_limit:,} positions"
            row = "interpreted", f"{game} ran interpreted, as {why}."
        else:
            row = "interpreted", f"{game} ran interpreted, as its players are in Python."
        return {"engine": frame([row], way=str, note=str)}

    def move_names(self) -> list[str]:
        return self.game.move_names()

    def phrase(self, path: str, value: int | str | None) -> str | None:
        if path in ("game", "game.board", "game.size"):
            return str(value)
        return f"{value} players" if path == "game.players" else super().phrase(path, value)

    def check_ahead(self) -> None:
        for key, value in self:
            if isinstance(value, Rules):
                try:
                    value.check_playable()
                except BadKeyError as error:
                    error.key = key
                    raise
        super().check_ahead()
