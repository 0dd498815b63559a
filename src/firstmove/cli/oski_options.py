"""What the `oski` commands share: options for the words and rules, and the drawing of a board."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from firstmove.basics.errors import UserError
from firstmove.basics.fields import BadKeyError
from firstmove.cli.options import checked
from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.oski import hexagon
from firstmove.oski.retrieve import retrieve
from firstmove.oski.rules import OskiRules

if TYPE_CHECKING:
    from firstmove.oski.lexicon import Lexicon

MAX_NODES = 5_000_000  # about half a minute

MaxWordLengthOption = Annotated[int | None, typer.Option(help="By default, any length.")]
LexiconOption = Annotated[str, typer.Option(help="sowpods, twl06, or a file.")]
SkipNamesOption = Annotated[
    bool, typer.Option("--skip-names", help="Leave out the capitalised words of your list.")
]
MinNeighboursOption = Annotated[int, typer.Option(help="Letters a new one must touch.")]
WordBanOption = Annotated[str, typer.Option(help="repeats, containing or both.")]
MinWordLengthOption = Annotated[int, typer.Option(help="The shortest word allowed.")]


def words_and_rules(
    lexicon: str, max_word_length: int | None, skip_names: bool, **rules: Any
) -> tuple["Lexicon", OskiRules]:
    typed = {"lexicon": lexicon, "max_word_length": max_word_length, "rules": rules}
    setting = checked(OskiSelfplay, typed | {"skip_names": skip_names})
    try:
        source = setting.inputs(Path())["lexicon"]
    except BadKeyError as error:
        raise UserError(f"--lexicon: {error}") from error
    if source.warning:
        print(f"Warning: {source.warning}", file=sys.stderr)
    return setting.load_lexicon({"lexicon": source.path or retrieve(source.name)}), setting.rules


def print_board(letters: str, radius: int) -> None:
    """With the cells' numbers beside it."""
    numbers = [str(cell + 1) for cell in range(len(letters))]
    drawings = (hexagon.draw(labels, radius) for labels in (letters, numbers))
    for left, right in zip(*drawings, strict=True):
        print(left.ljust(8 * radius + 8) + right.rstrip())
