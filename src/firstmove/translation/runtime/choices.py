"""Products, permutations and combinations, each as a tuple of places that is stepped in order.

The places are bare words, and only these routines look at them.
"""

from firstmove.translation.runtime.lists import reverse_words
from firstmove.translation.runtime.sequences import new_sequence
from firstmove.translation.runtime.values import TUPLE, item, items_of, put, size_of
from firstmove.translation.runtime.words import Value, routine


@routine
def first_places(size: int, gap: int) -> Value:
    places = new_sequence(TUPLE, size)
    for index in range(size):
        put(places, index, index * gap)
    return places


@routine
def chosen(pool: Value, places: Value, size: int) -> Value:
    """A tuple of the pool's items at the first few places."""
    row = new_sequence(TUPLE, size)
    for index in range(size):
        put(row, index, item(pool, item(places, index)))
    return row


@routine
def one_from_each(pools: Value, places: Value) -> Value:
    row = new_sequence(TUPLE, size_of(pools))
    for index in range(size_of(pools)):
        put(row, index, item(item(pools, index), item(places, index)))
    return row


@routine
def are_all_stocked(pools: Value) -> bool:
    stocked = 0
    while stocked < size_of(pools) and size_of(item(pools, stocked)) > 0:
        stocked += 1
    return stocked == size_of(pools)


@routine
def next_in_product(places: Value, pools: Value) -> bool:
    """Count up by one, as an odometer does. Like the two below, it says whether it could."""
    for index in range(size_of(pools) - 1, -1, -1):
        place = item(places, index) + 1
        if place < size_of(item(pools, index)):
            put(places, index, place)
            return True
        put(places, index, 0)
    return False


@routine
def next_combination(places: Value, pool_size: int, gap: int) -> bool:
    """Raise the last place that has room, and close up those after it, each `gap` apart."""
    size = size_of(places)
    for index in range(size - 1, -1, -1):
        place = item(places, index) + 1
        if place + (size - 1 - index) * gap < pool_size:
            for later in range(index, size):
                put(places, later, place + (later - index) * gap)
            return True
    return False


@routine
def next_permutation(places: Value, size: int) -> bool:
    """Step to the next order of all the places that differs within the first `size`."""
    total = size_of(places)
    reverse_words(items_of(places) + 8 * size, total - size)  # skips the orders of the rest
    pivot = total - 2
    while pivot >= 0 and item(places, pivot) > item(places, pivot + 1):
        pivot -= 1
    if pivot < 0:
        return False
    place = item(places, pivot)
    higher = total - 1
    while item(places, higher) < place:
        higher -= 1
    put(places, pivot, item(places, higher))
    put(places, higher, place)
    reverse_words(items_of(places) + 8 * (pivot + 1), total - pivot - 1)
    return True
