import itertools
import math
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

import firstmove

UPPER = {"ones": 1, "twos": 2, "threes": 3, "fours": 4, "fives": 5, "sixes": 6}
BOXES = (
    *UPPER,
    "full house",
    "four of a kind",
    "little straight",
    "big straight",
    "choice",
    "yacht",
)


def points(box, dice):
    counts = Counter(dice)
    face, most = counts.most_common(1)[0]
    if box in UPPER:
        return UPPER[box] * counts[UPPER[box]]
    if box == "full house":
        return sum(dice) if sorted(counts.values()) == [2, 3] else 0
    if box == "four of a kind":
        return 4 * face if most >= 4 else 0
    if box.endswith("straight"):
        missing = 6 if box == "little straight" else 1
        return 30 if len(counts) == 5 and missing not in counts else 0
    if box == "yacht":
        return 50 if most == 5 else 0
    return sum(dice)


def probability(roll):
    orders = math.factorial(len(roll)) // math.prod(map(math.factorial, Counter(roll).values()))
    return Fraction(orders, 6 ** len(roll))


@dataclass(frozen=True)
class Card:
    open_boxes: frozenset
    total: int = 0
    dice: tuple = ()
    rolls_left: int = 3


class Yacht(firstmove.Game):
    """Roll five dice up to three times, keeping any. Then fill one of twelve boxes."""

    seats = 1

    def start(self):
        return Card(frozenset(BOXES))

    def turn(self, card):
        return firstmove.CHANCE if len(card.dice) < 5 else 0

    def moves(self, card):
        if len(card.dice) < 5:
            rolls = itertools.combinations_with_replacement(range(1, 7), 5 - len(card.dice))
            return {roll: probability(roll) for roll in rolls}
        options = [box for box in BOXES if box in card.open_boxes]
        if card.rolls_left > 0:
            keeps = {kept for n in range(5) for kept in itertools.combinations(card.dice, n)}
            options += sorted(keeps)
        return options

    def play(self, card, move):
        if len(card.dice) < 5:
            dice = tuple(sorted(card.dice + move))
            return replace(card, dice=dice, rolls_left=card.rolls_left - 1)
        if isinstance(move, str):
            return Card(card.open_boxes - {move}, card.total + points(move, card.dice))
        return replace(card, dice=move)

    def scores(self, card):
        return None if card.open_boxes else card.total

    def evaluate(self, card):
        return card.total + 10.5 * len(card.open_boxes)
