"""Every legal play in a given position."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from firstmove.basics.errors import UserError
from firstmove.oski import hexagon
from firstmove.oski.lexicon import Lexicon
from firstmove.oski.rules import OskiRules
from firstmove.oski.trails import ROOM, Board, clear, new_board, place


class Play(NamedTuple):
    cell: hexagon.Cell
    letter: str
    word: str
    paths: int


def legal_plays(
    lexicon: Lexicon, rules: OskiRules, letters: str, played: Sequence[str]
) -> list[Play]:
    """The plays on a board, given as a character for each cell; by cell, then word, then letter."""
    board = board_with(lexicon, rules, letters)
    found = board.plays[: board.state[0]["plays"]]
    paths = Counter(found[["cell", "word", "letter"]].tolist())
    plays = (
        Play(cell, lexicon.alphabet[letter], lexicon.word(word), count)
        for (cell, word, letter), count in sorted(paths.items())
    )
    return [play for play in plays if not rules.banned_by(play.word, played)]


def board_with(lexicon: Lexicon, rules: OskiRules, letters: str) -> Board:
    room = ROOM
    while not set_up(board := new_board(rules, room), lexicon, rules, letters):
        room *= 4
    return board


def set_up(board: Board, lexicon: Lexicon, rules: OskiRules, letters: str) -> bool:
    """Put these letters, and no others, on a board. False if it has no room for their trails."""
    if len(letters) != rules.cells:
        raise UserError(f"The board needs {rules.cells} characters, but has {len(letters)}.")
    filled = {cell: letter for cell, letter in enumerate(letters) if letter != hexagon.EMPTY}
    for cell, letter in filled.items():
        if letter not in lexicon.alphabet:
            raise UserError(
                f"Cell {cell + 1} holds '{letter}', which is not a letter of the word list. "
                f"Use '{hexagon.EMPTY}' for an empty cell."
            )
    clear(board, lexicon.trie)
    return all(
        place(board, lexicon.trie, cell, lexicon.alphabet.index(letter))
        for cell, letter in filled.items()
    )
