"""The strategy's map on a game's page."""

import shutil

import pytest

from tests.dashboard.looking import address, choose, said
from tests.helpers import ROOT, publish_study

STUDY = """
experiments:
  coin:
    kind: solve
    game: {file: pig.py, name: coin, target: 6, faces: [0, 1]}
"""


@pytest.mark.slow
def test_the_maps_controls_live_in_the_address(visit_in, tmp_path, monkeypatch):
    shutil.copy(ROOT / "examples" / "pig.py", tmp_path)
    folder = publish_study(tmp_path, STUDY, monkeypatch).folder
    app = visit_in("game", folder, game="coin")
    assert "by banks[0] and total, with banks[1] = 0, seat = 0." in said(app)
    assert "worked out just now" not in said(app, "note")

    choose(app, "map.across", "total")
    choose(app, "map.at.banks[1]", "3")
    expected = "by total and banks[0], with banks[1] = 3, seat = 0."
    assert expected in said(app)
    assert expected in said(visit_in("game", folder, **address(app)))


@pytest.mark.slow
def test_a_built_in_games_map_is_worked_out_when_asked_for(visit_in, tmp_path):
    app = visit_in("game", tmp_path, game="tic-tac-toe")
    assert "The map gives" not in said(app)
    choose(app, "map", True)
    assert "The map gives the best move by cell 1 and cell 2" in said(app)


HIDDEN_STUDY = """
experiments:
  bids:
    kind: solve
    game: {file: goofspiel.py, name: bids, cards: 3}
"""


@pytest.mark.slow
def test_a_hidden_games_situations_can_be_narrowed_down(visit_in, tmp_path, monkeypatch):
    shutil.copy(ROOT / "examples" / "goofspiel.py", tmp_path)
    folder = publish_study(tmp_path, HIDDEN_STUDY, monkeypatch).folder
    app = visit_in("game", folder, game="bids")
    assert "This strategy plays for the mean margin" in said(app)
    assert "the 60 commonest situations" in said(app, "note")

    choose(app, "map.for", "share")
    choose(app, "map.at.prize", "3")
    again = visit_in("game", folder, **address(app))
    assert "This strategy plays for the share of the wins" in said(again)
    assert "commonest situations" not in said(again, "note")
