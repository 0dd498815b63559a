"""The games of OSKI that results keep in full. None of this needs a word list."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from firstmove.kinds.oski_records import SAMPLE
from firstmove.kinds.oski_replay import OskiReplay
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.kinds.oski_setting import OskiSetting
from firstmove.oski.hexagon import Choice
from firstmove.oski.posted import parts
from firstmove.oski.rules import PASS
from firstmove.oski.scoring import margins_at
from firstmove.oski.transcript import Transcript, Ways
from firstmove.store.results import Result
from firstmove.tables.arms import Run, runs


class StoredGame(NamedTuple):
    run: Run[OskiSetting]
    number: int | None
    words: tuple[str, ...]  # with any passes

    def ways(self) -> Ways:
        """Just one, if the result says where the letters went."""
        rules = self.run.parameters.rules
        if not isinstance(self.run.parameters, OskiSelfplay):
            return Transcript.of_words(self.words, [parts(it)[0] for it in self.words], rules)
        rows = self.run.table("plays").filter(game=self.number)["ply", "cell", "letter", "word"]
        plays = {ply: Choice(cell - 1, letter, word) for ply, cell, letter, word in rows.rows()}
        made = tuple(map(plays.get, range(1, len(self.words))))
        return Ways([Transcript(rules, self.words[0], made)])

    def lead_at(self, stage: str) -> int:
        """First's, before komi."""
        lengths, plies = [len(w) * (w != PASS) for w in self.words[1:]], self._plies
        return int(margins_at(stage, np.array([lengths + [0] * plies]), plies)[0])

    @property
    def _plies(self) -> int:
        return self.run.parameters.rules.plies


def runs_with_games(results: Sequence[Result]) -> list[Run[OskiSetting]]:
    """Self-play first, and of that the run with most games."""

    def rank(run: Run[OskiSetting]) -> tuple[bool, int]:
        is_selfplay = isinstance(run.parameters, OskiSelfplay)
        games = getattr(run.parameters, "games", 0) * len(run.arm.result.manifest.arms)
        return not is_selfplay, -games

    found = runs(results, OskiSetting)
    return sorted(
        (run for run in found if run.arm.result.manifest.tables["records"].rows), key=rank
    )


@lru_cache(maxsize=16)
def _records(arm: Any) -> list[dict[str, Any]]:
    records: pl.DataFrame = arm.table("records")
    return [row for row in records.to_dicts() if not row.get("fault")]


def _rank(reason: str) -> tuple[bool, bool, float]:
    """The notable games, then one for each margin, then the sample."""
    margin = reason.removeprefix("margin ")
    return reason == SAMPLE, reason[0].isdigit(), -math.inf if margin == reason else int(margin)


def stored_games(run: Run[OskiSetting]) -> dict[str, StoredGame]:
    """By a name that says why each was kept, the notable ones first."""
    found = {}
    for row in sorted(_records(run.arm), key=lambda row: _rank(row.get("reason", SAMPLE))):
        if isinstance(run.parameters, OskiReplay):
            name = row["name"]
        elif "first_player" in row:
            name = "{first_player} v {second_player}, game {game}".format(**row)
        else:
            name = f"Game {row['game']}: {row.get('reason', SAMPLE)}"
        found[name] = StoredGame(run, row.get("game"), tuple(row["words"].split()))
    return found


def games_by_lead(run: Run[OskiSelfplay], stage: str) -> dict[int, str]:
    """For each of first's leads before komi, the name of a stored game that had it at that stage.

    Every final lead has one, since a run keeps the first game to end so.
    """
    found: dict[int, str] = {}
    for name, game in sorted(stored_games(run).items(), key=lambda it: "margin" not in it[0]):
        found.setdefault(game.lead_at(stage), name)
    return dict(sorted(found.items()))
