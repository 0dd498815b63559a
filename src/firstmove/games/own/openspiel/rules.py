"""The rules of one of OpenSpiel's games, as experiments hold them and results store them."""

import random
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from firstmove.basics.files import digest
from firstmove.games.own.code import Code
from firstmove.games.own.game import Game
from firstmove.games.own.openspiel.face_down import HiddenOpenSpielGame
from firstmove.games.own.openspiel.face_up import OpenSpielGame
from firstmove.games.own.openspiel.library import files_named_in, hides_something, load
from firstmove.games.own.reading import Files
from firstmove.games.own.rules import OwnRules

LIBRARY = "open_spiel"  # with its version, this stands where a user's code has its digest
SIZING_GAMES = 25

Adapter = OpenSpielGame | HiddenOpenSpielGame

_admitted: dict[str, tuple[Code, Adapter]] = {}  # by name


def admit_openspiel(name: str) -> tuple[Code, Adapter]:
    """Load a game that a user has named, so that rules with this name can be played."""
    files = [Path(file) for file in files_named_in(name)]
    if name not in _admitted or files:  # a file may have been edited since
        game = load(name)
        source = f"{LIBRARY} {version(LIBRARY)}"
        adapter = HiddenOpenSpielGame(game) if hides_something(game) else OpenSpielGame(game)
        if files and adapter.seating:  # the versions of face-up games for two do not cover files
            source += " " + digest([file.read_bytes().hex() for file in files if file.is_file()])
        _admitted[name] = Code(name, source), adapter
    return _admitted[name]


def title_of(name: str) -> str:
    """What results call an admitted game. It says so if the scores are not simply the returns."""
    seating = _admitted[name][1].seating
    return f"{name}, returns × {seating.scale:,}" if seating and seating.scale > 1 else name


@lru_cache(maxsize=64)
def _has_more_histories(game: Game, most: int) -> bool:
    """Whether most random games suggest so, by the product of their numbers of moves."""
    chooser = random.Random(0)
    votes = 0
    for _ in range(SIZING_GAMES):
        position, histories = game.start(), 1
        while histories <= most and game.scores(position) is None:
            moves = list(game.moves(position))
            histories *= len(moves)
            position = game.play(position, chooser.choice(moves))
        votes += histories > most
    return votes > SIZING_GAMES // 2


class OpenSpielRules(OwnRules):
    """The rules of one of OpenSpiel's games. Its `file` is the game's name there."""

    __hash__ = OwnRules.__hash__

    def as_typed(self) -> dict[str, Any]:
        typed = super().as_typed()
        del typed["class"]
        return {"openspiel": typed.pop("file"), **typed}

    def _admitted_code(self) -> Code | None:
        return _admitted[self.file][0] if self.file in _admitted else None

    def admit(self, path: Path | None, files: Files) -> None:
        admit_openspiel(self.file)

    def load_game(self) -> Game:
        return _admitted[self.file][1]

    @property
    def can_be_translated(self) -> bool:
        return False

    def translated(self) -> None:
        return None

    def why_untranslated(self, *, with_evaluate: bool = False) -> str:
        return "its rules are OpenSpiel's, and not in Python"

    @property
    def is_too_large(self) -> bool:
        """A hidden game's positions are its histories, of which the trial expects too few."""
        if self.has_views and _has_more_histories(self.load_game(), 2 * self.max_positions):
            return True
        return super().is_too_large
