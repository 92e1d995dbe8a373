import pytest

from parity_lab.baselines.descriptions import small_counts_warning
from parity_lab.baselines.history import fitted_to
from parity_lab.baselines.privacy import small_counts
from parity_lab.editing.merging import with_fewer_small_counts
from parity_lab.loading.defaults import bare_study
from parity_lab.study.institution import PastYear, PayToday
from parity_lab.study.target import Target
from tests.baselines.organisations import organisation
from tests.helpers import study_of

FLOWS = "hires, promotions or leavers"


def found(institution):
    return small_counts(institution)


def two_years(earlier=((200, 200), (60, 90)), hires=(8, 10), leavers=(18, 20)):
    flows = {"hires": [(30, 30), hires], "leavers": [(20, 20), leavers]}
    years = [PastYear(year=2023, people=earlier), PastYear(year=2024, people=[(200, 200), (60, 90)], **flows)]
    return fitted_to(years, ["A", "B"])


def test_a_study_with_nothing_small_has_no_warning_and_no_edit():
    for study in (bare_study(organisation(scale=100)), bare_study(two_years()), study_of([(9, 9), (0, 6)])):
        assert small_counts_warning(study.baseline) is None
        assert with_fewer_small_counts(study) == (study, ())


def test_levers_and_the_target_follow_into_the_level_that_contains_theirs():
    cuts = [{"type": "retention", "cut": 0.1, "levels": ["L2"]}]
    study = study_of([(100, 100), (2, 9), (2, 9), (2, 9), (2, 9), (9, 9)], [cuts])
    study = study.replace(
        baseline=study.baseline.replace(senior_from="L2"), target=Target(level="L2", value=0.5, year=2)
    )
    assert "headcounts at L2, L3, L4 and L5" in small_counts_warning(study.baseline)
    merged, said = with_fewer_small_counts(study)
    people = {level.name: level.people for level in merged.baseline.levels}
    assert people == {"L1": (100, 100), "L2 to L5": (8, 36), "L6": (9, 9)}
    assert (merged.scenarios[0].interventions[0].levels, merged.target.level) == (("L2 to L5",), "L2 to L5")
    assert (said[0], merged.baseline.altered, found(merged.baseline)) == ("One level replaces L2 to L5.", (), {})


def test_a_count_that_merging_cannot_cure_is_kept_and_named():
    merged = with_fewer_small_counts(study_of([(50, 50), (1, 20), (2, 9)])).study.baseline
    assert [level.people for level in merged.levels] == [(50, 50), (3, 29)]
    assert found(merged) == {"headcounts": ("L2 and L3",)}


@pytest.mark.parametrize(
    "flows",
    [{"hires": (4, 10)}, {"hires": (0, 10), "leavers": (1, 20)}, {"leavers": (12, 20)}],
    ids=["hires", "leavers", "implied promotions"],
)
def test_small_flows_are_found_in_the_history_and_behind_the_rates_and_then_left_out(flows):
    fitted = two_years(**flows)
    assert found(fitted) == found(fitted.replace(history=())) == {FLOWS: ("B",)}
    edited = with_fewer_small_counts(bare_study(fitted)).study.baseline
    assert (found(edited), [past.hires for past in edited.history]) == ({}, [None, None])
    assert edited.levels[0].exit_rate == fitted.levels[0].exit_rate


def test_counts_of_five_behind_a_rate_are_not_small():
    assert found(two_years(hires=(5, 5), leavers=(10, 10)).replace(history=())) == {}


def test_small_years_and_quartiles_are_left_out():
    today = PayToday(mean_gap=0.1, median_gap=0.1, quartiles=[(20, 5), (15, 10), (13, 12), (2, 23)])
    fitted = two_years(earlier=[(200, 200), (3, 90)]).replace(pay_today=today)
    assert found(fitted) == {"earlier years": ("B",), "pay quartiles": ("the top quarter",)}
    edited = with_fewer_small_counts(bare_study(fitted)).study.baseline
    assert (edited.history, edited.pay_today) == ((), today.replace(quartiles=None))
