"""What the kinds that play OSKI share: players with their words, and a sample to check."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, ClassVar

import numpy as np
import polars as pl
from pydantic import BeforeValidator, Field

from firstmove.basics.fields import BadKeyError, Whole
from firstmove.kinds.base import JOB_SECONDS, Input, Shard, Table, Tables, frame
from firstmove.kinds.oski_setting import OskiSetting, alphabet_of, word_list_input
from firstmove.kinds.simulation import Simulation
from firstmove.oski.lineup import Entry, OskiPlayer, read_player
from firstmove.oski.wordlists import MAX_LETTERS

if TYPE_CHECKING:
    from firstmove.jit.compile import Array
    from firstmove.oski.lexicon import Lexicon
    from firstmove.oski.vocabularies import Seat

MAX_SHARD_GAMES = 100_000  # to hold in memory at once
SEARCHES = Table(
    "If a player looks ahead: its searches, by the plies that they aimed for and reached.",
    "record",
    is_optional=True,
)


def _both_seats(typed: object) -> object:
    return typed if isinstance(typed, list | tuple) else (typed, typed)


Pair = Annotated[tuple[Entry, Entry], BeforeValidator(_both_seats)]


class OskiContest(OskiSetting, Simulation):
    counts: ClassVar[dict[str, tuple[str, ...]]] = {"searches": ("searches",)}

    players: tuple[Entry, ...]
    sample: Whole = Field(100, ge=0, le=10_000, description="The first games to keep in full.")

    @property
    def line_up(self) -> list[OskiPlayer]:
        return [read_player(entry) for entry in self.players]

    @property
    def line_up_name(self) -> str:
        """Settings make a long name, so a player with any is named once if it has both seats."""
        names = list(map(str, self.line_up))
        is_twice = len(set(names)) == 1 and not isinstance(self.players[0], str)
        return f"both {names[0]}" if is_twice else " v ".join(names)

    def game_seconds(self) -> float:
        """Roughly what one of `games` takes."""
        return sum(player.seconds(self.rules) for player in self.line_up)

    def games_in_ten_seconds(self) -> int:
        games = min(MAX_SHARD_GAMES, max(1, int(JOB_SECONDS / self.game_seconds())))
        return games - games % int(10 ** (len(str(games)) - 1))  # a round number

    def inputs(self, folder: Path) -> dict[str, Input]:
        found = super().inputs(folder)
        for index, player in enumerate(self.line_up):
            if player.lexicon:
                found[_own_list(index)] = word_list_input(
                    player.lexicon, folder, "players", self.skip_names
                )
        if len(found) > 1:
            letters = set().union(*(alphabet_of(file, self.skip_names) for file in found.values()))
            if len(letters) > MAX_LETTERS:
                message = f"their lists use {len(letters)} letters in all; the limit is"
                raise BadKeyError("players", f"{message} {MAX_LETTERS}.")
        return found

    def seats(self, inputs: Mapping[str, Path]) -> tuple["Lexicon", list["Seat"]]:
        from firstmove.oski.vocabularies import seat_players

        players = self.line_up
        own = {n: inputs[_own_list(n)] for n, player in enumerate(players) if player.lexicon}
        return seat_players(
            players, inputs["lexicon"], self.max_word_length, own, skip_names=self.skip_names
        )

    @abstractmethod
    def play(self, numbers: range, inputs: Mapping[str, Path]) -> Tables:
        """The tables of the games with these numbers."""

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        return self.play(range(shard.start, shard.stop), inputs)

    def sample_of(self, records: pl.DataFrame) -> pl.DataFrame:
        """The rows of the table `records` that belong to the sample."""
        return records


def _own_list(index: int) -> str:
    return f"players.{index + 1}.lexicon"


def search_table(players: Sequence[OskiPlayer], searches: "Array") -> Tables:
    """From the counts of `play_seated`. If neither player searches, there is no table."""
    if not any(player.searches for player in players):
        return {}
    rows = (
        (str(players[seat]), aimed, reached, int(searches[seat, aimed, reached]))
        for seat, aimed, reached in np.argwhere(searches).tolist()
    )
    return {"searches": frame(rows, player=str, aimed=int, reached=int, searches=int)}
