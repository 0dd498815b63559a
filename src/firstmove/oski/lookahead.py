"""The best play, looking some plies ahead or to the end of the game."""

import numpy as np

from firstmove.jit.compile import Array, as_int, inline, kernel
from firstmove.jit.streams import Stream, scramble
from firstmove.oski.lexicon import Trie
from firstmove.oski.line import OUT_OF_ROOM, RUNNING, Line, bind, is_legal
from firstmove.oski.offers import NO_OFFER, first_offer, next_offer, stock
from firstmove.oski.players import NO_PLAY, play_key
from firstmove.oski.search import reaches
from firstmove.oski.trails import Board, empty_cells

NO_ROOM = -1
ANY_GAIN = -1000


@kernel
def look_ahead(
    line: Line,
    board: Board,
    trie: Trie,
    known: Array,
    played: Array,
    depth: int,
    max_nodes: int,
    stream: Stream,
) -> tuple[int, int, int]:
    """The key of a best play or NO_PLAY, what it gains on the other side, and the plies that this
    holds for: fewer than `depth` if the nodes ran out, and NO_ROOM if the room did."""
    progress, root = line.progress[0], as_int(0)
    progress["status"], progress["nodes_left"] = RUNNING, max_nodes
    for side in range(2):
        progress["binding"][side] = 0
        for word in played:
            bind(line, side, word)
    # Sifting out the banned words at the start repays itself only in a deep search.
    sifting = played[: len(played) * (depth > 2)]
    if not stock(line.offers, root, board, trie, known, root, line.ban, sifting):
        return NO_PLAY, 0, NO_ROOM
    first = first_offer(line.offers, root, board)
    while first and not is_legal(line, trie, root, first):
        first = next_offer(line.offers, root, board, first)
    if not first:
        return NO_PLAY, 0, depth
    key, gain, seen = NO_PLAY, as_int(line.offers.all[first]["length"]), 0
    while seen < depth:
        # An odd number of plies flatters the mover, so it deepens by two at a time.
        plies = seen + (2 if seen and (depth - seen) % 2 == 0 else 1)
        guess = 0 if plies == 2 else gain
        best, value = _best_offer(line, board, trie, known, plies, guess, first)
        near = ANY_GAIN
        if 2 < plies <= depth < empty_cells(board):
            best, near = _soundest(line, board, trie, known, plies, value, first)
        best = _draw_tie(line, board, trie, known, plies, value, near, best, stream)
        if progress["status"] != RUNNING:
            break
        key, gain, seen = _key(line, best), value, plies
    return key, gain, NO_ROOM if progress["status"] == OUT_OF_ROOM else seen


@inline
def _key(line: Line, index: int) -> int:
    offer = line.offers.all[index]
    return as_int(play_key(offer["cell"], offer["word"], offer["letter"]))


@inline
def _best_offer(
    line: Line, board: Board, trie: Trie, known: Array, depth: int, guess: int, first: int
) -> tuple[int, int]:
    """The first offer that gains most, and its gain. Targets rise or fall from the guess."""
    progress, root, end = line.progress[0], as_int(0), as_int(NO_OFFER)
    best, target = NO_OFFER, guess
    while progress["status"] == RUNNING:
        progress["grounds"] = 0
        if reaches(line, board, trie, known, root, depth, target, best or first, end):
            best = line.frames[root]["best"]
            if target < guess:
                return best, target
            target += 1
        elif best:
            return best, target - 1
        else:
            target -= 1
    return first, 0


@inline
def _soundest(
    line: Line, board: Board, trie: Trie, known: Array, depth: int, gain: int, first: int
) -> tuple[int, int]:
    """Of the offers with this gain, the first that gains most over two plies, and how much.

    Points in hand are safe, and those at the horizon are not. A player that took the longest of
    these offers would lose, at four plies, to one that sees only two.
    """
    progress, root, two = line.progress[0], as_int(0), as_int(2)
    index, near = _best_offer(line, board, trie, known, two, root, first)
    while progress["status"] == RUNNING:
        progress["grounds"] = 0
        if index and reaches(line, board, trie, known, root, two, near, index, as_int(NO_OFFER)):
            index = line.frames[root]["best"]
            if reaches(line, board, trie, known, root, depth, gain, index, index):
                break
            index = next_offer(line.offers, root, board, index)
        else:
            index, near = first, near - 1
    return index, near


@inline
def _draw_tie(
    line: Line,
    board: Board,
    trie: Trie,
    known: Array,
    depth: int,
    gain: int,
    near: int,
    best: int,
    stream: Stream,
) -> int:
    """Of the offers as good and as long as `best`, the one that hashes lowest with the stream.

    That is a fair draw in which the search's order has no say, and most rivals need no search.
    """
    progress, root, two, offers = line.progress[0], as_int(0), as_int(2), line.offers.all
    rival = next_offer(line.offers, root, board, best)
    while progress["status"] == RUNNING and offers[rival]["length"] == offers[best]["length"]:
        progress["grounds"] = 0
        theirs, ours = np.uint64(_key(line, rival)), np.uint64(_key(line, best))
        if (
            scramble(stream ^ theirs) < scramble(stream ^ ours)
            and (
                near == ANY_GAIN or reaches(line, board, trie, known, root, two, near, rival, rival)
            )
            and reaches(line, board, trie, known, root, depth, gain, rival, rival)
        ):
            best = rival
        rival = next_offer(line.offers, root, board, rival)
    return best
