"""A game's moves as text, so that they can be typed, and kept in an address."""

from collections.abc import Sequence

from firstmove.basics.errors import UserError
from firstmove.basics.fields import BadKeyError
from firstmove.games.base import Rules


def read_moves(rules: Rules, text: str) -> list[int]:
    """From their names, parted by spaces or commas. They may not be legal."""
    try:
        return rules.model_copy(update={"moves": text.replace(",", " ").split()}).move_numbers()
    except BadKeyError as error:
        raise UserError(f"Moves: {error}") from error


def moves_text(rules: Rules, moves: Sequence[int]) -> str:
    names = rules.move_names()
    return " ".join(names[move] for move in moves)
