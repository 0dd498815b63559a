"""Picks the levels of skill that a `balance` plays unless it is told, to suit its game."""

from typing import Any

from firstmove.games.base import Rules
from firstmove.hidden.tree import tree_size
from firstmove.players.base import read_player

WEAK_SEARCH = {"name": "mcts", "simulations": 10}
LEVELS = "random", WEAK_SEARCH, {"name": "mcts", "simulations": 100}
# For a game that has no graph, and so is a thousand times as slow.
IN_PYTHON = {"players": ("random", "win-or-block", WEAK_SEARCH), "games": 100, "max_nodes": 100_000}
USUAL_NODES = 1_000_000
DEAREST_GAME = 400_000  # in the units of `Player.cost`. Past it, the usual games take minutes


def defaults_for(game: Rules, max_nodes: int | None) -> dict[str, Any]:
    """Gives the parameters that should differ from the usual ones, unless the user sets them."""
    if not game.is_in_python or not game.is_at_hand:
        return {}
    if not game.has_views:
        return IN_PYTHON if game.is_too_large else {}
    most = max_nodes or USUAL_NODES
    players = [level for level in (*LEVELS, "perfect") if not why_left_out(level, game, most)]
    dearest = max(read_player(level).cost(game) for level in players)
    if game.is_too_large or dearest * game.typical_plies > DEAREST_GAME:
        quicker = tuple(level for level in players if level != LEVELS[-1])
        return {"players": quicker, "games": IN_PYTHON["games"]}
    return {"players": tuple(players)}


def why_left_out(level: object, game: Rules, max_nodes: int) -> str | None:
    """Says why one of the usual levels can't be played in a game with a view, if it can't."""
    player = read_player(level)
    try:
        player.check_can_play(game)
        for seat in range(game.seats):
            player.check_seat(game, seat)
    except ValueError as error:
        return str(error)
    if level == "perfect" and tree_size(game).nodes > max_nodes:
        return (
            f"the tree of {game} seems to have over {max_nodes:,} nodes. To wait for it to be "
            "solved, raise max_nodes, or name perfect among the players."
        )
    return None
