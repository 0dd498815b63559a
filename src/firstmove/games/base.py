"""The rules of any game, as the rest of the package sees them.

Code outside this folder asks a game what it can do, and never what class it is. Each question has
a default that suits a small game on a board, so a new game answers only where it differs. The
questions are grouped by who asks them:

    this file            solvers and players: an engine, a referee, a graph
    parts/setup.py       everyone: the seats and the cells
    parts/planning.py    experiments, before they run: length and size
    parts/notation.py    commands and tables: naming and reading moves
    parts/drawing.py     pages and the terminal: drawing a board
    parts/symmetries.py  solvers and counts: symmetries
    parts/family.py      `rules.read_game`: the names of games
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, Self

from pydantic import model_validator

from firstmove.basics.errors import OutOfBudgetError
from firstmove.basics.fields import AnyCase
from firstmove.games import grid
from firstmove.games.graph import Listing, PositionGraph, SmallestGraph
from firstmove.games.interface import Engine, after_moves
from firstmove.games.own.built_in import built_in_referee
from firstmove.games.own.code import Coded
from firstmove.games.own.referee import Referee
from firstmove.games.own.walk import graph_from, walk
from firstmove.games.parts.drawing import EMPTY, HOLE, Drawing
from firstmove.games.parts.family import Family
from firstmove.games.parts.notation import line_names, line_text
from firstmove.games.parts.planning import MAX_KEYED_CELLS, Planning
from firstmove.games.parts.setup import Words
from firstmove.games.parts.symmetries import Symmetries
from firstmove.jit.compile import Array

if TYPE_CHECKING:
    from firstmove.games.own.translated.engine import TranslatedGame
    from firstmove.games.sets import SetRules

__all__ = [
    "EMPTY",
    "HOLE",
    "MAX_KEYED_CELLS",
    "Goal",
    "PlainBoard",
    "Rules",
    "Words",
    "line_names",
    "line_text",
]

Goal = Annotated[Literal["make", "avoid"], AnyCase]


class PlainBoard(NamedTuple):
    """An m,n,k game: so many in a row on a flat board, with no other rule."""

    rows: int
    columns: int
    in_a_row: int
    goal: str


class Rules(Family, Planning, Drawing, Symmetries):
    """A subclass is a family of games; its fields are the options that the config can set."""

    # Playing it, compiled or in Python.

    @abstractmethod
    def compile(self, symmetries: Sequence[grid.Symmetry]) -> Engine:
        """The engine, before any of `moves`. Its keys go by these symmetries."""

    def engine(self, symmetries: Sequence[grid.Symmetry] | None = None) -> Engine:
        """The compiled game, from the position after `moves`. An illegal one is a `BadKeyError`."""
        if symmetries is None:
            symmetries = self.symmetries() if self.is_keyed else []
        named = zip(self.moves, self.move_numbers(), strict=True)
        return after_moves(self.compile(symmetries), list(named))

    def uncut_engine(self, symmetries: Sequence[grid.Symmetry] | None = None) -> Engine:
        """As `engine`, but a game that always ends is played out, whatever its `ply_cap`."""
        return self.engine(symmetries)

    def has_engine(self) -> bool:
        """Whether `engine` gives one. To tell, a game in Python has to make its graph."""
        return True

    def translated(self) -> "TranslatedGame | None":
        """A game in Python as machine code, with a memory of its own, or None if it can't be."""
        return None

    def why_untranslated(self, *, with_evaluate: bool = False) -> str | None:
        """Why a game in Python has no translation, with any file and line. To tell, it compiles.

        A translation may lack the game's `evaluate`, which counts only if that is asked for.
        """
        return None

    def referee(self) -> Referee:
        """The game behind five methods in Python, from the position after `moves`."""
        return built_in_referee(self)

    def graph(self) -> PositionGraph | None:
        """Every position of a game in Python, or None if they are too many.

        A position's index is its key in the engine. A game with an engine of its own gives None.
        """
        return None

    def listing(self, most: int) -> Listing:
        """Any game's graph, with every position in Python. Past `most` it is `OutOfBudgetError`.

        A move is numbered by its place among its position's moves. No `draw_after` cuts play short.
        """
        index: dict[Any, int] = {}
        arrays = None if self.is_too_large else walk(self.referee(), most, index)
        if not arrays:
            raise self._too_many_to_list(most)
        return Listing(graph_from(arrays), list(index))

    def _too_many_to_list(self, most: int) -> OutOfBudgetError:
        return OutOfBudgetError(f"{self} has more than {most:,} positions, too many to list.")

    def smallest_graph(self) -> SmallestGraph | None:
        """As `graph`, with symmetric positions merged if the game says which those are."""
        return None

    def without_graph(self) -> Self:
        """The same game, to be played without listing its positions first."""
        return self

    def kept(self, name: str, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
        """Arrays that `make` works out from these rules. A user's game keeps them in the cache.

        The name must cover all else that they depend on, such as the source of `make`.
        """
        return make()

    # Other forms of it, for work that only some games allow.

    def as_sets(self) -> "SetRules | None":
        """The game as cells and winning sets, or None if it is of another sort."""
        return None

    def as_plain_board(self) -> PlainBoard | None:
        """The game as an m,n,k game, or None if it has any other rule, a name or a start."""
        return None

    def as_certified(self) -> dict[str, Any] | None:
        """The game as a certificate's claim describes it, or None if no certificate can."""
        return None

    def as_code(self) -> Coded | None:
        """The user's code that playing it runs, or None if there is none."""
        return None

    def may_be_named_by(self, typed: object) -> bool:
        """Whether a game as it is typed names the code of `as_code`. No code runs to tell."""
        return False

    # Checking it.

    def check(self) -> None:
        """Raise a `ValueError` if the options don't fit together."""

    def check_can_arise(self) -> None:
        """Check a typed position further. A stored result is opened without this."""

    def check_playable(self) -> None:
        """Raise a `BadKeyError` unless play can go on from the start that a user has typed."""
        self.check_can_arise()
        if self.moves:
            self.engine()

    @model_validator(mode="wrap")
    @classmethod
    def _check_all(cls, typed: Any, read: Callable[[Any], Self]) -> Self:
        rules = read(typed)
        rules.check()
        if rules.moves and isinstance(typed, dict):
            # The model is frozen, but nobody else has seen it yet.
            object.__setattr__(rules, "moves", rules._moves_by_name(typed.get("moves")))
        rules.move_numbers()  # this refuses a move that has no number
        return rules
