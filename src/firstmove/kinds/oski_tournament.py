"""Every OSKI player against every other and itself, in both seats, on the same openers."""

import itertools
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from pydantic import Field, model_validator

from firstmove.basics.fields import BadKeyError, Whole
from firstmove.kinds import oski_records
from firstmove.kinds.base import Table, Tables, frame, stack
from firstmove.kinds.oski_contest import SEARCHES, OskiContest, search_table
from firstmove.oski.lineup import Entry
from firstmove.oski.scoring import margins_at

MAX_PLAYERS = 16
SEATS = ("first_player", "second_player")


class OskiTournament(OskiContest):
    kind: ClassVar[str] = "oski_tournament"
    tables: ClassVar[dict[str, Table]] = {
        "margins": Table("Each pairing's games by first's lead, before komi.", "estimated", SEATS),
        "duels": Table(
            "Pairs of games on one opener, seats swapped, by the player's lead over both, and by "
            "its wins less its losses.",
            "estimated",
        ),
        "records": Table("The first games of each pairing.", "record"),
        "searches": SEARCHES,
    }
    counts: ClassVar[dict[str, tuple[str, ...]]] = {
        **OskiContest.counts,
        "margins": ("games",),
        "duels": ("duels",),
    }

    players: tuple[Entry, ...] = Field(min_length=2, max_length=MAX_PLAYERS)
    sample: Whole = Field(3, ge=0, le=1_000, description="The first games to keep, by pairing.")

    @model_validator(mode="after")
    def _players_differ(self) -> Self:
        name, count = Counter(map(str, self.line_up)).most_common(1)[0]
        if count > 1:
            raise BadKeyError("players", f"{name} is listed twice. Each plays itself anyway.")
        return self

    def game_seconds(self) -> float:
        return 2 * len(self.players) * super().game_seconds()

    def play(self, numbers: range, inputs: Mapping[str, Path]) -> Tables:
        from firstmove.oski.selfplay import play_seated

        lexicon, seats = self.seats(inputs)
        parts, leads = [], {}
        for pair in itertools.product(seats, repeat=2):
            games, searches = play_seated(lexicon, self.rules, pair, self.seed, numbers)
            names = tuple(str(seat.player) for seat in pair)
            leads[names] = margins_at("final", games.lengths)
            margins = ((*names, *row) for row in Counter(leads[names].tolist()).items())
            labels = dict(zip(SEATS, names, strict=True))
            parts.append(
                {
                    "margins": frame(margins, **dict.fromkeys(SEATS, str), margin=int, games=int),
                    "records": oski_records.first_games(
                        games, numbers, lexicon, self.sample, **labels
                    ),
                    **search_table([seat.player for seat in pair], searches),
                }
            )
        duels = []
        for player, opponent in itertools.combinations(map(str, self.line_up), 2):
            both = np.array([leads[player, opponent], leads[opponent, player]])
            wins = np.sign(both + self.rules.komi).astype(int)
            results = zip((both[0] - both[1]).tolist(), (wins[0] - wins[1]).tolist(), strict=True)
            duels += [(player, opponent, *result, n) for result, n in Counter(results).items()]
        table = frame(duels, player=str, opponent=str, lead=int, net_wins=int, duels=int)
        return stack([*parts, {"duels": table}])

    def finish(self, tables: Tables) -> Tables:
        return {**tables, "records": tables["records"].sort(*SEATS, "game")}
