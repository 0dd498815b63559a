"""Tic-tac-toe and its kin, played at random or by players of some skill."""

from collections.abc import Sequence

from firstmove.charts.outcomes import edge_chart, ending_chart, outcome_bars
from firstmove.findings.base import Finding, Sheet, sheet, text_table
from firstmove.findings.markup import small_boards, table_markup
from firstmove.games.outcomes import MARKS
from firstmove.kinds.cats_game import CatsGame
from firstmove.kinds.count import Count
from firstmove.kinds.match import Match
from firstmove.solvers.cats_game import checked_cats_game, count_cats_games
from firstmove.tables import counts, matches
from firstmove.tables.arms import Run
from firstmove.tables.headlines import (
    AT_RANDOM,
    CATS_GAME,
    SKILL,
    cats_game_sentence,
    count_sentence,
    match_sentence,
)

SEATS = "What is each seat worth, with three or more players?"
SHOWN_CLASSES = 6
_EDGE = (
    "First's edge is its wins less the last seat's, in every 100 games. An estimate has its 95% "
    "interval with it. The charts use exact chances where they are known."
)


def at_random(run: Run[Count]) -> Finding:
    totals = "; ".join(f"{name}: {count:,}" for name, count in counts.totals(run).items())
    note = (
        "Every figure here is exact. Games differ in length, so they are not equally likely. "
        "Squares count from 1, in reading order."
    )
    return Finding(
        AT_RANDOM,
        [count_sentence(run), f"{totals.capitalize()}."],
        [ending_chart(counts.endings(run))],
        sheet(counts.by_opening(run)),
        [note],
    )


def drawn_boards(run: Run[Count]) -> Finding | None:
    if not (classes := counts.drawn_classes(run)):
        return None
    more = f"These are the first {SHOWN_CLASSES} classes. The stored table has them all."
    return Finding(
        "Which boards are drawn?",
        [f"Drawn boards: {sum(map(len, classes)):,}. Up to symmetry: {len(classes):,}."],
        notes=[more] * (len(classes) > SHOWN_CLASSES),
        drawing="".join(
            small_boards(boards[:16], run.parameters.game.columns)
            for boards in classes[:SHOWN_CLASSES]
        ),
    )


def _matches(found: Sequence[Run[Match]], heading: str, names: list[str]) -> Finding:
    bars = outcome_bars(matches.outcome_shares(found, names))
    notes = [_EDGE, *matches.limit_notes(run.parameters.game for run in found)]
    return Finding("", (), [bars], sheet(matches.matches_table(found, heading, names)), notes)


def one_match(run: Run[Match]) -> Finding:
    finding = _matches([run], "Players", [matches.players_name(run.parameters)])
    return finding._replace(question="Who wins this match?", answers=[match_sentence(run)])


def skill(found: Sequence[Run[Match]]) -> Finding:
    finding = _matches(found, "Players", [matches.players_name(run.parameters) for run in found])
    note = "One name plays both sides. The number after mcts is its playouts for each move."
    return Finding(
        SKILL,
        [matches.skill_sentence(found)],
        [edge_chart(matches.edges(found)), *finding.charts],
        finding.sheet,
        [note, *finding.notes],
    )


def seats(found: Sequence[Run[Match]]) -> Finding:
    finding = _matches(found, "Game", [matches.game_name(run.parameters.game) for run in found])
    return finding._replace(question=SEATS, answers=[matches.seats_sentence(found)])


def one_cats_game(turn: int, square: int) -> Finding:
    turns = checked_cats_game(turn, square)
    answer = (
        f"Yes. Exactly {count_cats_games(turn, square):,} drawn games of tic-tac-toe have "
        f"{MARKS[(turn - 1) % 2]} take square {square} on turn {turn}. This is one of them."
    )
    rows = ((each, MARKS[(each - 1) % 2], turns.index(each) + 1) for each in sorted(turns))
    table = text_table(rows, "Turn", "Mark", "Square")
    return Finding(CATS_GAME, [answer], sheet=Sheet(table, table_markup(table, turn - 1)))


def cats_games(run: Run[CatsGame]) -> Finding:
    by_turn = run.table("cats_games").sort("turn", "square").group_by("turn", maintain_order=True)
    rows = ((turn, *(f"{n:,}" for n in own["count"])) for (turn,), own in by_turn)
    table = text_table(rows, "Turn", *(f"Square {square}" for square in range(1, 10)))
    return Finding(CATS_GAME, [cats_game_sentence(run)], (), sheet(table))
