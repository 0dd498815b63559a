"""The referee's questions to a game, as routines. Each gives what `Referee` would, or fails.

To use them, translate with `questions.answers_of`, and run in a `memories.memory_for`.
"""

import struct

from firstmove.games.outcomes import CHANCE_SEAT, ONGOING
from firstmove.games.own.game import CHANCE
from firstmove.games.own.referee import MAX_COST, MAX_MOVES, MAX_SCORE
from firstmove.games.own.translated.facts import SEAT_COUNT
from firstmove.games.own.translated.ordering import in_order
from firstmove.games.own.translated.questions import (
    ask_cost,
    ask_evaluate,
    ask_moves,
    ask_play,
    ask_scores,
    ask_turn,
)
from firstmove.games.own.translated.weighing import weights_in, weights_of_repeats
from firstmove.translation.runtime.iterators import elements
from firstmove.translation.runtime.memory import allocate
from firstmove.translation.runtime.numbers import as_float_bits, is_number
from firstmove.translation.runtime.values import (
    DICT,
    FLOAT,
    FRACTION,
    LIST,
    NONE,
    TUPLE,
    is_small,
    item,
    items_of,
    kind_of,
    plain,
    size_of,
    small,
    word_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    fail,
    inlined,
    instruction,
    is_below,
    load,
    routine,
    state,
    store,
)

# A status is some words. They point into the memory, and so last until that part is cleared.
POSITION = 0
MOVES = 1  # the address of its moves, in order
COUNT = 2  # of those. It is 0 if the game is over
WEIGHTS = 3  # the address of a word for each move, or 0 unless chance favours some
SCORES = 4  # the address of a word for each seat, or 0 while the game goes on
OWNERS_WORD = 5  # never touched here
SEAT = 6  # to move, or CHANCE_SEAT. It is 0 if the game is over
STATUS_WORDS = 7

NOT_WHOLE = 2**62  # beyond every limit
_MAGNITUDE = 2**63 - 1  # of a float's bits
_INFINITY = 0x7FF << 52
_MOST_EVALUATION = int.from_bytes(struct.pack(">d", 2 * MAX_SCORE))


@routine
def find_status(position: Value, status: Address) -> int:
    """Write a position's status, and give its outcome, which is ONGOING unless the game is over."""
    top = state.top
    store(status, POSITION, position)
    store(status, WEIGHTS, 0)
    scores = ask_scores(position)
    if scores != NONE:
        return _note_ending(scores, status)
    seat = _seat_of(ask_turn(position))
    state.top = top
    given = ask_moves(position)
    kind = kind_of(given)
    listed = given if kind in (LIST, TUPLE) else elements(given)
    if not is_below(size_of(listed) - 1, MAX_MOVES):
        fail("a position with no moves, or with too many")
    moves = in_order(listed, position)
    if seat == CHANCE_SEAT:
        if kind == DICT:
            store(status, WEIGHTS, weights_in(given, listed, moves))
        elif size_of(moves) < size_of(listed):
            store(status, WEIGHTS, weights_of_repeats(listed, moves))
    store(status, MOVES, items_of(moves))
    store(status, COUNT, size_of(moves))
    store(status, SCORES, 0)
    store(status, SEAT, seat)
    return ONGOING


@inlined
def move_at(status: Address, index: int) -> Value:
    """One of the moves of a status."""
    if not is_below(index, load(status, COUNT)):
        fail("a move that is not legal")
    return load(load(status, MOVES), index)


@inlined
def position_after(position: Value, move: Value) -> Value:
    """The position that a move leads to."""
    following = ask_play(position, move)
    if following == NONE:
        fail("a play that gave None")
    return following


@routine
def cost_of(position: Value, move: Value) -> int:
    """What a move takes. In a game with no costs, that is 1."""
    top = state.top
    cost = _whole_number(ask_cost(position, move))
    state.top = top
    if cost < 0 or cost > MAX_COST:
        fail("a cost that is not a whole number within the limits")
    return cost


@routine
def evaluation_of(position: Value) -> int:
    """The bits of the float that `Referee.evaluate` gives. A zero has no sign."""
    top = state.top
    guess = plain(ask_evaluate(position))
    if not is_number(guess):
        fail("an evaluate that gave no number, or could not be translated")
    bits = as_float_bits(guess)
    state.top = top
    magnitude = bits & _MAGNITUDE
    if magnitude >= _INFINITY:
        fail("an evaluate that gave an infinity")
    if magnitude > _MOST_EVALUATION:
        return bits - magnitude + _MOST_EVALUATION
    return bits if magnitude else 0


@inlined
def _seat_of(turn: Value) -> int:
    seat = _whole_number(turn)
    if is_below(seat, load(state.memory, SEAT_COUNT)):
        return seat
    if seat != CHANCE:
        fail("a turn that is no seat")
    return CHANCE_SEAT


@apart
def _note_ending(given: Value, status: Address) -> int:
    """Write the status of a finished game from what `scores` gave, and give the outcome."""
    seats: int = load(state.memory, SEAT_COUNT)
    is_listed = kind_of(given) == TUPLE or kind_of(given) == LIST
    if (size_of(given) if is_listed else 1) != seats:
        fail("scores that are not one for each seat")
    scores = allocate(seats)
    best = -NOT_WHOLE
    outcome = seats
    for seat in range(seats):
        score = _whole_number(item(given, seat) if is_listed else given)
        if score < -MAX_SCORE or score > MAX_SCORE:
            fail("a score that is not a whole number within the limits")
        store(scores, seat, score)
        if score >= best:
            outcome = seat if score > best else seats
            best = score
    store(status, COUNT, 0)
    store(status, SCORES, scores)
    store(status, SEAT, 0)
    return outcome


@inlined
def _whole_number(value: Value) -> int:
    """The integer that a number equals, such as True or 2.0; or else NOT_WHOLE."""
    return word_of(value) if is_small(value) else _other_whole_number(plain(value))


@routine
def _other_whole_number(value: Value) -> int:
    if kind_of(value) == FRACTION and load(value, 2) == small(1):
        value = load(value, 1)
    if kind_of(value) == FLOAT:
        whole: int = _whole_part(load(value, 1))
        return whole if _equals_word(load(value, 1), whole) else NOT_WHOLE
    return word_of(value) if is_small(value) else NOT_WHOLE


@instruction(
    "{r}f = bitcast i64 {0} to double",
    "{r} = call i64 @llvm.fptosi.sat.i64.f64(double {r}f)",
    needs="declare i64 @llvm.fptosi.sat.i64.f64(double)",
)
def _whole_part(bits: int) -> Value:
    """A float rounded towards zero, or the nearest word if it is too large for one."""


@instruction(
    "{r}f = bitcast i64 {0} to double",
    "{r}w = sitofp i64 {1} to double",
    "{r}b = fcmp oeq double {r}f, {r}w",
    "{r} = zext i1 {r}b to i64",
)
def _equals_word(bits: int, word: int) -> Value:
    """Whether a float equals a word, once that is a float too."""
