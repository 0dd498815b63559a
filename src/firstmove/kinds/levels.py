"""Picks the levels of skill that a `balance` plays unless it is told, to suit its game."""

from collections.abc import Sequence
from typing import Any

from firstmove.games.base import Rules
from firstmove.hidden.tree import tree_size
from firstmove.kinds.pace import (
    game_seconds,
    is_translated_for,
    share_of_choices,
    translated_ply_cost,
)
from firstmove.players.base import read_player

WEAK_SEARCH = {"name": "mcts", "simulations": 10}
LEVELS = "random", WEAK_SEARCH, {"name": "mcts", "simulations": 100}
LIGHTER_LEVELS = "random", WEAK_SEARCH, {"name": "mcts", "simulations": 30}
LIGHTEST_LEVELS = "random", "win-or-block", WEAK_SEARCH
FEWEST_GAMES = 100
# For a game with neither a graph nor a translation, which is a thousand times as slow.
IN_PYTHON = {"players": LIGHTEST_LEVELS, "games": FEWEST_GAMES, "max_nodes": 100_000}
USUAL_NODES = 1_000_000
DEAREST_GAME = 400_000  # in the units of `Player.cost`. Past it, the usual games take minutes

# A translated game takes the first of these that seems to fit the allowance. With 1,600 games an
# edge is known to within 5 points, and with 400 to within 10.
TRANSLATED_PLANS = (
    (LEVELS, 1_600),
    (LEVELS, 800),
    (LEVELS, 400),
    (LIGHTER_LEVELS, 400),
    (LIGHTER_LEVELS, 200),
    (LIGHTEST_LEVELS, 200),
)
ALLOWANCE = 240  # seconds of one core, as `game_seconds` guesses them from the rules
GAMES_PER_ROUND = 4
TRANSLATED_NODES = 20_000  # of the search for a forced win, which runs in Python


def contests_in(players: Sequence[object], games_per_round: int) -> float:
    """Gives roughly how many games a balance plays for each of one level's, in all its parts."""
    return len(players) * (1 + 3 / games_per_round)


def _translated_defaults(game: Rules, typed_players: Any) -> dict[str, Any]:
    """Picks the games, and the levels unless the user has, for a game that has no graph."""
    plans: Sequence[tuple[Any, int]] = TRANSLATED_PLANS
    if isinstance(typed_players, list | tuple) and typed_players:
        plans = [(typed_players, games) for _, games in plans]
    for levels, games in plans:
        players = list(map(read_player, levels))
        if not is_translated_for(game, players):
            break
        seconds = game_seconds(game, players, translated_ply_cost(game)) * share_of_choices(game)
        if games * contests_in(players, GAMES_PER_ROUND) * seconds <= ALLOWANCE:
            return {
                "players": levels,
                "games": games,
                "games_per_round": GAMES_PER_ROUND,
                "max_nodes": TRANSLATED_NODES,
            }
    return IN_PYTHON


def defaults_for(game: Rules, max_nodes: int | None, typed_players: Any = None) -> dict[str, Any]:
    """Gives the parameters that should differ from the usual ones, unless the user sets them."""
    if not game.is_in_python or not game.is_at_hand:
        return {}
    if not game.has_views:
        return _translated_defaults(game, typed_players) if game.is_too_large else {}
    most = max_nodes or USUAL_NODES
    players = [level for level in (*LEVELS, "perfect") if not why_left_out(level, game, most)]
    dearest = max(read_player(level).cost(game) for level in players)
    if game.is_too_large or dearest * game.typical_plies > DEAREST_GAME:
        quicker = tuple(level for level in players if level != LEVELS[-1])
        return {"players": quicker, "games": FEWEST_GAMES}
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
