"""Boards of square cells as HTML, in which a move is a button. findings/style.css styles them."""

from collections.abc import Collection, Iterable, Mapping
from html import escape
from typing import NamedTuple

from firstmove.games import grid
from firstmove.games.base import EMPTY, HOLE, Rules
from firstmove.games.grid import Place
from firstmove.games.outcomes import MARKS, SEATS
from firstmove.solvers.values import Value
from firstmove.tables.heat_maps import value_label


class Tile(NamedTuple):
    text: str = ""
    style: str = ""  # classes
    name: str = ""  # in small type
    click: str | None = None  # what a click on it reports
    tip: str = ""


def _tile(tile: Tile, where: str = "") -> str:
    inside = f"<small>{escape(tile.name)}</small><b>{escape(tile.text)}</b>"
    shared = f'class="tile {tile.style}" style="{where}" title="{escape(tile.tip)}"'
    if tile.click is None:
        return f"<span {shared}>{inside}</span>"
    label = escape(tile.tip or tile.name)
    return (
        f'<button {shared} data-click="{escape(tile.click)}" aria-label="{label}">{inside}</button>'
    )


def panels(tiles: Mapping[Place, Tile], style: str = "") -> str:
    """Side by side, wrapping with the page."""
    columns = 1 + max(place.column for place in tiles)
    titles = list(dict.fromkeys(place.panel for place in tiles))
    size = min(84, max(34, 420 // columns)) if len(titles) == 1 else min(64, 168 // min(columns, 4))
    drawn = ""
    for title in titles:
        cells = (
            _tile(tile, f"grid-area: {place.row + 1}/{place.column + 1}")
            for place, tile in tiles.items()
            if place.panel == title
        )
        grid = f'<div class="tiles" style="--columns: {columns}; --size: {size}px">'
        caption = f"<figcaption>{escape(title)}</figcaption>" if title else ""
        drawn += f"<figure>{caption}{grid}{''.join(cells)}</div></figure>"
    return f'<div class="panels {style}">{drawn}</div>'


def row_of(tiles: Iterable[Tile]) -> str:
    return f'<div class="chips">{"".join(map(_tile, tiles))}</div>'


def _mark(rules: Rules, mark: str, name: str, style: str = "") -> Tile:
    if mark == HOLE:
        return Tile(style="hole")
    is_seats = getattr(rules, "marks_show_seats", True) and mark in MARKS
    colour = SEATS[MARKS.index(mark)] if is_seats else ""
    return Tile(mark.replace(EMPTY, ""), f"{'mark ' * (mark != EMPTY)}{colour} {style}", name)


def _move(move: int, name: str, value: Value | None, is_best: bool) -> Tile:
    if value is None:
        return Tile("", "move", name, str(move), name)
    style = f"move {value.outcome}{' best' * is_best}"
    label = f"in {value.plies}" if value.plies else value_label(value)
    return Tile(label, style, name, str(move), f"{name}: {value}")


def game_board(
    rules: Rules,
    moves: list[int],
    legal: Mapping[int, Value | None],
    best: Collection[int] = (),
    styles: Mapping[int, str] = {},
) -> str:
    """The position after `moves`, with each legal move and any value. `styles` are by cell."""
    marks, cells, names = rules.marks_after(moves), rules.cell_names(), rules.move_names()
    before = rules.marks_after(moves[:-1])
    board = [
        _mark(rules, mark, cells[cell], "latest " * (mark not in (before[cell], EMPTY)))
        for cell, mark in enumerate(marks)
    ]
    best = best if len(best) < len(legal) else ()
    offers = {move: _move(move, names[move], value, move in best) for move, value in legal.items()}
    places = rules.move_places()
    used = {places[move].panel for move in offers if move in places}
    if len(places) > rules.cells and used:  # a panel for each thing that can be put down
        places = {move: place for move, place in places.items() if place.panel in used}
    else:
        places = dict(enumerate(rules.places()))
    tiles = {}
    for move, place in places.items():
        tile = offers.pop(move, None) or board[move % rules.cells]
        tiles[place] = tile._replace(style=f"{tile.style} {styles.get(move, '')}")
    return panels(tiles) + (row_of(offers.values()) if offers else "")


def cats_game_board(turns: list[int], shown: int, chosen: int) -> str:
    """The first turns of a game, appearing one by one. A click reports a square, from 1."""
    tiles = {}
    for square, (turn, place) in enumerate(zip(turns, grid.places((3, 3)), strict=True), 1):
        seat, ring = (turn - 1) % 2, " best" * (square == chosen)
        tile = Tile("", f"move{ring}", "", str(square), f"Square {square}")
        if turn <= shown:
            style = f"mark {SEATS[seat]} turn-{turn}{ring}"
            tile = tile._replace(text=MARKS[seat], style=style, name=f"turn {turn}")
        tiles[place] = tile
    return panels(tiles, "unfolding" * (shown == len(turns)))
