import pytest

from parity_lab import StudyError
from parity_lab.running import limits
from tests.helpers import study_of

STUDY = study_of("tech_company", years=10, history_years=0, replicates=100)


@pytest.mark.parametrize(
    ("runs", "words"), [(2001, "100,050,000 .* 100,000,000"), (3000, "150,000,000 .* 100,000,000")]
)
def test_a_refusal_shows_an_amount_above_the_limit(runs, words):
    with pytest.raises(StudyError, match=words):
        limits.check(STUDY.assuming(replicates=runs, meetings_per_year=1000), limits.APP)


def test_careers_alone_are_cheap_unless_meetings_decide_who_leaves():
    assert limits.work(STUDY, 1, needs_meetings=False) < limits.work(STUDY, 1) / 10
    linked = STUDY.assuming(exit_threshold=15)
    assert limits.work(linked, 1, needs_meetings=False) == limits.work(linked, 1)


def test_a_question_of_several_steps_is_sized_as_a_whole():
    def price(study):
        return limits.work(study, 150) + limits.work(study.assuming(years=50), 30)

    sized = limits.sized_to_fit(STUDY, price)
    assert limits.APP.work / 2 < price(sized) <= limits.APP.work
    with pytest.raises(StudyError, match="fewer years"):
        limits.sized_to_fit(STUDY, lambda study: 100 * price(study))
