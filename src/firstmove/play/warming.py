"""Getting the compiled code ready before a person clicks: python -m firstmove.play.warming"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from firstmove.basics.errors import UserError
from firstmove.basics.files import digest
from firstmove.basics.locations import PACKAGE
from firstmove.basics.sources import kernel_folder


def _marker() -> Path:
    # Numba compiles anew for each copy of the source, and each Python.
    install = digest(str(PACKAGE), sys.version)
    return kernel_folder() / f"ready-to-play-{install}"


def is_warm() -> bool:
    return _marker().exists()


def warm() -> None:
    """Load it if it is compiled. If not, another process compiles it, and the pages stay quick."""
    with suppress(UserError):  # with no cache, the pages that need one say so
        if is_warm():
            _play_a_little()
        else:
            quiet = subprocess.DEVNULL
            subprocess.Popen([sys.executable, "-P", "-m", __name__], stdout=quiet, stderr=quiet)


def _play_a_little() -> None:
    from firstmove.games.rules import BUILT_IN, read_game
    from firstmove.oski.lexicon import Lexicon
    from firstmove.oski.lineup import read_player
    from firstmove.oski.opponent import answer
    from firstmove.oski.rules import OskiRules
    from firstmove.oski.vocabularies import Seat
    from firstmove.play.explorer import Position

    Position(BUILT_IN["tic-tac-toe"], (0,)).values()
    lexicon = Lexicon.from_words(["SAW", "WASP"])
    for player in map(read_player, ("greedy", "look-ahead")):
        seat = Seat(player, lexicon.word_lengths > 0)
        answer(lexicon, OskiRules(), seat, "SAW".center(19, "."), ["SAW"])
    Position(read_game({"board": [3, 3, 3]}), (13,)).values()


if __name__ == "__main__":
    os.nice(10)
    _play_a_little()
    _marker().touch()
