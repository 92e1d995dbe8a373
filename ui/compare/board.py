"""The finding, the charts, and the levers under them. Careers are drawn at once, and the meetings follow."""

import re
import time
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from parity_lab.baselines.presets import is_published
from parity_lab.compare.charts import CHARTS
from parity_lab.compare.findings import parity_words, parity_year
from parity_lab.compare.target_check import checks_of, in_hundred
from parity_lab.output import Chart
from parity_lab.study import Study, upper_first
from ui import keeping, markup, view, widgets
from ui.charts import draw, page_width, shown_chart
from ui.compare import levers
from ui.compare.details import details
from ui.state import visit
from ui.work import begin_meetings, comparing

_NARROWEST_COLUMN = 150  # pixels: with less, there is one chart, and the scenarios stand under each other
_HEAD_START = 0.05  # seconds in which a browser draws a chart, before it is sent the rest of the page


class _Places(NamedTuple):
    """Where one side's finding, list of charts and chart go."""

    finding: DeltaGenerator
    picker: DeltaGenerator
    picture: DeltaGenerator


class _Board:
    """The page's layout in this window. Until a place is filled, it keeps what it last showed."""

    def __init__(self, study: Study) -> None:
        window, is_presenting = keeping.tab(), view.mode() == "present"
        self.study, self.is_stacked = study, window.width < 286 + _NARROWEST_COLUMN * max(len(study.scenarios), 3)
        # Present's type grows with the screen, as present.css has it.
        self._text = round(min(max(16, min(window.width / 80, window.height / 45)), 26)) if is_presenting else 14
        self._width = round(0.96 * window.width) if is_presenting else page_width()
        self.name_lines = levers.name_lines(study, self._width, self._text)
        room = window.height - round(max(self._text, 16) * _around_charts(study, self.name_lines))
        self._height = min(max(room, 12 * self._text), 32 * self._text)
        if self.is_stacked:
            self._text, self._height = 12, 250
        self._headline = ""
        findings = st.container(key="finding", gap=None)
        charts = st.container(key="charts", horizontal=True, wrap=False)
        self.sides: list[_Places] = []
        for side in range(1 if self.is_stacked else 2):
            whole = charts.container(key=f"side-{side}", gap=None)
            picker = whole.container()
            picture = whole.container(key=f"picture-{side}", height=self._height, border=False)
            self.sides.append(_Places(findings.container(), picker, picture))
        self.progress = st.container(key="progress")

    def fill(self, meetings: bool) -> None:
        """Draw the charts that need the meetings, or else those that do not."""
        for side, (name, places) in enumerate(zip(view.chosen_charts(self.study), self.sides, strict=False)):
            if CHARTS[name].needs_meetings != meetings:
                continue
            with self.progress:
                chart = shown_chart(self.study, name)
            with places.picture:
                room = self._width // len(self.sides) - self._text
                draw(chart, f"compared-{side}", room, text=self._text, height=self._height)
            if not side:
                self._headline = chart.title
            words = _after(self._headline, chart) if side else chart.title
            places.finding.html(markup.render("finding", words=words, is_second=side))


@st.fragment(key=levers.CHARTS_FIRST)
def _careers() -> _Board:
    """Draw the charts of careers. After a slider's move this runs alone, so that nothing holds them up."""
    study = visit().study
    laid_out = _Board(study)
    laid_out.fill(meetings=False)
    is_alone = st.session_state.pop(levers.CHARTS_FIRST, False)
    if is_alone:
        time.sleep(_HEAD_START)
    if view.shows_meetings(study):
        begin_meetings(study)
    if is_alone:
        st.rerun()
    return laid_out


def board(study: Study) -> None:
    """Fill the page, with what is quickest first."""
    laid_out = _careers()
    for side, places in enumerate(laid_out.sides):
        with places.picker:
            _chart_picker(study, side)
    with st.container(key="levers", gap=None):
        outlooks = levers.table(study, laid_out.name_lines, laid_out.is_stacked)
        with laid_out.progress:
            _outlooks(study, outlooks)
        details(study)
    laid_out.fill(meetings=True)


def _after(headline: str, chart: Chart) -> str:
    """Return the second chart's finding without what the headline has said: that it is simulated, and of what."""
    finding = chart.about if chart.title == headline else chart.title.removeprefix("In this simulation, ")
    subject, *others = re.findall("“.*?” ", headline) or [""]
    if subject and not others and finding.startswith(subject):
        return f"It {finding.removeprefix(subject)}"
    return upper_first(finding)


def _around_charts(study: Study, name_lines: int) -> float:
    """Return the height, in lines of text, of all that should fit on the screen beside the charts."""
    targets = len(study.target.each) if study.target else 0
    frame = 15.8 if view.mode() == "present" else 17
    return (
        frame
        + 1.2 * name_lines
        + 1.4 * (targets + is_published(study.baseline) + bool(study.baseline.returns))
        + 2.35 * len(levers.rows(study))
    )


def _chart_picker(study: Study, side: int) -> None:
    """Draw a chart's heading, which is also the list to choose it from. Choosing the other side's swaps them."""
    chosen = view.chosen_charts(study)

    def pick(name: str) -> None:
        view.put(("chart", "beside")[side], name)
        if name == chosen[1 - side]:
            view.put(("beside", "chart")[side], chosen[side])

    names = {
        name: kind.heading(study.baseline, view.focus(study)) for name, kind in CHARTS.items() if kind.possible(study)
    }
    tied = widgets.bound(f"chart-{side}", chosen[side], pick)
    widgets.choose(("First chart", "Second chart")[side], names, label_visibility="collapsed", **tied)


def _outlooks(study: Study, places: Sequence[DeltaGenerator]) -> None:
    """Say under each case's name when it comes near parity, and its chance of reaching each target."""
    checks = checks_of(study.target, study.baseline)
    with comparing(study, bool(study.target and study.target.needs_meetings)) as shown:
        for case, place in enumerate(places):
            chances = [(check, check.chance(shown.results[case])) for check in checks]
            parity = parity_words(study, parity_year(shown, case))
            place.html(markup.render("outlook", parity=parity, chances=chances, in_hundred=in_hundred))
