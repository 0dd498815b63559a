"""A deal of a game with a view, and the computer that plays it."""

import itertools
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from firstmove.games.own.code import allowing
from firstmove.hidden import beliefs
from firstmove.hidden.solving import equilibrium_of
from firstmove.play import deal_text, hidden_opponent
from firstmove.play.computer import Computer
from firstmove.play.deals import Deal, OwnTurn, Series
from firstmove.play.hidden_opponent import opponent_in
from firstmove.play.position import Position
from tests.helpers import ROOT, game
from tests.play.games import example


def hidden_game(text):
    with allowing(ROOT / "tests/hidden/games"):
        return game(text)


def after(rules, *names):
    position = Position.start(rules)
    for name in names:
        (move,) = (move for move in position.legal if position.name_of(move) == name)
        position = position.after(move)
    return position


def secret_for(names, seat, then=()):
    """Find a secret with which Kuhn poker begins with these moves, if the person plays `then`."""
    rules = example("kuhn.py")
    reply = opponent_in(rules, (), "margin").reply
    for secret in range(1_000):
        deal = Deal(seat, secret, Position.start(rules)).played_on(reply)
        for name in then:
            deal = deal.choosing(list(deal.turns[-1].names.values()).index(name)).played_on(reply)
        if [ply.name for ply in deal.position.plies[: len(names)]] == list(names):
            return secret
    raise AssertionError(f"no deal begins with {names}")


def test_the_computer_bluffs_as_often_as_it_should():
    rules = example("kuhn.py")
    opponent = opponent_in(rules, (), "margin")
    position = after(rules, "('queen', 'jack')", "check")
    assert opponent.advice(position) == [Fraction(1, 3), Fraction(2, 3)]
    luck = Random(0)
    replies = Counter(opponent.reply(position, luck) for _ in range(900))
    assert abs(replies[0] - 300) < 57  # four standard errors


def test_the_value_is_told_for_the_persons_seat():
    opponent = opponent_in(example("kuhn.py"), (), "margin")
    assert "(-1/9)" in opponent.worth_to(0) and "(1/9)" in opponent.worth_to(1)
    assert "1/2" in opponent_in(example("kuhn.py"), (), "share").worth_to(1)


def test_advice_goes_by_the_view_and_not_by_the_card():
    rules = hidden_game("guess_the_card.py")
    opponent = opponent_in(rules, (), "margin")
    advice = [opponent.advice(after(rules, card, "1")) for card in "2345"]
    assert advice == [advice[0]] * 4 and sum(advice[0]) == 1 and advice[0][0] == 0


def test_a_strategy_that_is_only_near_the_best_says_so(monkeypatch):
    rules = example("kuhn.py")
    rough = equilibrium_of(rules, "margin")._replace(low=Fraction(-12, 100), high=Fraction(-1, 10))
    monkeypatch.setattr(hidden_opponent, "equilibrium_of", lambda *_: rough)
    opponent = opponent_in(rules, (), "margin")
    assert "only near the best" in opponent.description and "than 0.02." in opponent.description
    assert "0.1100, to within 0.01" in opponent.worth_to(1)


ENDLESS = """
import firstmove

class Endless(firstmove.Game):
    def start(self): return 0
    def turn(self, position): return position
    def moves(self, position): return ["pass", "stop"]
    def play(self, position, move): return 1 - position if move == "pass" else 2
    def scores(self, position): return (1, 0) if position == 2 else None
    def view(self, position, seat): return None
"""


def test_an_endless_game_is_played_unsolved(tmp_path):
    (tmp_path / "endless.py").write_text(ENDLESS)
    with allowing(tmp_path):
        rules = game("{file: endless.py, draw_after: 6}")
    opponent = opponent_in(rules, (), "margin")
    assert "it can go on for ever" in opponent.description
    series = Series(Deal.new(rules, 0)).played_on(opponent.reply)
    while not series.deal.is_over:
        series = series.choosing(0).played_on(opponent.reply)
    assert series.scores == ((0, 0),) and "it is a draw" in deal_text.ending(series.deal)


def test_playing_on_twice_rolls_nothing_again():
    rules = example("{file: goofspiel.py, cards: 3}")
    reply = opponent_in(rules, (), "margin").reply
    deal = Deal.new(rules, 1).played_on(reply)
    assert deal.played_on(reply) == deal.choosing(99).played_on(reply) == deal
    assert len({deal.choosing(0).played_on(reply).position for _ in range(20)}) == 1


def test_a_sealed_bid_is_not_in_the_persons_turn():
    rules = example("goofspiel.py")
    drawn = {}
    for bid, secret in itertools.product(range(4), range(20)):
        deal = Deal(1, secret, Position.start(rules)).played_on(lambda *_, bid=bid: bid)
        prize = deal.position.moves[0]
        drawn.setdefault(prize, set()).add(deal_text.draw_turn(rules.referee(), *deal.turns, None))
    assert [len(drawings) for drawings in drawn.values()] == [1] * 4


def test_a_view_of_several_lines_keeps_its_shape():
    turn = OwnTurn("x . .\n . ? o", {0: "a1"})
    assert "x . .\n . ? o" in deal_text.draw_turn(example("kuhn.py").referee(), turn, None)


def test_new_deals_have_new_secrets():
    series = Series(Deal.new(example("kuhn.py"), 0))
    assert len({series.dealt_again().deal.secret for _ in range(20)}) == 20


def test_the_total_is_the_persons_own():
    series = Series(Deal.new(example("kuhn.py"), 1), ((2, -2), (-1, 1), (-2, 2), (0, 0)))
    assert "Over 4 games, you score 1, first -1." in deal_text.running_total(series, "margin")
    assert "is 0.50." in deal_text.running_total(series, "margin")
    assert "a share of 62.5%" in deal_text.running_total(series, "share")


def test_a_game_too_large_for_a_page_is_played_by_search(monkeypatch):
    monkeypatch.setattr(hidden_opponent, "most_nodes_for", lambda *_: 10)
    rules = example("kuhn.py")
    opponent = opponent_in(rules, (), "margin")
    assert "is not solved" in opponent.description and "mcts" in opponent.description
    assert opponent.reply(after(rules, "('jack', 'king')", "bet"), Random(0)) == 0  # it calls
    assert not opponent.has_advice and not opponent.worth_to(0)


def test_a_game_that_hides_too_much_for_a_search_is_played_at_random(monkeypatch):
    monkeypatch.setattr(hidden_opponent, "most_nodes_for", lambda *_: 10)
    monkeypatch.setattr(beliefs, "MOST_POSITIONS", 2)
    rules = hidden_game("{file: leduc.py, name: too hidden}")
    opponent = opponent_in(rules, (), "margin")
    assert "It hides too much for mcts, so the computer moves at random." in opponent.description
    assert Deal.new(rules, 1).played_on(opponent.reply).waiting_turn


def test_a_hidden_game_is_never_played_face_up():
    with pytest.raises(AssertionError, match="face up"):
        Computer(example("kuhn.py"))
