"""How a game is set up: its seats, its cells, and any moves already made."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated

from pydantic import BeforeValidator, Field

from firstmove.basics.fields import Model
from firstmove.games import grid


def _word(entry: object) -> object:
    """One entry of a list as text, where YAML has taken it for something else."""
    if entry is None:  # YAML takes the word NULL for nothing
        return "null"
    if type(entry) is int:
        return str(entry)
    if isinstance(entry, str) and not re.fullmatch(r"[^\s,]+", entry):
        raise ValueError(f"'{entry}' is not one word. Put a comma between entries.")
    return entry


def _words(typed: object) -> object:
    if isinstance(typed, str):
        return typed.replace(",", " ").split()
    if isinstance(typed, list | tuple):
        return [_word(entry) for entry in typed]
    return typed


# A list, or one text with spaces or commas between the entries.
Words = Annotated[tuple[str, ...], BeforeValidator(_words)]


def _without_brackets(typed: object) -> object:
    """Typed moves, with nothing but spaces and commas between them."""
    return re.sub(r"[][;]", " ", str(typed)) if isinstance(typed, str | int) else typed


class Setup(Model):
    """What every other part of the rules builds on."""

    name: str | None = Field(None, max_length=60, description="What tables and pages call it.")
    moves: Annotated[Words, BeforeValidator(_without_brackets)] = Field(
        (), description="Moves already made: play starts after them."
    )

    @property
    def seats(self) -> int:
        """How many players take turns."""
        return 2

    @property
    def is_solitaire(self) -> bool:
        """Whether there is only one seat, which plays for its score. Chance may make every move."""
        return self.seats == 1

    @property
    def first_mover(self) -> int:
        """The seat that moves first, before any of `moves`."""
        return 0

    @property
    def opens_by_chance(self) -> bool:
        """Whether the first move is chance's, as when a die is rolled."""
        return False

    @property
    def has_pie_rule(self) -> bool:
        """Whether second may take over the opening move."""
        return False

    @property
    def has_scores(self) -> bool:
        """Whether a game ends with scores of its own. If not, a win is a point."""
        return False

    @property
    def has_views(self) -> bool:
        """Whether a seat may see only part of a position, as with a hand of cards or a sealed bid.

        An engine, a graph and a listing show everything, so best play on them is another game's.
        """
        return False

    def turns(self, moves: Sequence[int]) -> list[int]:
        """The seat that makes each of a game's moves, and then the seat to move."""
        return [(self.first_mover + ply) % self.seats for ply in range(len(moves) + 1)]

    @abstractmethod
    def places(self) -> list[grid.Place]:
        """Where to draw each cell."""

    @property
    def cells(self) -> int:
        """How many cells the board has."""
        return len(self.places())

    @property
    def has_board(self) -> bool:
        """Whether it is drawn as cells, and each move keeps one number and one name throughout."""
        return bool(self.places())

    @property
    def has_edges(self) -> bool:
        """Whether the board has a fixed size. If not, it grows in play, and no solver takes it."""
        return True
