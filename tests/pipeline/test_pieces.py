"""Long shards, and what each job asks of a cluster."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstmove.basics.errors import UserError
from firstmove.config.study import load_study
from firstmove.kinds.base import Shard
from firstmove.kinds.match import Match
from firstmove.pipeline import resources
from firstmove.pipeline.pieces import pieces
from firstmove.pipeline.plan import Plan
from firstmove.pipeline.running import profile_options
from tests.helpers import SMALL_WORDS, publish_study, versions, write_config

STUDY = """
experiments:
  fill: {kind: random_fill, games: GAMES}
  play: {kind: match, games: GAMES}
  oski: {kind: oski_selfplay, games: GAMES, lexicon: ../words.txt}
"""


@given(st.lists(st.tuples(st.integers(0, 39), st.integers(1, 15)), max_size=6))
def test_pieces_cover_a_shard_once(ranges):
    size = Match().piece_size("games")
    unit = size // 7
    finished = {Shard("games", a * unit, min(a + n, 40) * unit): None for a, n in ranges}
    found = list(pieces(Match(), Shard("games", 0, 40 * unit), finished))
    assert [0, *(piece.stop for piece in found)] == [*(piece.start for piece in found), 40 * unit]
    assert all(piece in finished or 0 < piece.stop - piece.start <= size for piece in found)
    assert not finished or min(finished).start in {it.start for it in found if it in finished}


def test_raising_games_reuses_even_a_short_shard(tmp_path, monkeypatch, capsys):
    (tmp_path / "words.txt").write_text("\n".join(SMALL_WORDS))
    for folder, games in ("raised", 70), ("raised", 1_300), ("at_once", 1_300):
        publish_study(tmp_path / folder, STUDY.replace("GAMES", str(games)), monkeypatch)
    assert capsys.readouterr().out.count("Reusing 0 to 70.") == 3
    assert versions(tmp_path / "raised") == versions(tmp_path / "at_once")


def test_jobs_ask_for_what_their_work_needs(tmp_path):
    config = """
    experiments:
      short: {kind: match, games: 1000}
      long: {kind: match, game: ultimate, games: 1e9, shard_size: 1e9}
      large: {kind: prove, max_memory_mb: 8000}
    """
    plan = Plan(load_study(write_config(tmp_path, config)), tmp_path, tmp_path)

    def asked(name, attempt=1):
        arm = plan.steps[name].order.arms[0]
        job = {"key": arm.keys[arm.shards[0].part], **arm.shards[0]._asdict()}
        return resources.for_shard(plan, job, attempt)

    assert asked("large").megabytes > 8_000 > 4 * asked("short").megabytes
    assert asked("long").minutes > 4 * asked("short").minutes
    assert asked("short", attempt=2) == tuple(2 * it for it in asked("short"))


def test_a_profile_that_cannot_work_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for profile, cause in ("slrum", "no profile at"), ("slurm", "sbatch is not on the PATH"):
        with pytest.raises(UserError, match=cause):
            profile_options(profile)
