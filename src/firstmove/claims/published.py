"""The published figures, read from the files in data/."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ConfigDict

SOURCES = ("riddler", "nsa", "cats_game", "mathlair", "collins")


class Claim(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    source: str
    claim: str
    published: str  # as printed
    ours: tuple[str, ...]  # the measurement that answers it, and its arguments
    of: int | None = None  # the source's sample size, if it sampled
    count: int | None = None  # the source's own count behind the figure
    round_figure: bool = False  # plainly loose, so not held to its last digit
    elsewhere: str | None = None  # what the source says of the same thing in another place
    in_table: bool = False


@cache
def _file(name: str) -> dict[str, Any]:
    text = (Path(__file__).parent / "data" / f"{name}.yaml").read_text(encoding="utf-8")
    content: dict[str, Any] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return content


def citations() -> dict[str, str]:
    return {_file(name)["source"]: _file(name)["citation"] for name in SOURCES}


@cache
def claims() -> list[Claim]:
    found: list[Claim] = []
    for name in SOURCES:
        content = _file(name)
        for table in content.get("tables", []):
            found += _cells(content["source"], table)
        found += [Claim(source=content["source"], **row) for row in content["claims"]]
    return found


def collins_games() -> dict[str, int]:
    """How many games Collins played, by setting."""
    tables = _file("collins")["tables"]
    return {
        s: n for table in tables for s, n in zip(table["settings"], table["games"], strict=True)
    }


def printed_game(name: str) -> str:
    """The words of a game in Collins's article."""
    return str(_file("collins")["games"][name])


def _count_in(cell: str) -> int | None:
    counted = re.fullmatch(r"([\d,]+) \(.*\)", cell)
    return int(counted[1].replace(",", "")) if counted else None


def _cells(source: str, table: dict[str, Any]) -> Iterator[Claim]:
    for column, setting in enumerate(table["settings"]):
        cells = {row: printed[column] for row, printed in table["rows"].items()}
        length, _, player = setting.partition(" ")
        where = f"{length} letters" + (f", {player} first" if player else "")
        for row, cell in cells.items():
            # "First's wins by 2" is a share of "First wins", not of all games.
            side, is_margin, _ = row.partition("'s wins by")
            yield Claim(
                source=source,
                claim=f"{row} ({where})",
                published=cell,
                ours=("row", setting, row),
                of=_count_in(cells[f"{side} wins"]) if is_margin else table["games"][column],
                count=_count_in(cell),
                in_table=True,
            )
