"""The weights of chance's moves, as `Referee.status` gives them: whole numbers in lowest terms."""

from firstmove.games.own.referee import MAX_WEIGHT
from firstmove.games.own.translated.facts import DENOMINATOR, NUMERATOR, facts_of
from firstmove.translation.runtime.comparing import equal
from firstmove.translation.runtime.dicts import look_up, values_of
from firstmove.translation.runtime.memory import allocate
from firstmove.translation.runtime.values import (
    FLOAT,
    FRACTION,
    are_small,
    is_small,
    item,
    kind_of,
    plain,
    size_of,
    word_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    clear_words,
    fail,
    inlined,
    load,
    product_overflows,
    quotient,
    remainder,
    routine,
    store,
)


@apart
def weights_of_repeats(listed: Value, moves: Value) -> Address:
    """A word for each move, from how often it is listed."""
    count = size_of(moves)
    weights = allocate(count)
    clear_words(weights, count)
    for index in range(size_of(listed)):
        place = _place_among(moves, item(listed, index))
        store(weights, place, load(weights, place) + 1)
    return _in_lowest_terms(weights, count)


@inlined
def _place_among(moves: Value, move: Value) -> int:
    for place in range(size_of(moves)):
        if item(moves, place) == move:
            return place
    for place in range(size_of(moves) - 1):
        if equal(item(moves, place), move):
            return place
    return size_of(moves) - 1


@apart
def weights_in(mapping: Value, listed: Value, moves: Value) -> Address:
    """A word for each move, from a mapping whose keys are `listed`."""
    count = size_of(moves)
    values = values_of(mapping)
    weights = allocate(count)
    denominators = allocate(count)
    scale = 1
    for index in range(count):
        weight = item(values, index) if moves == listed else look_up(mapping, item(moves, index))
        _split(plain(weight), weights + 8 * index, denominators + 8 * index)
        denominator = load(denominators, index)
        if denominator != scale:
            scale = _product(scale, quotient(denominator, _common_factor(denominator, scale)))
    if scale > 1:
        for index in range(count):
            factor = quotient(scale, load(denominators, index))
            store(weights, index, _product(load(weights, index), factor))
    return _in_lowest_terms(weights, count)


@inlined
def _split(weight: Value, numerator: Address, denominator: Address) -> None:
    """Write a weight's two terms, which must be positive."""
    above, below = 0, 0
    if is_small(weight):
        above, below = word_of(weight), 1
    elif kind_of(weight) == FRACTION and are_small(load(weight, 1), load(weight, 2)):
        above, below = word_of(load(weight, 1)), word_of(load(weight, 2))
    elif kind_of(weight) == FLOAT:
        facts = facts_of(weight)
        above, below = load(facts, NUMERATOR), load(facts, DENOMINATOR)
    if above <= 0 or below <= 0:
        fail("a weight that is not a positive number of a usual size")
    store(numerator, 0, above)
    store(denominator, 0, below)


@inlined
def _product(left: int, right: int) -> int:
    if product_overflows(left, right):
        fail("weights with very large terms")
    return left * right


@inlined
def _common_factor(left: int, right: int) -> int:
    while right > 1:
        left, right = right, remainder(left, right)
    return 1 if right else left


@routine
def _in_lowest_terms(weights: Address, count: int) -> Address:
    common = 0
    for index in range(count):
        common = _common_factor(load(weights, index), common)
    total = 0
    for index in range(count):
        weight = load(weights, index)
        if common > 1:
            weight = quotient(weight, common)
        if weight > MAX_WEIGHT - total:
            fail("weights that add up to more than the limit")
        total += weight
        store(weights, index, weight)
    return weights
