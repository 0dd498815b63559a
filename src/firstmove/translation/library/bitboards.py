"""Stand-ins for the idioms that compiler/idioms.py finds. Each is quick on plain integers."""

from typing import Any

from firstmove.translation.runtime import big, maths


def lowest_bit(board: Any) -> Any:
    if big.is_big(board):
        return big.lowest_bit(board)
    return board & -board


def bit_at(board: Any, place: Any) -> Any:
    if big.can_test_bit(board, place):
        return big.bit_at(board, place)
    return board >> place & 1


def only_bit(board: Any, place: Any) -> Any:
    if big.can_test_bit(board, place):
        return big.only_bit(board, place)
    return board & 1 << place


def count_ones(board: Any) -> Any:
    return maths.bit_count(board)
