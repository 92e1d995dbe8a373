import re

from parity_lab.paper.claims import CLAIMS
from parity_lab.paper.method import held_out_chart
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.levers import LEVERS
from tests.helpers import study_of
from tests.ui.driving import click, open_app, open_study, ran, words


def test_each_step_of_the_story_plays():
    app = open_app("story")
    assert "16 times as many" in words(app)
    assert "81 times as many" in words(ran(app.slider(key="story-women").set_value(10)))
    assert "men's bias goes from 0.30 to 0.50" in words(ran(app.radio(key="story-culture").set_value("Nobody")))
    assert "20.5% of the top" in words(ran(app.slider(key="story-bias").set_value(20)))

    def last_bias(key, chosen):
        return float(re.search(rf"“{chosen}”: .*? to ([\d.]+\d)", words(ran(app.radio(key=key).set_value(chosen))))[1])

    assert last_bias("story-speakers", "The best-connected 10% more") < last_bias("story-speakers", "Any 10% more")
    assert last_bias("story-doors", "Just as readily") != last_bias("story-doors", "Nothing is said")
    study = open_study(click(app, "Compare any 10% with the best-connected 10%"))
    assert [scenario.interventions[0].who for scenario in study.scenarios] == ["anyone", "best_connected"]


def test_the_paper_opens_on_the_published_code_and_draws_every_figure():
    app = open_app("paper")
    assert app.session_state["rules"] == "published"
    assert "Does not hold" in words(app)
    for key, claim in CLAIMS.items():
        ran(app.segmented_control(key="figure").set_value(key))
        assert f"“{claim.claim[:-1]}”" in words(app)
        assert len(app.get("plotly_chart")) == (2 if key in ("5", "s2") else 1)


def test_the_ladders_address_opens_its_calculator():
    app = open_app("ladder")
    app.slider(key="story-bias").set_value(40)
    assert "90.0% of the entry level and 11.7% of the top" in words(ran(app.slider(key="story-entry").set_value(90)))


def test_the_papers_figure_and_rule_set_are_in_the_address():
    app = open_app("paper", figure="7", rules="described")
    assert "leaves” partly holds here" in words(app)
    ran(app.segmented_control(key="figure").set_value("3"))
    ran(app.segmented_control(key="rules").set_value("revised"))
    assert "most in the majority” holds here" in words(open_app("paper", **app.query_params))
    assert CLAIMS["2"].claim[:-1] + "”" in words(open_app("paper", figure="99", rules="x"))


def test_opening_a_figure_as_a_study_can_be_undone():
    own = study_of([(20, 30), (3, 7)], years=3, replicates=5)
    app = open_app("paper", own, figure="7")
    assert "Undo brings yours back" in words(app)
    click(app, "Open Figure 7 as a study in Compare")
    assert open_study(app).assumptions.rules == "published"
    assert open_study(click(app, "Undo")) == own


def test_the_method_lists_every_assumption_and_lever_and_cites_every_source():
    text = words(open_app("method"))
    assert held_out_chart().title in text
    assert [kind.title for kind in LEVERS.values() if not all(action in text for action in kind.actions)] == []
    sources = " ".join(param.source for param in Assumptions.params().values())
    for author, year in set(re.findall(r"([A-Z]\w+)(?: et al\.)? \((\d{4})\)", sources)):
        assert re.search(rf"{author}, [^()]*\({year}\)\.", text)
    assert [param.label for param in Assumptions.params().values() if param.label not in text] == []
