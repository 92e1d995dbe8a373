"""The search's test of success and its easing of levers, on made-up figures with no simulation."""

from types import SimpleNamespace

import numpy as np
import pytest

from parity_lab.compare.target_check import TargetCheck
from parity_lab.planning.search import all_eased
from parity_lab.planning.trials import Setting
from parity_lab.study.target import SingleTarget
from tests.helpers import study_of

CHECK = TargetCheck(SingleTarget(value=0.4, year=1), study_of().baseline, 0.75)


def test_three_times_in_four_needs_eight_runs_of_ten():
    runs = [0.3, 0.35, 0.387, 0.41, 0.42, 0.43, 0.44, 0.45, 0.46, 0.47]
    slack = CHECK.slack(np.array([runs, runs]))
    assert slack == pytest.approx(0.387 - 0.4, abs=1e-6)
    assert CHECK.value_with(slack) == 0.38  # 39% would be missed


def test_a_run_with_no_figure_misses_the_target():
    assert CHECK.chances(np.array([[0.4, 0.5, 0.39, np.nan]])) == [0.5]


def test_a_target_can_be_met_and_lost_again():
    values = np.array([[0.41], [0.38], [0.39], [0.42]])
    assert CHECK.years_met(values) == [0, 3]


def eased(needed, confirmed_from=0):
    """Two levers of 20 and 4 steps. Only the first matters, and it must be at `needed` or above."""

    def slack(mix):
        return mix[0].step ** 3 - needed**3

    trials = SimpleNamespace(
        slack=slack,
        passes=lambda mix: slack(mix) >= 0,
        holds=lambda mix: mix[0].step >= confirmed_from,
        band=lambda _: 0,
    )
    return [setting.step for setting in all_eased(trials, (Setting(0, 20), Setting(0, 4)))]


def test_levers_are_eased_to_the_least_step_that_passes_and_none_is_rounded_away():
    assert [eased(needed)[0] for needed in range(1, 21)] == list(range(1, 21))
    assert [eased(needed)[1] for needed in (1, 5, 6, 20)] == [1, 1, 2, 4]


def test_a_mix_that_fresh_runs_do_not_confirm_grows_in_doubling_strides():
    assert [eased(5, confirmed_from)[0] for confirmed_from in (5, 6, 7, 9, 20)] == [5, 6, 8, 12, 20]
