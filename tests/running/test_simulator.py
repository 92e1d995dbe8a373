import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest

from parity_lab import run_study
from parity_lab.engine.runs import spread
from parity_lab.running import bulk
from parity_lab.running.cache import Cache, Monitor
from parity_lab.running.simulator import Simulator
from parity_lab.running.table import results_table, to_csv
from parity_lab.study.levers.extra_objection import ExtraObjection
from parity_lab.study.study import opening_study
from tests.helpers import study_of

STUDY = opening_study().assuming(years=3, history_years=1, meetings_per_year=10, replicates=450)


def test_history_is_computed_once_and_a_lever_recomputes_one_scenario():
    sim, study = Simulator(), STUDY.assuming(replicates=5)
    sim.run_all(study)
    assert sim.cache.computed == 1 + 4
    first, *others = study.scenarios
    sim.run_all(study.but(scenarios=[first.but(name="Renamed"), *others]))
    assert sim.cache.computed == 5
    sim.run_all(study.but(scenarios=[first.but(interventions=[ExtraObjection()]), *others]))
    assert sim.cache.computed == 6


def test_the_command_line_gives_the_apps_results_on_any_number_of_cores(sim, monkeypatch):
    monkeypatch.setattr(bulk, "_SLAB", 1)
    expected = results_table(STUDY, sim.run_all(STUDY))
    assert run_study(STUDY, jobs=1).equals(expected)
    assert run_study(STUDY, jobs=2).equals(expected)


def test_the_table_has_year_0_as_given_and_nobody_as_missing():
    levels = [(0, 40, {"name": "All", "exit_rate": 0}), (0, 1, {"name": "=1+1", "exit_rate": 0})]
    table = run_study(study_of(levels, years=1, replicates=3))
    assert table.columns == ["scenario", "year", "level", "metric", "group", "mean", "low", "high"]
    assert table["level"].unique(maintain_order=True).to_list() == ["All (level)", "=1+1", "Senior", "All"]
    assert table.filter(year=0, metric="headcount", group="men")["mean"].to_list() == [40, 1, 1, 41]
    about_women = table.filter(pl.col("metric").str.contains("comments|bias|cost"), group="women")
    assert about_women["mean"].is_null().all()
    assert ",'=1+1," in to_csv(table)


def test_spread_matches_numpy():
    values = np.random.default_rng(1).random((4, 37))
    values[values < 0.2] = np.nan
    found = spread(values)
    assert np.allclose([found.low, found.high], np.nanpercentile(values, [10, 90], axis=-1))


def test_the_cache_is_bounded_in_bytes_and_keeps_what_is_pinned():
    cache, monitor = Cache(3_000_000), Monitor()
    cache.get("kept", lambda: np.zeros(10), monitor, keep=True)
    for key in range(10):
        cache.get(key, lambda: np.zeros(1_000_000, np.uint8), monitor)
    assert [key for key in ["kept", *range(10)] if cache.peek(key) is not None] == ["kept", 8, 9]


def test_a_waiting_thread_takes_over_when_the_first_gives_up():
    cache, started, waiting = Cache(), threading.Event(), threading.Event()

    class Waiter(Monitor):
        def waiting(self):
            waiting.set()

    def abandoned():
        started.set()
        assert waiting.wait(10)
        raise InterruptedError

    with ThreadPoolExecutor() as pool:
        first = pool.submit(cache.get, "key", abandoned, Monitor())
        assert started.wait(10)
        assert cache.get("key", lambda: "second", Waiter()) == "second"
        with pytest.raises(InterruptedError):
            first.result()
