import os

# Two test processes share the cores, and more threads would only spin. Polars reads this when it is imported.
os.environ.setdefault("POLARS_MAX_THREADS", "1")

import pytest
from hypothesis import HealthCheck, settings

from parity_lab.running.simulator import Simulator

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sim():
    return Simulator()
