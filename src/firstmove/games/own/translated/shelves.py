"""A shelf keeps millions of values in little room, and numbers them in the order that they came.

Each value is packed into bytes. A table of hashes finds any that equals a new one, as a dict would.
The routines here work on a shelf's head, and `Shelf` gives them room between calls.
"""

import numpy as np

from firstmove.jit.compile import Array
from firstmove.translation.runtime.comparing import equal
from firstmove.translation.runtime.hashing import quick_hash
from firstmove.translation.runtime.packing import have_same_bytes, pack, unpack
from firstmove.translation.runtime.words import (
    Address,
    Value,
    entry,
    inlined,
    instruction,
    load,
    routine,
    shifted_down,
    state,
    store,
)
from firstmove.translation.translating import MachineCode

# The words of a shelf's head.
KEPT = 0  # how many values
BYTES, BYTES_END = 1, 2  # the addresses between which they are packed
STARTS = 3  # the address of each one's offset in the bytes. One more closes the last
SLOTS = 4  # the address of the table. A slot is 0, or 32 bits of a hash and then a number plus 1
SLOT_BITS = 5
UNLIKE = 6  # how often a value has equalled one that was packed differently, as 1 does True
HEAD_WORDS = 7

SPARE_BYTES = 8 << 20  # that a shelf has after `make_room`
FULLEST = 0.7  # the share of the slots that may be in use
_NUMBER_MASK = 2**32 - 1


class Shelf:
    """The arrays of one shelf."""

    def __init__(self, machine: MachineCode, memory: Array, *, has_table: bool = True) -> None:
        self._machine = machine
        self._memory = memory
        self._has_table = has_table
        self._head = np.zeros(HEAD_WORDS, np.int64)
        self._bytes = np.zeros(1, np.uint8)
        self._starts = np.zeros(1, np.int64)
        self._slots = np.zeros(0, np.int64)
        self.address = self._head.ctypes.data

    def __len__(self) -> int:
        return int(self._head[KEPT])

    def make_room(self, values: int) -> None:
        """Make room for so many more values, and for SPARE_BYTES more bytes."""
        count = len(self) + values
        _grow(self._starts, count + 1)
        _grow(self._bytes, int(self._starts[len(self)]) + SPARE_BYTES)
        self._head[STARTS] = self._starts.ctypes.data
        self._head[BYTES] = self._bytes.ctypes.data
        self._head[BYTES_END] = self._bytes.ctypes.data + len(self._bytes)
        if self._has_table and count > FULLEST * len(self._slots):
            self._widen(int(count / FULLEST).bit_length())

    def _widen(self, bits: int) -> None:
        old = self._slots
        self._slots = np.zeros(2**bits, np.int64)
        self._head[SLOTS] = self._slots.ctypes.data
        self._head[SLOT_BITS] = bits
        self._machine.call(take_slots, self._memory, self.address, old.ctypes.data, len(old))


def _grow(array: Array, size: int) -> None:
    """Lengthen an array in place, which spares a second copy of a large one."""
    if len(array) < size:
        array.resize(size + size // 8, refcheck=False)


@entry
def take_slots(shelf: Address, old: Address, size: int) -> int:
    """Fill a shelf's new table from its old one."""
    slots = load(shelf, SLOTS)
    bits = load(shelf, SLOT_BITS)
    for index in range(size):
        held = load(old, index)
        if held:
            slot = shifted_down(held, 64 - bits)
            while load(slots, slot):
                slot = slot + 1 & (1 << bits) - 1
            store(slots, slot, held)
    return 0


@entry
def take_down(shelf: Address, number: int) -> Value:
    """`value_on`, for Python."""
    return value_on(shelf, number)


@inlined
def value_on(shelf: Address, number: int) -> Value:
    """A new copy of the value with this number."""
    return unpack(_start_of(shelf, number))


@inlined
def has_room(shelf: Address) -> bool:
    """Whether at least half of a shelf's spare bytes are left."""
    is_roomy: bool = load(shelf, BYTES_END) - _start_of(shelf, load(shelf, KEPT)) > SPARE_BYTES >> 1
    return is_roomy


@routine
def shelve(shelf: Address, value: Value) -> None:
    """Keep a value on a shelf that has no table."""
    start = _start_of(shelf, load(shelf, KEPT))
    _keep(shelf, pack(value, start, load(shelf, BYTES_END)))


@inlined
def tag_for(value: Value) -> int:
    """The part of a value's hash that a slot holds."""
    tag: int = quick_hash(value) & ~_NUMBER_MASK
    return tag


@inlined
def fetch_ahead(shelf: Address, tag: int, step: int) -> None:
    """Start to bring what a look-up will read into the processor's cache.

    Step 0 fetches the slot. If that has the same tag, step 1 fetches its offset, and 2 its bytes.
    """
    place = load(shelf, SLOTS) + 8 * _home_of(shelf, tag)
    if step:
        number = _likely_number(shelf, tag)
        place = load(shelf, STARTS) + 8 * number if step == 1 else _start_of(shelf, number)
    _prefetch(place)


@inlined
def _home_of(shelf: Address, tag: int) -> int:
    slot: int = shifted_down(tag, 64 - load(shelf, SLOT_BITS))
    return slot


@inlined
def _likely_number(shelf: Address, tag: int) -> int:
    """The number in the first slot with this tag, or 0 if there is none."""
    slot = _slot_for(shelf, tag, _home_of(shelf, tag))
    held: int = load(load(shelf, SLOTS), slot)
    return (held & _NUMBER_MASK) - 1 if held else 0


@inlined
def _slot_for(shelf: Address, tag: int, slot: int) -> int:
    """The first slot from this one on that is empty or has this tag."""
    slots = load(shelf, SLOTS)
    mask: int = (1 << load(shelf, SLOT_BITS)) - 1
    slot &= mask
    while load(slots, slot) and load(slots, slot) & ~_NUMBER_MASK != tag:
        slot = slot + 1 & mask
    return slot


@routine
def number_on(shelf: Address, value: Value, tag: int) -> int:
    """The number of the first value that was equal to this one. It is kept if there was none."""
    slots = load(shelf, SLOTS)
    count: int = load(shelf, KEPT)
    start = _start_of(shelf, count)
    end = pack(value, start, load(shelf, BYTES_END))
    slot = _slot_for(shelf, tag, _home_of(shelf, tag))
    while load(slots, slot):
        number: int = (load(slots, slot) & _NUMBER_MASK) - 1
        if _is_packed_as(shelf, number, start, end) or _is_equal(shelf, number, value):
            return number
        slot = _slot_for(shelf, tag, slot + 1)
    store(slots, slot, tag | count + 1)
    _keep(shelf, end)
    return count


@inlined
def _start_of(shelf: Address, number: int) -> Address:
    start: Address = load(shelf, BYTES) + load(load(shelf, STARTS), number)
    return start


@inlined
def _keep(shelf: Address, end: Address) -> None:
    """Count the bytes that have just been packed as the next value."""
    count = load(shelf, KEPT) + 1
    store(load(shelf, STARTS), count, end - load(shelf, BYTES))
    store(shelf, KEPT, count)


@inlined
def _is_packed_as(shelf: Address, number: int, start: Address, end: Address) -> bool:
    kept = _start_of(shelf, number)
    size = end - start
    return _start_of(shelf, number + 1) - kept == size and have_same_bytes(kept, start, size)


@routine
def _is_equal(shelf: Address, number: int, value: Value) -> bool:
    top = state.top
    is_equal = equal(value_on(shelf, number), value)
    state.top = top
    store(shelf, UNLIKE, load(shelf, UNLIKE) + is_equal)
    return is_equal


@instruction(
    "{r}p = inttoptr i64 {0} to ptr",
    "call void @llvm.prefetch.p0(ptr {r}p, i32 1, i32 3, i32 1)",
    needs="declare void @llvm.prefetch.p0(ptr, i32, i32, i32)",
)
def _prefetch(address: Address) -> None:
    """Start to bring a word into the processor's cache."""
