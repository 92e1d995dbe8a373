import weakref

import numpy as np
import pytest

from parity_lab.baselines.history import fitted_to
from parity_lab.baselines.presets import preset
from parity_lab.diagnosis.parts.example import PARTS_BY, example_totals
from parity_lab.diagnosis.parts.figures import Partition, breakdown, peers
from parity_lab.diagnosis.parts.sentences import breakdown_details, breakdown_headline
from parity_lab.diagnosis.parts.splitting import KeptTotals
from parity_lab.loading.defaults import opening_study
from parity_lab.running.whole_study import run_study
from parity_lab.study.institution import AT_SENIOR, PastYear
from parity_lab.study.ladder import expected_path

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
    assert found.ranked[-1].interval == pytest.approx((0.0552, 0.1744), abs=1e-4)
    assert breakdown_headline(found) == (
        "Women hold 34.3% of senior posts: clearly less in Sales (10.0%), and more in Care (60.0%)."
    )


def test_a_difference_that_is_clear_between_two_parts_is_not_among_twenty():
    low, rest = [(50, 50), (11, 39)], [(50, 50), (20, 30)]
    assert split({"Low": low, "Rest": np.multiply(rest, 19)}).ranked[-1].standing == "below"
    many = split({"Low": low} | {f"Part {i}": rest for i in range(19)})
    assert {part.standing for part in many.parts} == {"unclear"}
    assert "Low" not in breakdown_headline(many)


def test_the_gap_is_all_within_parts_that_are_alike_and_none_of_it_within_even_ones():
    alike = split({"A": [(50, 50), (5, 15)], "B": [(100, 100), (10, 30)]}).gap
    assert (alike.size, alike.within) == pytest.approx((0.25, 0.25))
    even = split({"A": [(160, 40), (16, 4)], "B": [(20, 80), (16, 64)]}).gap
    assert (even.size, even.within, even.reverses) == (pytest.approx(0.28), pytest.approx(0), False)


def test_a_whole_that_drops_while_its_parts_rise_is_named():
    stated, reversal = breakdown_details(split({"A": [(160, 40), (18, 2)], "B": [(20, 80), (24, 56)]}))
    assert "a drop of 18.0 points. Who works where gives 28.0 points" in stated
    assert "in 2 of 2 parts, the share of women rises" in reversal


def test_the_part_with_the_largest_clear_loss_is_named():
    people, usual = [(300, 300), (100, 100)], [(30, 30), (10, 10)]
    found = split(dict.fromkeys("ABC", people), {"A": usual, "B": [(30, 30), (50, 10)], "C": usual})
    assert [part.name for part in found.parts if part.loss] == ["B"]
    assert breakdown_details(found)[0].startswith("The largest clear loss is in B: exits from Head")


def test_an_opened_part_gives_the_same_breakdown_though_it_lacks_a_level():
    found = split({"A": [(50, 50), (5, 15)], "Board": [(0, 0), (10, 30)]})
    again = breakdown(found.partition, found.partition.parts["Board"], 0)
    assert (again.opened.name, again.scope) == ("Board", 1)
    assert [part.people for part in again.parts] == [part.people for part in found.parts]


def test_kent_among_the_forces_has_the_published_figures():
    kent = preset("kent_police").institution
    found = breakdown(peers(kent), kent, AT_SENIOR)
    ends = [(part.name, round(part.share, 3)) for part in (found.ranked[0], found.ranked[-1])]
    assert ends == [("Bedfordshire Police", 0.387), ("Dyfed-Powys Police", 0.178)]
    assert breakdown_headline(found) == (
        "Kent Police is 24th of 43 police forces in England and Wales: women hold 27.2% of its senior posts, "
        "against a median of 27.6%."
    )
    assert "The median is +0.93, and the fastest tenth kept +1.90 or more." in breakdown_details(found)[0]


def test_the_year_of_reaching_the_benchmark_is_the_simulated_one():
    met = preset("metropolitan_police").institution.replace(benchmark=0.35)
    years = breakdown(peers(met), met, AT_SENIOR).opened.years_to_benchmark
    table = run_study(opening_study(met).replace(scenarios=[]).assuming(years=years + 2, meetings_per_year=1))
    means = table.filter(level="Senior", metric="share", group="women")["mean"]
    assert abs((means < 0.35).sum() - years) <= 1


def test_the_figures_of_parts_leave_memory_with_their_totals():
    shared = example_totals()
    totals = KeptTotals(shared.whole.replace(name="Gone"), shared.by_column)
    partition = totals.partition(PARTS_BY)
    paths = expected_path.cache_info()
    found = breakdown(partition, totals.whole, AT_SENIOR)
    assert breakdown(partition, totals.whole, AT_SENIOR).parts is found.parts
    assert expected_path.cache_info() == paths
    parts = [weakref.ref(part) for part in (*partition.parts.values(), *(own.institution for own in found.parts))]
    del totals, partition, found
    assert not any(part() for part in parts)
