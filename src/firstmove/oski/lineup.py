"""OSKI's players, as users describe them: how each one chooses, and which words it knows."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from firstmove.basics.errors import suggest
from firstmove.basics.fields import (
    AnyCase,
    BadKeyError,
    Model,
    Seed,
    Whole,
    choice_name,
    percentage,
    respell_keys,
)
from firstmove.oski import hexagon
from firstmove.oski.rules import OPENER_LENGTH, MaxWordLength, OskiRules
from firstmove.oski.wordlists import WordListName, portable_name

MAX_DEPTH = hexagon.cell_count(hexagon.MAX_RADIUS) - OPENER_LENGTH
NAMES = ("greedy", "rare-letter", "look-ahead", "endgame")
ENDGAME = {"name": "greedy", "endgame": 4}

Depth = Annotated[Whole, Field(ge=1, le=MAX_DEPTH)]
Nodes = Annotated[Whole, Field(ge=1, le=10**15)]


class OskiPlayer(Model):
    name: Annotated[Literal["greedy", "rare-letter", "look-ahead"], AnyCase] = "greedy"
    depth: Depth = Field(2, description="The plies that look-ahead weighs, its own included.")
    endgame: Whole = Field(0, ge=0, le=MAX_DEPTH, description="The last plies to play exactly.")
    max_nodes: Nodes = Field(20_000_000, description="The most positions to try for one play.")
    lexicon: WordListName | None = Field(None, description="Its own list, if it has one.")
    max_word_length: MaxWordLength = Field(None, description="The longest word that it knows.")
    share: Annotated[float, BeforeValidator(percentage)] = Field(
        1.0, gt=0, le=1, description="The share of those words that it knows."
    )
    share_seed: Seed = Field(0, description="Which words make up that share.")

    @model_validator(mode="after")
    def _only_look_ahead_has_depth(self) -> Self:
        if "depth" in self.model_fields_set and self.name != "look-ahead":
            raise BadKeyError("depth", f"{self.name} sees one ply only. Use name: look-ahead.")
        return self

    @property
    def plies_seen(self) -> int:
        """Before the endgame."""
        return self.depth if self.name == "look-ahead" else 1

    def depth_with(self, empty_cells: int) -> int:
        """The plies that it aims to see."""
        return empty_cells if empty_cells <= self.endgame else min(empty_cells, self.plies_seen)

    @property
    def searches(self) -> bool:
        return max(self.plies_seen, self.endgame) > 1

    @property
    def knows_all(self) -> bool:
        return (self.lexicon, self.max_word_length, self.share) == (None, None, 1)

    def seconds(self, rules: OskiRules) -> float:
        """Roughly what its half of a game takes. It sizes the jobs."""

        def search(plies: int, breadth: float) -> float:
            plies = min(plies, rules.plies)
            return float(min(5e-7 * (10 * breadth) ** plies, self.max_nodes * 7e-6))

        # An endgame is as narrow on any board.
        breadth = {1: 0.5, 2: 1, 3: 1.4, 4: 2}[rules.radius] * (
            1 if rules.min_neighbours > 1 else 1.2
        )
        each_play = 6e-6 * breadth**3 + search(self.plies_seen, breadth)
        return rules.plies / 2 * each_play + search(self.endgame, 0.95)

    def __str__(self) -> str:
        phrases = {
            "endgame": f"endgame {self.endgame}",
            "max_nodes": f"{self.max_nodes:,} nodes",
            "lexicon": portable_name(self.lexicon or ""),
            "max_word_length": f"to {self.max_word_length} letters",
            "share": f"{self.share * 100:.10g}% of words",
            "share_seed": f"seed {self.share_seed}",
        }
        changed = self.model_dump(exclude_defaults=True)
        settings = ", ".join(phrase for field, phrase in phrases.items() if field in changed)
        name = f"{self.name} {self.depth}" if self.name == "look-ahead" else self.name
        return f"{name} ({settings})" if settings else name


def read_player(typed: object) -> OskiPlayer:
    """A player from its name, or from a mapping of `name` and its settings."""
    if isinstance(typed, OskiPlayer):
        return typed
    settings = respell_keys(typed) if isinstance(typed, dict) else {"name": typed}
    typed_name = settings.pop("name", "look-ahead" if "depth" in settings else "greedy")
    if (name := str(choice_name(typed_name))) not in NAMES:
        advice = suggest(name, NAMES)
        if "," in name:
            advice = "Put a list of players in square brackets."
        elif name.startswith(NAMES) and name[-1].isdigit():
            advice = "Write {name: look-ahead, depth: 3, endgame: 4}."
        fault = f"there is no player called '{typed_name}'. {advice}"
        raise BadKeyError("name", fault) if isinstance(typed, dict) else ValueError(fault)
    return OskiPlayer.model_validate((ENDGAME if name == "endgame" else {"name": name}) | settings)


def _entry(typed: object) -> str | OskiPlayer:
    player = read_player(typed)
    return player.name if player == OskiPlayer(name=player.name) else player


def _written(entry: str | OskiPlayer) -> Any:
    if isinstance(entry, str):
        return entry
    return {"name": entry.name} | entry.model_dump(mode="json", exclude_defaults=True)


# In an experiment's parameters, a player with no settings is just its name.
Entry = Annotated[str | OskiPlayer, PlainValidator(_entry), PlainSerializer(_written)]
