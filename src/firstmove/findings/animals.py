"""Harary's animals."""

from html import escape

import polars as pl

from firstmove.charts.style import OPEN_COLOUR, OUTCOME_COLOURS
from firstmove.charts.tallies import stacked_counts
from firstmove.claims.animal_table import differences_sentence, winners_table
from firstmove.findings.base import Finding, Sheet, deep_notes, sheet, text_table
from firstmove.findings.markup import html_table, paragraph
from firstmove.findings.pictures import drawing, figure, gallery
from firstmove.games.animals import AnimalRules
from firstmove.games.base import Rules
from firstmove.games.grid import shape_name
from firstmove.games.polyominoes import name_of
from firstmove.kinds.animals import Animals
from firstmove.solvers.values import OPEN
from firstmove.solvers.verdicts import LOSER, WINNER
from firstmove.tables import animals
from firstmove.tables.animals import Menagerie
from firstmove.tables.arms import Run
from firstmove.tables.tilings import shape_picture, tiling_picture

QUESTION = "Which animals can first force?"
BOARDS = "On what board, and how soon?"
SHOWN_OPEN = 6
MOST_DRAWN = 400  # of one size
_COLOURS = {WINNER: OUTCOME_COLOURS["first"], OPEN: OPEN_COLOUR, LOSER: OUTCOME_COLOURS["second"]}


def _drawn(found: Menagerie, shape: str) -> str:
    row = found.animals[shape]
    return drawing(shape_picture(shape, row["status"], row["inside"]))


def _size(cells: int) -> str:
    return f"{cells} {'cell' if cells == 1 else 'cells'}"


def target(rules: Rules) -> str:
    """The shape to make, if the game has one."""
    if not isinstance(rules, AnimalRules):
        return ""
    drawn = drawing(shape_picture(rules.shape, WINNER), "large")
    return gallery([figure(drawn, f"{name_of(rules.shape)}, which may lie any way")])


def winners(run: Run[Animals]) -> Finding:
    found = Menagerie.of(run)
    rows = winners_table(found)
    names = [found.animals[row.shape]["name"] for row in rows]
    headings = ["Animal", *(f"{it}\nb, m" for it in ("Published", *animals.RULES.values()))]
    body = [
        f"<tr><th>{escape(name)}{_drawn(found, row.shape)}</th><td>{row.published}</td>"
        f'<td class="{"differs" * row.differs}">{row.race}</td><td>{row.blocks}</td></tr>'
        for name, row in zip(names, rows, strict=True)
    ]
    texts = ((name, *row[1:4]) for name, row in zip(names, rows, strict=True))
    table = text_table(texts, *(heading.replace("\n", ": ") for heading in headings))
    parts = [(_size(row["cells"]), row["status"]) for row in found.animals.values()]
    tally = pl.DataFrame(parts, ["group", "part"], orient="row")
    tally = tally.group_by("group", "part", maintain_order=True).len("count")
    note = (
        "b is the side of the smallest square on which first wins, and m the fewest moves of its "
        f"own that it needs there. A range is as much as is proved. {animals.HOW_KNOWN}"
    )
    rule = "In Harary's game, first tries to mark a copy of one shape, or animal, lying any way."
    return Finding(
        QUESTION,
        [f"{rule} {found.summary()}", *[differences_sentence(rows)] * bool(rows)],
        [stacked_counts(tally, _COLOURS, "Share of the shapes", as_shares=True)],
        Sheet(table, html_table("animals", headings, body)) if rows else None,
        [*[note] * bool(rows), *deep_notes([run])],
    )


def boards(found: Menagerie, shape: str) -> Finding:
    table = sheet(found.boards_table(shape))
    return Finding(BOARDS, [found.sentence(shape)], sheet=table)


def open_animals(found: Menagerie) -> list[Finding]:
    return [
        Finding(
            f"What about {found.animals[shape]['name']}?",
            [found.sentence(shape), *[animals.SNAKY_ELSEWHERE] * (shape == animals.SNAKY)],
            drawing=gallery([figure(_drawn(found, shape))]),
        )
        for shape in found.shapes(OPEN)[:SHOWN_OPEN]
    ]


def pairings(found: Menagerie) -> Finding | None:
    figures = []
    for shape in found.minimal_losers():
        if pairing := found.pairing(shape):
            tiling = drawing(tiling_picture(pairing), "tiling")
            name, period = found.animals[shape]["name"], shape_name(pairing["period"])
            caption = f"Period {period}" if name == shape else f"{name}, period {period}"
            figures.append(figure(_drawn(found, shape) + tiling, caption))
    answer = (
        "Second answers each move in the other half of its domino. Wherever the animal lies, it "
        "covers a whole domino, so first never completes it, on any board."
    )
    question = "How does second stop the losers?"
    return Finding(question, [answer], drawing=gallery(figures, "tilings")) if figures else None


def every_animal(found: Menagerie) -> Finding:
    drawn = ""
    for cells in sorted({row["cells"] for row in found.animals.values()}):
        shapes = found.shapes(cells=cells)
        cut = f". These are the first {MOST_DRAWN}" * (len(shapes) > MOST_DRAWN)
        drawn += paragraph(f"{_size(cells)}: {found.tally(cells)}{cut}", "size")
        names = {shape: found.animals[shape]["name"] for shape in shapes[:MOST_DRAWN]}
        drawn += gallery(
            figure(_drawn(found, shape), name if name != shape else "", found.sentence(shape))
            for shape, name in names.items()
        )
    note = (
        "Winners are blue, and open ones pink. In a loser, the orange cells are a shape that a "
        "pairing stops. Point at one to read its status."
    )
    return Finding("What is each animal?", notes=[note], drawing=drawn)
