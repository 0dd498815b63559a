"""The figures behind the dashboard's controls."""

import math

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstmove.kinds.oski_selfplay import OskiSelfplay
from firstmove.tables import convergence, oski
from firstmove.tables.arms import runs
from firstmove.tables.export import to_csv
from firstmove.tables.figures import trials_for, wilson
from firstmove.tables.numbers import for_spreadsheets
from tests.helpers import publish_study


@given(st.floats(0, 1), st.floats(0.001, 0.2))
def test_the_trials_needed_are_the_fewest_that_do(share, reach):
    def half_width(trials):
        low, high = wilson(share * trials, trials)
        return (high - low) / 2

    trials = trials_for(share, reach)
    assert half_width(trials) <= reach + 1e-12 and half_width(trials - 1) > reach - 1e-12


def test_a_poll_of_three_points_takes_about_a_thousand():
    assert trials_for(0.5, 0.03) == pytest.approx(1_067, abs=4)


def test_adding_komi_gives_what_a_run_with_it_gives(tmp_path, monkeypatch, word_file):
    experiment = "kind: oski_selfplay, games: 300, lexicon: words.txt"
    config = f"experiments: {{a: {{{experiment}, sweep: {{rules.komi: [0, 1.5, -2, 90]}}}}}}"
    found = runs(publish_study(tmp_path, config, monkeypatch).survey()[0], OskiSelfplay)
    for base in found[:2]:
        for run in found:
            added = oski.figures_with_komi(
                base, run.parameters.rules.komi - base.parameters.rules.komi
            )
            assert {name: str(it) for name, it in added.items()} == {
                name: str(it) for name, it in oski.figures(run).items()
            }


def test_one_runs_errors_have_the_size_that_theory_gives(committed):
    squares = []
    for run in convergence.converging(committed):
        errors = convergence.own_errors(run, ["First wins"]).filter(pl.col("games") >= 100)
        squares += [((errors["error"] / errors["theory"]) ** 2).mean()] if len(errors) else []
    assert len(squares) > 50 and 0.6 < math.sqrt(sum(squares) / len(squares)) < 1.4


def test_thinning_keeps_the_ends_of_a_curve_and_zooming_shows_all(committed):
    whole = convergence.overlaid(convergence.converging(committed)[:1], ["X has a line"])
    for log in (True, False):
        thin = convergence.thinned(whole, log=log)
        assert len(thin) < len(whole) / 4 and thin[[0, -1]].equals(whole[[0, -1]])
    assert convergence.thinned(whole.head(30), log=True).equals(whole.head(30))


def test_a_table_for_people_downloads_with_its_notes_apart_and_no_formula():
    table = pl.DataFrame({"=heading": ["=1+1\nfirst\nsecond", "-2"], "b": ["x", None]})
    assert to_csv(for_spreadsheets(table)).splitlines() == [
        "'=heading,'=heading (note),b",
        "'=1+1,first; second,x",
        "-2,,",
    ]


@pytest.mark.parametrize(
    ("cell", "numbers"),
    [
        ("79.37%\n79.01–79.72%\nCollins: 209 (79.77%)", [0.7937, 0.7901, 0.7972]),
        ("79.37% (79.01–79.72%)", [0.7937, 0.7901, 0.7972]),
        ("−0.21\n-0.24 to -0.18", [-0.21, -0.24, -0.18]),
        ("97/140 (69.29%)", [97 / 140]),
        ("6.25%\n1/16", [0.0625]),
        ("35.22–35.82%", [0.3522, 0.3582]),
        ("100,000", [100_000]),
        ("007", []),
        ("1, 3, 7, 9", []),
        ("4×4, 3 in a row", []),
    ],
)
def test_a_figure_downloads_as_numbers(cell, numbers):
    row = for_spreadsheets(pl.DataFrame({"a": [cell]})).row(0)
    assert [value for value in row if not isinstance(value, str)] == pytest.approx(numbers)


def test_a_rare_event_needs_the_games_that_its_interval_allows(tmp_path, monkeypatch, word_file):
    config = (
        "experiments: {a: {kind: oski_selfplay, games: 20, lexicon: words.txt, rules: {komi: -99}}}"
    )
    (run,) = convergence.converging(publish_study(tmp_path, config, monkeypatch).survey()[0])
    assert convergence.games_needed(run, "First wins", 0.001) > 500_000
