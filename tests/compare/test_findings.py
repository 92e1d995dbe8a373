import re

import numpy as np
import pytest

from parity_lab.compare.caveats import notes
from parity_lab.compare.findings import Comparison, compared, comparison, share_lead
from parity_lab.compare.outcomes import Outcome, change, headlines
from parity_lab.engine.results import SHARE
from parity_lab.loading.defaults import opening_study
from parity_lab.study.institution import AT_ALL, AT_SENIOR
from parity_lab.study.levers.careers import EqualityPolicy, OpenRecruitment, PromotionCorrection, Retention
from parity_lab.study.levers.objection import ExtraObjection, NoObjection
from parity_lab.study.words import AMOUNT, PERCENT
from tests.helpers import study_of


def finding(sim, baseline, items, **assumptions):
    study = study_of(baseline, [items], **{"replicates": 30, "years": 5} | assumptions)
    shown = comparison(sim, study, AT_ALL)
    return [compared(shown, outcome)[1] for outcome in headlines(study.baseline, AT_ALL)], list(notes(shown))


def test_the_sentence_quotes_the_computed_figures(sim):
    study = opening_study()
    results = sim.run_all(study)
    before, after = (Outcome(SHARE, AT_SENIOR).mean(results[i]) for i in (0, 3))
    said = share_lead(Comparison(sim, study, results, AT_SENIOR, front=3)).sentence
    assert re.search(rf"{study.cases[3].name}.* {after:.1%} of senior posts.* against {before:.1%}", said)


def test_a_difference_is_within_the_noise_when_its_interval_holds_zero():
    assert change(np.array([1.0, -1, 2, -1.5])).direction == 0
    assert change(np.array([1.0, 1.1, np.nan, 0.9])).direction == 1
    assert change(np.array([-5.0])).direction == 0
    assert change(np.zeros(4)) == (0, 0, 0)


@pytest.mark.parametrize(
    ("baseline", "items", "assumptions", "words"),
    [
        ("paper", [PromotionCorrection()], {}, "With one level nobody is promoted"),
        ("paper", [EqualityPolicy(route="hiring")], {}, "nobody to hire"),
        ("paper", [NoObjection(start_year=9)], {}, "never acts"),
        ("paper", [EqualityPolicy(route="at_once")], {}, "replaces 30 people"),
        ("paper", [EqualityPolicy(route="at_once")], {}, "outnumbered more often"),
        ("paper", [ExtraObjection(), NoObjection()], {}, "has no effect"),
        ("paper", [ExtraObjection(targets=0.9)], {}, "Only 60%"),
        ("paper", [ExtraObjection(allies=0)], {"rules": "published"}, "changes strain, not comments"),
        ([(50, 50), (5, 5)], [PromotionCorrection()], {}, "no gap to close"),
        ("tech_company", [Retention(cut=0)], {}, "Retention is set to 0%"),
        ("tech_company", [PromotionCorrection(removed=0)], {}, "correction is set to 0%"),
        ("paper", [ExtraObjection(targets=0, allies=0)], {}, "objection is set to 0%"),
        ("paper", [Retention()], {}, "retention cannot act"),
        ("paper", [OpenRecruitment()], {}, "open recruitment cannot act"),
        ("corporate_us", [OpenRecruitment(outside=0.2)], {}, "already filled from outside"),
        ([(800, 200)], [EqualityPolicy(route="hiring")], {}, "lowers the share of women at L1"),
    ],
)
def test_what_needs_explaining_is_explained(sim, baseline, items, assumptions, words):
    assert words in " ".join(finding(sim, baseline, items, **assumptions)[1])


def test_nothing_is_explained_where_nothing_happens(sim):
    found, said = finding(sim, "tech_company", [])
    assert ({headline.difference for headline in found}, said) == ({"same"}, [])


def test_one_run_cannot_tell(sim):
    study = study_of([(1, 99)], [[EqualityPolicy(route="at_once", share=0.49)]], replicates=1, years=1)
    results = sim.run_all(study)
    sentence = share_lead(Comparison(sim, study, results, AT_SENIOR)).sentence
    assert "simulated future cannot tell" in sentence
    assert "clear" not in sentence


def test_shown_figures_add_up_and_nothing_has_no_sign():
    assert (PERCENT.show(0.3486), PERCENT.show(0.4014)) == ("34.9%", "40.1%")
    assert PERCENT.show_difference(0.4014, 0.3486) == "+5.2 points"
    assert (AMOUNT.show(-0.001), AMOUNT.show_change(-0.001), AMOUNT.show_change(-0.01)) == ("0.00", "0.00", "−0.01")
