"""Each figure's headline against its numbers, and docs/replication.md against the code."""

import re

import pytest

from docs import generate
from parity_lab.output.chart import GROUP_LOOKS
from parity_lab.paper.claims import CLAIMS, matching_share, verdicts
from parity_lab.paper.experiments import FULL_RUNS, QUICK_RUNS, Laboratory
from parity_lab.paper.story import ladder_chart
from parity_lab.study.assumptions import RULE_NAMES, Assumptions


def laboratory(sim, rules, runs=QUICK_RUNS):
    return Laboratory(sim, Assumptions(rules=rules, replicates=runs))


@pytest.mark.parametrize("rules", RULE_NAMES)
@pytest.mark.parametrize("key", CLAIMS)
def test_a_headline_gives_its_claims_verdict_with_the_numbers_under_it(sim, key, rules):
    lab = laboratory(sim, rules)
    charts, (word, numbers) = CLAIMS[key].charts(lab), CLAIMS[key].judge(lab)
    assert f"{word.lower()} " in charts[0].title
    assert charts[0].title.endswith(numbers)
    quoted = re.findall(r"\d[\d,.]*\d(?![\d%])", re.sub(r"100 people|\d,000 meetings", "", numbers))
    assert len(quoted) >= 2
    assert set(quoted) <= {str(cell) for chart in charts for row in chart.table.rows for cell in row}


def test_the_total_cost_falls_with_the_skew_and_the_headline_gives_it(sim):
    title = CLAIMS["5"].charts(laboratory(sim, "published"))[0].title
    skewed, even = (int(total.replace(",", "")) for total in re.findall(r"\d,\d{3}", title))
    assert skewed < even


def test_the_best_connected_tenth_do_the_work_of_any_fifth_as_in_the_independent_implementation(sim):
    assert matching_share(laboratory(sim, "described")) == pytest.approx(0.2, abs=0.015)


def test_the_groups_colours_stand_for_nothing_else(sim):
    for chart in CLAIMS["5"].charts(laboratory(sim, "published")):
        assert not {series.look for series in chart.series} & set(GROUP_LOOKS)


@pytest.mark.parametrize(
    ("entry", "bias", "people"),
    [
        (0.5, 0.0, [(50000, 50000), (5000, 5000), (500, 500), (50, 50), (5, 5)]),
        (0.5, 0.1, [(50000, 50000), (4500, 5500), (405, 595), (36, 64), (3, 7)]),
        (0.5, 0.2, [(50000, 50000), (4000, 6000), (320, 680), (26, 74), (2, 8)]),
        (0.3, 0.2, [(30000, 70000), (2400, 7600), (192, 808), (15, 85), (1, 9)]),
    ],
)
def test_the_ladder_has_the_people_of_the_posts_four_tables(entry, bias, people):
    rows = ladder_chart(entry, bias).table.rows[::-1]
    assert [row[1:3] for row in rows] == [[f"{women:,}", f"{men:,}"] for women, men in people]


def test_the_replication_page_is_current(sim, pytestconfig):
    """Its words and verdicts exactly, its figures against fewer runs, and one row to the digit."""
    written = (pytestconfig.rootpath / "docs/replication.md").read_text("utf-8")
    quick = generate.replication(verdicts(sim, QUICK_RUNS))
    figure = re.compile(r"[−+]?\d+\.\d+|\d,\d{3}|(?<=as any )\d+(?=%)")
    assert figure.sub("#", written) == figure.sub("#", quick)
    kept, found = (
        [float(n.replace("−", "-").replace(",", "")) for n in figure.findall(page)] for page in (written, quick)
    )
    for a, b in zip(kept, found, strict=True):
        assert a == pytest.approx(b, rel=0.03, abs=0.021) or abs(a - b) == 1  # a whole percent may round either way
    assert generate.in_short(CLAIMS["3"].judge(laboratory(sim, "described", FULL_RUNS))) in written
