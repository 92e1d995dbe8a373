"""The diagnosis on cases small enough to work out on paper, most of them close to the 10% line for a finding."""

import pytest

from parity_lab.analysis.diagnosis.leaks import flow_tests, leaks
from parity_lab.fitting.history import fitted_to
from parity_lab.study.institution import PastYear


def found_in(people, years=(2024,), benchmark=0.5, **flows):
    history = [PastYear(year=year, people=people, **flows) for year in years]
    return flow_tests(fitted_to(history, list("ABC")[: len(people)], benchmark=benchmark))


def test_a_loss_is_given_for_one_year_however_many_years_are_summed():
    """Each year, 10 of 60 hires are women, where 30 would be even."""
    (leak,) = leaks(found_in([(200, 200)], years=(2022, 2023, 2024), hires=[(10, 50)]))
    assert leak.counts == (30, 150)
    assert (leak.lost, leak.points) == pytest.approx((20, 20 / 400))


@pytest.mark.parametrize(
    ("hires", "expected"),
    [
        ((0, 8), "few"),  # p = 2 × 0.7^8 = 0.115
        ((0, 9), "against"),  # p = 2 × 0.7^9 = 0.081
        ((2, 0), "few"),  # p = 2 × 0.3^2 = 0.18
        ((3, 0), "for"),  # p = 2 × 0.3^3 = 0.054
    ],
)
def test_hires_get_a_two_sided_binomial_test_at_the_benchmark(hires, expected):
    (test,) = found_in([(50, 50)], benchmark=0.3, hires=[hires])
    assert test.reading == expected


def test_leavers_are_drawn_from_the_people_who_were_there():
    """Four women of five leave, and no man of five: p = 2 × 5/210 = 0.048, where a binomial test gives 0.125."""
    assert leaks(found_in([(5, 5)], leavers=[(4, 0)]))


def test_a_second_test_raises_the_bar_for_the_first():
    """No woman in five hires has p = 2 × 0.5^5 = 0.0625, which counts as 0.125 when it is one of two tests."""
    assert leaks(found_in([(50, 50)], hires=[(0, 5)]))
    assert not leaks(found_in([(50, 50), (20, 20)], hires=[(0, 5), (3, 3)]))


def test_levels_together_get_a_normal_test_with_a_continuity_correction():
    """One of three tests. 14 of 18: z = 4.5 / √4.5, so 3p = 0.102. 16 of 20: z = 5.5 / √5, so 3p = 0.042."""
    people = [(1000, 1000)] * 2
    assert not leaks(found_in(people, leavers=[(7, 2)] * 2))
    (leak,) = leaks(found_in(people, leavers=[(8, 2)] * 2))
    assert leak.levels == (0, 1)
    assert (leak.lost, leak.points) == pytest.approx((6, 6 / 4000))


def test_leaks_are_ranked_by_their_share_of_the_level_and_not_by_people():
    found = leaks(found_in([(1000, 1000), (100, 100)], leavers=[(130, 70), (20, 2)]))
    assert [(leak.level, leak.lost, leak.points) for leak in found] == [(1, 9, 9 / 200), (0, 30, 30 / 2000)]
