"""Nobody's pay can be recovered: two organisations that differ in one person's pay give the very same study."""

import numpy as np
import pytest

from parity_lab.baselines.history import fit_table, with_year
from parity_lab.baselines.privacy import gap_from_levels, pooled_pay, small_counts
from parity_lab.editing.merging import with_fewer_small_counts
from parity_lab.editing.typed import HeadcountTable, RateTable
from parity_lab.study.history_table import PayGap
from parity_lab.study.institution import PastYear
from parity_lab.study.words import FIRST, SECOND
from tests.baselines.organisations import table_of
from tests.helpers import study_of
from tests.importer.files import imported

PEOPLE = [(90, 90), (6, 20), (1, 8)]


def pay(more):
    """The one woman at the top earns more, and her six colleagues below that much less between them."""
    return [(40000, 41000), (70000 - more // 6, 72000), (150000 + more, 160000)]


def paid(people, more):
    return study_of([(*pair, {"pay": amounts}) for pair, amounts in zip(people, pay(more), strict=True)])


def from_staff(people, amounts, known=None):
    """As a staff file gives it: each level's mean, and the gaps from the pay of everyone for whom it is known."""
    rows = [
        (side, float(amount))
        for counts, pair in zip(known or people, amounts, strict=True)
        for side, count, amount in zip((FIRST, SECOND), counts, pair, strict=True)
        for _ in range(count)
    ]
    text = "Level,Sex,Annual pay\n" + "".join(f"A,{'FM'[side]},{amount}\n" for side, amount in rows)
    gap = imported(text).pay_gap
    return fit_table(table_of([PastYear(year=2024, people=people)], ["A", "B", "C"], pay=amounts), gap).institution


def typed_pay(more):
    base = study_of(PEOPLE).baseline
    rows = [[*row[:-2], *map(str, pair)] for row, pair in zip(RateTable().rows(base), pay(more), strict=True)]
    institution, notes = RateTable().read(base, rows)
    assert "is pooled" in notes[0]
    return institution


def written_by_hand(more):
    study = paid(PEOPLE, more)
    assert dict(small_counts(study.baseline))["pay that is not pooled"] == ("L3",)
    return with_fewer_small_counts(study).study.baseline


def from_file(more):
    return from_staff(PEOPLE, pay(more))


@pytest.mark.parametrize("way_in", [from_file, typed_pay, written_by_hand])
def test_no_field_tells_one_persons_pay(way_in):
    one, other = way_in(0), way_in(60000)
    assert one.model_dump() == other.model_dump()
    assert gap_from_levels(one) == pytest.approx(gap_from_levels(paid(PEOPLE, 0).baseline))


def test_a_mean_does_not_become_personal_when_a_later_headcount_is_small():
    before = from_staff([(90, 90), (6, 20), (23, 8)], pay(0))

    def typed(institution, people):
        rows = [[name, *map(str, pair)] for name, pair in zip("ABC", people, strict=True)]
        return HeadcountTable().read(institution, rows).institution

    mistyped = typed(before, [(90, 90), (6, 20), (2, 8)])
    assert (before.measured_pay is None, mistyped.measured_pay) == (False, None)
    assert typed(mistyped, [level.people for level in before.levels]) == before
    later = with_year(before, PastYear(year=2030, people=PEOPLE))
    assert [level.pay for level in later.levels] == [level.pay for level in before.levels]


@pytest.mark.parametrize("small", [0, 1, 2])
def test_pooling_keeps_the_steps_between_levels(small):
    people, pay = np.full((3, 2), 40), np.array([[42400, 43000], [56000, 57000], [74000, 75000]], float)
    people[small] = 3, 4
    assert pooled_pay(pay, people) == pytest.approx(pay, rel=0.04)  # two means, each blurred by up to 2%


def test_the_mean_gap_tells_nothing_more_when_some_pay_is_unknown():
    people, known = [(90, 90), (30, 20), (1, 8)], [(90, 90), (5, 20), (1, 8)]
    one, other = (
        from_staff(people, [(40000, 41000), (70000 - more // 30, 72000), (150000 + more, 160000)], known)
        for more in (0, 60000)
    )
    assert one.pay_today
    assert one == other


def test_the_median_gap_is_left_out_where_it_would_be_one_persons_pay():
    people = [(2, 90), (1, 20), (2, 8)]
    one, other = (from_staff(people, [(40000, 41000), (70000 + n, 72000), (150000 - n / 2, 160000)]) for n in (0, 9000))
    assert (one, one.pay_today, one.altered) == (other, None, ("pay",))


def test_no_combination_of_shared_pay_isolates_fewer_than_five_people():
    rng = np.random.default_rng(0)
    for _ in range(150):
        counts = rng.choice([0, 1, 2, 4, 5, 30], (4, 2))
        pay = rng.uniform(50, 100, counts.shape)
        if (safe := pooled_pay(pay, counts)) is None:
            assert counts.sum(axis=0).min() < 5
            continue
        assert (safe * counts).sum(axis=0) == pytest.approx((pay * counts).sum(axis=0))
        nudges = np.eye(pay.size).reshape(-1, *pay.shape) * 1e-4
        told = np.array([(pooled_pay(pay + nudge, counts) - safe).ravel() for nudge in nudges]).T / 1e-4
        # A small cell stays secret if its pay can move while everything shared stays the same.
        _, sizes, directions = np.linalg.svd(told)
        unseen = np.abs(directions[sizes < 1e-4]).sum(axis=0)
        assert (unseen[counts.ravel() < 5] > 1e-3).all()


def test_pay_is_protected_as_it_is_fitted():
    table = table_of([PastYear(year=2024, people=[(3, 60), (0, 1)])], ["A", "B"], pay=[(30, 40), (None, 162)])
    fitted = fit_table(table, PayGap(0.286, 0.25, ((3, 13), (0, 16), (0, 16), (0, 16)))).institution
    assert ([level.pay for level in fitted.levels], fitted.pay_today) == ([None, None], None)
