import os

# Two test processes share the cores, and more threads would only spin. The libraries read these when they are imported.
os.environ.setdefault("POLARS_MAX_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:-1")  # Polars keeps the memory that it will soon need again

import gc
import importlib
import pkgutil

import pytest
from hypothesis import HealthCheck, settings

import parity_lab  # the rest is imported where it is used, as the process that hands out the tests needs none of it

gc.set_threshold(50_000, 20, 100)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The first file simulates what the site opens with, on an empty cache. The others find those results in the cache.
OPENING_PAGES = [
    "ui/test_server.py",
    "ui/test_compare_page.py",
    "ui/test_learn_pages.py",
    "ui/test_institution_page.py",
    "ui/test_journeys.py",
    "diagnosis/test_evidence.py",
    "compare/test_findings.py",
    "paper/test_paper.py",
]
LONGEST_FIRST = [*OPENING_PAGES, "browser/", "test_fuzz.py", "engine/"]


def file_of(item):
    return item.nodeid.removeprefix("tests/").partition("::")[0]


def group_of(item):
    """Name the tests that one process takes together, so that they share a server, fixtures and simulations."""
    if "browser" in item.fixturenames:
        return "shared server" if "visit" in item.fixturenames else "own servers"
    return "opening pages" if file_of(item) in OPENING_PAGES else file_of(item)


def turn_of(item):
    if "visit" in item.fixturenames:
        return -1
    turns = (turn for turn, start in enumerate(LONGEST_FIRST) if file_of(item).startswith(start))
    return next(turns, len(LONGEST_FIRST))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Hand out the long groups first, so that both processes finish at about the same time."""
    items.sort(key=turn_of)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))


def import_all_source():
    from ui.keeping import import_all_pages

    for module in pkgutil.walk_packages(parity_lab.__path__, "parity_lab."):
        importlib.import_module(module.name)
    import_all_pages()


def pytest_collection_finish(session):
    # Hypothesis also draws the constants of whatever is imported. Its examples must not depend on earlier tests.
    if any(item.get_closest_marker("hypothesis") for item in session.items):
        import_all_source()
    gc.freeze()  # so that no later collection of garbage walks through the libraries


@pytest.fixture(scope="session")
def sim():
    """A simulator that shares its results with every other test in this process, and with the pages."""
    from parity_lab.running.simulator import Simulator
    from ui.work import CACHE

    return Simulator(CACHE)
