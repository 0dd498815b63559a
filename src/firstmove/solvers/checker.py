"""Checks a certificate against the rules alone: python checker.py FILE.json

This file is all that you need to trust. It imports nothing of firstmove's, lays the winning sets
out for itself, and searches for nothing. A set of cells is an integer, with bit 0 for cell 1.
"""

import itertools
import json
import math
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

FORMAT = 1
MOST_CELLS = 1024
CLAIM_KEYS = {"win": {"kind", "game", "winner", "moves"}, "pairing": {"kind", "shape"}}

Json = dict[str, Any]
Point = tuple[int, ...]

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
        (check_win if claim["kind"] == "win" else check_pairing)(claim, proof)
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
    return [cell + 1 for cell in range(bits.bit_length()) if bits >> cell & 1]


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


def check_win(claim: Json, proof: Json) -> None:
    """A strategy that beats every line of play, within so many of the winner's moves."""
    game, marks = claim["game"], {"first": "X", "second": "O"}
    rule = next((key for key in ("sets", "shape") if key in game), "in_a_row")
    require_only(game, {"board", rule, "second_only_blocks", "start", "to_move"})
    require({claim["winner"], game["to_move"]} <= marks.keys(), "a side is not first or second")
    require(type(game["second_only_blocks"]) is bool, "second_only_blocks is not true or false")
    own_mark = marks[claim["winner"]]
    require(own_mark == "X" or not game["second_only_blocks"], "second only blocks, so can't win")
    require(len(game["start"]) == math.prod(game["board"]), "its start does not fit its board")
    require(set(game["start"]) <= set("XO.#"), "its start has a mark other than X, O, . and #")
    held = {m: bits(n for n, at in enumerate(game["start"], 1) if at == m) for m in "XO."}
    mine, theirs = held[own_mark], held["XO".replace(own_mark, "")]
    referee = Referee(sum(held.values()), winning_sets(game), game["second_only_blocks"], proof)
    require(all(s & ~theirs for s in referee.their_sets), "the other side has already won")
    require(all(s & ~mine for s in referee.sets), "the game is over at its start")
    dangers = referee.completing(referee.their_sets, theirs)
    if marks[game["to_move"]] == own_mark:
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


if __name__ == "__main__":
    for file in sys.argv[1:] or sys.exit(__doc__):
        try:
            check(loaded := json.loads(Path(file).read_bytes()))
        except (InvalidError, OSError, ValueError) as fault:
            sys.exit(f"{file} proves nothing: {fault}")
        print(f"{file} proves {json.dumps(loaded['claim'])}")
