"""Sets and frozensets.

The order of a set depends on how it came to be. So each operation takes the same steps as CPython:
which operand it copies or goes through, when it grows, and which of two equal members it keeps.
"""

from firstmove.translation.runtime import dicts, hashing, iterators, sequences
from firstmove.translation.runtime.memory import allocate, changing, descending
from firstmove.translation.runtime.set_tables import (
    BITMAP,
    CHANGES,
    DUMMY,
    ENTRIES,
    FEWEST_SLOTS,
    FILL,
    FINGER,
    HASH,
    JUMP_SHIFT,
    MASK,
    MEMBER,
    bitmap_size,
    copy_of_set,
    count_members,
    empty_set,
    entries_in,
    entry_at,
    expect_more,
    fill_from,
    give_table,
    grow,
    is_taken,
    jump,
    last_neighbour,
    list_members,
    lowest_bit,
    note_change,
    probe,
    remove_entry,
    set_of_chosen,
    settle,
    take_slot,
    take_table,
)
from firstmove.translation.runtime.values import (
    FROZENSET,
    NOTHING,
    SET,
    TUPLE,
    is_sequence,
    item,
    items_of,
    kind_of,
    set_size,
    size_of,
    word_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    fail,
    inlined,
    load,
    rare,
    routine,
    shifted_down,
    store,
)


@inlined
def is_set(value: Value) -> bool:
    return kind_of(value) == SET


@inlined
def is_frozenset(value: Value) -> bool:
    return kind_of(value) == FROZENSET


@inlined
def is_any_set(value: Value) -> bool:
    return kind_of(value) in (SET, FROZENSET)


@inlined
def is_itself(members: Value, other: Value) -> bool:
    is_same: bool = other == members
    return is_same


@inlined
def version_of(members: Value) -> int:
    version: int = load(members, CHANGES) << 32 | size_of(members)
    return version


@routine
def members_of(members: Value) -> Value:
    """A new tuple of a set's members."""
    listed = sequences.new_sequence(TUPLE, size_of(members))
    list_members(items_of(listed), members)
    return listed


# One member.


@inlined
def _find(members: Value, hashed: int, member: Value) -> Address:
    """The entry of an equal member, or 0. The first with the same hash nearly always is that."""
    slot = probe(members, hashed)
    if slot < 0:
        return 0
    entry = entry_at(load(members, ENTRIES), slot)
    if hashing.are_same_key(load(entry, MEMBER), member):
        return entry
    return max(_search(members, hashed, member), 0)


@apart
def _search(members: Value, hashed: int, member: Value) -> int:
    """The entry of an equal member. If there is none, `~slot` for the slot where it would go."""
    bitmap = load(members, BITMAP)
    entries = load(members, ENTRIES)
    mask = load(members, MASK)
    start = hashed & mask
    hash_left = hashed
    last_dummy = -1
    while True:
        for slot in range(start, last_neighbour(start, mask) + 1):
            if not is_taken(bitmap, slot):
                return ~(slot if last_dummy < 0 else last_dummy)
            entry = entry_at(entries, slot)
            if load(entry, HASH) == hashed and hashing.are_same_key(load(entry, MEMBER), member):
                return entry
            if load(entry, HASH) == DUMMY:
                last_dummy = slot
        hash_left = shifted_down(hash_left, JUMP_SHIFT)
        start = jump(start, hash_left, mask)


@apart
def _add(members: Value, hashed: int, member: Value) -> None:
    slot = ~probe(members, hashed)
    if slot < 0 or load(members, FILL) != size_of(members):
        _add_by_search(members, hashed, member)
    else:
        settle(members, slot, hashed, member)


@apart
def _add_by_search(members: Value, hashed: int, member: Value) -> None:
    slot = ~_search(members, hashed, member)
    if slot >= 0 and is_taken(load(members, BITMAP), slot):  # by a dummy
        take_slot(load(members, BITMAP), load(members, ENTRIES), slot, hashed, member)
        count_members(members, 1)
    elif slot >= 0:
        settle(members, slot, hashed, member)


@routine
def _remove(members: Value, hashed: int, member: Value) -> bool:
    """Remove a member, and say whether it was there."""
    entry = _search(members, hashed, member)
    if entry > 0:
        remove_entry(members, entry)
    return entry > 0


@inlined
def _hash_to_look_for(member: Value) -> int:
    """A set cannot be a member, but may be looked for as if it were a frozenset."""
    return hashing.hash_of_members(member) if is_set(member) else hashing.inlined_hash_of(member)


@routine
def has_member(members: Value, member: Value) -> bool:
    return _find(members, _hash_to_look_for(member), member) != 0


@routine
def add_member(members: Value, member: Value) -> None:
    changing(members)
    _add(members, hashing.inlined_hash_of(member), member)


@routine
def discard_member(members: Value, member: Value) -> bool:
    """Remove a member, and say whether it was there."""
    changing(members)
    return _remove(members, _hash_to_look_for(member), member)


@routine
def pop_member(members: Value) -> Value:
    if size_of(members) == 0:
        fail("a pop from an empty set")
    changing(members)
    slot = load(members, FINGER)
    while True:
        slot &= load(members, MASK)
        entry = entry_at(load(members, ENTRIES), slot)
        if is_taken(load(members, BITMAP), slot) and load(entry, HASH) != DUMMY:
            remove_entry(members, entry)
            store(members, FINGER, slot + 1)
            return load(entry, MEMBER)
        slot += 1


# Making sets.


@inlined
def new_set() -> Value:
    return empty_set(SET, FEWEST_SLOTS - 1)


@inlined
def frozen(members: Value) -> Value:
    """Turn a set that nobody else holds into a frozenset."""
    store(members, 0, load(members, 0) - SET + FROZENSET)
    return members


@routine
def set_of(kind: int, source: Value) -> Value:
    """A set or a frozenset of all that an iterable gives."""
    if kind == FROZENSET and is_frozenset(source):
        return source
    if is_any_set(source):
        return copy_of_set(kind, source)
    made = empty_set(kind, FEWEST_SLOTS - 1)
    update_from(made, source)
    return made


@inlined
def constant_display_of(members: Value) -> Value:
    """A display of three or more constants, which CPython keeps as a frozenset, and copies."""
    return copy_of_set(SET, members)


@rare
def fill_constant_set(target: Value, members: Value, layout: Value) -> None:
    """Give a constant its table. compiler/set_layout.py describes the layout."""
    set_size(target, 0)
    give_table(target, word_of(item(layout, 0)) if size_of(layout) else FEWEST_SLOTS - 1)
    for index in range(size_of(layout) - 1):
        slot = word_of(item(layout, index + 1))
        member = item(members, index) if index < size_of(members) else NOTHING
        hashed = hashing.hash_of(member) if member else DUMMY
        take_slot(load(target, BITMAP), load(target, ENTRIES), slot, hashed, member)
        store(target, FILL, index + 1)
        set_size(target, size_of(members))
    if size_of(layout) == 0:
        _add_items(target, members)


# Methods that change a set. The other operand is any iterable.


@routine
def clear_set(members: Value) -> None:
    changing(members)
    give_table(members, FEWEST_SLOTS - 1)
    set_size(members, 0)
    note_change(members)


@apart
def _add_items(members: Value, sequence: Value) -> None:
    for index in range(size_of(sequence)):
        member = item(sequence, index)
        _add(members, hashing.inlined_hash_of(member), member)


@apart
def _merge(members: Value, other: Value) -> None:
    count = size_of(other)
    if other == members or count == 0:
        return
    expect_more(members, count)
    if load(members, FILL) == 0:
        fill_from(members, other)
        return
    entries = entries_in(other)
    for index in range(count):
        entry = load(entries, index)
        _add(members, load(entry, HASH), load(entry, MEMBER))


@apart
def update_from(members: Value, other: Value) -> None:
    changing(members)
    if is_any_set(other):
        _merge(members, other)
    elif is_sequence(other):
        _add_items(members, other)
    elif dicts.is_plain_dict(other):
        expect_more(members, size_of(other))
        _add_items(members, dicts.keys_of(other))
    else:
        iterator = iterators.iterator_over(other)
        member = iterators.next_of(iterator, NOTHING)
        while member:
            add_member(members, member)
            member = iterators.next_of(iterator, NOTHING)


@inlined
def _drop_dummies(members: Value) -> None:
    if load(members, FILL) - size_of(members) > load(members, MASK) >> 2:
        grow(members)


@apart
def _remove_members(members: Value, other: Value) -> None:
    entries = entries_in(other)
    for index in range(size_of(other)):
        entry = load(entries, index)
        _remove(members, load(entry, HASH), load(entry, MEMBER))
    _drop_dummies(members)


@apart
def remove_all(members: Value, other: Value) -> None:
    changing(members)
    if other == members:
        clear_set(members)
    elif is_any_set(other):
        _remove_members(members, other)
    else:
        iterator = iterators.iterator_over(other)
        member = iterators.next_of(iterator, NOTHING)
        while member:
            changing(members)
            _remove(members, hashing.hash_of(member), member)
            member = iterators.next_of(iterator, NOTHING)
        _drop_dummies(members)


@inlined
def _toggle(members: Value, hashed: int, member: Value) -> None:
    if not _remove(members, hashed, member):
        _add(members, hashed, member)


@apart
def toggle_all(members: Value, other: Value) -> None:
    """Remove each of some values that a set has, and add the rest."""
    if other == members:
        clear_set(members)
    elif dicts.is_plain_dict(other):
        changing(members)
        keys = dicts.keys_of(other)
        for index in range(size_of(keys)):
            _toggle(members, hashing.hash_of(item(keys, index)), item(keys, index))
    else:
        toggled = other if is_any_set(other) else set_of(SET, other)
        changing(members)  # only now, since a stored generator may have read it
        entries = entries_in(toggled)
        for index in range(size_of(toggled)):
            entry = load(entries, index)
            _toggle(members, load(entry, HASH), load(entry, MEMBER))


@routine
def become(members: Value, result: Value) -> None:
    """Give a set the members of a new one, in their slots."""
    changing(members)
    take_table(members, result)


# Methods that make a set, of the first operand's kind. The other operand is any iterable.


@inlined
def copy_of(members: Value) -> Value:
    return copy_of_set(kind_of(members), members)


@inlined
def _flip_shared(bitmap: Address, source: Value, other: Value) -> None:
    """Flip the bit of each of a set's slots whose member another has too. It asks the smaller."""
    is_turned = size_of(other) < size_of(source)
    asking = other if is_turned else source
    asked = source if is_turned else other
    for word in range(bitmap_size(load(asking, MASK))):
        bits = load(load(asking, BITMAP), word)
        while bits:
            entry = entry_at(load(asking, ENTRIES), 64 * word + lowest_bit(bits))
            bits &= bits - 1
            hashed = load(entry, HASH)
            found = _find(asked, hashed, load(entry, MEMBER)) if hashed != DUMMY else 0
            if found:
                slot = (found if is_turned else entry) - load(source, ENTRIES) >> 4
                store(bitmap, slot >> 6, load(bitmap, slot >> 6) ^ 1 << slot)


@apart
def _sifted(kind: int, source: Value, other: Value, are_shared: bool) -> Value:
    """The members of a set that another has too, or else those that it lacks."""
    words = bitmap_size(load(source, MASK))
    chosen = allocate(words)
    for word in range(words):
        store(chosen, word, load(load(source, BITMAP), word) & (0 if are_shared else -1))
    _flip_shared(chosen, source, other)
    return set_of_chosen(kind, source, chosen)


@inlined
def _shared_members(members: Value, other: Value) -> Value:
    if other == members:
        return copy_of(members)
    if size_of(other) > size_of(members):
        return _sifted(kind_of(members), members, other, True)
    return _sifted(kind_of(members), other, members, True)


@apart
def shared_with(members: Value, other: Value) -> Value:
    if is_any_set(other):
        return _shared_members(members, other)
    made = empty_set(kind_of(members), FEWEST_SLOTS - 1)
    iterator = iterators.iterator_over(other)
    member = iterators.next_of(iterator, NOTHING)
    while member:
        hashed = hashing.hash_of(member)
        if _search(members, hashed, member) > 0:
            _add(made, hashed, member)
            if size_of(made) == size_of(members):
                break
        member = iterators.next_of(iterator, NOTHING)
    return made


@inlined
def _is_far_larger(members: Value, other: Value) -> bool:
    """Whether CPython would copy a set and remove the other's members, and not sift it."""
    return size_of(members) >> 2 > size_of(other)


@apart
def without(members: Value, other: Value) -> Value:
    if is_any_set(other):
        return difference(members, other)
    if dicts.is_plain_dict(other) and not _is_far_larger(members, other):
        return _sifted(kind_of(members), members, set_of(SET, other), False)
    made = copy_of(members)
    remove_all(made, other)
    return made


@routine
def toggled_by(members: Value, other: Value) -> Value:
    made = empty_set(kind_of(members), FEWEST_SLOTS - 1)
    update_from(made, other)
    toggle_all(made, members)
    return made


# Operators, of which both operands must be sets. A frozenset is never changed in place.


@inlined
def _check_are_sets(left: Value, right: Value) -> None:
    if not is_any_set(left) or not is_any_set(right):
        fail("an operator between a set and something else")


@routine
def union(left: Value, right: Value) -> Value:
    _check_are_sets(left, right)
    made = copy_of(left)
    if right != left:
        _merge(made, right)
    return made


@routine
def intersection(left: Value, right: Value) -> Value:
    _check_are_sets(left, right)
    return _shared_members(left, right)


@routine
def difference(left: Value, right: Value) -> Value:
    _check_are_sets(left, right)
    if not _is_far_larger(left, right):
        return _sifted(kind_of(left), left, right, False)
    made = copy_of(left)
    _remove_members(made, right)
    return made


@routine
def symmetric_difference(left: Value, right: Value) -> Value:
    _check_are_sets(left, right)
    return toggled_by(left, right)


@routine
def union_in_place(left: Value, right: Value) -> Value:
    if not is_set(left) or not is_any_set(right):
        return union(left, right)
    changing(left)
    _merge(left, right)
    return left


@routine
def intersection_in_place(left: Value, right: Value) -> Value:
    if not is_set(left):
        return intersection(left, right)
    become(left, intersection(left, right))
    return left


@routine
def difference_in_place(left: Value, right: Value) -> Value:
    if not is_set(left) or not is_any_set(right):
        return difference(left, right)
    remove_all(left, right)
    return left


@routine
def symmetric_difference_in_place(left: Value, right: Value) -> Value:
    if not is_set(left) or not is_any_set(right):
        return symmetric_difference(left, right)
    toggle_all(left, right)
    return left


# Comparing.


@apart
def _has_any(source: Value, other: Value, is_shared: bool) -> bool:
    """Whether a set has any member that another has too, or else any that it lacks."""
    descending()
    for word in range(bitmap_size(load(source, MASK))):
        bits = load(load(source, BITMAP), word)
        while bits:
            entry = entry_at(load(source, ENTRIES), 64 * word + lowest_bit(bits))
            bits &= bits - 1
            hashed = load(entry, HASH)
            if hashed != DUMMY and (_find(other, hashed, load(entry, MEMBER)) != 0) == is_shared:
                return True
    return False


@apart
def _gives_any(iterable: Value, members: Value, is_shared: bool) -> bool:
    """Likewise for an iterable that is not a set."""
    iterator = iterators.iterator_over(iterable)
    member = iterators.next_of(iterator, NOTHING)
    while member and (_search(members, hashing.hash_of(member), member) > 0) != is_shared:
        member = iterators.next_of(iterator, NOTHING)
    is_found: bool = member != NOTHING
    return is_found


@inlined
def is_subset(left: Value, right: Value) -> bool:
    return size_of(left) <= size_of(right) and not _has_any(left, right, False)


@inlined
def sets_equal(left: Value, right: Value) -> bool:
    return size_of(left) == size_of(right) and not _has_any(left, right, False)


@routine
def is_within(members: Value, other: Value) -> bool:
    return is_subset(members, other if is_any_set(other) else set_of(SET, other))


@routine
def has_all(members: Value, other: Value) -> bool:
    if is_any_set(other):
        return is_subset(other, members)
    return not _gives_any(other, members, False)


@routine
def has_none(members: Value, other: Value) -> bool:
    if not is_any_set(other):
        return not _gives_any(other, members, True)
    if size_of(other) > size_of(members):
        return not _has_any(members, other, True)
    return not _has_any(other, members, True)
