"""The row in front: the institution, the chosen level and the year, with the assumptions behind one button."""

from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from parity_lab.baselines.courses import with_course
from parity_lab.baselines.descriptions import course_names
from parity_lab.editing.edits import late_starts, with_late_starts_moved
from parity_lab.loading.defaults import changed_assumptions, usual_assumptions
from parity_lab.study.assumptions import Assumptions
from parity_lab.study.institution import AT_SENIOR, Institution, scope_names
from parity_lab.study.ladder import Course
from parity_lab.study.study import Study
from parity_lab.study.words import lower_first, quoted
from ui import markup, view, widgets
from ui.compare.picker import institution_picker
from ui.state import edit, use_baseline
from ui.widgets import turnover_question

_SENIOR_FROM = "senior-from-"
_YEARS_ON_OFFER = 50


def controls(study: Study, full: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="controls"):
        institution_picker(study.baseline)
        if study.baseline.course:
            _course(study.baseline)
        if len(study.baseline.levels) > 1:
            _focus(study)
        _year(study)
        if full:
            _assumptions(study)


def late_start_offer(study: Study) -> None:
    """Say which scenarios start in the past, with a button that moves them to today."""
    if late := late_starts(study):
        today = study.baseline.when(study.first_year)
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            starts = "starts" if len(late) == 1 else "start"
            markup.text(f"{quoted([case.name for case in late])} {starts} in the past.", "note")
            st.button(f"Start in {today}", on_click=_move_late_starts)


def _move_late_starts() -> None:
    edit(with_late_starts_moved, "Moved the start to today")


def _course(baseline: Institution) -> None:
    def change(course: Course) -> None:
        use_baseline(with_course(baseline, course), "Changed the baseline")

    tied = widgets.bound("course", baseline.course, change)
    widgets.choose("How the baseline moves", course_names(baseline), label_visibility="collapsed", width=250, **tied)


def _focus(study: Study) -> None:
    """Draw the choice of level. The same list sets which levels count as senior."""
    baseline, scope = study.baseline, view.focus(study)
    lowest = sorted({baseline.first_senior, *range(1, len(baseline.levels) - 1)})
    senior = {
        f"{_SENIOR_FROM}{i}": baseline.model_copy(update={"senior_from": baseline.levels[i].name}) for i in lowest
    }
    names = {key: scope_names(institution)[AT_SENIOR] for key, institution in senior.items()}
    names |= {str(at): name for at, name in scope_names(baseline).items() if at != AT_SENIOR}

    def look(key: str) -> None:
        if key not in senior or senior[key].first_senior == baseline.first_senior:
            view.put("level", None if key in senior else key)
        else:
            edit(
                lambda study: study.replace(baseline=senior[key]),
                "Changed which levels are senior",
                looking={"level": None},
            )

    chosen = f"{_SENIOR_FROM}{baseline.first_senior}" if scope == AT_SENIOR else str(scope)
    widgets.choose("Level", names, label_visibility="collapsed", width=270, **widgets.bound("focus", chosen, look))


def _year(study: Study) -> None:
    years = study.assumptions.years
    names = {
        n: f"in {study.baseline.when(n)}"
        for n in sorted({years, *range(study.first_year, study.age + _YEARS_ON_OFFER + 1)})
    }
    tied = widgets.bound("year", years, lambda n: edit(lambda study: study.assuming(years=n), "Changed the year"))
    widgets.choose("Year", names, label_visibility="collapsed", width=125, **tied)


def _assumptions(study: Study) -> None:
    groups = widgets.plain(study.baseline.groups)
    params = Assumptions.params(groups)
    changed = [name for name in changed_assumptions(study) if name != "years"]
    panel = st.popover("Assumptions", key="assumptions", on_change="rerun")
    if changed:
        labels = ", ".join(lower_first(params[name].label) for name in changed)
        st.html(markup.render("text", words=f"● Changed: {labels}", style="small"), width="content")
    if not panel.open:
        return
    with panel:
        widgets.problem_in_menu()
        markup.text("These apply to the baseline and to every scenario alike.", "small")
        st.button("Reset assumptions", size="small", on_click=_reset, disabled=not changed)
        turnover_question(study)
        benchmark = Institution.params(groups)["benchmark"]
        widgets.field(benchmark, "benchmark", study.baseline.benchmark, _set_benchmark)
        for section, some in groupby(params.items(), lambda item: item[1].section):
            if section:
                st.markdown(f"**{section}**")
            for name, param in some:
                value = getattr(study.assumptions, name)
                widgets.field(param, f"assume-{name}", value, partial(_assume, name, param.label), name in changed)


def _assume(name: str, label: str, value: Any) -> None:
    edit(lambda study: study.under(value) if name == "rules" else study.assuming(**{name: value}), f"Changed “{label}”")


def _set_benchmark(share: float) -> None:
    edit(lambda study: study.replace(baseline=study.baseline.replace(benchmark=share)), "Changed parity")


def _reset() -> None:
    def usual(study: Study) -> Study:
        return study.replace(assumptions=usual_assumptions(study).replace(years=study.assumptions.years))

    edit(usual, "Reset the assumptions")
