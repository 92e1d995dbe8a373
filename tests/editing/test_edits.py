import pytest

from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.editing.edits import with_baseline
from parity_lab.loading.defaults import opening_study
from parity_lab.study.levers.careers import PromotionCorrection
from tests.helpers import study_of

TECH, PAPER, LAW = (PRESETS[key].institution for key in ("tech_company", "paper", "us_law_firm"))


def test_a_lever_on_one_level_stays_on_one_level_and_says_which():
    study, (said,) = with_baseline(study_of("tech_company", [[PromotionCorrection(levels=["Executive"])]]), LAW)
    assert study.scenarios[0].interventions[0].levels == ("Partner",)
    assert "into Executive” is now “promote evenly, into Partner”" in said


def test_levers_that_would_meet_on_a_shorter_ladder_are_not_both_kept_unsaid():
    levers = [PromotionCorrection(levels=[name]) for name in ("VP", "Executive")]
    study, said = with_baseline(study_of("tech_company", [levers]), LAW)
    assert len(study.scenarios[0].interventions) == 1
    assert "is left out" in said[-1]


def test_a_visit_to_the_papers_team_leaves_nothing_behind():
    there = with_baseline(opening_study(), PAPER).study
    assert with_baseline(there, TECH).study == opening_study()
    renamed = there.replace(scenarios=[there.scenarios[0].replace(name="Mine")])
    back, said = with_baseline(renamed, TECH)
    assert (back.assumptions.years, back.scenarios[0].interventions[0].route) == (20, "hiring")
    assert len(said) == 2


def test_what_was_set_by_hand_is_kept_and_drift_comes_with_a_history():
    study = opening_study().assuming(years=7, seed=5)
    moved, (said, *_) = with_baseline(study, PRESETS[HISTORY_PRESET].institution)
    assert moved.assumptions == study.assumptions.replace(drift=0.14, years=7 + moved.age)
    assert "drift" in said
    assert with_baseline(moved, TECH).study == study


@pytest.mark.parametrize(
    ("year", "dates", "said"),
    [
        (2020, "from 2031 to 2036", []),
        (2030, "from 2031 to 2036", []),
        (2033, "from 2031 to 2036", []),
        (2040, "from 2031 to 2036", ["look to 2052, in place of 2038"]),
        (None, "from year 4 to year 9", ["look to year 11, in place of 2038"]),
    ],
)
def test_on_another_institution_a_lever_keeps_its_calendar_years(year, dates, said):
    study = study_of(TECH.replace(year=2026), [[PromotionCorrection(start_year=5, end_year=10)]], years=12)
    moved, sentences = with_baseline(study, LAW.replace(year=year))
    assert moved.scenarios[0].interventions[0].limits(moved.baseline) == [dates]
    assert all(words in sentence for words, sentence in zip(said, sentences, strict=True))
    assert with_baseline(moved, study.baseline).study.scenarios == study.scenarios


def test_a_lever_names_many_or_numbered_levels_briefly():
    baseline = study_of({"levels": [{"name": str(i), "people": [5, 5]} for i in range(1, 9)]}).baseline
    assert PromotionCorrection(levels=list("234568")).limits(baseline) == ["into levels 2 to 6 and 8"]
    assert PromotionCorrection(levels=["3"]).limits(baseline) == ["into level 3"]
