"""The line of play that a search is trying, and the grounds for its answers so far.

An answer's grounds are the words that must stay legal for it to hold. They lie on one stack.
"""

from typing import NamedTuple

import numpy as np

from firstmove.jit.compile import Array, as_index, as_int, inline, kernel
from firstmove.oski.bans import bans, is_banned
from firstmove.oski.lexicon import Trie
from firstmove.oski.offers import Offer, Offers, new_offers, stock
from firstmove.oski.rules import WORD_BANS, OskiRules
from firstmove.oski.trails import STATE, Board, take_back, try_letter
from firstmove.oski.wordlists import MAX_LETTERS

RUNNING, OUT_OF_NODES, OUT_OF_ROOM = range(3)
ANY_WORD = -1  # among grounds: they stand for no other word
GUARDS = 8

PROGRESS = np.dtype(
    [
        ("status", np.int64),
        ("nodes_left", np.int64),
        ("visits", np.int64),
        ("grounds", np.int64),
        ("binding", np.int64, (2,)),  # how many played words bind each side
    ]
)
FRAME = np.dtype(
    [
        ("visit", np.int64),
        ("best", np.int64),  # the offer that last reached its target here
        ("guards", np.int64),
        ("guard", np.int64, (GUARDS,)),
        ("is_cited", np.uint8, (GUARDS,)),
    ]
)
FAILURE = np.dtype([("visit", np.int64), ("begin", np.int32), ("end", np.int32)])


class Line(NamedTuple):
    ban: int
    progress: Array
    offers: Offers
    frames: Array  # this and the next two have an entry for each level
    states: Array  # of the board, to take a letter back
    failures: Array  # and for each cell and letter: the grounds on which it failed
    grounds: Array
    played: Array  # a row for the side to move at the root, and one for the other


def new_line(rules: OskiRules, room: int, played: int = 0) -> Line:
    """With space for a word on each cell, and for `played` more."""
    return Line(
        WORD_BANS.index(rules.word_ban),
        np.zeros(1, PROGRESS),
        new_offers(rules.cells, 2 * room),
        np.zeros(rules.cells, FRAME),
        np.zeros(rules.cells, STATE),
        np.zeros((rules.cells, rules.cells, MAX_LETTERS), FAILURE),
        np.zeros(32 * room, np.int32),
        np.zeros((2, rules.cells + played), np.int64),
    )


@inline
def bind(line: Line, level: int, word: int) -> None:
    """Make a word's ban apply to the side that moves at this level."""
    binding = line.progress[0]["binding"]
    line.played[level & 1, binding[level & 1]] = word
    binding[level & 1] += 1


@inline
def unbind(line: Line, level: int) -> None:
    line.progress[0]["binding"][level & 1] -= 1


@kernel
def is_legal(line: Line, trie: Trie, level: int, index: int) -> bool:
    """Whether the side that moves at this level may take an offer."""
    played = line.played[level & 1, : line.progress[0]["binding"][level & 1]]
    return not is_banned(line.ban, played, trie, line.offers.all[as_index(index)]["word"])


@inline
def enter(
    line: Line, board: Board, trie: Trie, known: Array, level: int, offer: Offer, wanted: int
) -> bool:
    """Take an offer, which binds the other side. False if the search must stop."""
    progress, before = line.progress[0], board.state[0]["plays"]
    line.states[level] = board.state[0]
    progress["nodes_left"] -= 1
    if progress["nodes_left"] < 0:
        progress["status"] = OUT_OF_NODES
    elif try_letter(board, trie, as_int(offer["cell"]), as_int(offer["letter"]), wanted) and stock(
        line.offers, level + 1, board, trie, known, before, line.ban, line.played[0, :0]
    ):
        bind(line, level + 1, offer["word"])
    else:
        progress["status"] = OUT_OF_ROOM
    return bool(progress["status"] == RUNNING)


@inline
def leave(line: Line, board: Board, level: int, offer: Offer) -> None:
    unbind(line, level + 1)
    take_back(board, offer["cell"], line.states[level])


@inline
def cite(line: Line, word: int) -> None:
    """Add a word to the grounds."""
    progress = line.progress[0]
    if progress["grounds"] == len(line.grounds):
        progress["status"] = OUT_OF_ROOM
    else:
        line.grounds[progress["grounds"]] = word
        progress["grounds"] += 1


@inline
def drop_grounds(line: Line, begin: int, end: int) -> None:
    progress = line.progress[0]
    for index in range(progress["grounds"] - end):
        line.grounds[begin + index] = line.grounds[end + index]
    progress["grounds"] -= end - begin


@inline
def spares(line: Line, trie: Trie, word: int, begin: int, end: int) -> bool:
    """Whether a word leaves these grounds standing."""
    for ground in line.grounds[begin:end]:
        if ground == ANY_WORD or bans(line.ban, word, trie, ground):
            return False
    return True
