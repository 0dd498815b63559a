"""Harary's animals, told: the winners beside his table, the pairings, and every shape."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Self

import polars as pl
from markupsafe import Markup

from firstmove.animals.experiment import BLOCKS, LOSER, RACE, WINNER, Animals, pairing_name
from firstmove.animals.pairings import LONGEST_PERIOD, mates
from firstmove.animals.rules import (
    NAMED,
    copy_inside,
    extent,
    name_of,
    read_shape,
    squares_of,
)
from firstmove.games.grid import shape_name
from firstmove.present.charts import OPEN_COLOUR, OUTCOME_COLOURS, stacked_counts
from firstmove.present.claims import claims
from firstmove.present.findings import Finding, Findings, Link, deep_notes
from firstmove.present.markup import Block, Exhibit, gallery, parts, picture
from firstmove.present.tables import Cell, Sheet, sheet
from firstmove.solvers.certificates import moves_phrase, read_certificate
from firstmove.solvers.checker import Json
from firstmove.solvers.values import NO_WIN, OPEN, WIN
from firstmove.study.results import Result, Run, runs

RULES = {RACE: "Both may complete it", BLOCKS: "Second only blocks"}
HOW_KNOWN = (
    "Each win has a checked certificate, and so has each board with none, unless its search took "
    "millions of nodes. That there is no quicker win rests on exhaustive search alone."
)
SNAKY = read_shape("snaky")
SNAKY_ELSEWHERE = (
    "Elsewhere: Halupczok and Schlage-Puchta (2007) show that it loses on 8×8, and no pairing of "
    "the plane stops it. Unreviewed work of 2026 reports a win on 15×15 if second only blocks "
    "(gotrevor/snaky-15x15; OEIS A380597). We have not checked that."
)


class Span(NamedTuple):
    """What is proved of a whole number."""

    low: int
    high: int | None

    @property
    def value(self) -> int | None:
        return self.low if self.low == self.high else None

    def allows(self, number: int) -> bool:
        return self.low <= number <= (self.high or number)

    def __str__(self) -> str:
        if self.high is None:
            return f"{self.low} or more"
        return str(self.value or f"{self.low}–{self.high}")


def _usual_order(row: dict[str, Any]) -> tuple[int, int]:
    """The smallest first, and of those the named ones."""
    return row["cells"], [*NAMED, row["name"]].index(row["name"])


class Shapes:
    """The tables of an `animals`."""

    def __init__(self, tables: Mapping[str, pl.DataFrame]) -> None:
        rows = sorted(tables["animals"].to_dicts(), key=_usual_order)
        self.animals = {row["shape"]: row for row in rows}
        self._certificates: dict[str, str] = dict(tables["certificates"].rows())
        self._boards: dict[tuple[str, str], dict[int, dict[str, Any]]] = {}
        for row in tables["boards"].to_dicts():
            self._boards.setdefault((row["shape"], row["rule"]), {})[row["side"]] = row

    @classmethod
    @lru_cache(maxsize=4)  # each claim about an animal asks for it
    def of(cls, run: Run[Animals]) -> Self:
        return cls(run.tables())

    def shapes(self, status: str | None = None, cells: int | None = None) -> list[str]:
        return [
            shape
            for shape, row in self.animals.items()
            if status in (None, row["status"]) and cells in (None, row["cells"])
        ]

    def minimal_losers(self) -> list[str]:
        return [shape for shape in self.shapes(LOSER) if not self.animals[shape]["inside"]]

    def pairing(self, shape: str) -> Json | None:
        """Its own, or that of the loser inside it."""
        text = self._certificates.get(pairing_name(self.animals[shape]["inside"] or shape))
        return read_certificate(text)["proof"] if text else None

    def boards(self, shape: str, rule: str) -> dict[int, dict[str, Any]]:
        return self._boards.get((shape, rule), {})

    def smallest_board(self, shape: str, rule: str) -> Span:
        """Harary's b. A board too small to hold the shape needs no search."""
        boards, low = self.boards(shape, rule), max(extent(squares_of(shape)))
        while low in boards and boards[low]["verdict"] == NO_WIN:
            low += 1
        return Span(low, min((s for s in boards if boards[s]["verdict"] == WIN), default=None))

    def moves(self, shape: str, rule: str, side: int | None) -> Span | None:
        """The fewest in which first can force it, if it is known to win on that board."""
        row = self.boards(shape, rule).get(side or 0)
        return Span(row["at_least"], row["at_most"]) if row and row["verdict"] == WIN else None

    def board_text(self, shape: str, rule: str, side: int) -> str:
        if moves := self.moves(shape, rule, side):
            return f"win in {moves}"
        row = self.boards(shape, rule).get(side)
        if row and row["verdict"] == OPEN and row["at_least"] > 1:
            return f"open; not in {row['at_least'] - 1}"
        return row["verdict"] if row else ""

    def boards_table(self, shape: str) -> Sheet | None:
        rows = [
            (f"{side}×{side}", *(self.board_text(shape, rule, side) for rule in RULES))
            for side in self.boards(shape, RACE)
        ]
        return sheet(rows, "Board", *RULES.values())

    def sentence(self, shape: str) -> str:
        name, status, inside = (self.animals[shape][key] for key in ("name", "status", "inside"))
        if status == LOSER:
            why = (
                f"it holds {name_of(inside)}, which a pairing stops"
                if inside
                else "a pairing stops it"
            )
            return f"{name} is a loser on every board: {why}."
        if status == OPEN:
            return self._open_sentence(shape)
        rule = RACE if self.smallest_board(shape, RACE).high else BLOCKS
        side = self.smallest_board(shape, rule).high
        moves = self.moves(shape, rule, side)
        assert moves and moves.high
        return (
            f"{name} is a winner{' if second only blocks' * (rule == BLOCKS)}: first makes it on "
            f"{side}×{side} {'in' if moves.value else 'within'} {moves_phrase(moves.high)}."
        )

    def _open_sentence(self, shape: str) -> str:
        said = (
            f"{name_of(shape)} is open here. No pattern of dominoes with a period of up to "
            f"{LONGEST_PERIOD}×{LONGEST_PERIOD} stops it."
        )
        if (side := self.smallest_board(shape, BLOCKS).low - 1) in self.boards(shape, BLOCKS):
            said += f" It loses on every board up to {side}×{side}, under both rules."
        return said

    def tally(self, cells: int | None = None) -> str:
        n = Counter(self.animals[shape]["status"] for shape in self.shapes(cells=cells))
        counts = [f"{n[it]:,} {it}{'s' * (n[it] != 1)}" for it in (WINNER, LOSER) if n[it]]
        return ", ".join([*counts, *[f"{n[OPEN]} open here"] * bool(n[OPEN])])

    def summary(self) -> str:
        sizes = [row["cells"] for row in self.animals.values()]
        unsettled = self.shapes(OPEN)
        names = f" ({', '.join(map(name_of, unsettled))})" if 0 < len(unsettled) <= 3 else ""
        shapes = "shape" if len(sizes) == 1 else "shapes"
        said = f"Of {len(sizes):,} {shapes} of up to {max(sizes)} cells: {self.tally()}{names}."
        if len(minimal := self.minimal_losers()) > 1:
            said += f" Each loser is or holds one of {len(minimal)} that a pairing stops."
        return said


def animal_runs(results: Sequence[Result]) -> list[Run[Animals]]:
    """The fullest first."""
    return sorted(runs(results, Animals), key=lambda run: -len(run.table("animals")))


class Row(NamedTuple):
    """Each text is b, then m."""

    shape: str
    published: str
    race: str
    blocks: str
    differs: bool  # whether what is proved of the race rules the published pair out


def _published() -> dict[str, tuple[int, int]]:
    """Each m is claimed of the b×b board."""
    rows = (claim for claim in claims() if claim.ours[0] == "fewest moves")
    return {read_shape(it.ours[1]): (int(it.ours[2]), int(it.published)) for it in rows}


def _ours(found: Shapes, shape: str, rule: str) -> str:
    side = found.smallest_board(shape, rule)
    if (moves := found.moves(shape, rule, side.high)) is None:
        return f"{side}, open"
    return f"{side}, {moves}" + ("" if side.value else f" on {side.high}×{side.high}")


def winners_table(found: Shapes) -> list[Row]:
    rows, published = [], _published()
    for shape in found.shapes(WINNER):
        text, differs = "", False
        if shape in published:
            b, m = published[shape]
            moves = found.moves(shape, RACE, b)
            fits = found.smallest_board(shape, RACE).allows(b) and (not moves or moves.allows(m))
            text, differs = f"{b}, {m}", not fits
        race, blocks = (_ours(found, shape, rule) for rule in (RACE, BLOCKS))
        rows.append(Row(shape, text, race, blocks, differs))
    return rows


def differences_sentence(rows: Sequence[Row]) -> str:
    if not (listed := [row for row in rows if row.published]):
        return "None of these is in the published table."
    wrong = [name_of(row.shape) for row in listed if row.differs]
    said = (
        f"Of {len(listed)} rows of Harary's table of b and m, {len(listed) - len(wrong)} fit ours."
    )
    return f"{said} We prove otherwise for those in bold: {', '.join(wrong)}." if wrong else said


SHOWN_SIDE = 8


def shape_picture(shape: str, style: str, inside: str | None = None) -> list[Block]:
    """With a shape `inside`, the cells outside one copy of it are faint."""
    squares = squares_of(shape)
    strong = (inside and copy_inside(shape, inside)) or squares
    return [Block(style if square in strong else "faint", *square) for square in squares]


def tiling_picture(pairing: Json, side: int = SHOWN_SIDE) -> list[Block]:
    """Dominoes that cross the edge are cut there."""
    blocks = set()
    for cell, mate in mates(pairing, side).items():
        shown = [
            square for square in sorted((cell, mate)) if 0 <= min(square) <= max(square) < side
        ]
        (top, left), (bottom, right) = shown[0], shown[-1]
        style = "across" if cell[0] == mate[0] else "down"
        blocks.add(Block(style, top, left, bottom - top + 1, right - left + 1))
    return sorted(blocks)


def tiling_text(pairing: Json, side: int = SHOWN_SIDE) -> str:
    halves = {(0, 1): " ╺━", (0, -1): "━╸ ", (1, 0): " ╻ ", (-1, 0): " ╹ "}
    texts = {(r, c): halves[y - r, x - c] for (r, c), (y, x) in mates(pairing, side).items()}
    lines = ("".join(texts.get((r, c), " · ") for c in range(side)) for r in range(side))
    return "\n".join(f" {line}".rstrip() for line in lines)


QUESTION = "Which animals can first force?"
BOARDS = "On what board, and how soon?"
SHOWN_OPEN = 6
MOST_DRAWN = 400  # of one size
_COLOURS = {WINNER: OUTCOME_COLOURS["first"], OPEN: OPEN_COLOUR, LOSER: OUTCOME_COLOURS["second"]}


def _drawn(found: Shapes, shape: str) -> Markup:
    row = found.animals[shape]
    return picture(shape_picture(shape, row["status"], row["inside"]))


def _size(cells: int) -> str:
    return f"{cells} {'cell' if cells == 1 else 'cells'}"


def winners(run: Run[Animals]) -> Finding:
    found = Shapes.of(run)
    rows = winners_table(found)
    headings = (Cell(it, ["b, m"]) for it in ("Published", *RULES.values()))
    cells = [
        (
            Cell(found.animals[shape]["name"], picture=_drawn(found, shape)),
            published,
            Cell(race, style="differs" * differs),
            blocks,
        )
        for shape, published, race, blocks, differs in rows
    ]
    sizes = [(_size(row["cells"]), row["status"]) for row in found.animals.values()]
    tally = pl.DataFrame(sizes, ["group", "part"], orient="row")
    tally = tally.group_by("group", "part", maintain_order=True).len("count")
    note = (
        "b is the side of the smallest square on which first wins, and m the fewest moves of its "
        f"own that it needs there. A range is as much as is proved. {HOW_KNOWN}"
    )
    rule = "In Harary's game, first tries to mark a copy of one shape, or animal, lying any way."
    return Finding(
        QUESTION,
        [f"{rule} {found.summary()}", *[differences_sentence(rows)] * bool(rows)],
        [stacked_counts(tally, _COLOURS, "Share of the shapes", as_shares=True)],
        sheet(cells, "Animal", *headings, style="animals named"),
        [*[note] * bool(rows), *deep_notes([run])],
    )


def boards(found: Shapes, shape: str) -> Finding:
    return Finding(BOARDS, [found.sentence(shape)], sheet=found.boards_table(shape))


def open_animals(found: Shapes) -> list[Finding]:
    return [
        Finding(
            f"What about {found.animals[shape]['name']}?",
            [found.sentence(shape), *[SNAKY_ELSEWHERE] * (shape == SNAKY)],
            drawing=gallery([Exhibit(_drawn(found, shape))]),
        )
        for shape in found.shapes(OPEN)[:SHOWN_OPEN]
    ]


def pairings(found: Shapes) -> Finding | None:
    figures = []
    for shape in found.minimal_losers():
        if pairing := found.pairing(shape):
            tiling = picture(tiling_picture(pairing), "tiling")
            name, period = found.animals[shape]["name"], shape_name(pairing["period"])
            caption = f"Period {period}" if name == shape else f"{name}, period {period}"
            figures.append(Exhibit(_drawn(found, shape) + tiling, caption))
    answer = (
        "Second answers each move in the other half of its domino. Wherever the animal lies, it "
        "covers a whole domino, so first never completes it, on any board."
    )
    question = "How does second stop the losers?"
    return Finding(question, [answer], drawing=gallery(figures, "tilings")) if figures else None


def every_animal(found: Shapes) -> Finding:
    drawn = Markup()
    for cells in sorted({row["cells"] for row in found.animals.values()}):
        shapes = found.shapes(cells=cells)
        cut = f". These are the first {MOST_DRAWN}" * (len(shapes) > MOST_DRAWN)
        drawn += parts().paragraphs([f"{_size(cells)}: {found.tally(cells)}{cut}"], "size")
        names = {shape: found.animals[shape]["name"] for shape in shapes[:MOST_DRAWN]}
        drawn += gallery(
            Exhibit(_drawn(found, shape), name if name != shape else "", found.sentence(shape))
            for shape, name in names.items()
        )
    note = (
        "Winners are blue, and open ones pink. In a loser, the orange cells are a shape that a "
        "pairing stops. Point at one to read its status."
    )
    return Finding("What is each animal?", notes=[note], drawing=drawn)


class AnimalFindings(Findings[Animals]):
    kind, rank = Animals, 40

    def of(self, run: Run[Animals]) -> list[Finding | None]:
        return [winners(run), pairings(Shapes.of(run))]

    def key_figures(self, run: Run[Animals]) -> dict[str, str]:
        return {"Animals": Shapes.of(run).tally()}

    def headlines(self, results: Sequence[Result]) -> list[Finding]:
        said = [Shapes.of(run).summary() for run in animal_runs(results)[:1]]
        link = Link("animals", "See every animal")
        return [Finding("Which of Harary's animals can first force?", said, link=link)]
