"""Pieces of HTML. They come from templates that escape every text, so users' text stays text."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from markupsafe import Markup

from firstmove.basics.locations import PACKAGE

STYLE = PACKAGE / "present" / "templates" / "style.css"


@cache
def template(path: str) -> Any:
    """By its path in the package."""
    import jinja2  # jobs have no use for it

    options = jinja2.Environment(
        loader=jinja2.FileSystemLoader(PACKAGE),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return options.get_template(path)


def parts() -> Any:
    """The macros of parts.html. Each gives `Markup`."""
    return template("present/templates/parts.html").module


class Block(NamedTuple):
    """Part of a picture on a grid."""

    style: str
    row: int
    column: int
    rows: int = 1
    columns: int = 1


def picture(blocks: Sequence[Block], style: str = "shape") -> Markup:
    rows = max(it.row + it.rows for it in blocks)
    columns = max(it.column + it.columns for it in blocks)
    return Markup(parts().picture(blocks, rows, columns, style))


class Exhibit(NamedTuple):
    drawing: Markup
    caption: str = ""
    tip: str = ""


def gallery(exhibits: Iterable[Exhibit], style: str = "shapes") -> Markup:
    return Markup(parts().gallery(exhibits, style))
