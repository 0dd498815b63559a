import pytest

from firstmove.animals.rules import (
    copy_inside,
    free_polyominoes,
    has_hole,
    orientations,
    read_shape,
)
from tests.helpers import game


def test_the_counts_are_those_of_the_oeis():
    sizes = [free_polyominoes(cells) for cells in range(1, 9)]
    assert list(map(len, sizes)) == [1, 1, 2, 5, 12, 35, 108, 369]  # A000105
    fixed = [sum(len(orientations(shape)) for shape in size) for size in sizes]
    assert fixed == [1, 2, 6, 19, 63, 216, 760, 2725]  # A001168
    assert [sum(map(has_hole, size)) for size in sizes[5:]] == [0, 1, 6]  # A001419


@pytest.mark.parametrize(
    "typed", ["elly", " ELLY ", "#./#./##", "..x/xxx", "# \n#\n##", ["..#", "###"], "..../.###/.#"]
)
def test_any_drawing_of_a_shape_is_that_shape(typed):
    assert read_shape(typed) == "###/#.."


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("skiny", "Did you mean 'skinny'"),
        ("#./.#", "several pieces"),
        (None, "needs its quotes"),
        ("#" * 33, "too many"),
    ],
)
def test_a_bad_shape_is_named(typed, words):
    with pytest.raises(ValueError, match=words):
        read_shape(typed)


def test_a_copy_may_lie_any_way():
    assert copy_inside(".#/.#/##/#.", "###/#..") == ((0, 1), (1, 1), (2, 0), (2, 1))
    assert copy_inside("####./...##", "#####") is None


def test_an_animals_sets_are_all_its_placements():
    assert len(game("{shape: L, board: [7, 7]}").winning_sets()) == 8 * 4 * 6
    assert game("{shape: tic, board: [2, 4]}").winning_sets() == [
        (cell, cell + 1, cell + 2) for cell in (0, 1, 4, 5)
    ]
