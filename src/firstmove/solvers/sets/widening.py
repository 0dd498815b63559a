"""Looks for a long win by trying the attacker's best few moves, and then more.

Most of a full search goes to refuting poor moves, which a narrow one never meets. Every reply is
still answered, so a win that it finds is proved.
"""

from statistics import median_low

from firstmove.solvers.sets.attack import NARROWEST, NARROWING
from firstmove.solvers.sets.frames import DEFENDING, NO, WIDEST, YES
from firstmove.solvers.sets.searcher import SetSearch, Spot, members


def _widths(spot: Spot) -> range:
    return range(NARROWEST + NARROWING * (spot.mine.bit_count() + 1), WIDEST, NARROWING)


def winning_move(search: SetSearch, spot: Spot, nodes: int, mode: int = 0) -> int | None:
    """None if these nodes find no win."""
    stop = search.nodes + nodes
    for width in _widths(spot):
        answer, move = search.ask_narrowly(spot, width, mode, stop - search.nodes)
        if answer != NO:
            return move if answer == YES else None
    return None


def winning_opening(search: SetSearch, spot: Spot, nodes: int) -> int | None:
    """At each width it keeps the half of the moves that leave the fewest replies standing."""
    stop = search.nodes + nodes

    def answer(position: Spot, width: int, mode: int = 0) -> int:
        return search.ask_narrowly(position, width, mode, stop - search.nodes)[0]

    def standing(move: int, width: int) -> int:
        after = spot.after_move(move)
        replies = (after.after_reply(cell) for cell in members(search.empty_cells(after)))
        return sum(answer(search.least_image(it)[0], width) != YES for it in replies)

    twins: dict[Spot, int] = {}
    for move in search.ranked_moves(spot):
        twins.setdefault(search.least_image(spot.after_move(move))[0], move)
    moves = list(twins.values())
    for width in _widths(spot)[1:]:
        if len(moves) > 1:
            counts = {move: standing(move, width) for move in moves}
            moves = [move for move in moves if counts[move] <= median_low(counts.values())]
        for move in moves:
            if (found := answer(spot.after_move(move), width, DEFENDING)) != NO:
                return move if found == YES else None
    return None
