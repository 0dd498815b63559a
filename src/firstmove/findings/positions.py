"""One position of a game for two, in words and a table."""

import sys
from collections.abc import Mapping

from firstmove.findings.base import Sheet, sheet, text_table
from firstmove.games.base import Rules
from firstmove.games.outcomes import SEATS
from firstmove.games.set_rules import SetRules
from firstmove.play.explorer import Position, best_moves
from firstmove.solvers.values import OPEN, Value
from firstmove.tables.solutions import listing


def how_to_play(rules: Rules) -> str:
    if isinstance(rules, SetRules):
        return f"The sides take turns to mark a cell. The game: {rules.description()}."
    # A variant's module opens with its rules, and its class with how a move is written.
    texts = sys.modules[type(rules).__module__].__doc__, type(rules).__doc__
    changes = rules.description().partition(", ")[2]
    avoid = "Here, whoever does that loses." * (getattr(rules, "goal", None) == "avoid")
    said = texts[0], avoid, texts[1], changes and f"Changed here: {changes}."
    return " ".join(filter(None, said))


def standing(position: Position) -> str:
    if position.outcome == "draw":
        return "The game is over: it is a draw."
    if position.outcome:
        return f"The game is over: {position.outcome} has won."
    return f"{SEATS[position.seat].capitalize()} is to move."


def value_sentence(position: Position, values: Mapping[int, Value]) -> str:
    if not values:
        return ""
    value, names = position.value(values), position.rules.move_names()
    unknown = sum(each.outcome == OPEN for each in values.values())
    rest = f" The search ran out of nodes on {unknown} of {len(values)} moves." * bool(unknown)
    if value.outcome == OPEN:
        return f"With best play, the outcome is open.{rest}"
    best = [names[move] for move in best_moves(values, position.seat)]
    verdict = f"With best play, {'it is a draw' if value.outcome == 'draw' else value}"
    if not best:
        return f"{verdict} ({position.basis}).{rest}"
    how = "any move" if len(best) == len(values) > 1 else listing(best)
    which = "Best known" if unknown else "Best"
    return f"{verdict} ({position.basis}). {which}: {how}.{rest}"


def values_sheet(position: Position, values: Mapping[int, Value]) -> Sheet | None:
    """The best first. Moves of one value share a row."""
    names, groups = position.rules.move_names(), dict[Value, list[str]]()
    for move in sorted(values, key=lambda move: -values[move].worth_to(position.seat)):
        groups.setdefault(values[move], []).append(names[move])
    rows = ((value, ", ".join(moves)) for value, moves in groups.items())
    return sheet(text_table(rows, "With best play", "Moves"))
