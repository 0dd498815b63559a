"""A position's moves in the order that `Referee.status` gives them, with each move once.

This follows moves.py. Where it can, it sorts the moves by their tickets, which is much quicker.
"""

from firstmove.games.own.translated.facts import HAS_TWIN, KNOWN, RANK, are_spelt_alike, facts_of
from firstmove.games.own.translated.questions import ask_name, ask_play
from firstmove.games.own.translated.tickets import (
    INDEX_BITS,
    INDEX_MASK,
    NO_RANKS,
    new_tickets,
    ranks_rise,
    sorted_tickets,
    write_tickets,
)
from firstmove.translation.runtime.comparing import are_ordered, equal, less
from firstmove.translation.runtime.hashing import hash_of
from firstmove.translation.runtime.memory import allocate, descending
from firstmove.translation.runtime.sequences import characters_of, new_sequence
from firstmove.translation.runtime.sets import members_of
from firstmove.translation.runtime.values import (
    BIG,
    COMPARED_SHIFT,
    FROZENSET,
    HASHABLE,
    NONE,
    NOTHING,
    ORDERED,
    RECORD,
    STRING,
    TUPLE,
    are_small,
    character,
    class_of,
    is_character,
    is_object,
    item,
    items_of,
    kind_of,
    put,
    set_size,
    size_of,
    traits_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    fail,
    inlined,
    leading_zeros,
    load,
    routine,
    state,
    store,
)

LESS, SAME, MORE, UNORDERED = -1, 0, 1, 2
OPENING_BRACE = ord("{")


@inlined
def in_order(listed: Value, position: Value) -> Value:
    """A sequence of at least one move, sorted and without repeats. It may be the same sequence."""
    previous = item(listed, 0)
    all_rise = previous & 1  # the lowest bit is set in a small number
    if all_rise:
        for index in range(1, size_of(listed)):
            move = item(listed, index)
            all_rise &= move & (previous < move)
            previous = move
    return listed if all_rise else _put_in_order(listed, position)


@apart
def _put_in_order(listed: Value, position: Value) -> Value:
    top = state.top
    moves = new_sequence(TUPLE, size_of(listed))
    tickets = new_tickets(size_of(listed))
    bits = write_tickets(listed, tickets)
    if bits == NO_RANKS:
        state.top = top
        return _compared_in_order(listed, position)
    if ranks_rise(tickets, size_of(listed)):
        state.top = top
        return listed
    _fill_by_tickets(moves, sorted_tickets(tickets, size_of(listed), bits), listed, position)
    state.top = tickets
    return moves


@routine
def _fill_by_tickets(moves: Value, tickets: Address, listed: Value, position: Value) -> None:
    """Write the moves in the order of some tickets. Of those that share a rank, one is kept."""
    source, target = items_of(listed), items_of(moves)
    store(target, 0, load(source, load(tickets, 0) & INDEX_MASK))
    count = 1
    for index in range(1, size_of(listed)):
        move = load(source, load(tickets, index) & INDEX_MASK)
        if (load(tickets, index) ^ load(tickets, index - 1)) >> INDEX_BITS:
            store(target, count, move)
            count += 1
        else:
            _check_repeat(load(target, count - 1), move, position)
    set_size(moves, count)


@apart
def _check_repeat(first: Value, again: Value, position: Value) -> None:
    """A move that is listed twice counts once, so the two must be the same move."""
    if first == again:
        return
    if not equal(first, again):
        fail("two moves that sort alike")
    if not are_spelt_alike(first, again):
        one, other = ask_play(position, first), ask_play(position, again)
        if one == NONE or not equal(one, other) or not are_spelt_alike(one, other):
            fail("equal moves that do different things")


@apart
def _compared_in_order(listed: Value, position: Value) -> Value:
    """Any moves in order: as they compare, or else with their sets sorted, or else by name."""
    has_sets = 0
    for index in range(size_of(listed)):
        if is_object(item(listed, index)):
            has_sets |= _check_hashable(item(listed, index))
    moves = NOTHING
    if kind_of(item(listed, 0)) != FROZENSET:
        moves = _by_keys(listed, listed, position)
    if moves == NOTHING and has_sets:
        keys = _each_without_sets(listed, position)
        if keys != NOTHING:
            moves = _by_keys(keys, listed, position)
    if moves != NOTHING:
        return moves
    if ask_name(position, item(listed, 0)) == NONE:
        return _by_usual_names(listed, position)
    if has_sets:
        fail("moves that hold sets, and sort only by move_name")
    return _by_own_names(listed, position)


@routine
def _check_hashable(thing: Value) -> bool:
    """Fail unless an object can be hashed, and say whether it holds a frozenset."""
    kind = kind_of(thing)
    if kind in (STRING, FROZENSET) or kind >= BIG:
        return kind == FROZENSET
    if kind != TUPLE and kind != RECORD:
        fail("a move that is not hashable")
    if kind == RECORD and not traits_of(thing) & HASHABLE:
        hash_of(thing)
    descending()
    has_sets = False
    for index in range(size_of(thing)):
        part = item(thing, index)
        if is_object(part) and kind_of(part) != STRING:
            has_sets |= _check_hashable(part)
    return has_sets


@routine
def _by_keys(keys: Value, listed: Value, position: Value) -> Value:
    """The moves in the order of their keys, or NOTHING if some two keys have no order.

    Each is compared with both its neighbours as it is put in, which proves the whole order.
    """
    size = size_of(listed)
    placed = allocate(size)  # the keys so far
    moves = new_sequence(TUPLE, size)
    count = 0
    for index in range(size):
        key = item(keys, index)
        low, high = 0, count
        middle = count - 1  # moves often come in order
        order = LESS
        while low < high and order != SAME:
            order = _compare(load(placed, middle), key)
            if order == UNORDERED:
                return NOTHING
            if order == SAME:
                _check_repeat(item(moves, middle), item(listed, index), position)
            elif order == LESS:
                low = middle + 1
            else:
                high = middle
            middle = low + high >> 1
        if order != SAME:
            for place in range(count, low, -1):
                store(placed, place, load(placed, place - 1))
                put(moves, place, item(moves, place - 1))
            store(placed, low, key)
            put(moves, low, item(listed, index))
            count += 1
    set_size(moves, count)
    return moves


@routine
def _compare(one: Value, other: Value) -> int:
    """How one hashable value stands to another: LESS, SAME, MORE or UNORDERED."""
    kind = kind_of(one)
    if kind == kind_of(other):
        if kind in (TUPLE, STRING):
            return _compare_items(one, other, size_of(one), size_of(other))
        if kind == RECORD and class_of(one) == class_of(other) and traits_of(one) & ORDERED:
            compared = traits_of(one) >> COMPARED_SHIFT
            return _compare_items(one, other, compared, compared)
    if equal(one, other):
        return SAME
    if not are_ordered(one, other):
        return UNORDERED
    if less(one, other):
        return LESS
    return MORE if less(other, one) else UNORDERED


@inlined
def _compare_items(one: Value, other: Value, size: int, other_size: int) -> int:
    for index in range(min(size, other_size)):
        left, right = item(one, index), item(other, index)
        if left != right:
            if are_small(left, right) or (is_character(left) and is_character(right)):
                return LESS if left < right else MORE
            descending()
            order = _compare(left, right)
            if order != SAME:
                return order
    return (size > other_size) - (size < other_size)


@routine
def _each_without_sets(sequence: Value, position: Value) -> Value:
    """A sequence with each frozenset in it as a sorted tuple, or NOTHING if one has no order."""
    descending()
    keys = new_sequence(TUPLE, size_of(sequence))
    for index in range(size_of(sequence)):
        key = item(sequence, index)
        if kind_of(key) == TUPLE:
            key = _each_without_sets(key, position)
        elif kind_of(key) == FROZENSET:
            members = members_of(key)
            key = _each_without_sets(members, position)
            if key != NOTHING:
                key = _by_keys(key, key, position)
            if key != NOTHING and size_of(key) != size_of(members):
                key = NOTHING
        if key == NOTHING:
            return NOTHING
        put(keys, index, key)
    return keys


@routine
def _by_usual_names(listed: Value, position: Value) -> Value:
    """The moves in the order of `str(move)`."""
    size = size_of(listed)
    tickets = new_tickets(size)
    for index in range(size):
        store(tickets, index, facts_of(item(listed, index)))
    for index in range(size):  # only now are the ranks settled
        facts = load(tickets, index)
        if not load(facts, RANK):
            fail("moves that sort only by names that it cannot work out")
        if load(facts, HAS_TWIN):
            _check_has_no_twin(listed, index)
        store(tickets, index, load(facts, RANK) << INDEX_BITS | index)
    bits = 64 - leading_zeros(load(state.memory, KNOWN))
    moves = new_sequence(TUPLE, size)
    _fill_by_tickets(moves, sorted_tickets(tickets, size, bits), listed, position)
    return moves


@routine
def _check_has_no_twin(listed: Value, index: int) -> None:
    """Fail if any move equals this one, and yet might have another name."""
    move = item(listed, index)
    for other in range(size_of(listed)):
        is_equal = other != index and equal(item(listed, other), move)
        if is_equal and not are_spelt_alike(item(listed, other), move):
            fail("equal moves with different names")


@routine
def _by_own_names(listed: Value, position: Value) -> Value:
    """The moves in the order of the game's `move_name`."""
    size = size_of(listed)
    names = new_sequence(TUPLE, size)
    hashes = allocate(size)
    for index in range(size):
        name = characters_of(ask_name(position, item(listed, index)))
        for place in range(size_of(name)):
            if item(name, place) == character(OPENING_BRACE):
                fail("a move's name that may print a set")
        put(names, index, name)
        store(hashes, index, hash_of(item(listed, index)))
        for earlier in range(index):
            if load(hashes, earlier) == load(hashes, index):
                _check_has_no_twin(listed, index)
    return _by_keys(names, listed, position)
