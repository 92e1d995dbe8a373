import io
import json

import openpyxl
import pytest

from parity_lab.reports.workbook import workbook
from parity_lab.study.levers.equality_policy import EqualityPolicy
from parity_lab.study.levers.no_objection import NoObjection
from tests.helpers import study_of
from tests.ui.driving import QUICK, click, open_app, open_study, ran, words

QUESTIONS = ["target", "split", "map", "sure"]
TINY = {"replicates": 1, "years": 2, "history_years": 0, "meetings_per_year": 3}


def test_an_answer_is_added_to_compare_in_one_click():
    app = open_app("plan")
    assert "no lever in it can be eased" in words(app)
    added = open_study(click(app, "Add to Compare")).scenarios[-1]
    assert f"Hire {added.interventions[0].share:.0%} women" in words(app)


def test_an_unreachable_target_and_a_ratio_target():
    app = open_app("plan", QUICK)
    assert "No setting of the levers" in words(ran(app.number_input(key="target-share").set_value(90)))
    assert "times a man's comments" in words(ran(app.segmented_control(key="target-kind").set_value("ratio")))


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize(
    "study",
    [
        QUICK,
        study_of([(0, 1, {"exit_rate": 0})], [[NoObjection()]], **TINY),
        study_of([(9, 0), (1, 0)], [[EqualityPolicy(share=1, start_year=50)]], exit_threshold=1, **TINY),
    ],
    ids=["usual", "one man", "only women"],
)
def test_every_question_is_answered_for_any_institution(question, study):
    app = open_app("plan", study, question=question)
    assert len(app.get("plotly_chart")) == 1
    if question == "target":
        ran(app.segmented_control(key="target-kind").set_value("ratio"))
    else:
        ran(next(box for box in app.selectbox if box.label == "Outcome").set_value(1))
    assert "nan" not in words(app).split()


def test_without_a_scenario_it_says_what_is_needed():
    assert "needs a scenario" in words(open_app("plan", study_of(**TINY), question="split"))


def test_leavers_appear_once_the_threshold_is_on():
    app = click(open_app(study=QUICK, chart="leavers"), "Try a threshold of 50")
    assert "leave each year over their costs" in words(app)
    assert "Changed:" in words(app)


def test_the_presentation_view_keeps_only_the_levers():
    app = click(open_app(study=QUICK), "Present")
    assert "present" in app.query_params["view"]
    assert [box.label for box in app.selectbox] == ["Scenario to change"]
    assert len(app.slider) == 4
    assert "not legal advice" in words(app)


@pytest.mark.parametrize("name", ["=1+1", "{=1+1}", "http://127.0.0.1/", "@SUM(1)"])
def test_in_the_workbook_names_are_never_formulas_or_links(sim, name):
    study = study_of([(5, 5, {"name": name})], [[NoObjection()]], **TINY)
    study = study.but(scenarios=[study.scenarios[0].but(name=name)])
    book = openpyxl.load_workbook(io.BytesIO(workbook(study, sim.run_all(study), None)))
    assert book.sheetnames == ["Summary", "Results", "Assumptions"]
    for sheet in book:
        cells = [cell for row in sheet.iter_rows() for cell in row]
        assert name in [cell.value for cell in cells]
        assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert [cell.value for cell in book["Results"][2]] == ["Baseline", 0, name, "share", "women", 0.5, 0.5, 0.5]


def test_the_tornado_names_the_value_at_each_end_of_a_bar():
    (chart,) = open_app("plan", QUICK, question="sure").get("plotly_chart")
    layout = json.loads(chart.proto.spec)["layout"]
    rows = layout["yaxis"]["ticktext"]
    labels = {(rows[label["y"]], label["xanchor"]): label["text"] for label in layout["annotations"]}
    assert (labels["Exit rate", "right"], labels["Exit rate", "left"]) == ("× 0.5", "× 1.5")
    assert labels["Research version", "left"] == "no effect"
