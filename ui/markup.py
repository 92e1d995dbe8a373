"""HTML from templates. Streamlit's labels and alerts read Markdown, so users' text only ever goes this way."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.output import Point, Table
from parity_lab.output.html import templates

_templates = templates(Path(__file__).with_name("templates"))


def render(template: str, **values: Any) -> str:
    return _templates.get_template(f"{template}.html").render(values)


def show(template: str, **values: Any) -> None:
    """Draw an HTML template with these values."""
    st.html(render(template, **values))


def text(words: str, style: str = "", *, inline: bool = False) -> None:
    """Draw a paragraph without reading it as Markdown. With `inline`, it is only as wide as its words.

    Styles: done, asked, lead, small, note, answer, problem.
    """
    st.html(render("text", words=words, style=style), width="content" if inline or style == "lead" else "stretch")


def remark(words: str | None, style: str = "small") -> None:
    """Draw a paragraph that comments on what stands near it, if there is anything to say."""
    if words:
        text(words, style)


def header(words: str) -> None:
    """Draw a heading, which is Markdown."""
    st.header(words, anchor=False)


def block(key: str | None = None, **more: Any) -> DeltaGenerator:
    """Return a container for things that belong together, one under another."""
    return st.container(key=key, gap="xsmall", **more)


def row(key: str | None = None, **more: Any) -> DeltaGenerator:
    """Return a container for buttons and words side by side."""
    return block(key, horizontal=True, vertical_alignment="center", **more)


def fields(key: str | None = None) -> DeltaGenerator:
    """Return a container for inputs side by side, with their boxes in line whatever their labels."""
    return block(key, horizontal=True, vertical_alignment="bottom")


def section(title: str, points: Sequence[Point], style: str = "", items: Sequence[str] = ()) -> None:
    """Draw a heading, a list of `items` and a paragraph for each point. Whatever is empty is left out."""
    show("section", title=title, points=points, style=style, items=items)


def captioned_table(shown: Table, style: str) -> None:
    """Draw a table under its caption."""
    remark(shown.caption)
    table(shown, shown.caption, style)


def table(table: Table, caption: str, style: str = "") -> None:
    """Draw a table of literal text, whose first column heads its rows. The caption is for screen readers."""
    show("table", table=table, caption=caption, style=style)
