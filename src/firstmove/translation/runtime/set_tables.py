"""The table within a set. Each member has the slot that CPython gives it, so the order is the same.

A slot's entry is two words: a hash and a member. A bitmap tells which slots are taken, so a new
table needs next to no clearing, and going through one skips the gaps. A member that is removed
leaves a dummy, which keeps its slot taken. Nothing here compares members: sets.py does that.
"""

from firstmove.translation.runtime.memory import allocate
from firstmove.translation.runtime.values import MOST_ITEMS, PLAIN, header, set_size, size_of
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    clear_words,
    copy_words,
    fail,
    inlined,
    instruction,
    leading_zeros,
    load,
    quotient,
    routine,
    shifted_down,
    store,
)

# The words of a set, after its header.
ENTRIES, BITMAP = 1, 2  # addresses. The entries follow the bitmap
MASK = 3  # one less than the number of slots, which is a power of two
FILL = 4  # the slots that are taken, by members and by dummies
FINGER = 5  # the slot at which `pop` starts to look
CHANGES = 6  # how many there have been, apart from those that only add a member
SET_WORDS = 7

HASH, MEMBER = 0, 1  # the words of an entry
DUMMY = -1  # in place of a hash, which is never this

FEWEST_SLOTS = 8
NEIGHBOURS = 9  # the slots after one that are tried before a jump, if the table has them all
JUMP_SHIFT = 5  # each jump uses so many bits less of the hash
LARGE_SIZE = 50_000  # above which a set grows more slowly


@instruction(
    "{r} = call i64 @llvm.cttz.i64(i64 {0}, i1 0)", needs="declare i64 @llvm.cttz.i64(i64, i1)"
)
def lowest_bit(word: int) -> Value:
    """The place of the lowest bit that is set. For 0, it is 64."""


@inlined
def bitmap_size(mask: int) -> int:
    return (mask >> 6) + 1


@inlined
def entry_at(entries: Address, slot: int) -> Address:
    return entries + 16 * slot


@inlined
def is_taken(bitmap: Address, slot: int) -> bool:
    is_set: bool = load(bitmap, slot >> 6) >> slot & 1 != 0
    return is_set


@inlined
def last_neighbour(slot: int, mask: int) -> int:
    """Where a search that has come to a slot will jump away."""
    return slot + NEIGHBOURS if slot + NEIGHBOURS <= mask else slot


@inlined
def jump(slot: int, hash_left: int, mask: int) -> int:
    return 5 * slot + 1 + hash_left & mask


@inlined
def is_crowded(fill: int, mask: int) -> bool:
    return 5 * fill >= 3 * mask


@inlined
def mask_for(room: int) -> int:
    """The mask of the smallest table that has more slots than this."""
    if room > MOST_ITEMS:
        fail("a very large set")
    mask: int = shifted_down(-1, leading_zeros(room | FEWEST_SLOTS - 1))
    return mask


@inlined
def give_table(members: Value, mask: int) -> None:
    """Give a set an empty table."""
    words = bitmap_size(mask)
    bitmap = allocate(words + 2 * (mask + 1))
    if words <= 2:  # quicker than a call. The first entry holds nothing yet
        store(bitmap, 0, 0)
        store(bitmap, 1, 0)
    else:
        clear_words(bitmap, words)
    store(members, BITMAP, bitmap)
    store(members, ENTRIES, bitmap + 8 * words)
    store(members, MASK, mask)
    store(members, FILL, 0)


@inlined
def empty_set(kind: int, mask: int) -> Value:
    made = allocate(SET_WORDS)
    store(made, 0, header(kind, 0, PLAIN))
    store(made, FINGER, 0)
    store(made, CHANGES, 0)
    give_table(made, mask)
    return made


@inlined
def count_members(members: Value, more: int) -> None:
    store(members, 0, load(members, 0) + (more << 32))


@inlined
def note_change(members: Value) -> None:
    store(members, CHANGES, load(members, CHANGES) + 1)


@inlined
def take_slot(bitmap: Address, entries: Address, slot: int, hashed: int, member: Value) -> None:
    store(bitmap, slot >> 6, load(bitmap, slot >> 6) | 1 << slot)
    store(entry_at(entries, slot), HASH, hashed)
    store(entry_at(entries, slot), MEMBER, member)


@inlined
def probe(members: Value, hashed: int) -> int:
    """The first slot that holds a hash. If there is none, `~slot` for the first free one."""
    bitmap = load(members, BITMAP)
    mask = load(members, MASK)
    slot: int = hashed & mask
    start = slot
    hash_left = hashed
    while is_taken(bitmap, slot):
        if load(entry_at(load(members, ENTRIES), slot), HASH) == hashed:
            return slot
        slot += 1
        if slot > last_neighbour(start, mask):
            hash_left = shifted_down(hash_left, JUMP_SHIFT)
            start = slot = jump(start, hash_left, mask)
    return ~slot


@inlined
def _free_slot(bitmap: Address, mask: int, hashed: int) -> int:
    """The first slot that is not taken, of those that a hash leads to."""
    start = hashed & mask
    while is_taken(bitmap, start):
        free = shifted_down(~load(bitmap, start >> 6), start)
        if free == 0 and start | 63 < mask:  # the neighbours go on into the next word
            slot: int = (start | 63) + 1 + lowest_bit(~load(bitmap, (start >> 6) + 1))
        else:
            slot = start + lowest_bit(free)
        if slot <= last_neighbour(start, mask):
            return slot
        hashed = shifted_down(hashed, JUMP_SHIFT)
        start = jump(start, hashed, mask)
    return start


@inlined
def _pour_some(members: Value, bits: int, row: Address, most_fill: int) -> int:
    """Add those of a row of 64 entries whose bits are set, and give the bits that did not fit.

    The set must have no dummies, and none of these members. Its size is not brought up to date.
    """
    bitmap = load(members, BITMAP)
    entries = load(members, ENTRIES)
    mask = load(members, MASK)
    fill = load(members, FILL)
    while bits and fill != most_fill:
        entry = entry_at(row, lowest_bit(bits))
        bits &= bits - 1
        hashed = load(entry, HASH)
        member = load(entry, MEMBER)
        if hashed != DUMMY:
            take_slot(bitmap, entries, _free_slot(bitmap, mask, hashed), hashed, member)
            fill += 1
    store(members, FILL, fill)
    return bits


@apart
def _pour(members: Value, old_bitmap: Address, old_mask: int) -> None:
    """Fill a set's empty table from another table, in the order of that one's slots."""
    old_entries = old_bitmap + 8 * bitmap_size(old_mask)
    for word in range(bitmap_size(old_mask)):
        _pour_some(members, load(old_bitmap, word), entry_at(old_entries, 64 * word), -1)


@apart
def set_of_chosen(kind: int, source: Value, chosen: Address) -> Value:
    """A new set, grown member by member, of those in the slots of another that a bitmap has."""
    made = empty_set(kind, FEWEST_SLOTS - 1)
    for word in range(bitmap_size(load(source, MASK))):
        bits = load(chosen, word)
        while bits:
            crowd = quotient(3 * load(made, MASK) + 4, 5)  # the least fill that is crowded
            bits = _pour_some(made, bits, entry_at(load(source, ENTRIES), 64 * word), crowd)
            set_size(made, load(made, FILL))
            if size_of(made) == crowd:
                grow(made)
    return made


@apart
def resize(members: Value, room: int) -> None:
    """Move a set's members to a table of more slots than this, which has no dummies."""
    old_bitmap = load(members, BITMAP)
    old_mask = load(members, MASK)
    give_table(members, mask_for(room))
    _pour(members, old_bitmap, old_mask)
    note_change(members)


@inlined
def grow(members: Value) -> None:
    size = size_of(members)
    resize(members, 2 * size if size > LARGE_SIZE else 4 * size)


@inlined
def expect_more(members: Value, count: int) -> None:
    """Grow once, if need be, before all the members of a set or a dict are added."""
    if is_crowded(load(members, FILL) + count, load(members, MASK)):
        resize(members, 2 * (size_of(members) + count))


@inlined
def settle(members: Value, slot: int, hashed: int, member: Value) -> None:
    """Put a new member in a slot that was never taken."""
    take_slot(load(members, BITMAP), load(members, ENTRIES), slot, hashed, member)
    count_members(members, 1)
    fill = load(members, FILL) + 1
    store(members, FILL, fill)
    if is_crowded(fill, load(members, MASK)):
        grow(members)


@inlined
def remove_entry(members: Value, entry: Address) -> None:
    store(entry, HASH, DUMMY)
    count_members(members, -1)
    note_change(members)


@routine
def fill_from(members: Value, source: Value) -> None:
    """Fill a set's empty table with another set's members. If it can, it keeps their slots."""
    size = size_of(source)
    mask = load(source, MASK)
    set_size(members, size)
    note_change(members)
    if mask == load(members, MASK) and load(source, FILL) == size:
        copy_words(load(members, BITMAP), load(source, BITMAP), bitmap_size(mask) + 2 * (mask + 1))
        store(members, FILL, size)
    else:
        _pour(members, load(source, BITMAP), mask)


@apart
def copy_of_set(kind: int, source: Value) -> Value:
    """A set or a frozenset with another's members, which need not be in the same order."""
    size = size_of(source)
    made = empty_set(kind, mask_for(2 * size if is_crowded(size, FEWEST_SLOTS - 1) else 0))
    fill_from(made, source)
    return made


@routine
def take_table(members: Value, source: Value) -> None:
    """Give a set the table of another, which nobody else holds."""
    copy_words(members + 8 * ENTRIES, source + 8 * ENTRIES, FILL - ENTRIES + 1)
    set_size(members, size_of(source))
    note_change(members)


@inlined
def _list_into(listed: Address, members: Value, wants_members: bool) -> None:
    bitmap = load(members, BITMAP)
    entries = load(members, ENTRIES)
    for word in range(bitmap_size(load(members, MASK))):
        bits = load(bitmap, word)
        while bits:
            entry = entry_at(entries, 64 * word + lowest_bit(bits))
            bits &= bits - 1
            if load(entry, HASH) != DUMMY:
                store(listed, 0, load(entry, MEMBER) if wants_members else entry)
                listed += 8


@routine
def list_members(listed: Address, members: Value) -> None:
    """Write a set's members to an array, in order."""
    _list_into(listed, members, True)


@routine
def entries_in(members: Value) -> Address:
    """A new array of the address of each member's entry, in order."""
    listed = allocate(size_of(members))
    _list_into(listed, members, False)
    return listed
