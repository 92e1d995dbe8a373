import pytest

from parity_lab.analysis.paper.experiments import FIGURES
from parity_lab.study.assumptions import Assumptions
from tests.ui.driving import QUICK, click, open_app, ran, words


def test_each_step_of_the_story_plays():
    app = open_app("story")
    assert "16 times as many" in words(app)
    assert "81 times as many" in words(ran(app.slider(key="story-women").set_value(10)))
    for stage in (2, 3, 4, 5, 1):
        assert f"Step {stage} of 5" in words(ran(app.button(key="story-next").click()))
    assert "men's bias rises from 0.30 to 0.50" in words(ran(app.radio(key="story-culture").set_value("Nobody")))
    assert "20% of the top" in words(ran(app.slider(key="story-bias").set_value(20)))


def test_the_paper_opens_on_the_published_code_and_draws_every_figure():
    app = open_app("paper")
    assert app.session_state["paper-rules"] == "published"
    assert "≤ 0.0001" in words(app)
    assert "Does not hold" in words(app)
    for name, figure in FIGURES.items():
        ran(app.segmented_control(key="paper-figure").set_value(name))
        assert app.header[0].value == figure.question
        assert len(app.get("plotly_chart")) == (2 if name in ("Figure 5", "Supp. 2") else 1)


def test_the_ladder_gives_the_posts_table_and_answers_the_reverse_question():
    app = click(open_app("ladder"), "“5% bias”")
    assert "3 405 595 100 41% 60%" in words(app)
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


def test_the_method_lists_every_assumption():
    text = words(open_app("method"))
    assert [param.label for param in Assumptions.params().values() if param.label not in text] == []


def test_the_rule_check_waits_for_a_click_unless_it_is_cached():
    study = QUICK.assuming(seed=77)
    app = open_app(study=study)
    assert "Does each finding hold?" not in words(app)
    assert words(ran(app.button(key="check-cards").click())).count("Does each finding hold?") == 3
    assert "Does each finding hold?" in words(open_app(study=study))
