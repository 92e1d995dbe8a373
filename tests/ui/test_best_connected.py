"""Choosing who speaks up on Compare."""

from parity_lab.study.levers.objection import ExtraObjection
from tests.helpers import study_of
from tests.ui.driving import click, inside, open_app, open_study, ran, words

STUDY = study_of("tech_company", [[ExtraObjection()]], replicates=6, years=2, history_years=0, meetings_per_year=20)
LEVER = "extra_objection-0-0-of-1"


def test_two_clicks_put_both_choices_side_by_side_and_the_address_shares_them():
    app = click(inside(open_app(study=STUDY), f"settings-{LEVER}"), "Compare anyone with the best connected")
    shared = open_app(**app.query_params)
    study = open_study(shared)
    assert study.assumptions.network
    assert [s.interventions for s in study.scenarios] == [(ExtraObjection(),), (ExtraObjection(who="best_connected"),)]
    assert shared.query_params["chart"] == "comments"


def test_choosing_the_best_connected_turns_the_network_on_says_so_and_can_be_undone():
    app = ran(open_app(study=STUDY).segmented_control(key=f"{LEVER}-who").set_value("best_connected"))
    assert open_study(app).assumptions.network
    assert "turned on the assumption “Network”, for the baseline" in words(app)
    assert open_study(click(app, "Undo")) == STUDY


def test_a_network_that_was_left_off_stays_off_until_the_offer_is_taken():
    scenario = STUDY.scenarios[0].replace(interventions=[ExtraObjection(who="best_connected")])
    app = open_app(study=STUDY.replace(scenarios=[scenario]))
    ran(app.slider(key=f"{LEVER}-targets-int").set_value(20))
    assert "the best connected do the same as anyone" in words(app)
    assert open_study(click(app, "Turn the network on")).assumptions.network
