"""A node at which the defender moves. Each reply that fails rules out all outside its zone."""

from typing import Any, TypeAlias

from firstmove.games.sets import WORD_CELLS
from firstmove.jit.bits import NONE, Bits, bit, has, lowest, select, size, without_lowest
from firstmove.jit.compile import Array, as_int, inline, kernel
from firstmove.jit.streams import Stream, below, scramble
from firstmove.solvers.sets import zones
from firstmove.solvers.sets.frames import (
    ALL,
    BY_BLOCKING,
    DEFENDING,
    MOVE,
    NO,
    RACE,
    THREATS_ONLY,
    WHOLE,
    YES,
    Frame,
    alike,
    dangers,
    empty_cells,
    heaviest,
    pose,
)

State: TypeAlias = Any
PAIRED_REPLIES = 4


@inline
def _concede(game: Frame, frame: Frame) -> None:
    frame.answer = YES
    if frame.mode & RACE:
        zones.add_dangers(frame.zone, game, frame.mine, frame.theirs)


@inline
def glance(game: Frame, frame: Frame) -> None:
    """Settle the node if that takes no search, or else list its replies."""
    frame.move = -1
    if dangers(game, frame):
        frame.answer = NO
    elif size(frame.ones) > 1:
        zones.add_cells(frame.zone, bit(lowest(frame.ones)))
        zones.add_cells(frame.zone, bit(lowest(without_lowest(frame.ones))))
        _concede(game, frame)
    elif frame.ones:
        frame.todo = frame.ones
        zones.add_cells(frame.zone, frame.ones)
    elif frame.mode & THREATS_ONLY or frame.potential < WHOLE:
        frame.answer = NO
    else:
        frame.todo = empty_cells(game, frame)


@inline
def favour(frame: Frame, killer: int) -> None:
    """A reply that beat another move of the attacker's may well beat this one."""
    if killer >= 0:
        frame.weights[killer] += frame.weights[killer] * 5 // 8


@inline
def try_pairings(state: State, frame: Frame) -> None:
    """After each of the likeliest replies. Those that come nearest to a pairing then go first."""
    rest = frame.todo
    for _ in range(min(PAIRED_REPLIES, size(rest))):
        reply = heaviest(frame, rest)
        rest &= ~bit(reply)
        unpaired = fewest_unpaired(state, frame, reply)
        if not unpaired:
            frame.answer, frame.move = NO, reply
            return
        frame.weights[reply] += (2 * frame.count - unpaired) * 4 * WHOLE


@inline
def try_move(frame: Frame, child: Frame) -> None:
    frame.move = heaviest(frame, frame.todo)
    theirs = frame.theirs | bit(frame.move)
    pose(child, frame.mine, theirs, frame.horizon, frame.mode & ~DEFENDING)


@inline
def hear(images: Array, game: Frame, frame: Frame, child: Frame) -> None:
    if child.answer == NO and frame.asked == MOVE:
        frame.answer = NO
    if child.answer == NO or frame.asked == BY_BLOCKING:
        return
    if frame.asked == MOVE:
        frame.todo &= ~bit(frame.move)
        twins = frame.todo & alike(images, frame, frame.move) if frame.todo else NONE
        if twins:
            frame.todo &= ~twins
            zones.add_cells(frame.zone, ALL)  # any further mark might break the symmetry
    covers_others = frame.todo & ~child.zone[0] != 0
    zones.add_zone(frame.zone, child.zone, 1 if covers_others and frame.mode & RACE else 0)
    frame.todo &= child.zone[0]
    if not frame.todo:
        _concede(game, frame)


# Can the defender pair cells off, so that every set that counts holds a whole pair?
#
# If so, answering each move in its mate blocks them all. This is a local search, like WalkSAT: take
# a set that has no pair, and give it the one that costs other sets least. It starts from the last
# pairing that it tried, since the next position is seldom far from that one. A cell with no mate is
# its own.


GAIN = 16  # the worth of a set, against NOISE
NOISE = 40
REST = 2  # steps for which a new pair is left alone
TOO_SOON = 1000


@inline
def _part(state: State, cell: int) -> None:
    mate = state.mates[cell]
    state.mates[cell], state.mates[mate] = cell, mate


@inline
def _index_sets(state: State, frame: Frame, words: int, free: Bits) -> None:
    for word in range(words):
        for cell in range(WORD_CELLS):
            state.through[word, cell] = NONE
    for index in range(frame.count):
        gaps = frame.sets[index] & ~frame.mine
        while gaps:
            state.through[index >> 6, lowest(gaps)] |= bit(index & 63)
            gaps = without_lowest(gaps)
    for cell in range(WORD_CELLS):
        state.busy_until[cell] = 0
        if not has(free, cell):
            _part(state, cell)


@inline
def _count_unpaired(state: State, frame: Frame, words: int, reply: int, leaders: Bits) -> int:
    """`leaders` has one cell of each pair."""
    count = 0
    for word in range(words):
        once = twice = state.through[word, reply]
        rest = leaders
        while rest:
            cell, rest = lowest(rest), without_lowest(rest)
            held = state.through[word, cell] & state.through[word, state.mates[cell]]
            once, twice = once | held, twice | once & held
        if frame.count < 64 * (word + 1):
            twice |= ~NONE << (frame.count & 63)
        state.unpaired[word], state.paired_once[word] = ~(once | twice), once & ~twice
        count += size(state.unpaired[word])
    return count


@inline
def _nth_unpaired(state: State, index: int) -> int:
    word = 0
    while index >= size(state.unpaired[word]):
        index, word = index - size(state.unpaired[word]), word + 1
    return 64 * word + select(state.unpaired[word], index)


@inline
def _loss(state: State, words: int, cell: int) -> int:
    """How many sets have no pair but this cell's."""
    count, mate = 0, state.mates[cell]
    for word in range(words if mate != cell else 0):
        held = state.through[word, cell] & state.through[word, mate]
        count += size(held & state.paired_once[word])
    return count


@inline
def _best_pair(
    state: State, words: int, gaps: Bits, step: int, stream: Stream
) -> tuple[Stream, int, int]:
    rest = gaps
    while rest:
        cell, rest = lowest(rest), without_lowest(rest)
        is_busy = state.busy_until[cell] > step
        state.losses[cell] = GAIN * _loss(state, words, cell) + TOO_SOON * is_busy
    best, first, second = -(1 << 40), 0, 0
    while gaps:
        cell, gaps = lowest(gaps), without_lowest(gaps)
        rest = gaps
        while rest:
            other, rest = lowest(rest), without_lowest(rest)
            stream, score = below(stream, NOISE)
            score -= state.losses[cell] + state.losses[other]
            for word in range(words):
                held = state.through[word, cell] & state.through[word, other]
                score += GAIN * size(held & state.unpaired[word])
            if score > best:
                best, first, second = score, cell, other
    return stream, first, second


@kernel
def fewest_unpaired(state: State, frame: Frame, reply: int) -> int:
    """After a reply, how many sets the best pairing found leaves out. Each step is a node.

    The nearer it gets to none, the longer it goes on without getting nearer.
    """
    words, leaders = (frame.count + 63) >> 6, NONE
    _index_sets(state, frame, words, frame.covered & ~frame.mine & ~bit(reply))
    for cell in range(WORD_CELLS):
        leaders |= bit(cell) if state.mates[cell] > cell else NONE
    stream = scramble(frame.mine + scramble(frame.theirs | bit(reply)))
    fewest, step, last_step = as_int(frame.count + 1), 0, 0
    while True:
        count = _count_unpaired(state, frame, words, reply, leaders)
        if count < fewest:
            fewest, last_step = count, step + state.patience * frame.count // (16 * count + 1)
        if not count or step >= last_step:
            state.nodes += step
            return fewest
        step += 1
        stream, index = below(stream, count)
        gaps = frame.sets[_nth_unpaired(state, index)] & ~frame.mine
        stream, cell, other = _best_pair(state, words, gaps, step, stream)
        for moved in (cell, other):
            leaders &= ~(bit(moved) | bit(state.mates[moved]))
            _part(state, moved)
            state.busy_until[moved] = step + REST
        state.mates[cell], state.mates[other] = other, cell
        leaders |= bit(cell)
