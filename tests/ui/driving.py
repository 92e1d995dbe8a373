"""Steps that the AppTests share."""

import html
import re
from urllib.parse import parse_qs, urlsplit

import lxml.html
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from parity_lab.loading import links
from parity_lab.loading.defaults import opening_study
from parity_lab.study.levers import LEVERS

QUICK = opening_study().assuming(replicates=12, years=6, history_years=2, meetings_per_year=30)


def open_app(name="compare", study=None, **params):
    # AppTest.from_file renders nothing for a script that only builds an st.App.
    app = AppTest.from_string("import streamlit_app; streamlit_app.main()", default_timeout=120)
    app._bidi_component_manager = BidiComponentManager()  # or each app searches every installed package for components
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
    markup = " ".join(
        item.proto.body for item in app.main.get("html") if not item.proto.body.startswith(("<script", "<style"))
    )
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def click(app, label):
    return ran(next(button for button in app.button if button.label == label).click())


def inside(app, menu):
    """Open a popover or an expander. AppTest forgets that it is open, so call this again before each step in it."""
    app.session_state[menu] = True
    ran(app)
    app.session_state[menu] = True
    return app


def open_study(app):
    return app.session_state["visit"].study


def slider(app, title, scenario):
    return next(one for one in app.slider if one.label == f"{title}, scenario {scenario}")


def lever_settings(app, lever_type, scenario=0):
    """Open the settings of a scenario's first lever, and return the start of their keys. Call it before each step."""
    column = f"{scenario}-of-{len(open_study(app).scenarios)}"
    key = f"{lever_type}-set-0-{column}"
    app.session_state[f"more-{key}"] = True
    inside(app, f"scenario-menu-{column}").session_state[f"more-{key}"] = True
    return key


def add_lever(app, title):
    menu = app.menu_button(key="add-lever")
    return ran(menu.click(next(name for name, kind in LEVERS.items() if kind.title == title)))


def link(app):
    """The link in the open Share menu."""
    page = " ".join(item.proto.body for item in app.get("html"))
    return html.unescape(re.search(r'aria-label="The link">([^<]*)<', page)[1])


def upload(app, text, name="staff.csv"):
    return ran(app.file_uploader[-1].set_value([(name, text.encode(), "text/csv")]))


def pick(app, kind, label, value):
    return ran(next(widget for widget in getattr(app, kind) if widget.label == label).set_value(value))


def answer(app, label):
    return ran(next(box for box in app.selectbox if label in box.options).set_value(label))


def go_to(app, name):
    """Follow the menu to another page."""
    app._page_hash = calc_hash(name)
    return ran(app)


def study_in(url):
    return links.decode(parse_qs(urlsplit(url).query)["s"][0])


def pieces_of(app):
    """The page's own pieces of HTML, parsed."""
    bodies = [item.proto.body for item in app.main.get("html")]
    return [lxml.html.fromstring(body) for body in bodies if not body.startswith(("<script", "<style"))]


def texts(within, css_class):
    """The text of each element of this class, in an app or in one piece of its HTML."""
    pieces = pieces_of(within) if isinstance(within, AppTest) else [within]
    return [" ".join(found.text_content().split()) for piece in pieces for found in piece.find_class(css_class)]
