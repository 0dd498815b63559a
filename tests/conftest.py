import os
import shutil
import subprocess
import sys

import pytest
from hypothesis import settings

from firstmove.basics.errors import UserError
from firstmove.basics.process import collect_seldom
from firstmove.cli.app import main
from firstmove.oski.lexicon import Lexicon
from firstmove.oski.retrieve import retrieve
from firstmove.store.results import Results
from tests.helpers import ROOT, SMALL_WORDS

collect_seldom()

# No deadline: an example may be the one that compiles a kernel.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sowpods_file():
    try:
        return retrieve("sowpods")
    except UserError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def sowpods(sowpods_file):
    return Lexicon.load(sowpods_file)


@pytest.fixture(scope="session")
def committed_folder(tmp_path_factory):
    """The results as staged in git, so that a user's own experiments upset no test."""
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        return ROOT / "results"
    copy = tmp_path_factory.mktemp("staged")
    subprocess.run(["git", "checkout-index", "--all", f"--prefix={copy}/"], cwd=ROOT, check=True)
    return copy / "results"


@pytest.fixture(scope="session")
def committed(committed_folder):
    found, faults = Results(committed_folder).survey()
    assert not faults
    return found


@pytest.fixture
def word_file(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("\n".join(SMALL_WORDS))
    return path


@pytest.fixture
def firstmove(monkeypatch, capsys, committed_folder):
    """Run the command: its output if it succeeds, or else its message."""
    monkeypatch.chdir(committed_folder.parent)

    def run(*arguments, fails=False):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["firstmove", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        assert bool(ended.value.code) == fails, ended.value.code
        return ended.value.code if fails else capsys.readouterr().out

    return run
