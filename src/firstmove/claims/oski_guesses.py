"""Our figures for what Collins guessed but could not run. The data files name these functions."""

import math
from statistics import NormalDist

from firstmove.claims import oski_samples
from firstmove.claims.evidence import Evidence, Trend
from firstmove.claims.published import collins_games
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.oski.lineup import OskiPlayer
from firstmove.tables.arms import Run
from firstmove.tables.figures import Estimate, Mean, Share, Z
from firstmove.tables.oski import mean_lead

GREEDY, CAREFUL_AT_THE_END = OskiPlayer(), OskiPlayer(endgame=2)


def _change(before: Estimate, after: Estimate) -> tuple[float, float, str]:
    """The change, its standard error as if the games were independent, and both in words."""
    error = math.sqrt(before.variance_of_value + after.variance_of_value)
    return after.value - before.value, error, f"from {before} to {after}"


def _barely_changes(before: Share | Mean, after: Estimate, games: int) -> Trend:
    """By less than the 95% margin of error of his own games at nine letters."""
    change, error, detail = _change(before, after)
    his_margin = Z * math.sqrt(before.variance_of_value * games / collins_games()["9"])
    spare = his_margin - abs(change)
    return Trend(spare > 0, NormalDist().cdf(spare / error), detail)


def long_words_and_wins(evidence: Evidence) -> Trend:
    before, after = (oski_samples.row(evidence, words, "Second wins") for words in ("9", "any"))
    assert isinstance(before, Share)
    return _barely_changes(before, after, before.trials)


def long_words_and_lead(evidence: Evidence) -> Trend:
    before, after = (oski_samples.lead(evidence, words) for words in ("9", "any"))
    return _barely_changes(before, after, before.games)


def _last_move(evidence: Evidence, side: str) -> tuple[float, float, str]:
    """The change in a side's mean lead, over the same games, when it solves the last two plies."""
    line_up = [CAREFUL_AT_THE_END if seat == side else GREEDY for seat in ("first", "second")]

    def is_careful(run: Run[OskiSelfplay]) -> bool:
        return oski_samples.plays_as_collins(run) and run.parameters.line_up == line_up

    careful = evidence.run(OskiSelfplay, is_careful)

    def is_its_twin(run: Run[OskiSelfplay]) -> bool:
        same = ("games", "seed", "max_word_length")
        return (
            oski_samples.plays_as_collins(run)
            and run.parameters.line_up == [GREEDY, GREEDY]
            and all(
                getattr(run.parameters, key) == getattr(careful.parameters, key) for key in same
            )
        )

    plain = evidence.run(OskiSelfplay, is_its_twin)
    return _change(mean_lead(plain, side), mean_lead(careful, side))


def last_move_helps(evidence: Evidence, side: str) -> Trend:
    change, error, detail = _last_move(evidence, side)
    return Trend(change > 0, NormalDist().cdf(change / error), detail)


def last_move_is_no_help(evidence: Evidence, side: str) -> Trend:
    change, error, detail = _last_move(evidence, side)
    return Trend(change <= 0, NormalDist().cdf(-change / error), detail)
