import pytest
from scipy.stats import fisher_exact

from parity_lab.analysis.diagnosis import glass_ceiling_index, largest_drop, levels_with_small_counts, rounded
from tests.helpers import study_of


def test_the_largest_drop_is_tested_allowing_for_the_number_of_steps():
    ladder = study_of([(50, 50), (18, 22), (1, 9)]).baseline.ladder
    expected = 2 * fisher_exact([[1, 9], [18, 22]], alternative="less").pvalue
    assert largest_drop(ladder) == pytest.approx((2, 0.35, expected))
    assert glass_ceiling_index(ladder) == pytest.approx((69 / 150) / 0.1)


def test_no_drop_and_no_women_at_the_top():
    assert largest_drop(study_of([(1, 1), (5, 1)]).baseline.ladder) is None
    assert glass_ceiling_index(study_of([(1, 1), (0, 1)]).baseline.ladder) is None


@pytest.mark.parametrize("given", [{}, {"promotion_bias": 0.2}])
def test_rounding_leaves_no_trace_of_the_exact_counts(given):
    one, other = (study_of([(101, 99), (n, 14, given), (1, 1, given)]).baseline for n in (3, 4))
    assert levels_with_small_counts(one) == ["L2", "L3"]
    assert levels_with_small_counts(rounded(one)) == []
    assert rounded(one) == rounded(other)
