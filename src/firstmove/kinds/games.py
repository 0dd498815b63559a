"""What the kinds that study a game of the tic-tac-toe family share."""

from typing import Any

from pydantic import Field, model_validator

from firstmove.basics.fields import BadKeyError, key_name
from firstmove.games.base import Rules
from firstmove.games.rules import FAMILIES, TIC_TAC_TOE, Game
from firstmove.study.experiment import Experiment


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

    def move_names(self) -> list[str]:
        return self.game.move_names()

    def phrase(self, path: str, value: int | str | None) -> str | None:
        if path in ("game", "game.board"):
            return str(value)
        return f"{value} players" if path == "game.players" else super().phrase(path, value)

    def check_ahead(self) -> None:
        for key, value in self:
            if isinstance(value, Rules):
                try:
                    value.check_can_arise()
                    if value.moves:
                        value.engine()
                except BadKeyError as error:
                    error.key = key
                    raise
        super().check_ahead()
