import numpy as np
import pytest

from parity_lab.baselines.history import fitted_to
from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.diagnosis.leaks import flow_tests, leaks
from parity_lab.diagnosis.scenarios import suggested_level, suggested_scenarios
from parity_lab.diagnosis.verdict import verdict
from parity_lab.loading.defaults import bare_study
from parity_lab.study.institution import AT_ALL, PastYear
from tests.baselines.organisations import EVEN, organisation
from tests.helpers import study_of


@pytest.mark.parametrize(
    ("planted", "title", "lever"),
    [
        ({"biases": [0, 0, 0.4]}, "Promotion into Director", "promotion_correction"),
        ({"shares": [0.5, 0.25, 0.5]}, "Hiring into Manager", "equality_policy"),
        ({"exits": [(0.12, 0.12), (0.2, 0.1), (0.12, 0.12)]}, "Exits from Manager", "retention"),
    ],
)
def test_a_planted_leak_comes_first_and_gets_its_lever(planted, title, lever):
    institution = organisation(scale=200, **EVEN | planted)
    assert verdict(institution).leaks[0].title == title
    aimed = suggested_scenarios(bare_study(institution))[0].interventions[0]
    assert (aimed.type, aimed.levels) == (lever, (title.split()[-1],))
    assert institution.level_names[suggested_level(institution)] == title.split()[-1]


def test_an_even_organisation_is_seldom_told_of_a_leak():
    assert np.mean([bool(leaks(flow_tests(organisation(seed, 5, **EVEN)))) for seed in range(60)]) <= 0.1


def test_a_leak_is_given_with_its_counts():
    year = PastYear(year=2024, people=[(500, 500), (100, 100)], promotions=[(0, 0), (10, 50)])
    answer = verdict(fitted_to([year], ["Staff", "Lead"]))
    assert answer.headline == "Women lose most ground in promotion into Lead."
    assert answer.leaks[0].counts == "Women had 10 of 60 promotions (16.7%), against 50.0% of those in Staff."
    assert answer.leaks[0].size == "That is 20 fewer a year than if it were even, or 10.0% of the posts there."
    assert answer.rest == ["Not in these figures: hiring and leaving."]


def test_a_few_moves_are_too_few_to_tell_unless_every_level_agrees():
    def leaving(*leavers):
        year = PastYear(year=2024, people=[(40, 40)] * 4, leavers=leavers)
        return fitted_to([year], list("ABCD"))

    few = verdict(leaving((7, 2), (3, 3), (2, 4), (1, 1)))
    assert (few.leaks, few.rest[0]) == ([], "Too few to tell: leaving at A to D.")
    agreeing = leaving(*[(7, 2)] * 4)
    assert [leak.title for leak in verdict(agreeing).leaks] == ["Leaving, over all levels"]
    assert (suggested_level(agreeing), suggested_scenarios(bare_study(agreeing))[0].interventions[0].levels) == (
        AT_ALL,
        tuple("ABCD"),
    )


def test_headcounts_alone_name_no_cause():
    institution = study_of([(50, 50), (10, 40), (2, 8)]).baseline
    answer = verdict(institution)
    assert (answer.leaks, suggested_level(institution)) == ([], 1)
    assert "cannot tell" in answer.rest[-1]
    assert {lever.levels for case in suggested_scenarios(bare_study(institution)) for lever in case.interventions} == {
        ("L2",)
    }


def test_senior_women_in_the_public_service_were_promoted_faster():
    assert "promotion at EL 2 and SES 1" in verdict(PRESETS[HISTORY_PRESET].institution).rest[1]
