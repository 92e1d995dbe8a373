"""HTML from templates. Streamlit's labels and alerts read Markdown, so users' text only ever goes this way."""

import math
from pathlib import Path
from typing import Any

import polars as pl
import streamlit as st
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from parity_lab.analysis.outcomes import where
from parity_lab.model import MODEL_VERSION

from .palette import look

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(look=look, where=where, isnan=math.isnan)


def render(template: str, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(values)


def show(template: str, **values: Any) -> None:
    st.html(render(template, **values))


def text(words: str, style: str = "") -> None:
    """A literal paragraph. Styles: lead, small, note, answer, problem."""
    st.html(render("text", words=words, style=style), width="content" if style == "lead" else "stretch")


def table(frame: pl.DataFrame, caption: str, style: str = "") -> None:
    """A literal table whose first column heads its rows. The caption is for screen readers."""
    show("table", frame=frame, caption=caption, style=style)


def records(columns: list[str], rows: list[list[Any]]) -> pl.DataFrame:
    """A table of text. Columns named by users may clash, so a repeat is padded with a space."""
    names: list[str] = []
    for name in columns:
        while name in names:
            name += " "
        names.append(name)
    cells = [[str(cell) for cell in row] for row in rows]
    return pl.DataFrame(cells, schema=dict.fromkeys(names, pl.String), orient="row")


def file_stem(what: str) -> str:
    return f"parity-lab-{what}-model-{MODEL_VERSION}"
