"""The row in front: the institution, the chosen level and the year, with the assumptions behind one button."""

from collections.abc import Sequence
from itertools import groupby

import streamlit as st

from parity_lab.baselines.courses import with_course
from parity_lab.baselines.descriptions import course_names
from parity_lab.baselines.presets import PRESETS, catalogue, paper_team, preset, preset_of
from parity_lab.diagnosis.scenarios import with_institution
from parity_lab.editing.edits import late_starts, with_growth, with_late_starts_moved
from parity_lab.loading.defaults import changed_assumptions, usual_assumptions
from parity_lab.study import (
    AT_SENIOR,
    FIRST,
    Assumptions,
    EqualityPolicy,
    Institution,
    Level,
    NoObjection,
    Study,
    quoted,
)
from ui import markup, view, widgets
from ui.institution.returns import start_employer
from ui.state import add_scenario, edit, editing, set_benchmark, use_baseline, visit
from ui.widgets import search_box, turnover_question

_SENIOR_FROM = "senior-from-"


def controls(study: Study) -> None:
    with markup.row("controls"):
        if view.mode() == "page":
            with st.container(key="finder", width=250):
                search_box(
                    "Find an employer or industry",
                    "employer",
                    catalogue,
                    lambda entry: _open(entry.key),
                    start_employer,
                )
        _institution(study.baseline)
        if study.baseline.has_several_levels:
            _focus(study)
        _year(study)
        _assumptions(study)
        if late := late_starts(study):
            starts = "starts" if len(late) == 1 else "start"
            markup.text(f"{quoted([case.name for case in late])} {starts} in the past.", "small", inline=True)
            widgets.button(
                f"Start in {study.baseline.when(study.first_year)}",
                editing("Moved the start to today", with_late_starts_moved),
            )


def _open(key: str) -> None:
    own = visit().own
    picked = own if own and key == "own" else preset(key).institution
    edit("Changed the institution", with_institution, picked)


def _institution(baseline: Institution) -> None:
    """Draw the institution's name, in a short list with the visitor's own and the examples."""
    own, key = visit().own, preset_of(baseline)
    names = {"own": f"{own.name} (your own)"} if own else {}
    names |= {each: preset(each).label for each in filter(None, [*PRESETS, key])}
    widgets.choose(
        "Institution", names, label_visibility="collapsed", width=280, **widgets.bound("baseline", key or "own", _open)
    )


def _focus(study: Study) -> None:
    """Draw the choice of level. The same list sets which levels count as senior."""
    baseline, scope = study.baseline, view.focus(study)
    lowest = sorted({baseline.first_senior, *range(1, len(baseline.levels) - 1)})
    senior = {
        f"{_SENIOR_FROM}{i}": baseline.model_copy(update={"senior_from": baseline.levels[i].name}) for i in lowest
    }
    names = {key: institution.scope_labels[AT_SENIOR] for key, institution in senior.items()}
    names |= {str(at): name for at, name in baseline.scope_labels.items() if at != AT_SENIOR}

    def look(key: str) -> None:
        if key in senior and senior[key].first_senior != baseline.first_senior:
            edit(
                "Changed which levels are senior",
                lambda study: study.replace(baseline=senior[key]),
                looking={"level": None},
            )
        else:
            view.put("level", None if key in senior else key)

    chosen = f"{_SENIOR_FROM}{baseline.first_senior}" if scope == AT_SENIOR else str(scope)
    widgets.choose("Level", names, label_visibility="collapsed", width=270, **widgets.bound("focus", chosen, look))


def _year(study: Study) -> None:
    tied = widgets.bound("year", study.assumptions.years, editing("Changed the year", Study.setting, "years"))
    widgets.year("Year", study, study.first_year, tied, before="to ", label_visibility="collapsed", width=125)


def _assumptions(study: Study) -> None:
    """Draw what every scenario shares: first what an organisation can know, and then the paper's settings."""
    baseline, groups = study.baseline, widgets.plain(study.baseline.groups)
    changed = [name for name in changed_assumptions(study) if name != "years"]
    label = f"Assumptions ({len(changed)} changed)" if changed else "Assumptions"
    panel = st.popover(label, key="assumptions", on_change="rerun")
    if not panel.open:
        return
    with panel, st.container(key="shared-settings"):
        widgets.problem_in_menu()
        turnover_question(study)
        if len(growth := {level.growth for level in baseline.levels}) == 1:
            widgets.field(Level.params()["growth"], "growth", growth.pop(), editing("Changed the growth", with_growth))
        if baseline.course:
            tied = widgets.bound(
                "course",
                baseline.course,
                lambda new: use_baseline(with_course(visit().baseline, new), "Changed the baseline"),
            )
            widgets.choose("How the baseline moves", course_names(baseline), **tied)
        widgets.field(Institution.params(groups)["benchmark"], "benchmark", baseline.benchmark, set_benchmark)
        if preset_of(baseline) == "paper":
            tied = widgets.bound("paper-share", baseline.people[FIRST], lambda women: use_baseline(paper_team(women)))
            st.slider("Women today", 0, 100, format="%d%%", **tied)
        with st.expander("For researchers", expanded=bool(changed), key="researchers"):
            _for_researchers(study, changed)


def _for_researchers(study: Study, changed: Sequence[str]) -> None:
    with markup.block(horizontal=True):
        experiments = {
            "nobody objects": study.new_lever(NoObjection),
            "people are replaced at once": study.new_lever(EqualityPolicy).replace(route="at_once"),
        }
        for what, lever in experiments.items():
            widgets.button(f"Add a scenario in which {what}", add_scenario, None, [lever])
        widgets.button("Reset assumptions", editing("Reset the assumptions", _reset), disabled=not changed)
    params = Assumptions.params(widgets.plain(study.baseline.groups))
    for section, some in groupby(params.items(), lambda item: item[1].section):
        if section:
            st.markdown(f"**{section}**")
        for name, param in some:
            value = getattr(study.assumptions, name)
            widgets.field(
                param,
                f"assume-{name}",
                value,
                editing(f"Changed “{param.label}”", Study.setting, name),
                name in changed,
            )


def _reset(study: Study) -> Study:
    return study.replace(assumptions=usual_assumptions(study).replace(years=study.assumptions.years))
