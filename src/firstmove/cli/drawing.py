"""Boards as text."""

from collections.abc import Mapping

from firstmove.games.grid import Place

WIDTH = 88
GAP = "     "


def drawn(cells: Mapping[Place, str]) -> str:
    """The panels side by side, as far as they fit."""
    size = max(map(len, cells.values()))
    rows = range(1 + max(place.row for place in cells))
    columns = range(1 + max(place.column for place in cells))
    panels = []
    for title in dict.fromkeys(place.panel for place in cells):
        texts = ([cells.get(Place(title, row, column), "") for column in columns] for row in rows)
        lines = [" ".join(text.center(size) for text in row) for row in texts]
        panels.append([title, *lines] if title else lines)
    width = max(len(line) for panel in panels for line in panel)
    across = max(1, WIDTH // (width + len(GAP)))
    bands = (zip(*panels[n : n + across], strict=True) for n in range(0, len(panels), across))
    return "\n\n".join(
        "\n".join(f"  {GAP.join(line.ljust(width) for line in row)}".rstrip() for row in band)
        for band in bands
    )
