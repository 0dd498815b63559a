import pytest

from firstmove.translation import machine_code


@pytest.fixture
def unoptimised(monkeypatch):
    """Compiles about ten times as fast, for tests of what the code means."""
    monkeypatch.setattr(machine_code, "OPTIMISATION", 0)
