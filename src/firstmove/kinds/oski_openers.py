"""The same number of OSKI games from each opener."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from firstmove.basics.fields import Whole
from firstmove.kinds import oski_records
from firstmove.kinds.base import Shard, Table, Tables, frame, stack
from firstmove.kinds.oski_contest import MAX_SHARD_GAMES, SEARCHES, OskiContest, Pair, search_table
from firstmove.oski.scoring import margins_at

USUAL_OPENERS = 1_000  # for sizing jobs, before any list has been read


class OskiOpeners(OskiContest):
    kind: ClassVar[str] = "oski_openers"
    tables: ClassVar[dict[str, Table]] = {
        "margins": Table(
            "Games by opener and first's lead, before komi.", "estimated", ("opener",)
        ),
        "records": Table("The first games.", "record"),
        "searches": SEARCHES,
    }
    counts: ClassVar[dict[str, tuple[str, ...]]] = {**OskiContest.counts, "margins": ("games",)}

    games: Whole = Field(100, ge=1, le=10**6, description="How many games from each opener.")
    players: Pair = Field(("greedy", "greedy"), description="First, then second.")

    def game_seconds(self) -> float:
        return USUAL_OPENERS * super().game_seconds()

    def run(self, shard: Shard, inputs: Mapping[str, Path]) -> Tables:
        """The openers take turns, so a shard is some whole rounds of them."""
        openers = len(self.load_lexicon(inputs).trie.openers)
        numbers = range(shard.start * openers, shard.stop * openers)
        pieces = range(0, len(numbers), MAX_SHARD_GAMES)
        return stack(self.play(numbers[n : n + MAX_SHARD_GAMES], inputs) for n in pieces)

    def play(self, numbers: range, inputs: Mapping[str, Path]) -> Tables:
        from firstmove.oski.selfplay import play_seated

        lexicon, seats = self.seats(inputs)
        games, searches = play_seated(
            lexicon, self.rules, seats, self.seed, numbers, each_opener=True
        )
        leads = margins_at("final", games.lengths).tolist()
        tally = Counter(zip(games.openers.tolist(), leads, strict=True))
        margins = ((lexicon.word(opener), lead, n) for (opener, lead), n in tally.items())
        return {
            "margins": frame(margins, opener=str, margin=int, games=int),
            "records": oski_records.first_games(games, numbers, lexicon, self.sample),
            **search_table(self.line_up, searches),
        }

    def finish(self, tables: Tables) -> Tables:
        return {**tables, "records": tables["records"].sort("game")}
