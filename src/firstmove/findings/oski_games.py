"""One game or position of OSKI, in words and tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from firstmove.findings.base import Sheet, text_table
from firstmove.findings.markup import table_markup
from firstmove.games.outcomes import SEATS
from firstmove.oski.hexagon import Choice
from firstmove.oski.transcript import Transcript, horizon, result_phrase

if TYPE_CHECKING:  # these import Numba, which a stored game does without
    from firstmove.oski.review import Advice
    from firstmove.play.oski_advice import Ranking

Comments = Sequence["tuple[Advice, int | None] | None"]


def standing(game: Transcript, *, is_over: bool) -> str:
    if is_over:
        return f"The game ends at {game.score_text()}: {result_phrase(game.lead)}."
    return f"The score is {game.score_text()}, and {SEATS[game.seat_to_move]} is to play."


def your_standing(game: Transcript, seat: int) -> str:
    if not game.is_ended:
        return f"It is your turn, at {game.score_text()}."
    lead = -game.lead if seat else game.lead
    return standing(game, is_over=True) + (" Well played!" if lead > 0 else "")


def step_sentence(game: Transcript, plies: int) -> str:
    seat, play, _, _, (first, second) = game.steps[plies]
    if seat is None:
        return f"The opener is {game.opener}."
    did = f"puts {play.placing} for {play.word}, and {len(play.word)} points" if play else "passes"
    return f"At ply {plies}, {SEATS[seat]} {did}: {first}–{second}."


def costs_sentence(comments: Comments) -> str:
    first, second = (sum(it[1] or 0 for it in comments[seat::2] if it) for seat in (0, 1))
    unknown = sum(it[1] is None for it in comments if it)
    rest = f" Plays left open for want of nodes: {unknown}." if unknown else ""
    return f"Against the best plays found, first gave up {first} points and second {second}.{rest}"


def plies_sheet(game: Transcript, marked: int, comments: Comments = ()) -> Sheet | None:
    """A row for each ply."""
    headings = ["Ply", "Side", "Word", "Letter", "Score"]
    rows = []
    for ply, (seat, play, _, _, scores) in enumerate(game.steps[1:], 1):
        made = (play.word, play.placing) if play else ("pass", "")
        rows.append([ply, SEATS[seat or 0], *made, "{}–{}".format(*scores)])
    if comments:
        headings += ["Cost, in points", "Best play", "Known"]
        for row, play, comment in zip(rows, game.plays, comments, strict=True):
            if not comment:
                row += [""] * 3
                continue
            advice, cost = comment
            best = "as played" if advice.best == play else str(advice.best)
            row += ["open" if cost is None else cost, best, advice.how_known]
    table = text_table(rows, *headings)
    return Sheet(table, table_markup(table, marked - 1)) if rows else None


def ranking_sentence(ranking: "Ranking") -> str:
    if not (advice := ranking.advice):
        return "There is no legal play."
    reach = horizon(advice.plies, is_exact=advice.is_exact)
    return (
        f"Of {len(ranking.plays):,} legal plays, none is better than {advice.best}. With best "
        f"play, the mover's points less the other side's are {advice.gain:+} {reach}."
    )


def ranking_sheet(ranking: "Ranking", marked: Choice) -> Sheet:
    rows = (
        (play.word, play.placing, len(play.word), "open" if gain is None else f"{gain:+}")
        for play, gain in ranking.plays
    )
    table = text_table(rows, "Word", "Letter", "Points", "Gain with best play, in points")
    return Sheet(table, table_markup(table, [play for play, _ in ranking.plays].index(marked)))
