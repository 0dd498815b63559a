import json
import os

import pytest

from tests.helpers import publish_study, run_module

SAW = "........SAW........"


def test_count(firstmove):
    assert json.loads(firstmove("count", "tic-tac-toe", "--json")) == {
        "positions": 5478,
        "games": 255168,
        "random": {"first": "737/1260", "second": "121/420", "draw": "8/63"},
        "means": {"plies": "3203/420", "margin": "187/630"},
    }
    assert json.loads(firstmove("count", "misere", "--json"))["random"]["first"] == "121/420"
    assert "111,973" in firstmove("count", "{board: [3, 4], in_a_row: 3}")


def test_count_takes_any_game_that_ends(firstmove):
    answer = json.loads(firstmove("count", "{board: [4], in_a_row: 2, players: 3}", "--json"))
    assert answer["random"] == {"first": "1/2", "second": "0", "third": "0", "draw": "1/2"}
    assert "for ever" in firstmove("count", "movable-markers", fails=True)


@pytest.mark.parametrize(
    ("arguments", "value", "plies"),
    [
        (["tic-tac-toe"], "draw", None),
        (["{board: [3, 4], in_a_row: 3}"], "first", 7),
        (["Last One Wins"], "second", 8),
        (["tic-tac-toe", "--moves", "5,2"], "first", 5),
        (["tic-tac-toe", "--start", "xx./oo./x.."], "second", 1),
        (["{board: [3, 3], moves: 1}", "--moves", "2"], "first", 5),
        (["your-choice", "--start", "XX./.../..."], "first", 1),
        (["ultimate", "--max-nodes", "1e3"], "open", None),
    ],
)
def test_solve_for_programs(firstmove, arguments, value, plies):
    answer = json.loads(firstmove("solve", *arguments, "--json"))
    assert (answer["value"], answer["plies"]) == (value, plies)


def test_solve_for_people(firstmove):
    shown = firstmove("solve", "your-choice")
    assert "first wins in 7 plies" in shown and "Exact: all positions, merged to 1,359" in shown
    assert "D  W7 D" in shown and "A best line: X5" in shown
    assert "Layer 2" in firstmove("solve", "{board: [3, 3, 3]}")
    assert "4×4, 3 in a row, after 6 11" in firstmove("solve", "{board: 4x4}", "--moves", "6,11")
    assert "WASP O" in firstmove("solve", "hot", "--moves", "hot wasp")
    assert "move 2, '5', is not legal" in firstmove("solve", "misere", "--moves", "5,5", fails=True)
    assert "--max-nodes" in firstmove("solve", "misere", "--max-nodes", "0", fails=True)


def test_games_are_listed_and_their_moves_named(firstmove):
    assert "won_boards: close" in firstmove("games")
    rows = firstmove("show", "variants_at_random", "openings", "--estimates", "--format", "json")
    assert {"1", "1+2"} <= {
        row["move"] for row in json.loads(rows) if row["game"] == "last-one-wins"
    }


def test_cats_game(firstmove):
    answer = json.loads(firstmove("cats-game", 3, 5, "--json"))
    assert (answer["count"], answer["turns"][4], sorted(answer["turns"])) == (
        4608,
        3,
        [*range(1, 10)],
    )
    assert "[X3]" in firstmove("cats-game", 3, 5)


def test_oski_plays(firstmove, sowpods_file):
    plays = json.loads(
        firstmove("oski", "plays", "--board", SAW.lower(), "--played", "saw", "--json")
    )
    assert len(plays) == 338 and {"cell": 5, "letter": "P", "word": "WASP", "paths": 1} in plays
    short = firstmove("oski", "plays", "--board", SAW, "--played", "SAW", "--max-word-length", 3)
    assert "S   A   W" in short and "WASP" not in short and "PAW" in short


def test_show(firstmove):
    listed = json.loads(firstmove("show", "--format", "json"))
    assert {"experiment": "animals", "kind": "animals"}.items() <= listed[0].items()
    assert "Games by outcome" in firstmove("show", "oski_vocabulary")
    rows = json.loads(firstmove("show", "oski_vocabulary", "outcomes", "--format", "json"))
    assert list(rows[0]) == ["max_word_length", "outcome", "games"]
    assert sum(row["games"] for row in rows) == 10_000
    estimates = firstmove("show", "oski_rules", "paths", "--format", "csv", "--estimates")
    assert estimates.startswith(
        "rules.min_neighbours,rules.radius,ply,games,total,squares,most,mean,low,high\n"
    )


def test_every_stored_table_prints(firstmove, small):
    for result in small:
        for name, table in result.manifest.tables.items():
            if table.rows < 10_000:
                shown = firstmove("show", result.name, name).split("\n\n")[1]
                assert len(shown.splitlines()) == table.rows + 1


def test_users_text_stays_text(firstmove, tmp_path, monkeypatch):
    text = "experiments: {a: {kind: random_fill, games: 9, events: {'=[red]x[/red]': {x: 1}}}}"
    publish_study(tmp_path, text, monkeypatch)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "200")
    assert "=[red]x[/red]" in firstmove("show", "a", "events")
    assert "\n'=[red]x[/red]," in firstmove("show", "a", "events", "--format", "csv")


def test_claims(firstmove):
    rows = json.loads(firstmove("claims", "--format", "json"))
    draw = next(row for row in rows if row["published"] == "8/63")
    assert (draw["source"], draw["ours"], draw["verdict"]) == (
        "NSA",
        "8/63 (12.70%)",
        "exact match",
    )
    assert f"Of {len(rows)} published figures" in firstmove("claims")


def test_init_never_overwrites(firstmove, tmp_path):
    firstmove("init", tmp_path / "new")
    (tmp_path / "new" / "config.yaml").write_text("mine")
    assert "already exists" in firstmove("init", tmp_path / "new", fails=True)
    assert (tmp_path / "new" / "config.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("count tictactoe", "Did you mean 'tic-tac-toe'"),
        ("count {bord:", "not valid YAML"),
        ("count qubic", "are open"),
        ("count misere --max-positions many", "--max-positions: expected a whole number"),
        ("cats-game 10 1", "turn must be from 1 to 9"),
        ("oski plays --board SAW", "has 3 characters"),
        (
            f"oski plays --board {SAW} --max-word-length 2",
            "--max-word-length: it must be at least 3",
        ),
        (f"oski plays --board {SAW} --lexicon gone.txt", "--lexicon: there is no word list"),
        (f"oski plays --board {SAW} --played SAW+WAS", "not a word"),
        ("show oski_vocab", "Did you mean 'oski_vocabulary'"),
        ("show random_play outcome", "Did you mean 'outcomes'"),
        ("run random_fil", "Did you mean 'random_fill'"),
        ("run --config gone.yaml", "There is no config at gone.yaml"),
        ("run cats_game --results README.md", "not a folder"),
        ("init README.md", "README.md"),
    ],
)
def test_mistakes_get_one_message(firstmove, arguments, words):
    message = firstmove(*arguments.split(), fails=True)
    assert message.startswith("Error: ") and words in message and "\n" not in message


def test_a_bare_locale_stops_no_output():
    environment = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "3×4" in run_module("firstmove", "solve", "{board: 3x4}", env=environment).stdout


@pytest.mark.parametrize(
    ("moves", "value", "plies"), [("1,4,2,5,3", "first", 0), ("1 2 3 5 4 6 8 7 9", "draw", None)]
)
def test_a_whole_game_gets_its_result(firstmove, moves, value, plies):
    found = json.loads(firstmove("solve", "tic-tac-toe", "--moves", moves, "--json"))
    assert (found["value"], found["plies"]) == (value, plies)
    assert found.keys() == json.loads(firstmove("solve", "tic-tac-toe", "--json")).keys()
    assert value in firstmove("solve", "tic-tac-toe", "--moves", moves)
