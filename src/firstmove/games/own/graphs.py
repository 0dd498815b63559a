"""A user's game's trial and graphs, each worked out once and then kept.

They are kept in memory for this process, and on disk for later ones. Each function takes the code
as well as the rules, since the same rules may be read again after an edit.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from firstmove.basics.files import digest
from firstmove.basics.sources import source_digest
from firstmove.games.graph import PositionGraph, SmallestGraph
from firstmove.games.own.checks import graph_agrees, sample_games
from firstmove.games.own.code import Code
from firstmove.games.own.kept import Arrays, kept
from firstmove.games.own.translated.walk import TranslatedWalk
from firstmove.games.own.trial import Trial, try_out
from firstmove.games.own.walk import graph_from, walk

if TYPE_CHECKING:
    from firstmove.games.own.rules import OwnRules

# The budget of a game's first walk. A game that needs a longer one is worth compiling at once.
SMALL_GRAPH = 250_000


@lru_cache(maxsize=1_024)
def behaviour_of(rules: "OwnRules", code: Code) -> str:
    """A digest of how some seeded random games go."""
    return sample_games(rules.referee())


@lru_cache(maxsize=1_024)
def trial_of(rules: "OwnRules", code: Code) -> Trial:
    """What some random games show of the game's size."""

    def make() -> Arrays:
        return {"figures": np.array(try_out(rules.referee()))}

    arrays = kept(cache_name(rules, "trial"), code, make)
    return Trial(*arrays["figures"].tolist())


@lru_cache(maxsize=4)
def graph_of(rules: "OwnRules", code: Code, budget: int) -> PositionGraph | None:
    """The game's graph, or None if it has more than `budget` positions. That is kept too."""

    def make() -> Arrays:
        referee = rules.referee()
        short_cut = TranslatedWalk(referee, is_large=budget > SMALL_GRAPH)
        return walk(referee, budget, {}, None, short_cut) or {"too_large": np.ones(1)}

    def agrees(arrays: Arrays) -> bool:
        return "too_large" in arrays or graph_agrees(graph_from(arrays), rules.referee())

    arrays = kept(cache_name(rules, f"graph-{budget}"), code, make, agrees)
    return None if "too_large" in arrays else graph_from(arrays)


@lru_cache(maxsize=1)
def merged_graph_of(rules: "OwnRules", code: Code) -> SmallestGraph | None:
    """The graph up to symmetry. It is not kept on disk, since its keys are the user's objects."""
    referee = rules.referee()
    by_key: dict[Any, int] = {}
    short_cut = TranslatedWalk(referee, is_large=rules.trial().merged > SMALL_GRAPH, merges=True)
    arrays = walk(referee, rules.max_positions, by_key, referee.key, short_cut)
    return SmallestGraph(graph_from(arrays), short_cut.by_key or by_key) if arrays else None


def cache_name(rules: "OwnRules", what: str) -> str:
    """The name covers the file's path, because the same text may read other files elsewhere."""
    described = rules.model_dump(mode="json", exclude={"name", "file", "draw_after"})
    our_source = source_digest(type(rules).__module__)
    key = digest(described, str(rules.path), rules.behaviour(), our_source)
    return f"{key}-{what}"
