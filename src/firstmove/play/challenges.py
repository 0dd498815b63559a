"""Trying to beat a proof. Every answer comes from the stored certificate, with no search."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from firstmove.basics.errors import UserError
from firstmove.certificates.checker import Json
from firstmove.certificates.playing import Strategy
from firstmove.certificates.statements import moves_phrase, read_certificate
from firstmove.games.animals import AnimalRules
from firstmove.games.base import EMPTY
from firstmove.games.outcomes import FIRST, MARKS, SEATS, SECOND
from firstmove.games.polyominoes import extent, name_of, squares_of
from firstmove.games.set_rules import SetRules
from firstmove.kinds.animals import BLOCKS, RACE, pairing_name, strategy_name
from firstmove.kinds.prove import STRATEGY, Prove
from firstmove.solvers.verdicts import WIN, WINNER
from firstmove.store.results import Result, remembered
from firstmove.tables.animals import Menagerie, menageries
from firstmove.tables.arms import runs
from firstmove.tables.tilings import mates

PAIRING_SIDE = 8


@dataclass
class Bout:
    """A game against a proof, which has the seat `proof_seat`."""

    rules: SetRules
    proof_seat: int
    moves: list[int] = field(default_factory=list)  # of both sides
    completed: tuple[int, ...] = ()  # the set that ended it

    def __post_init__(self) -> None:
        self.marks, self.sets = self.rules.marks_after(), self.rules.winning_sets()

    @property
    def seat(self) -> int:
        return (self.rules.seat_to_move + len(self.moves)) % 2

    @property
    def free(self) -> list[int]:
        return [] if self.completed else [c for c, mark in enumerate(self.marks) if mark == EMPTY]

    def gaps(self, seat: int) -> list[list[int]]:
        """For each set that a side could still make, the cells that it lacks."""
        if seat == SECOND and self.rules.second_only_blocks:
            return []
        own = {MARKS[seat], EMPTY}
        alive = (cells for cells in self.sets if {self.marks[cell] for cell in cells} <= own)
        return [[cell for cell in cells if self.marks[cell] == EMPTY] for cells in alive]

    def make(self, move: int) -> None:
        if move not in self.free:
            fault = "is not free" if self.free else "is after the end"
            raise UserError(f"Moves: '{self.rules.move_names()[move]}' {fault}.")
        seat = self.seat
        self.marks[move] = MARKS[seat]
        self.moves.append(move)
        if [] in self.gaps(seat):
            held = (it for it in self.sets if {self.marks[c] for c in it} == {MARKS[seat]})
            self.completed = next(held)


class Challenge(ABC):
    """`certificate` is called for only when the game is played."""

    def __init__(self, rules: SetRules, certificate: Callable[[], Json]) -> None:
        self.rules, self._certificate = rules, certificate

    @cached_property
    def certificate(self) -> Json:
        return self._certificate()

    @abstractmethod
    def bout(self, yours: Sequence[int]) -> Bout:
        """The game in which you make these moves."""

    def styles(self, bout: Bout) -> dict[int, str]:
        """How to set off some cells of the board."""
        return dict.fromkeys(bout.completed, "completed")

    @abstractmethod
    def sentence(self, bout: Bout) -> str: ...


class AgainstStrategy(Challenge):
    def bout(self, yours: Sequence[int]) -> Bout:
        bout = Bout(self.rules, SEATS.index(self.certificate["claim"]["winner"]))
        strategy = Strategy(self.certificate)
        progress, opening = strategy.start, [None] * (bout.seat == bout.proof_seat)
        for yours_now in [*opening, *yours]:
            if yours_now is not None:
                bout.make(yours_now)
            if bout.free:
                last = next((gap[0] for gap in bout.gaps(bout.seat) if len(gap) == 1), None)
                if last is None:
                    last, progress = strategy.answer(progress, yours_now)
                bout.make(last)
        return bout

    def certified(self, moves: Sequence[int], legal: Iterable[int]) -> dict[int, str]:
        """After both sides' moves: each legal one that is proved to lead to its win.

        That is its own move, or any of the other side's; and none, if the game has left its course.
        """
        winner = self.certificate["claim"]["winner"]
        moves_first = SEATS[self.rules.seat_to_move] == winner
        try:
            course = self.bout(moves[moves_first::2]).moves
        except UserError:
            return {}
        if course[: len(moves)] != list(moves):
            return {}
        return dict.fromkeys(course[len(moves) :] or legal, winner)

    def sentence(self, bout: Bout) -> str:
        claim = self.certificate["claim"]
        used = (len(bout.moves) + (self.rules.seat_to_move == bout.proof_seat)) // 2
        promised = moves_phrase(claim["moves"])
        if not bout.free:
            winner = SEATS[1 - bout.seat].capitalize() if bout.completed else "Nobody"
            return f"{winner} has won, in {moves_phrase(used)}. The proof promised {promised}."
        return (
            f"It is proved that {claim['winner']} wins {self.rules} within {promised}, whatever "
            f"you do. It has made {used}. You are {MARKS[bout.seat]}."
        )


class AgainstPairing(Challenge):
    rules: AnimalRules

    @cached_property
    def mates(self) -> dict[int, int]:
        """For the dominoes that lie wholly on the board."""
        side = self.rules.board[0]
        found = mates(self.certificate["proof"], side).items()
        inside = ((cell, mate) for cell, mate in found if 0 <= min(mate) <= max(mate) < side)
        return {r * side + c: row * side + column for (r, c), (row, column) in inside}

    def styles(self, bout: Bout) -> dict[int, str]:
        firsts = ((cell, mate) for cell, mate in self.mates.items() if cell < mate)
        return {cell: "across" if mate == cell + 1 else "down" for cell, mate in firsts}

    def bout(self, yours: Sequence[int]) -> Bout:
        bout = Bout(self.rules, SECOND)
        for move in yours:
            bout.make(move)
            if free := bout.free:
                # With no domino to answer in, any cell will do: one in no domino matters least.
                spare = min(free, key=lambda cell: cell in self.mates)
                bout.make(self.mates[move] if self.mates.get(move) in free else spare)
        return bout

    def sentence(self, bout: Bout) -> str:
        name, left = name_of(self.rules.shape), len(bout.gaps(FIRST))
        if bout.completed:
            return f"You have made {name}, so this certificate is false: run firstmove verify."
        if not left:
            return f"{name} no longer fits anywhere: the pairing has stopped you, as proved."
        return (
            f"It is proved that you cannot make {name}: second answers in the other half of each "
            f"domino. Of its {len(bout.sets):,} places on this board, {left:,} are still open."
        )


def _animal(shape: str, side: int, *, blocks: bool) -> AnimalRules:
    return AnimalRules(shape=shape, board=(side, side), second_only_blocks=blocks)


def _stored(run: Any, name: str) -> Json:
    return read_certificate(run.table("certificates").filter(name=name)["certificate"][0])


@remembered  # a long certificate takes a second to read
def challenges(results: Sequence[Result]) -> dict[str, Challenge]:
    """By name: each proved game, each winning animal on its smallest board, and each pairing."""
    found: dict[str, Challenge] = {}
    for proof in runs(results, Prove):
        if proof.table("proof")["verdict"][0] == WIN:
            rules = proof.parameters.rules
            name = f"Hold off {rules}"
            name += f" ({proof.title})" * (name in found and found[name].rules != rules)
            found[name] = AgainstStrategy(rules, partial(_stored, proof, STRATEGY))
    for run in menageries(results):
        animals = Menagerie.of(run)
        for shape in reversed(animals.shapes(WINNER)):
            rule = RACE if animals.smallest_board(shape, RACE).high else BLOCKS
            side = animals.smallest_board(shape, rule).high or 0
            rules = _animal(shape, side, blocks=rule == BLOCKS)
            certificate = partial(_stored, run, strategy_name(shape, side, rule))
            found.setdefault(f"Hold off {rules}", AgainstStrategy(rules, certificate))
        for shape in animals.minimal_losers():
            rules = _animal(shape, max(PAIRING_SIDE, *extent(squares_of(shape))), blocks=True)
            pairing = AgainstPairing(rules, partial(_stored, run, pairing_name(shape)))
            found.setdefault(f"Make {name_of(shape)} against a pairing", pairing)
    return found
