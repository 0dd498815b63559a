"""What the kinds that study a game share."""

from typing import Any

from pydantic import Field, ValidationInfo, model_validator

from firstmove.basics.fields import BadKeyError, key_name
from firstmove.games.base import Rules
from firstmove.games.own.rules import OwnRules
from firstmove.games.rules import FAMILIES, TIC_TAC_TOE, Game
from firstmove.players.base import Player, read_player, seated
from firstmove.study.experiment import Experiment, Table, Tables, frame

ENGINE = Table(
    "For a user's game: whether it ran compiled, or interpreted.", "record", is_optional=True
)


BOTH_RANDOM = ("random", "random")


def one_for_each_seat(typed: Any, read: Any, info: ValidationInfo) -> Any:
    if (game := info.data.get("game")) is None:  # its own fault is the one to report
        return BOTH_RANDOM
    if isinstance(typed, str | dict | Player):
        typed = [read_player(typed)] * game.seats
    players = read(typed)
    if players == BOTH_RANDOM:
        return ("random",) * game.seats
    if len(players) != game.seats:
        raise ValueError(
            f"{game} has {game.seats} seats, not {len(players)}. "
            "Give one entry for each side, or one player without square brackets."
        )
    for seat, player in enumerate(map(read_player, players)):
        player.check_suits(game)
        player.check_seat(game, seat)
    seated(list(map(read_player, players)))
    return players


class GameExperiment(Experiment):
    game: Game = Field(TIC_TAC_TOE, description="A built-in name, or a game's rules.")

    @model_validator(mode="before")
    @classmethod
    def _rules_are_in_the_game(cls, typed: Any) -> Any:
        for key in typed if isinstance(typed, dict) else ():
            name = key_name(key)
            if name not in cls.model_fields and any(name in f.model_fields for f in FAMILIES):
                raise BadKeyError(key, f"this goes inside game, as in game: {{{name}: ...}}.")
        return typed

    def engine_table(self, *, is_compiled: bool, is_wanted: bool = True) -> Tables:
        """None, for a built-in game. If it is not wanted compiled, no graph is made."""
        if not isinstance(game := self.game, OwnRules):
            return {}
        if is_compiled:
            row = "compiled", f"{game} ran compiled, on a graph of its positions."
        else:
            why = (
                f"it has over {game.max_positions:,} positions"
                if is_wanted
                else "its players are in Python"
            )
            row = "interpreted", f"{game} ran interpreted, as {why}."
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
                    value.check_can_arise()
                    if value.moves and not isinstance(value, OwnRules):
                        value.engine()
                except BadKeyError as error:
                    error.key = key
                    raise
        super().check_ahead()
