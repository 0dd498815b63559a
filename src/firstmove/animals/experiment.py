"""Harary's animals: which polyominoes can first force, on what board, and how soon?"""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Annotated, ClassVar

import polars as pl
from pydantic import BeforeValidator, Field

from firstmove.animals.pairings import Pairing, find_pairing, pairing_claim
from firstmove.animals.rules import (
    AnimalRules,
    Polyomino,
    copy_inside,
    extent,
    free_polyominoes,
    name_of,
    squares_of,
)
from firstmove.basics.fields import Whole
from firstmove.games.outcomes import FIRST
from firstmove.kinds.prove import (
    CERTIFICATES,
    NODES_A_SECOND,
    Certified,
    Megabytes,
    Nodes,
    certificates_table,
)
from firstmove.solvers.certificates import certificate_text, draw_claim, no_win_claim, win_claim
from firstmove.solvers.checker import InvalidError, Json
from firstmove.solvers.sets.proof import Proof, prove
from firstmove.solvers.values import NO_WIN, OPEN, WIN
from firstmove.study.experiment import Demand, Shard, Table, Tables, frame

RACE, BLOCKS = "race", "blocks"
DEFENDED = 2_000_000  # nodes. A longer search has too long a certificate; `prove` writes those
WINNER, LOSER = "winner", "loser"  # an animal, on some board or on none


@dataclass
class Animal:
    shape: str
    status: str = OPEN
    inside: str | None = None  # a minimal loser that it holds
    pairing: Pairing | None = None  # if it is a minimal loser itself
    boards: dict[AnimalRules, Proof] = field(default_factory=dict)


@cache
def minimal_losers(cells: int) -> dict[str, Pairing]:
    """Of so many cells or fewer: the shapes that have a pairing, and hold no smaller such shape."""
    if not cells:
        return {}
    smaller = minimal_losers(cells - 1)
    pairings = ((shape, find_pairing(shape)) for shape in _loser_free(cells))
    return smaller | {shape: pairing for shape, pairing in pairings if pairing}


@cache
def _loser_free(cells: int) -> list[str]:
    """Each is a smaller one and a cell. So once a size has none, no larger size has."""
    if cells > 1 and not _loser_free(cells - 1):
        return []
    losers = minimal_losers(cells - 1)
    return [s for s in free_polyominoes(cells) if not any(copy_inside(s, part) for part in losers)]


def classify(shape: str, largest_board: int, budget: int, memory: int) -> Animal:
    """A shape that no pairing stops is played on every square board, under both rules."""
    losers = minimal_losers(shape.count("#"))
    if shape in losers:
        return Animal(shape, LOSER, pairing=losers[shape])
    if inside := next((part for part in losers if copy_inside(shape, part)), None):
        return Animal(shape, LOSER, inside)
    animal = Animal(shape)
    for side, blocks in itertools.product(range(1, largest_board + 1), (True, False)):
        if side < max(extent(squares_of(shape))):
            continue
        rules = AnimalRules(shape=shape, board=(side, side), second_only_blocks=blocks)
        blocked = animal.boards.get(rules.model_copy(update={"second_only_blocks": True}))
        if blocked and blocked.verdict == NO_WIN:  # second can do the same in a race
            animal.boards[rules] = Proof(NO_WIN, None)
        else:
            animal.boards[rules] = prove(rules, FIRST, budget, memory, defend_within=DEFENDED)
    if any(proof.verdict == WIN for proof in animal.boards.values()):
        animal.status = WINNER
    return animal


def pairing_name(shape: str) -> str:
    return f"{_label(shape)}-pairing"


def strategy_name(shape: str, side: int, rule: str) -> str:
    return f"{_label(shape)}-{side}x{side}-{rule}"


def _label(shape: str) -> str:
    """Fit for a file's name."""
    return name_of(shape).translate(str.maketrans("#./", "xo_")).lower()


def _listed(typed: object) -> object:
    return [typed] if isinstance(typed, str) or typed is None else typed


class Animals(Certified):
    kind: ClassVar[str] = "animals"
    tables: ClassVar[dict[str, Table]] = {
        "animals": Table("Each shape: a winner, a loser and the loser in it, or open.", "proved"),
        "boards": Table(
            "Each square board. That there is no quicker win rests on exhaustive search alone, as "
            "does any verdict that has no certificate.",
            "proved",
        ),
        "certificates": CERTIFICATES,
    }

    cells: Whole = Field(8, ge=1, le=10, description="Take every shape of up to so many cells.")
    shapes: Annotated[tuple[Polyomino, ...], BeforeValidator(_listed)] = Field(
        (), max_length=1_000, description="Take these instead: names, or drawings."
    )
    largest_board: Whole = Field(8, ge=1, le=8, description="The side of the last board to play.")
    max_nodes: Nodes = Field(100_000_000, description="For each board. Past this, it is open.")
    max_memory_mb: Megabytes = Field(512, description="The most that a search may hold.")

    def demand(self, shard: Shard) -> Demand:
        # Few shapes escape every pairing, and only their largest boards can use the whole budget.
        return Demand(4 * self.max_nodes / NODES_A_SECOND, self.max_memory_mb)

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        every = (shape for n in range(1, self.cells + 1) for shape in free_polyominoes(n))
        limits = self.largest_board, self.max_nodes, self.max_memory_mb << 20
        found = {shape: classify(shape, *limits) for shape in dict.fromkeys(self.shapes or every)}
        insides = dict.fromkeys(animal.inside for animal in found.values() if animal.inside)
        found |= {inside: classify(inside, *limits) for inside in insides if inside not in found}
        animals, boards, certificates = [], [], []
        for shape, animal in found.items():
            animals.append((shape, name_of(shape), shape.count("#"), animal.status, animal.inside))
            if animal.pairing:
                text = certificate_text(pairing_claim(shape), animal.pairing.as_proof())
                certificates.append((pairing_name(shape), text))
            for rules, proof in animal.boards.items():
                board = shape, rules.board[0], BLOCKS if rules.second_only_blocks else RACE
                boards.append((*board, proof.verdict, proof.at_least, proof.at_most, proof.nodes))
                if proof.certificate:
                    ending = (
                        "" if proof.verdict == WIN else "-draw" if proof.is_draw else "-defence"
                    )
                    certificates.append((strategy_name(*board) + ending, proof.certificate))
        return {
            "animals": frame(animals, shape=str, name=str, cells=int, status=str, inside=str),
            "boards": frame(
                boards,
                shape=str,
                side=int,
                rule=str,
                verdict=str,
                at_least=int,
                at_most=int,
                nodes=int,
            ),
            "certificates": certificates_table(certificates),
        }

    def claims_made(self, tables: Mapping[str, pl.DataFrame]) -> dict[str, Json]:
        claims, wins = {}, tables["boards"].filter(verdict=WIN)
        for shape, status, inside in tables["animals"]["shape", "status", "inside"].rows():
            if status == WINNER and shape not in wins["shape"]:
                raise InvalidError(f"{name_of(shape)} is called a winner, and wins on no board")
            if inside and not copy_inside(shape, inside):
                raise InvalidError(f"{name_of(shape)} does not hold {name_of(inside)}")
            if status == LOSER:
                claims[pairing_name(inside or shape)] = pairing_claim(inside or shape)
        for shape, side, rule, moves in wins["shape", "side", "rule", "at_most"].rows():
            rules = AnimalRules(shape=shape, board=(side, side), second_only_blocks=rule == BLOCKS)
            claims[strategy_name(shape, side, rule)] = win_claim(rules, FIRST, moves)
        stored = set(tables["certificates"]["name"])
        for shape, side, rule in (
            tables["boards"].filter(verdict=NO_WIN)["shape", "side", "rule"].rows()
        ):
            rules = AnimalRules(shape=shape, board=(side, side), second_only_blocks=rule == BLOCKS)
            name = strategy_name(shape, side, rule)
            held = {
                f"{name}-defence": no_win_claim(rules, FIRST),
                f"{name}-draw": draw_claim(rules),
            }
            claims |= {name: claim for name, claim in held.items() if name in stored}
        return claims
