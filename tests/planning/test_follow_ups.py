"""The split and the assumptions: closed forms, Compare's figures, and true sentences."""

import random
import re
from itertools import combinations

import numpy as np
import pytest

from parity_lab.baselines.courses import with_course
from parity_lab.baselines.descriptions import course_names
from parity_lab.compare.charts import lever_parts, parts_chart, shapley
from parity_lab.compare.findings import Comparison
from parity_lab.compare.outcomes import Outcome
from parity_lab.editing.edits import with_baseline
from parity_lab.engine.results import RECEIVED, SHARE
from parity_lab.loading.defaults import opening_study
from parity_lab.planning.risks import sensitivities, variations
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import suggested
from parity_lab.running import limits, simulator
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_ALL, AT_SENIOR
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.objection import ExtraObjection
from parity_lab.study.target import Target
from tests.helpers import study_of
from tests.planning.cases import HIRE_HALF, ONE_LEVEL

SMALL = {"years": 3, "history_years": 1, "meetings_per_year": 10}


def figures(sentence):
    return [float(n.replace("−", "-")) for n in re.findall(r"[+−]?\d+(?:\.\d+)?", sentence)]


def test_shapley_values_of_the_glove_game():
    players = ["left", "right", "spare"]
    coalitions = [frozenset(some) for n in range(4) for some in combinations(players, n)]
    worth = {hands: np.array([float("left" in hands and len(hands) > 1)]) for hands in coalitions}
    assert [shapley(worth, player)[0] for player in players] == pytest.approx([2 / 3, 1 / 6, 1 / 6])


def test_the_parts_sum_to_the_whole(no_meetings):
    study, share = opening_study(), Outcome(SHARE, AT_SENIOR)
    parts = lever_parts(no_meetings, study, study.scenarios[2], share)
    without, *_, with_levers = map(share.mean, no_meetings.run_all(study, meetings=False))
    assert sum(part.mean for part in parts.values()) == pytest.approx(with_levers - without)
    assert parts["More objection"] == (0, 0, 0)


def test_the_splits_sentences_hold_over_random_studies(sim):
    named = 0
    for seed in range(12):
        draw = random.Random(seed)
        rates = [{"promotion_bias": draw.uniform(-0.3, 0.4), "hire_share": draw.random()} for _ in range(2)]
        baseline = [(draw.randint(50, 900), draw.randint(50, 900), own) for own in rates]
        chosen = draw.sample(
            [kind for kind in LEVERS.values() if kind.sized_by and not kind.needs_meetings], draw.randint(1, 3)
        )
        levers = [kind.usual(study_of(baseline).baseline).sized(draw.random()) for kind in chosen]
        study, outcome = study_of(baseline, [levers], years=3, replicates=20, seed=seed), Outcome(SHARE, 1)
        results = sim.run_all(study, meetings=False)
        chart = parts_chart(Comparison(sim, study, results, 1))
        steps = chart.table.rows[1:-1]
        parts = {title.lower(): figures(figure)[0] for title, figure, _ in steps}
        without, with_levers = map(outcome.mean, results)
        (whole,) = figures(outcome.unit.show_difference(with_levers, without))
        assert sum(parts.values()) == pytest.approx(whole)
        lever, does_most, sizes = chart.title.rpartition("”, ")[2].partition(" does the most")
        if does_most:
            assert figures(sizes) == [parts[lever], whole]
            assert max(map(abs, parts.values())) == abs(parts[lever])
            named += 1
        else:
            assert not any(clear == "yes" and parts[title.lower()] for title, _, clear in steps)
    assert named


def test_how_sure_leads_with_the_assumption_that_loses_the_target(sim):
    """Hiring half women gives 32.3% in five years, but only 26.8% if half as many leave."""
    study = study_of(ONE_LEVEL, meetings_per_year=5)
    (found,) = sensitivities(sim, study, [HIRE_HALF], Target(value=0.3, year=5))
    assert (found.usual.with_levers, found.risks[0]) == (1, ("Exit rate: 50% of today's", 0, 0))
    assert re.search("100 in 100.* to 0, with “Exit rate", found.headline)
    (safe,) = sensitivities(sim, study, [HIRE_HALF], Target(value=0.26, year=5))
    assert "no assumption tried lowers it" in safe.headline


def test_how_sure_gives_compares_chance_on_each_course(sim):
    study = study_of(
        [(500, 500), (100, 300, {"outside_hires": 0})], course="typical", years=10, replicates=40, meetings_per_year=2
    )
    target = Target(level="L2", value=0.35, year=10)
    (found,) = sensitivities(sim, study, [HIRE_HALF], target)
    for course in ("steady", "even"):
        other = with_baseline(study, with_course(study.baseline, course)).study
        chances = [found.check.chance(sim.run(other, levers, meetings=False)) for levers in ([HIRE_HALF], ())]
        assert (course_names(study.baseline)[course], *chances) in found.varied
    assert "with “If promotion is already even”, the target is reached without" in " ".join(found.remarks)


def test_how_sure_finds_what_undoes_a_target_on_the_meetings(sim):
    study, levers = study_of(None, years=3, history_years=0), [ExtraObjection(targets=0.5, allies=0)]
    runs = sim.run(study, levers)
    target = Target(measure="comments", value=float(np.quantile(runs[RECEIVED][3, AT_ALL, 0], 0.9)), year=3)
    (found,) = sensitivities(sim, study, levers, target)
    assert (found.runs, found.usual.with_levers) == (30, found.check.chance(runs))
    assert any(name.startswith("Research version") and chance < target.chance for name, chance, _ in found.risks)


HOPELESS = Target(measure="ratio", value=0.01, year=3)
QUESTIONS = {
    "within reach": lambda sim, study: find_plan(
        sim, study, suggested(sim, study, HOPELESS.replace(measure="comments"))
    ),
    "out of reach": lambda sim, study: find_plan(sim, study, HOPELESS),
    "sure": lambda sim, study: sensitivities(sim, study, study.scenarios[-1].interventions, HOPELESS)[0],
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_no_question_passes_the_work_limit(monkeypatch, question):
    """Every future and history that is computed is counted, under a limit that is scaled down to bind."""
    study, counted = opening_study(study_of("us_law_firm").baseline).assuming(replicates=400, **SMALL), []
    studies = 4 if question == "sure" else 1.5  # its many variations do not fit in less, even at the fewest runs
    limit = int(limits.work(study, len(study.cases)) * studies)
    monkeypatch.setattr(limits, "APP", limits.APP._replace(work=limit))

    def counting(name, work):
        real = getattr(simulator, name)

        def run(batch, *rest):
            counted.append(work(study.replace(assumptions=batch.assumptions), *rest))
            return real(batch, *rest)

        monkeypatch.setattr(simulator, name, run)

    counting("run_history", lambda sized, _: limits.work(sized, 0, 1))
    counting("run_future", lambda sized, _, history, __: limits.work(sized, 1, 0, history is not None))
    found = QUESTIONS[question](Simulator(), study)
    assert limit / 3 < sum(counted) <= limit
    assert found.cut_short if "reach" in question else found.runs < 400


def test_a_target_on_careers_is_never_risked_by_meetings_that_the_study_keeps_out_of_careers():
    study = study_of("eu_university", course="typical")
    tried = variations(study, meetings=False)
    assert {"If promotion is already even", "Exit rate: 50% of today's"} <= tried.keys()
    assert all(each.assumptions.exit_threshold is None for each in tried.values())
