"""What only Python can say of a value: how its name sorts, and which fraction a float stands for.

Python is asked once for each value, and the facts are kept at the front of the memory, where
nothing is cleared. A value is found again by its spelling, which is its words laid out flat. That
tells 1 from True, as names do. memories.py has Python's side.
"""

from firstmove.translation.runtime.memory import HEAD, call_python, descending
from firstmove.translation.runtime.sets import members_of
from firstmove.translation.runtime.values import (
    BIG,
    FLOAT,
    FRACTION,
    FROZENSET,
    RECORD,
    STRING,
    TUPLE,
    WATCHED,
    is_object,
    item,
    kind_of,
    size_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    copy_words,
    fail,
    inlined,
    load,
    rare,
    routine,
    shifted_down,
    state,
    store,
)

# Words at the head of a memory: the game's seats; the function that calls Python; how many values
# have facts; and how many words their spellings take.
SEAT_COUNT, TELLER, KNOWN, SPELT = range(8, 12)

# The facts of one value. Each is 0 if Python could not give it. A rank counts from 1 in the order
# of names. A twin is an equal value with another spelling.
RANK, HAS_TWIN, NUMERATOR, DENOMINATOR, FACTS_EACH = range(5)

SLOT_BITS = 17
MOST_KNOWN = 2**16
# Where each part begins, in words. A slot holds 0, or the address of an entry among the spellings.
SLOTS_AT = HEAD
FACTS_AT = SLOTS_AT + 2**SLOT_BITS
SPELLINGS_AT = FACTS_AT + FACTS_EACH * MOST_KNOWN
LASTING_WORDS = SPELLINGS_AT + 2**20
_ITS_FACTS, _LENGTH, _WORDS = range(3)  # an entry

_ODD_MIXER = 0x2545F4914F6CDD1D


@routine
def facts_of(value: Value) -> Address:
    """The address of a value's facts. Ranks may change whenever another value is first met."""
    spelling = _free_words() + 8 * _WORDS
    length = _spell(value, spelling) - spelling >> 3
    mixed = 0
    for index in range(length):
        mixed = (mixed ^ shifted_down(mixed, 29) ^ load(spelling, index)) * _ODD_MIXER
    slot = shifted_down(mixed, 64 - SLOT_BITS)
    known = load(state.memory, SLOTS_AT + slot)
    while known:
        if load(known, _LENGTH) == length and _match(known + 8 * _WORDS, spelling, length):
            facts: Address = load(known, _ITS_FACTS)
            return facts
        slot = slot + 1 & (1 << SLOT_BITS) - 1
        known = load(state.memory, SLOTS_AT + slot)
    return _learn(value, length, slot)


@rare
def _learn(value: Value, length: int, slot: int) -> Address:
    """Keep the spelling that has just been written, and have Python fill in its facts."""
    number = load(state.memory, KNOWN)
    if number == MOST_KNOWN:
        fail("too many different moves that sort only by name")
    facts: Address = state.memory + 8 * (FACTS_AT + FACTS_EACH * number)
    known = _free_words()
    store(known, _ITS_FACTS, facts)
    store(known, _LENGTH, length)
    store(state.memory, SLOTS_AT + slot, known)
    store(state.memory, KNOWN, number + 1)
    store(state.memory, SPELT, load(state.memory, SPELT) + _WORDS + length)
    call_python(load(state.memory, TELLER), value)
    return facts


@routine
def are_spelt_alike(one: Value, other: Value) -> bool:
    """Whether two values have the same parts, of the same types, so that they print alike."""
    first = _free_words()
    second = _spell(one, first)
    end = _spell(other, second)
    return end - second == second - first and _match(first, second, second - first >> 3)


@inlined
def _free_words() -> Address:
    free: Address = state.memory + 8 * (SPELLINGS_AT + load(state.memory, SPELT))
    return free


@inlined
def _match(one: Address, other: Address, length: int) -> bool:
    differences = 0
    for index in range(length):
        differences |= load(one, index) ^ load(other, index)
    return differences == 0


@inlined
def _check_room(at: Address, words: int) -> None:
    if at + 8 * words > state.memory + 8 * LASTING_WORDS:
        fail("too many different moves that sort only by name")


@routine
def _spell(value: Value, at: Address) -> Address:
    """Write a value's spelling, and give the address after it."""
    _check_room(at, 2)
    if not is_object(value):
        store(at, 0, value)
        return at + 8
    descending()
    store(at, 0, (load(value, 0) & ~WATCHED) << 3)  # shifted, so that it is like no other value
    at += 8
    kind = kind_of(value)
    if kind == FROZENSET:
        return _spell_items(members_of(value), at)
    if kind in (TUPLE, RECORD, STRING):
        return _spell_items(value, at)
    if kind == FRACTION:
        return _spell(load(value, 2), _spell(load(value, 1), at))
    if kind != FLOAT and kind != BIG:
        fail("a move that holds a list, a set or a dict")
    words = 1 if kind == FLOAT else size_of(value)
    _check_room(at, words)
    copy_words(at, value + 8, words)
    return at + 8 * words


@inlined
def _spell_items(sequence: Value, at: Address) -> Address:
    for index in range(size_of(sequence)):
        part = item(sequence, index)
        if is_object(part):
            at = _spell(part, at)
        else:
            _check_room(at, 1)
            store(at, 0, part)
            at += 8
    return at
