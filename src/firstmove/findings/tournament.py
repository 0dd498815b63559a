"""Tells a tournament: the ranking of its players, and each pairing's lead."""

import itertools
import math
from typing import Any, ClassVar

import polars as pl

from firstmove.basics.text import counted
from firstmove.findings import solitaire
from firstmove.findings.contest import cut_short, engine_notes, sample_games
from firstmove.findings.hidden.playing import LEAD, is_hidden, run_notes
from firstmove.kinds.round_robin import RoundRobin
from firstmove.present import alt
from firstmove.present.charts import IS_NARROW
from firstmove.present.cuts import Extent
from firstmove.present.figures import Mean, Share
from firstmove.present.findings import (
    Finding,
    Findings,
    deep_notes,
)
from firstmove.present.tables import Sheet, sheet, sheet_of
from firstmove.study.experiment import Experiment
from firstmove.study.results import Run

PLAYERS = "Which player is strongest?"


def leads(run: Run[RoundRobin], among: int = 1) -> dict[tuple[str, str], Mean]:
    """Gives each player's mean lead a game over each other, with the seats shared equally.

    The unit is a pair of games with one number, since those two are not independent.
    """
    limits = Extent.of(run).duel_leads
    found = {}
    for (player, opponent), duels in run.table("duels").group_by("player", "opponent"):
        histogram = duels["lead", "duels"].rows()
        mirrored = [(-lead, count) for lead, count in histogram]
        found[player, opponent] = Mean.of_leads(histogram, limits, among).scaled(1 / 2)
        found[opponent, player] = Mean.of_leads(mirrored, limits, among).scaled(1 / 2)
    return found


def ranking(run: Run[RoundRobin]) -> list[str]:
    """Ranks the players by the sum of their leads. A ladder keeps its order, from the top."""
    totals = dict.fromkeys(map(str, run.parameters.line_up), 0.0)
    if run.parameters.pairings == "ladder":
        return list(reversed(totals))
    for (player, _), lead in sorted(leads(run).items()):
        totals[player] += lead.value
    return sorted(totals, key=lambda player: -totals[player])


def lead_grid(run: Run[RoundRobin]) -> pl.DataFrame:
    """Gives the columns player, opponent, lead and figure, in the order of the ranking."""
    found = leads(run)
    pairs = itertools.permutations(ranking(run), 2)
    rows = [(*pair, found[pair].value, str(found[pair])) for pair in pairs if pair in found]
    return pl.DataFrame(rows, ["player", "opponent", "lead", "figure"], orient="row")


def lead_table(run: Run[RoundRobin]) -> Sheet | None:
    found = leads(run)
    players = ranking(run)
    rows = ((player, *(found.get((player, other)) for other in players)) for player in players)
    return sheet(rows, "Player", *(f"v {other}" for other in players))


def seat_table(run: Run[RoundRobin]) -> Sheet | None:
    """Gives a row for each pairing, in each order of its seats."""
    limits = Extent.of(run).leads
    lead = pl.col("margin") + run.parameters.komi
    rows = []
    for first, second in itertools.product(ranking(run), repeat=2):
        margins = run.table("margins").filter(first_player=first, second_player=second)
        if margins.is_empty():
            continue
        shares = (
            Share(sum(margins.filter(outcome)["games"]), run.parameters.games)
            for outcome in (lead > 0, lead == 0, lead < 0)
        )
        mean_lead = Mean.of_leads(margins["margin", "games"].rows(), limits)
        wins = dict(zip(("First wins", "Draw", "Second wins"), shares, strict=True))
        figures = {LEAD: mean_lead, **wins} if is_hidden(run) else {**wins, LEAD: mean_lead}
        rows.append({"First": first, "Second": second, **figures})
    return sheet_of(rows)


def tournament_sentence(run: Run[RoundRobin]) -> str:
    if run.parameters.is_solitaire:
        return solitaire.ranking_sentence(run)
    is_ladder = run.parameters.pairings == "ladder"
    sentence = _ladder_sentence(run) if is_ladder else f"{_strongest(run)} {_leads_of_best(run)}"
    return f"{sentence} {cut_short(run)}".strip()


def _ladder_sentence(run: Run[RoundRobin]) -> str:
    found = leads(run)
    steps = list(itertools.pairwise(ranking(run)))
    clear = sum(found[step].interval[0] > 0 for step in steps)
    gains = "; ".join(
        f"{upper} over {lower}, {found[upper, lower]}" for upper, lower in reversed(steps)
    )
    return (
        f"Steps up the ladder that clearly gain: {clear} of {len(steps)}. In points a game, over "
        f"{counted(run.parameters.games, 'games')} in each seat: {gains}."
    )


def _leads_of_best(run: Run[RoundRobin]) -> str:
    """Says how the top player stands against the next and against the last."""
    found = leads(run)
    best, *others = ranking(run)
    gaps = []
    for other in dict.fromkeys((others[0], others[-1])):
        if found[best, other].value >= 0:
            gaps.append(f"leads {other} by {found[best, other]}")
        else:
            gaps.append(f"trails {other} by {found[other, best]}")
    games = counted(run.parameters.games, "games")
    return f"In points a game, over {games} in each seat, {best} {' and '.join(gaps)}."


def _strongest(run: Run[RoundRobin]) -> str:
    """Says whether one player is clearly the strongest.

    Any player might have come out on top, so the intervals of all the pairs must hold at once.
    """
    everyone = ranking(run)
    best, *others = everyone
    found = leads(run, among=math.comb(len(everyone), 2))
    rivals = [other for other in others if found[best, other].interval[0] <= 0]
    if not rivals:
        return f"Of {len(everyone)} players, {best} gains most, and clearly leads every other."
    return (
        f"Of {len(everyone)} players, none clearly leads every other: {best} gained most in these "
        f"games, but is not clearly ahead of {' or '.join(rivals)}."
    )


def lead_grid_chart(table: pl.DataFrame) -> "alt.LayerChart":
    """Draws the table of `lead_grid` as a square for each pair of players."""
    players = table["player"].unique(maintain_order=True).to_list()
    reach = max(0.1, *table["lead"])
    two_lines = "split(replace(datum.label, ' (', '|('), '|')"
    x = alt.X("opponent:N", title="Lead against, in points a game", sort=players).axis(
        orient="bottom",
        labelAngle=alt.ExprRef(f"{IS_NARROW} ? 270 : 0"),
        labelAlign=alt.ExprRef(f"{IS_NARROW} ? 'right' : 'center'"),
        labelFlush=False,
        labelExpr=two_lines,
    )
    base = alt.Chart(table).encode(
        x=x,
        y=alt.Y("player:N", title=None, sort=players).axis(labelExpr=two_lines, labelFlush=False),
        tooltip=[alt.Tooltip("figure:N", title="Lead a game")],
    )
    # Half of the scale, so that black text shows on every shade.
    scale = alt.Scale(scheme="purplegreen", domain=[-1.8 * reach, 1.8 * reach])
    layers = [
        base.mark_rect().encode(color=alt.Color("lead:Q", scale=scale, legend=None)),
        base.mark_text(color="black").encode(text=alt.Text("lead:Q", format="+.2f")),
    ]
    return alt.LayerChart(layer=layers, height=alt.Step(40))


def players(run: Run[RoundRobin]) -> Finding:
    if run.parameters.is_solitaire:
        return solitaire.ranking(run)._replace(question=PLAYERS)
    note = (
        "The row's mean lead over the column, in points a game, with its 95% interval. Each game "
        "is played from both seats, so the seat's edge cancels. With no scores, a win is a point."
    )
    hidden_notes = run_notes(run)
    if not run.optional("solved_play").is_empty():
        hidden_notes.append(
            "The solved strategy guards against any opponent, and does not seek out a weak one's "
            "faults. So another player may gain more than perfect from a third."
        )
    return Finding(
        PLAYERS,
        [tournament_sentence(run)],
        [lead_grid_chart(lead_grid(run))],
        lead_table(run),
        [note, *hidden_notes, *Extent.of(run).cut_notes(run.title), *deep_notes([run])],
    )


def pairings(run: Run[RoundRobin]) -> Finding:
    if run.parameters.is_solitaire:
        return solitaire.gaps(run)
    notes = [*Extent.of(run).cut_notes(run.title), *engine_notes(run)]
    return Finding("Who wins, seat by seat?", sheet=seat_table(run), notes=notes)


class TournamentFindings(Findings[RoundRobin]):
    kind: ClassVar[type[Experiment]] = RoundRobin

    def of(self, run: Run[RoundRobin]) -> list[Finding | None]:
        games = sample_games(run) if run.parameters.is_solitaire else None
        return [players(run), pairings(run), games]

    def key_figures(self, run: Run[RoundRobin]) -> dict[str, Any]:
        if run.parameters.is_solitaire:
            return solitaire.key_figures(run)
        found = leads(run)
        best, *others = ranking(run)
        pairs = [(best, other) for other in others]
        if run.parameters.pairings == "ladder":
            pairs = list(itertools.pairwise([best, *others]))
        return {f"Lead of {one} over {other}": found[one, other] for one, other in pairs}
