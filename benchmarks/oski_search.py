"""OSKI's look-ahead: the time for one best play, beside that to value each play by itself."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from firstmove.oski import hexagon
from firstmove.oski.analysis import Analyst
from firstmove.oski.lexicon import Lexicon
from firstmove.oski.retrieve import retrieve
from firstmove.oski.rules import OskiRules
from firstmove.oski.selfplay import play_games

HEADINGS = ["OSKI, one best play", "nodes", "seconds", "every play valued", "ratio"]
NUMBERS = HEADINGS[1:]
POSITIONS = 6
PLENTY = 10**12
# The plies already played, the plies to search, and whether the peer can finish.
SEARCHES = {
    "2 plies, at halftime": (8, 2, True),
    "4 plies, at halftime": (8, 4, True),
    "The last 4, exactly": (12, 4, True),
    "The last 6, exactly": (10, 6, False),
}


def _positions(lexicon: Lexicon, plies: int) -> Iterator[tuple[str, Sequence[str]]]:
    """From greedy games, whose boards are richer in words than those of better players."""
    games = play_games(lexicon, OskiRules(), ["greedy"] * 2, 0, range(POSITIONS))
    for row, opener in enumerate(games.openers):
        board = hexagon.opening_board(lexicon.word(opener), 2)
        for cell, letter in zip(games.cells[row, :plies], games.letters[row], strict=False):
            board = hexagon.with_letter(board, cell, lexicon.alphabet[letter])
        yield board, [lexicon.word(word) for word in (opener, *games.words[row, :plies])]


def rows() -> Iterator[list[Any]]:
    lexicon = Lexicon.load(retrieve("sowpods"))
    analyst = Analyst(lexicon, OskiRules())
    for name, (played, depth, has_peer) in SEARCHES.items():
        positions = list(_positions(lexicon, played))
        analyst.rank(*positions[0], 2, PLENTY)  # compile first
        began = time.process_time()
        nodes = sum(analyst.appraise(*position, depth, PLENTY).nodes for position in positions)
        ours = (time.process_time() - began) / POSITIONS
        row = [name, nodes // POSITIONS, f"{ours:.2g}", "", ""]
        if has_peer:
            began = time.process_time()
            for position in positions:
                analyst.rank(*position, depth, PLENTY)
            theirs = (time.process_time() - began) / POSITIONS
            row[3:] = f"{theirs:.2g}", f"{theirs / ours:.0f}×"
        yield row


def load_seconds() -> float:
    """To open the compiled word list."""
    path = retrieve("sowpods")
    Lexicon.load(path)
    began = time.perf_counter()
    Lexicon.load(path)
    return time.perf_counter() - began
