"""A game's rules in words and as a picture, for a reader who has not met it."""

from markupsafe import Markup

from firstmove.games.base import Rules
from firstmove.games.wording import rules_in_words as rules_in_words
from firstmove.present.boards import example_board, goal_drawing, text_board


def rules_picture(rules: Rules) -> Markup:
    """A drawing that goes with the rules: the shape to make, a board, or the game's own text."""
    if rules.has_board:
        return goal_drawing(rules) or example_board(rules)
    if rules.has_views:  # `show` draws what no seat may see, even at the start
        return Markup()
    return text_board(rules.text_picture, []) if rules.text_picture else Markup()
