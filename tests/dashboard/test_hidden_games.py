"""A game with a view, on its own page and on the others."""

import itertools
import re
import shutil

import pytest

from firstmove.games.own import code
from firstmove.play import deals
from firstmove.play.hidden_opponent import SolvedOpponent
from tests.dashboard.looking import PAGES, address, board, choose, markup, press, said, text
from tests.dashboard.test_every_game import click, open_page, targets  # noqa: F401 (a fixture)
from tests.helpers import ROOT, publish_study
from tests.play.test_deals import secret_for

pytestmark = pytest.mark.slow

STUDY = """
experiments:
  kuhn: {kind: solve, game: kuhn.py}
  counted: {kind: count, game: kuhn.py}
  played: {kind: match, game: kuhn.py, players: [kuhn_bot.py, random], games: 20}
  three: {kind: match, game: kuhn_for_three.py, games: 20}
  league: {kind: tournament, game: kuhn.py, players: [kuhn_bot.py, random], games: 10}
  alone: {kind: solve, game: guess_the_card.py}
"""
BET, CHECK = CALL, FOLD = "0", "1"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hidden")
    for games in "examples", "tests/hidden/games":
        shutil.copytree(ROOT / games, folder, dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        return publish_study(folder, STUDY, patch).folder


@pytest.fixture
def dealt(open_page, results, monkeypatch):  # noqa: F811
    """Open Kuhn's page, on which every deal begins with these moves."""

    def open_kuhn(*names, **query):
        seat = ["First", "Second"].index(query.get("seat", "First"))
        secret = secret_for(names, seat, then=query.pop("then", ()))
        monkeypatch.setattr(deals, "new_secret", lambda: secret)
        return open_page("game", results, game="Kuhn", **query)

    return open_kuhn


def everything_sent(app):
    """Each element's whole message, but for the random name that Streamlit gives a download."""
    messages = (str(node.proto) for node in app.main if getattr(node, "proto", None) is not None)
    return [re.sub(r'deferred_file_id: "\w+"', "", message) for message in messages]


def test_two_deals_that_differ_in_the_other_card_give_the_same_page(dealt):
    pages = []
    for other in "jack", "king":
        app = dealt(f"('queen', '{other}')", "check", "bet", then=["check"], hint="true")
        at_first = everything_sent(app), address(app), dict(app.query_params)
        click(app, CHECK)
        assert "It is your move" in said(app) and "You chose" in text(app)
        after_a_bet = everything_sent(app), address(app), dict(app.query_params)
        click(app, CALL)
        assert other in board(app)
        pages.append((at_first, after_a_bet, everything_sent(app)))
    (*jack, jack_at_the_end), (*king, king_at_the_end) = pages
    assert jack == king
    assert jack_at_the_end != king_at_the_end


def test_the_end_shows_all_and_the_total_runs_on(dealt):
    app = dealt("('jack', 'king')")
    assert "king" not in board(app) and "Take back" not in [button.label for button in app.button]
    click(app, BET)
    assert "you have lost: you score -2, second 2" in said(app)
    assert "('jack', 'king')" in text(app) and not targets(app)
    click(press(app, "Deal again"), BET)
    assert "Over 2 games, you score -4, second 4" in said(app) and "(-1/9)" in said(app)
    press(press(app, "Deal again"), "Give up this deal")
    assert "Over 2 games" in said(app) and "1 unfinished game" in said(app)


def test_the_address_neither_holds_a_deal_nor_makes_one(dealt):
    app = dealt("('jack', 'king')", moves="6 1 1")
    assert "jack" in board(app) and "were ignored" in said(app, "note")
    before = address(app)
    assert address(click(app, BET)) == before and "moves" not in before


def test_each_seat_has_a_deal_of_its_own(open_page, results, monkeypatch):  # noqa: F811
    secrets = secret_for(["('jack', 'king')"], 0), secret_for(["('king', 'queen')"], 1)
    monkeypatch.setattr(deals, "new_secret", itertools.cycle(secrets).__next__)
    app = open_page("game", results, game="Kuhn")
    assert "jack" in board(app)
    assert "queen" in board(choose(app, "seat", "Second"))
    assert "jack" in board(choose(app, "seat", "First"))


@pytest.mark.parametrize(
    ("name", "words"), [("KuhnForThree", "is not solved"), ("GuessTheCard", "3/5")]
)
def test_games_for_three_and_for_one_are_played_to_the_end(open_page, results, name, words):  # noqa: F811
    app = open_page("game", results, game=name)
    while targets(app):
        click(app, targets(app)[-1])
    assert words in said(app) and "The game is over" in said(app) and "Over 1 game," in said(app)


def test_a_fault_in_the_rules_ends_the_deal_that_it_quotes(dealt, monkeypatch):
    def fail(self, position, luck):
        position.referee.fault("play", "oops.", position.state)

    app = dealt("('jack', 'king')")
    with monkeypatch.context() as patch:
        patch.setattr(SolvedOpponent, "reply", fail)
        assert "oops" in said(click(app, BET), "problem")
    press(app, "Deal again")
    assert "1 unfinished game" in said(app) and "You chose" not in text(app)


def test_no_opening_is_valued(open_page, results):  # noqa: F811
    assert "Where should you open?" not in text(open_page("variants", results))


@pytest.mark.parametrize("page", [page for page in PAGES if "oski" not in page])
def test_every_page_opens(open_page, results, page, monkeypatch):  # noqa: F811
    monkeypatch.setattr(code, "_admitted", {})  # as in a new server, no user's code is loaded
    app = open_page(page, results)
    for box in app.selectbox:
        is_ours = box.key == "experiment" or (box.key == "game" and page != "explore")
        for name in box.options if is_ours else ():
            if box.key == "experiment" or name in ("Kuhn", "KuhnForThree", "GuessTheCard"):
                assert markup(choose(app, box.key, name)) and not said(app, "problem"), name
