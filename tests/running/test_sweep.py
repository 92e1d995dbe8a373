import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from parity_lab import StudyError, read_study, run_study, sweep, write_study
from parity_lab.loading.files import changed

SHARE = "scenarios.0.interventions.0.share"
LEVELS = [{"name": "Staff", "people": [40, 60]}, {"name": "Lead", "people": [4, 16]}]


def study_with(share=0.5, levels=LEVELS, **assumptions):
    return read_study(
        {
            "version": 2,
            "baseline": {"levels": levels},
            "assumptions": {"years": 2, "history_years": 1, "meetings_per_year": 5, "replicates": 3, **assumptions},
            "scenarios": [{"name": "Hiring", "interventions": [{"type": "equality_policy", "share": share}]}],
        }
    )


STUDY = study_with()


class Remote(ThreadPoolExecutor):
    """Like any executor with other processes, it takes only what can be pickled."""

    def submit(self, *call):
        return super().submit(*pickle.loads(pickle.dumps(call)))


@pytest.mark.parametrize("per_run", [False, True])
def test_each_point_has_the_rows_of_its_own_study_with_or_without_an_executor(per_run):
    grid = {"assumptions.seed": range(1, 3), SHARE: np.array([0.4, 0.5])}
    table = sweep(STUDY, grid, per_run=per_run)
    parts = table.partition_by(list(grid), as_dict=True, include_key=False)
    assert (table.columns[:2], list(parts)) == (list(grid), [(1, 0.4), (1, 0.5), (2, 0.4), (2, 0.5)])
    for (seed, share), rows in parts.items():
        assert rows.equals(run_study(study_with(share, seed=seed), per_run=per_run))
    with Remote(2) as executor:
        assert sweep(STUDY, grid, executor=executor, per_run=per_run).equals(table)


def test_the_rules_bring_their_switches_but_for_those_that_were_set():
    published = study_with(rules="published")
    assert changed(STUDY, {"assumptions.rules": "published"}) == published
    assert changed(published, {"assumptions.rules": "described"}) == STUDY
    by_hand, swept = study_with(step_ally=-0.3), {"assumptions.step_silence": 0.1, "assumptions.rules": "published"}
    assert changed(by_hand, swept) == study_with(rules="published", step_ally=-0.3, step_silence=0.1)


def test_the_rules_leave_a_horizon_and_a_drift_that_happen_to_equal_the_defaults():
    baseline = {"preset": "australian_public_service"}
    study = read_study({"version": 4, "made_in": 2035, "baseline": baseline, "assumptions": {"years": 20, "drift": 0}})
    swept = changed(study, {"assumptions.rules": "published"}).assumptions
    assert (swept.rules, swept.years, swept.drift) == ("published", 20, 0)


def test_a_rate_that_is_set_is_given_and_the_others_stay_as_fitted():
    entry, lead = changed(STUDY, {"baseline.levels.1.promotion_bias": 0.1}).baseline.levels
    assert (entry, lead.promotion_bias, lead.origins.promotion_bias.how) == (STUDY.baseline.levels[0], 0.1, "given")
    more = {"baseline.levels.1.people.0": 6}
    assert changed(STUDY, more).baseline.levels[1].promotion_bias == STUDY.baseline.levels[1].promotion_bias
    refitted = changed(STUDY, more | {"baseline.levels.1.promotion_bias": None}).baseline.levels[1]
    fresh = study_with(levels=[LEVELS[0], {"name": "Lead", "people": [6, 16]}]).baseline.levels[1]
    assert (refitted.promotion_bias, refitted.origins) == (fresh.promotion_bias, fresh.origins)


def test_a_measured_rate_that_is_set_is_no_longer_drawn():
    data = json.loads(write_study(STUDY))
    data["baseline"]["levels"][0]["origins"]["hire_share"] = {"how": "measured", "events": 20, "share": 0.4}
    measured = read_study(data)
    assert measured.varies_by_run
    assert not changed(measured, {"baseline.levels.0.hire_share": 0.5}).varies_by_run


@pytest.mark.parametrize(
    ("path", "values", "column"),
    [
        (SHARE, [1, 0.5], [1.0, 0.5]),
        ("assumptions.exit_threshold", [None, 5], [None, 5]),
        ("scenarios.0.interventions.0.levels", ["all", ("Lead",)], ['"all"', '["Lead"]']),
        ("baseline", [{"preset": "paper"}], ['{"preset": "paper"}']),
    ],
)
def test_a_paths_column_holds_values_of_any_kind(path, values, column):
    assert sweep(STUDY, {path: values})[path].unique(maintain_order=True).to_list() == column


@pytest.mark.parametrize(
    ("grid", "words"),
    [
        ({"assumptions.sead": [1]}, 'assumptions has no "sead". Allowed: rules, years'),
        ({"scenarios.1.name": ["x"]}, 'scenarios has no "1". Allowed: 0'),
        ({"baseline.history.0": [1]}, "baseline.history is empty"),
        ({"assumptions.seed.0": [1]}, "assumptions.seed is .*a single value"),
        ({"assumptions.rules": "published"}, "needs a list"),
        ({"assumptions.seed": []}, "needs a list"),
        ({"assumptions.seed": 1}, "needs a list"),
        ({"assumptions.seed": [print]}, "cannot hold"),
        ({"scenarios.0": [{}], SHARE: [0.5]}, "lies within"),
        ({SHARE: [0.5, 2]}, f'At the point {{"{SHARE}": 2}}:\n.*share is 2'),
    ],
)
def test_a_bad_grid_is_explained_before_anything_runs(grid, words):
    with pytest.raises(StudyError, match=words):
        sweep(STUDY, grid, executor=object())
