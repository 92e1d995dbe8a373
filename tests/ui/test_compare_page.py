import json
import re

import pytest

from parity_lab.baselines.presets import PRESETS, paper_team, preset_of
from parity_lab.compare.charts import CHARTS
from parity_lab.editing.edits import home_study
from parity_lab.loading import links
from parity_lab.loading.defaults import dated, opening_study
from parity_lab.study.levers.careers import EqualityPolicy, PromotionCorrection, Retention
from parity_lab.study.levers.objection import ExtraObjection
from tests.helpers import study_of
from tests.ui.driving import QUICK, add_lever, click, inside, lever_settings, open_app, open_study, ran, slider, words
from ui.work import CACHE

TINY = {"replicates": 4, "years": 3, "history_years": 0, "meetings_per_year": 10}


def names(app):
    return [scenario.name for scenario in open_study(app).scenarios]


def test_it_opens_on_a_finished_comparison_with_few_numbers_and_no_jargon():
    app = open_app()
    assert open_study(app) == home_study()
    assert "“Hire and promote evenly, speak up” takes women to 37.7% of senior posts" in words(app)
    assert (len(app.get("plotly_chart")), len(app.slider)) == (2, 9)
    assert words(app).count("Equality policy") == 1
    assert re.search(r"speak up Near parity in 20[5-8]\d", words(app))
    shown = " ".join([words(app), *(f"{w.label} {w.value}" for w in (*app.slider, *app.selectbox))])
    assert len(re.findall(r"\d[\d,.]*", shown)) <= 80
    assert not re.findall(r"(?i)\b(costs?|focus|benchmark|route|rule sets?|runs|noise|shapley)\b", shown)


def test_a_lever_recomputes_one_scenario_updates_the_address_and_is_undone():
    app = open_app(study=QUICK)
    computed = CACHE.computed
    ran(app.slider[0].set_value(63))
    assert CACHE.computed == computed + 4  # its careers, 60 years of them and their averages, and its meetings
    assert "In this simulation, “Hire 63% women” takes" in words(app)
    assert [s.interventions[0].share for s in open_study(app).scenarios] == [0.63, 0.5, 0.5]
    assert names(app)[:2] == ["Hire 63% women", "Hire evenly, speak up"]
    assert links.encode(open_study(app)) in app.query_params["s"]
    assert open_study(click(app, "Undo")) == QUICK
    assert app.slider[0].value == 50
    assert app.button(key="undo").disabled


def test_one_level_drives_the_sentence_the_figures_and_the_charts():
    app = ran(open_app(study=QUICK).selectbox(key="focus").set_value("1"))
    share = re.search(r"takes women to ([\d.]+%) of Manager posts", words(app))[1]

    assert share in app.get("plotly_chart")[0].proto.spec.replace("&#37;", "%")
    assert all("level=1" in link.proto.query_string for link in app.get("page_link"))


def test_undoing_a_choice_of_senior_levels_brings_back_the_level_in_focus():
    app = ran(open_app(study=QUICK, level="0").selectbox(key="focus").set_value("senior-from-1"))
    assert app.selectbox(key="focus").value == "senior-from-1"
    assert click(app, "Undo").selectbox(key="focus").value == "0"


def test_a_freeze_that_starts_later_lasts_as_long():
    app = open_app(study=study_of("tech_company", [[{"type": "hiring_freeze"}]], **TINY))
    key = lever_settings(app, "hiring_freeze")
    ran(app.selectbox(key=f"{key}-start_year").set_value(7))
    (freeze,) = open_study(app).levers
    assert (freeze.start_year, freeze.end_year) == (7, 9)


def test_the_senior_levels_are_named_and_chosen():
    app = open_app(study=QUICK)
    assert "Senior: Director and above" in app.selectbox(key="focus").options
    assert open_study(ran(app.selectbox(key="focus").set_value("senior-from-3"))).baseline.first_senior == 3
    assert json.loads(app.get("plotly_chart")[0].proto.spec)["data"][1]["y"][0] == pytest.approx(
        100 * 16 / 110, abs=1e-3
    )


def test_scenarios_are_named_duplicated_added_and_removed():
    app = open_app(study=QUICK)
    ran(inside(app, "scenario-menu-2-of-3").text_input[1].set_value("Hire evenly"))
    assert '"Hire evenly" is taken' in words(app)
    inside(app, "scenario-menu-2-of-3").text_input[1].set_value("Typed")
    click(click(app, "Duplicate"), "Add a scenario")
    assert names(app)[2:] == ["Typed", "Typed copy", "New scenario"]
    assert app.button(key="add-scenario-5").disabled
    assert open_study(add_lever(app, "Retention")).scenarios[4].interventions == (Retention(),)
    click(inside(app, "scenario-menu-0-of-5"), "Remove")
    assert "Removed “Hire evenly”" in words(app)
    assert names(click(app, "Undo"))[0] == "Hire evenly"


def test_a_slider_adds_its_lever_and_at_rest_takes_it_out_unless_it_has_settings():
    limited = PromotionCorrection(levels=["Manager"])
    app = open_app(study=study_of("tech_company", [[], [limited]], **TINY))
    assert slider(app, "Equality policy", 1).value == 30  # what the baseline hires

    def after(title, scenario, value):
        return open_study(ran(slider(app, title, scenario).set_value(value))).scenarios[scenario - 1].interventions

    assert after("Equality policy", 1, 0) == (EqualityPolicy(share=0),)
    assert after("Equality policy", 1, 30) == ()
    assert after("Promotion correction", 2, 0) == (limited.sized(0),)


def test_a_slider_leaves_targets_and_allies_apart():
    app = open_app(study=study_of("tech_company", [[ExtraObjection(targets=0.5, allies=0)]], **TINY))
    ran(slider(app, "More objection", 1).set_value(20))
    assert open_study(app).scenarios[0].interventions == (ExtraObjection(targets=0.2, allies=0),)


def test_the_meetings_appear_for_a_real_organisation_once_a_lever_acts_on_them():
    app = open_app(
        study=opening_study(study_of([(60, 40, {"pay": 3}), (10, 30, {"pay": 5})]).baseline).assuming(**TINY)
    )
    assert app.selectbox(key="chart-1").value == "pay"
    assert ran(slider(app, "More objection", 1).set_value(20)).selectbox(key="chart-1").value == "comments"


def test_the_second_finding_says_it_only_where_the_headline_names_one_scenario():
    assert " It takes the number" in words(open_app(study=QUICK, front="2"))
    said = words(open_app(study=QUICK, chart="promotion_others", beside="share", front="1"))
    assert "makes it worse" in said
    assert " It " not in said


def test_choosing_the_other_sides_chart_swaps_the_two():
    app = ran(open_app(study=QUICK).selectbox(key="chart-0").set_value("comments"))
    assert [app.selectbox(key=f"chart-{side}").value for side in (0, 1)] == ["comments", "share"]


@pytest.mark.parametrize("preset", ["tech_company", "kent_police"])
def test_growth_is_an_assumption_that_leaves_a_preset_itself(preset):
    app = open_app(study=study_of(preset, **TINY))
    study = open_study(ran(inside(app, "assumptions").number_input(key="growth").set_value(3)))
    assert ({level.growth for level in study.baseline.levels}, preset_of(study.baseline)) == ({0.03}, preset)
    assert links.decode(links.encode(study)) == study
    assert ("s" in app.query_params) == (preset == "tech_company")  # what is typed of a real body waits for a link


def test_a_levers_years_are_calendar_years_and_its_errors_use_the_pages_labels():
    study = study_of(
        PRESETS["tech_company"].institution.replace(year=2030), [[EqualityPolicy(route="at_once", end_year=2)]], **TINY
    )
    app = open_app(study=study)

    def start_in(year):
        key = lever_settings(app, "equality_policy")
        years = app.selectbox(key=f"{key}-start_year")
        ran(years.set_value(1 + years.options.index(str(year))))

    start_in(2032)
    assert open_study(app).scenarios[0].interventions[0].start_year == 2
    start_in(2033)
    assert "“Last year” must not be before “First year”" in words(app)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_opens_and_a_fitted_one_is_on_the_typical_course(preset):
    app = ran(open_app(study=study_of([(5, 5)], **TINY)).selectbox(key="baseline").set_value(preset))
    assert open_study(app).baseline == dated(PRESETS[preset].institution)
    fitted = preset in ("corporate_us", "eu_university", "us_law_firm", "uk_civil_service")
    assert ("as in similar organisations" in words(app)) == fitted
    assert ("measures no bias" in words(inside(app, "details_notes"))) == fitted
    assert "Parity Lab added" in words(app)


def test_another_course_becomes_the_baseline_with_the_figure_that_it_promised():
    app = open_app(study=study_of("us_law_firm", course="typical", **TINY))
    promised = re.search(r"([\d.]+%) if promotion is already even", words(inside(app, "details_notes")))[1]
    assert f"hold {promised} of" in words(ran(inside(app, "assumptions").selectbox(key="course").set_value("even")))
    assert "s" in app.query_params


def test_the_paper_preset_opens_as_in_figure_7_and_takes_any_share():
    app = ran(open_app().selectbox(key="baseline").set_value("paper"))
    assert open_study(app) == opening_study(paper_team())
    assert words(inside(app, "details_notes")).count("replaces 30 people") == 1
    assert "With one level nobody is promoted" in words(add_lever(app, "Promotion correction"))
    ran(inside(app, "assumptions").slider(key="paper-share").set_value(0))
    assert "a group has nobody there" in words(app)


def test_assumptions_are_marked_refused_when_too_large_and_reset():
    app = open_app(study=opening_study().assuming(replicates=10))

    def change(name, value):
        return ran(inside(app, "assumptions").number_input(key=f"assume-{name}").set_value(value))

    assert "Assumptions (2 changed)" in str([menu.proto for menu in change("step_silence", 15).get("popover")])
    assert open_study(app).assumptions.step_silence == 0.15
    assert "too large" in words(change("replicates", 100_000))
    assert app.number_input(key="assume-replicates").value == 10
    assert open_study(click(inside(app, "assumptions"), "Reset assumptions")) == opening_study()


def test_a_bad_link_is_explained_and_the_open_study_is_kept():
    app = open_app(study=QUICK)
    app.query_params["s"] = "nonsense"
    assert "link is damaged" in words(ran(app))
    assert open_study(app) == QUICK


def test_two_levers_of_one_type_are_both_shown_and_kept():
    phases = [EqualityPolicy(share=0.375, end_year=2), EqualityPolicy(share=0.6, start_year=3)]
    app = open_app(study=study_of(scenarios=[phases], **TINY))
    assert [slider.value for slider in app.slider[:2]] == [37.5, 60]
    ran(app.slider[1].set_value(70))
    assert [lever.share for lever in open_study(app).scenarios[0].interventions] == [0.375, 0.7]


def test_objection_alone_is_said_to_be_disputed():
    app = open_app(
        study=study_of(scenarios=[[ExtraObjection(targets=0.5, allies=0)]], years=5, replicates=30), front="1"
    )
    assert "versions of the research disagree" in words(app)
    assert "falls under the paper's text, but shows no clear change" in words(inside(app, "details_check"))


def test_a_saved_view_comes_back_unless_the_address_names_another():
    saved = QUICK.replace(view={"level": "VP", "chart": "share"})
    app = open_app(study=saved)
    assert (open_study(app), app.selectbox(key="chart-0").value, "VP posts" in words(app)) == (QUICK, "share", True)
    assert "Staff posts" in words(open_app(study=saved, level="0"))


def test_a_target_is_drawn_with_each_scenarios_chance():
    app = open_app(study=QUICK.replace(target={"level": "Senior", "value": 0.1, "year": 6}))
    assert words(app).count("✓ Target: 100 in 100") == 4
    assert "Target, 10" in app.get("plotly_chart")[0].proto.spec


@pytest.mark.parametrize("chart", CHARTS)
def test_with_other_groups_no_view_says_women_or_men(chart):
    levels = [{"name": name, "people": [40, 60], "pay": pay} for name, pay in (("A", [3, 4]), ("B", 6))]
    baseline = {"groups": ["Non-white", "White British"], "levels": levels}
    study = opening_study(study_of(baseline).baseline).assuming(**TINY)
    app = open_app(study=study, chart=chart)
    if chart == "levels":
        for menu in ("assumptions", "scenario-menu-2-of-3", "details_figures", "details_notes"):
            app.session_state[menu] = True
        assert "research on sexism" in words(ran(app))
    shown = str([item.proto for item in app.main if hasattr(item, "proto") and "<s" not in str(item.proto)[:20]])
    assert "Non-white" in shown
    assert not re.findall(r"(?i)\b(?:wo)?m[ae]n\b", shown)
