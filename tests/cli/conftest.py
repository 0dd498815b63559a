import sys

import pytest

from firstmove.cli.app import main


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
