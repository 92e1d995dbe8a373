"""Each figure's headline against its numbers, and docs/replication.md against the code."""

import re

import numpy as np
import pytest

from docs import generate
from parity_lab.output.chart import GROUP_LOOKS
from parity_lab.output.to_plotly import to_plotly
from parity_lab.paper import figures as answers
from parity_lab.paper.claims import equivalence
from parity_lab.paper.experiments import FULL_RUNS, QUICK_RUNS, Experiments
from parity_lab.paper.figures import FIGURES, Panel, distribution_chart
from parity_lab.paper.verdicts import CLAIMS, verdicts
from parity_lab.study.assumptions import RULE_NAMES

ENDS, LENGTHS = ("10% women", "50% women"), ("1,000 meetings", "5,000 meetings")
# The rows of its table that each headline quotes, whole: so both women and men, and both with and without.
QUOTED = {"3": ("At the start", "20% women"), "6": LENGTHS, "s3": LENGTHS, "s2": ("20% women",)}
QUOTED["7"] = ("Equality policy", "Policy and more objection")
# The directions are those of the independent implementation's figures in fixtures/reference.csv.
OPENINGS = {
    "2": ["Yes."] * 3,
    "3": ["No.", "Yes, most in men", "Yes, most in men"],
    "4": ["Women"] * 3,
    "5": ["On the paper's measure, a skewed institution pays more"] * 3,
    "6": ["No, men face more", "No, women face more", "No, women face more"],
    "7": ["It narrows the gap, but", "It narrows the gap, but", "No, the gap"],
    "s1": ["Women"] * 3,
    "s2": ["On the paper's measure, no", "On the paper's measure, yes", "On the paper's measure, yes"],
    "s3": ["No, men face more", "No, women face more", "No, women face more"],
}


@pytest.mark.parametrize("rules", RULE_NAMES)
@pytest.mark.parametrize("key", FIGURES)
def test_a_headline_answers_its_question_with_the_numbers_under_it(sim, key, rules):
    panels = FIGURES[key].panels(Experiments(sim, rules, QUICK_RUNS))
    assert panels[0][0].startswith(OPENINGS[key][list(RULE_NAMES).index(rules)])
    for answer, panel in panels:
        rows = distribution_chart(answer, panel).table.rows
        quoted = re.findall(r"\d[\d,.]*\d(?![\d%])", re.sub(r"100 people|[15],000(?= meetings)", "", answer))
        assert set(quoted) == {mean for row, _, mean, _ in rows if row in QUOTED.get(key, ENDS)}


def test_the_total_cost_falls_with_the_skew_and_its_headline_says_so(sim):
    _, (total, _) = FIGURES["5"].panels(Experiments(sim, "published", QUICK_RUNS))
    assert total.startswith("In total for all 100 people, a skewed institution pays less")


@pytest.mark.parametrize(
    ("after", "opening"),
    [
        ((1.0, 1.0), "Yes."),
        ((1.1, 1.0), "It narrows"),
        ((0.9, 1.3), "No, the gap widens"),
        ((1.2, 1.0), "No, the gap is"),
    ],
)
def test_figure_7s_headline_follows_the_size_of_the_gap(after, opening):
    rows = {"Equality policy": (1.2, 1.0), "Policy and more objection": after}
    panel = Panel("", "runs", {name: np.repeat(np.array(pair)[:, None], 9, axis=1) for name, pair in rows.items()})
    assert answers.more_objection(panel).startswith(opening)


def test_the_best_connected_tenth_do_the_work_of_any_fifth_as_in_the_independent_implementation(sim):
    assert equivalence(Experiments(sim, "described", QUICK_RUNS)).share == pytest.approx(0.2, abs=0.015)


@pytest.mark.parametrize("key", ["5", "s2"])
def test_the_groups_colours_stand_for_nothing_else(sim, key):
    for answer, panel in FIGURES[key].panels(Experiments(sim, "published", QUICK_RUNS)):
        drawn = to_plotly(distribution_chart(answer, panel)).to_json()
        assert not any(look.colour in drawn for look in GROUP_LOOKS)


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
    assert CLAIMS[1].judge(Experiments(sim, "described", FULL_RUNS)).numbers in written
