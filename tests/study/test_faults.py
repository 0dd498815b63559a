"""Runs that are really killed, or starved of disk, and what they leave."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from firstmove.study import work
from firstmove.study.results import Results
from tests.helpers import firstmove, publish_study, snapshot, versions, write_config

FILLS = "experiments: {a: {kind: random_fill, games: GAMES, shard_size: 100}}"
RUN = [sys.executable, "-m", "firstmove", "run", "--cores", "1"]


def fills(games):
    return FILLS.replace("GAMES", str(games))


def shards(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob(f"{work.WORK}/shards/*/*.zip")}


def is_job(process):
    with suppress(psutil.Error):
        return "firstmove.cli.jobs" in process.cmdline()
    return False


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_for(condition):
    deadline = time.monotonic() + 120  # it may be compiling
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


@contextmanager
def run_in_mid_job(folder):
    """A run that has finished one more shard, and the job that it is on. None may outlive it."""
    before = len(shards(folder))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with psutil.Popen(RUN, cwd=folder, **pipes) as run:
        try:
            wait_for(lambda: len(shards(folder)) > before)
            earlier = set(run.children(recursive=True))
            (job,) = wait_for(
                lambda: [it for it in set(run.children(recursive=True)) - earlier if is_job(it)]
            )
            family = run.children(recursive=True)
            yield run, job
            wait_for(lambda: not any(map(is_alive, family)))
        finally:
            with suppress(psutil.NoSuchProcess):
                run.kill()


def test_every_way_of_stopping_keeps_the_finished_work(tmp_path, monkeypatch):
    publish_study(tmp_path / "calm", fills(600), monkeypatch)
    study = tmp_path / "study"
    old = publish_study(study, fills(100), monkeypatch).open("a")
    published = snapshot(study / "results")
    write_config(study, fills(600))

    with run_in_mid_job(study) as (run, job):  # Ctrl-C
        run.send_signal(signal.SIGINT)
        assert "Stopped. Finished work is kept" in run.communicate()[0]
        assert run.returncode == 130

    with run_in_mid_job(study) as (run, job):  # kill -9 of the command
        job.suspend()
        assert "Another run is at work" in firstmove("run", cwd=study).stderr
        run.kill()

    with run_in_mid_job(study) as (run, job):  # of Snakemake
        run.children()[0].kill()
        assert "The run stopped early" in run.communicate()[0]

    with run_in_mid_job(study) as (run, job):  # of a job
        job.kill()
        assert "A job was killed" in run.communicate()[0]
        assert run.returncode == 1

    assert snapshot(study / "results") == published
    finished = shards(study)
    assert firstmove("run", cwd=study).returncode == 0
    assert finished.items() < shards(study).items()
    assert versions(study) == versions(tmp_path / "calm")
    assert Results(study / "results").intact("a", old.version)


def test_a_disk_that_fills_during_a_run(tmp_path, monkeypatch):
    # A namespace of our own can mount a small disk, which goes when the script ends.
    mount = f"mount -t tmpfs -o size=4m none {shlex.quote(str(tmp_path / 'disk'))}"
    (tmp_path / "disk").mkdir()
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    if not shutil.which("unshare") or subprocess.run([*private, mount]).returncode:
        pytest.skip("unshare cannot mount a small disk here")
    publish_study(tmp_path / "calm", fills(200), monkeypatch)
    publish_study(tmp_path / "study", fills(50), monkeypatch)
    shutil.rmtree(tmp_path / "study" / work.WORK)
    write_config(tmp_path / "study", fills(200))
    script = f"""
        {mount}
        cp -a study/. disk && cd disk
        {shlex.join(RUN)} > ../full.txt 2>&1 &
        until ls {work.WORK}/shards/*/*.zip || ! kill -0 $!; do sleep 0.02; done
        cat /dev/zero > filler || true
        wait $! || true
        cp -a . ../when_full
        rm filler
        {shlex.join(RUN)}
        cp -a . ../after
    """
    subprocess.run([*private, script], cwd=tmp_path, capture_output=True, check=True)
    said = (tmp_path / "full.txt").read_text()
    assert "is full. Free some space" in said and "Traceback" not in said
    assert snapshot(tmp_path / "when_full" / "results") == snapshot(tmp_path / "study" / "results")
    kept = snapshot(tmp_path / "when_full" / work.WORK / "shards")
    assert kept and kept.items() < snapshot(tmp_path / "after" / work.WORK / "shards").items()
    assert versions(tmp_path / "after") == versions(tmp_path / "calm")


def test_verify_finds_damage_and_a_rerun_mends_it(tmp_path, monkeypatch):
    names = "sound", "torn", "newer"
    config = f"experiments: {json.dumps({name: {'kind': 'cats_game'} for name in names})}"
    results = publish_study(tmp_path, config, monkeypatch)
    before, torn, newer = versions(tmp_path), results.open("torn"), results.open("newer")
    for file in torn.folder / "cats_games.parquet", *shards(tmp_path):
        file.write_bytes(file.read_bytes()[:-20])
    (newer.folder / "manifest.json").write_text('{"format": 2}')

    assert list(versions(tmp_path)) == ["sound"]
    found = firstmove("verify", cwd=tmp_path)
    assert found.returncode == 1 and "whole: 1 of 3" in found.stdout
    assert f"torn/{torn.version}/cats_games.parquet is missing or damaged" in found.stderr
    assert f"newer/{newer.version} is in format 2" in found.stderr

    assert firstmove("run", cwd=tmp_path).stdout.count(" mended ") == 2
    assert versions(tmp_path) == before
    (set_aside,) = (results.folder / "newer").glob("*.newer-*/manifest.json")
    assert set_aside.read_text() == '{"format": 2}'


def test_a_failed_download_stops_only_what_needs_the_list(tmp_path):
    write_config(tmp_path, "experiments: {oski: {kind: oski_selfplay}, cats: {kind: cats_game}}")
    offline = {"PIP_NO_INDEX": "1", "FIRSTMOVE_CACHE": str(tmp_path / "cache")}
    run = firstmove("run", cwd=tmp_path, env=os.environ | offline)
    assert run.returncode == 1
    assert "oski  unfinished  Could not download the word list sowpods" in run.stdout
    assert list(versions(tmp_path)) == ["cats"]
