"""The ways into a translated game, for its engine. Each takes the address of a status."""

from firstmove.games.own.translated.asking import (
    POSITION,
    cost_of,
    evaluation_of,
    find_status,
    move_at,
    position_after,
)
from firstmove.games.own.translated.questions import ask_start
from firstmove.translation.runtime.words import Address, entry, load


@entry
def start_game(status: Address) -> int:
    """Write the first position's status, and give its outcome."""
    return find_status(ask_start(), status)


@entry
def make_move(status: Address, index: int) -> int:
    """Replace a status with the one after a move, and give its outcome."""
    return find_status(position_after(load(status, POSITION), move_at(status, index)), status)


@entry
def price_move(status: Address, index: int) -> int:
    """What a move takes."""
    return cost_of(load(status, POSITION), move_at(status, index))


@entry
def evaluate_position(status: Address, _unused: int) -> int:
    """The bits of the game's guess at the final margin."""
    return evaluation_of(load(status, POSITION))


ENTRIES = start_game, make_move, price_move, evaluate_position
