"""Corners of Python in which a translation could easily give another answer."""

from dataclasses import dataclass
from itertools import chain, permutations

import pytest

from firstmove.translation.translating import DeclinedError
from tests.translation.trying import check

pytestmark = pytest.mark.usefixtures("unoptimised")


def test_a_function_that_is_kept_from_an_earlier_turn_is_declined():
    def by_default(turns):
        for turn in range(turns):

            def latest(then=turn):
                return then

            if turn == 0:
                first = latest
        return first()

    def by_scope(turns):
        def remembering(then):
            return lambda: then

        for turn in range(turns):
            latest = remembering(turn)
            if turn == 0:
                first = latest
        return first()

    for function in by_default, by_scope:
        with pytest.raises(DeclinedError, match="a second name for an inner function"):
            check(function, (3,))


def test_a_stored_generator_assigns_nothing_before_its_time():
    def counted(start):
        count = start

        def counting():
            nonlocal count
            count += 1
            yield count

        stored = counting()
        return count, list(stored), count

    check(counted, (0,), may_fail=True)


def test_a_generator_that_is_never_run_still_needs_an_iterable():
    check(lambda things: bool(each for each in things), (3,), (None,), ("a",), ((),))


def test_a_list_in_the_middle_of_a_comparison_stays_a_list():
    check(lambda number: (number in [1, 2] == [1, 2], number in [1, 2] == (1, 2)), (1,))


@dataclass
class Chooser:
    choose: object


def test_a_field_is_read_before_the_arguments_of_its_call():
    def chosen(number):
        chooser = Chooser(min)

        def second():
            chooser.choose = max
            return 5

        return chooser.choose(number, second())

    check(chosen, (1,))


def test_a_class_that_is_found_by_type_can_be_called():
    def another(number):
        chooser = Chooser(number)
        return type(chooser)(number + 1), chooser.__class__(choose=2), type((number,))("ab")

    check(another, (1,))


def test_a_set_of_worked_out_constants_has_pythons_order():
    check(lambda number: (list({2 * 4, 0, 16, 1 + 23}), list({8, 0, 16, 24 + number})), (0,))


def test_a_function_that_is_made_after_each_of_two_yields_is_declined():
    def latest(turns):
        def numbers(turn):
            yield 1
            if turn == 0:
                yield 2

        for turn in range(turns):
            for number in numbers(turn):

                def remembered(then=number):
                    return then

        return remembered()

    with pytest.raises(DeclinedError, match="an inner function with values of its own"):
        check(latest, (2,))


def test_keywords_are_one_dict():
    def with_size(**options):
        options["size"] = 3
        return options

    check(lambda number: with_size(depth=number), (1,))


def test_iterators_look_at_their_lists_when_they_are_made():
    def gone_through(number):
        numbers = [1, 2]
        return list(chain(reversed(numbers), permutations(numbers), [numbers.append(number)]))

    check(gone_through, (3,))


class Secretive:
    def __init__(self, number):
        self.__number = number

    def told(self):
        return self.__number


class MoreSecretive(Secretive):
    def __init__(self, number):
        super().__init__(number)
        self.__number = self.__twice(number)

    def __twice(self, number):
        return 2 * number

    def both(self):
        return self.told(), self.__number


def test_each_class_has_its_own_private_names():
    check(lambda number: MoreSecretive(number).both(), (1,))


def test_a_class_may_say_what_it_contains():
    class Board:
        def __init__(self, size):
            self.size = size

        def __contains__(self, square):
            return square >= 0 and self.size - square

    def are_inside(square):
        return square in Board(3), square not in Board(3), square in [*range(square)]

    check(are_inside, (-1,), (1,), (3,))


def test_starred_arguments_may_reach_parameters_with_defaults():
    check(lambda arguments: move(*arguments), *[((1, 2, 3, 4)[:size],) for size in range(5)])


def move(start, end=None, is_capture=False):
    return start, end, is_capture
