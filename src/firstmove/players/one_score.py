"""Tells whether a solitaire is played for its score, or only to finish soon."""

from firstmove.games.base import Rules
from firstmove.games.outcomes import ONGOING
from firstmove.players.turns import Playthrough, at_random

TRIAL_GAMES = 200
TRIAL_PLIES = 1_000  # of each


def has_one_score(rules: Rules) -> bool:
    """Says whether every ending scores the same. With no graph, some random games must tell."""
    is_walked_first = rules.is_quickly_known
    if not is_walked_first and _random_scores_differ(rules):
        return False  # which spares a long walk
    graph = rules.graph()
    if graph:
        scores = graph.margins[graph.outcomes != ONGOING]
        return bool((scores == scores[:1]).all())
    return not (is_walked_first and _random_scores_differ(rules))


def _random_scores_differ(rules: Rules) -> bool:
    seen = set()
    for number in range(TRIAL_GAMES):
        game = Playthrough(rules.referee(), seed=0, number=number, plies_left=TRIAL_PLIES)
        while game.plies_left and not game.status.scores:
            game.make(at_random(game.status, game.draws))
        seen.add(game.status.scores)
        if len(seen - {None}) > 1:
            return True
    return False
