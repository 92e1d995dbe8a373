import numpy as np
import pytest
from scipy.stats import binom

from parity_lab.engine.chance import Stream, binomial
from parity_lab.engine.meetings.teams import BIAS, COST, TARGET_RANK, new_teams, resize, turn_over
from parity_lab.study.assumptions import Assumptions

GIVEN = Assumptions()


def teams_of(*women):
    """Teams in which each person's cost is their serial number, from 1."""
    seats = np.array([[w, 100 - w] for w in women])
    teams = new_teams(seats, GIVEN, Stream(1, "teams"))
    teams.people[COST] = np.arange(1, 100 * len(women) + 1)
    return teams


def test_a_group_of_20_has_the_traits_exactly():
    people = teams_of(20).people[:, :20]
    assert sorted(people[BIAS]) == pytest.approx(sorted(GIVEN.bias_tenths * 2))
    assert np.bincount((people[TARGET_RANK] // 100).astype(int)).tolist() == [2] * 10


def test_a_group_of_23_has_them_without_bias_and_independently():
    people = teams_of(*[23] * 2000).people.reshape(4, -1, 100)[..., :23].reshape(4, -1)
    assert people[BIAS].mean() == pytest.approx(0.3, abs=0.002)
    assert abs(np.corrcoef(people[:3]) - np.eye(3)).max() < 0.02


def test_without_turnover_a_team_keeps_its_people():
    teams = teams_of(37)
    after = turn_over(teams, teams.seats, np.ones((1, 1, 2)), np.zeros((1, 1, 2)), GIVEN, Stream(1, "t"))
    assert np.array_equal(after.people, teams.people)


def test_stayers_are_distinct_promoted_people_come_from_below_and_hires_are_new():
    teams = teams_of(40, 20)
    stayed, promoted = np.full((2, 1, 2), 0.5), np.full((2, 1, 2), 0.3)
    women = turn_over(teams, teams.seats, stayed, promoted, GIVEN, Stream(1, "t")).people[COST, 100:120]
    assert len(set(women[(women > 100) & (women <= 120)])) == 10
    assert ((women > 0) & (women <= 40)).sum() == 6
    assert (women == 0).sum() == 4


def test_resizing_repeats_and_drops_people_evenly():
    serials = resize(teams_of(20), np.array([[50, 50]]), GIVEN, Stream(1, "r")).people[COST].astype(int)
    assert set(np.bincount(serials[:50])[1:]) == {2, 3}
    assert len(set(serials[50:])) == 50
    assert serials[50:].min() > 20


@pytest.mark.parametrize(("trials", "chance"), [(9, 0.12), (1, 0.5), (60, 0.9), (100, 0.12), (70_000, 0.12), (5, 1)])
def test_the_binomial_matches_scipy(trials, chance):
    luck = (np.arange(20_000) + 0.5) / 20_000
    found = binomial(np.full(luck.shape, trials), chance, luck)
    exact = binom.ppf(luck, trials, chance)
    assert abs(found - exact).max() <= 1
    assert (found != exact).mean() < 0.01
