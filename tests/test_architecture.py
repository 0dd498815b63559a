from firstmove.basics.sources import direct_imports, modules
from tests.helpers import ROOT, run_module

# A package imports only from those before it. The pipeline's last job writes the claims.
ORDER = """
    basics jit games certificates oski solvers players simulators kinds config store tables claims
    charts play findings pipeline api cli
"""


def test_imports_flow_one_way():
    order = ORDER.split()
    for module in modules():
        for imported in direct_imports(module):
            assert order.index(imported.split(".")[1]) <= order.index(module.split(".")[1]), module


def test_planning_imports_no_numba(tmp_path):
    script = f"""
import sys
from pathlib import Path
import firstmove.cli.app, firstmove.pipeline.workflow
from firstmove.config.study import load_study
from firstmove.pipeline.plan import Plan
Plan(load_study(Path({str(ROOT / "config.yaml")!r})), Path("results"), Path())
print("numba" in sys.modules)
"""
    (tmp_path / "planning.py").write_text(script)
    assert run_module("planning", cwd=tmp_path, check=True).stdout == "False\n"
