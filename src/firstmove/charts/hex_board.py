"""An OSKI board as SVG. It brings its own colours, so it suits any background."""

import itertools
import math
from collections.abc import Collection, Mapping
from html import escape

from firstmove.charts.style import OUTCOME_COLOURS
from firstmove.games.outcomes import SEATS
from firstmove.oski import hexagon
from firstmove.oski.hexagon import Cell
from firstmove.oski.rules import OPENER_LENGTH
from firstmove.oski.transcript import Transcript

SIDE = 40
HALF_WIDTH = SIDE * math.sqrt(3) / 2
INK, OPENER, EMPTY, OFFERED = "#1d2127", "#dcdfe3", "#888888", "#00a076"
TINTS = "#b5d9ee", "#f8dfa8"  # of first's colour and second's


def hex_board(
    board: str,
    *,
    owners: Mapping[Cell, int] = {},
    path: hexagon.Path = (),
    seat: int | None = None,
    new: Cell | None = None,
    offered: Collection[Cell] = (),
) -> str:
    """`path` has the colour of `seat`, and `new` is outlined. Offered cells can be clicked."""
    radius = hexagon.radius_of(board)
    centres = [
        (HALF_WIDTH * across, 1.5 * SIDE * row) for row, across in hexagon.coordinates(radius)
    ]
    colour = OUTCOME_COLOURS["draw" if seat is None else SEATS[seat]]
    tiles, letters, targets = [], [], []
    for cell, (letter, (x, y)) in enumerate(zip(board, centres, strict=True)):
        paint = f'fill="{TINTS[owners[cell]] if cell in owners else OPENER}"'
        if letter == hexagon.EMPTY:
            paint = f'fill="{EMPTY}" fill-opacity="0.14"'
        ring = f' stroke="{colour}" stroke-width="4"' * (cell == new)
        tiles.append(f'<polygon points="{_corners(x, y)}" {paint}{ring}/>')
        if letter == hexagon.EMPTY:
            letters.append(_text(x, y + 4.5, str(cell + 1), f'font-size="13" fill="{EMPTY}"'))
            if cell in offered:
                targets.append(_target(cell, x, y))
            continue
        if cell in path:
            width = 6 if cell == path[0] else 2.5
            outline = f'fill="white" stroke="{colour}" stroke-width="{width}"'
            letters.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="19" {outline}/>')
        letters.append(_text(x, y + 8.5, letter, f'font-size="24" font-weight="700" fill="{INK}"'))
    width, height = (4 * radius + 2) * HALF_WIDTH + 4, (3 * radius + 2) * SIDE + 4
    box = f"{-width / 2:.1f} {-height / 2:.1f} {width:.1f} {height:.1f}"
    word = "".join(board[cell] for cell in path)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="hexes" width="{width:.0f}" '
        f'height="{height:.0f}" viewBox="{box}"'
        ' font-family="Liberation Sans, Arial, sans-serif" text-anchor="middle" '
        f'aria-label="{escape(f"OSKI board {board} {word}".strip())}">'
        + "".join([*tiles, *_arrows([centres[cell] for cell in path], colour), *letters, *targets])
        + "</svg>"
    )


def _corners(x: float, y: float) -> str:
    angles, reach = (math.radians(30 + 60 * corner) for corner in range(6)), SIDE - 2.5
    return " ".join(f"{x + reach * math.cos(a):.1f},{y + reach * math.sin(a):.1f}" for a in angles)


def _text(x: float, y: float, text: str, style: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'


def _arrows(points: list[tuple[float, float]], colour: str) -> list[str]:
    """From each letter's circle to the next."""
    arrow = "M19,-2.5H37V-8L50,0L37,8V2.5H19Z"
    return [
        f'<path d="{arrow}" fill="{colour}" stroke="white" stroke-width="1" transform='
        f'"translate({x:.1f},{y:.1f}) rotate({math.degrees(math.atan2(b - y, a - x)):.0f})"/>'
        for (x, y), (a, b) in itertools.pairwise(points)
    ]


def _target(cell: Cell, x: float, y: float) -> str:
    return (
        f'<polygon points="{_corners(x, y)}" fill="{OFFERED}" fill-opacity="0.2" '
        f'stroke="{OFFERED}" stroke-width="3" stroke-dasharray="7 5" data-click="{cell}" '
        f'tabindex="0" role="button" aria-label="Cell {cell + 1}"/>'
    )


def play_board(board: str, play: hexagon.Choice, offered: Collection[Cell] = ()) -> str:
    """With a play made on it, in the colour of the side that has the turn if none has passed."""
    radius = hexagon.radius_of(board)
    after = hexagon.with_letter(board, play.cell, play.letter)
    seat = (len(board) - board.count(hexagon.EMPTY) - OPENER_LENGTH) % 2
    path = hexagon.path_through(after, play.word, play.cell, radius)
    owners = {play.cell: seat}
    return hex_board(after, owners=owners, path=path, seat=seat, new=play.cell, offered=offered)


def step_board(game: Transcript, plies: int, offered: Collection[Cell] = ()) -> str:
    """After so many plies, with the path of the latest word."""
    seat, play, board, path, _ = game.steps[plies]
    new = play.cell if play else None
    owners = game.owners(plies)
    return hex_board(board, owners=owners, path=path, seat=seat, new=new, offered=offered)
