import itertools

import pytest

from firstmove.animals.experiment import classify, minimal_losers
from firstmove.animals.pairings import find_pairing
from firstmove.animals.rules import orientations, read_shape

PUBLISHED_LOSERS = ["fatty", *"FITUVWXZ", "###../..###", "##./.#./.#./.##", "####/#..#"]


def test_the_minimal_losers_are_the_published_twelve():
    assert set(minimal_losers(8)) == set(map(read_shape, PUBLISHED_LOSERS))


def test_each_pairing_stops_its_shape_on_a_patch_of_the_plane():
    for shape, ((rows, columns), pairs) in minimal_losers(6).items():
        dominoes = [
            {(r + down * rows, c + right * columns) for r, c in pair}
            for pair in pairs
            for down, right in itertools.product(range(-1, 14 // min(rows, columns)), repeat=2)
        ]
        assert len(set().union(*dominoes)) == 2 * len(dominoes)
        for turn, top, left in itertools.product(orientations(shape), range(8), range(8)):
            copy = {(top + r, left + c) for r, c in turn}
            assert any(domino <= copy for domino in dominoes)


@pytest.mark.parametrize("winner", ["elam", "tippy", "skinny", "y"])
def test_no_pairing_stops_a_winner(winner):
    assert find_pairing(read_shape(winner), 6) is None


def test_a_shape_with_no_win_on_small_boards_is_open_and_no_loser():
    found = classify(read_shape("knobby"), 4, 10**6, 1 << 20)
    assert found.status == "open"
    assert {proof.verdict for proof in found.boards.values()} == {"no win"}
