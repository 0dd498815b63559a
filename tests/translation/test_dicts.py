"""Translated dicts, Counters and defaultdicts against CPython's."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping

import pytest

from tests.translation.test_sets import NAMED, POOLS
from tests.translation.trying import check, results

pytestmark = pytest.mark.usefixtures("unoptimised")


def change(step, table, keys):
    if step == 0:
        for number, key in enumerate(keys):
            table[key] = number
    elif step == 1:
        return [table.pop(key, None) for key in keys]
    elif step == 2:
        return [table.setdefault(key, len(table)) for key in keys]
    elif step == 3:
        return [table.popitem() for _ in keys[: len(table)]]
    elif step == 4:
        table.update((key, len(table)) for key in keys)
    elif step == 5:
        table |= [[key, 5] for key in keys]
    elif step == 6:
        table.update(dict.fromkeys(keys, 6), extra=1)
    elif step == 7:
        table.update(table)
    elif len(keys) < 2:
        table.clear()
    return [(table.get(key), key in table) for key in keys]


def history(steps):
    table, seen = {}, []
    for step, keys in steps:
        before = table.copy()
        seen.append(change(step, table, keys))
        seen.append((list(table.items()), list(table.values()), list(before), before == table))
        table = (table, dict(table), {**table}, before | table, dict(table.items()))[len(keys) % 5]
    return seen


@pytest.mark.slow
def test_dicts_agree_after_any_operations():
    draw = random.Random(0)

    def steps(pool):
        sizes = draw.choices([0, 1, 2, 3, 4, 10, 31, 90], k=30)
        return [(draw.randrange(9), draw.choices(pool, k=size)) for size in sizes]

    check(history, *([steps(pool)] for pool in [*POOLS, [*NAMED, None, len]] * 3))


def counting(first, second):
    left = Counter(first)
    right = Counter(each for each in second)
    right.subtract(first[:2])
    made = [left + right, left - right, right - left, left | right, left & right, +right, -right]
    changed = [left.copy() for _ in range(6)]
    changed[0] += right
    changed[1] -= right
    changed[2] |= right
    changed[3] &= right
    changed[4].update(right, a=2)
    changed[5].subtract(right)
    del changed[5]["absent"]
    ranked = [right.most_common(limit) for limit in (None, -1, 0, 1, 2, 99)]
    compared = left == right, left <= right, left > right, left == dict(left), +right == right
    return made, changed, ranked, compared, list(right.elements()), right.total(), left["absent"]


@pytest.mark.slow
def test_counters_agree():
    draw = random.Random(0)

    def some():
        return draw.choices([1, True, 2, "a", "bc", (0, 1)], k=draw.randrange(9))

    check(counting, ("banana", "bandana"), *((some(), some()) for _ in range(60)))


def grouping(words):
    lists, sets, counts = defaultdict(list), defaultdict(set), defaultdict(int, {"z": 9})
    pairs, nested = defaultdict(lambda: [0, 0]), defaultdict(lambda: defaultdict(int))
    for word in words:
        lists[len(word)].append(word)
        sets[word[0]].add(len(word))
        counts[word] += 1
        pairs[word[0]][len(word) % 2] += 1
        nested[word[0]][word[-1]] += 1
    copied = counts.copy()
    kinds = isinstance(counts, Mapping), isinstance(counts, dict), isinstance(counts, Counter)
    inner = [dict(each) for each in nested.values()]
    return [dict(each) for each in (lists, sets, counts, pairs)], inner, copied["new"], kinds


def test_a_defaultdict_makes_a_new_value_for_each_key():
    check(grouping, [[]], [["ant", "bee", "asp", "ant", "beetle"]], [[""]])


def numbering(words):
    numbers = defaultdict(lambda: len(numbers))
    return [numbers[word] for word in words]


def sharing(words):
    grids = defaultdict(lambda: [[]])
    for word in words:
        grids[word][0].append(word)
    return dict(grids)


def test_a_factory_that_cannot_be_called_ahead_fails():
    first, second = results(lambda function: function("abc"), [(numbering,), (sharing,)])
    assert "factory" in first.reason
    assert "list" in second.reason


def mistake(number, pairs):
    table = dict(pairs)
    if number == 0:
        return table[1]
    if number == 1:
        del table[1]
    elif number == 2:
        table.pop(1)
    elif number == 3:
        table.popitem()
    elif number == 4:
        table.get([])
    elif number == 5:
        for key, value in table.items():
            table[key, 0] = value
    elif number == 6:
        return table + table
    elif number == 7:
        return defaultdict(None, table)[1]
    return table


def test_what_raises_in_python_fails():
    samples = [], [(1, 2)], ["ab", "cd"], [(1, 2, 3)], [1], [([], 1)], {1.0: 2}
    check(mistake, *((number, pairs) for number in range(9) for pairs in samples))
