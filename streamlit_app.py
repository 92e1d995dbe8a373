"""Parity Lab's entry point for `streamlit run`."""

import streamlit as st

from parity_lab.ui.navigation import run_site
from parity_lab.ui.server import apologise, lifespan


def main() -> None:
    run_site()


app = st.App(main, lifespan=lifespan, on_script_error=apologise)
