import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstmove.games.isomorphism import MOST_SYMMETRIES, Structure, automorphisms, isomorphisms
from firstmove.puzzles.disguises import Isomorphism
from tests.helpers import compute, game, random_set_games


def plain_isomorphisms(source, target):
    sets = set(map(frozenset, target.families[0]))
    return [
        image
        for image in itertools.permutations(range(len(source.colours)))
        if {frozenset(image[cell] for cell in cells) for cells in source.families[0]} == sets
        and tuple(target.colours[cell] for cell in image) == source.colours
    ]


@given(random_set_games(cells=6), st.randoms(use_true_random=False), st.booleans())
def test_every_mapping_is_found(rules, chooser, spoil):
    source = rules.structure()
    names = chooser.sample(range(rules.cells), rules.cells)
    sets = [tuple(names[cell] for cell in cells) for cells in source.families[0]]
    if spoil:
        sets[0] = tuple(chooser.sample(range(rules.cells), len(sets[0])))
    target = Structure(tuple(source.colours[names.index(n)] for n in sorted(names)), (tuple(sets),))
    assert sorted(isomorphisms(source, target)) == plain_isomorphisms(source, target)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("tic-tac-toe", 8),
        ("hot", 8),
        ("{board: [4, 4], in_a_row: 4}", 32),
        ("qubic", 192),
        ("last-one-wins", 72),
        ("{board: [32, 32], in_a_row: 5}", 8),
        ("{sets: [1 2 3, 1 4 5, 1 6 7, 2 4 6, 2 5 7, 3 4 7, 3 5 6]}", 168),  # the Fano plane
        ("{start: X../.../...}", 2),
    ],
)
def test_known_numbers_of_symmetries(text, count):
    assert len(game(text).automorphisms()) == count


def test_a_vast_group_gives_way_to_a_subgroup():
    found = set(automorphisms(Structure.plain(12, list(itertools.combinations(range(12), 2)))))
    assert 1 < len(found) <= MOST_SYMMETRIES
    assert {tuple(a[cell] for cell in b) for a in found for b in found} == found


@pytest.mark.parametrize("text", ["hot", "hot-fish", "fifteen"])
def test_the_disguises_of_tic_tac_toe(text):
    tables = compute(Isomorphism(game=text))
    assert tables["verdict"].row(0) == ("yes", 8)
    for _, rows in tables["mappings"].group_by("way"):
        for line in game("tic-tac-toe").winning_sets():
            cells = [rows["cell"][cell] for cell in line]
            shared = set.intersection(*map(set, cells))
            assert sum(map(int, cells)) == 15 if text == "fifteen" else shared


@pytest.mark.parametrize("other", ["tic-tac-toe", "{board: [3, 4], holes: [1, 5, 9]}"])
def test_holes_are_no_part_of_a_game(other):
    tables = compute(
        Isomorphism(game=game("{board: [3, 4], holes: [4, 8, 12]}"), other=game(other))
    )
    assert tables["verdict"].row(0) == ("yes", 8)
    assert set(tables["mappings"]["cell"]).isdisjoint(["4", "8", "12"])


@pytest.mark.parametrize(
    "text",
    [
        "misere",
        "{variant: fifteen, sum: 14}",
        "{variant: fifteen, set_size: any}",
        "{board: [3, 4]}",
        "{cards: HOT HEAR TIED FORM WASP BRIM TANK SHIP WOES QUA}",
        "{to_move: second}",
    ],
)
def test_other_games_are_told_apart(text):
    assert compute(Isomorphism(game=game(text)))["verdict"].row(0) == ("no", 0)
