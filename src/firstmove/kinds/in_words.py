"""A game's rules, for a reader who has not met it."""

from collections.abc import Iterator
from functools import singledispatch

from markupsafe import Markup

from firstmove.games.base import Rules
from firstmove.games.boards import GameRules
from firstmove.games.grid import shape_name
from firstmove.games.listed import CardRules, SumRules
from firstmove.games.own.rules import OwnRules
from firstmove.games.rules import BUILT_IN
from firstmove.games.sets import SetRules
from firstmove.games.variants.hex import Hex
from firstmove.games.variants.last_one_wins import LastOneWins
from firstmove.games.variants.magic_square import MagicSquare
from firstmove.games.variants.movable_markers import MovableMarkers
from firstmove.games.variants.ultimate import Ultimate
from firstmove.games.variants.unbounded import Unbounded
from firstmove.games.variants.your_choice import YourChoice
from firstmove.kinds.boards import example_board, goal_drawing, text_board

OTHER_NAMES = {
    "tic-tac-toe": "noughts and crosses",
    "misere": "Avoidance, or reverse tic-tac-toe",
    "your-choice": "wild tic-tac-toe",
    "notakto": "X-only tic-tac-toe",
    "qubic": "3D tic-tac-toe",
    "fifteen": "Number Scrabble, or Pick 15",
    "ultimate": "super tic-tac-toe",
    "gomoku": "five in a row",
}


def rules_in_words(rules: Rules) -> str:
    names = (name for key, name in OTHER_NAMES.items() if BUILT_IN[key] == rules)
    said = [*_sentences(rules), *(f"It is also called {name}." for name in names)]
    if rules.moves or getattr(rules, "start", None):
        said.append("Play starts from the position shown.")
    return " ".join(filter(None, said))


def rules_picture(rules: Rules) -> Markup:
    if isinstance(rules, OwnRules):
        return text_board(rules.about.picture, []) if rules.about.picture else Markup()
    return goal_drawing(rules) or example_board(rules)


def _ending(rules: Rules) -> str:
    return "loses" if getattr(rules, "goal", None) == "avoid" else "wins"


@singledispatch
def _sentences(rules: Rules) -> Iterator[str]:
    yield type(rules).__doc__ or f"The game: {rules.description()}."


@_sentences.register
def _own(rules: OwnRules) -> Iterator[str]:
    yield rules.about.rules or "Its class has no docstring to give its rules."


def _aim(rules: SetRules) -> tuple[str, str]:
    """What a move is, and what completes a set."""
    if isinstance(rules, CardRules):
        cards = ", ".join(rules.cell_names())
        return f"take one of the words {cards}", f"{rules.set_size} words with a letter in common"
    if isinstance(rules, SumRules):
        numbers = ", ".join(rules.cell_names())
        return (
            f"take one of the numbers {numbers}",
            f"{rules.set_size or 'any'} numbers that add up to {rules.sum}",
        )
    if isinstance(rules, GameRules):
        board = f"a {shape_name(rules.board)} board{' whose edges wrap round' * bool(rules.wrap)}"
        move = (
            f"drop a mark down a column of {board}"
            if rules.gravity
            else f"mark an empty cell of {board}"
        )
        return move, f"{rules.in_a_row} in a row, straight or diagonal"
    if goal := rules.goal_shape():
        return "mark an empty cell", f"the shape {goal[0]}, turned or flipped any way"
    return "mark an empty cell", "every cell of a winning set"


@_sentences.register
def _sets(rules: SetRules) -> Iterator[str]:
    move, aim = _aim(rules)
    yield f"{'Two' if rules.players == 2 else rules.players} players take turns to {move}."
    yield "They all use the same mark." * (rules.marks == "shared")
    if side := rules.wants_set:
        yield f"If either gets {aim}, {side} wins. If the board fills first, the other side does."
    elif rules.second_only_blocks:
        yield f"First wins by getting {aim}. Second only blocks, and a full board is a draw."
    else:
        is_out = rules.goal == "avoid" and rules.players > 2
        fate = "is out, and the last one left wins" if is_out else _ending(rules)
        yield f"Whoever first gets {aim}, {fate}. If nobody does, it is a draw."
    yield "After the first move, second may swap sides." * rules.pie


@_sentences.register
def _hex(rules: Hex) -> Iterator[str]:
    yield f"Two players take turns to mark a cell of a {shape_name(rules.board)} board."
    yield "First must join the top row to the bottom one, and second the left side to the right."
    yield "A cell touches those beside, above and below it, and those above right and below left."
    yield f"Whoever joins their sides {_ending(rules)}."
    yield "After the first move, second may swap sides." * rules.pie


@_sentences.register
def _ultimate(rules: Ultimate) -> Iterator[str]:
    yield "Nine tic-tac-toe boards make up a large one. Three in a row wins a small board, and"
    yield "three small boards in a row win the game. The square that you mark sends the other side"
    yield "to the board in that place; if that has no move, they may pick any."
    if rules.won_boards == "close":
        yield "A board that is won takes no more marks."
    else:
        yield "A board that is won still takes marks, and its winner keeps it."
    yield f"With no line, {'it is a draw' if rules.no_line == 'draw' else 'most boards win'}."


@_sentences.register
def _your_choice(rules: YourChoice) -> Iterator[str]:
    yield (
        "Two players take turns to put an X or an O, as they please, on a "
        f"{shape_name(rules.board)} board."
    )
    yield f"Whoever completes {rules.in_a_row} in a row of either {_ending(rules)}."


@_sentences.register
def _magic_square(rules: MagicSquare) -> Iterator[str]:
    yield "Two players take turns to write an unused number from 1 to 9 on a 3×3 board."
    yield "First has the odd numbers, and second the even." * (rules.numbers == "odd-even")
    yield f"Whoever brings a {'full ' * (rules.lines == 'full')}line to a sum of 15 wins."


@_sentences.register
def _last_one_wins(rules: LastOneWins) -> Iterator[str]:
    yield (
        f"On a {shape_name(rules.board)} board, two players take turns to mark as many empty cells"
    )
    yield f"as they like in one row or column{', side by side' * rules.adjacent}."
    yield f"Whoever marks the last cell {_ending(rules)}."


@_sentences.register
def _movable_markers(rules: MovableMarkers) -> Iterator[str]:
    where = "to any empty cell" if rules.slide == "anywhere" else "one step along a line"
    yield (
        f"Two players take turns to put down {rules.markers} markers each on a "
        f"{shape_name(rules.board)} board."
    )
    yield f"After that, a turn moves one {where}. Whoever gets {rules.in_a_row} in a row wins."


@_sentences.register
def _unbounded(rules: Unbounded) -> Iterator[str]:
    yield f"{rules.players} players take turns to mark a cell of a board with no edge, at most"
    yield f"{rules.reach} from a mark. Whoever first gets {rules.in_a_row} in a row wins."
