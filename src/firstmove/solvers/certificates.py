"""Certificates: what they claim, playing by them, and those that come with the package."""

import json
import lzma
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from firstmove.games.base import Rules
from firstmove.games.grid import shape_name
from firstmove.games.outcomes import SEATS
from firstmove.games.rules import BUILT_IN, FAMILIES
from firstmove.games.sets import SetRules
from firstmove.solvers.checker import FORMAT, InvalidError, Json


def win_claim(rules: SetRules, winner: int, moves: int) -> Json:
    game = rules.as_claimed() | {"second_only_blocks": rules.second_only_blocks}
    game |= {"start": "".join(rules.marks_after()), "to_move": SEATS[rules.seat_to_move]}
    return {"kind": "win", "game": game, "winner": SEATS[winner], "moves": moves}


def certificate_text(claim: Json, proof: Json) -> str:
    return json.dumps({"format": FORMAT, "claim": claim, "proof": proof}, separators=(",", ":"))


def read_certificate(text: str | bytes) -> Json:
    try:
        certificate: Json = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidError("it is not JSON") from error
    return certificate


def moves_phrase(moves: int) -> str:
    return f"{moves} {'move' if moves == 1 else 'moves'}"


def _shape_name(drawing: str) -> str:
    return next(filter(None, (family.goal_name(drawing) for family in FAMILIES)), drawing)


def in_words(claim: Json) -> str:
    """Of a claim that the checker has passed."""
    if claim["kind"] == "pairing":
        return f"a pairing stops {_shape_name(claim['shape'])} on any board"
    game, board = claim["game"], shape_name(claim["game"]["board"])
    if "sets" in game:
        goal = f"one of {len(game['sets'])} sets on {len(game['start'])} cells"
    elif "shape" in game:
        goal = f"{_shape_name(game['shape'])} on {board}"
    else:
        goal = f"{game['in_a_row']} in a row on {board}"
    phrases = [
        f"{claim['winner']} makes {goal} within {moves_phrase(claim['moves'])}",
        game["second_only_blocks"] and "if second only blocks",
        set(game["start"]) != {"."} and f"from {game['start']}",
        game["to_move"] != "first" and "with second to move",
    ]
    return ", ".join(phrase for phrase in phrases if phrase)


class Progress(NamedTuple):
    """How far one game has come."""

    branches: list[Json]
    image: Sequence[int]  # each cell of the board, from 0, as the strategy sees it, from 1


class Strategy:
    """It leaves to the player the last move of a game, which completes a set."""

    def __init__(self, certificate: Json) -> None:
        self._proof = certificate["proof"]
        cells = len(certificate["claim"]["game"]["start"])
        self.start = Progress(self._proof["opening"], range(1, cells + 1))

    def answer(self, progress: Progress, reply: int | None) -> tuple[int, Progress]:
        """The move to make after a reply, or after none at the start. Cells count from 0."""
        branches, image = progress
        seen = None if reply is None else image[reply]
        branch = next(b for b in branches if seen in b.get("after", [seen]))
        if "symmetry" in branch:
            turned = self._proof["symmetries"][branch["symmetry"]]
            image = [turned[cell - 1] for cell in image]
        step = self._proof["steps"][branch["step"]]
        return image.index(step["play"]), Progress(step["then"], image)


# Strategies that take minutes to find, and so come with the package.
#
# Each file in data/ is a copy of a deep result's certificate, which a test checks.


FOLDER = Path(__file__).with_name("data")


def shipped_strategy(rules: Rules) -> Json | None:
    """A win for first. Each file is named for a built-in game."""
    for file in FOLDER.glob("*.json.xz"):
        if rules.model_copy(update={"name": None}) == BUILT_IN[file.name.partition(".")[0]]:
            return read_certificate(lzma.decompress(file.read_bytes()))
    return None
