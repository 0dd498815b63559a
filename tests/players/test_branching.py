"""Following every branch of a bot's draws gives its exact chances, or else says that it cannot."""

import math
import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest

from firstmove.players.branching import exact_chances


def shuffled(rng):
    cards = [0, 0, 1, 2]
    rng.shuffle(cards)
    return cards[0]


def one_draw_used_twice(rng):
    draw = rng.random()
    if draw < 0.1:
        return 0
    return 1 if 0.05 < draw <= 0.1 + 0.2 else 2


def by_subtracting(rng):
    draw = rng.random() * 6
    for move, weight in enumerate([1, 2]):
        draw -= weight
        if draw < 0:
            return move
    return 2


def until_a_six(rng):
    while rng.randrange(6) != 5:
        pass
    return 0


def swallowing(rng):
    with suppress(BaseException):
        return math.sqrt(rng.random()) < 0.5
    return 0


@pytest.mark.parametrize(
    ("choose", "chances"),
    [
        (lambda rng: 1, "0 1"),
        (lambda rng: rng.random() < 1 / 3, "2/3 1/3"),
        (lambda rng: rng.random() >= 1 - 1 / 3, "2/3 1/3"),
        (lambda rng: 1 - rng.random() < Fraction(1, 7), "6/7 1/7"),
        (lambda rng: np.float64(0.25) > rng.random(), "3/4 1/4"),
        (lambda rng: rng.random() < 0 or rng.random() > 1, "1"),
        (lambda rng: rng.random() < 0.5 and rng.random() < 0.2, "9/10 1/10"),
        (lambda rng: isinstance(rng.random(), float), "0 1"),
        (lambda rng: rng.uniform(-1, 3) > 0, "1/4 3/4"),
        (lambda rng: int(rng.random() * 2.5), "2/5 2/5 1/5"),
        (lambda rng: int(rng.uniform(-0.5, 1.5)), "3/4 1/4"),
        (lambda rng: round(2 * rng.random()), "1/4 1/2 1/4"),
        (lambda rng: rng.choice([0, 1, 1]), "1/3 2/3"),
        (lambda rng: rng.choices(range(3))[0], "1/3 1/3 1/3"),
        (lambda rng: rng.choices(range(4), [0.1, 0.2, 0, 0.7])[0], "1/10 1/5 0 7/10"),
        (lambda rng: sum(rng.choices([0, 1], cum_weights=[1, 3], k=2)), "1/9 4/9 4/9"),
        (lambda rng: rng.randrange(100) < 15, "17/20 3/20"),
        (lambda rng: rng.randint(0, 1) + rng.getrandbits(1), "1/4 1/2 1/4"),
        (lambda rng: min(rng.sample(range(3), 2)), "2/3 1/3"),
        (shuffled, "1/2 1/4 1/4"),
        (one_draw_used_twice, "1/10 1/5 7/10"),
        (by_subtracting, "1/6 1/3 1/2"),
    ],
)
def test_the_chances_are_those_worked_by_hand_and_those_of_real_draws(choose, chances):
    expected = dict(enumerate(map(Fraction, chances.split())))
    assert exact_chances(choose) == {move: chance for move, chance in expected.items() if chance}
    rng = random.Random(0)
    made = Counter(choose(rng) for _ in range(4_000))
    assert all(abs(made[move] / 4_000 - chance) < 0.035 for move, chance in expected.items())


@pytest.mark.parametrize(
    "choose",
    [
        lambda rng: rng.gauss(0, 1) > 0,
        lambda rng: rng.random() < rng.random(),
        lambda rng: rng.random() ** 2 < 0.5,
        lambda rng: str(rng.random())[-1] == "1",
        lambda rng: rng.randrange(10**9) % 2,
        lambda rng: sum(rng.randrange(2) for _ in range(20)) % 2,
        lambda rng: rng.seed(1) or rng.randrange(2),
        until_a_six,
        swallowing,
    ],
)
def test_what_cannot_be_followed_is_never_called_exact(choose):
    assert exact_chances(choose) is None
