"""Hashes. `hash_of` gives what CPython does with PYTHONHASHSEED=0, on which a set's order depends.

A dict's order depends on no hash, so dicts use `quick_hash`. What CPython hashes by its address has
no order to copy: None has the hash that Python 3.12 gave it, and any other named value has 0.
"""

from firstmove.translation.runtime import comparing, numbers
from firstmove.translation.runtime.memory import allocate, descending
from firstmove.translation.runtime.set_tables import HASH, entries_in
from firstmove.translation.runtime.values import (
    BIG,
    BY_IDENTITY,
    COMPARED_SHIFT,
    FROZENSET,
    HASHABLE,
    NAMED,
    NONE,
    RECORD,
    STRING,
    TUPLE,
    are_small,
    is_character,
    is_object,
    is_small,
    item,
    kind_of,
    plain,
    size_of,
    small,
    tag_of,
    traits_of,
    word_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    clear_words,
    fail,
    inlined,
    instruction,
    is_below,
    load,
    named_table,
    shifted_down,
    state,
    store,
)

HASH_OF_NONE = 0xFCA86420

# A tuple is hashed by a form of xxHash, with three of its primes.
XX_FIRST, XX_SECOND, XX_FIFTH = 0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x27D4EB2F165667C5

# A string is hashed by SipHash-1-3. With a key of zero, its four words start as these.
SIP_START_0, SIP_START_1 = 0x736F6D6570736575, 0x646F72616E646F6D
SIP_START_2, SIP_START_3 = 0x6C7967656E657261, 0x7465646279746573

GOLDEN = (
    0x9E3779B97F4A7C15  # 2**64 over the golden ratio. A product with it has well-mixed top bits
)

SIZE_AND_KIND = 0x7FFFFFFF_000000FF  # the bits of a header


@inlined
def _is_pair(value: Value) -> bool:
    return is_object(value) and load(value, 0) & SIZE_AND_KIND == 2 << 32 | TUPLE


@inlined
def are_same_key(held: Value, key: Value) -> bool:
    """Whether two values whose hashes agree are equal."""
    if held == key:
        return True
    are_pairs = _is_pair(held) and _is_pair(key)
    if are_pairs and item(held, 0) == item(key, 0) and item(held, 1) == item(key, 1):
        return True
    return comparing.equal(held, key)


@inlined
def _is_modest(value: Value) -> bool:
    """Whether it is an integer that is small enough to be its own hash."""
    return is_small(value) and is_below(value + 2**61, 2**62)


@inlined
def _is_modest_pair(value: Value) -> bool:
    if not _is_pair(value):
        return False
    first, second = item(value, 0), item(value, 1)
    return are_small(first, second) and is_below(first + 2**61 | second + 2**61, 2**62)


@inlined
def _hash_of_modest(value: Value) -> int:
    return _never_minus_one(word_of(value), -2)


@inlined
def _never_minus_one(hashed: int, instead: int) -> int:
    return instead if hashed == -1 else hashed


@inlined
def _rotated(word: int, places: int) -> int:
    turned: int = word << places | shifted_down(word, 64 - places)
    return turned


@inlined
def _compared_fields(record: Value) -> int:
    traits = traits_of(record)
    if not traits & HASHABLE:
        fail("an object that is not hashable, or is hashed by its address")
    return traits >> COMPARED_SHIFT


# CPython's hashes.


@inlined
def inlined_hash_of(value: Value) -> int:
    """`hash_of`, with no call for the commonest values."""
    if _is_modest(value):
        return _hash_of_modest(value)
    if _is_modest_pair(value):
        so_far = _with_item(XX_FIFTH, _hash_of_modest(item(value, 0)))
        return _with_size(_with_item(so_far, _hash_of_modest(item(value, 1))), 2)
    return _hash_of_string(value) if kind_of(value) == STRING else hash_of(value)


@apart
def hash_of(value: Value) -> int:
    value = plain(value)
    kind = kind_of(value)
    if is_character(value) or kind == STRING:
        return _hash_of_string(value)
    if kind in (TUPLE, RECORD):
        descending()
        count = size_of(value) if kind == TUPLE else _compared_fields(value)
        so_far = XX_FIFTH
        for index in range(count):
            so_far = _with_item(so_far, inlined_hash_of(item(value, index)))
        return _with_size(so_far, count)
    if value == NONE:
        return HASH_OF_NONE
    if tag_of(value) == NAMED:
        return _hash_of_string(load(named_table(), 2 * (value >> 32) + 1))
    if kind == FROZENSET:
        return hash_of_members(value)
    if _is_modest(value):
        return _hash_of_modest(value)
    if not is_small(value) and kind < BIG:
        fail("the hash of a list, set, dict, range or iterator")
    return numbers.hash_of_number(value)


@inlined
def _with_item(so_far: int, hashed: int) -> int:
    return _rotated(so_far + hashed * XX_SECOND, 31) * XX_FIRST


@inlined
def _with_size(so_far: int, size: int) -> int:
    return _never_minus_one(so_far + (size ^ XX_FIFTH ^ 3527539), 1546275796)


@apart
def hash_of_members(members: Value) -> int:
    """The hash of a frozenset with a set's members. The numbers in it are CPython's choice."""
    top = state.top
    entries = entries_in(members)
    total = (size_of(members) + 1) * 1927868237
    for index in range(size_of(members)):
        hashed = load(load(entries, index), HASH)
        total ^= (hashed ^ 89869747 ^ hashed << 16) * 3644798167
    state.top = top
    total ^= shifted_down(total, 11) ^ shifted_down(total, 25)
    return _never_minus_one(total * 69069 + 907133923, 590923713)


@inlined
def _code_at(string: Value, index: int) -> int:
    code: int = (string if is_character(string) else item(string, index)) >> 3
    return code


@inlined
def _bits_for(widest: int) -> int:
    """The bits in which CPython holds each character of a string."""
    if widest < 256:
        return 8
    return 16 if widest < 65536 else 32


@inlined
def _sip_hash(blocks: Address, count: int, last: int) -> int:
    """SipHash-1-3 of so many words and one more, which has the bytes left over and their count."""
    v0, v1, v2, v3 = SIP_START_0, SIP_START_1, SIP_START_2, SIP_START_3
    for turn in range(count + 4):
        block = last if turn == count else 0
        if turn < count:
            block = load(blocks, turn)
        v2 ^= 0xFF if turn == count + 1 else 0
        v3 ^= block
        v0 += v1
        v2 += v3
        v1 = _rotated(v1, 13) ^ v0
        v3 = _rotated(v3, 16) ^ v2
        v0 = _rotated(v0, 32) + v3
        v2 += v1
        v1 = _rotated(v1, 17) ^ v2
        v3 = _rotated(v3, 21) ^ v0
        v2 = _rotated(v2, 32)
        v0 ^= block
    return _never_minus_one(v0 ^ v1 ^ v2 ^ v3, -2)


@apart
def _hash_of_string(string: Value) -> int:
    size = 1 if is_character(string) else size_of(string)
    widest = packed = 0
    for index in range(size):
        widest |= _code_at(string, index)
        packed |= _code_at(string, index) << 8 * index
    if 0 < size < 8 and widest < 256:
        return _hash_of_short_string(size << 56 | packed)
    return _hash_of_long_string(string, size, _bits_for(widest)) if size else 0


@inlined
def _hash_of_short_string(block: int) -> int:
    """It is remembered, since a game has few such strings, and looks for them again and again."""
    place = _remembered_hashes() + 16 * shifted_down(block * GOLDEN, 56)
    if load(place, 0) != block:
        store(place, 0, block)
        store(place, 1, _sip_hash(0, 0, block))
    hashed: int = load(place, 1)
    return hashed


@instruction(
    "{r} = ptrtoint ptr @hashes to i64",
    needs="@hashes = internal global [512 x i64] zeroinitializer",
)
def _remembered_hashes() -> Value:
    """Room for 256 short strings, each with its hash."""


@apart
def _hash_of_long_string(string: Value, size: int, width: int) -> int:
    top = state.top
    count = size * width >> 6
    blocks = allocate(count + 1)
    clear_words(blocks, count + 1)
    for index in range(size):
        place = index * width
        store(blocks, place >> 6, load(blocks, place >> 6) | _code_at(string, index) << place)
    hashed = _sip_hash(blocks, count, size * width >> 3 << 56 | load(blocks, count))
    state.top = top
    return hashed


# Quick hashes.


@inlined
def quick_hash(value: Value) -> int:
    """A hash that equal values share, whose top bits are its best. It may depend on addresses."""
    if _is_modest(value):
        return word_of(value) * GOLDEN
    if _is_modest_pair(value):
        both = _stirred(_stirred(2, word_of(item(value, 0))), word_of(item(value, 1)))
        return _sealed(both) * GOLDEN
    return _quick_part(value) * GOLDEN


@inlined
def _stirred(so_far: int, part: int) -> int:
    return _rotated(so_far * XX_SECOND, 32) + part


@inlined
def _sealed(so_far: int) -> int:
    """A whole sequence's part. Without this, ((a, b), (c, d)) hashes as ((a, c), (b, d)) does."""
    return so_far * XX_FIRST


@inlined
def _quick_part(value: Value) -> int:
    if _is_modest(value):
        return word_of(value)
    if is_character(value) or tag_of(value) == NAMED:
        word: int = value
        return word
    return _quick_part_of_any(value)


@apart
def _quick_part_of_any(value: Value) -> int:
    kind = kind_of(value)
    if kind == RECORD and traits_of(value) & BY_IDENTITY:
        address: int = value
        return address
    if kind in (TUPLE, STRING, RECORD):
        descending()
        count = _compared_fields(value) if kind == RECORD else size_of(value)
        so_far = count
        for index in range(count):
            so_far = _stirred(so_far, _quick_part(item(value, index)))
        return _sealed(so_far)
    if plain(value) != value:
        return _quick_part(plain(value))
    if kind >= BIG and comparing.equal(value, small(-1)):  # whose hash is -2
        return -1
    return hash_of(value)
