"""Choosing who speaks up on Compare."""

from parity_lab.study.levers.objection import ExtraObjection
from tests.helpers import study_of
from tests.ui.driving import click, lever_settings, open_app, open_study, ran, slider, words

STUDY = study_of("tech_company", [[ExtraObjection()]], replicates=6, years=2, history_years=0, meetings_per_year=20)


def test_choosing_the_best_connected_turns_the_network_on_says_so_and_can_be_undone():
    app = open_app(study=STUDY)
    key = lever_settings(app, "extra_objection")
    ran(app.segmented_control(key=f"{key}-who").set_value("best_connected"))
    assert open_study(app).assumptions.network
    assert "turned on the assumption “Network”, for the baseline" in words(app)
    assert open_study(click(app, "Undo")) == STUDY


def test_a_network_that_was_left_off_stays_off_and_the_page_says_what_that_means():
    scenario = STUDY.scenarios[0].replace(interventions=[ExtraObjection(who="best_connected")])
    app = open_app(study=STUDY.replace(scenarios=[scenario]))
    ran(slider(app, "More objection", 1).set_value(20))
    assert "the best connected do the same as anyone" in words(app)
    assert not open_study(app).assumptions.network
