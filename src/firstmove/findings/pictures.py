"""Shapes and tilings, drawn as HTML so that rows of them wrap with the page."""

from collections.abc import Iterable
from html import escape

from firstmove.tables.tilings import Picture


def drawing(picture: Picture, style: str = "shape") -> str:
    blocks = "".join(
        f'<i class="{it.style}" style="grid-area: {it.row + 1}/{it.column + 1}'
        f'/span {it.rows}/span {it.columns}"></i>'
        for it in picture.blocks
    )
    size = f"--rows: {picture.rows}; --columns: {picture.columns}"
    return f'<div class="picture {style}" style="{size}">{blocks}</div>'


def figure(drawn: str, caption: str = "", tip: str = "") -> str:
    """`drawn` is HTML; the others are text."""
    words = f"<figcaption>{escape(caption)}</figcaption>" if caption else ""
    return f'<figure title="{escape(tip)}">{drawn}{words}</figure>'


def gallery(figures: Iterable[str], style: str = "shapes") -> str:
    return f'<div class="gallery {style}">{"".join(figures)}</div>'
