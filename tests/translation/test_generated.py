"""Random programs give the same in translation as in CPython, or else fail.

To try more of them: GENERATED_BATCHES=50 pytest tests/translation/test_generated.py
"""

import importlib
import os
from collections import Counter
from itertools import product

import pytest

from tests.translation.grammar import CASES
from tests.translation.programs import ProgramWriter, module_of
from tests.translation.trying import Failure, results, with_types

PROGRAMS = 40  # in a batch, which is compiled as one
BATCHES = int(os.environ.get("GENERATED_BATCHES", 2))


def in_python(run, case):
    try:
        return run(*case)
    except Exception as error:
        return Failure(repr(error))


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(BATCHES))
def test_generated_programs(batch, tmp_path, monkeypatch):
    seeds = range(batch * PROGRAMS, (batch + 1) * PROGRAMS)
    (tmp_path / f"generated_{batch}.py").write_text(module_of(seeds))
    monkeypatch.syspath_prepend(tmp_path)
    run = importlib.import_module(f"generated_{batch}").run

    cases = [(seed, *arguments) for seed, arguments in product(seeds, CASES)]
    agreed = 0
    given_up = Counter()
    for case, found in zip(cases, results(run, cases), strict=True):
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
