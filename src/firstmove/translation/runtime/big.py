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
    kind_of,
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


@inlined
def is_big(value: Value) -> bool:
    return kind_of(value) == BIG


@inlined
def is_plain_integer(value: Value) -> bool:
    """Whether any value is a small integer or a BIG."""
    return is_small(value) or is_big(value)


@instruction(
    "{r} = call i64 @llvm.cttz.i64(i64 {0}, i1 0)", needs="declare i64 @llvm.cttz.i64(i64, i1)"
)
def trailing_zeros(word: int) -> Value:
    """The zeros below the lowest bit that is set."""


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
def _is_small_pair(low: int, high: int) -> bool:
    return (low >> 62 ^ high) | (low >> 63 ^ high) == 0


@inlined
def from_pair(low: int, high: int) -> Value:
    """The integer that has these two limbs."""
    return small(low) if _is_small_pair(low, high) else _new_pair(low, high)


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


@inlined
def _boxed(number: Value) -> Value:
    """Any integer laid out as a BIG, so that a loop over its limbs need not ask which it is."""
    return _new_pair(word_of(number), number >> 63) if is_small(number) else number


@inlined
def _limb_of(boxed: Value, size: int, index: int) -> int:
    word: int = load(boxed, 1 + index) if index < size else load(boxed, size) >> 63
    return word


@routine
def limb(number: Value, index: int) -> int:
    """Any limb from 0 up, however few the integer has."""
    if is_small(number):
        return word_of(number) if index == 0 else sign_of(number)
    return _limb_of(number, size_of(number), index)


@inlined
def new_big(limbs: int) -> Value:
    """Room for two limbs or more. Fill them all, and then call `trimmed`."""
    if limbs > MOST_LIMBS:
        fail("a huge integer")
    return allocate(1 + limbs)


@inlined
def trimmed(number: Value, limbs: int) -> Value:
    """A new BIG in its one proper form."""
    while limbs > 2 and load(number, limbs) == load(number, limbs - 1) >> 63:
        limbs -= 1
    if limbs == 2 and _is_small_pair(load(number, 1), load(number, 2)):
        return small(load(number, 1))
    store(number, 0, header(BIG, limbs, 0))
    return number


@apart
def _sum(left: Value, right: Value, flip: int) -> Value:
    """The sum if `flip` is 0, or the difference if it is -1."""
    left, right = _boxed(left), _boxed(right)
    left_size, right_size = size_of(left), size_of(right)
    limbs = max(left_size, right_size) + 1
    total = new_big(limbs)
    carry = flip & 1
    for index in range(limbs):
        term = _limb_of(right, right_size, index) ^ flip
        partial = _limb_of(left, left_size, index) + term
        store(total, 1 + index, partial + carry)
        carry = is_below(partial, term) | is_below(partial + carry, partial)
    return trimmed(total, limbs)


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


@inlined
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
    return trimmed(product, limbs)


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


@inlined
def fits_four(value: Value) -> bool:
    """Whether any value is an integer of up to four limbs, as a board of 15 by 15 is."""
    return is_small(value) or (is_big(value) and size_of(value) <= 4)


@inlined
def _upper_limb(number: Value, index: int) -> int:
    return sign_of(number) if is_small(number) else _limb_of(number, size_of(number), index)


@inlined
def bitwise_on_four(operation: int, left: Value, right: Value) -> Value:
    """What `bitwise` gives, with no loop, for two integers that fit four limbs."""
    low = bitwise_on_words(operation, low_of(left), low_of(right))
    high = bitwise_on_words(operation, high_of(left), high_of(right))
    if is_pair(left) and is_pair(right):
        return from_pair(low, high)
    third = bitwise_on_words(operation, _upper_limb(left, 2), _upper_limb(right, 2))
    fourth = bitwise_on_words(operation, _upper_limb(left, 3), _upper_limb(right, 3))
    if third == high >> 63 and fourth == third:
        return from_pair(low, high)
    result = allocate(5)
    store(result, 0, header(BIG, 3 if fourth == third >> 63 else 4, 0))
    store(result, 1, low)
    store(result, 2, high)
    store(result, 3, third)
    store(result, 4, fourth)
    return result


@apart
def bitwise(operation: int, left: Value, right: Value) -> Value:
    """The result of BIT_AND, BIT_OR or BIT_XOR."""
    left, right = _boxed(left), _boxed(right)
    if size_of(left) < size_of(right):
        left, right = right, left
    limbs, right_size = size_of(left), size_of(right)
    result = allocate(1 + limbs)
    for index in range(limbs):
        other = _limb_of(right, right_size, index)
        store(result, 1 + index, bitwise_on_words(operation, load(left, 1 + index), other))
    return trimmed(result, limbs)


@apart
def shift_left(number: Value, places: int) -> Value:
    """A shift by 0 places or more."""
    number = _boxed(number)
    size = size_of(number)
    skipped = places >> 6
    limbs = skipped + size + 1
    result = new_big(limbs)
    clear_words(result + 8, skipped)
    below = 0
    for index in range(size + 1):
        current = _limb_of(number, size, index)
        store(result, 1 + skipped + index, high_after_shift(current, below, places))
        below = current
    return trimmed(result, limbs)


@apart
def shift_right(number: Value, places: int) -> Value:
    """A shift by 0 places or more."""
    number = _boxed(number)
    size = size_of(number)
    skipped = places >> 6
    limbs = max(size - skipped, 2)
    result = allocate(1 + limbs)
    current = _limb_of(number, size, skipped)
    for index in range(limbs):
        above = _limb_of(number, size, skipped + index + 1)
        store(result, 1 + index, low_after_shift(above, current, places))
        current = above
    return trimmed(result, limbs)


@inlined
def equal(number: Value, other: Value) -> bool:
    """Whether a BIG equals any integer. Each has only one form."""
    if is_small(other) or size_of(other) != size_of(number):
        return False
    difference = 0
    for index in range(size_of(number)):
        difference |= load(number, 1 + index) ^ load(other, 1 + index)
    return difference == 0


@apart
def order_of(left: Value, right: Value) -> int:
    """-1, 0 or 1, as the first is less than the second, equal to it or greater."""
    if sign_of(left) != sign_of(right):
        return sign_of(left) - sign_of(right)
    for index in range(max(count_limbs(left), count_limbs(right)) - 1, -1, -1):
        first = limb(left, index)
        second = limb(right, index)
        if first != second:
            return -1 if is_below(first, second) else 1
    return 0


@inlined
def natural_length(number: Value) -> int:
    """The bits of an integer that is not negative. A top limb of 0 lies above a full one."""
    top = word_of(number) if is_small(number) else load(number, size_of(number))
    empty: int = leading_zeros(top)
    if not is_small(number) and size_of(number) == 2 and top == 0:
        empty += leading_zeros(load(number, 1))
    return 64 * count_limbs(number) - empty


@apart
def bit_length(number: Value) -> int:
    return natural_length(magnitude(number))


@apart
def bit_count(number: Value) -> int:
    number = magnitude(number)
    count = 0
    for index in range(count_limbs(number)):
        count += count_ones(limb(number, index))
    return count


# Single bits.


@inlined
def power_of_two(place: int) -> Value:
    if place < 62:
        return small(1 << place)
    if place < 127:
        bit = 1 << place
        return _new_pair(bit, 0) if place < 64 else _new_pair(0, bit)
    limbs = (place + 1 >> 6) + 1
    result = new_big(limbs)
    clear_words(result + 8, limbs)
    store(result, 0, header(BIG, limbs, 0))
    store(result, 1 + (place >> 6), 1 << place)
    return result


@inlined
def lowest_place(number: Value) -> int:
    """Where a BIG's lowest bit is set."""
    index = 0
    while load(number, 1 + index) == 0:
        index += 1
    place: int = 64 * index + trailing_zeros(load(number, 1 + index))
    return place


@apart
def without_lowest_bit(number: Value) -> Value:
    """What `number & number - 1` gives, for a BIG that is positive."""
    limbs = size_of(number)
    result = allocate(1 + limbs)
    borrow = 1
    for index in range(1, 1 + limbs):
        word = load(number, index)
        store(result, index, word & word - borrow)
        borrow &= word == 0
    return trimmed(result, limbs)


@inlined
def can_test_bit(number: Value, place: Value) -> bool:
    """Whether any two values are an integer and the place of a bit."""
    is_place = is_small(place) and is_below(word_of(place), 64 * MOST_LIMBS)
    return is_place and is_plain_integer(number)


@inlined
def bit_at(number: Value, place: Value) -> int:
    index = word_of(place)
    if is_small(number):
        return word_of(number) >> min(index, 63) & 1
    return _limb_of(number, size_of(number), index >> 6) >> index & 1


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
