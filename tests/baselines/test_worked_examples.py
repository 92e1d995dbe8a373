"""Each step of the fit on figures small enough to work out on paper."""

import numpy as np
import pytest

from parity_lab.baselines.courses import complete, trend_start
from parity_lab.baselines.flows import recent_flows
from parity_lab.baselines.history import fitted_to
from parity_lab.study.institution import Institution, Level, PastYear

BEFORE = PastYear(year=2023, people=[(100, 120), (20, 30)])
FLOWS = {"hires": [(15, 10), (1, 2)], "promotions": [(0, 0), (3, 5)], "leavers": [(8, 9), (2, 3)]}
AFTER = PastYear(year=2024, people=[(104, 116), (22, 34)], **FLOWS)


@pytest.mark.parametrize("kind", FLOWS)
def test_a_missing_flow_follows_from_the_other_two(kind):
    flows = recent_flows([BEFORE, AFTER.replace(**{kind: None})])
    assert np.array_equal(getattr(flows, kind), FLOWS[kind])


def test_last_years_headcounts_follow_from_all_three_flows():
    assert np.array_equal(recent_flows([AFTER]).opening, BEFORE.people)


def test_leavers_are_not_candidates_for_promotion():
    """The pool is 92 women and 111 men. 3 of 8 promotions, with 10 even ones added, is set against that."""
    even = 92 / 203
    share = round((3 + 10 * even) / 18, 5)  # as the study stores it
    bias = fitted_to([BEFORE, AFTER], ["A", "B"]).levels[1].promotion_bias
    assert bias == pytest.approx(1 - share / even, abs=1e-5)


def test_exit_rates_are_pulled_towards_the_share_at_the_start_of_the_year():
    """Women are (20 + 5) / (30 + 10) of the 30 who left, from 100 of each group."""
    history = [
        PastYear(year=2023, people=[(100, 100)]),
        PastYear(year=2024, people=[(140, 100)], hires=[(60, 10)], leavers=[(20, 10)]),
    ]
    assert fitted_to(history, ["A"]).levels[0].exit_rate == pytest.approx((0.1875, 0.1125))


def outside_hires(**flows):
    year = PastYear(year=2024, people=[(100, 100), (50, 50), (10, 10)], **flows)
    return [level.outside_hires for level in fitted_to([year], ["A", "B", "C"]).levels[1:]]


def test_hires_fill_what_promotions_leave_open_including_the_posts_of_the_promoted():
    """B loses 12 leavers and 4 to C, and gets 12 by promotion. C loses 5 and gets 4."""
    found = outside_hires(promotions=[(0, 0), (6, 6), (2, 2)], leavers=[(10, 10), (6, 6), (2, 3)])
    assert found == pytest.approx([4 / 16, 1 / 5])


def test_a_level_with_no_vacancy_hires_from_outside_as_often_as_the_others():
    found = outside_hires(hires=[(5, 5), (1, 2), (0, 0)], promotions=[(0, 0), (4, 5), (0, 0)])
    assert found == pytest.approx([3 / 12, 3 / 12])


def test_a_trend_is_shrunk_by_its_chance_variation():
    """The share rose 2 points a year. Chance has variance 2 × 0.1 × 0.25 / 100 / 5 = 0.01², as a usual trend has.

    So half is believed: one more woman a year, or 6 of the 10 hires.
    """
    history = [PastYear(year=2020, people=[(40, 60)]), PastYear(year=2025, people=[(50, 50)])]
    level = Level(name="A", people=(50, 50), exit_rate=0.1)
    (fitted,) = complete(Institution(year=2025, course="steady", levels=[level], history=history), "trend").levels
    assert fitted.hire_share == pytest.approx(0.6)


def test_a_trend_starts_about_three_years_back():
    history = [BEFORE.replace(year=year) for year in (2015, 2020, 2022, 2023)]
    assert trend_start(history) == (history[1], 3)
