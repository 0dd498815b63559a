from pathlib import Path

from firstmove.games.own.code import allowing
from tests import helpers


def game(text):
    """The rules of a user's game in the working folder, as they would be typed."""
    with allowing(Path.cwd()):
        return helpers.game(text)
