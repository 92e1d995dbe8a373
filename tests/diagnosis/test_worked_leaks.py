"""The diagnosis on cases small enough to work out on paper, most of them close to the line for a finding."""

import pytest

from parity_lab.baselines.history import fitted_to
from parity_lab.diagnosis.leaks import flow_tests, leaks
from parity_lab.diagnosis.verdict import verdict
from parity_lab.study.institution import PastYear


def found_in(people, years=(2024,), benchmark=0.5, **flows):
    history = [PastYear(year=year, people=people, **flows) for year in years]
    return flow_tests(fitted_to(history, list("ABCD")[: len(people)], benchmark=benchmark))


def test_a_loss_is_given_for_one_year_however_many_years_are_summed():
    """Each year, 10 of 60 hires are women, where 30 would be even."""
    (leak,) = leaks(found_in([(200, 200)], years=(2022, 2023, 2024), hires=[(10, 50)]))
    assert leak.counts == (30, 150)
    assert (leak.lost, leak.points) == pytest.approx((20, 20 / 400))


@pytest.mark.parametrize(
    ("hires", "expected"),
    [
        ((0, 10), "few"),  # p = 0.7^10 = 0.028
        ((0, 11), "against"),  # p = 0.7^11 = 0.020
        ((3, 0), "few"),  # p = 0.3^3 = 0.027
        ((4, 0), "for"),  # p = 0.3^4 = 0.008
    ],
)
def test_hires_get_a_binomial_test_at_the_benchmark(hires, expected):
    (test,) = found_in([(50, 50)], benchmark=0.3, hires=[hires])
    assert test.result == expected


def test_leavers_are_drawn_from_the_people_who_were_there():
    """Four women of five leave, and no man of five: p = 5/210 = 0.024, where a binomial test gives 0.063."""
    assert leaks(found_in([(5, 5)], leavers=[(4, 0)]))


def test_more_tests_raise_the_bar_for_the_first():
    """No woman in six hires has p = 0.5^6 = 0.016, which counts for less among many tests."""
    assert leaks(found_in([(50, 50)], hires=[(0, 6)]))
    assert not leaks(found_in([(50, 50)] * 4, hires=[(0, 6), *[(3, 3)] * 3]))


def test_six_women_in_22_hires_are_no_clear_loss_against_45_percent():
    (test,) = found_in([(50, 50)], benchmark=0.455, hires=[(6, 16)])
    assert test.result == "few"


def test_levels_together_get_a_normal_test_with_a_continuity_correction():
    """One of three tests. 12 of 16: z = 3.5 / √4, so 3p = 0.12. 14 of 18: z = 4.5 / √4.5, so 3p = 0.05."""
    people = [(1000, 1000)] * 2
    assert not leaks(found_in(people, leavers=[(6, 2)] * 2))
    (leak,) = leaks(found_in(people, leavers=[(7, 2)] * 2))
    assert leak.levels == (0, 1)
    assert (leak.lost, leak.points) == pytest.approx((5, 5 / 4000))


def test_leaks_are_ranked_by_their_share_of_the_level_and_not_by_people():
    found = leaks(found_in([(1000, 1000), (100, 100)], leavers=[(130, 70), (20, 2)]))
    assert [(leak.level, leak.lost, leak.points) for leak in found] == [(1, 9, 9 / 200), (0, 30, 30 / 2000)]


def test_a_loss_spread_over_the_senior_levels_is_found_there():
    """40 of 187 senior women left, against 52 of 443 senior men. No level shows it alone."""
    people = [(360, 850), (210, 500), (110, 260), (55, 130), (22, 53)]
    leavers = [(42, 100), (25, 59), (22, 32), (12, 14), (6, 6)]
    stayed = [(a - b, c - d) for (a, c), (b, d) in zip(people, leavers, strict=True)]
    institution = fitted_to([PastYear(year=None, people=stayed, leavers=leavers)], list("ABCDE"))
    (leak,) = leaks(flow_tests(institution))
    assert (leak.levels, leak.counts) == ((2, 3, 4), (40, 52))
    assert verdict(institution).headline == "Women lose most ground in leaving, over the senior levels."
