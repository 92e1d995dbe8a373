import json
import sys
from functools import cache

import plotly.graph_objects as go
import pytest
import streamlit as st
from plotly.io.json import to_json_plotly

from ui import keeping


@cache
def validate(figure_json):
    go.Figure(json.loads(figure_json))


@pytest.fixture(autouse=True)
def validated_figures(monkeypatch):
    """The app skips Plotly's validation for speed, so every figure drawn in a test is validated here, once."""
    draw = st.plotly_chart

    def validated(figure, **more):
        validate(to_json_plotly(figure.to_dict()))
        return draw(figure, **more)

    monkeypatch.setattr(st, "plotly_chart", validated)


@pytest.fixture(autouse=True)
def restored_main(monkeypatch):
    """AppTest leaves its script as __main__, which a process spawned by a later test would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def downloads(monkeypatch):
    """The open Share menu's files, by name, each as the function that makes it."""
    offered, popover = {}, st.popover

    def opened(label, **more):
        if label == "Share":
            st.session_state["share-menu"] = True
            offered.clear()
        return popover(label, **more)

    monkeypatch.setattr(st, "popover", opened)
    monkeypatch.setattr(st, "download_button", lambda _, make, *__, key=None, **___: offered.update({key: make}))
    return offered


@pytest.fixture
def tab(monkeypatch):
    """One browser tab for all the test's apps, so that opening another is a reload."""
    held = keeping.Tab()
    monkeypatch.setattr(keeping, "tab", lambda: held)
    return held
