"""What is recomputed, and what is kept."""

import shutil

import pytest

from firstmove.basics.locations import PACKAGE
from firstmove.config.study import load_study
from firstmove.pipeline import jobs
from firstmove.pipeline.plan import Plan
from tests.helpers import publish_study, run_module, write_config


def plan_of(folder, text, results="results"):
    return Plan(load_study(write_config(folder, text)), folder / results, folder)


def order_of(folder, body, seed=1):
    return plan_of(folder, f"seed: {seed}\nexperiments: {{a: {body}}}").steps["a"].order


def test_a_longer_run_reuses_the_finished_shards(tmp_path):
    short, long = (
        order_of(tmp_path, f"{{kind: oski_selfplay, games: {n}}}") for n in (50_000, 90_000)
    )
    assert set(short.shard_files()) < set(long.shard_files())
    assert short.draft.definition != long.draft.definition


@pytest.mark.parametrize(
    ("change", "redone"),
    [
        ("replicate_games: 5", {"replicates"}),
        ("seed: 2", {"games", "replicates"}),
        ("game: misere", {"games", "replicates", "exact"}),
    ],
)
def test_a_change_redoes_only_the_parts_that_read_it(tmp_path, change, redone):
    before, after = (
        order_of(tmp_path, f"{{kind: match, replicates: 2, {more}}}").arms[0].keys
        for more in ("", change)
    )
    assert {part for part in after if after[part] != before[part]} == redone


def test_defaults_and_shard_size_are_no_part_of_a_definition(tmp_path):
    spelled_out = (
        "{kind: oski_selfplay, rules: {radius: 2}, players: [greedy, greedy], shard_size: 9}"
    )
    bodies = "{kind: oski_selfplay}", spelled_out
    assert len({order_of(tmp_path, body).draft.definition for body in bodies}) == 1


@pytest.mark.parametrize(("kind", "same"), [("match", False), ("count", True)])
def test_the_seed_matters_only_to_simulations(tmp_path, kind, same):
    one, two = (order_of(tmp_path, f"{{kind: {kind}}}", seed) for seed in (1, 2))
    assert (one.shard_files() == two.shard_files()) == same
    assert (one.draft.definition == two.draft.definition) == same


def test_a_word_list_counts_by_contents_and_leaves_no_path(tmp_path, word_file):
    body = f"{{kind: oski_selfplay, sweep: {{lexicon: ['{word_file}']}}}}"
    before = order_of(tmp_path, body)
    assert str(tmp_path) not in before.draft.model_dump_json()
    word_file.write_text("saw\nwasp\n")
    assert order_of(tmp_path, body).shard_files() != before.shard_files()


def test_an_edit_to_an_engine_recomputes_only_what_used_it(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "firstmove")
    (tmp_path / "keys.py").write_text(
        "from firstmove.basics.sources import *\n"
        "for kind in 'oski_selfplay', 'match': print(source_digest('firstmove.kinds.' + kind))\n"
        "print(kernel_folder().name)"
    )

    def keys_after_editing(file):
        with (tmp_path / "firstmove" / file).open("a") as source:
            source.write("\nEDITED = True\n")
        return run_module("keys", cwd=tmp_path, check=True).stdout.split()

    before = keys_after_editing("__main__.py")
    assert keys_after_editing("cli/app.py") == before
    edited = keys_after_editing("oski/bans.py")
    assert [a != b for a, b in zip(before, edited, strict=True)] == [True, False, True]


def test_a_stamp_holds_only_while_its_version_is_whole_and_current(tmp_path, monkeypatch):
    text = "experiments: {a: {kind: cats_game}, b: {kind: match, games: 10}}"

    def pending(**options):
        return [step.name for step in plan_of(tmp_path, text, **options).pending]

    results = publish_study(tmp_path, text, monkeypatch)
    assert pending() == []
    assert pending(results="elsewhere") == ["a", "b"]
    publish_study(tmp_path, text.replace("10", "20"), monkeypatch)
    assert pending() == ["b"]
    (results.open("a").folder / "cats_games.parquet").unlink()
    assert pending() == ["a", "b"]


def test_swept_values_become_columns(tmp_path, monkeypatch):
    text = "experiments: {a: {kind: match, sweep: {games: [10, 20], game.goal: [make, avoid]}}}"
    result = publish_study(tmp_path, text, monkeypatch).open("a")
    assert result.table("outcomes").columns == [
        "swept_games",
        "game.goal",
        "outcome",
        "games",
        "exact",
    ]
    assert result.table("replicates").is_empty()
    assert [arm.table("outcomes")["games"].sum() for arm in result.arms] == [10, 10, 20, 20]


def test_a_shard_that_arms_share_is_costed_once(tmp_path, monkeypatch):
    text = "experiments: {a: {kind: match, games: 10, sweep: {seed: [1, 2]}}}"
    # Each seed's games, and the exact odds that serve both.
    assert publish_study(tmp_path, text, monkeypatch).open("a").manifest.cost.shards == 3


SWEEP = "{kind: match, games: 10, sweep: {seed: [1, 2, 3]}}"


def test_a_sweeps_quick_shards_share_a_job(tmp_path):
    slow = "{kind: match, games: 2e9, sweep: {seed: [1, 2]}}"
    plan = plan_of(tmp_path, f"experiments: {{quick: {SWEEP}, slow: {slow}}}")
    quick, slow = plan.steps.values()
    assert len(quick.order.shard_files()) == 4 and len(quick.batches) == 1
    assert plan.needs(slow) == slow.order.shard_files()
    # The exact odds are the same shard, and the slow sweep has a job that writes it.
    assert [file for file in plan.needs(quick) if "exact" in file] == [plan.needs(slow)[1]]


def test_a_batch_redoes_only_its_missing_shards(tmp_path, monkeypatch):
    text = f"experiments: {{a: {SWEEP}}}"
    monkeypatch.chdir(tmp_path)
    plan = plan_of(tmp_path, text)
    plan.prepare()
    step = plan.steps["a"]
    jobs.compute_batch(step.order_file, "0", step.batches[0])
    lost, *kept = (tmp_path / file for file in step.order.shard_files())
    written = [file.stat().st_mtime_ns for file in kept]
    lost.unlink()
    plan_of(tmp_path, text).prepare()
    assert not (tmp_path / step.batches[0]).exists()
    jobs.compute_batch(step.order_file, "0", step.batches[0])
    assert lost.exists() and [file.stat().st_mtime_ns for file in kept] == written
