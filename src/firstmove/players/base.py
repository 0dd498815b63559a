"""A player is a way to choose moves in any game. `ROSTER` knows them all by name."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, PlainValidator

from firstmove.basics.errors import UserError
from firstmove.basics.fields import AnyCase, Model, percentage
from firstmove.games.base import Rules
from firstmove.games.interface import Engine
from firstmove.hidden.mixed import MixedStrategy, PlaysFor
from firstmove.players.bots import BotCode
from firstmove.players.roster import AS_WRITTEN, Roster
from firstmove.players.turns import Chooser, Playthrough, PythonChooser, Turn, for_an_engine
from firstmove.subjects import Registry

__all__ = ["ROSTER", "Chooser", "Entry", "Player", "Turn", "read_player"]

RATE_PLACES = 4
PYTHON_COST = 1_000  # of a random move in Python, in compiled ones

# The type of a player's field `plays_for`, whose default is None. `Player.aim` reads it.
PlaysForField = Annotated[
    PlaysFor | None,
    AnyCase,
    Field(description="In a game with a view: margin, the default, or share, where a win is 1."),
]


def _in_range(rate: float) -> float:
    if not 0 <= rate <= 1 or round(rate, RATE_PLACES) != rate:
        raise ValueError(
            f"give a share from 0 to 1, such as 0.05 or 5%, to 4 places; not {rate:g}."
        )
    return rate


class Player(Model):
    """A subclass is a way to play; its fields are the settings that the config can give."""

    name: ClassVar[str]
    # Whether its favourites depend on the position alone, so that exact odds can be worked out.
    is_predictable: ClassVar[bool] = True
    # Whether positions that are images of each other get like favourites. It makes that quicker.
    is_symmetric: ClassVar[bool] = False
    # Whether it is much quicker on an engine, so that a user's game is worth walking for it.
    gains_from_engine: ClassVar[bool] = True
    # Whether it is much quicker on a translation of a user's game than in Python.
    gains_from_translation: ClassVar[bool] = True
    # Whether it calls the game's `evaluate`, so that a translation must have that too.
    uses_evaluate: ClassVar[bool] = False
    # Whether it can play a user's game only once that is walked.
    needs_a_graph: ClassVar[bool] = True
    # Whether it looks at the whole position, so that it is refused in a game with a view.
    # A subclass does not inherit a False: each must say so of its own code.
    sees_everything: ClassVar[bool] = True

    error_rate: Annotated[float, BeforeValidator(percentage), AfterValidator(_in_range)] = Field(
        0.0, description="The share of its moves that it makes at random instead."
    )

    @abstractmethod
    def chooser(self, rules: Rules, game: Engine) -> Chooser:
        """Gives a function that fills in a turn's favourite moves."""

    def python_chooser(self, rules: Rules) -> PythonChooser:
        """Gives a function that makes the same choices in a game that has no engine."""
        raise UserError(f"{self} plays compiled games only, and {rules} has too many positions.")

    def facing(self, players: Sequence["Player"], seat: int) -> "Player":
        """Gives this player, told who has each seat. A `ValueError` says it can't play them."""
        return self

    def check_can_play(self, rules: Rules) -> None:
        """Raises a `ValueError` if it would see too much of this game, or does not suit it."""
        sees_everything = vars(type(self)).get("sees_everything", True)
        if rules.has_views and sees_everything:
            place = f"{rules.referee().view_place}: " if rules.is_at_hand else ""
            raise UserError(
                f"{place}view hides part of the position, and {self} would need to see "
                "everything. Try random, mcts, perfect or a bot."
            )
        if not rules.has_views and getattr(self, "plays_for", None):
            raise UserError(
                f"plays_for is for a game with a view, and {rules} hides nothing. Leave it out."
            )
        self.check_suits(rules)

    def check_suits(self, rules: Rules) -> None:
        """Raises a `ValueError` if it can't play this game."""

    def check_seat(self, rules: Rules, seat: int) -> None:
        """Raises a `ValueError` if it can't take this seat."""

    def mixed_strategy(self, rules: Rules) -> MixedStrategy | None:
        """Gives how often it makes each choice in a game with a view, errors aside, if known."""
        return None

    @property
    def aim(self) -> PlaysFor:
        """What it plays for in a game with a view."""
        return getattr(self, "plays_for", None) or "margin"

    def cost(self, rules: Rules) -> int:
        """Gives roughly how many random moves take as long as one of its own, to size jobs by."""
        return 20

    @property
    def error_fraction(self) -> Fraction:
        return Fraction(round(self.error_rate * 10**RATE_PLACES), 10**RATE_PLACES)

    def __str__(self) -> str:
        return self._with_settings(self.name)

    def _with_settings(self, title: str, *in_title: str) -> str:
        """Follows a title with the changed settings that it does not already show."""
        settings = self.model_dump(exclude_defaults=True, exclude={"error_rate", *in_title})
        phrases = [f"{key.replace('_', ' ')} {value}" for key, value in settings.items()]
        if self.error_rate:
            phrases.append(f"{self.error_rate * 100:g}% errors")
        return f"{title} ({', '.join(phrases)})" if phrases else title


def seated(players: Sequence[Player]) -> list[Player]:
    """Tells each player who has the other seats."""
    return [player.facing(players, seat) for seat, player in enumerate(players)]


class PythonPlayer(Player):
    """A player that is written in Python, and knows every game by its five methods."""

    is_predictable: ClassVar[bool] = False
    gains_from_engine: ClassVar[bool] = False
    gains_from_translation: ClassVar[bool] = False
    needs_a_graph: ClassVar[bool] = False

    def chooser(self, rules: Rules, game: Engine) -> Chooser:
        return for_an_engine(self.python_chooser(rules), rules.referee())


class Bot(BotCode, PythonPlayer):
    """A user's `choose` function, as a player."""

    name: ClassVar[str] = "bot"
    our_keys: ClassVar[tuple[str, ...]] = ("error_rate",)
    sees_everything: ClassVar[bool] = False

    __hash__ = BotCode.__hash__

    def python_chooser(self, rules: Rules) -> PythonChooser:
        if rules.has_views:
            ask_with_view = self.view_asker(rules)
            return lambda game: [ask_with_view(game.view, game.status.moves, game.rng)]
        ask = self.asker()

        def choose(playthrough: Playthrough) -> list[int]:
            game = playthrough.referee.for_bots
            return [ask(game, playthrough.position, playthrough.status.moves, playthrough.rng)]

        return choose

    def cost(self, rules: Rules) -> int:
        return 20 * PYTHON_COST


PLAYERS = Registry(Player, "players", "name")


class GameRoster(Roster[Player]):
    """The players of every game but a subject's own, such as OSKI."""

    title = "Player"
    example = "{name: mcts, simulations: 100}"
    bot = Bot

    @property
    def classes(self) -> Mapping[str, type[Player]]:
        return PLAYERS


ROSTER = GameRoster()
read_player = ROSTER.read
Entry = Annotated[str | Player, PlainValidator(ROSTER.entry), AS_WRITTEN]
