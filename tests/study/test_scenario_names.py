from parity_lab.editing.edits import with_baseline, with_scenario
from parity_lab.loading.defaults import opening_study
from parity_lab.loading.files import read_study, write_study
from parity_lab.study.levers.careers import EqualityPolicy
from parity_lab.study.study import with_names_following

STUDY = opening_study()
EVEN, FORTY = EqualityPolicy(route="hiring"), EqualityPolicy(route="hiring", share=0.4)


def names(study):
    return [scenario.name for scenario in study.scenarios]


def with_levers(study, *levers):
    return study.replace(scenarios=[scenario.replace(interventions=levers) for scenario in study.scenarios])


def test_default_names_follow_their_levers_and_stay_unique_and_typed_ones_stay():
    assert names(STUDY) == ["Hire evenly", "Hire evenly, speak up", "Hire and promote evenly, speak up"]
    study = with_scenario(with_scenario(STUDY, None, [EVEN]), "Hire 40% women", [EVEN])
    assert names(study)[3] == "Hire evenly 2"
    followed = with_names_following(study, with_levers(study, FORTY))
    assert names(followed) == [*(f"Hire 40% women {number}" for number in (2, 3, 4, 5)), "Hire 40% women"]


def test_a_default_name_follows_the_groups_and_a_files_name_is_left_as_it_is():
    study = with_scenario(STUDY.replace(scenarios=()), None, [FORTY])
    assert names(with_baseline(study, study.baseline.replace(groups=["nurses", "doctors"])).study) == [
        "Hire 40% nurses"
    ]
    assert names(read_study(write_study(with_levers(STUDY, FORTY)))) == names(STUDY)
