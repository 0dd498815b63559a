import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from tests.dashboard.looking import checked
from tests.helpers import ROOT


@pytest.fixture
def visit(monkeypatch, committed_folder):
    # Each new AppTest would search every installed package for components, and none has ours.
    monkeypatch.setattr(BidiComponentManager, "discover_and_register_components", lambda *a, **k: 0)

    def open_page(page, results=committed_folder, **query):
        monkeypatch.setenv("FIRSTMOVE_RESULTS", str(results))
        app = AppTest.from_file(str(ROOT / "dashboard" / "app.py"), default_timeout=180)
        app.switch_page(f"views/{page}.py").query_params.update(query)
        return checked(app)

    return open_page
