"""Compares matches: how the edge changes with skill, and what each of several seats is worth."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from firstmove.basics.text import counted
from firstmove.findings import solitaire
from firstmove.findings.hidden.playing import is_hidden, lead_in
from firstmove.findings.match_table import edge, match_table, players_name
from firstmove.games.base import Rules
from firstmove.kinds.match import Match
from firstmove.players.base import PLAYERS, Bot
from firstmove.present.charts import OUTCOME_COLOURS, intervals
from firstmove.present.findings import Finding
from firstmove.study.results import Result, Run, runs

SKILL = "Does first's edge change with skill?"
SEATS_QUESTION = "What is each seat worth, with three or more players?"


def largest_of_each(matches: Sequence[Run[Match]]) -> list[Run[Match]]:
    """Keeps, of the runs of one game by the same players, the one with most games."""
    largest: dict[tuple[object, ...], Run[Match]] = {}
    for run in matches:
        key = run.parameters.game, run.parameters.players
        if key not in largest or run.parameters.games > largest[key].parameters.games:
            largest[key] = run
    return list(largest.values())


def game_name(rules: Rules) -> str:
    """Names a game with its board and its seats, where its built-in name leaves them out."""
    return rules.description() if str(rules) == "multi-player" else str(rules)


def distinct_names(games: Sequence[Rules]) -> list[str]:
    """Names some games. Where users have given two the same name, the later ones are numbered."""
    names = []
    seen = Counter[str]()
    for name in map(str, games):
        seen[name] += 1
        names.append(f"{name} ({seen[name]})" if seen[name] > 1 else name)
    return names


def by_skill(results: Sequence[Result]) -> list[list[Run[Match]]]:
    """Gives the matches of each solitaire, and of each game for two not only played at random."""
    by_game: dict[Rules, list[Run[Match]]] = {}
    for run in largest_of_each(runs(results, Match)):
        if run.parameters.game.seats <= 2:
            by_game.setdefault(run.parameters.game, []).append(run)
    groups = [
        sorted(matches, key=_order_of_players)
        for matches in by_game.values()
        if any(run.parameters.is_solitaire or not run.parameters.is_random for run in matches)
    ]
    return sorted(groups, key=lambda same: (same[0].parameters.is_solitaire, -len(same)))


def _order_of_players(run: Run[Match]) -> tuple[object, ...]:
    """Puts like players together, in the order of their settings. It is not a ranking."""
    names = [*PLAYERS, Bot.name]
    return tuple(
        (names.index(player.name), player.cost(run.parameters.game), -player.error_rate)
        for player in run.parameters.line_up
    )


def skill_sentence(same_game: Sequence[Run[Match]]) -> str:
    if same_game[0].parameters.is_solitaire:
        return solitaire.skill_sentence(same_game)
    figure_of: Callable[[Run[Match]], Any] = edge
    figure = "first's wins less second's, in every 100 games,"
    if is_hidden(same_game[0]):
        figure_of = lead_in
        figure = "first's mean lead, in points,"
    ranked = sorted(same_game, key=lambda run: figure_of(run).value)
    least, most = (
        f"{figure_of(run)} for {players_name(run.parameters)}" for run in (ranked[0], ranked[-1])
    )
    span = f"runs from {least} to {most}" if len(ranked) > 1 else f"is {least}"
    game = same_game[0].parameters.game
    return f"In {game}, {figure} {span}."


def skill(same_game: Sequence[Run[Match]]) -> Finding:
    """Tells first's edge in one game, or a solitaire's score, for each set of players."""
    names = [players_name(run.parameters) for run in same_game]
    if same_game[0].parameters.is_solitaire:
        return solitaire.compared(same_game, names, "Player")._replace(question=solitaire.SKILL)
    table = match_table(same_game, "Players", names)
    edges = intervals(
        zip(names, map(edge, same_game), strict=True),
        "First's wins less second's, as a share of games",
        OUTCOME_COLOURS["first"],
        "%",
    )
    note = "One name plays both sides. The number after mcts is its playouts for each move."
    return table._replace(
        question=SKILL,
        answers=[skill_sentence(same_game)],
        charts=table.charts if is_hidden(same_game[0]) else [edges, *table.charts],
        notes=[note, *table.notes],
    )


def by_seats(results: Sequence[Result]) -> dict[str, list[Run[Match]]]:
    """Gives the matches for three or more, by the name of their players."""
    found: dict[str, list[Run[Match]]] = {}
    for run in largest_of_each(runs(results, Match)):
        if run.parameters.game.seats > 2:
            found.setdefault(players_name(run.parameters), []).append(run)
    return found


def seats_sentence(matches: Sequence[Run[Match]]) -> str:
    ends = [edge(run).interval for run in matches]
    ahead = sum(low > 0 for low, _ in ends)
    behind = sum(high < 0 for _, high in ends)
    widest = max(matches, key=lambda run: edge(run).value)
    return (
        f"The first seat is clearly ahead of the last in {ahead} of "
        f"{counted(len(matches), 'settings')}, and clearly behind in {behind}. Its wins less the "
        f"last seat's, in every 100 games, came out highest at {edge(widest)}, in "
        f"{game_name(widest.parameters.game)}."
    )


def seats(matches: Sequence[Run[Match]]) -> Finding:
    """Tells each seat's odds, for one set of players in several games."""
    table = match_table(matches, "Game", [game_name(run.parameters.game) for run in matches])
    return table._replace(question=SEATS_QUESTION, answers=[seats_sentence(matches)])
