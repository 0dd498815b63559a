"""Exact ratios. A FRACTION is a header, a numerator and a positive denominator, in lowest terms.

An argument here is a FRACTION or an integer, and never a bool.
"""

from firstmove.translation.runtime import big, division
from firstmove.translation.runtime.big import HASH_BITS, HASH_MODULUS, ONE, ZERO
from firstmove.translation.runtime.memory import allocate
from firstmove.translation.runtime.values import FRACTION, kind_of
from firstmove.translation.runtime.words import Value, apart, fail, inlined, load, rare, store


@inlined
def is_fraction(value: Value) -> bool:
    return kind_of(value) == FRACTION


@inlined
def numerator_of(number: Value) -> Value:
    return load(number, 1) if is_fraction(number) else number


@inlined
def denominator_of(number: Value) -> Value:
    return load(number, 2) if is_fraction(number) else ONE


@apart
def new_fraction(numerator: Value, denominator: Value) -> Value:
    """One integer over another."""
    if denominator == ZERO:
        fail("a division by zero")
    common = division.greatest_divisor(numerator, denominator)
    if big.is_negative(denominator):
        common = big.negate(common)
    if common != ONE:
        numerator = division.floor_divide(numerator, common)
        denominator = division.floor_divide(denominator, common)
    fraction = allocate(3)
    store(fraction, 0, FRACTION)
    store(fraction, 1, numerator)
    store(fraction, 2, denominator)
    return fraction


@apart
def scaled(number: Value, other: Value) -> Value:
    """A number's numerator, once it and another are put over the product of their denominators."""
    return big.multiply(numerator_of(number), denominator_of(other))


@apart
def over_both(numerator: Value, left: Value, right: Value) -> Value:
    """An integer over the product of two numbers' denominators."""
    return new_fraction(numerator, big.multiply(denominator_of(left), denominator_of(right)))


@inlined
def multiply(left: Value, right: Value) -> Value:
    return over_both(big.multiply(numerator_of(left), numerator_of(right)), left, right)


@inlined
def divide(left: Value, right: Value) -> Value:
    return new_fraction(scaled(left, right), scaled(right, left))


@rare
def power(base: Value, exponent: int) -> Value:
    size = -exponent if exponent < 0 else exponent
    top = big.power(numerator_of(base), size)
    bottom = big.power(denominator_of(base), size)
    return new_fraction(bottom, top) if exponent < 0 else new_fraction(top, bottom)


@rare
def residue_of(fraction: Value) -> int:
    """The magnitude modulo HASH_MODULUS. That is a prime, so Fermat's little theorem can divide."""
    residue = big.residue_of(numerator_of(fraction))
    factor = big.residue_of(denominator_of(fraction))
    if factor == 0:
        fail("a fraction that hashes as an infinity")
    for place in range(HASH_BITS):
        if (HASH_MODULUS - 2) >> place & 1:
            residue = big.residue_product(residue, factor)
        factor = big.residue_product(factor, factor)
    return residue
