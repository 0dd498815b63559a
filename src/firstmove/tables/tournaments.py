"""OSKI's players against each other."""

import itertools

import polars as pl

from firstmove.kinds.oski_tournament import OskiTournament
from firstmove.tables.arms import Run
from firstmove.tables.figures import Mean, Share, stacked
from firstmove.tables.oski import cut_short


def leads(run: Run[OskiTournament]) -> dict[tuple[str, str], Mean]:
    """Each player's mean lead a game over each other, with the seats shared equally.

    The unit is a pair of games on one opener, since those two are not independent.
    """
    found = {}
    for (player, opponent), duels in run.table("duels").group_by("player", "opponent"):
        for pair, sign in ((player, opponent), 1), ((opponent, player), -1):
            totals = ((sign * lead, count) for lead, count in duels["lead", "duels"].rows())
            found[pair] = Mean.of(totals).scaled(1 / 2)
    return found


def ranking(run: Run[OskiTournament]) -> list[str]:
    """By the sum of each player's leads, the largest first."""
    totals = dict.fromkeys(map(str, run.parameters.line_up), 0.0)
    for (player, _), lead in sorted(leads(run).items()):
        totals[player] += lead.value
    return sorted(totals, key=lambda player: -totals[player])


def lead_grid(run: Run[OskiTournament]) -> pl.DataFrame:
    """player, opponent, lead, figure; in the order of the ranking."""
    found, pairs = leads(run), itertools.permutations(ranking(run), 2)
    rows = [(*pair, found[pair].value, str(found[pair])) for pair in pairs]
    return pl.DataFrame(rows, ["player", "opponent", "lead", "figure"], orient="row")


def lead_table(run: Run[OskiTournament]) -> pl.DataFrame:
    found, players = leads(run), ranking(run)
    return pl.DataFrame(
        {"Player": player}
        | {
            f"v {other}": "" if other == player else stacked(found[player, other])
            for other in players
        }
        for player in players
    )


def seat_table(run: Run[OskiTournament]) -> pl.DataFrame:
    """As text: a row for each pairing, in each order."""
    margins, rows = run.table("margins"), []
    lead = pl.col("margin") + run.parameters.rules.komi
    for first, second in itertools.product(ranking(run), repeat=2):
        own = margins.filter(first_player=first, second_player=second)
        row = {"First": first, "Second": second}
        for name, holds in {
            "First wins": lead > 0,
            "Draw": lead == 0,
            "Second wins": lead < 0,
        }.items():
            row[name] = stacked(Share(sum(own.filter(holds)["games"]), run.parameters.games))
        rows.append(row | {"First's mean lead": stacked(Mean.of(own["margin", "games"].rows()))})
    return pl.DataFrame(rows)


def tournament_sentence(run: Run[OskiTournament]) -> str:
    found, (best, *others) = leads(run), ranking(run)
    gaps = " and ".join(
        f"leads {other} by {found[best, other]}"
        if found[best, other].value >= 0
        else f"trails {other} by {found[other, best]}"
        for other in dict.fromkeys((others[0], others[-1]))
    )
    return (
        f"Of {len(others) + 1} players, {best} gains most over all the others. In points a game, "
        f"over {run.parameters.games:,} games in each seat, it {gaps}. {cut_short(run)}"
    ).strip()
