"""The plays on offer during a search, in lists by length that grow and shrink with its line."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from firstmove.jit.bits import has
from firstmove.jit.compile import Array, as_index, as_int, inline, kernel
from firstmove.oski.bans import is_banned
from firstmove.oski.lexicon import Trie, spelt
from firstmove.oski.trails import START, Board
from firstmove.oski.wordlists import MAX_LETTERS

NO_OFFER = 0  # its entry stays blank

Offer: TypeAlias = Any  # one record of OFFER
OFFER = np.dtype(
    [
        ("word", np.uint32),
        ("older", np.uint32),  # the offer before it that has the same length
        ("length", np.uint8),
        ("cell", np.uint8),
        ("letter", np.uint8),
    ],
    align=True,
)
SHELF = np.dtype(
    [("count", np.uint32), ("longest", np.uint32), ("newest", np.uint32, (START + 1,))]
)


class Offers(NamedTuple):
    all: Array
    shelves: Array  # for each level of the search: where its lists begin, by length


def new_offers(levels: int, room: int) -> Offers:
    return Offers(np.zeros(room + MAX_LETTERS, OFFER), np.zeros(levels + 1, SHELF))


@kernel
def stock(
    offers: Offers,
    level: int,
    board: Board,
    trie: Trie,
    known: Array,
    begin: int,
    ban: int,
    played: Array,
) -> bool:
    """Give a level the offers of the one before, and the board's plays from `begin` on, but for
    words that are unknown or that `played` bans. False if there was no room to."""
    shelf = offers.shelves[level]
    if level:
        offers.shelves[level] = offers.shelves[level - 1]
    else:
        shelf["count"], shelf["longest"] = 1, 0
        shelf["newest"][:] = NO_OFFER
    count = as_int(shelf["count"])
    for play in board.plays[begin : board.state[0]["plays"]]:
        if count + MAX_LETTERS > len(offers.all):
            return False
        entry, length, more = as_int(play["word"]), play["length"], True
        shelf["longest"] = max(shelf["longest"], length)
        while more:
            word, letter, entry = spelt(trie, entry, play["letter"])
            more = entry != 0
            if known[as_index(word)] and not is_banned(ban, played, trie, word):
                offer = offers.all[as_index(count)]
                offer["word"], offer["cell"], offer["letter"] = word, play["cell"], letter
                offer["length"], offer["older"] = length, shelf["newest"][length]
                shelf["newest"][length], count = count, count + 1
    shelf["count"] = count
    return True


@inline
def _first_from(offers: Offers, level: int, board: Board, index: int, length: int) -> int:
    filled = board.state[0]["filled"]
    while length:
        while index:
            if not has(filled, offers.all[as_index(index)]["cell"]):
                return index
            index = as_int(offers.all[as_index(index)]["older"])
        length -= 1
        index = as_int(offers.shelves[level]["newest"][as_index(length)])
    return NO_OFFER


@inline
def first_offer(offers: Offers, level: int, board: Board) -> int:
    """A longest offer on an empty cell. It may be banned."""
    shelf = offers.shelves[level]
    index = as_int(shelf["newest"][shelf["longest"]])
    return _first_from(offers, level, board, index, as_int(shelf["longest"]))


@inline
def next_offer(offers: Offers, level: int, board: Board, index: int) -> int:
    offer = offers.all[as_index(index)]
    return _first_from(offers, level, board, as_int(offer["older"]), as_int(offer["length"]))
