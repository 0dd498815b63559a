import shutil

import pytest

from tests.helpers import ROOT


@pytest.fixture(autouse=True)
def beside_the_hidden_games(tmp_path, monkeypatch):
    for folder in ("examples", "tests/hidden/games"):
        shutil.copytree(ROOT / folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
