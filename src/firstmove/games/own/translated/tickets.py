"""Sorting moves by tickets. A ticket is a word: a move's rank, and below that its index in a list.

Most lists of moves have one shape, such as all numbers or all pairs. They are then ranked column by
column, with each column as a digit. Sorting takes no branch on the data, which would be slow, since
moves from a set come in no order that a processor can foresee.
"""

from firstmove.translation.runtime.memory import allocate, descending
from firstmove.translation.runtime.values import (
    LEAST_SMALL,
    MOST_SMALL,
    STRING,
    TUPLE,
    is_character,
    is_object,
    is_small,
    item,
    items_of,
    kind_of,
    size_of,
    word_of,
)
from firstmove.translation.runtime.words import (
    Address,
    Value,
    apart,
    clear_words,
    inlined,
    instruction,
    leading_zeros,
    load,
    routine,
    store,
)

INDEX_BITS = 15
INDEX_MASK = 2**INDEX_BITS - 1
MOST_RANK_BITS = 62 - INDEX_BITS
NO_RANKS = 64  # in place of their bits
LETTER_BITS = 7
PAIR_BITS = 16  # for each of its numbers

LANES = 16  # tickets that one instruction compares
MOST_COUNTED = 48  # more tickets than this are sorted by their digits
DIGIT_BITS = 8
_LAST = 2**63 - 1


@inlined
def new_tickets(size: int) -> Address:
    """Room for some tickets, and for what `sorted_tickets` writes after them."""
    return allocate(size + LANES)


@inlined
def write_tickets(listed: Value, tickets: Address) -> int:
    """Give each move a ticket, and say how many bits their ranks take, or else NO_RANKS."""
    size = size_of(listed)
    if size <= MOST_COUNTED and _write_for_pairs(items_of(listed), size, tickets):
        return 2 * PAIR_BITS
    clear_words(tickets, size)
    bits = _rank_column(items_of(listed), size, tickets)
    if bits > MOST_RANK_BITS:
        return NO_RANKS
    for index in range(size):
        store(tickets, index, load(tickets, index) << INDEX_BITS | index)
    return bits


@inlined
def _write_for_pairs(moves: Address, size: int, tickets: Address) -> bool:
    """Write the tickets in one pass, if the moves are of the commonest sort: pairs like (3, 4)."""
    common_bits = 1
    all_bits = 0
    for index in range(size):
        move = load(moves, index)
        if kind_of(move) != TUPLE or size_of(move) != 2:
            return False
        left, right = item(move, 0), item(move, 1)
        common_bits &= left & right
        all_bits |= left | right
        store(tickets, index, (word_of(left) << PAIR_BITS | word_of(right)) << INDEX_BITS | index)
    return is_small(common_bits) and not word_of(all_bits) >> PAIR_BITS


@routine
def _rank_column(values: Address, size: int, ranks: Address) -> int:
    """Add a digit to each rank, which sorts as its value does, and give the digits' bits."""
    first = load(values, 0)
    if is_small(first):
        return _rank_numbers(values, size, ranks)
    if kind_of(first) == TUPLE:
        return _rank_tuples(values, size, ranks)
    differences = 0
    for index in range(size):
        differences |= load(values, index) ^ first
    if not differences and (not is_object(first) or kind_of(first) == STRING):
        return 0
    return _rank_strings(values, size, ranks)


@inlined
def _rank_numbers(values: Address, size: int, ranks: Address) -> int:
    least, most = MOST_SMALL, LEAST_SMALL
    common_bits = 1
    for index in range(size):
        value = load(values, index)
        common_bits &= value
        least, most = min(least, word_of(value)), max(most, word_of(value))
    if not is_small(common_bits):
        return NO_RANKS
    bits: int = 64 - leading_zeros(most - least)
    for index in range(size):
        store(ranks, index, load(ranks, index) << bits | word_of(load(values, index)) - least)
    return bits


@inlined
def _rank_tuples(values: Address, size: int, ranks: Address) -> int:
    width = size_of(load(values, 0))
    for index in range(size):
        if kind_of(load(values, index)) != TUPLE or size_of(load(values, index)) != width:
            return NO_RANKS
    descending()
    column = allocate(size)
    bits = 0
    for place in range(width):
        for index in range(size):
            store(column, index, item(load(values, index), place))
        bits += _rank_column(column, size, ranks)
        if bits > MOST_RANK_BITS:
            return NO_RANKS
    return bits


@apart
def _rank_strings(values: Address, size: int, ranks: Address) -> int:
    """Short strings of plain letters are ranked by their codes, with 0 past the end of each."""
    longest = 1
    for index in range(size):
        value = load(values, index)
        if kind_of(value) == STRING:
            longest = max(longest, size_of(value))
        elif not is_character(value):
            return NO_RANKS
    bits = LETTER_BITS * longest
    if bits > MOST_RANK_BITS:
        return NO_RANKS
    all_codes = 0
    for index in range(size):
        value = load(values, index)
        length = size_of(value) if is_object(value) else 1
        rank = load(ranks, index)
        for place in range(length):
            code = ((item(value, place) if is_object(value) else value) >> 3) + 1
            all_codes |= code
            rank = rank << LETTER_BITS | code
        store(ranks, index, rank << LETTER_BITS * (longest - length))
    return NO_RANKS if all_codes >> LETTER_BITS else bits


@inlined
def ranks_rise(tickets: Address, size: int) -> bool:
    """Whether each rank is higher than the last."""
    all_rise = True
    for index in range(1, size):
        all_rise &= load(tickets, index - 1) | INDEX_MASK < load(tickets, index)
    return all_rise


@routine
def sorted_tickets(tickets: Address, size: int, bits: int) -> Address:
    """The tickets in order, given the bits of their ranks. It may overwrite them."""
    others = allocate(size)
    if size <= MOST_COUNTED:
        _sort_by_counting(tickets, size, others)
        return others
    for lowest_bit in range(INDEX_BITS, INDEX_BITS + bits, DIGIT_BITS):
        _sort_by_digit(tickets, size, others, lowest_bit)
        tickets, others = others, tickets
    return tickets


@inlined
def _sort_by_counting(tickets: Address, size: int, target: Address) -> None:
    """A ticket's place is the number of those below it."""
    for lane in range(LANES):
        store(tickets, size + lane, _LAST)
    for index in range(size):
        ticket = load(tickets, index)
        place = 0
        for first in range(0, size, LANES):
            place += _count_below(tickets + 8 * first, ticket)
        store(target, place, ticket)


@inlined
def _sort_by_digit(tickets: Address, size: int, target: Address, lowest_bit: int) -> None:
    """One pass of a radix sort."""
    mask = (1 << DIGIT_BITS) - 1
    places = allocate(mask + 1)
    clear_words(places, mask + 1)
    for index in range(size):
        digit = load(tickets, index) >> lowest_bit & mask
        store(places, digit, load(places, digit) + 1)
    total = 0
    for digit in range(mask + 1):
        count = load(places, digit)
        store(places, digit, total)
        total += count
    for index in range(size):
        digit = load(tickets, index) >> lowest_bit & mask
        store(target, load(places, digit), load(tickets, index))
        store(places, digit, load(places, digit) + 1)


@instruction(
    "{r}p = inttoptr i64 {0} to ptr",
    "{r}t = load <16 x i64>, ptr {r}p, align 8, !tbaa !1",
    "{r}o = insertelement <16 x i64> poison, i64 {1}, i64 0",
    "{r}a = shufflevector <16 x i64> {r}o, <16 x i64> poison, <16 x i32> zeroinitializer",
    "{r}b = icmp slt <16 x i64> {r}t, {r}a",
    "{r}m = bitcast <16 x i1> {r}b to i16",
    "{r}w = zext i16 {r}m to i64",
    "{r} = call i64 @llvm.ctpop.i64(i64 {r}w)",
    needs="declare i64 @llvm.ctpop.i64(i64)",
)
def _count_below(words: Address, word: int) -> Value:
    """How many of the LANES words at an address are less than this one."""
