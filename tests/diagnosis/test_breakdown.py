import re
import weakref

import numpy as np
import pytest

from parity_lab.baselines.history import fitted_to
from parity_lab.baselines.presets import preset
from parity_lab.diagnosis.breakdown import Partition, breakdown, parts_picture, peers
from parity_lab.diagnosis.splitting import PARTS_BY
from parity_lab.study.institution import AT_SENIOR, PastYear
from tests.importer.made_up_staff import staff_list
from tests.importer.test_parts import kept

LEVELS = ["Staff", "Head"]


def fitted(name, people, leavers=None):
    staffed = np.sum(people, axis=1) > 0
    tables = {"people": people} | ({} if leavers is None else {"leavers": leavers})
    year = PastYear(year=2025, **{kind: np.array(table)[staffed].tolist() for kind, table in tables.items()})
    return fitted_to([year], np.array(LEVELS)[staffed].tolist(), name=name)


def split(parts, leavers=None):
    """A breakdown at the senior level, from each part's pairs of headcounts and, if given, of leavers."""
    totals = [np.sum(list(tables.values()), axis=0) for tables in (parts, leavers) if tables]
    whole = fitted("Firm", *totals)
    fits = {name: fitted(name, people, leavers and leavers[name]) for name, people in parts.items()}
    return breakdown(Partition("Division", whole, fits), whole, AT_SENIOR)


def test_parts_are_sorted_and_a_small_one_is_never_ranked():
    found = split(
        {
            "Sales": [(200, 200), (10, 90)],
            "Care": [(200, 200), (60, 40)],
            "Works": [(200, 200), (36, 64)],
            "Legal": [(20, 20), (0, 9)],
            "Post": [(20, 20), (0, 0)],
        }
    )
    assert [(part.name, part.standing) for part in found.parts] == [
        ("Care", "above"),
        ("Works", "unclear"),
        ("Sales", "below"),
        ("Legal", "few"),
        ("Post", "few"),
    ]
    assert found.parts[2].interval == pytest.approx((0.0552, 0.1744), abs=1e-4)
    picture = parts_picture(found)
    assert all(said in picture.headline for said in ("34.3%", "less in Sales (10.0%)", "more in Care (60.0%)"))
    assert picture.header == [
        "Name",
        "Share",
        "95% interval",
        "Against the rest",
        "People",
        "Clearest loss or steepest drop",
    ]
    assert [str(cell) for cell in picture.table.rows[4][:4]] == ["Legal", "–", "–", "Too few to tell"]


def test_a_difference_that_is_clear_between_two_parts_is_not_among_twenty():
    low, rest = [(50, 50), (11, 39)], [(50, 50), (20, 30)]
    assert split({"Low": low, "Rest": np.multiply(rest, 19)}).parts[-1].standing == "below"
    many = split({"Low": low} | {f"Part {i}": rest for i in range(19)})
    assert {part.standing for part in many.parts} == {"unclear"}
    assert "Low" not in parts_picture(many).headline


def test_a_documents_bars_keep_the_whole_and_the_clear_parts_of_a_long_list():
    found = split({"Low": [(50, 50), (0, 30)]} | {f"Part {i}": [(50, 50), (20, 30)] for i in range(29)})
    chapter = parts_picture(found).chapter
    names = chapter.chart.along.names
    assert (names[0], names[-1], len(names)) == ("Firm", "Low", 13)
    assert (chapter.table, len(chapter.details[0].rows)) == (None, 31)


@pytest.mark.parametrize(
    ("parts", "points", "reverses"),
    [
        ({"A": [(50, 50), (5, 15)], "B": [(100, 100), (10, 30)]}, ["−25.0", "−25.0", "0.0"], False),
        ({"A": [(160, 40), (16, 4)], "B": [(20, 80), (16, 64)]}, ["−28.0", "0.0", "−28.0"], False),
        ({"A": [(160, 40), (18, 2)], "B": [(20, 80), (24, 56)]}, ["−18.0", "+10.0", "−28.0"], True),
    ],
)
def test_the_wholes_drop_is_split_into_that_within_parts_and_that_between_them(parts, points, reverses):
    (said,) = parts_picture(split(parts)).details
    assert re.findall(r"[−+]?\d+\.\d(?!%)", said) == points
    assert ("its parts the other" in said) == reverses


def test_the_part_with_the_largest_clear_loss_is_named():
    people, usual = [(300, 300), (100, 100)], [(30, 30), (10, 10)]
    found = split(dict.fromkeys("ABC", people), {"A": usual, "B": [(30, 30), (50, 10)], "C": usual})
    assert [part.name for part in found.parts if part.loss] == ["B"]
    assert "in B: exits from Head" in parts_picture(found).details[0]


def test_an_opened_part_gives_the_same_breakdown_though_it_lacks_a_level():
    found = split({"A": [(50, 50), (5, 15)], "Board": [(0, 0), (10, 30)]})
    again = breakdown(found.partition, found.partition.parts["Board"], 0)
    assert (again.opened.name, again.scope) == ("Board", 1)
    assert [part.people for part in again.parts] == [part.people for part in found.parts]


def test_kent_among_the_forces_has_the_published_figures():
    kent = preset("kent_police").institution
    found = breakdown(peers(kent), kent, AT_SENIOR)
    ends = [(part.name, round(part.share, 3)) for part in (found.parts[0], found.parts[-1])]
    assert ends == [("Bedfordshire Police", 0.387), ("Dyfed-Powys Police", 0.178)]
    assert all(said in parts_picture(found).headline for said in ("24 of 43", "27.2%", "median of 27.6%"))
    assert 100 * np.median([part.pace.yearly for part in found.parts]) == pytest.approx(0.93, abs=0.005)


def test_the_figures_of_parts_leave_memory_with_their_totals():
    totals = kept(staff_list(300).write_csv())
    partition = totals.partition(PARTS_BY)
    found = breakdown(partition, totals.whole, AT_SENIOR)
    assert breakdown(partition, totals.whole, AT_SENIOR).parts is found.parts
    parts = [weakref.ref(part) for part in (*partition.parts.values(), *(own.institution for own in found.parts))]
    del totals, partition, found
    assert not any(part() for part in parts)
