"""Tells one setting of a game: its edge at each level, and its skill, openings and remedies."""

from collections.abc import Mapping
from fractions import Fraction

from firstmove.findings.answer import Answer, listing
from firstmove.findings.balance.report import PERFECT, BalanceReport, PieOpening
from firstmove.findings.edge import Edge
from firstmove.findings.hidden.playing import KOMI_NOTE, LEAD, wins_mislead
from firstmove.findings.komi import fair_komi
from firstmove.games.outcomes import ALL_OUTCOME_EVENTS, FIRST, SEATS
from firstmove.present.charts import OUTCOME_COLOURS, intervals
from firstmove.present.figures import Mean
from firstmove.present.findings import Finding, odds_chart
from firstmove.present.tables import sheet_of

ENDS = 5  # of the openings, so many of the best and of the worst are shown
EDGE_NOTE = (
    "An edge is first's wins less the last seat's, in every 100 games. An estimate has its 95% "
    "interval with it."
)
LEAD_NOTE = "A lead is first's score less the last seat's."
_HEADINGS = ALL_OUTCOME_EVENTS | {
    "edge": "First's edge",
    "plies": "Mean plies",
    "branching": "Moves to choose from",
    "margin": LEAD,
}


def report_findings(report: BalanceReport) -> list[Finding | None]:
    """Gives a finding for each question, or None where the question does not arise in the game."""
    findings = [_levels(report), _skill(report), _openings(report), _komi(report), _pie(report)]
    return [*findings, _left_out(report)] if report.rules.has_views else findings


def figure_phrase(report: BalanceReport, where: str = "") -> str:
    """Gives the figure that fairness goes by, as in "first's edge is +3.0 (exact)"."""
    name = "first's mean lead" if report.is_for_points else "first's edge"
    unit = " points" if report.is_for_points else ""
    return f"{name}{where} is {report.unfairness()}{unit}"


def edge_sentence(report: BalanceReport, *, in_brief: bool = False) -> str:
    """Says first's edge at the strongest level, and who wins with best play.

    In brief, it leaves out how far a search went that settled nothing.
    """
    player = report.strongest
    sentences = [f"With {player} in every seat, {figure_phrase(report, f' in {report.rules}')}."]
    low, high = report.unfairness().interval
    if low <= 0 <= high and low < high:
        sentences.append("These games don't show that either side has one.")
    if report.is_for_points and report.rules.seats == 2:
        sentences += wins_mislead(report.lead(player), report.edge(player))
    if cut := report.extent.cut_games(player):
        sentences.append(f"That counts {cut:,} cut short by draw_after as drawn.")
    answer = report.best_play
    if answer and answer.value.is_open and in_brief:
        sentences.append("Best play is open.")
    elif answer:
        verdict = "best play is open" if answer.value.is_open else answer.verdict
        how_known = answer.how_known.removeprefix("open: ")
        sentences.append(f"{verdict[0].upper()}{verdict[1:]} ({how_known}).")
    return " ".join(sentences)


def _levels(report: BalanceReport) -> Finding:
    rows = []
    for player in report.players:
        figures = {_HEADINGS[key]: figure for key, figure in report.level_figures(player).items()}
        points: dict[str, object] = {LEAD: report.lead(player)} if report.is_for_points else {}
        for seat, score in report.mean_scores(player).items():
            points[f"{seat.title()}'s mean score"] = score
        rows.append({"All play": player, **points, **figures})
    charts = odds_chart((player, report.odds(player)) for player in report.players)
    notes = [EDGE_NOTE, *report.extent.cut_notes(report.rules), *report.engine_notes]
    if report.rounds < report.games:
        notes.append(
            f"Each level played {report.games:,} games. Each step in skill had {report.rounds:,} "
            f"rounds, and the openings shared {report.rounds:,} games."
        )
    if report.rules.has_views:
        notes = [LEAD_NOTE, *report.players_notes, *notes]
    if report.is_for_points:
        leads = ((player, report.lead(player)) for player in report.players)
        charts = [intervals(leads, f"{LEAD}, in points", OUTCOME_COLOURS["first"]), *charts]
    if report.best_play:
        notes += report.best_play.assumptions
    return Finding("How fair is it?", [edge_sentence(report)], charts, sheet_of(rows), notes)


def _skill(report: BalanceReport) -> Finding | None:
    steps = report.skill_steps()
    if not steps:
        return None
    if report.is_for_points:
        clear = sum(step.lead.interval[0] > 0 for step in steps if step.lead)
        gain = "gains points" if clear == 1 else "gain points"
    else:
        clear = sum(step.edge.interval[0] > 0 for step in steps)
        gain = "wins more" if clear == 1 else "win more"
    answer = f"Of {len(steps)} steps up in skill, {clear} clearly {gain}."
    table = sheet_of(
        {
            "Player": step.player,
            "Against": step.opponent,
            "Its mean lead over a rival": step.lead,
            "Its wins less a rival's, in 100 games": step.edge,
        }
        for step in steps
    )
    note = (
        "Each game is played with the stronger player in every seat in turn, so the seats' "
        "edge cancels."
    )
    return Finding("How much does skill matter?", [answer], sheet=table, notes=[note])


def _openings(report: BalanceReport) -> Finding | None:
    edges = _opening_figures(report)
    if len(edges) == 1:
        return None
    moves = list(edges)  # the best for the side that opens comes first
    if report.rules.seat_to_move != FIRST:
        moves.reverse()
    answers = [_sampled_openings_sentence(report, best=moves[0], worst=moves[-1])]
    solved = report.best_play if report.perfect_edges else None
    if solved:
        answers.append(_perfect_openings_sentence(report, solved))
    shown = moves if len(moves) <= 2 * ENDS else moves[:ENDS] + moves[-ENDS:]
    heading = LEAD if report.is_for_points else "First's edge"
    table = sheet_of(
        {
            "Opening": move,
            f"{heading}, {report.strongest}": edges[move],
            "With best play": solved.opening_cell(move) if solved else None,
        }
        for move in shown
    )
    note = (
        f"These intervals are widened for the {len(moves)} openings played, so that all hold "
        "at once."
    )
    notes = [note]
    if report.rules.has_views and not report.rules.opens_by_chance:
        notes.append(
            "Each opening was drawn at random, and the other side did not adapt to it. One that "
            "is made every time may do far worse."
        )
    return Finding("Which openings are best, and worst?", answers, sheet=table, notes=notes)


def _opening_figures(report: BalanceReport) -> Mapping[str, Edge | Mean]:
    return report.opening_leads if report.is_for_points else report.opening_edges


def _sampled_openings_sentence(report: BalanceReport, best: str, worst: str) -> str:
    edges = _opening_figures(report)
    figure = "mean lead" if report.is_for_points else "edge"
    side = "first" if report.rules.opens_by_chance else SEATS[report.rules.seat_to_move]
    sentence = (
        f"With {report.strongest}, {side} did best after {best} and worst after {worst}: "
        f"first's {figure} was {edges[best]} and {edges[worst]}."
    )
    ends = [edge.interval for edge in edges.values()]
    all_overlap = max(low for low, _ in ends) <= min(high for _, high in ends)
    if all_overlap:
        sentence += " That may be luck: these games don't show that any two openings differ."
    return sentence


def _perfect_openings_sentence(report: BalanceReport, solved: Answer) -> str:
    """Ranks the openings for the side that makes them: by its edge, and then by its lead."""
    seat = report.rules.seat_to_move
    worths = {
        move: (edge if seat == FIRST else -edge, solved.worth_to(seat, move))
        for move, edge in report.perfect_edges.items()
    }
    best, worst = max(worths.values()), min(worths.values())
    if best == worst:
        return "With best play, all are alike."

    def moves_worth(worth: tuple[Fraction, Fraction]) -> str:
        return listing([move for move in worths if worths[move] == worth])

    return f"With best play, the best: {moves_worth(best)}. The worst: {moves_worth(worst)}."


def _komi(report: BalanceReport) -> Finding | None:
    if not report.komi_levels:
        return None
    finding = fair_komi(report.komi_levels, drawn=report.komi_levels)
    answers = list(finding.answers)
    if exact := report.perfect_komi():
        answers.append(f"With best play, a komi of exactly {exact} makes it a draw.")
    note = "Komi is added to first's score. These players do not allow for it."
    notes = [note, KOMI_NOTE] if report.rules.has_views else [note]
    return finding._replace(answers=answers, notes=[*notes, *finding.notes])


def _left_out(report: BalanceReport) -> Finding:
    """Says what a game with a view was not asked, and why."""
    answers = [f"There is no level of {name}: {why}" for name, why in report.left_out().items()]
    answers.append(
        "Players such as win-or-block and look-ahead would need to see everything. The pie rule "
        "and best play after each opening are left out too, since an opening may be unseen."
    )
    return Finding("What is left out, since the game has a view?", answers)


def _pie(report: BalanceReport) -> Finding | None:
    answers = [_pie_sentence(opening) for opening in report.pie_openings()]
    if not answers:
        return None
    note = "Under the pie rule, the other side may take the opening over and swap sides."
    return Finding("What would the pie rule do?", answers, notes=[note])


def _pie_sentence(opening: PieOpening) -> str:
    player, move, edge = opening
    if player == PERFECT:
        return f"With {player}, the opener picks {move}, and first's edge is {edge}."
    return (
        f"With {player}, first's edge is {edge}. In these games, {move} was the most even opening."
    )
