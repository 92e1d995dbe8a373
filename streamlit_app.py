"""Parity Lab's entry point for `streamlit run`."""

import streamlit as st

from ui.frame import run_site
from ui.server import MIDDLEWARE, apologise, lifespan


def main() -> None:
    run_site()


app = st.App(main, lifespan=lifespan, middleware=MIDDLEWARE, on_script_error=apologise)
