"""Where to open: each first move's worth with best play and at random, as maps and a table."""

from collections.abc import Iterable, Mapping

from firstmove.basics.text import counted
from firstmove.findings.answer import Answer, listing
from firstmove.games.base import Rules
from firstmove.games.outcomes import SEATS
from firstmove.known.answer import Opening
from firstmove.present.charts import Chart
from firstmove.present.figures import Exact, Share
from firstmove.present.findings import Finding
from firstmove.present.heat_maps import (
    are_all_drawn,
    share_cells,
    share_map,
    value_cells,
    value_map,
)
from firstmove.present.tables import Cell, Sheet, sheet
from firstmove.solvers.values import Value

OPENINGS = "Where should you open?"
MAP_KEY = "A number on a win is its length in plies, = is a draw, and ? is open."
MAPS_LEAVE_OUT = "The maps leave out moves that touch several cells, which may be the best ones."


def openings(
    rules: Rules,
    answer: Answer | None,
    odds: Mapping[str, Exact | Share],
    reply_to: str | None = None,
) -> Finding:
    """All that is known of a game's openings. `odds` are each one's under random play."""
    values = answer.opening_values() if answer else {}
    if all(value.is_open for value in values.values()):
        values = {}
    charts = _maps(rules, values, odds)
    if answer and reply_to and rules.has_board:
        cells = value_cells(rules, answer.reply_values(reply_to), reply_to)
        charts.append(value_map(cells).properties(title=f"Each reply to {reply_to}"))
    notes = []
    if charts and values and rules.seats == 2:
        notes.append(MAP_KEY)
    if charts and not are_all_drawn(rules, [*values, *odds]):
        notes.append(MAPS_LEAVE_OUT)
    notes += limit_notes([rules])
    if not answer:
        return Finding(OPENINGS, [], charts, notes=notes)
    said = f"{rules}: {answer.verdict} ({answer.how_known}). {answer.line_sentence}"
    table = openings_table(answer) if values else answer.figures_sheet
    return Finding(OPENINGS, [said], charts, table, [*notes, *answer.assumptions])


def _maps(
    rules: Rules, values: Mapping[str, Value], odds: Mapping[str, Exact | Share]
) -> list[Chart]:
    """The board with each opening's value, and with its odds at random, as far as each is known."""
    charts: list[Chart] = []
    if values and rules.has_board and rules.seats == 2:
        charts.append(value_map(value_cells(rules, values)).properties(title="With best play"))
    shares = share_cells(rules, odds)
    if not shares.is_empty():
        basis = "exact" if isinstance(next(iter(odds.values())), Exact) else "estimated"
        title = f"At random: % won by {SEATS[rules.seat_to_move]} ({basis})"
        charts.append(share_map(shares).properties(title=title))
    return charts


def openings_table(answer: Answer) -> Sheet | None:
    """The best opening comes first. Those with nothing to tell them apart share a row."""
    seat = answer.rules.seat_to_move

    def merit(opening: Opening) -> tuple[object, ...]:
        return *opening.worth.rank_for(seat), opening.against_random or 0

    headings: list[str] = []
    moves_by_row: dict[tuple[Cell, ...], list[str]] = {}
    for opening in sorted(answer.known.openings, key=merit, reverse=True):
        cells = _cells_of(answer, opening)
        headings = list(cells)
        moves_by_row.setdefault(tuple(cells.values()), []).append(opening.name)
    rows = ((listing(moves), *cells) for cells, moves in moves_by_row.items())
    return sheet(rows, "If chance gives" if answer.rules.opens_by_chance else "Move", *headings)


def _cells_of(answer: Answer, opening: Opening) -> dict[str, Cell]:
    """One opening's cells, by their headings."""
    cells = answer.figures_of(opening.worth)
    if answer.has_replies:
        saving = answer.saving_replies(opening.name)
        is_any = len(saving) == len(opening.replies) > 1
        cells["Best replies"] = Cell("any" if is_any else listing(saving) or "none")
    if opening.against_random is not None:
        heading = "Best chance to beat a random player"
        if answer.rules.ply_limit:
            heading += f" within {counted(answer.rules.ply_limit, 'plies')}"
        cells[heading] = Cell(Exact(opening.against_random), form="line")
    return cells


def limit_notes(games: Iterable[Rules]) -> list[str]:
    """For each endless game, a note that its chances are those of a game that is cut short."""
    limits = dict.fromkeys((game.variant, game.ply_limit) for game in games if game.ply_limit)
    return [
        f"Play in {name} could go on for ever. Its chances, exact ones too, count a game that "
        f"reaches draw_after ({counted(plies, 'plies')}) as a draw."
        for name, plies in limits
    ]
