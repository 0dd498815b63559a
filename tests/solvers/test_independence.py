"""A checker vouches for a prover only if no mistake can be common to both."""

import ast
import sys
from functools import cache

import pytest

from firstmove.basics.locations import PACKAGE

CHECKER = "firstmove.solvers.checker"
PROVERS = [
    "firstmove.solvers.sets.proof",
    "firstmove.solvers.ultimate",
    "firstmove.animals.pairings",
]
# What the code that reads and writes certificates may take from the checker. None is a rule.
FORMAT_NAMES = {"FORMAT", "MOST_CELLS", "Json", "InvalidError"}
FORMAT_MODULES = {"firstmove.solvers.certificates"}


def source_file(module):
    """The file of one of our modules or packages, or None for any other name."""
    package, *parts = module.split(".")
    files = PACKAGE.joinpath(*parts).with_suffix(".py"), PACKAGE.joinpath(*parts, "__init__.py")
    return next((file for file in files if package == "firstmove" and file.is_file()), None)


@cache
def imported_by(module):
    """The full name of everything that a module imports, inside its functions too."""
    names = set()
    for node in ast.walk(ast.parse(source_file(module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def reached_from(module):
    """A module, and all of ours that it imports, directly or not."""
    found, waiting = set(), [module]
    while waiting:
        module = waiting.pop()
        if module not in found and source_file(module):
            found.add(module)
            for name in imported_by(module):
                waiting.append(name if source_file(name) else name.rpartition(".")[0])
    return found


def test_the_checker_imports_only_pythons_own_library():
    assert {name.split(".")[0] for name in imported_by(CHECKER)} <= sys.stdlib_module_names


@pytest.mark.parametrize("prover", PROVERS)
def test_a_prover_shares_only_the_format_with_the_checker(prover):
    modules = reached_from(prover)
    assert "firstmove.games.sets" in modules  # or else the walk has gone wrong
    for module in modules:
        taken = {name for name in imported_by(module) if name.startswith(CHECKER)}
        allowed = FORMAT_NAMES if module in FORMAT_MODULES else set()
        assert taken <= {f"{CHECKER}.{name}" for name in allowed}, module


def test_best_responses_share_only_the_tree_with_the_solver_of_hidden_games():
    responses = "firstmove.hidden.responses"
    shared = reached_from("firstmove.hidden.mixed")  # the tree, and a strategy's format
    assert "firstmove.hidden.tree" in shared
    assert reached_from(responses) == shared | {responses}
    for part in ("sequence_form", "linear_program", "regret"):
        assert responses not in reached_from(f"firstmove.hidden.{part}")
