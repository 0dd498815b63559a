"""What a search can tell about a position without searching: which moves matter, and in what order.

The question is always whether one side, the attacker, can force a win within a limit of plies.
In a race to make a set, these cuts are all sound:

- A side that can complete a set does. Otherwise it must block, and two threats can't be blocked.
- A set counts only if it holds none of the other side's marks, and can be completed in time.
- The defender can block for ever if the attacker's sets weigh less than 1, a set that lacks n
  cells weighing 2^-n (Erdős and Selfridge, 1973).
- A cell need not be tried if another cell is in every set that it is in.
"""

from typing import Any, NamedTuple

import numpy as np

from firstmove.games.interface import Engine, implements, legal_moves, mover, operation
from firstmove.games.sets import SetGame, empty_count, marks_from
from firstmove.jit.bits import NONE, ONE, bit, lowest, size, without_lowest
from firstmove.jit.compile import Array, as_int, inline
from firstmove.solvers.values import NEVER, Question

WHOLE = 1 << 40  # the weight of 1. Lesser weights round up, which only makes cuts rarer

# For each empty cell, over the sets that count: the attacker's weights, the defender's, how many
# sets it is in, and how many of them it would turn into a threat by the mover.
ATTACK, DEFENCE, DEGREE, THREATS = range(4)


class Notes(NamedTuple):
    """Scratch space, by cell."""

    sums: Array
    company: Array  # the empty cells of its word that are in all of its sets


def new_notes(game: Engine) -> Notes:
    return Notes(np.zeros((game.moves, 4), np.int64), np.zeros(game.moves, np.uint64))


@operation
def moves_that_matter(
    game: Engine, position: Array, question: Question, notes: Notes, moves: Array
) -> tuple[int, int]:
    """List the moves worth trying, best first, and return their count and a number of plies.

    With no moves, that number is the answer: see `search`. Otherwise, the moves left out might
    matter for a win that takes that many plies or more.
    """
    return legal_moves(game, position, moves), NEVER


@implements(moves_that_matter, SetGame)
def _look_over(
    game: SetGame, position: Array, question: Question, notes: Notes, moves: Array
) -> tuple[int, int]:
    count = legal_moves(game, position, moves)
    if game.if_completed[0] != 0 or game.if_completed[1] != 1:
        return count, NEVER
    for index in range(count):
        notes.company[moves[index]] = ~NONE
        for column in range(4):
            notes.sums[moves[index], column] = 0
    seat, attacking = mover(position), mover(position) == question.attacker
    own = _weigh(game, position, seat, question, notes)
    if own.threat >= 0:
        return 0, 1 if attacking else NEVER
    other = _weigh(game, position, 1 - seat, question, notes)
    if other.is_forked:
        return 0, NEVER if attacking else 2
    attack = own if attacking else other
    heaviest = 0
    for index in range(count if attacking else 0):
        heaviest = max(heaviest, notes.sums[moves[index], ATTACK])
    if attack.weight + heaviest < WHOLE:
        return 0, attack.too_late
    if other.threat >= 0:
        moves[0] = other.threat
        return 1, NEVER
    if question.threats_only and not attacking:
        return 0, NEVER
    count = _rank(notes, moves, count, question.threats_only)
    return count, min(own.too_late, other.too_late) if count else NEVER


class _Side(NamedTuple):
    weight: int  # of the sets that count
    threat: int  # a cell that would complete a set, or -1
    is_forked: bool  # whether there are two such cells
    too_late: int  # the least limit at which a further set would count


@inline
def _weigh(game: SetGame, position: Array, seat: int, question: Question, notes: Notes) -> _Side:
    """Add one side's sets to the notes."""
    span, theirs = game.sets.shape[1], marks_from(game, 1 - seat)
    waits, defends = seat != mover(position), seat != question.attacker
    weight, threat, is_forked, too_late = 0, -1, False, NEVER
    for index in range(game.sets_from[game.moves], len(game.sets)):
        first, blocked, lacking = game.first_words[index], NONE, 0
        for word in range(span):
            blocked |= game.sets[index, word] & position[theirs + first + word]
            lacking += size(game.sets[index, word] & position[first + word])
        plies = 2 * lacking - 1 + waits + defends  # the defender's must come before the attacker's
        if blocked or plies > empty_count(position):
            continue
        if plies > question.limit:
            too_late = min(too_late, plies)
            continue
        share = max(WHOLE >> min(lacking, 40), 1)
        weight += share
        for word in range(span):
            gaps = rest = game.sets[index, word] & position[first + word]
            while rest:
                cell, rest = 64 * (first + word) + lowest(rest), without_lowest(rest)
                notes.sums[cell, as_int(defends)] += share
                notes.sums[cell, DEGREE] += 1
                notes.sums[cell, THREATS] += (lacking == 2) & (not waits)
                notes.company[cell] &= gaps
                if lacking == 1:
                    threat, is_forked = cell, is_forked | (threat >= 0) & (threat != cell)
    return _Side(weight, threat, is_forked, too_late)


@inline
def _is_outdone(notes: Notes, cell: int) -> bool:
    """Whether another cell is in all of this one's sets. Of equals, the lowest is kept."""
    degree = notes.sums[cell, DEGREE]
    if not degree or notes.company[cell] & (bit(cell & 63) - ONE):
        return True
    rivals = notes.company[cell] ^ bit(cell & 63)
    while rivals:
        if notes.sums[(cell & ~63) + lowest(rivals), DEGREE] > degree:
            return True
        rivals = without_lowest(rivals)
    return False


@inline
def _promise(notes: Notes, cell: int) -> Any:
    attack, defence = notes.sums[cell, ATTACK], notes.sums[cell, DEFENCE]
    fork = 16 * WHOLE * (notes.sums[cell, THREATS] > 1)
    return fork + 2 * attack + defence


@inline
def _rank(notes: Notes, moves: Array, count: int, threats_only: int) -> int:
    kept = 0
    for index in range(count):
        cell = moves[index]
        if _is_outdone(notes, cell) or (threats_only and not notes.sums[cell, THREATS]):
            continue
        place, promise = kept, _promise(notes, cell)
        while place and _promise(notes, moves[place - 1]) < promise:
            moves[place] = moves[place - 1]
            place -= 1
        moves[place] = cell
        kept += 1
    return kept
