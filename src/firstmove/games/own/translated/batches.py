"""The loop of a walk, in machine code. It lists a batch of positions at each call.

A batch is short, so that Python can tell of its progress and be interrupted. walk.py drives it.
"""

from firstmove.games.outcomes import CHANCE_SEAT, ONGOING
from firstmove.games.own.referee import LONGEST_LOOP, MAX_MOVES, MAX_PLIES
from firstmove.games.own.translated.asking import (
    COUNT,
    MOVES,
    SCORES,
    SEAT,
    STATUS_WORDS,
    WEIGHTS,
    cost_of,
    find_status,
    position_after,
)
from firstmove.games.own.translated.facts import SEAT_COUNT
from firstmove.games.own.translated.questions import ask_start
from firstmove.games.own.translated.shelves import (
    KEPT,
    UNLIKE,
    has_room,
    number_on,
    shelve,
    take_down,
    take_slots,
    value_on,
)
from firstmove.translation.runtime.memory import allocate
from firstmove.translation.runtime.sequences import new_sequence
from firstmove.translation.runtime.values import TUPLE, put, small
from firstmove.translation.runtime.words import (
    Address,
    Value,
    entry,
    fail,
    inlined,
    load,
    routine,
    state,
    store,
    store_half,
    supplied,
)

BATCH = 2**14  # it stops after so many positions, or once it has so many edges
BATCH_ROOM = BATCH + MAX_MOVES

# The words of a walk's head. First come three shelves. The keys' is the positions', unless
# symmetric positions are merged.
POSITIONS, KEYS, ENDINGS = range(3)
REPORT = 3  # the address of 32-bit numbers, by [row, position or edge in the batch]
LISTED = 4  # the positions whose moves have been listed
DEPTH = 5  # of the next position
DEEPER_FROM = 6  # the number of the first position that is a ply deeper
WALK_WORDS = 7

# The rows of the report. By position: its seat; 0, or 1 more than the number of its scores; the
# batch's edges up to its last; and whether a move led to a position that may be a twin.
# By edge: its target; its weight, or 0 unless it is chance's; and its cost.
MOVERS, ENDS, EDGES_TO, TWINS, TARGETS, SHARES, COSTS, REPORT_ROWS = range(8)


@supplied
def ask_key(position: Value) -> Value:
    """The game's `canonical`, in a walk that merges symmetric positions."""


@entry
def start_walk(walk: Address) -> int:
    """Give the first position the number 0."""
    store(walk, DEEPER_FROM, 1)
    return _number_of(walk, ask_start())


@entry
def list_batch(walk: Address) -> int:
    """List the moves of the next positions in the report, and give how many positions those are."""
    positions = load(walk, POSITIONS)
    keys = load(walk, KEYS)
    first = load(walk, LISTED)
    status = allocate(STATUS_WORDS)
    top = state.top
    done = 0
    edges = 0
    while first + done < load(positions, KEPT) and done < BATCH and edges < BATCH:
        if not (has_room(positions) and has_room(keys)):
            break
        _follow_depth(walk, first + done)
        position = value_on(positions, first + done)
        unlike = load(positions, UNLIKE)
        ending = 0
        if find_status(position, status) == ONGOING:
            _list_edges(walk, position, status, edges)
        else:
            ending = 1 + number_on(load(walk, ENDINGS), _scores_in(status))
        edges += load(status, COUNT)
        _report(walk, MOVERS, done, load(status, SEAT))
        _report(walk, ENDS, done, ending)
        _report(walk, EDGES_TO, done, edges)
        _report(walk, TWINS, done, load(positions, UNLIKE) != unlike)
        state.top = top
        done += 1
    store(walk, LISTED, first + done)
    return done


@inlined
def _follow_depth(walk: Address, number: int) -> None:
    """Leave so deep a walk to Python, which finds out whether the game can end."""
    if number == load(walk, DEEPER_FROM):
        found = load(load(walk, POSITIONS), KEPT)
        store(walk, DEPTH, load(walk, DEPTH) + 1)
        store(walk, DEEPER_FROM, found)
        if load(walk, DEPTH) > MAX_PLIES and found > LONGEST_LOOP:
            fail("a very long game")


@inlined
def _list_edges(walk: Address, position: Value, status: Address, first_edge: int) -> None:
    top = state.top
    weights = load(status, WEIGHTS)
    usual_share = load(status, SEAT) == CHANCE_SEAT
    for index in range(load(status, COUNT)):
        move = load(load(status, MOVES), index)
        edge = first_edge + index
        _report(walk, TARGETS, edge, _number_of(walk, position_after(position, move)))
        _report(walk, SHARES, edge, load(weights, index) if weights else usual_share)
        _report(walk, COSTS, edge, cost_of(position, move))
        state.top = top


@routine
def _number_of(walk: Address, position: Value) -> int:
    """A position's number, which is the next if the position is new."""
    positions = load(walk, POSITIONS)
    if load(walk, KEYS) == positions:
        return number_on(positions, position)
    number = number_on(load(walk, KEYS), ask_key(position))
    if number == load(positions, KEPT):
        shelve(positions, position)
    return number


@inlined
def _scores_in(status: Address) -> Value:
    seats = load(state.memory, SEAT_COUNT)
    scores = new_sequence(TUPLE, seats)
    for seat in range(seats):
        put(scores, seat, small(load(load(status, SCORES), seat)))
    return scores


@inlined
def _report(walk: Address, row: int, index: int, number: int) -> None:
    store_half(load(walk, REPORT), row * BATCH_ROOM + index, number)


WALK_ENTRIES = start_walk, list_batch, take_down, take_slots
