"""The searches, against cases whose answers are known in closed form."""

import math

import numpy as np
import pytest

from parity_lab.analysis.outcomes import Outcome
from parity_lab.analysis.plan.attribution import lever_map, shapley, split
from parity_lab.analysis.plan.search import AFTERWARDS, Target, find_plan, minimal_settings, outlooks
from parity_lab.analysis.plan.sensitivity import tornado
from parity_lab.engine import years as engine
from parity_lab.engine.metrics import RECEIVED, SHARE
from parity_lab.running.simulator import Simulator
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import AT_ALL, AT_SENIOR
from parity_lab.study.levers.equality_policy import EqualityPolicy
from parity_lab.study.levers.extra_objection import ExtraObjection
from parity_lab.study.study import opening_study
from tests.helpers import study_of

ONE_LEVEL = [(200_000, 800_000, {"exit_rate": 0.1})]
HIRE_HALF = EqualityPolicy(route="hiring")
# The upper level is replaced each year from a pool that is 50% women, so its share is 0.5 × (1 − b).
TWO_LEVELS = [(5_000_000, 5_000_000, {"exit_rate": 0}), (3000, 7000, {"exit_rate": 1, "promotion_bias": 0.4})]


def share_after(hired, years):
    return hired + (0.2 - hired) * 0.9**years


@pytest.fixture
def no_meetings(monkeypatch):
    monkeypatch.setattr(engine, "hold_meetings", lambda *_: pytest.fail("a meeting was held"))
    return Simulator()


def test_the_smallest_hiring_share(no_meetings):
    plan = find_plan(no_meetings, study_of(ONE_LEVEL), Target("share", AT_ALL, 0.4, 10))
    answer = plan.answers[0]
    needed = math.ceil(100 * (0.4 - 0.2 * 0.9**10) / (1 - 0.9**10)) / 100
    assert answer.interventions == (EqualityPolicy(share=needed, route="hiring"),)
    assert (answer.confirmed, answer.share_of_runs) == (True, 1)
    assert plan.too_weak == ["Retention"]


def test_the_smallest_correction(no_meetings):
    plan = find_plan(no_meetings, study_of(TWO_LEVELS), Target("share", 1, 0.4505, 1))
    assert plan.answers[0].interventions[0].removed == pytest.approx(1 - (1 - 0.4505 / 0.5) / 0.4, abs=0.01)


def test_out_of_reach_gives_the_closest_result_and_the_earliest_year(no_meetings):
    plan = find_plan(no_meetings, study_of(ONE_LEVEL), Target("share", AT_ALL, 0.7, 3))
    assert plan.answers == []
    assert plan.closest.result == pytest.approx(share_after(1, 3), abs=0.001)
    assert plan.earliest == math.ceil(math.log(0.3 / 0.8) / math.log(0.9))


def test_a_target_that_the_baseline_meets_needs_nothing(no_meetings):
    assert find_plan(no_meetings, study_of(ONE_LEVEL), Target("share", AT_ALL, 0.15, 3)).answers[0].interventions == ()


def test_no_lever_in_a_combination_can_be_eased():
    def worth(setting):
        return 2 * setting[0] + 3 * setting[1] + setting[2]

    found = set(minimal_settings((10, 10, 10), lambda setting: worth(setting) >= 28))
    assert (0, 10, 0) in found
    assert any(all(setting) for setting in found)
    for setting in found:
        assert 28 <= worth(setting) < 28 + min(weight for weight, at in zip((2, 3, 1), setting, strict=True) if at)


def test_equal_comments_need_about_equal_numbers(sim):
    """By symmetry, and with no history, the ratio of comments passes 1 at 50% women."""
    plan = find_plan(sim, study_of(history_years=0), Target("ratio", AT_ALL, 1, 2))
    assert 0.5 <= plan.answers[0].interventions[0].share <= 0.54
    assert plan.answers[0].confirmed


def test_when_a_scenario_gets_there_and_how_much_lasts(no_meetings):
    baseline, policy = outlooks(no_meetings, study_of(ONE_LEVEL, [[HIRE_HALF]]), Target("share", AT_ALL, 0.4, 10))
    assert baseline.first_year is None
    assert policy.first_year == math.ceil(math.log(1 / 3) / math.log(0.9))
    assert (policy.ends, policy.still_met) == (20, False)
    assert policy.kept == pytest.approx(0.9**AFTERWARDS, abs=0.002)


def test_shapley_values_of_the_glove_game():
    def worth(hands):
        return np.array([float("left" in hands and bool(hands & {"right", "spare"}))])

    players = ["left", "right", "spare"]
    assert [shapley(players, worth, [p])[0] for p in players] == pytest.approx([2 / 3, 1 / 6, 1 / 6])
    assert shapley(players, worth, ["left", "right"]) > 0 > shapley(players, worth, ["right", "spare"])


def test_the_parts_sum_to_the_whole(no_meetings):
    study = opening_study()
    found = split(no_meetings, study, study.scenarios[2], Outcome(SHARE, AT_SENIOR))
    assert sum(part.mean for part in found.parts.values()) == pytest.approx(found.whole.mean)
    assert found.parts["More objection"].none
    assert [pair[:2] for pair in found.pairs] == [("Equality policy", "Promotion correction")]


def test_the_map(no_meetings):
    found = lever_map(no_meetings, study_of(ONE_LEVEL), Outcome(SHARE, AT_ALL), "equality_policy", "retention")
    assert (found.across[0], found.across[-1]) == (20, 100)
    assert found.means[0] == pytest.approx([share_after(x / 100, 20) for x in found.across], abs=0.001)


def test_the_tornado_moves_the_exit_rate(sim):
    study = study_of(ONE_LEVEL, [[HIRE_HALF]], years=5, meetings_per_year=5)
    found = tornado(sim, study, study.scenarios[0], Outcome(SHARE, AT_ALL))
    assert found.swings[0].label == "Exit rate"
    assert found.span(found.swings[0]) == pytest.approx([0.3 * (1 - 0.95**5), 0.3 * (1 - 0.85**5)], abs=0.001)


def test_the_tornado_finds_that_the_rule_set_can_undo_a_finding(sim):
    study = study_of(scenarios=[[ExtraObjection(targets=0.5, allies=0)]], years=5, history_years=0)
    found = tornado(sim, study, study.scenarios[0], Outcome(RECEIVED, AT_ALL))
    assert found.centre.direction == -1
    assert "Research version" in found.with_direction(0)


def test_a_question_too_large_is_refused_before_any_work(no_meetings):
    with pytest.raises(StudyError, match="fewer years"):
        find_plan(no_meetings, study_of(meetings_per_year=5000), Target("ratio", AT_ALL, 2, 100))
