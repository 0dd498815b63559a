"""First's win at Ultimate with won boards playable, written out for the checker.

The plan is that of Bertholon, Géraud-Stewart, Kugelmann, Lenoir and Naccache (arXiv 2006.02353).
Boards and squares count from 0. First opens at the very centre, and takes the centre of each board
that it is sent to, until second has filled the middle board and sent it to some board f. From then
on it sends second only to f and to the board g opposite. A search then looks for a quicker win
among the other moves to f or g, and near the end among all moves.
"""

from functools import cache

from firstmove.solvers.checker import SMALL_LINES, Json, Ultimate

PUBLISHED_MOVES = 22
CENTRE = 4
NEAR_END = 5  # first's moves
OUT_OF_REACH = 99
POSITION_BYTES = 500


class _OutOfNodesError(Exception):
    pass


@cache
def _lacking(mine: int, theirs: int) -> int:
    """The marks that one side still needs for a line on a small board."""
    lines = (line for line in SMALL_LINES if not line & theirs)
    return min(((line & ~mine).bit_count() for line in lines), default=OUT_OF_REACH)


_LINES = [[board for board in range(9) if line >> board & 1] for line in sorted(SMALL_LINES)]


def _fewest_moves(position: Ultimate) -> int:
    (mine, theirs), lost = position.marks, position.boards[1]
    needs = [
        OUT_OF_REACH if lost >> b & 1 else _lacking(mine >> 9 * b & 511, theirs >> 9 * b & 511)
        for b in range(9)
    ]
    return min(needs[a] + needs[b] + needs[c] for a, b, c in _LINES)


class Planner:
    def __init__(self, budget: int) -> None:
        self.nodes, self._budget = 0, budget
        self._wins: dict[Ultimate, tuple[int, int]] = {}  # the fewest moves found, and the first
        self._fails: dict[Ultimate, int] = {}  # the most moves that were not enough
        self._steps: dict[tuple[int, tuple[tuple[int, int], ...]], int] = {}

    def strategy(self) -> tuple[Json, int] | None:
        """The quickest that the nodes find, and its moves."""
        moves = PUBLISHED_MOVES
        try:
            while self._can_win(Ultimate(), None, moves):
                moves = self._wins[Ultimate()][0] - 1
        except _OutOfNodesError:
            pass
        if Ultimate() not in self._wins:
            return None
        opening, moves = self._write(Ultimate(), {})
        steps = [{"play": cell, "then": _branches(answers)} for cell, answers in self._steps]
        return {"symmetries": [], "opening": [{"step": opening}], "steps": steps}, moves

    def _can_win(self, position: Ultimate, f: int | None, moves: int) -> bool:
        if self._wins.get(position, (OUT_OF_REACH,))[0] <= moves:
            return True
        if self._fails.get(position, 0) >= moves:
            return False
        self.nodes += 1
        if self.nodes > self._budget:
            raise _OutOfNodesError
        if f is None and sum(position.marks) >> 9 * CENTRE & 511 == 511:
            f = position.sent_to
        for cell in _candidates(position, f, moves) if _fewest_moves(position) <= moves else ():
            following = position.after(cell)
            replies = [following.after(it) for it in following.moves()] if moves > 1 else []
            # The replies that leave most to do are the likeliest to hold out.
            replies.sort(key=lambda it: -self._fails.get(it, 0))
            if following.is_lost or (
                replies and all(self._can_win(it, f, moves - 1) for it in replies)
            ):
                rest = max((self._wins[it][0] for it in replies), default=0)
                self._wins[position] = 1 + rest, cell
                return True
        self._fails[position] = moves
        return False

    def _write(self, position: Ultimate, done: dict[Ultimate, tuple[int, int]]) -> tuple[int, int]:
        """Its step, and the moves in its longest line."""
        if position not in done:
            following = position.after(cell := self._wins[position][1])
            answers = {it: self._write(following.after(it), done) for it in following.moves()}
            key = cell, tuple((reply, step) for reply, (step, _) in answers.items())
            longest = max((moves for _, moves in answers.values()), default=0)
            done[position] = self._steps.setdefault(key, len(self._steps)), 1 + longest
        return done[position]


def _candidates(position: Ultimate, f: int | None, moves: int) -> list[int]:
    legal = position.moves()
    if f is None:
        cells = [9 * (CENTRE if position.sent_to is None else position.sent_to) + CENTRE + 1]
        return [cell for cell in cells if cell in legal]
    if wins := [cell for cell in legal if moves <= NEAR_END and position.after(cell).is_lost]:
        return wins[:1]
    # Given a free choice, the published move is on board g.
    order = sorted(legal, key=lambda cell: ((cell - 1) // 9 != 8 - f, (cell - 1) % 9 != f))
    confining = [cell for cell in order if (cell - 1) % 9 in (f, 8 - f)]
    return confining + [cell for cell in order if moves <= NEAR_END and cell not in confining]


def _branches(answers: tuple[tuple[int, int], ...]) -> list[Json]:
    by_step: dict[int, list[int]] = {}
    for reply, step in answers:
        by_step.setdefault(step, []).append(reply)
    return [{"after": replies, "step": step} for step, replies in by_step.items()]
