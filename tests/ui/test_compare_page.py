import plotly.graph_objects as go
import pytest

from parity_lab.fitting.steady import levels_with
from parity_lab.reports.charts.compare import CHARTS
from parity_lab.study import links
from parity_lab.study.levers.equality_policy import EqualityPolicy
from parity_lab.study.presets import PRESETS, paper_team
from parity_lab.study.study import opening_study
from tests.helpers import study_of
from tests.ui.driving import QUICK, click, open_app, open_study, ran, words
from ui.work import CACHE


def names(app):
    return [scenario.name for scenario in open_study(app).scenarios]


def test_it_opens_on_a_finished_comparison():
    app = open_app()
    assert names(app) == ["Equality policy", "Policy + objection", "All three"]
    assert words(app).count("Women in senior levels") >= 4
    assert words(app).count("not a forecast") == 1
    assert len(app.get("plotly_chart")) == 1


def test_a_lever_recomputes_one_scenario_and_updates_the_address():
    app = open_app(study=QUICK)
    computed = CACHE.computed
    ran(app.slider(key="EqualityPolicy-0-share").set_value(63))
    assert CACHE.computed == computed + 1
    assert "Hire 63% women" in words(app)
    assert links.encode(open_study(app)) in app.query_params["s"]


def test_scenarios_are_added_named_duplicated_and_removed():
    app = click(click(open_app(study=QUICK), "Duplicate"), "Add")
    assert names(app)[3:] == ["All three copy", "New scenario"]
    assert next(button for button in app.button if button.label == "Add").disabled
    ran(app.text_input(key="name").set_value("All three"))
    assert '"All three" is taken' in words(app)
    ran(app.text_input(key="name").set_value("Mine"))
    ran(app.toggle(key="on-EqualityPolicy").set_value(True))
    assert open_study(app).scenarios[-1].name == "Mine"
    assert open_study(app).scenarios[-1].interventions == (EqualityPolicy(route="hiring"),)
    for _ in range(5):
        click(app, "Remove")
    assert names(app) == []


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_opens(preset):
    app = ran(open_app(study=QUICK).selectbox(key="baseline").set_value(preset))
    assert open_study(app).baseline == PRESETS[preset].institution
    assert ("no evidence of bias" in words(app)) == bool(levels_with(PRESETS[preset].institution, "steady"))


def test_the_paper_preset_opens_as_in_figure_7_and_takes_any_share():
    app = ran(open_app().selectbox(key="baseline").set_value("paper"))
    assert open_study(app) == opening_study(paper_team())
    assert "replaces 30 people" in words(app)
    ran(app.toggle(key="on-PromotionCorrection").set_value(True))
    assert "With one level nobody is promoted" in words(app)
    for share in (0, 100):
        assert "nobody here" in words(ran(app.slider(key="paper-share").set_value(share)))


def test_assumptions_are_marked_refused_when_too_large_and_reset():
    app = open_app(study=opening_study().assuming(replicates=10))

    def change(name, value):
        app.session_state["assumptions"] = True
        ran(app)
        app.session_state["assumptions"] = True
        return ran(app.number_input(key=f"assume-{name}").set_value(value))

    assert "Changed: Simulated futures, Change in habit when nobody objects" in words(change("step_silence", 15))
    assert open_study(app).assumptions.step_silence == 0.15
    assert "too large" in words(change("replicates", 100_000))
    assert app.number_input(key="assume-replicates").value == 10
    assert open_study(click(app, "Reset assumptions")) == opening_study()


def test_a_bad_link_is_explained_and_the_open_study_is_kept():
    app = open_app(study=QUICK)
    app.query_params["s"] = "nonsense"
    assert "link is damaged" in words(ran(app))
    assert open_study(app) == QUICK


def test_two_interventions_of_one_type_are_both_shown_and_kept():
    phases = [EqualityPolicy(share=0.4, end_year=2), EqualityPolicy(share=0.6, start_year=3)]
    app = open_app(study=study_of(scenarios=[phases], replicates=3))
    ran(app.slider(key="EqualityPolicy-1-share").set_value(70))
    assert [item.share for item in open_study(app).scenarios[0].interventions] == [0.4, 0.7]


@pytest.mark.parametrize("chart", CHARTS)
@pytest.mark.parametrize("baseline", ["tech_company", [(0, 1)], [(5, 0), (1, 0)]], ids=str)
def test_every_chart_is_valid_and_has_its_numbers(sim, chart, baseline):
    study = study_of(baseline, [[EqualityPolicy()]], replicates=4, years=3, history_years=0, exit_threshold=3)
    built = CHARTS[chart].build(study, sim.run_all(study), -1)
    assert go.Figure(built.figure.to_dict()).data
    assert "nan" not in built.title + built.numbers().write_csv()
    assert built.title in words(open_app(study=study, chart=chart, level="-1"))
