import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import polars as pl
import pytest

from parity_lab import run_study
from parity_lab.compare.findings import comparison, disagreements
from parity_lab.engine.results import spread
from parity_lab.loading.defaults import opening_study
from parity_lab.output.tables import to_csv
from parity_lab.running import limits
from parity_lab.running.cache import Cache
from parity_lab.running.simulator import Simulator
from parity_lab.running.table import results_table
from parity_lab.study.levers.objection import ExtraObjection
from parity_lab.study.study import MAX_SCENARIOS
from tests.helpers import same, study_of

STUDY = opening_study().assuming(years=3, history_years=1, meetings_per_year=10, replicates=450)


def test_history_is_computed_once_and_a_lever_recomputes_one_scenario():
    sim, study = Simulator(), STUDY.assuming(replicates=5)
    sim.run_all(study)
    assert sim.cache.computed == 1 + 4
    first, *others = study.scenarios
    sim.run_all(study.replace(scenarios=[first.replace(name="Renamed"), *others]))
    assert sim.cache.computed == 5
    sim.run_all(study.replace(scenarios=[first.replace(interventions=[ExtraObjection()]), *others]))
    assert sim.cache.computed == 6


def test_the_command_line_gives_the_apps_results_on_any_number_of_cores(sim, monkeypatch):
    monkeypatch.setattr("parity_lab.running.table._SLAB", 1)
    expected = results_table(STUDY, sim.run_all(STUDY))
    for jobs in (1, 2):
        held = []
        assert run_study(STUDY, jobs=jobs, progress=held.append).equals(expected)
        assert sum(held) == limits.meetings(STUDY)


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


def test_trials_that_are_not_kept_push_nothing_out_of_the_cache():
    sim, study = Simulator(Cache(1_000_000)), STUDY.assuming(replicates=5)
    kept = sim.run_all(study, meetings=False)
    trials = [(study.assuming(seed=seed), ()) for seed in range(30)]
    found = list(sim.run_many(trials, meetings=False, keep=False))
    assert all(same(runs, Simulator().run(*trial, meetings=False)) for runs, trial in zip(found, trials, strict=True))
    assert all(a is b for a, b in zip(kept, sim.run_all(study, meetings=False), strict=True))
    assert (sim.missing(study, meetings=False), sim.missing(study)) == (0, 4)


def test_a_result_of_several_batches_is_kept_once():
    size = sum(values.nbytes for values in Simulator().run(STUDY, meetings=False).figures.values())
    sim = Simulator(Cache(int(3.6 * size)))
    for seed in range(2):
        sim.run(STUDY.assuming(seed=seed), meetings=False)
    computed = sim.cache.computed
    sim.run(STUDY.assuming(seed=0), meetings=False)
    assert sim.cache.computed == computed


def test_the_cache_is_bounded_in_bytes_and_keeps_what_is_pinned():
    cache = Cache(3_000_000)
    cache.put("kept", np.zeros(10), pin=True)
    for key in range(10):
        cache.put(key, {"nested": [np.zeros(1_000_000, np.uint8)]})
    assert [key for key in ["kept", *range(10)] if cache.get(key) is not None] == ["kept", 8, 9]
    cache.make_room(1_500_000)
    assert [key for key in ["kept", 8, 9] if cache.get(key) is not None] == ["kept", 9]
    cache.make_room(10**9)
    assert [key for key in ["kept", 9] if cache.get(key) is not None] == ["kept"]


@pytest.mark.parametrize(("gives_up", "expected"), [(True, "second"), (False, "first")])
def test_a_thread_waits_for_another_and_takes_over_only_if_that_gives_up(gives_up, expected):
    cache, started, waiting = Cache(), threading.Event(), threading.Event()

    def first():
        started.set()
        assert waiting.wait(10)
        if gives_up:
            raise InterruptedError
        return "first"

    with ThreadPoolExecutor() as pool:
        pool.submit(Simulator(cache).remember, "key", first)
        assert started.wait(10)
        assert Simulator(cache, held_up=waiting.set).remember("key", lambda: "second") == expected


def test_careers_come_from_the_whole_result_when_that_is_cached():
    sim, study = Simulator(), STUDY.assuming(replicates=5)
    sim.run_all(study)
    computed = sim.cache.computed
    assert all(map(same, sim.run_all(study, meetings=False), Simulator().run_all(study, meetings=False)))
    assert (sim.cache.computed, sim.missing(study, meetings=False)) == (computed, 0)


def test_the_rule_check_of_a_large_study_evicts_neither_itself_nor_the_study():
    study = (
        opening_study()
        .assuming(history_years=0, meetings_per_year=1, replicates=140)
        .replace(scenarios=STUDY.scenarios[:1])
    )
    sim = Simulator(Cache(int(3.5 * sum(values.nbytes for values in Simulator().run(study).figures.values()))))
    sim.run_all(study)
    before = sim.cache.computed
    checked, computed = disagreements(comparison(sim, study)), sim.cache.computed
    assert computed > before
    sim.run_all(study)
    assert (disagreements(comparison(sim, study)), sim.cache.computed) == (checked, computed)


def test_the_cache_has_room_for_the_largest_study_that_the_app_accepts():
    study = opening_study().assuming(history_years=0, meetings_per_year=1, replicates=2)
    one_case = (
        sum(values.nbytes for values in Simulator().run(study).figures.values())
        * limits.APP.cells
        // limits.cells(study)
    )
    cache = Cache()
    for case in range(MAX_SCENARIOS + 1):
        cache.put(case, np.broadcast_to(np.uint8(0), one_case))
    assert cache.get(0) is not None
