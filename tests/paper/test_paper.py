"""Each figure's headline against its numbers, and docs/replication.md against the code."""

import re

import pytest

from docs import generate
from parity_lab.output.chart import GROUP_LOOKS
from parity_lab.paper.claims import CLAIMS, matching_share, verdicts
from parity_lab.paper.experiments import FULL_RUNS, QUICK_RUNS, Experiments
from parity_lab.paper.figures import FIGURES
from parity_lab.study.assumptions import RULE_NAMES


@pytest.mark.parametrize("rules", RULE_NAMES)
@pytest.mark.parametrize("key", FIGURES)
def test_a_headline_gives_its_claims_verdict_with_the_numbers_under_it(sim, key, rules):
    lab = Experiments(sim, rules, QUICK_RUNS)
    charts = FIGURES[key].charts(lab)
    word, numbers = CLAIMS[FIGURES[key].name].judge(lab)
    assert f"{word.lower()} " in charts[0].title
    assert charts[0].title.endswith(numbers)
    quoted = re.findall(r"\d[\d,.]*\d(?![\d%])", re.sub(r"100 people|[15],000(?= meetings| they)", "", numbers))
    compared = [*charts, *FIGURES["4"].charts(lab)] if key == "s1" else charts  # it is set against Figure 4
    assert len(quoted) >= 2
    assert set(quoted) <= {mean for chart in compared for _, _, mean, _ in chart.table.rows}


def test_the_total_cost_falls_with_the_skew_and_the_headline_gives_it(sim):
    title = FIGURES["5"].charts(Experiments(sim, "published", QUICK_RUNS))[0].title
    skewed, even = (int(total.replace(",", "")) for total in re.findall(r"\d[\d,]{2,}", title)[-2:])
    assert skewed < even


def test_the_best_connected_tenth_do_the_work_of_any_fifth_as_in_the_independent_implementation(sim):
    study = Experiments(sim, "described", QUICK_RUNS).study(20).assuming(network=True)
    assert matching_share(sim, study) == pytest.approx(0.2, abs=0.015)


@pytest.mark.parametrize("key", ["5", "s2"])
def test_the_groups_colours_stand_for_nothing_else(sim, key):
    for chart in FIGURES[key].charts(Experiments(sim, "published", QUICK_RUNS)):
        assert not {series.look for series in chart.series} & set(GROUP_LOOKS)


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
    assert CLAIMS["Figure 3"].judge(Experiments(sim, "described", FULL_RUNS)).numbers in written
