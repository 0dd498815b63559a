"""Checks a certificate against the rules alone: python checker.py FILE.json

This file is all that you need to trust. It imports nothing of firstmove's, lays the winning sets
out for itself, and searches for nothing. A set of cells is an integer, with bit 0 for cell 1.
"""

import functools
import itertools
import json
import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

FORMAT = 1
MOST_CELLS = 1024
CLAIM_KEYS = {
    "win": {"kind", "game", "winner", "moves"},
    "no win": {"kind", "game", "side"},
    "draw": {"kind", "game"},
    "pairing": {"kind", "shape"},
}
SIDES = ("first", "second")

Json = dict[str, Any]
Point = tuple[int, ...]
Gaps = frozenset[int]

_MALFORMED = LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError


class InvalidError(Exception):
    """The certificate does not prove its claim."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise InvalidError(fault)


def require_only(part: Json, keys: set[str]) -> None:
    """A key that is passed over would make a claim seem to say more than it does."""
    for key in sorted(part.keys() - keys):
        raise InvalidError(f"it has the key {key!r}, where it can have {', '.join(sorted(keys))}")


def check(certificate: Json) -> None:
    """Raise an `InvalidError` unless the proof proves the claim."""
    try:
        require(certificate["format"] == FORMAT, f"it is not in format {FORMAT}")
        claim, proof = certificate["claim"], certificate["proof"]
        require(claim["kind"] in CLAIM_KEYS, f"its kind is not {' or '.join(CLAIM_KEYS)}")
        require_only(claim, CLAIM_KEYS[claim["kind"]])
        if claim["kind"] == "pairing":
            check_pairing(claim, proof)
        elif claim["kind"] != "win":
            check_no_win(claim, proof)
        else:
            (check_ultimate if "variant" in claim["game"] else check_win)(claim, proof)
    except KeyError as error:
        raise InvalidError(f"it lacks the key {error}. Add that, or export it again") from error
    except _MALFORMED as error:
        raise InvalidError(f"it is not laid out as a certificate ({error!r})") from error


def orientations(shape: str) -> Iterator[list[Point]]:
    require(set(shape) <= set("#./"), f"its shape {shape[:40]!r} must be drawn with #, . and /")
    rows = enumerate(shape.split("/"))
    squares = [(r, c) for r, row in rows for c, mark in enumerate(row) if mark == "#"]
    require(squares, "its shape has no cells")
    for down, right in itertools.product((1, -1), repeat=2):
        yield [(down * r, right * c) for r, c in squares]
        yield [(down * c, right * r) for r, c in squares]


def points_of(board: list[int]) -> list[Point]:
    require(0 < math.prod(board) <= MOST_CELLS, f"{board} is not of 1 to {MOST_CELLS} cells")
    require(min(board) > 0 and len(board) <= 6, f"{board} is not a board")
    return list(itertools.product(*map(range, board)))


def moved(pattern: list[Point], to: Point) -> list[Point]:
    """With its first point at another."""
    return [tuple(x - x0 + y for x, x0, y in zip(p, pattern[0], to, strict=True)) for p in pattern]


def check_pairing(claim: Json, proof: Json) -> None:
    """Pairs that repeat over the plane, such that every copy of the shape holds a whole one.

    Whoever answers each move in its mate then stops the shape, on any board.
    """
    rows, columns = proof["period"]
    steps: dict[Point, Point] = {}  # from each paired cell of one period to its mate
    for one, other in proof["pairs"]:
        require(all(type(x) is int for x in (*one, *other)), f"{one}, {other} are not cells")
        for (r, c), (r2, c2) in ((one, other), (other, one)):
            require((r % rows, c % columns) not in steps, f"cell {[r, c]} is in two pairs")
            steps[r % rows, c % columns] = r2 - r, c2 - c

    def mate(r: int, c: int) -> Point | None:
        step = steps.get((r % rows, c % columns))
        return (r + step[0], c + step[1]) if step else None

    for turn, point in itertools.product(orientations(claim["shape"]), points_of(proof["period"])):
        copy = moved(turn, point)
        require(any(mate(*cell) in copy for cell in copy), f"the copy at {copy} holds no pair")


def bits(cells: Iterable[int]) -> int:
    return sum({1 << cell - 1 for cell in cells})


def cells_of(bits: int) -> list[int]:
    cells = []
    while bits:
        cells.append((bits & -bits).bit_length())
        bits &= bits - 1
    return cells


def winning_sets(game: Json) -> set[int]:
    numbers = {point: number for number, point in enumerate(points_of(game["board"]), 1)}
    if "sets" in game:
        require(all(s and set(s) <= {*numbers.values()} for s in game["sets"]), "a set is astray")
        return set(map(bits, game["sets"]))
    if "shape" in game:
        patterns = list(orientations(game["shape"]))
    else:
        require(0 < game["in_a_row"] <= max(game["board"]), "its lines do not fit its board")
        steps = filter(any, itertools.product((-1, 0, 1), repeat=len(game["board"])))
        patterns = [[tuple(n * x for x in s) for n in range(game["in_a_row"])] for s in steps]
    copies = (moved(pattern, point) for pattern in patterns for point in numbers)
    return {bits(numbers[p] for p in copy) for copy in copies if all(p in numbers for p in copy)}


def start_of(game: Json) -> tuple[set[int], dict[str, int]]:
    """The winning sets, and the cells of each side and of nobody."""
    rule = next((key for key in ("sets", "shape") if key in game), "in_a_row")
    require_only(game, {"board", rule, "second_only_blocks", "start", "to_move"})
    require(game["to_move"] in SIDES, "a side is not first or second")
    require(type(game["second_only_blocks"]) is bool, "second_only_blocks is not true or false")
    require(len(game["start"]) == math.prod(game["board"]), "its start does not fit its board")
    require(set(game["start"]) <= set("XO.#"), "its start has a mark other than X, O, . and #")
    marks = dict(zip((*SIDES, "nobody"), "XO.", strict=True))
    cells = list(enumerate(game["start"], 1))
    return winning_sets(game), {k: bits(n for n, at in cells if at == m) for k, m in marks.items()}


def other(side: str) -> str:
    require(side in SIDES, "a side is not first or second")
    return SIDES[side == "first"]


def check_win(claim: Json, proof: Json) -> None:
    """A strategy that beats every line of play, within so many of the winner's moves."""
    game, winner, loser = claim["game"], claim["winner"], other(claim["winner"])
    sets, held = start_of(game)
    require(winner == "first" or not game["second_only_blocks"], "second only blocks, so can't win")
    mine, theirs = held[winner], held[loser]
    referee = Referee(sum(held.values()), sets, game["second_only_blocks"], proof)
    require(all(s & ~theirs for s in referee.their_sets), "the other side has already won")
    require(all(s & ~mine for s in referee.sets), "the game is over at its start")
    dangers = referee.completing(referee.their_sets, theirs)
    if game["to_move"] == winner:
        moves = referee.follow(proof["opening"][0], mine, theirs, dangers)
    else:
        threats = referee.completing(referee.sets, mine)
        moves = referee.try_replies(proof["opening"], mine, theirs, threats, dangers)
    require(moves <= claim["moves"], f"a line takes {moves} moves, and it claims {claim['moves']}")


class Referee:
    """Plays a strategy against every reply. Its methods return the most moves that it needs.

    `threats` are cells that would complete a set for the winner, and `dangers` for the other side.
    """

    def __init__(self, board: int, sets: set[int], only_blocks: bool, proof: Json) -> None:
        self.board, self.steps, self.symmetries = board, proof["steps"], proof["symmetries"]
        self.sets, self.their_sets = sets, set() if only_blocks else sets
        self.mine_through = {c: [s for s in sets if s & bits([c])] for c in cells_of(board)}
        self.theirs_through = {c: [] for c in cells_of(board)} if only_blocks else self.mine_through
        self.checked: dict[tuple[int, int, int], int] = {}
        for image in self.symmetries:
            require(sorted(image) == [*range(1, len(image) + 1)], "a symmetry is not one to one")
            turned = {self.turn(image, cells) for cells in sets}
            require(turned == sets and self.turn(image, board) == board, "a symmetry is false")

    @staticmethod
    def turn(image: list[int], cells: int) -> int:
        return bits(image[cell - 1] for cell in cells_of(cells))

    @staticmethod
    def completing(sets: Iterable[int], marks: int) -> int:
        found, unmarked = 0, ~marks
        for cells in sets:
            if (cells & unmarked).bit_count() == 1:
                found |= cells & unmarked
        return found

    def follow(self, branch: Json, mine: int, theirs: int, dangers: int) -> int:
        """The winner moves."""
        if "symmetry" in branch:
            image = self.symmetries[branch["symmetry"]]
            mine, theirs, dangers = (self.turn(image, cells) for cells in (mine, theirs, dangers))
        if (key := (branch["step"], mine, theirs)) not in self.checked:
            step = self.steps[branch["step"]]
            through = self.mine_through.get(step["play"])
            if through is None or (cell := 1 << step["play"] - 1) & (mine | theirs):
                raise InvalidError(f"step {branch['step']} plays {step['play']}, which is not free")
            mine |= cell
            if any(cells & mine == cells for cells in through):
                return 1
            threats = self.completing(through, mine)
            self.checked[key] = 1 + self.try_replies(step["then"], mine, theirs, threats, dangers)
        return self.checked[key]

    def try_replies(
        self, branches: list[Json], mine: int, theirs: int, threats: int, dangers: int
    ) -> int:
        """The other side moves. A reply that leaves a threat standing loses at once."""
        free = self.board & ~(mine | theirs)
        if dangers & free or not free:
            ending = "the other side wins" if free else "the game is drawn"
            raise InvalidError(f"{ending} after {cells_of(mine)} against {cells_of(theirs)}")
        if (threats := threats & free).bit_count() > 1:
            return 1
        moves = 0
        for reply in [threats.bit_length()] if threats else cells_of(free):
            branch = next((b for b in branches if reply in b.get("after", [reply])), None)
            if branch is None:
                where = f"{cells_of(mine)} against {cells_of(theirs)}"
                raise InvalidError(f"it has no answer to {reply} after {where}")
            held = theirs | 1 << reply - 1
            new_dangers = self.completing(self.theirs_through[reply], held)
            moves = max(moves, self.follow(branch, mine, held, new_dangers))
        return moves


def check_no_win(claim: Json, proof: Json) -> None:
    """That a side can't force a win; or for a draw, that neither can. `proof` is by that side."""
    game = claim["game"]
    sets, held = start_of(game)

    def gaps(side: str) -> Gaps:
        counts = side == "first" or not game["second_only_blocks"]
        own = held[side] | held["nobody"]
        return frozenset(s & ~held[side] for s in sets if counts and s & own == s)

    require(all(gaps("first") | gaps("second")), "the game is over at its start")
    for side in SIDES if claim["kind"] == "draw" else [claim["side"]]:
        waits, mine, theirs = game["to_move"] != side, gaps(side), gaps(other(side))
        # With the same sets left, a win for the side that waits could be stolen by the other.
        if not mine or (waits and mine == theirs):
            continue
        blockade = Blockade(proof[side])
        (blockade.reply if waits else blockade.follow)(proof[side]["opening"], mine, theirs)


def is_outweighed(gaps: Gaps) -> bool:
    """Whether the defender blocks every set, though the attacker moves first.

    A set that lacks n cells weighs 2^-n. Blocking holds if, after the attacker's move, they weigh
    less than 1 in all (Erdős and Selfridge, 1973).
    """
    weights: Counter[int] = Counter()
    total = sum(1 << MOST_CELLS - gap.bit_count() for gap in gaps)
    for gap in gaps if total < 1 << MOST_CELLS else ():
        weights.update(dict.fromkeys(cells_of(gap), 1 << MOST_CELLS - gap.bit_count()))
    return total + max(weights.values(), default=0) < 1 << MOST_CELLS


def company_of(gaps: Iterable[int]) -> dict[int, int]:
    """For each cell of some set, as a bit: the cells that are in all of its sets."""
    company: dict[int, int] = {}
    for gap in gaps:
        rest = gap
        while rest:
            cell, rest = rest & -rest, rest & rest - 1
            company[cell] = company.get(cell, gap) & gap
    return company


def after_mark(cell: int, own: Gaps, others: Gaps) -> tuple[Gaps, Gaps]:
    return frozenset(gap & ~cell for gap in own), frozenset(g for g in others if not g & cell)


class Blockade:
    """Plays a defence against every move that matters.

    A position is no more than the cells lacked by each set that a side could still make: `mine` for
    the attacker, and `theirs`. A mark never hurts its maker, so a reply on any other cell can stand
    for any legal one. A move needs no answer of its own if an answered one is in all of its sets.
    """

    def __init__(self, proof: Json) -> None:
        self.steps, self.symmetries = proof["steps"], proof["symmetries"]
        self.checked: set[tuple[int, Gaps, Gaps]] = set()
        for image in self.symmetries:  # any renaming of the cells is the same game
            require(sorted(image) == [*range(1, len(image) + 1)], "a symmetry is not one to one")

    def reply(self, branch: list[int], mine: Gaps, theirs: Gaps) -> None:
        require(0 < branch[0] <= MOST_CELLS, f"{branch[0]} is not a cell")
        theirs, mine = after_mark(1 << branch[0] - 1, theirs, mine)
        if 0 not in theirs:
            self.follow(branch[1:], mine, theirs)

    def follow(self, branch: list[int], mine: Gaps, theirs: Gaps) -> None:
        """The attacker moves. A branch is any step, and any symmetry to apply first."""
        if not branch:
            require(is_outweighed(mine), "a line stops while the sets still weigh too much")
            return
        step, name = self.steps[branch[0]], f"step {branch[0]}"
        theirs = theirs if step.get("races") else frozenset()
        for image in (self.symmetries[it] for it in branch[1:]):
            mine, theirs = (frozenset(Referee.turn(image, g) for g in it) for it in (mine, theirs))
        if (branch[0], mine, theirs) in self.checked:
            return
        require(all(gap.bit_count() > 1 for gap in mine), f"at {name}, the attacker wins")
        if cells := step.get("pairs"):
            require(len(set(cells)) == len(cells), f"{name} has a cell in two pairs")
            pairs = [bits(pair) for pair in zip(cells[::2], cells[1::2], strict=True)]
            held = all(any(gap & pair == pair for pair in pairs) for gap in mine)
            require(held, f"at {name}, a set holds no pair")
            return
        answered = bits(move for move, *_ in step["then"])
        threat = min((gap for gap in theirs if gap.bit_count() == 1), default=0)
        for cell, company in ({threat: threat} if threat else company_of(mine | theirs)).items():
            require(company & answered, f"{name} has no answer to {cell.bit_length()}")
        for move, *rest in step["then"]:
            self.reply(rest, *after_mark(1 << move - 1, mine, theirs))
        self.checked.add((branch[0], mine, theirs))


SMALL_LINES = winning_sets({"board": [3, 3], "in_a_row": 3})
HAS_LINE = [any(marks & line == line for line in SMALL_LINES) for marks in range(512)]


class Ultimate(NamedTuple):
    """Cell 9b + s + 1 is square s of board b, from 0. Won boards stay playable, and stay won."""

    marks: tuple[int, int] = 0, 0  # this and the next are the mover's, then the other side's
    boards: tuple[int, int] = 0, 0
    sent_to: int | None = None

    def moves(self) -> list[int]:
        """None once the game is over."""
        free = ~sum(self.marks) & (1 << 81) - 1 if not self.is_lost else 0
        there = 0 if self.sent_to is None else free & 511 << 9 * self.sent_to
        return cells_of(there or free)

    @property
    def is_lost(self) -> bool:
        return HAS_LINE[self.boards[1]]

    def after(self, cell: int) -> "Ultimate":
        board, square = divmod(cell - 1, 9)
        marks, boards = self.marks[0] | 1 << cell - 1, self.boards[0]
        if HAS_LINE[marks >> 9 * board & 511] and not self.boards[1] >> board & 1:
            boards |= 1 << board
        return Ultimate((self.marks[1], marks), (self.boards[1], boards), square)


def check_ultimate(claim: Json, proof: Json) -> None:
    """As `check_win`, but every reply has a branch, and the last move has a step."""
    game = {"variant": "ultimate", "won_boards": "playable"}
    require(claim["game"] == game and claim["winner"] == "first", f"its game is not first's {game}")

    @functools.cache
    def follow(number: int, position: Ultimate) -> int:
        step, moves = proof["steps"][number], 0
        require(
            step["play"] in position.moves(),
            f"step {number} plays {step['play']}, which is not legal",
        )
        if (position := position.after(step["play"])).is_lost:
            return 1
        require(replies := position.moves(), f"the game is drawn after step {number}")
        for reply in replies:
            branch: Json = next((b for b in step["then"] if reply in b.get("after", [reply])), {})
            require(branch, f"step {number} has no answer to {reply}")
            require_only(branch, {"after", "step"})
            moves = max(moves, follow(branch["step"], position.after(reply)))
        return 1 + moves

    require_only(proof["opening"][0], {"step"})
    moves = follow(proof["opening"][0]["step"], Ultimate())
    require(moves <= claim["moves"], f"a line takes {moves} moves, and it claims {claim['moves']}")


if __name__ == "__main__":
    for file in sys.argv[1:] or sys.exit(__doc__):
        try:
            check(loaded := json.loads(Path(file).read_bytes()))
        except (InvalidError, OSError, ValueError) as fault:
            sys.exit(f"{file} proves nothing: {fault}")
        print(f"{file} proves {json.dumps(loaded['claim'])}")
