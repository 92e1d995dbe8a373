import sys

import plotly.graph_objects as go
import pytest
import streamlit as st


@pytest.fixture(autouse=True)
def validated_figures(monkeypatch):
    """The app skips Plotly's validation for speed, so every figure drawn in a test is validated here."""
    draw = st.plotly_chart
    monkeypatch.setattr(st, "plotly_chart", lambda figure, **more: draw(go.Figure(figure.to_dict()), **more))


@pytest.fixture(autouse=True)
def restored_main(monkeypatch):
    """AppTest leaves its script as __main__, which a process spawned by a later test would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
