"""Whole runs, through Snakemake."""

import shutil

import pytest

from firstmove.basics.errors import UserError
from firstmove.config.study import load_study
from firstmove.pipeline import jobs, work
from firstmove.pipeline.plan import Plan
from firstmove.pipeline.summary import summary
from firstmove.store.results import Results
from tests.helpers import (
    ROOT,
    SMALL_WORDS,
    firstmove,
    publish_study,
    run_module,
    snapshot,
    versions,
    write_config,
)

SMALL = """
seed: 3720
experiments:
  fill: {kind: random_fill, games: 3000, shard_size: SIZE}
  play: {kind: match, games: 3000, shard_size: SIZE}
  oski: {kind: oski_selfplay, games: 2100, shard_size: SIZE, lexicon: my words.txt}
"""
CATS = "experiments: {cats: {kind: cats_game}}"


def test_one_core_and_two_give_the_same_tables(tmp_path):
    studies = {1: tmp_path / "one", 2: tmp_path / "twö {x} [1] it's $HOME #2"}
    for cores, folder in studies.items():
        write_config(folder, SMALL.replace("SIZE", str(3000 // cores)))
        (folder / "my words.txt").write_text("\n".join(SMALL_WORDS))
        run = firstmove("run", "--cores", cores, cwd=folder)
        assert run.returncode == 0, run.stdout + run.stderr
        assert run.stdout.count(" computed ") == 3 and "oski: 1 of" in run.stdout
    assert len(versions(studies[1])) == 3
    assert versions(studies[1]) == versions(studies[2])
    assert len(list((studies[2] / work.WORK / "logs" / "shards").rglob("*.log"))) == 8


def test_a_second_run_rests_and_a_cold_one_reproduces(tmp_path):
    write_config(tmp_path, CATS)
    assert " computed " in firstmove("run", cwd=tmp_path).stdout
    published = snapshot(tmp_path / "results")
    assert "Nothing to do" in firstmove("run", cwd=tmp_path).stdout
    shutil.rmtree(tmp_path / work.WORK / "report")
    assert "Claims: " in firstmove("run", cwd=tmp_path).stdout
    shutil.rmtree(tmp_path / work.WORK)
    assert " reproduced " in firstmove("run", cwd=tmp_path).stdout
    assert snapshot(tmp_path / "results") == published


def test_a_failed_experiment_leaves_the_others_to_finish(tmp_path):
    config = "experiments: {big: {kind: count, max_positions: 10}, cats: {kind: cats_game}}"
    run = firstmove("run", "--config", write_config(tmp_path / "study", config), cwd=tmp_path)
    assert run.returncode == 1 and "Traceback" not in run.stdout + run.stderr
    assert "big   unfinished  The counts for tic-tac-toe are open" in run.stdout
    assert list(versions(tmp_path)) == ["cats"]


def test_a_mistake_stops_the_run_before_anything_is_made(tmp_path):
    write_config(tmp_path, "experiments: {a: {kind: cats_game}, b: {kind: match, games: x}}")
    run = firstmove("run", cwd=tmp_path)
    assert run.returncode == 1 and run.stderr.count("\n") == 1 and "line 1" in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["config.yaml"]


def test_snakemake_itself_takes_a_config(tmp_path):
    write_config(tmp_path, CATS).rename(tmp_path / "other.yaml")
    options = "--snakefile", ROOT / "Snakefile", "--configfile", "other.yaml"
    run = run_module("snakemake", *options, "--config", "results=out", cwd=tmp_path)
    assert run.returncode == 0 and "cats  computed" in run.stderr, run.stderr
    assert Results(tmp_path / "out").names() == ["cats"]
    again = run_module("snakemake", *options, "--config", "results=out", cwd=tmp_path)
    assert "Nothing to be done" in again.stderr


def test_snakemakes_own_answer_is_shown(tmp_path):
    write_config(tmp_path, CATS)
    dry = firstmove("run", "--snakemake=-n", cwd=tmp_path)
    assert "This was a dry-run" in dry.stdout and "unfinished" not in dry.stdout
    for options, cause in ("--bogus", "arguments: --bogus"), ("--config seed=1", "cannot change"):
        assert cause in firstmove("run", "--snakemake", options, cwd=tmp_path).stderr


def test_a_run_checks_the_certificates_of_deep_results(tmp_path, monkeypatch):
    deep = "experiments: {deep_wide: {kind: prove, game: {board: 3x4}}}"
    stored = publish_study(tmp_path, deep, monkeypatch).open("deep_wide")
    write_config(tmp_path, CATS)
    assert "deep_wide  verified    1 certificate" in firstmove("run", cwd=tmp_path).stdout
    (stored.folder / "certificates.parquet").write_bytes(b"x")
    plan = Plan(load_study(tmp_path / "config.yaml"), tmp_path / "results", tmp_path)
    assert not plan.pending and not plan.is_done
    with pytest.raises(UserError, match="damaged"):
        jobs.verify_certificates("results", "deep_wide", plan.checks["deep_wide"])
    assert "deep_wide  unverified" in summary(plan)
