"""An edit that can change a table recomputes it, and no other edit does."""

import ast
import shutil
import sys
from contextlib import contextmanager

import pytest

from firstmove.basics import sources
from firstmove.basics.locations import PACKAGE
from firstmove.basics.sources import Sources
from firstmove.jit.compile import Deferred
from firstmove.study.config import load_study
from firstmove.study.direct import tables_of
from firstmove.study.experiment import KINDS
from firstmove.study.orders import computing_modules, make_order
from firstmove.subjects import modules
from tests.helpers import ROOT, SMALL_WORDS, write_config

# Each kind, and the ways in which one can reach code that it does not import.
EXPERIMENTS = {
    "fill": "kind: random_fill, games: 10",
    "count": "kind: count, players: [win-or-block, best-response]",
    "plies": "kind: move_counts, game: ultimate, plies: 2",
    "solve": "kind: solve",
    "solve_variant": "kind: solve, game: last-one-wins",
    "solve_stored": "kind: solve, game: {board: 4x9, in_a_row: 4}",
    "solve_own": "kind: solve, game: {file: pig.py, target: 4}",
    "prove": "kind: prove, game: {board: 3x4}",
    "animals": "kind: animals, cells: 3, largest_board: 4",
    "disguise": "kind: isomorphism, game: fifteen",
    "match": "kind: match, games: 10",
    "match_players": "kind: match, games: 4, players: [perfect, {name: mcts, simulations: 5}]",
    "match_precision": "kind: match, precision: 20%",
    "match_unbounded": "kind: match, games: 4, game: unbounded",
    "match_bot": "kind: match, games: 2, game: nim.py, players: [{file: bot.py}, look-ahead]",
    "match_openspiel": "kind: match, games: 2, game: {openspiel: tic_tac_toe}",
    "tournament": "kind: tournament, games: 4, players: [random, win-or-block]",
    "balance": "kind: balance, games: 4, players: [random, win-or-block]",
    "grade": "kind: grade, game: {file: pig.py, target: 4}, bot: {file: hold_at.py, hold: 2}",
    "grade_hidden": "kind: grade, game: kuhn.py, bot: kuhn_bot.py",
    "cats": "kind: cats_game",
    "oski": "kind: oski_selfplay, games: 2, lexicon: words.txt",
    "oski_search": "kind: oski_selfplay, games: 1, lexicon: words.txt, players: {nodes: 20}",
    "oski_duel": "kind: oski_tournament, games: 2, lexicon: words.txt, players: [greedy, endgame]",
    "oski_openers": "kind: oski_openers, games: 1, lexicon: words.txt",
    "oski_replay": "kind: oski_replay, lexicon: words.txt, records: {short: XYZ}",
    "oski_fit": "kind: oski_evaluation, games: 20, lexicon: words.txt, players: greedy",
}


@pytest.fixture(scope="module")
def arms(tmp_path_factory):
    """Each experiment's one arm, by name."""
    folder = tmp_path_factory.mktemp("digests")
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    (folder / "words.txt").write_text("\n".join(SMALL_WORDS))
    lines = "".join(f"  {name}: {{{body}}}\n" for name, body in EXPERIMENTS.items())
    study = load_study(write_config(folder, f"experiments:\n{lines}"))
    return {name: arm for name, (arm,) in study.experiments.items()}


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    """A copy of the package, to edit."""
    folder = tmp_path_factory.mktemp("edited") / "firstmove"
    return shutil.copytree(PACKAGE, folder, ignore=shutil.ignore_patterns("__pycache__"))


@pytest.fixture
def recomputed_after_editing(arms, copy, monkeypatch):
    """Edit the files that match some patterns, and name the experiments whose shards change."""

    def shard_files():
        monkeypatch.setattr(sources, "INSTALLED", Sources(copy))
        return {name: make_order(name, [arm], copy).tasks.keys() for name, arm in arms.items()}

    def recomputed(*patterns):
        before = shard_files()
        contents = {}
        for pattern in patterns:
            matching = [file for file in copy.glob(pattern) if file.is_file()]
            assert matching, f"no file matches {pattern}"
            contents |= {file: file.read_bytes() for file in matching}
        try:
            for file, content in contents.items():
                file.write_bytes(content + b"\nEDITED = True\n")
            after = shard_files()
        finally:
            for file, content in contents.items():
                file.write_bytes(content)
        return {name for name in arms if before[name] != after[name]}

    return recomputed


OSKI = {name for name in EXPERIMENTS if name.startswith("oski")}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pattern", "recomputed", "kept"),
    [
        ("estimates/histograms.py", {"match", "oski"}, {"cats"}),
        ("games/sets.py", {"solve", "match", "count"}, {"oski"}),
        ("games/variants/last_one_wins.py", {"solve_variant"}, {"solve", "match", *OSKI}),
        ("games/variants/ultimate.py", {"plies"}, {"solve", "match", *OSKI}),
        ("games/variants/unbounded.py", {"match_unbounded"}, {"solve", "match", *OSKI}),
        (
            "games/own/openspiel/rules.py",
            {"match_openspiel"},
            {"solve", "match", "solve_own", *OSKI},
        ),
        ("players/mcts.py", {"match_players"}, {"match", "solve", *OSKI}),
        ("oski/rules/trails.py", OSKI, EXPERIMENTS.keys() - OSKI),
        ("oski/**/data/evaluation.csv", {"oski_search"}, EXPERIMENTS.keys() - OSKI),
        ("**/data/4x9.json.xz", {"solve_stored"}, {"cats"}),
        ("study/shards.py", EXPERIMENTS.keys(), set()),
    ],
)
def test_an_edit_recomputes_what_used_it(recomputed_after_editing, pattern, recomputed, kept):
    found = recomputed_after_editing(pattern)
    assert recomputed - found == set()
    assert kept & found == set()


def test_no_edit_to_wording_recomputes_anything(recomputed_after_editing):
    telling = "**/findings/*", "**/*findings.py", "present/**/*", "*/claims.py", "*/published/*"
    around = "cli/*", "play/*", "*/commands.py", "api.py", "study/results.py", "study/labels.py"
    assert recomputed_after_editing(*telling, *around) == set()


def test_plugging_in_something_new_recomputes_nothing(recomputed_after_editing):
    assert recomputed_after_editing("subjects.py") == set()


@contextmanager
def noting_modules(monkeypatch):
    """Collect the modules whose functions run, and those of the kernels called and their games."""
    ran = set()
    call_kernel = Deferred.__call__

    def on_call(frame, _event, _argument):
        ran.add(frame.f_globals.get("__name__", ""))

    def noted_call(kernel, *arguments):
        ran.update(part.__module__ for part in (kernel.py_func, *map(type, arguments)))
        tracing = sys.gettrace()
        sys.settrace(None)  # compiling is slow enough without it
        try:
            return call_kernel(kernel, *arguments)
        finally:
            sys.settrace(tracing)

    monkeypatch.setattr(Deferred, "__call__", noted_call)
    before = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield ran
    finally:
        sys.settrace(before)


def test_every_kind_is_tried(arms):
    assert {arm.parameters.kind for arm in arms.values()} == set(KINDS)


@pytest.mark.slow
@pytest.mark.parametrize("name", EXPERIMENTS)
def test_all_the_code_that_computes_a_table_is_in_its_digest(arms, name, monkeypatch):
    list(modules("games", "players"))  # importing runs code too, which is not what computes
    arm = arms[name]
    with noting_modules(monkeypatch) as ran:
        tables_of(arm.sized())
    ours = set(filter(sources.INSTALLED.file_of, ran))
    assert type(arm.parameters).__module__ in ours
    callers = {"firstmove.study.arms", "firstmove.study.direct"}  # of the two calls above
    assert ours - callers - sources.INSTALLED.reached(computing_modules(arm.parameters)) == set()


def imports_by_parsing(module):
    """What `Sources.imports_of` should find, by Python's own parser."""
    file_of = sources.INSTALLED.file_of
    found = set()
    waiting = [ast.parse(file_of(module).read_text())]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import, which no digest would follow"
            submodules = [f"{node.module}.{alias.name}" for alias in node.names]
            found |= {name if file_of(name) else node.module for name in submodules}
        elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
            waiting += ast.iter_child_nodes(node)
    return set(filter(file_of, found))


@pytest.mark.slow
def test_the_quick_reading_of_imports_agrees_with_pythons_parser():
    for file in PACKAGE.glob("*/**/*.py"):
        parts = file.relative_to(PACKAGE.parent).with_suffix("").parts
        module = ".".join(parts).removesuffix(".__init__")
        assert sources.INSTALLED.imports_of(module) == imports_by_parsing(module), module


def test_a_package_counts_when_a_name_is_taken_from_it(tmp_path):
    files = {
        "pack/__init__.py": "from firstmove.pack.inner import Thing",
        "pack/inner.py": "class Thing: ...",
        "pack/other.py": "",
        "user/by_name.py": "from firstmove.pack import (\n    Thing,  # (as it is released)\n)",
        "user/by_module.py": "def late():\n    from firstmove.pack import other as inner",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    def reached(module):
        found = Sources(tmp_path).reached([f"firstmove.{module}"])
        return {name.removeprefix("firstmove.") for name in found} - {module}

    assert reached("user.by_name") == {"pack", "pack.inner"}
    assert reached("user.by_module") == {"pack.other"}
