"""The depth-first search. Before its moves, a node may try easier questions:

- In a race: do the defender's own threats win it?
- Do threats alone win? At the defender's turn this is asked after a pass, for its zone.
- In a race: does the defender hold out by blocking alone?
- Outside one: does a reply leave a pairing?
- In a narrowed search: does a narrower one win?
"""

from firstmove.games.sets import WORD_CELLS
from firstmove.jit.bits import NONE, Bits, bit, lowest, size, without_lowest
from firstmove.jit.compile import Array, as_int, inline, kernel
from firstmove.solvers.sets import attack, defence, zones
from firstmove.solvers.sets.frames import (
    ALL,
    BY_BLOCKING,
    BY_COUNTER,
    BY_NARROWER,
    BY_PAIRING,
    BY_THREATS,
    DEFENDING,
    GAME,
    MOVE,
    NEW,
    NO,
    RACE,
    ROOT,
    THREATS_ONLY,
    UNKNOWN,
    WIDTH,
    YES,
    Frame,
    Work,
    countered,
    empty_cells,
    heaviest,
    pose,
    recall,
    remember,
    sift,
    weigh,
)

PROBE_MOVES = 6  # longer runs of threats cost more to look for than they save


@inline
def _enter(work: Work, frame: Frame, parent: Frame) -> None:
    game, is_defending = work.frames[GAME], frame.mode & DEFENDING
    frame.answer, frame.killer, frame.probes, frame.entered_at = UNKNOWN, -1, 0, -1
    zones.clear(frame.zone)
    sift(frame, game if parent.asked == BY_COUNTER else parent)
    # There are only so many moves left in the cells that matter, and equal questions share a key.
    frame.countered = countered(game, frame)
    room = empty_cells(game, frame) & (frame.covered | frame.countered)
    frame.horizon = min(frame.horizon, (size(room) + (not is_defending)) // 2)
    if is_defending:
        defence.glance(game, frame)
    else:
        attack.glance(game, frame)
    if frame.answer != UNKNOWN or size(frame.todo) == 1 or recall(work.table, frame):
        return
    frame.entered_at = work.state[0].nodes
    weigh(game, frame)
    if frame.mode & THREATS_ONLY:
        return
    frame.probes = BY_THREATS if frame.twos else 0
    if frame.mode & RACE:
        frame.probes |= BY_BLOCKING
    if not is_defending:
        attack.drop_outdone(frame)
        attack.narrow(frame)
    elif frame.mode & RACE:
        frame.probes |= BY_COUNTER
    else:
        frame.probes |= BY_PAIRING
        defence.favour(frame, parent.killer)


@inline
def _ask_child(work: Work, frame: Frame, child: Frame) -> None:
    frame.asked = MOVE if not frame.probes else frame.probes & -frame.probes
    frame.probes ^= frame.asked
    if frame.asked == BY_COUNTER:
        pose(child, frame.theirs, frame.mine, PROBE_MOVES, RACE | THREATS_ONLY)
    elif frame.asked == BY_THREATS:
        mode = frame.mode & RACE | THREATS_ONLY
        pose(child, frame.mine, frame.theirs, min(frame.horizon, PROBE_MOVES), mode)
    elif frame.asked == BY_BLOCKING:
        pose(child, frame.mine, frame.theirs, frame.horizon, frame.mode & ~RACE)
    elif frame.asked == BY_NARROWER:
        pose(child, frame.mine, frame.theirs, frame.horizon, frame.mode - attack.NARROWER * WIDTH)
    elif frame.mode & DEFENDING:
        defence.try_move(frame, child)
    else:
        attack.try_move(work.images, frame, child)


@inline
def _hear(work: Work, frame: Frame, child: Frame) -> None:
    if frame.asked == BY_COUNTER:
        if child.answer == YES:
            frame.answer, frame.move = NO, child.move
    elif frame.asked == BY_BLOCKING and child.answer == NO:
        frame.answer, frame.move = NO, child.move
    elif frame.mode & DEFENDING:
        defence.hear(work.images, work.frames[GAME], frame, child)
    else:
        attack.hear(frame, child)


@kernel
def go_on(work: Work, stop: int) -> int:
    """Search until the question has its answer, or until the count of nodes reaches `stop`."""
    state, frames = work.state[0], work.frames
    while state.depth >= ROOT:
        frame, child = frames[state.depth], frames[state.depth + 1]
        if frame.answer != NEW:
            _hear(work, frame, child)
        elif state.nodes >= stop:
            return UNKNOWN
        else:
            state.nodes += 1
            _enter(work, frame, frames[state.depth - 1])
        if frame.answer == UNKNOWN and frame.probes == BY_PAIRING:
            frame.probes = 0
            defence.try_pairings(state, frame)
        if frame.answer == UNKNOWN:
            _ask_child(work, frame, child)
            state.depth += 1
        else:
            if frame.entered_at >= 0:
                remember(work.table, frame, state.nodes - frame.entered_at)
            state.depth -= 1
    answer: int = frames[ROOT].answer
    return answer


@inline
def begin(work: Work, mine: Bits, theirs: Bits, horizon: int, mode: int) -> None:
    pose(work.frames[ROOT], mine, theirs, horizon, mode)
    work.state[0].depth = ROOT


NO_STOP = 2**62
SAME_QUESTION = -1  # in place of a horizon, to go on where the search stopped


@kernel
def decide(work: Work, marks: Array, horizon: int, mode: int, stop: int) -> tuple[int, int]:
    """The answer, and the move that wins. `marks` is the attacker's, then the defender's."""
    if horizon != SAME_QUESTION:
        begin(work, marks[0], marks[1], horizon, mode)
    return go_on(work, stop), work.frames[ROOT].move


@inline
def _wins_by_threats(work: Work, mine: Bits, theirs: Bits, horizon: int, mode: int) -> bool:
    begin(work, mine, theirs, horizon, mode | THREATS_ONLY)
    return go_on(work, as_int(NO_STOP)) == YES


@kernel
def quickest_threats(work: Work, marks: Array, horizon: int, mode: int) -> tuple[int, int]:
    """The moves in the shortest winning run of threats, or 0 if there is none, and its first."""
    if _wins_by_threats(work, marks[0], marks[1], horizon, mode):
        for moves in range(1, horizon + 1):
            if _wins_by_threats(work, marks[0], marks[1], moves, mode):
                return moves, work.frames[ROOT].move
    return 0, 0


@kernel
def lasting_replies(work: Work, marks: Array, horizon: int, mode: int) -> tuple[int, int]:
    """As a signed word, the replies that no run of threats beats; and how many they are.

    The defender must have no move that wins at once.
    """
    game, root = work.frames[GAME], work.frames[ROOT]
    pose(root, marks[0], marks[1], horizon, mode)
    sift(root, game)
    todo, lasting = empty_cells(game, root), NONE
    if root.ones:
        todo = root.ones if size(root.ones) == 1 else NONE
    elif _wins_by_threats(work, marks[0], marks[1], horizon, mode):
        todo &= root.zone[0]
    elif todo:
        return as_int(todo), size(todo)  # if a pass lasts, so does any reply
    while todo:
        reply, todo = bit(lowest(todo)), without_lowest(todo)
        if _wins_by_threats(work, marks[0], marks[1] | reply, horizon, mode):
            todo &= root.zone[0]
        else:
            lasting |= reply
    return as_int(lasting), size(lasting)


@kernel
def rank_moves(work: Work, marks: Array, horizon: int, mode: int, moves: Array) -> int:
    """List the attacker's moves that are worth trying, best first, and return their count.

    Threats come last, since one that starts no winning run mostly throws a chance away.
    """
    game, root = work.frames[GAME], work.frames[ROOT]
    pose(root, marks[0], marks[1], horizon, mode)
    sift(root, game)
    root.answer = UNKNOWN
    attack.glance(game, root)
    if root.answer == NO:
        return 0
    weigh(game, root)
    attack.drop_outdone(root)
    count = size(root.todo)
    for index in range(count):
        quiet = root.todo & ~root.twos
        moves[index] = heaviest(root, quiet if quiet else root.todo)
        root.todo ^= bit(moves[index])
    return count


@kernel
def pair_off(frames: Array, state: Array, marks: Array) -> bool:
    """Whether the mates in `state` can be made to pair every set that the attacker has left."""
    scratch = frames[-1]
    pose(scratch, marks[0], marks[1], as_int(WORD_CELLS), as_int(0))
    sift(scratch, frames[GAME])
    return not defence.fewest_unpaired(state[0], scratch, lowest(marks[1]))


@kernel
def outlook(frames: Array, marks: Array, mode: int, found: Array) -> None:
    """With the defender to move: the attacker's threats, and then the zone of the defender's."""
    game, scratch = frames[GAME], frames[-1]
    pose(scratch, marks[0], marks[1], 1, mode)
    sift(scratch, game)
    found[0] = scratch.ones
    zones.clear(found[1:])
    if mode & RACE:
        zones.add_dangers(found[1:], game, marks[0], marks[1])


@inline
def _image(images: Array, index: int, cells: Bits) -> Bits:
    image = NONE
    while cells:
        image, cells = image | bit(images[index, lowest(cells)]), without_lowest(cells)
    return image


@kernel
def least_image(images: Array, marks: Array) -> int:
    """Replace the marks by their least image, and return the first symmetry that gives it."""
    best, mine, theirs = 0, ALL, ALL
    for index in range(len(images)):
        image = _image(images, index, marks[0])
        if image <= mine:
            other = _image(images, index, marks[1])
            if image < mine or other < theirs:
                best, mine, theirs = index, image, other
    marks[0], marks[1] = mine, theirs
    return best
