"""Division of integers of any size, and what rests on it. No argument here is a bool."""

from firstmove.translation.runtime import big
from firstmove.translation.runtime.big import BIT_AND, MINUS_ONE, ONE, ZERO, is_negative
from firstmove.translation.runtime.values import are_small, is_small, small, word_of
from firstmove.translation.runtime.words import (
    Value,
    apart,
    fail,
    inlined,
    quotient,
    remainder,
    routine,
    shifted_down,
    store,
    unsigned_quotient,
)

HALF_MASK = 2**32 - 1


@inlined
def _short_quotient(number: Value, divisor: int) -> Value:
    """A natural number over one that fits half a word, by half a limb at a time."""
    limbs = big.count_limbs(number)
    result = big.new_big(limbs + 1)
    store(result, limbs + 1, 0)
    rest = 0
    for index in range(limbs - 1, -1, -1):
        current = big.limb(number, index)
        upper = rest << 32 | shifted_down(current, 32)
        upper_digit = unsigned_quotient(upper, divisor)
        lower = (upper - upper_digit * divisor) << 32 | current & HALF_MASK
        lower_digit = unsigned_quotient(lower, divisor)
        rest = lower - lower_digit * divisor
        store(result, 1 + index, upper_digit << 32 | lower_digit)
    return big.trimmed(result, limbs + 1)


@apart
def _natural_quotient(number: Value, divisor: Value) -> Value:
    """A natural number over a positive one, rounded down."""
    dropped = big.bit_length(divisor) - 31
    if dropped <= 0:
        return _short_quotient(number, word_of(divisor))
    # The divisor's top 31 bits, plus one, give a guess that is never too large, and that is right
    # in about its top 30 bits. Take that many away, and guess again.
    top = word_of(big.shift_right(divisor, dropped)) + 1
    result = ZERO
    while big.order_of(number, divisor) >= 0:
        guess = _short_quotient(big.shift_right(number, dropped), top)
        if guess == ZERO:
            guess = ONE
        result = big.add(result, guess)
        number = big.subtract(number, big.multiply(guess, divisor))
    return result


@inlined
def _is_power_of_two(number: Value) -> bool:
    return not is_negative(number) and big.bit_count(number) == 1


@apart
def floor_divide(number: Value, divisor: Value) -> Value:
    if divisor == ZERO:
        fail("a division by zero")
    if are_small(number, divisor):
        result = quotient(word_of(number), word_of(divisor))
        if number ^ divisor < 0 and result * word_of(divisor) != word_of(number):
            result -= 1
        return big.integer(result)
    if _is_power_of_two(divisor):
        return big.shift_right(number, big.bit_length(divisor) - 1)
    if is_negative(divisor):
        number = big.negate(number)
        divisor = big.negate(divisor)
    if is_negative(number):  # since ~n // d is ~(n // d)
        return big.subtract(MINUS_ONE, _natural_quotient(big.subtract(MINUS_ONE, number), divisor))
    return _natural_quotient(number, divisor)


@apart
def modulo(number: Value, divisor: Value) -> Value:
    if _is_power_of_two(divisor):
        return big.bitwise(BIT_AND, number, big.subtract(divisor, ONE))
    return big.subtract(number, big.multiply(floor_divide(number, divisor), divisor))


@apart
def nearest_quotient(number: Value, divisor: Value) -> Value:
    """An integer over a positive one, rounded to the nearest, and a half to the even one."""
    below = floor_divide(number, divisor)
    rest = big.subtract(number, big.multiply(below, divisor))
    order = big.order_of(big.add(rest, rest), divisor)
    if order > 0 or (order == 0 and big.low_of(below) & 1 != 0):
        return big.add(below, ONE)
    return below


@apart
def greatest_divisor(left: Value, right: Value) -> Value:
    while right != ZERO:
        if are_small(left, right):
            left, right = right, small(remainder(word_of(left), word_of(right)))
        else:
            left, right = right, modulo(left, right)
    return big.magnitude(left)


@routine
def least_multiple(left: Value, right: Value) -> Value:
    if left == ZERO or right == ZERO:
        return ZERO
    return big.magnitude(big.multiply(floor_divide(left, greatest_divisor(left, right)), right))


@routine
def modular_power(base: Value, exponent: Value, modulus: Value) -> Value:
    if is_negative(exponent):
        fail("a modular inverse")
    result = modulo(ONE, modulus)
    for place in range(big.bit_length(exponent) - 1, -1, -1):
        result = modulo(big.multiply(result, result), modulus)
        if big.limb(exponent, place >> 6) >> place & 1:
            result = modulo(big.multiply(result, base), modulus)
    return result


@routine
def whole_root(number: Value) -> Value:
    """The square root, rounded down, by Newton's method from above."""
    if is_negative(number):
        fail("the root of a negative number")
    root = big.shift_left(ONE, (big.bit_length(number) + 1) >> 1)
    while root != ZERO:
        better = big.shift_right(big.add(root, floor_divide(number, root)), 1)
        if big.order_of(better, root) >= 0:
            break
        root = better
    return root


@routine
def count_selections(total: Value, taken: Value, is_ordered: bool) -> Value:
    """The ways to take some things from a total, as `math.perm` or `math.comb` gives."""
    if not is_small(total & taken) or total | taken < 0:
        fail("a count that is negative or huge")
    if taken > total:
        return ZERO
    steps = word_of(taken)
    if not is_ordered and word_of(total) - steps < steps:
        steps = word_of(total) - steps
    ways = ONE
    for step in range(steps):
        ways = big.multiply(ways, small(word_of(total) - step))
        if not is_ordered:
            ways = floor_divide(ways, small(step + 1))
    return ways
