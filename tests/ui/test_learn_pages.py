import re

import pytest
from streamlit.util import calc_hash

from parity_lab.paper.claims import CLAIMS
from parity_lab.paper.figures import FIGURES
from parity_lab.paper.method import REFERENCES, held_out_chart
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.levers import LEVERS
from tests.helpers import study_of
from tests.ui.driving import click, open_app, open_study, ran, words


def test_each_step_of_the_story_plays():
    app = open_app("story")
    assert "16 times as many" in words(app)
    assert "81 times as many" in words(ran(app.slider(key="story-women").set_value(10)))
    for stage in (2, 3, 4, 5, 1):
        assert f"Step {stage} of 5" in words(ran(app.button(key="story-next").click()))
    assert "men's bias rises from 0.30 to 0.50" in words(ran(app.radio(key="story-culture").set_value("Nobody")))
    assert "20% of the top" in words(ran(app.slider(key="story-bias").set_value(20)))
    ran(app.radio(key="story-speakers").set_value("Nobody"))
    assert "goes from 0.30 to 0.50" in words(ran(app.select_slider(key="story-meetings").set_value(1000)))
    assert "If nothing is said behind closed doors" in words(app)
    assert "If nothing is said" not in words(ran(app.slider(key="story-doors").set_value(0)))
    study = open_study(click(app, "Compare any 10% with the best-connected 10%"))
    assert [scenario.interventions[0].who for scenario in study.scenarios] == ["anyone", "best_connected"]


def test_the_paper_opens_on_the_published_code_and_draws_every_figure():
    app = open_app("paper")
    assert app.session_state["rules"] == "published"
    assert "≤ 0.0002" in words(app)
    assert "Does not hold" in words(app)
    for key, figure in FIGURES.items():
        ran(app.segmented_control(key="figure").set_value(key))
        assert f"“{CLAIMS[figure.name].claim[:-1]}”" in words(app)
        assert len(app.get("plotly_chart")) == (2 if key in ("5", "s2") else 1)


def test_the_ladder_gives_the_posts_table_and_answers_the_reverse_question():
    app = click(open_app("ladder"), "“5% bias”")
    assert "Level 3 405 595 100 41% 60%" in words(app)
    ran(app.slider(key="ladder-levels").set_value(2))
    assert "promotion bias of 50.0%" in words(ran(app.slider(key="ladder-top").set_value(25)))
    assert "Locals are 50%" in words(ran(app.text_input(key="ladder-name-1").set_value("Locals")))


@pytest.mark.parametrize(("bias", "top"), [(-100, "100%"), (95, "0%")])
def test_the_ladder_survives_its_extremes(bias, top):
    app = open_app("ladder")
    for key, value in {"ladder-levels": 12, "ladder-rate": 1, "ladder-bias": bias}.items():
        app.slider(key=key).set_value(value)
    ran(app.toggle(key="ladder-each").set_value(True))
    assert f"and {top} of the top" in words(app)


def test_the_papers_figure_and_rule_set_are_in_the_address():
    app = open_app("paper", figure="7", rules="described")
    assert "leaves” partly holds here" in words(app)
    ran(app.segmented_control(key="figure").set_value("3"))
    ran(app.segmented_control(key="rules").set_value("revised"))
    assert "most in the majority” holds here" in words(open_app("paper", **app.query_params))
    assert CLAIMS["Figure 2"].claim[:-1] + "”" in words(open_app("paper", figure="99", rules="x"))


def test_opening_a_figure_as_a_study_can_be_undone():
    own = study_of([(20, 30), (3, 7)], years=3, replicates=5)
    app = open_app("paper", own, figure="7")
    assert "Undo brings yours back" in words(app)
    click(app, "Open Figure 7 as a study in Compare")
    assert open_study(app).assumptions.rules == "published"
    assert open_study(click(app, "Undo")) == own


def test_the_ladder_keeps_its_input():
    app = open_app("ladder")
    ran(app.toggle(key="ladder-each").set_value(True))
    ran(app.slider(key="ladder-bias-3").set_value(60))
    ran(app.slider(key="ladder-bias").set_value(5))
    ran(app.text_input(key="ladder-name-1").set_value("Non-white"))
    ran(app.text_input(key="ladder-name-2").set_value("White British"))
    for page in ("story", "ladder"):
        app._page_hash = calc_hash(page)
        ran(app)
    assert [app.slider(key=f"ladder-bias-{level}").value for level in (2, 3, 4)] == [5, 60, 5]
    assert [box.label for box in app.number_input] == ["Non-white at entry", "White British at entry"]
    assert not re.search(r"non-white|white british|\b(wo)?m[ae]n\b", words(app))


def test_the_method_lists_every_assumption_and_lever_and_cites_every_source():
    text = words(open_app("method"))
    assert held_out_chart().title in text
    assert [kind.title for kind in LEVERS.values() if not all(action in text for action in kind.actions)] == []
    for year in set(re.findall(r"\((\d{4})\)", " ".join(p.source for p in Assumptions.params().values()))):
        assert any(work.year == int(year) and work.title in text for work in REFERENCES)
    assert [param.label for param in Assumptions.params().values() if param.label not in text] == []
