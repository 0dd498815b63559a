"""Guesses how long a user's game takes to play, from its rules alone and never from a clock."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from firstmove.games.base import Rules
from firstmove.games.outcomes import CHANCE_SEAT
from firstmove.games.own.sizing import parts_of
from firstmove.players.base import PYTHON_COST, Player, PythonPlayer
from firstmove.players.move_contests import wants_a_translation
from firstmove.players.turns import Playthrough, at_random

COST_OF_A_SECOND = 5e7  # in the units of `Player.cost`
SAMPLE_GAMES, SAMPLE_PLIES = 10, 100
FEWEST_PARTS = 14  # a smaller position is no quicker
PARTS_FOR_A_UNIT = 3.5  # of a position, for each of its moves: so Kalah's ply takes about 300 ns


def is_translated_for(game: Rules, players: Sequence[Player]) -> bool:
    """Says whether these players would play on a translation, if the game had no graph."""
    if not game.is_at_hand or not wants_a_translation(game, players):
        return False
    with_evaluate = any(player.uses_evaluate for player in players)
    return game.why_untranslated(with_evaluate=with_evaluate) is None


class SampledPlies(NamedTuple):
    """What the first plies of some seeded random games hold."""

    plies: int
    choices: int  # those that are not chance's
    work: int  # the parts of each position times its moves, added up


@lru_cache(maxsize=1_024)
def _sampled_plies(game: Rules) -> SampledPlies:
    plies = choices = work = 0
    for number in range(SAMPLE_GAMES):
        played = Playthrough(game.referee(), seed=0, number=number, plies_left=SAMPLE_PLIES)
        while played.plies_left and not played.status.scores:
            plies += 1
            choices += played.status.seat != CHANCE_SEAT
            work += max(parts_of(played.position), FEWEST_PARTS) * len(played.status.moves)
            played.make(at_random(played.status, played.draws))
    return SampledPlies(plies, choices, work)


def translated_ply_cost(game: Rules) -> float:
    """Gives the cost of a translated ply. It grows with the position and with its moves."""
    sample = _sampled_plies(game)
    return min(sample.work / sample.plies / PARTS_FOR_A_UNIT, PYTHON_COST)


def share_of_choices(game: Rules) -> float:
    """Gives the share of plies at which a player chooses, and so may search."""
    sample = _sampled_plies(game)
    return sample.choices / sample.plies


def game_seconds(game: Rules, players: Sequence[Player], ply_cost: float) -> float:
    """Gives roughly how long one game takes, if the players share its moves evenly.

    `ply_cost` is 1 on a graph, `PYTHON_COST` in Python, and else the `translated_ply_cost`.
    """
    costs = []
    for player in players:
        if not isinstance(player, PythonPlayer):
            costs.append(player.cost(game) * ply_cost)
        elif player.gains_from_translation and ply_cost > 1:  # its own cost is that in Python
            costs.append(player.cost(game) * ply_cost / PYTHON_COST)
        else:
            costs.append(player.cost(game))
    return game.typical_plies * sum(costs) / len(costs) / COST_OF_A_SECOND
