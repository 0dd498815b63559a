"""One game or position of OSKI, told: those that results keep, and any in words and tables."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from firstmove.games.outcomes import SEATS
from firstmove.oski.contest import margins_at
from firstmove.oski.experiment import OskiSetting
from firstmove.oski.hexagon import Choice
from firstmove.oski.play import Ranking
from firstmove.oski.posted import parts
from firstmove.oski.replay import OskiReplay
from firstmove.oski.reviewing import Advice
from firstmove.oski.rules import PASS
from firstmove.oski.selfplay import SAMPLE, OskiSelfplay
from firstmove.oski.slurs import is_polite
from firstmove.oski.transcript import Transcript, Ways, horizon, result_phrase
from firstmove.present.tables import Cell, Sheet, sheet, side_cell
from firstmove.study.results import Result, Run, runs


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
        games = getattr(run.parameters, "games", 0) * len(run.result.manifest.arms)
        return not is_selfplay, -games

    found = runs(results, OskiSetting)
    return sorted((run for run in found if run.result.manifest.tables["records"].rows), key=rank)


@lru_cache(maxsize=16)
def _records(run: Run[OskiSetting]) -> list[dict[str, Any]]:
    return [row for row in run.table("records").to_dicts() if not row.get("fault")]


def _rank(reason: str) -> tuple[bool, bool, float]:
    """The notable games, then one for each margin, then the sample."""
    margin = reason.removeprefix("margin ")
    return reason == SAMPLE, reason[0].isdigit(), -math.inf if margin == reason else int(margin)


def stored_games(run: Run[OskiSetting]) -> dict[str, StoredGame]:
    """By a name that says why each was kept, the notable ones first."""
    found = {}
    for row in sorted(
        _records(run),
        key=lambda row: (not is_polite(row["words"]), _rank(row.get("reason", SAMPLE))),
    ):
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

    A run keeps the first game to end with each lead, but one with a slur in it is not shown.
    """
    found: dict[int, str] = {}
    for name, game in sorted(stored_games(run).items(), key=lambda it: "margin" not in it[0]):
        if is_polite(" ".join(game.words)):
            found.setdefault(game.lead_at(stage), name)
    return dict(sorted(found.items()))


Comments = Sequence[tuple[Advice, int | None] | None]


def standing(game: Transcript, *, is_over: bool) -> str:
    if is_over:
        return f"The game ends at {game.score_text()}: {result_phrase(game.lead)}."
    return f"The score is {game.score_text()}, and {SEATS[game.seat_to_move]} is to play."


def your_standing(game: Transcript, seat: int) -> str:
    if not game.is_ended:
        return f"It is your turn, at {game.score_text()}."
    lead = -game.lead if seat else game.lead
    return standing(game, is_over=True) + (" Well played!" if lead > 0 else "")


def step_sentence(game: Transcript, plies: int) -> str:
    seat, play, _, _, (first, second) = game.steps[plies]
    if seat is None:
        return f"The opener is {game.opener}."
    did = f"puts {play.placing} for {play.word}, and {len(play.word)} points" if play else "passes"
    return f"At ply {plies}, {SEATS[seat]} {did}: {first}–{second}."


def costs_sentence(comments: Comments) -> str:
    first, second = (sum(it[1] or 0 for it in comments[seat::2] if it) for seat in (0, 1))
    unknown = sum(it[1] is None for it in comments if it)
    rest = f" Plays left open for want of nodes: {unknown}." if unknown else ""
    cost, ply = max(((it[1] or 0, ply) for ply, it in enumerate(comments, 1) if it), default=(0, 0))
    worst = f" The costliest play was at ply {ply}, which gave up {cost}." * (cost > 0)
    return (
        f"In points against the best plays found, first gave up {first} and second "
        f"{second}.{worst}{rest}"
    )


def plies_sheet(game: Transcript, marked: int, comments: Comments = ()) -> Sheet | None:
    """A row for each ply."""
    headings = ["Ply", "Side", "Word", "Letter", "Score"]
    rows: list[list[Any]] = []
    for ply, (seat, play, _, _, scores) in enumerate(game.steps[1:], 1):
        made = (play.word, play.placing) if play else ("pass", "")
        rows.append([ply, side_cell(SEATS[seat or 0]), *made, "{}–{}".format(*scores)])
    if comments:
        headings += ["Cost, in points", "Best play", "Known"]
        for row, play, comment in zip(rows, game.plays, comments, strict=True):
            if not comment:
                row += [""] * 3
                continue
            advice, cost = comment
            best = "as played" if advice.best == play else str(advice.best)
            row += ["open" if cost is None else cost, best, advice.how_known]
    return sheet(rows, *headings, marked=marked - 1)


def ranking_sentence(ranking: Ranking) -> str:
    if not (advice := ranking.advice):
        return "There is no legal play."
    reach = horizon(advice.plies, is_exact=advice.is_exact)
    return (
        f"Of {len(ranking.plays):,} legal plays, none is better than {advice.best}. With best "
        f"play, the mover's points less the other side's are {advice.gain:+} {reach}."
    )


def ranking_sheet(ranking: Ranking, marked: Choice) -> Sheet | None:
    rows = (
        (play.word, play.placing, len(play.word), "open" if gain is None else Cell(gain, form="+"))
        for play, gain in ranking.plays
    )
    index = [play for play, _ in ranking.plays].index(marked)
    return sheet(rows, "Word", "Letter", "Points", "Gain with best play, in points", marked=index)
