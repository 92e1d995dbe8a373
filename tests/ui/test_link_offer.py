import html
import io
import re
import zipfile

import pytest
import streamlit as st

from parity_lab import read_study
from parity_lab.loading import links
from tests.helpers import study_of
from tests.ui.driving import click, open_app, open_study, ran, words
from ui.state import Visit

SMALL = [(100, 100, {"pay": 40000}), (8, 14, {"pay": 70000}), (1, 2, {"pay": 987654})]
QUICK = {"replicates": 5, "years": 2, "history_years": 0, "meetings_per_year": 5}


@pytest.fixture
def downloads(monkeypatch):
    """The open Share menu's files, by name, each as the function that makes it."""
    offered, popover = {}, st.popover

    def opened(label, **more):
        if label == "Share":
            st.session_state["share"] = True
            offered.clear()
        return popover(label, **more)

    monkeypatch.setattr(st, "popover", opened)
    monkeypatch.setattr(st, "download_button", lambda _, make, *__, key, **___: offered.update({key: make}))
    return offered


def own(rows):
    app = open_app(study=study_of(**QUICK))
    study = study_of(rows, **QUICK)
    app.session_state["visit"] = Visit(study, own=study.baseline)
    app.query_params.clear()
    app.query_params["level"] = "2"
    return ran(app)


def text_of(file):
    if isinstance(file, bytes) and file.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(file))
        return " ".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml"))
    return file if isinstance(file, str) else file.decode()


def link(app):
    page = " ".join(item.proto.body for item in app.get("html"))
    return html.unescape(re.search(r'aria-label="The link">([^<]*)<', page)[1])


def linked(app):
    return links.decode(re.search(r"[?&]s=([^&]*)", link(app))[1])


def test_the_link_and_every_download_hold_what_the_owner_chose(downloads):
    app = own(SMALL)
    before = open_study(app)
    assert "L2 and L3 9 16" in words(app)
    shared = linked(click(app, "Make a link"))
    assert (shared.baseline.level_names, "level=1" in link(app)) == (["L1", "L2 and L3"], True)
    assert (open_study(app), "s" in app.query_params) == (before, False)
    assert read_study(downloads["download-study"]()) == shared
    files = {name: text_of(make()) for name, make in downloads.items() if name != "download-own-study"}
    assert len(files) >= 5
    for name, text in files.items():
        assert "L2 and L3" in text, name
        assert not re.search("987,?654", text), name
        assert "altered" in text or name == "download-results", name
    assert read_study(downloads["download-own-study"]()).baseline.levels[2].pay != (987654, 987654)
    assert "altered so that nobody can be picked out" in words(open_app("method", shared))

    ran(app.segmented_control(key="share-form").set_value(True))
    exact = linked(click(app, "Make a link"))
    assert exact.baseline.levels[2].people == (1, 2)
    assert "987654" not in downloads["download-study"]()
    assert (open_study(app), "s" in app.query_params) == (before, False)


def test_a_study_with_nothing_small_enters_the_address_when_asked(downloads):
    app = own([(100, 100), (30, 40), (8, 14)])
    assert "s" not in app.query_params
    assert linked(click(app, "Make a link")) == open_study(app)
    assert "s" in app.query_params
    assert "download-own-study" not in downloads
