"""Integers of any size: their sums, products and bits.

A BIG is a header and then its limbs, which are words in two's complement, the lowest first. It has
as few as hold it, but at least two. So a bitboard of up to 127 bits is always a pair of limbs, and
pairs have quick paths. Every argument here is a small integer or a BIG, and never a bool.
"""

from firstmove.translation.runtime.memory import allocate
from firstmove.translation.runtime.values import (
    BIG,
    header,
    is_object,
    is_small,
    set_size,
    size_of,
    small,
    word_of,
)
from firstmove.translation.runtime.words import (
    Value,
    apart,
    clear_words,
    count_ones,
    fail,
    inlined,
    instruction,
    is_below,
    leading_zeros,
    load,
    rare,
    routine,
    shifted_down,
    store,
)

ZERO, ONE, TWO, MINUS_ONE = 1, 3, 5, -1  # as values
PAIR = 2 << 32 | BIG  # the header of a BIG with two limbs
MOST_LIMBS = 1024
HASH_BITS = 61
HASH_MODULUS = 2**HASH_BITS - 1
BIT_AND, BIT_OR, BIT_XOR = range(3)


@instruction(
    "{r}a = zext i64 {0} to i128",
    "{r}b = zext i64 {1} to i128",
    "{r}p = mul i128 {r}a, {r}b",
    "{r}h = lshr i128 {r}p, 64",
    "{r} = trunc i128 {r}h to i64",
)
def high_product(left: int, right: int) -> Value:
    """The upper word of the product of two unsigned words."""


@instruction(
    "{r} = call i64 @llvm.fshl.i64(i64 {0}, i64 {1}, i64 {2})",
    needs="declare i64 @llvm.fshl.i64(i64, i64, i64)",
)
def high_after_shift(high: int, low: int, places: int) -> Value:
    """The upper of two words, once they are shifted left together by `places` modulo 64."""


@instruction(
    "{r} = call i64 @llvm.fshr.i64(i64 {0}, i64 {1}, i64 {2})",
    needs="declare i64 @llvm.fshr.i64(i64, i64, i64)",
)
def low_after_shift(high: int, low: int, places: int) -> Value:
    """The lower of two words, once they are shifted right together by `places` modulo 64."""


# Pairs.


@inlined
def is_pair(value: Value) -> bool:
    """Whether any value is an integer that fits two limbs. A small one does."""
    return is_small(value) or (is_object(value) and load(value, 0) == PAIR)


@inlined
def low_of(number: Value) -> int:
    """The lowest limb of any integer."""
    return word_of(number) if is_small(number) else load(number, 1)


@inlined
def high_of(number: Value) -> int:
    """The second limb of any integer."""
    high: int = number >> 63 if is_small(number) else load(number, 2)
    return high


@inlined
def _new_pair(low: int, high: int) -> Value:
    pair = allocate(3)
    store(pair, 0, PAIR)
    store(pair, 1, low)
    store(pair, 2, high)
    return pair


@inlined
def from_pair(low: int, high: int) -> Value:
    """The integer that has these two limbs."""
    if (low >> 62 ^ high) | (low >> 63 ^ high) == 0:
        return small(low)
    return _new_pair(low, high)


@routine
def integer(word: int) -> Value:
    """Any signed word, as an integer."""
    return from_pair(word, word >> 63)


@inlined
def bitwise_on_words(operation: int, left: int, right: int) -> int:
    if operation == BIT_AND:
        return left & right
    if operation == BIT_OR:
        return left | right
    return left ^ right


# Any number of limbs.


@inlined
def count_limbs(number: Value) -> int:
    return 1 if is_small(number) else size_of(number)


@inlined
def sign_of(number: Value) -> int:
    """What fills the limbs above the last: -1 for a negative integer, and otherwise 0."""
    top: int = number if is_small(number) else load(number, size_of(number))
    return top >> 63


@inlined
def is_negative(number: Value) -> bool:
    return sign_of(number) != 0


@routine
def limb(number: Value, index: int) -> int:
    """Any limb from 0 up, however few the integer has."""
    if index >= count_limbs(number):
        return sign_of(number)
    return word_of(number) if is_small(number) else load(number, 1 + index)


@inlined
def new_big(limbs: int) -> Value:
    """Room for two limbs or more. Fill them all, and then call `trimmed`."""
    if limbs > MOST_LIMBS:
        fail("a huge integer")
    number = allocate(1 + limbs)
    store(number, 0, header(BIG, limbs, 0))
    return number


@apart
def trimmed(number: Value) -> Value:
    """A new BIG in its one proper form."""
    limbs = size_of(number)
    while limbs > 2 and load(number, limbs) == load(number, limbs - 1) >> 63:
        limbs -= 1
    set_size(number, limbs)
    low = load(number, 1)
    high = load(number, 2)
    if limbs == 2 and low >> 62 == high and low >> 63 == high:
        return small(low)
    return number


@inlined
def _most_limbs(left: Value, right: Value) -> int:
    limbs = 2 if is_small(left) else size_of(left)
    return limbs if limbs > count_limbs(right) else count_limbs(right)


@apart
def _sum(left: Value, right: Value, flip: int) -> Value:
    """The sum if `flip` is 0, or the difference if it is -1."""
    limbs = _most_limbs(left, right) + 1
    total = new_big(limbs)
    carry = flip & 1
    for index in range(limbs):
        term = limb(right, index) ^ flip
        partial = limb(left, index) + term
        store(total, 1 + index, partial + carry)
        carry = is_below(partial, term) | is_below(partial + carry, partial)
    return trimmed(total)


@inlined
def _can_add_as_pair(value: Value) -> bool:
    return is_pair(value) and high_of(value) >> 62 == high_of(value) >> 63


@apart
def add(left: Value, right: Value) -> Value:
    if not (_can_add_as_pair(left) and _can_add_as_pair(right)):
        return _sum(left, right, 0)
    low = low_of(left) + low_of(right)
    return from_pair(low, high_of(left) + high_of(right) + is_below(low, low_of(left)))


@apart
def subtract(left: Value, right: Value) -> Value:
    if not (_can_add_as_pair(left) and _can_add_as_pair(right)):
        return _sum(left, right, -1)
    borrow = is_below(low_of(left), low_of(right))
    return from_pair(low_of(left) - low_of(right), high_of(left) - high_of(right) - borrow)


@inlined
def negate(number: Value) -> Value:
    return subtract(ZERO, number)


@routine
def magnitude(number: Value) -> Value:
    return negate(number) if is_negative(number) else number


@apart
def multiply(left: Value, right: Value) -> Value:
    if is_small(left & right):
        first = word_of(left)
        second = word_of(right)
        signs = (first >> 63 & second) + (second >> 63 & first)
        return from_pair(first * second, high_product(first, second) - signs)
    # With their signs extended to the product's width, the two can be multiplied as if unsigned.
    limbs = count_limbs(left) + count_limbs(right)
    product = new_big(limbs)
    clear_words(product + 8, limbs)
    for row in range(limbs):
        factor = limb(right, row)
        if factor == 0:
            continue
        carry = 0
        for column in range(row, limbs):
            other = limb(left, column - row)
            low = factor * other + carry
            total = low + load(product, 1 + column)
            store(product, 1 + column, total)
            carry = high_product(factor, other) + is_below(low, carry) + is_below(total, low)
    return trimmed(product)


@apart
def power(base: Value, exponent: int) -> Value:
    """A power whose exponent is 0 or more."""
    result = ONE
    while exponent != 0:
        if exponent & 1:
            result = multiply(result, base)
        exponent >>= 1
        if exponent != 0:
            base = multiply(base, base)
    return result


@apart
def bitwise(operation: int, left: Value, right: Value) -> Value:
    """The result of BIT_AND, BIT_OR or BIT_XOR."""
    limbs = _most_limbs(left, right)
    result = new_big(limbs)
    for index in range(limbs):
        store(result, 1 + index, bitwise_on_words(operation, limb(left, index), limb(right, index)))
    return trimmed(result)


@apart
def shift_left(number: Value, places: int) -> Value:
    """A shift by 0 places or more."""
    skipped = places >> 6
    limbs = skipped + count_limbs(number) + 1
    result = new_big(limbs)
    clear_words(result + 8, skipped)
    below = 0
    for index in range(skipped, limbs):
        current = limb(number, index - skipped)
        store(result, 1 + index, high_after_shift(current, below, places))
        below = current
    return trimmed(result)


@apart
def shift_right(number: Value, places: int) -> Value:
    """A shift by 0 places or more."""
    skipped = places >> 6
    limbs = count_limbs(number) - skipped
    if limbs < 2:
        limbs = 2
    result = new_big(limbs)
    current = limb(number, skipped)
    for index in range(limbs):
        above = limb(number, skipped + index + 1)
        store(result, 1 + index, low_after_shift(above, current, places))
        current = above
    return trimmed(result)


@apart
def order_of(left: Value, right: Value) -> int:
    """-1, 0 or 1, as the first is less than the second, equal to it or greater."""
    if sign_of(left) != sign_of(right):
        return sign_of(left) - sign_of(right)
    for index in range(_most_limbs(left, right) - 1, -1, -1):
        first = limb(left, index)
        second = limb(right, index)
        if first != second:
            return -1 if is_below(first, second) else 1
    return 0


@apart
def bit_length(number: Value) -> int:
    number = magnitude(number)
    index = count_limbs(number) - 1
    if index > 0 and limb(number, index) == 0:
        index -= 1
    length: int = 64 * index + 64 - leading_zeros(limb(number, index))
    return length


@apart
def bit_count(number: Value) -> int:
    number = magnitude(number)
    count = 0
    for index in range(count_limbs(number)):
        count += count_ones(limb(number, index))
    return count


# Python's hash of a number is its residue modulo 2**61 - 1, with the number's sign.


@inlined
def reduced(word: int) -> int:
    """An unsigned word, modulo HASH_MODULUS."""
    folded: int = (word & HASH_MODULUS) + shifted_down(word, HASH_BITS)
    return folded - HASH_MODULUS if folded >= HASH_MODULUS else folded


@rare
def residue_product(left: int, right: int) -> int:
    """The product of two residues. As 2**61 leaves 1, the bits above those are added back in."""
    low = left * right
    return reduced(
        (low & HASH_MODULUS) + low_after_shift(high_product(left, right), low, HASH_BITS)
    )


@apart
def residue_of(number: Value) -> int:
    """The magnitude of an integer, modulo HASH_MODULUS."""
    number = magnitude(number)
    residue = 0
    for index in range(count_limbs(number) - 1, -1, -1):
        residue = reduced(reduced(residue << 3) + reduced(limb(number, index)))  # 2**64 leaves 8
    return residue
