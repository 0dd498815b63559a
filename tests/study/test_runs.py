"""Whole runs, through Snakemake."""

import shutil
import zipfile
from pathlib import Path

import pytest

from firstmove.basics.errors import UserError
from firstmove.cli import jobs
from firstmove.study import work
from firstmove.study.config import load_study
from firstmove.study.plan import Plan
from firstmove.study.progress import summary
from firstmove.study.results import Results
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
    for folder in "logs", "benchmarks":
        assert len(list((studies[2] / work.WORK / folder).glob("shards/*/games-*"))) == 6


def test_a_second_run_rests_and_a_cold_one_reproduces(tmp_path):
    write_config(tmp_path, CATS)
    assert " computed " in firstmove("run", cwd=tmp_path).stdout
    published = snapshot(tmp_path / "results")
    assert "Nothing to do" in firstmove("run", cwd=tmp_path).stdout
    shutil.rmtree(tmp_path / work.WORK / "report")
    assert "Nothing to do" not in firstmove("run", cwd=tmp_path).stdout
    assert any((tmp_path / work.WORK / "report").iterdir())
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


def snakemake(*options, cwd):
    run = run_module("snakemake", "--snakefile", ROOT / "Snakefile", *options, cwd=cwd)
    assert run.returncode == 0, run.stderr
    return run.stdout + run.stderr


def test_snakemake_itself_takes_a_config(tmp_path):
    write_config(tmp_path, CATS).rename(tmp_path / "other.yaml")
    options = "--configfile", "other.yaml", "--config", "results=out"
    assert "cats  computed" in snakemake(*options, cwd=tmp_path)
    assert Results(tmp_path / "out").names() == ["cats"]
    assert "Nothing to be done" in snakemake(*options, cwd=tmp_path)
    assert "cats: exact 0 to 1" in snakemake("--forceall", "-n", *options, cwd=tmp_path)
    shutil.rmtree(tmp_path / work.WORK)
    assert "cats" not in snakemake("-n", *options, "new=true", cwd=tmp_path)


def test_a_fresh_clone_starts_with_what_is_new(tmp_path, monkeypatch):
    old = "experiments:\n  old: {kind: cats_game}\n"
    new = "  new: {kind: random_fill, games: 10, shard_size: 10}\n"
    publish_study(tmp_path, old, monkeypatch)
    shutil.rmtree(tmp_path / work.WORK)
    write_config(tmp_path, old + new)
    said = firstmove("run", "--cores", 1, cwd=tmp_path).stdout
    assert "old  reproduced" in said and "new  computed" in said
    log = (tmp_path / work.SNAKEMAKE_LOG).read_text()
    assert log.index("new: publishing") < log.index("old: ")

    shutil.rmtree(tmp_path / work.WORK)
    write_config(tmp_path, old + "  more: {kind: count}")
    said = firstmove("run", "--new", cwd=tmp_path).stdout
    assert "old   kept" in said and "more  computed" in said
    assert len(list(tmp_path.glob(f"{work.WORK}/shards/*/*.zip"))) == 1


def test_a_dry_run_or_a_lint_writes_nothing(tmp_path, monkeypatch):
    def ours():
        return {it for it in tmp_path.rglob("*") if ".snakemake" not in it.parts}

    write_config(tmp_path, CATS)
    assert "in a good condition" in snakemake("--lint", cwd=tmp_path)
    dry = firstmove("run", "--snakemake=-n", cwd=tmp_path).stdout
    assert "This was a dry-run" in dry and "unfinished" not in dry
    assert ours() == {tmp_path / "config.yaml"}

    results = publish_study(tmp_path, CATS, monkeypatch)
    shutil.rmtree(results.folder)  # which leaves a stale stamp
    before = ours(), snapshot(tmp_path / work.WORK)
    assert "cats: 0 shards, publishing" in snakemake("-n", cwd=tmp_path)
    assert (ours(), snapshot(tmp_path / work.WORK)) == before


def test_only_a_report_draws_the_figures(tmp_path):
    write_config(tmp_path, "experiments: {odds: {kind: count}}")
    assert not firstmove("run", cwd=tmp_path).returncode and not list(tmp_path.rglob("*.svg"))
    assert not firstmove("run", "--snakemake=--report report.zip", cwd=tmp_path).returncode
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        files = {Path(name).name: report.read(name) for name in report.namelist()}
    assert b"Share of games" in files["odds-1.svg"] and b"verdict" in files["claims.csv"]


def test_snakemakes_own_refusal_is_shown(tmp_path):
    write_config(tmp_path, CATS)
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
    assert not Plan(
        load_study(tmp_path / "config.yaml"), plan.results.folder, tmp_path, new=True
    ).checks
    with pytest.raises(UserError, match="damaged"):
        jobs.verify_certificates(plan, "deep_wide")
    assert "deep_wide  unverified" in summary(plan)
