import re

import plotly.graph_objects as go
import pytest

from parity_lab.baselines.descriptions import captioned, published_name
from parity_lab.baselines.presets import HISTORY_PRESET, PRESETS
from parity_lab.compare.charts import CHARTS
from parity_lab.compare.findings import Comparison, compared, comparison, share_lead
from parity_lab.compare.outcomes import Outcome
from parity_lab.engine.results import RECEIVED, SHARE
from parity_lab.loading.defaults import opening_study
from parity_lab.output.to_plotly import image
from parity_lab.study.institution import AT_ALL, AT_SENIOR
from parity_lab.study.levers.careers import EqualityPolicy, Retention
from tests.helpers import study_of

PAID = {"pay": [4, 5]}
BASELINES = {
    "usual": [(300, 700, PAID), (20, 80, {"pay": [9, 8]})],
    "one person": [(0, 1, PAID)],
    "one group": [(5, 0, PAID), (1, 0, PAID)],
    "thirty levels": [(50, 50, PAID)] * 30,
}


@pytest.mark.parametrize("name", CHARTS)
@pytest.mark.parametrize("baseline", BASELINES)
def test_every_chart_is_valid_and_has_its_numbers(sim, name, baseline):
    size = {"replicates": 4, "years": 3, "history_years": 0, "exit_threshold": 3}
    study = study_of(BASELINES[baseline], [[EqualityPolicy(route="at_once")]], **size)
    chart = CHARTS[name].build(Comparison(sim, study, sim.run_all(study), AT_ALL))
    assert go.Figure(image(chart).to_dict()).data
    assert chart.span[0] < chart.span[1]
    cells = [str(cell) for row in chart.table.rows for cell in row]
    assert not re.search(r"\bnan\b|−0\.0+\b", " ".join([chart.title, chart.about, *chart.table.header, *cells]))
    assert "imulation" in chart.title


def test_a_history_leads_into_the_projection(sim):
    study = opening_study(PRESETS[HISTORY_PRESET].institution)
    past, future, *_ = (
        CHARTS["share"].build(Comparison(sim, study, sim.run_all(study, meetings=False), AT_SENIOR)).series
    )
    assert (past.at[0], past.at[-1], future.at[0]) == (2003, 2017, 2017)
    assert past.values[-1] == pytest.approx(future.values[0])


@pytest.mark.parametrize(("name", "metric"), [("share", SHARE), ("comments", RECEIVED)])
def test_each_line_ends_at_its_scenarios_figure(sim, name, metric):
    shown = comparison(sim, opening_study())
    table = CHARTS[name].build(shown).table
    ends = dict(zip(table.header, map(str, table.rows[-1]), strict=True))
    figures = compared(shown, Outcome(metric, AT_SENIOR))
    assert [ends[case.name] for case in shown.study.cases] == [figure.shown for figure in figures]
    ranges = [
        f"{low} to {ends[name.replace('low (10', 'high (90')]}" for name, low in ends.items() if "low (10" in name
    ]
    assert len(ranges) == 1
    assert ranges[0] in [figure.range for figure in figures]


@pytest.mark.parametrize("seed", range(12))
def test_the_leading_sentence_and_the_differences_are_true_of_the_figures(sim, seed):
    levers = [[EqualityPolicy(route="hiring", share=seed / 12)], [Retention(cut=seed / 24)]]
    study = study_of([(40 + seed, 60), (10, 30 - seed)], levers, seed=seed, replicates=20, years=4, meetings_per_year=5)
    results, share = sim.run_all(study), Outcome(SHARE, AT_SENIOR)
    shown = {case.name: f"{share.mean(runs):.1%}" for case, runs in zip(study.cases, results, strict=True)}
    sentence = share_lead(Comparison(sim, study, results, AT_SENIOR)).sentence
    assert shown["Baseline"] in sentence
    if named := re.search(r"“(.*)” takes women to (\S+)", sentence):
        assert shown[named[1]] == named[2]
    for case, figure in zip(study.scenarios, compared(comparison(sim, study), share)[1:], strict=True):
        if figure.difference[0] in "+−":
            points = float(figure.difference.replace("−", "-").split()[0])
            assert float(shown["Baseline"][:-1]) + points == pytest.approx(float(shown[case.name][:-1]))


def test_an_image_names_the_institution_the_level_the_years_the_source_and_the_simulation(sim):
    study = opening_study().assuming(years=5)
    study = study.replace(baseline=study.baseline.replace(year=2024))
    chart = CHARTS["share"].build(Comparison(sim, study, sim.run_all(study, meetings=False), AT_SENIOR))
    note = image(captioned(chart, study.baseline)).to_dict()["layout"]["title"]["subtitle"]["text"].replace("<br>", " ")
    assert "Tech company (made up) · Senior: Director and above · A simulation of 2024 to 2029" in note
    assert "8 in 10" in note
    assert "Mathematics of Gender" in note


def test_a_published_name_says_if_the_institution_is_made_up_or_unnamed():
    example, own = PRESETS["tech_company"].institution, study_of([(5, 5)]).baseline
    edited = own.replace(name="Tech company (edited)")
    institutions = [example, edited, PRESETS["uk_civil_service"].institution, own.replace(name="Our institution")]
    assert [published_name(institution) for institution in institutions] == [
        "Tech company (made up)",
        "Tech company (made up, edited)",
        "UK Civil Service",
        "An unnamed organisation",
    ]
