"""Typed flows that cannot have happened are refused, on Your institution and on Plan alike."""

import pytest

from parity_lab.baselines.flows import KINDS
from parity_lab.baselines.history import with_year
from parity_lab.editing.typed import HeadcountTable, YearTable
from parity_lab.loading.files import read_study, write_study
from parity_lab.study.errors import StudyError
from parity_lab.study.institution import PastYear
from tests.helpers import study_of

PEOPLE = [(40, 600), (3, 17)]
OWN = study_of(PEOPLE).baseline.replace(year=2025)
NONE = [(0, 0), (0, 0)]


def typed(hires=None, promotions=None, leavers=None):
    rows = [
        [name, *(flow and str(flow[i][group]) for flow in (hires, promotions, leavers) for group in (0, 1))]
        for i, name in enumerate(OWN.level_names)
    ]
    return YearTable(KINDS).read(OWN, rows).institution


def a_year_on(**flows):
    return with_year(OWN, PastYear(year=2026, people=PEOPLE, **flows))


@pytest.mark.parametrize("way_in", [typed, a_year_on])
@pytest.mark.parametrize(
    ("flows", "fault"),
    [
        ({"leavers": [(41, 0), (0, 0)]}, "“L1” loses more women than it had: 41 who left, against 40"),
        ({"leavers": [(30, 0), (11, 0)], "promotions": [(0, 0), (11, 0)]}, "30 who left and 11 promoted out"),
        ({"promotions": [(0, 0), (0, 601)]}, "“L1” loses more men than it had: 601 promoted out, against 600"),
        ({"promotions": [(0, 0), (4, 0)]}, "“L2” gains more women than it can hold: 4 promoted in, against 3"),
        ({"hires": [(0, 0), (0, 20)], "leavers": [(0, 0), (0, 2)]}, "20 hired, against 17 at the year's end and 2 who"),
    ],
)
def test_a_refusal_names_the_level_and_the_figures(way_in, flows, fault):
    with pytest.raises(StudyError, match=fault):
        way_in(**flows)


@pytest.mark.parametrize("way_in", [typed, a_year_on])
def test_turnover_of_more_than_everyone_can_be(way_in):
    busy = [(90, 700), (0, 0)]
    assert way_in(hires=busy, leavers=busy, promotions=NONE).history[-1].leavers[0] == (90, 700)


def test_other_tables_cannot_make_the_flows_impossible():
    own = typed(leavers=[(30, 0), (0, 0)])
    with pytest.raises(StudyError, match="30 who left, against 20 a year before"):
        YearTable(year=2024).read(own, [["L1", "20", "600"], ["L2", "3", "17"]])
    with pytest.raises(StudyError, match="30 who left, against 20 at the year's end"):
        HeadcountTable().read(own, [["L1", "20", "600"], ["L2", "3", "17"]])


def test_a_saved_study_opens_whatever_its_flows():
    odd = OWN.replace(history=[PastYear(year=2025, people=PEOPLE, leavers=[(500, 0), (0, 0)])])
    assert read_study(write_study(study_of(PEOPLE).replace(baseline=odd))).baseline.history == odd.history


def test_an_odd_earlier_year_neither_blocks_new_headcounts_nor_lets_impossible_ones_pass():
    odd = PastYear(year=2020, people=PEOPLE, leavers=[(500, 0), (0, 0)])
    own = OWN.replace(history=[odd, PastYear(year=2025, people=PEOPLE, leavers=[(30, 0), (0, 0)])])
    assert HeadcountTable().read(own, [["L1", "35", "600"], ["L2", "3", "17"]]).institution.people == (38, 617)
    with pytest.raises(StudyError, match="30 who left, against 20 at the year's end"):
        HeadcountTable().read(own, [["L1", "20", "600"], ["L2", "3", "17"]])
