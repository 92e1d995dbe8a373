import pytest
from scipy.stats import fisher_exact

from parity_lab.diagnosis.verdict import ceiling_sentence, drop_sentences, largest_drop, mean_pay_gap, pay_sentence
from parity_lab.study.institution import PayToday
from tests.helpers import study_of


def test_the_largest_drop_is_tested_allowing_for_the_number_of_steps():
    institution = study_of([(50, 50), (18, 22), (1, 9)]).baseline
    expected = 2 * fisher_exact([[1, 9], [18, 22]], alternative="less").pvalue
    assert largest_drop(institution) == (2, *institution.levels[1:], pytest.approx(expected))
    assert f"{(69 / 150) / 0.1:.2f}" in ceiling_sentence(institution)
    drop, chance = drop_sentences(institution)
    assert "from L2 (45.0%) to L3 (10.0%)" in drop
    assert "could be chance" in chance


def test_no_drop_and_no_women_at_the_top():
    assert largest_drop(study_of([(1, 1), (5, 1)]).baseline) is None
    assert not ceiling_sentence(study_of([(1, 1), (0, 1)]).baseline)


def test_the_pay_gap_is_worded_in_its_direction():
    institution = study_of([(30, 10, {"pay": 100}), (10, 30, {"pay": 200})]).baseline
    assert mean_pay_gap(institution) == pytest.approx(1 - 125 / 175)
    assert pay_sentence(institution) == "Women are paid 28.6% less than men on average."
    measured = institution.replace(pay_today=PayToday(mean_gap=-0.047, median_gap=0.02))
    assert pay_sentence(measured) == "Women are paid 4.7% more than men on average, and 2.0% less at the median."
    even = institution.replace(pay_today=PayToday(mean_gap=0.0002, median_gap=-0.0001))
    assert pay_sentence(even) == "Women are paid the same as men on average, and the same at the median."
