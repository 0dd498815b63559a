"""What the kinds that study one game of the tic-tac-toe family share."""

from pydantic import Field

from firstmove.basics.fields import BadKeyError
from firstmove.games.rules import TIC_TAC_TOE, Game
from firstmove.kinds.base import Experiment


class GameExperiment(Experiment):
    game: Game = Field(TIC_TAC_TOE, description="A built-in name, or a game's rules.")

    def rehearse(self) -> None:
        if self.game.moves:
            try:
                self.game.engine()
            except BadKeyError as error:
                raise BadKeyError("game", str(error)) from error
