import re

from streamlit.testing.v1 import AppTest

from parity_lab.baselines.presets import PRESETS, preset
from parity_lab.diagnosis.breakdown import Partition
from tests.ui.driving import click, inside, open_app, open_study, ran, words


def test_a_real_organisation_has_its_credit_its_history_and_its_short_link():
    app = open_app(s="bocconi_university")
    assert app.query_params["s"] == "bocconi_university"
    assert "USTAT open data" in words(app)
    assert not re.search(r"\?|comments", words(app))
    assert "Nobody observed its meetings" in words(inside(app, "details_notes"))
    assert '"Counted"' in app.get("plotly_chart")[0].proto.spec
    options = app.selectbox(key="baseline").options
    assert {"Tech company (made up)", "UK Civil Service", preset("bocconi_university").label} <= set(options)


def _parts_page(partition):
    from ui.institution.parts import show_breakdown
    from ui.state import use_baseline, visit

    if not partition.holds(visit().study.baseline):
        use_baseline(partition.whole.replace(benchmark=0.45))
    show_breakdown(partition)


def test_one_click_opens_a_part_and_one_goes_back_to_the_whole_as_it_was():
    whole = PRESETS["us_law_firm"].institution.replace(name="Firm")
    associate, partner = whole.levels
    parts = {
        name: whole.replace(name=name, levels=[associate.replace(people=lower), partner.replace(people=upper)])
        for name, (lower, upper) in {"<b>Tax</b>": [(300, 200), (100, 100)], "Deals": [(203, 297), (39, 261)]}.items()
    }
    app = ran(AppTest.from_function(_parts_page, args=(Partition("Team", whole, parts),), default_timeout=60))
    before = open_study(app)
    assert "clearly less in Deals (13.0%), and more in <b>Tax</b> (50.0%)" in words(app)
    ran(app.button(key="open-part-1").click())
    assert (open_study(app).baseline.name, open_study(app).baseline.benchmark) == ("Deals", 0.45)
    assert open_study(click(app, "Back to the whole")) == before
