"""Random programs give the same in translation as in CPython, or else fail.

To try more of them: GENERATED_BATCHES=50 pytest tests/translation/test_generated.py
"""

import importlib
import os
import re
from collections import Counter
from itertools import product

import pytest

from firstmove.translation.translating import DeclinedError
from tests.translation.grammar import CASES
from tests.translation.programs import ProgramWriter, module_of
from tests.translation.trying import Failure, results, with_types

PROGRAMS = 100  # in a batch, which is compiled as one
OPTIMISED_PROGRAMS = 12  # which take far longer to compile
BATCHES = int(os.environ.get("GENERATED_BATCHES", 1))


pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def in_python(run, case):
    try:
        return run(*case)
    except Exception as error:
        return Failure(repr(error))


def compiled_results(seeds, folder):
    """The function that runs any of the programs, its cases, and what the translation gives."""
    file = folder / f"generated_{seeds[0]}_{len(seeds)}.py"
    file.write_text(module_of(seeds))
    importlib.invalidate_caches()
    run = importlib.import_module(file.stem).run
    cases = [(seed, *arguments) for seed, arguments in product(seeds, CASES)]
    try:
        return run, cases, list(results(run, cases))
    except DeclinedError as error:  # the rest go on without that program
        line = int(error.place.rpartition(" ")[2])
        before = "\n".join(file.read_text().splitlines()[:line])
        declined = int(re.findall(r"def program_(\d+)", before)[-1])
        return compiled_results([seed for seed in seeds if seed != declined], folder)


def check_programs(seeds, folder):
    run, cases, translated = compiled_results(seeds, folder)
    assert len(cases) >= (len(seeds) - 2) * len(CASES), "too many of the programs are declined"

    agreed = 0
    given_up = Counter()
    for case, found in zip(cases, translated, strict=True):
        expected = in_python(run, case)
        if not isinstance(found, Failure):
            assert with_types(found) == with_types(expected), (
                f"{ProgramWriter(case[0]).program()}\n{case[1:]}\n{found}\n{expected}"
            )
            agreed += 1
        elif not isinstance(expected, Failure):
            given_up[found.reason] += 1

    assert agreed > len(cases) / 2, "too few of the programs run to their end"
    assert given_up.total() < agreed / 5, given_up


@pytest.mark.parametrize("batch", range(BATCHES))
def test_generated_programs(batch, folder, unoptimised):
    check_programs(range(batch * PROGRAMS, (batch + 1) * PROGRAMS), folder)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_generated_programs_once_optimised(batch, folder):
    first = 1_000_000 + batch * OPTIMISED_PROGRAMS
    check_programs(range(first, first + OPTIMISED_PROGRAMS), folder)
