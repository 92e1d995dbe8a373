from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parity_lab.paper.story import snapshot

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


@given(st.integers(1, 500), st.integers(1, 500), st.integers(1, 100), st.lists(st.integers(-100, 95), max_size=6))
def test_nobody_is_promoted_who_does_not_exist(first, second, rate, biases):
    for below, above in pairwise(snapshot(first, second, rate / 100, [bias / 100 for bias in biases])):
        assert all(0 <= up <= there for up, there in zip(above.people, below.people, strict=True))
        assert above.size * above.share <= below.size * below.share
        assert above.size * (1 - above.share) <= below.size * (1 - below.share)
        assert sum(above.people) == below.row[2]


def test_the_chance_of_promotion_is_that_of_the_people_shown():
    assert snapshot(50_000, 50_000, 0.1, [0.1])[1].chance == pytest.approx(4500 / 5500)
    top = snapshot(300, 700, 0.9, [0.5])[1]
    assert (top.people, top.ran_out, top.chance) == ((200, 700), True, pytest.approx(2 / 3))


def test_a_bias_in_favour_never_passes_100_percent():
    assert [step.share for step in snapshot(80, 20, 0.5, [-1, -1])][1:] == [1, 1]
