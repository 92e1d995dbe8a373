"""Generated sentences: what leads, what is never said of a real institution, and that none lacks its figure."""

import random
import re

import pytest

from parity_lab.baselines.presets import PRESETS, is_real, preset
from parity_lab.compare.caveats import NOT_MEASURED, notes
from parity_lab.compare.charts import CHARTS
from parity_lab.compare.findings import Comparison, compared, comparison
from parity_lab.compare.outcomes import Outcome
from parity_lab.diagnosis.verdict import verdict
from parity_lab.documents.outline import OnScreen
from parity_lab.documents.outputs import OUTPUTS
from parity_lab.engine.results import LEAVERS, OPENING, RECEIVED
from parity_lab.loading.defaults import opening_study
from parity_lab.planning import answer as plan
from parity_lab.planning.search import find_plan
from parity_lab.planning.targets import target_sentences
from parity_lab.running.simulator import Simulator
from parity_lab.study.institution import AT_ALL, AT_SENIOR
from parity_lab.study.ladder import COURSES
from parity_lab.study.levers import LEVERS
from parity_lab.study.levers.careers import EqualityPolicy, Retention
from parity_lab.study.levers.objection import ExtraObjection, NoObjection
from parity_lab.study.target import Target
from tests.documents.reading import text_of
from tests.helpers import study_of

SMALL = {"replicates": 20, "years": 4, "history_years": 1, "meetings_per_year": 20}
DOCUMENTS = (".pptx", ".html", ".xlsx")
NO_FIGURE = re.compile(
    r"\w – \w|\w –[.,]|(?<!\w)(nan|inf|None%)(?!\w)|(?<![\d.,])1 (times|comments|people|years)|[{}]| [.,](?!\d)"
)
ABSOLUTE = re.compile(
    r"(hears|hearing) \d+ biased|(100 meetings|biased comment|strain of the meetings on .*) (is|to) \d"
)


def document(sim, suffix, study, **screen):
    return text_of(suffix, OUTPUTS[suffix].make(sim, study, OnScreen(**screen))).partition("const figures")[0]


def title(name, study, results, scope=AT_SENIOR):
    return CHARTS[name].build(Comparison(Simulator(), study, results, scope)).title


def page_sentences(sim, study, scope):
    results = sim.run_all(study)
    charts = [kind.build(Comparison(sim, study, results, scope)) for kind in CHARTS.values() if kind.possible(study)]
    yield from (text for chart in charts for text in (chart.title, chart.about))
    yield from notes(Comparison(sim, study, results, AT_ALL))
    yield verdict(study.baseline).headline
    if study.target:
        yield from target_sentences(study.target, study.baseline)
        yield plan.verdict(find_plan(sim, study, study.target))


def random_study(seed):
    """The seed cycles through the awkward cases, and chance decides the rest."""
    rng = random.Random(seed)
    empty = [None, 0, 1][seed % 3]
    levels = [
        {
            "name": f"L{i}",
            "people": [0 if group == empty else rng.choice([1, 7, 300]) for group in (0, 1)],
            "pay": [rng.randrange(20_000, 40_000) * (i + 1) for _ in "ab"],
        }
        for i in range([3, 2, 1, 2][seed % 4])
    ]
    baseline = {"levels": levels, "groups": rng.choice([["women", "men"], ["Disabled", "Not disabled"]])}
    scenarios = [[{"type": kind} for kind in rng.sample(list(LEVERS), 2)] for _ in range(rng.randrange(3))]
    size = {"replicates": rng.choice([1, 6]), "years": rng.choice([1, 3]), "history_years": 0, "meetings_per_year": 3}
    study = study_of(baseline, scenarios, COURSES[seed // 3 % 3], exit_threshold=rng.choice([None, None, 2]), **size)
    targets = [None, ("share", 0.4), ("pay_gap", 0.02), ("comments", 0.01), ("ratio", 1)]
    if target := targets[seed % 5]:
        return study.replace(target=Target(measure=target[0], value=target[1], year=size["years"]))
    return study


@pytest.mark.parametrize("seed", range(15))
def test_no_sentence_about_a_random_study_lacks_its_figure(sim, seed):
    study = random_study(seed)
    scope = random.Random(seed).choice([AT_ALL, AT_SENIOR, 0])
    lines = [*page_sentences(sim, study, scope), *document(sim, DOCUMENTS[seed // 5], study, scope=scope).splitlines()]
    assert [line for line in lines if NO_FIGURE.search(line) or ABSOLUTE.search(line)] == []


def test_the_largest_gain_leads_and_a_larger_harm_is_named_as_one(sim):
    harm, gain = (
        [EqualityPolicy(route="at_once", share=0.08), NoObjection()],
        [EqualityPolicy(route="at_once", share=0.25), ExtraObjection(targets=0.6, allies=0.6)],
    )
    study = study_of("tech_company", [harm, gain], **SMALL)
    results = sim.run_all(study)
    for name in ("share", "comments"):
        assert re.fullmatch(r".* “S2” takes .* “S1” makes it worse: [\d.]+%?\.", title(name, study, results))
    assert "takes" not in title("share", study.replace(scenarios=study.scenarios[:1]), results[:2])


def test_the_leavers_headline_gives_the_scenarios_result(sim):
    study = study_of("tech_company", [[Retention(cut=0.5)]], **SMALL)
    said = title("leavers", study, sim.run_all(study), AT_ALL)
    shown = [
        float(rate) for rate in re.search(r"“S1” .* who leave to ([\d.]+)% .* against ([\d.]+)%", said).groups()[::-1]
    ]
    counted = [100 * runs[LEAVERS][-1, AT_ALL, 0] / runs[OPENING][-1, AT_ALL, 0] for runs in sim.run_all(study)]
    assert shown == [round(rates.mean(), 1) for rates in counted]
    assert list(map(round, shown)) == [12, 6]


def test_only_the_made_up_examples_are_not_real():
    real = [key for key in (*PRESETS, "kent_police") if is_real(preset(key).institution)]
    assert real == ["uk_civil_service", "australian_public_service", "kent_police"]


def test_a_real_institutions_meetings_are_one_change_everywhere(sim):
    study = opening_study(preset("uk_civil_service").institution).assuming(**SMALL | {"meetings_per_year": 100})
    study = study.replace(scenarios=opening_study().scenarios)
    results = sim.run_all(study)
    heard = [runs["comments_received_per_meeting"] for runs in (results[0].figures, results[2].figures)]
    before, after = (figures[-1, AT_SENIOR, 0].mean() for figures in heard)
    change = f"−{1 - after / before:.0%}"
    figures = compared(comparison(sim, study), Outcome(RECEIVED, AT_SENIOR))
    assert [figure.shown for figure in figures[:3:2]] == ["not measured", change]
    for name in ("meetings", "comments"):
        assert change in [str(cell) for row in CHARTS[name].build(comparison(sim, study)).table.rows for cell in row]
    for text in (document(sim, suffix, study) for suffix in DOCUMENTS):
        assert NOT_MEASURED in text
        assert change in text or f"hears {change[1:]} fewer" in text


def test_a_real_institutions_slides_leave_the_meetings_out_unless_asked(sim):
    study = study_of([(60, 40), (10, 30)], [[EqualityPolicy(route="at_once")]], **SMALL)
    assert not re.search(r"(?i)comments|strain", document(sim, ".pptx", study))
    assert "Biased comments" in document(sim, ".pptx", study, wants_meetings=True)
