import pytest

from parity_lab.analysis.snapshot import bias_for_top_share, snapshot

# The four tables of The Mathematics of Gender Bias (2017): women, men, promotions, % women, % men.
# fmt: off
POST = [
    (0.0, [(50000, 50000, 10000, 50, 50), (5000, 5000, 1000, 50, 50), (500, 500, 100, 50, 50),
           (50, 50, 10, 50, 50), (5, 5, 1, 50, 50)]),
    (0.1, [(50000, 50000, 10000, 50, 50), (4500, 5500, 1000, 45, 55), (405, 595, 100, 41, 60),
           (36, 64, 10, 36, 64), (3, 7, 1, 33, 67)]),
    (0.2, [(50000, 50000, 10000, 50, 50), (4000, 6000, 1000, 40, 60), (320, 680, 100, 32, 68),
           (26, 74, 10, 26, 74), (2, 8, 1, 20, 80)]),
    (0.2, [(30000, 70000, 10000, 30, 70), (2400, 7600, 1000, 24, 76), (192, 808, 100, 19, 81),
           (15, 85, 10, 15, 85), (1, 9, 1, 12, 88)]),
]
# fmt: on


@pytest.mark.parametrize(("bias", "table"), POST)
def test_the_posts_tables_to_the_digit(bias, table):
    assert [step.row for step in snapshot(*table[0][:2], 0.1, [bias] * 4)] == table


def test_a_bias_in_favour_never_passes_100_percent():
    assert [step.share for step in snapshot(80, 20, 0.5, [-1, -1])][1:] == [1, 1]


@pytest.mark.parametrize("top", [0.12, 0.3, 0.45])
def test_the_reverse_question_gives_the_top_share_back(top):
    bias = bias_for_top_share(0.3, top, 6)
    assert float(snapshot(300, 700, 0.1, [bias] * 5)[-1].share) == pytest.approx(top)
