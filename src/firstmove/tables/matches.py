"""Matches, compared across players and across seats."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

import polars as pl

from firstmove.games.base import Rules
from firstmove.games.outcomes import outcome_events
from firstmove.kinds.match import Match
from firstmove.players.base import line_up_name
from firstmove.players.registry import PLAYERS
from firstmove.store.results import Result
from firstmove.tables.arms import Run, runs
from firstmove.tables.figures import Exact, Mean, Share, rounds_to_an_end, stacked

Odds = dict[str, Exact | Share]


def odds_in(table: pl.DataFrame) -> Odds:
    """By outcome, from a count's or a match's rows: exact where that is known."""
    chances = table["chance" if "chance" in table.columns else "exact"]
    if not chances.has_nulls():
        return {o: Exact(Fraction(p)) for o, p in zip(table["outcome"], chances, strict=True)}
    total = int(table["games"].sum())
    return {o: Share(n, total) for o, n in table["outcome", "games"].rows() if total}


def players_name(match: Match) -> str:
    names = set(map(str, match.line_up))
    return names.pop() if len(names) == 1 else line_up_name(match.line_up)


def largest_of_each(found: Sequence[Run[Match]]) -> list[Run[Match]]:
    """Of the runs of one game by the same players, the one with most games."""
    best: dict[tuple[object, ...], Run[Match]] = {}
    for run in found:
        key = run.parameters.game, run.parameters.players
        best[key] = max(best.get(key, run), run, key=lambda each: each.parameters.games)
    return list(best.values())


def _strength(run: Run[Match]) -> tuple[object, ...]:
    """Not a ranking: like players stand together, in the order of their settings."""
    return tuple(
        (list(PLAYERS).index(player.name), player.cost(run.parameters.game), -player.error_rate)
        for player in run.parameters.line_up
    )


def by_skill(results: Sequence[Result]) -> list[list[Run[Match]]]:
    """For each game for two that has been played other than at random: all its matches."""
    games: dict[Rules, list[Run[Match]]] = {}
    for run in largest_of_each(runs(results, Match)):
        if run.parameters.game.seats == 2:
            games.setdefault(run.parameters.game, []).append(run)
    found = [same for same in games.values() if not all(r.parameters.is_random for r in same)]
    return sorted((sorted(same, key=_strength) for same in found), key=len, reverse=True)


def by_seats(results: Sequence[Result]) -> dict[str, list[Run[Match]]]:
    """The matches for three or more, by their players."""
    found: dict[str, list[Run[Match]]] = {}
    for run in largest_of_each(runs(results, Match)):
        if run.parameters.game.seats > 2:
            found.setdefault(players_name(run.parameters), []).append(run)
    return found


def edge(run: Run[Match]) -> tuple[float, float, float, str]:
    """First's wins less the last seat's, as a share of games: value, low, high, and as text."""
    table = run.table("outcomes").filter(pl.col("outcome") != "draw")
    if not table["exact"].has_nulls():
        exact = Fraction(table["exact"][0]) - Fraction(table["exact"][-1])
        return float(exact), float(exact), float(exact), f"{_in_100(exact)} (exact)"
    first, last = table["games"][0], table["games"][-1]
    mean = Mean(run.parameters.games, first - last, first + last)
    low, high = max(mean.interval[0], -1), min(mean.interval[1], 1)
    return mean.value, low, high, f"{_in_100(mean.value)} ({_in_100(low)} to {_in_100(high)})"


def _in_100(edge: Fraction | float) -> str:
    places = next((n for n in range(1, 13) if not rounds_to_an_end(max(edge, -edge), n + 2)), None)
    near = "about " * (places is None)
    return f"{near}{100 * float(edge):+.{places or 1}f}".replace("-", "−")


def mean_length(run: Run[Match]) -> Mean:
    return Mean.of(run.table("lengths")["plies", "games"].rows())


def edges(same_game: Sequence[Run[Match]]) -> pl.DataFrame:
    """setting, edge, low, high, figure."""
    rows = [(players_name(run.parameters), *edge(run)) for run in same_game]
    return pl.DataFrame(rows, ["setting", "edge", "low", "high", "figure"], orient="row")


def skill_sentence(same_game: Sequence[Run[Match]]) -> str:
    table, game = edges(same_game).sort("edge"), same_game[0].parameters.game
    least, most = ("{figure} for {setting}".format(**table.row(n, named=True)) for n in (0, -1))
    span = f"runs from {least} to {most}" if len(table) > 1 else f"is {least}"
    return f"In {game}, first's wins less second's, in every 100 games, {span}."


def seats_sentence(found: Sequence[Run[Match]]) -> str:
    gaps = [edge(run) for run in found]
    widest = max(range(len(found)), key=lambda index: gaps[index][0])
    ahead, behind = sum(low > 0 for _, low, *_ in gaps), sum(gap[2] < 0 for gap in gaps)
    return (
        f"The first seat is clearly ahead of the last in {ahead} of {len(found)} settings, and "
        f"clearly behind in {behind}. Its wins less the last seat's, in every 100 games, are at "
        f"best {gaps[widest][3]}, in {game_name(found[widest].parameters.game)}."
    )


def game_name(rules: Rules) -> str:
    """With the board and the seats, which the built-in name leaves out."""
    return rules.description() if str(rules) == "multi-player" else str(rules)


def distinct_names(games: Sequence[Rules]) -> list[str]:
    """Users may give two games one name. Then the later ones are numbered."""
    names, seen = [], Counter[str]()
    for name in map(str, games):
        seen[name] += 1
        names.append(f"{name} ({seen[name]})" if seen[name] > 1 else name)
    return names


def outcome_shares(found: Sequence[Run[Match]], names: Sequence[str]) -> pl.DataFrame:
    """setting, outcome, share, figure."""
    rows = [
        (name, outcome, float(figure.value), str(figure))
        for run, name in zip(found, names, strict=True)
        for outcome, figure in odds_in(run.table("outcomes")).items()
    ]
    return pl.DataFrame(rows, ["setting", "outcome", "share", "figure"], orient="row")


def matches_table(found: Sequence[Run[Match]], heading: str, names: Sequence[str]) -> pl.DataFrame:
    """As text: each outcome as sampled, with its exact chance where that is known."""
    events = outcome_events(max(run.parameters.game.seats for run in found))
    rows = []
    for run, name in zip(found, names, strict=True):
        row = {heading: name, "Games": f"{run.parameters.games:,}"} | dict.fromkeys(
            events.values(), ""
        )
        for outcome, games, exact in run.table("outcomes").rows():
            row[events[outcome]] = stacked(Share(games, run.parameters.games))
            if exact:
                percentage, fraction = Exact(Fraction(exact)).texts()
                row[events[outcome]] += (
                    f"\nexact: {percentage if fraction == 'exact' else fraction}"
                )
        row["First's edge"] = edge(run)[3].removesuffix(")").replace(" (", "\n")
        rows.append(row | {"Mean plies": stacked(mean_length(run))})
    return pl.DataFrame(rows)


def limit_notes(games: Iterable[Rules]) -> list[str]:
    """That the chances in an endless game are those of one that is cut off."""
    limits = {(game.variant, game.ply_limit): None for game in games if game.ply_limit}
    return [
        f"Play in {name} could go on for ever. Its chances, exact ones too, count a game that "
        f"reaches draw_after ({plies:,} plies) as a draw."
        for name, plies in limits
    ]
