"""Steps that the AppTests share."""

import html
import re

from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from parity_lab.study import links
from parity_lab.study.study import opening_study

QUICK = opening_study().assuming(replicates=12, years=6, history_years=2, meetings_per_year=30)


def open_app(name="compare", study=None, **params):
    # AppTest.from_file renders nothing for a script that only builds an st.App.
    app = AppTest.from_string("import streamlit_app; streamlit_app.main()", default_timeout=120)
    app.query_params.update(params | ({"s": links.encode(study)} if study else {}))
    if name != "compare":
        app._page_hash = calc_hash(name)
    return ran(app)


def ran(step):
    app = step.run()
    assert not app.exception
    return app


def words(app):
    """The page's own text, without its tags."""
    markup = " ".join(item.proto.body for item in app.main.get("html") if "<script" not in item.proto.body)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def click(app, label):
    return ran(next(button for button in app.button if button.label == label).click())


def open_study(app):
    return app.session_state["visit"].study
