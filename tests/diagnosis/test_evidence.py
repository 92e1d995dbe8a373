import re

import pytest

from docs import generate
from parity_lab.compare.findings import comparison, disagreements
from parity_lab.compare.outcomes import Outcome
from parity_lab.engine.results import RECEIVED, SHARE
from parity_lab.paper.claims import CLAIMS, FAILS, HOLDS, PARTLY, verdicts
from parity_lab.paper.experiments import BY_SHARE, COMMENTS_AIMED, QUICK_RUNS, Laboratory, as_study
from parity_lab.running import limits
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import AT_ALL
from parity_lab.study.levers.objection import ExtraObjection
from tests.helpers import study_of


def test_the_verdicts_match_the_independent_implementations(sim):
    found = {claim.figure: [verdict.word for verdict in row[:2]] for claim, row in verdicts(sim, QUICK_RUNS)}
    assert found == {
        "Figure 2": [HOLDS, HOLDS],
        "Figure 3": [FAILS, HOLDS],
        "Figure 4": [HOLDS, HOLDS],
        "Figure 5": [HOLDS, HOLDS],
        "Figure 6": [FAILS, PARTLY],
        "Figure 7": [PARTLY, PARTLY],
        "Supp. 1": [HOLDS, FAILS],
        "Supp. 2": [HOLDS, FAILS],
        "Supp. 3": [PARTLY, HOLDS],
        "Beyond the paper": [HOLDS, HOLDS],
    }


def test_the_published_rules_match_the_authors_own_code(sim):
    lab = Laboratory(sim, Assumptions(rules="published", replicates=QUICK_RUNS))
    found = [value for women in (10, 20, 50) for value in lab.measure(COMMENTS_AIMED, BY_SHARE[women]).mean(axis=1)]
    assert found == pytest.approx([1.97, 0.05, 1.82, 0.14, 0.92, 0.93], rel=0.03, abs=0.012)


@pytest.mark.parametrize(("figure", "years", "scenarios"), [("6", 50, 1), ("7", 10, 3)])
def test_the_figures_fit_in_compare(figure, years, scenarios):
    study = as_study(CLAIMS[figure].drawn or CLAIMS[figure].compared, "published")
    assert (study.assumptions.years, len(study.scenarios)) == (years, scenarios)
    limits.check(study, limits.APP)
    assert (study.assumptions.rules, study.scenarios[0].interventions[0].route) == ("published", "at_once")


def test_more_targets_cut_comments_only_under_the_papers_text(sim):
    (found,) = disagreements(comparison(sim, study_of(scenarios=[[ExtraObjection(targets=0.5, allies=0)]], years=5)))
    comments = found[Outcome(RECEIVED, AT_ALL)]
    assert found[Outcome(SHARE, AT_ALL)] == ""
    assert "falls under the paper's text, but shows no clear change under the 2019 code and" in comments
    assert re.search(r"\(−\d+ comments to 0 comments\)$", comments)


def test_the_manuals_parameter_page_is_current(pytestconfig):
    assert (pytestconfig.rootpath / "docs/reference.md").read_text("utf-8") == generate.reference()
