import numpy as np
import pytest

from parity_lab.analysis.findings import findings
from parity_lab.analysis.outcomes import Outcome, change
from parity_lab.engine.runs import AT_SENIOR
from parity_lab.study.levers import EqualityPolicy, ExtraObjection, NoObjection, PromotionCorrection
from parity_lab.study.study import opening_study
from tests.helpers import study_of


def finding(sim, baseline, items, **assumptions):
    study = study_of(baseline, [items], **{"replicates": 30, "years": 5} | assumptions)
    return findings(study, sim.run_all(study))[1]


def test_the_sentence_quotes_the_computed_figures(sim):
    study = opening_study()
    results = sim.run_all(study)
    before, after = (Outcome("share", AT_SENIOR).mean(results[i]) for i in (0, 3))
    assert f"hold {after:.0%} of senior posts, against {before:.0%}" in findings(study, results)[3].sentence


def test_a_difference_is_within_the_noise_when_its_interval_holds_zero():
    assert change(np.array([1.0, -1, 2, -1.5])).direction == 0
    assert change(np.array([1.0, 1.1, np.nan, 0.9])).direction == 1
    assert change(np.array([-5.0])).direction == 0
    assert change(np.zeros(4)).none


@pytest.mark.parametrize(
    ("baseline", "items", "assumptions", "words"),
    [
        ("paper", [PromotionCorrection()], {}, "With one level nobody is promoted"),
        ("paper", [EqualityPolicy(route="hiring")], {}, "nobody to hire"),
        ("paper", [NoObjection(start_year=9)], {}, "never acts"),
        ("paper", [EqualityPolicy()], {}, "replaces 30 people of 100"),
        ("paper", [EqualityPolicy()], {}, "more meetings are mixed"),
        ("paper", [ExtraObjection(), NoObjection()], {}, "has no effect"),
        ("paper", [ExtraObjection(targets=0.9)], {}, "Only 60%"),
        ("paper", [ExtraObjection(allies=0)], {"rules": "published"}, "changes costs, not comments"),
        ([(50, 50), (5, 5)], [PromotionCorrection()], {}, "no promotion bias"),
        ([(800, 200)], [EqualityPolicy(route="hiring")], {}, "lowers the share of women at L1"),
    ],
)
def test_what_needs_explaining_is_explained(sim, baseline, items, assumptions, words):
    found = finding(sim, baseline, items, **assumptions)
    assert words in " ".join([*found.notes, *found.cost_notes])


def test_nothing_is_explained_where_nothing_happens(sim):
    found = finding(sim, "tech_company", [])
    assert (found.sentence, found.notes) == ("The results are the same as the baseline's.", [])
