"""Stand-ins for the idioms that compiler/idioms.py finds. Each is quick on plain integers."""

from typing import Any

from firstmove.translation.runtime import big, maths

TABLED = 256  # powers of two that are constants, so that they need not be made
POWERS = tuple(1 << place for place in range(TABLED))


def _power_of_two(place: int) -> int:
    return POWERS[place] if place < TABLED else 1 << place


def lowest_bit(board: Any) -> Any:
    if big.is_big(board):
        return _power_of_two(big.lowest_place(board))
    return board & -board


def without_lowest_bit(board: Any) -> Any:
    if big.is_big(board) and not big.is_negative(board):
        return big.without_lowest_bit(board)
    return board & board - 1


def bit_at(board: Any, place: Any) -> Any:
    if big.can_test_bit(board, place):
        return big.bit_at(board, place)
    return board >> place & 1


def only_bit(board: Any, place: Any) -> Any:
    if big.can_test_bit(board, place):
        return _power_of_two(place) if big.bit_at(board, place) else 0
    return board & 1 << place


def count_ones(board: Any) -> Any:
    return maths.bit_count(board)
