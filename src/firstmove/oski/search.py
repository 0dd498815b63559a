"""Can the side to move gain so many points on the other, within so many plies?

This is alpha-beta with a null window. Both sides have the same words, so a position with no play
ends the game. Two cuts go beyond alpha-beta, and neither changes an answer.

Guards. With two plies left, a play fails at once if a long enough reply is on the board already,
on another cell, and its word does not ban that reply.

Leniency. Plays that put one letter on one cell differ only in what their words ban. Suppose that
one of them fails even when its word bans nothing of its own side's. Then so does each of the
others that is no longer, and that bans none of the grounds of that failure.
"""

from firstmove.jit.compile import Array, as_index, as_int, inline, kernel
from firstmove.oski.bans import bans
from firstmove.oski.lexicon import Trie
from firstmove.oski.line import (
    ANY_WORD,
    GUARDS,
    RUNNING,
    Line,
    bind,
    cite,
    drop_grounds,
    enter,
    is_legal,
    leave,
    spares,
    unbind,
)
from firstmove.oski.offers import NO_OFFER, Offer, first_offer, next_offer
from firstmove.oski.trails import Board


@kernel
def reaches(
    line: Line,
    board: Board,
    trie: Trie,
    known: Array,
    level: int,
    depth: int,
    target: int,
    index: int,
    last: int,
) -> bool:
    """Whether an offer from `index` to `last` reaches the target in `depth` plies.

    If so, the first that does is the frame's `best`. Either way, it adds its grounds to the line's.
    Once the line's status is not RUNNING, the answer means nothing.
    """
    progress, frame, mark = line.progress[0], line.frames[level], line.progress[0]["grounds"]
    _visit(line, board, trie, level, depth)
    has_failed = False  # Most nodes succeed at once or never, and leniency pays only in those.
    while index and progress["status"] == RUNNING:
        offer, begin = line.offers.all[as_index(index)], progress["grounds"]
        need = offer["length"] - target + 1  # for a reply to defeat it
        if depth <= 2 and need <= 0:
            break
        if not _is_refuted(line, trie, level, offer, need) and is_legal(line, trie, level, index):
            fails, lenient = False, has_failed or depth == 2
            if depth > 1 and enter(line, board, trie, known, level, offer, need * (depth == 2)):
                reply, end = first_offer(line.offers, level + 1, board), as_int(NO_OFFER)
                if lenient:
                    fails = reaches(
                        line, board, trie, known, level + 1, depth - 1, need, reply, end
                    )
                    lenient = spares(line, trie, offer["word"], begin, progress["grounds"])
                if not lenient:
                    progress["grounds"] = begin
                    bind(line, level, offer["word"])
                    fails = reaches(
                        line, board, trie, known, level + 1, depth - 1, need, reply, end
                    )
                    unbind(line, level)
                leave(line, board, level, offer)
            if not fails:
                drop_grounds(line, mark, begin)
                cite(line, offer["word"])
                frame["best"] = index
                return True
            has_failed = True
            if lenient:
                _note_failure(line, level, offer, begin)
        index = NO_OFFER if index == last else next_offer(line.offers, level, board, index)
    return target <= 0 and _is_over(line, board, trie, level)


@inline
def _visit(line: Line, board: Board, trie: Trie, level: int, depth: int) -> None:
    """Begin a node. With two plies left, the longest plays that the other side has are guards."""
    progress, frame = line.progress[0], line.frames[level]
    progress["visits"] += 1
    frame["visit"], frame["guards"] = progress["visits"], 0
    index = first_offer(line.offers, level, board) if depth == 2 else NO_OFFER
    while index and frame["guards"] < GUARDS:
        if is_legal(line, trie, level + 1, index):
            frame["guard"][frame["guards"]], frame["is_cited"][frame["guards"]] = index, False
            frame["guards"] += 1
        index = next_offer(line.offers, level, board, index)


@inline
def _note_failure(line: Line, level: int, offer: Offer, begin: int) -> None:
    failure = line.failures[level, offer["cell"], offer["letter"]]
    failure["visit"] = line.frames[level]["visit"]
    failure["begin"], failure["end"] = begin, line.progress[0]["grounds"]


@inline
def _is_refuted(line: Line, trie: Trie, level: int, offer: Offer, need: int) -> bool:
    """Whether a guard, or the failure of a word before it, shows that an offer fails."""
    frame, word = line.frames[level], offer["word"]
    for number in range(frame["guards"]):
        guard = line.offers.all[as_index(frame["guard"][number])]
        if guard["length"] < need:
            break
        if guard["cell"] != offer["cell"] and not bans(line.ban, word, trie, guard["word"]):
            if not frame["is_cited"][number]:
                frame["is_cited"][number] = True
                cite(line, guard["word"])
            return True
    failure = line.failures[level, offer["cell"], offer["letter"]]
    is_fresh = failure["visit"] == frame["visit"]
    return bool(is_fresh and spares(line, trie, word, failure["begin"], failure["end"]))


@inline
def _is_over(line: Line, board: Board, trie: Trie, level: int) -> bool:
    """Whether the side to move has no play. If it has, one is cited, as a ban could change that.

    An offer from the root is tried first: citing the same one again and again costs least.
    """
    for shelf in (0, level):
        index = first_offer(line.offers, shelf, board)
        while index:
            if is_legal(line, trie, level, index) and (
                shelf == level or is_legal(line, trie, level + 1, index)
            ):
                cite(line, line.offers.all[as_index(index)]["word"])
                return False
            index = next_offer(line.offers, shelf, board, index)
    cite(line, ANY_WORD)
    return True
