"""The adapter against OpenSpiel's own histories."""

import random
from fractions import Fraction

import pyspiel
import pytest

import firstmove
from firstmove.games.own.openspiel.face_up import UNPRINTED, OpenSpielGame
from firstmove.games.own.referee import Referee

# Each game of the library that its parameters can make small enough to walk whole.
SMALL = [
    "breakthrough(rows=4,columns=2)",
    "chinese_checkers(max_moves=2)",
    "clobber(rows=2,columns=3)",
    "connect_four(rows=2,columns=4,x_in_row=3)",
    "cursor_go(board_size=2,komi=0.5,max_cursor_moves=0)",
    "dots_and_boxes(num_rows=1,num_cols=2)",
    "go(board_size=2,komi=0.5)",
    "gomoku(size=2,connect=2)",
    "havannah(board_size=2,swap=true)",
    "hex(board_size=2,swap=true)",
    "hex(num_rows=2,num_cols=3)",
    "lines_of_action(max_game_length=2)",
    "mnk(m=2,n=3,k=3)",
    "nim(pile_sizes=1;2;3)",
    "oware(num_houses_per_player=2,num_seeds_per_house=1)",
    "pig(winscore=10,horizon=4)",
    "pig(winscore=2,horizon=7,piglet=true)",
    "y(board_size=3)",
]


def walked(state):
    """Over every history: the games, and each outcome's chance under random play."""
    if state.is_terminal():
        first, second = state.returns()
        return 1, [first > second, second > first, first == second]
    actions = state.legal_actions()
    ways = dict(state.chance_outcomes()) if state.is_chance_node() else dict.fromkeys(actions, 1)
    games, odds = 0, [0, 0, 0]
    for action, weight in ways.items():
        more, theirs = walked(state.child(action))
        share = Fraction(weight / sum(ways.values())).limit_denominator(1_000)
        games, odds = games + more, [a + share * b for a, b in zip(odds, theirs, strict=True)]
    return games, odds


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALL)
def test_counts_and_odds_are_those_of_its_histories(name):
    found = firstmove.count({"openspiel": name})
    odds = list(map(Fraction, found["random"].values()))
    assert (found["games"], odds) == walked(pyspiel.load_game(name).new_initial_state())


SMALLER = {name.partition("(")[0]: name for name in SMALL} | {
    "amazons": "amazons(board_size=6)",
    "quoridor": "quoridor(board_size=3,wall_count=1)",
}


@pytest.mark.slow
@pytest.mark.parametrize("short", UNPRINTED)
def test_states_that_are_merged_have_the_same_future(short):
    """From random points of a game, every way on for some plies. Transpositions meet there."""
    game, chooser = OpenSpielGame(pyspiel.load_game(SMALLER.get(short, short))), random.Random(0)
    merges = 0
    for _ in range(8):
        path = [game.start()]
        while path[-1].actions:
            path.append(game.play(path[-1], chooser.choice(path[-1].actions)))
        layer, first = [chooser.choice(path[:-1])], {}
        while layer and len(first) < 400:
            following = []
            for position in layer:
                children = [game.play(position, action) for action in position.actions[:3]]
                future = game.scores(position), children
                if position in first:
                    merges += 1
                    assert first[position] == future
                else:
                    first[position] = future
                    following += children
            layer = following
    assert merges or short in ("mancala", "amazons")


@pytest.mark.slow
def test_values_that_turn_on_what_is_not_printed():
    chances = firstmove.solve({"openspiel": "pig(winscore=10,horizon=4)"})["chances"]
    assert Fraction(chances["first"]) - Fraction(chances["second"]) == Fraction(35, 72)
    assert firstmove.count({"openspiel": "go(board_size=2,komi=0.5)"})["games"] == 2_713


@pytest.mark.slow
def test_go_with_a_long_limit_has_the_value_of_its_histories():
    def value(state):
        if state.is_terminal():
            return state.returns()[0]
        values = [value(state.child(action)) for action in state.legal_actions()]
        return min(values) if state.current_player() else max(values)

    name = "go(board_size=2,komi=0.5,max_game_length=12)"
    right = {1: "first", 0: "draw", -1: "second"}[
        value(pyspiel.load_game(name).new_initial_state())
    ]
    assert firstmove.solve({"openspiel": name})["value"] == right


def test_first_is_the_side_that_moves_first():
    referee = Referee(OpenSpielGame(pyspiel.load_game("chess")))
    position = referee.start
    assert referee.status(position).seat == 0
    for name in "f3", "e5", "g4", "Qh4#":
        moves = referee.status(position).moves
        position = referee.play(position, moves[referee.names(position, moves).index(name)])
    assert referee.status(position).scores == (0, 1)


@pytest.mark.slow
def test_a_margin_is_not_counted_twice():
    assert firstmove.solve({"openspiel": "dots_and_boxes(utility_margin=true)"})["margin"] == 2
