import json
import random
import re

import pytest

from parity_lab.baselines.descriptions import without_levers
from parity_lab.compare.outcomes import Outcome
from parity_lab.compare.target_check import checks_of, times
from parity_lab.engine.results import HIRES, SHARE
from parity_lab.planning.edits import with_figures
from parity_lab.study.institution import AT_SENIOR
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.careers import EqualityPolicy
from parity_lab.study.levers.objection import NoObjection
from parity_lab.study.plan import Action
from parity_lab.study.target import Target
from tests.helpers import HOSTILE, study_of
from tests.planning.cases import only
from tests.ui.driving import QUICK, click, open_app, open_study, ran, words

TINY = {"replicates": 1, "years": 2, "history_years": 0, "meetings_per_year": 3}
DATED = QUICK.replace(baseline=QUICK.baseline.replace(year=2026))
STAFF = {"year": 2026, "levels": [{"name": HOSTILE, "people": [200_000, 800_000], "exit_rate": 0.1}]}
CLOSED_FORM = study_of(STAFF, **TINY | {"replicates": 20}).replace(target=only(0.4, 10, {"equality_policy": 0.6}))


def test_the_opening_plan_is_the_one_that_compare_confirms(sim):
    app = open_app("plan", DATED)
    page = words(app)
    offered = {box.label.strip("*") for box in app.checkbox}
    assert offered >= {kind.title for kind in LEVERS.values() if kind.reach(DATED)}
    study = open_study(click(app, "Add to Compare"))
    (check,), added = checks_of(study.target, study.baseline), study.scenarios[-1]
    baseline, runs = (sim.run(study, levers) for levers in ((), added.interventions))
    assert f"the target of {check.words} is within reach" in page
    assert f"at least 3 times in 4, against {times(check.chance(baseline))} {without_levers(study.baseline)}" in page
    card = " ".join(lever.describe(study.baseline) for lever in added.interventions)
    average = check.show(Outcome(SHARE, AT_SENIOR).mean(runs))
    assert f"{card} {check.short}: reached {times(check.chance(runs))}, on average {average}" in page
    assert f"Staff {runs[HIRES][1, 0, 0].mean():,.0f} {baseline[HIRES][1, 0, 0].mean():,.0f}" in page
    assert added.name.startswith(f"Plan for {check.shown_value} of senior posts by 2032")


def test_limits_and_costs_shape_the_answer():
    app = open_app("plan", CLOSED_FORM)
    assert re.search(r"51% women, by at most 40 points.* 100 times in 100, on average 40\.2%", words(app))
    assert HOSTILE in words(app)
    assert "costs 12,000,000" in words(ran(app.number_input(key="cost-equality_policy").set_value(1_200_000)))
    ran(app.slider(key="ceiling-equality_policy").set_value(45.0))
    assert re.search("36% of all posts by 2036.* earliest .*40% of all posts by 2042", words(app))
    assert "by 2042 is within reach" in words(click(app, "Aim for that year"))
    click(app, "Add to Compare")
    assert (open_study(app).assumptions.years, "It now looks at 2042, in place of 2028" in words(app)) == (16, True)
    assert re.search("use no lever.*out of reach", words(ran(app.checkbox(key="allow-equality_policy").uncheck())))


def test_another_measure_comes_with_a_target_within_reach_and_survives_a_follow_up():
    app = open_app("plan", study_of(years=3, replicates=20, history_years=1).replace(target=Target(value=0.1, year=3)))
    assert "needs no plan" in words(app)
    ran(app.selectbox(key="target-measure").set_value("comments"))
    target = open_study(app).target
    asked = f"hearing at most {target.value * 100:g} biased comments in 100 meetings by year 3"
    assert f"{asked} is within reach" in words(app)
    click(app, "How sure is this?")
    assert f"{asked} is within reach" in words(click(app, "← Back to the plan"))


def test_a_year_after_adopting_it_says_what_fell_short_and_plans_again():
    app = click(open_app("plan", CLOSED_FORM), "Adopt this plan")
    assert "The adopted plan is for women in at least 40% of all posts by 2036." in words(app)
    assert "headcounts are missing" in words(click(app, "Add 2027"))
    counts = {"people": [[210_000, 790_000]], "hires": [[30_000, 70_000]], "leavers": [[20_000, 80_000]]}
    later = with_figures(open_study(app), 2027, counts).study
    app = open_app("plan", later)
    assert re.search(r"Behind the plan: 21\.0% in 2027.* 23\.1% to 23\.1%", words(app))
    assert "Hiring fell short by 21,000" in words(app)
    happened = json.loads(app.get("plotly_chart")[0].proto.spec)["data"][-2]
    assert (happened["name"], happened["x"], happened["y"]) == ("What happened", [2027], [21])
    assert "40% of all posts by 2036 is within reach" in words(click(app, "Plan again from 2027"))
    assert open_study(app).plan == later.plan


def test_actions_are_kept_and_long_ones_ask_for_a_file_and_a_new_basis_offers_to_plan_again():
    app = click(open_app("plan", CLOSED_FORM), "Adopt this plan")
    ran(app.menu_button(key="add-action-equality_policy").click("Use structured interviews"))
    ran(app.text_input(key="action-owner-0").set_value(HOSTILE))
    study = open_study(app)
    assert [(action.evidence, action.owner) for action in study.plan.actions] == [("structured_interviews", HOSTILE)]
    assert "Graded effective. (Guidance: UK Office" in words(app)
    assert "too long for a link" not in words(app)

    long = [Action(what=random.Random(seed).randbytes(600).hex()) for seed in range(9)]
    app.session_state["visit"].study = study.replace(plan=study.plan.replace(actions=long)).assuming(seed=2)
    app.session_state["visit"].edited = True
    assert "too long for a link" in words(ran(app))
    assert "s" not in app.query_params
    assert "basis has changed since it was adopted: random seed (from 1 to 2)" in words(app)
    assert "is within reach" in words(click(app, "Plan again"))


@pytest.mark.parametrize(
    ("study", "verdict"),
    [
        (study_of([(0, 1, {"exit_rate": 0})], [[NoObjection()]], **TINY), "is out of reach"),
        (study_of([(9, 0), (1, 0)], [[EqualityPolicy(share=1, start_year=50)]], **TINY), "needs no plan"),
    ],
    ids=["one man", "only women"],
)
def test_every_question_is_answered_for_any_institution(study, verdict):
    app = open_app("plan", study.assuming(exit_threshold=1).replace(target=Target(value=0.5, year=2)))
    assert verdict in words(app)
    ran(app.button(key="ask-sure").click())
    assert len(app.get("plotly_chart")) == 1
    assert not {"nan", "inf"} & set(words(app).split())


def test_the_follow_ups_give_compares_figures(sim):
    outcome = Outcome(SHARE, AT_SENIOR)
    baseline, *_, last = sim.run_all(QUICK, meetings=False)
    difference = outcome.unit.show_difference(outcome.mean(last), outcome.mean(baseline))
    assert f"of {difference} in all" in words(open_app(study=QUICK, chart="levers"))
    for removed in ("map", "when", "split"):
        assert open_study(app := open_app("plan", QUICK, question=removed)) == QUICK
        assert "What would it take?" in words(app)

    target = Target(level="Senior", value=0.35, year=6)
    chance = checks_of(target, QUICK.baseline)[0].chance(last)
    app = open_app("plan", QUICK.replace(target=target), question="sure", scenario=str(len(QUICK.scenarios)))
    assert f"is {int(100 * chance)} in 100" in words(app)
