import pytest

from parity_lab.engine import years as engine
from parity_lab.running.simulator import Simulator


@pytest.fixture
def no_meetings(monkeypatch):
    monkeypatch.setattr(engine, "hold_meetings", lambda *_: pytest.fail("a meeting was held"))
    return Simulator()
