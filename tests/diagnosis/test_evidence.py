import pytest

from docs import generate
from parity_lab.compare.findings import Agreement, agreements
from parity_lab.compare.outcomes import Change, Outcome
from parity_lab.engine.meetings.teams import COST
from parity_lab.engine.results import RECEIVED
from parity_lab.paper.claims import FAILS, HOLDS, PARTLY, verdicts
from parity_lab.paper.experiments import QUICK_RUNS, Experiments, as_study
from parity_lab.running import limits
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
    lab = Experiments(sim, "published", QUICK_RUNS)
    found = [value for women in (10, 20, 50) for value in lab.at(women).comments.mean(axis=1)]
    assert found == pytest.approx([1.97, 0.05, 1.82, 0.14, 0.92, 0.93], rel=0.03, abs=0.012)


def test_peoples_costs_add_up_to_the_teams(sim):
    trial = Experiments(sim, "published", QUICK_RUNS).at(20)
    assert sum(group.sum(axis=0) for group in trial.people(COST)) == pytest.approx(trial.total_cost, rel=1e-4)


@pytest.mark.parametrize("figure", ["Figure 6", "Figure 7"])
def test_the_figures_fit_in_compare(figure):
    study = as_study(figure, "published")
    limits.check(study, limits.APP)
    assert (study.assumptions.rules, study.scenarios[0].interventions[0].route) == ("published", "at_once")


def test_more_targets_cut_comments_only_under_the_papers_text(sim):
    (found,) = agreements(sim, study_of(scenarios=[[ExtraObjection(targets=0.5, allies=0)]], years=5))
    comments = next(item for item in found if item.outcome == Outcome(RECEIVED, AT_ALL))
    assert found[0].holds
    assert not comments.holds
    assert "falls under the paper's text, but shows no clear change under the 2019 code and" in comments.sentence


def test_the_range_spans_the_rule_sets():
    changes = {"described": Change(-1, -2, -0.5), "published": Change(2, 1, 3), "revised": Change(0.5, 0.1, 1)}
    assert Agreement(Outcome(RECEIVED, AT_ALL), "X", changes, RECEIVED.unit).span == "−100 comments to +200 comments"


def test_the_manuals_parameter_page_is_current(pytestconfig):
    assert (pytestconfig.rootpath / "docs/reference.md").read_text("utf-8") == generate.reference()
