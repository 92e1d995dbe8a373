"""What an institution's own figures are shown as: raw counts, gaps within levels, and a minority's benchmark."""

import pytest

from parity_lab.baselines.descriptions import rates_by_level
from parity_lab.baselines.history import fit_table
from parity_lab.diagnosis.leaks import flow_tests, leaks
from parity_lab.diagnosis.verdict import level_gaps, level_gaps_left_out, level_gaps_sentence
from parity_lab.editing.typed import MEDIAN_LEFT_OUT, HeadcountTable, RateTable, with_group_names
from parity_lab.loading.defaults import bare_study
from parity_lab.planning.edits import with_figures
from parity_lab.study.history_table import PayGap
from parity_lab.study.institution import PastYear
from tests.baselines.organisations import table_of

PAY = [(38000, 40000), (70000, 72000), (150000, 160000)]


def with_people(institution, people):
    rows = [[name, *map(str, pair)] for name, pair in zip(institution.level_names, people, strict=True)]
    return HeadcountTable().read(institution, rows)


def paid(people, gap=None):
    return fit_table(table_of([PastYear(year=2024, people=people)], ["A", "B", "C"], pay=PAY), gap).institution


def test_a_pulled_rate_stands_beside_its_raw_count():
    people = [(80, 120), (10, 30)]
    flows = {"hires": [(14, 18), (0, 0)], "leavers": [(12, 12), (2, 6)], "promotions": [(0, 0), (2, 6)]}
    years = [PastYear(year=2023, people=people), PastYear(year=2024, people=people, **flows)]
    own = fit_table(table_of(years, ["A", "B"])).institution
    # Ten leavers are added at the level's share of 40%: (12 + 4) / 34 of 24 leavers, among 80.
    rows = {(level, rate): (value, how) for level, rate, value, how in rates_by_level(own).rows}
    used, counted = rows["A", "Exit rate, women"]
    assert used.value == pytest.approx(16 / 34 * 24 / 80, abs=1e-5)
    assert "12 of 80 women and 12 of 120 men" in counted
    assert "14 women and 18 men" in rows["A", "Women among hires"][1]
    assert "2 of 68 women and 6 of 108 men" in rows["B", "Promotion gap"][1]


def test_a_gap_within_a_level_never_comes_from_pooled_pay():
    assert level_gaps_sentence(paid([(90, 90), (6, 20), (5, 8)])) == (
        "Within each level, women are paid from 2.8% less to 6.2% less than men."
    )
    small = paid([(90, 90), (6, 20), (1, 8)])
    assert level_gaps_sentence(small) == "Within A, women are paid 5.0% less than men."
    assert "within B and C" in level_gaps_left_out(small)
    grown = with_people(small, [(90, 90), (6, 20), (5, 8)]).institution
    assert list(level_gaps(grown)) == [0]
    rows = RateTable().rows(grown)
    rows[2][-2:] = ["90", "100"]
    rows[0][-1] = None  # one figure stands for both groups
    assert list(level_gaps(RateTable().read(grown, rows).institution)) == [2]


def test_an_edit_that_drops_the_median_says_so():
    own = paid([(90, 90), (6, 20), (5, 8)], PayGap(0.1, 0.05, ((25, 29),) * 4))
    assert with_people(own, [(90, 90), (6, 20), (5, 8)]) == (own, [])
    assert with_people(own, [(91, 90), (6, 20), (5, 8)]).notes == [MEDIAN_LEFT_OUT]
    a_year_on = with_figures(bare_study(own), 2025, {"people": [(91, 90), (6, 20), (5, 8)]})
    assert MEDIAN_LEFT_OUT in a_year_on.side_effects


def test_a_minority_that_is_hired_at_its_share_is_not_lost_at_hiring():
    year = PastYear(year=2024, people=[(80, 920), (8, 92)], hires=[(16, 184), (0, 0)])
    table = table_of([year], ["A", "B"], groups=("Disabled", "Others"))
    own, notes = fit_table(table)
    assert (own.benchmark, leaks(flow_tests(own))) == (0.08, [])
    assert "8%, the share of Disabled staff in the whole staff" in " ".join(notes)
    given = fit_table(table, benchmark=0.2).institution
    assert [leak.kind for leak in leaks(flow_tests(given))] == ["hires"]

    more = [(102, 898), (8, 92)]
    assert [with_people(one, more).institution.benchmark for one in (own, given)] == [0.1, 0.2]
    genders = with_group_names(own, ["women", "men"])
    assert (genders.benchmark, with_group_names(genders, ["Frauen", "men"]).benchmark) == (0.5, 0.5)
