"""A node at which the attacker moves. One move that wins is enough."""

from firstmove.jit.bits import NONE, Bits, bit, has, lowest, size, without_lowest
from firstmove.jit.compile import Array, inline
from firstmove.solvers.sets import zones
from firstmove.solvers.sets.frames import (
    BY_BLOCKING,
    BY_NARROWER,
    DEFENDING,
    MOVE,
    NO,
    THREATS_ONLY,
    WHOLE,
    WIDTH,
    YES,
    Frame,
    alike,
    dangers,
    empty_cells,
    heaviest,
    pose,
)

HINT = WHOLE << 12  # more than any cell weighs
NARROWEST = 2
NARROWER = 4  # a wide node is first searched with so many moves fewer
NARROWING = 2  # moves fewer to try, for each mark made


@inline
def _forks(frame: Frame) -> Bits:
    """The cells that make two threats at once. It borrows `company`, which is set later."""
    seen = forks = NONE
    for index in range(frame.count if frame.twos else 0):
        gaps = rest = frame.sets[index] & ~frame.mine
        while rest and size(gaps) == 2:
            cell, rest = lowest(rest), without_lowest(rest)
            if has(seen, cell) and frame.company[cell] != gaps:
                forks |= bit(cell)
            seen, frame.company[cell] = seen | bit(cell), gaps
    return forks


@inline
def glance(game: Frame, frame: Frame) -> None:
    """Settle the node if that takes no search, or else list its moves."""
    if frame.ones:
        frame.answer, frame.move = YES, lowest(frame.ones)
        zones.add_cells(frame.zone, bit(frame.move))
        return
    blocks = dangers(game, frame)
    frame.todo = blocks if blocks else empty_cells(game, frame)
    forks = _forks(frame) & frame.todo
    if forks:
        frame.todo = bit(lowest(forks))
    elif frame.mode & THREATS_ONLY:
        frame.todo &= frame.twos
    # Erdős and Selfridge's bound: a move at most doubles the potential.
    is_hopeless = 2 * frame.potential < WHOLE or (frame.horizon <= 2 and not forks)
    if is_hopeless or size(blocks) > 1 or not frame.todo:
        frame.answer = NO


@inline
def drop_outdone(frame: Frame) -> None:
    """A cell need not be tried if another is in all of its sets. Of equals, the lowest is kept."""
    rest = cells = frame.todo
    while rest:
        cell, rest = lowest(rest), without_lowest(rest)
        rivals = frame.company[cell] & cells & ~bit(cell)
        while rivals:
            rival, rivals = lowest(rivals), without_lowest(rivals)
            if rival < cell or not has(frame.company[rival], cell):
                frame.todo, rivals = frame.todo & ~bit(cell), NONE


@inline
def _best(frame: Frame, cells: Bits, count: int) -> Bits:
    kept = NONE
    for _ in range(min(count, size(cells))):
        kept |= bit(heaviest(frame, cells ^ kept))
    return kept


@inline
def narrow(frame: Frame) -> None:
    """Keep the best few threats, and the best few other moves. Later in a game they are fewer."""
    if frame.mode >= WIDTH:
        width = max(frame.mode // WIDTH - NARROWING * size(frame.mine), NARROWEST)
        quiet, threats = frame.todo & ~frame.twos, frame.todo & frame.twos
        frame.todo = _best(frame, quiet, width) | _best(frame, threats, 1 + width // 6)
        frame.probes |= BY_NARROWER if width >= NARROWEST + 2 * NARROWER else 0


@inline
def try_move(images: Array, frame: Frame, child: Frame) -> None:
    frame.move = heaviest(frame, frame.todo)
    frame.todo &= ~alike(images, frame, frame.move)
    mine = frame.mine | bit(frame.move)
    pose(child, mine, frame.theirs, frame.horizon - 1, frame.mode | DEFENDING)


@inline
def hear(frame: Frame, child: Frame) -> None:
    if frame.asked == BY_BLOCKING:
        if child.answer == YES:
            frame.weights[child.move] += HINT
    elif child.answer == YES:
        frame.answer, frame.move = YES, frame.move if frame.asked == MOVE else child.move
        zones.add_zone(frame.zone, child.zone, 0)
        zones.add_cells(frame.zone, bit(frame.move))
    elif frame.asked == MOVE:
        frame.killer = child.move
        if not frame.todo:
            frame.answer = NO
