"""Well-known games, each in another style of Python. The tests and the benchmarks share them."""

from pathlib import Path

from firstmove.games.own.code import allowing
from firstmove.games.own.rules import OwnRules
from firstmove.games.rules import read_game

EXAMPLES = Path(__file__).parents[2] / "examples"
GAMES = Path(__file__).with_name("games")
FILES = {
    "kalah": EXAMPLES / "kalah.py",
    "connect_four": GAMES / "connect_four.py",
    "breakthrough": GAMES / "breakthrough.py",
    "othello": GAMES / "othello.py",
    "ur": EXAMPLES / "ur.py",
    "hex": GAMES / "hex_game.py",
    "checkers": GAMES / "checkers.py",
    "morris": GAMES / "morris.py",
    "gomoku": GAMES / "gomoku.py",
    "quarto": GAMES / "quarto.py",
    "yacht": GAMES / "yacht.py",
    "race": GAMES / "race.py",
    "domineering": GAMES / "domineering.py",
}


def rules_of(name: str, **settings: object) -> OwnRules:
    """One of the games, read as it would be from a config."""
    with allowing(FILES[name].parent):
        rules = read_game({"file": FILES[name].name, **settings})
    assert isinstance(rules, OwnRules)
    return rules
